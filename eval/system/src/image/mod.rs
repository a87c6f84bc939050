//! `•image`: pictures as arrays of numbers from 0 to 1, and as PNG or JPEG bytes.

mod decode;

use burin_array::{Context, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use jpeg_encoder::ColorType as JpegColour;
use png::ColorType as PngColour;

use crate::files::Files;
use crate::options::positive;
use crate::{Options, Renderer, background, bytes, text};

const FRAMES_PER_SECOND: f64 = 24.0;
const JPEG_QUALITY: u8 = 90;

/// A picture from a path, from bytes or from its own numbers, and what displays it.
pub fn read(files: &Files, x: Option<&Value>, y: &Value) -> Result<(Value, Renderer)> {
    let asked = delays(&Options::read("•image", x, &["fps", "delay"], None)?)?;
    let (picture, stored) = match y.rank() {
        _ if is_path(y) => decode::decode(files.cx, files.read(&y.text("the path")?)?)?,
        1 => decode::decode(files.cx, bytes::numbers(y)?)?,
        _ => (y.clone(), None),
    };
    let delays = asked.or(stored);
    Size::of(&picture, delays.as_deref())?;
    Ok((picture, Renderer::Image(delays)))
}

pub fn is_path(y: &Value) -> bool {
    text::is_one(y)
}

pub fn write(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let options = Options::read("•image⁻¹", x, &["format", "fps", "delay"], Some("format"))?;
    let is_jpeg = options.choice("format", &[("png", false), ("jpeg", true)])?.unwrap_or(false);
    let encode = if is_jpeg { jpeg } else { png };
    encode(cx, y, delays(&options)?.as_deref()).map(bytes::value)
}

/// The seconds that frames last, if the options make the picture an animation.
fn delays(options: &Options) -> Result<Option<Vec<f64>>> {
    let rate = options.positive("fps")?.map(|fps| vec![1.0 / fps]);
    let listed = options.typed("delay", |delays, what| delays.items().map(|delay| positive(&delay, what)).collect())?;
    Ok(listed.or(rate))
}

#[derive(Clone, Copy)]
struct Size {
    /// None for a still picture.
    frames: Option<usize>,
    height: usize,
    width: usize,
    channels: usize,
}

impl Size {
    fn of(picture: &Value, delays: Option<&[f64]>) -> Result<Self> {
        let (frames, frame) = match picture.shape() {
            [frames, frame @ ..] if delays.is_some() || frame.len() == 3 => (Some(*frames), frame),
            frame => (None, frame),
        };
        let (height, width, channels) = match *frame {
            [height, width] => (height, width, 1),
            [height, width, channels @ 1..=4] => (height, width, channels),
            _ => {
                let (lead, shape) = (if frames.is_some() { "frames, " } else { "" }, picture.layout());
                bail!(Rank, "a picture has axes for {lead}rows, columns and up to four channels, not the shape {shape}")
            }
        };
        if let Some((delays, frames)) =
            delays.zip(frames).filter(|(delays, frames)| ![1, *frames].contains(&delays.len()))
        {
            bail!(Length, "there are {} delays for {frames} frames", delays.len());
        }
        if picture.kind() > burin_array::Kind::F64
            && let Some(item) = picture.items().find(|item| item.as_real().is_none())
        {
            return Err(item.unsuitable("each item of a picture", "a real number"));
        }
        Ok(Self { frames, height, width, channels })
    }

    fn sides<T: TryFrom<usize>>(self, format: &str) -> Result<(T, T)> {
        let sides = T::try_from(self.width).ok().zip(T::try_from(self.height).ok());
        sides.ok_or_else(|| error!(Limit, "{format} can't hold a picture {} by {}", self.height, self.width))
    }
}

/// A byte for each item, clipped to the range from 0 to 1.
fn samples(picture: &Value) -> Result<Vec<u8>> {
    if picture.size() == 0 {
        bail!(Domain, "a picture of shape {} has no pixels to encode", picture.layout());
    }
    limits::collect(picture.items().map(|item| (item.as_real().unwrap_or_default() * 255.0).round() as u8))
}

pub(crate) fn png(cx: &Context, picture: &Value, delays: Option<&[f64]>) -> Result<Vec<u8>> {
    let size = Size::of(picture, delays)?;
    let ((width, height), samples) = (size.sides("PNG")?, samples(picture)?);
    let delays = delays.map_or(vec![1.0 / FRAMES_PER_SECOND], Vec::from);
    background::run(cx, move || {
        let mut out = Vec::new();
        let mut encoder = png::Encoder::new(&mut out, width, height);
        let colours = [PngColour::Grayscale, PngColour::GrayscaleAlpha, PngColour::Rgb, PngColour::Rgba];
        encoder.set_color(colours[size.channels - 1]);
        if let Some(frames) = size.frames {
            encoder.set_animated(frames as u32, 0).map_err(unencodable)?;
        }
        let mut writer = encoder.write_header().map_err(unencodable)?;
        for (frame, &delay) in samples.chunks(size.height * size.width * size.channels).zip(delays.iter().cycle()) {
            if size.frames.is_some() {
                // A delay is a fraction of two 16-bit numbers. This denominator is exact for the usual rates.
                let parts = if delay <= 10.0 { 6000 } else { 1 };
                let count = (delay * f64::from(parts)).round().max(1.0) as u16;
                writer.set_frame_delay(count, parts).map_err(unencodable)?;
            }
            writer.write_image_data(frame).map_err(unencodable)?;
        }
        writer.finish().map_err(unencodable)?;
        Ok(out)
    })
}

fn jpeg(cx: &Context, picture: &Value, delays: Option<&[f64]>) -> Result<Vec<u8>> {
    let size = Size::of(picture, delays)?;
    if size.frames.is_some() {
        bail!(Domain, "JPEG can't hold an animation");
    }
    let ((width, height), mut samples) = (size.sides("JPEG")?, samples(picture)?);
    if size.channels == 2 {
        samples = samples.into_iter().step_by(2).collect();
    }
    let colour = [JpegColour::Luma, JpegColour::Luma, JpegColour::Rgb, JpegColour::Rgba][size.channels - 1];
    background::run(cx, move || {
        let mut out = Vec::new();
        jpeg_encoder::Encoder::new(&mut out, JPEG_QUALITY)
            .encode(&samples, width, height, colour)
            .map_err(unencodable)?;
        Ok(out)
    })
}

fn unencodable(why: impl std::fmt::Display) -> Error {
    error!(Domain, "the picture can't be encoded: {why}")
}
