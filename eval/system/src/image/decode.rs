//! Reading PNG and JPEG bytes as a picture.

use std::io::Cursor;

use burin_array::{Context, Layout, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use png::{BitDepth, BlendOp, DisposeOp, FrameControl, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;

use super::Size;
use crate::{background, pervade};

/// The most numbers that a file may expand to. A few bytes can claim any size.
const MAX_SAMPLES: usize = 1 << 28;

const FULL: f64 = u16::MAX as f64;

/// Scales a byte to 16 bits, keeping its share of the whole range.
const WIDEN: u16 = u16::MAX / 255;

struct Decoded {
    size: Size,
    samples: Vec<u16>,
    delays: Vec<f64>,
}

/// The picture, and its frames' delays if it is an animation.
pub(super) fn decode(cx: &Context, bytes: Vec<u8>) -> Result<(Value, Option<Vec<f64>>)> {
    let Decoded { size, samples, delays } = background::run(cx, move || match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => png(&bytes),
        [0xff, 0xd8, ..] => jpeg(&bytes),
        _ => bail!(Domain, "the data isn't a PNG or JPEG picture"),
    })?;
    let channels = (size.channels > 1 || size.frames.is_some()).then_some(size.channels);
    let shape = Vec::from_iter([size.frames, Some(size.height), Some(size.width), channels].into_iter().flatten());
    let numbers = samples.iter().map(|&sample| f64::from(sample) / FULL);
    let picture = pervade::floats(Layout::plain(&shape), cx.numerics.default_float(), numbers)?;
    Ok((picture, size.frames.map(|_| delays)))
}

/// How many numbers a picture of this size has, if that is within the limit.
fn count(size: Size) -> Result<usize> {
    let count = Layout::plain(&[size.frames.unwrap_or(1), size.height, size.width, size.channels]).count();
    if count > MAX_SAMPLES {
        bail!(Limit, "the picture would hold {count} numbers: the limit is {MAX_SAMPLES}");
    }
    Ok(count)
}

fn jpeg(bytes: &[u8]) -> Result<Decoded> {
    let mut decoder = JpegDecoder::new(ZCursor::new(bytes));
    decoder.set_options(decoder.options().set_max_width(usize::MAX).set_max_height(usize::MAX).set_strict_mode(true));
    decoder.decode_headers().map_err(invalid)?;
    let colours = if decoder.input_colorspace() == Some(ColorSpace::Luma) { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(colours));
    let (width, height) = decoder.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
    let size = Size { frames: None, height, width, channels: colours.num_components() };
    let mut pixels = limits::collect(std::iter::repeat_n(0, count(size)?))?;
    decoder.decode_into(&mut pixels).map_err(invalid)?;
    let samples = limits::collect(pixels.into_iter().map(|byte| u16::from(byte) * WIDEN))?;
    Ok(Decoded { size, samples, delays: Vec::new() })
}

fn png(bytes: &[u8]) -> Result<Decoded> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(invalid)?;
    let ((colour, depth), info) = (reader.output_color_type(), reader.info());
    let frames = info.animation_control.map(|it| it.num_frames as usize).filter(|&frames| frames > 1);
    let size = Size { frames, height: info.height as usize, width: info.width as usize, channels: colour.samples() };
    let whole = FrameControl { width: info.width, height: info.height, ..FrameControl::default() };
    let (mut samples, mut delays) = (limits::allocate(count(size)?)?, Vec::new());
    let mut screen = limits::collect(std::iter::repeat_n(0, size.height * size.width * size.channels))?;
    let mut buffer = limits::collect(std::iter::repeat_n(0, reader.output_buffer_size().unwrap_or(0)))?;
    while delays.len() < frames.unwrap_or(1) {
        let len = reader.next_frame(&mut buffer).map_err(invalid)?.buffer_size();
        let control = match (frames, reader.info().frame_control) {
            (None, _) => whole,
            (_, Some(control)) => control,
            // This picture is for programs that can't animate, and isn't a frame.
            (_, None) => continue,
        };
        let patch = match depth {
            BitDepth::Sixteen => limits::collect(buffer[..len].as_chunks().0.iter().map(|&it| u16::from_be_bytes(it)))?,
            _ => limits::collect(buffer[..len].iter().map(|&byte| u16::from(byte) * WIDEN))?,
        };
        let start = samples.len();
        samples.extend_from_slice(&screen);
        paint(&mut samples[start..], &patch, size, &control, control.blend_op);
        if control.dispose_op != DisposeOp::Previous {
            screen.copy_from_slice(&samples[start..]);
        }
        if control.dispose_op == DisposeOp::Background {
            paint(&mut screen, &vec![0; patch.len()], size, &control, BlendOp::Source);
        }
        delays.push(
            f64::from(control.delay_num) / f64::from(if control.delay_den == 0 { 100 } else { control.delay_den }),
        );
    }
    Ok(Decoded { size, samples, delays })
}

/// Puts a frame's patch on the screen, at the place that the decoder has checked.
fn paint(screen: &mut [u16], patch: &[u16], size: Size, place: &FrameControl, blend: BlendOp) {
    let rows = screen.chunks_mut(size.width * size.channels).skip(place.y_offset as usize);
    for (row, new) in rows.zip(patch.chunks(place.width as usize * size.channels)) {
        let old = row.chunks_mut(size.channels).skip(place.x_offset as usize);
        for (old, new) in old.zip(new.chunks(size.channels)) {
            if blend == BlendOp::Over && size.channels.is_multiple_of(2) {
                overlay(old, new);
            } else {
                old.copy_from_slice(new);
            }
        }
    }
}

/// Shows one pixel through another. The last channel is alpha.
fn overlay(old: &mut [u16], new: &[u16]) {
    let alpha = old.len() - 1;
    let front = f64::from(new[alpha]) / FULL;
    let back = f64::from(old[alpha]) / FULL * (1.0 - front);
    for (old, &new) in old.iter_mut().zip(&new[..alpha]) {
        *old = ((f64::from(new) * front + f64::from(*old) * back) / (front + back)).round() as u16;
    }
    old[alpha] = ((front + back) * FULL).round() as u16;
}

fn invalid(why: impl std::fmt::Display) -> Error {
    error!(Domain, "the picture is damaged: {why}")
}
