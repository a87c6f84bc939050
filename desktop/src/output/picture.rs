//! Plots and images. A thread draws each at the size that it is shown, and the last drawing stays until that is done.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use burin_cells::Shown;
use burin_eval_core::stack;
use eframe::egui::{Color32, ColorImage, Image, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use resvg::tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};
use resvg::usvg::{Options, Tree};

use super::tool;
use super::value::excuse;
use crate::commands::Command;
use crate::fonts;
use crate::theme::ROUNDING;

/// The longest side of a drawing, in pixels.
const MAX_SIDE: f32 = 8192.0;

/// An image that is smaller than this is enlarged, so that its pixels can be seen.
const MIN_SIDE: f32 = 128.0;

/// A form of a value that can be saved in a file.
#[derive(Clone, PartialEq)]
pub enum Content {
    Svg(Arc<str>),
    /// In Base64.
    Png(Arc<str>),
    Html(Arc<str>),
}

#[derive(Default)]
pub struct Picture {
    /// What was last given to a thread.
    asked: Option<(Content, Room)>,
    drawing: Option<Receiver<Result<Drawn, String>>>,
    shown: Option<Result<(TextureHandle, Drawn), String>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Room {
    /// In points.
    width: f32,
    pixels_per_point: f32,
    max_side: f32,
}

struct Drawn {
    image: Arc<ColorImage>,
    /// In points.
    size: Vec2,
}

impl Picture {
    pub fn show(&mut self, ui: &mut Ui, content: &Content, commands: &mut Vec<Command>) {
        self.show_alone(ui, content);
        if let Some(Ok((_, drawn))) = &self.shown {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                if tool(ui, "Copy picture", None) {
                    ui.ctx().copy_image(ColorImage::clone(&drawn.image));
                }
                commands.extend(tool(ui, "Save picture…", None).then(|| Command::SaveContent(content.clone())));
            });
        }
    }

    /// Without the buttons that copy and save it.
    pub fn show_alone(&mut self, ui: &mut Ui, content: &Content) {
        self.refresh(ui, content);
        match &self.shown {
            Some(Ok((texture, drawn))) => {
                let size = drawn.size * (ui.available_width() / drawn.size.x).min(1.0);
                // Pictures expect white paper, which is dimmed so that it doesn't glare on a dark page.
                let paper = Color32::from_gray(if ui.visuals().dark_mode { 232 } else { 255 });
                let image = Image::from_texture((texture.id(), size)).bg_fill(paper).tint(paper);
                let rounding = if matches!(content, Content::Svg(_)) { ROUNDING } else { 0 };
                ui.add(image.corner_radius(rounding).alt_text("Picture"));
            }
            Some(Err(why)) => excuse(ui, Some(why)),
            None => {
                _ = ui.allocate_ui(vec2(ui.available_width(), 0.0), |ui| (ui.weak("Drawing…"), ui.add_space(200.0)))
            }
        }
    }

    /// Takes a drawing that is done, and starts another if what is wanted has changed.
    fn refresh(&mut self, ui: &Ui, content: &Content) {
        let outcome = match self.drawing.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(received) => Some(received.unwrap_or_else(|_| Err("drawing it failed".into()))),
            None => None,
        };
        if let Some(outcome) = outcome {
            let load = |it: Drawn| (ui.ctx().load_texture("picture", it.image.clone(), TextureOptions::LINEAR), it);
            (self.shown, self.drawing) = (Some(outcome.map(load)), None);
        }
        let max_side = MAX_SIDE.min(ui.input(|input| input.max_texture_side) as f32);
        let room = Room { width: ui.available_width().round(), pixels_per_point: ui.pixels_per_point(), max_side };
        let is_asked = self.asked.as_ref().is_some_and(|asked| asked.0 == *content && asked.1 == room);
        let is_in_sight = ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, Vec2::splat(room.width)));
        if !is_asked && is_in_sight {
            let ((sender, receiver), content, ctx) = (mpsc::channel(), content.clone(), ui.ctx().clone());
            (self.asked, self.drawing) = (Some((content.clone(), room)), Some(receiver));
            // SVG is drawn by recursion, to a depth that its parser limits.
            _ = stack::spawn(move || {
                _ = sender.send(content.draw(room).map(|(pixels, size)| Drawn::new(&pixels, size)));
                ctx.request_repaint();
            });
        }
    }
}

impl Drawn {
    fn new(pixels: &Pixmap, size: Vec2) -> Self {
        let sides = [pixels.width() as usize, pixels.height() as usize];
        Self { image: Arc::new(ColorImage::from_rgba_premultiplied(sides, pixels.data())), size }
    }
}

impl Content {
    pub fn of(shown: &Shown) -> Option<Self> {
        let form = |mime| shown.form(mime).cloned();
        let picture = form("image/svg+xml").map(Self::Svg).or_else(|| form("image/png").map(Self::Png));
        picture.or_else(|| form("text/html").map(Self::Html))
    }

    pub fn is_picture(&self) -> bool {
        !matches!(self, Self::Html(_))
    }

    /// Those of the files that it can be saved as. The first is its own.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Svg(_) => &["svg", "png"],
            Self::Png(_) => &["png"],
            Self::Html(_) => &["html"],
        }
    }

    /// What to write in a file of this name.
    pub fn bytes_for(&self, file: &Path) -> Result<Vec<u8>, String> {
        match self {
            Self::Svg(_) if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")) => {
                let room = Room { width: MAX_SIDE, pixels_per_point: 2.0, max_side: MAX_SIDE };
                let draw = || self.draw(room)?.0.encode_png().map_err(|fault| fault.to_string());
                let drawn = stack::run(|| catch_unwind(AssertUnwindSafe(draw)).ok());
                drawn.ok().flatten().ok_or("drawing it failed")?
            }
            Self::Svg(text) | Self::Html(text) => Ok(text.as_bytes().into()),
            Self::Png(encoded) => BASE64_STANDARD.decode(&**encoded).map_err(|fault| fault.to_string()),
        }
    }

    /// The pixels, and their size in points.
    fn draw(&self, room: Room) -> Result<(Pixmap, Vec2), String> {
        if let Self::Svg(text) = self {
            let options = Options { fontdb: fonts::ALL.clone(), font_family: fonts::SANS.into(), ..Options::default() };
            let tree = Tree::from_str(text, &options).map_err(|fault| fault.to_string())?;
            let (mut pixels, transform, size) = room.canvas(vec2(tree.size().width(), tree.size().height()), 1.0)?;
            resvg::render(&tree, transform, &mut pixels.as_mut());
            return Ok((pixels, size));
        }
        let image = Pixmap::decode_png(&self.bytes_for(Path::new(""))?).map_err(|fault| fault.to_string())?;
        let natural = vec2(image.width() as f32, image.height() as f32);
        let (mut pixels, transform, size) = room.canvas(natural, (MIN_SIDE / natural.max_elem()).ceil())?;
        let quality = if transform.sx < 1.0 { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        pixels.draw_pixmap(0, 0, image.as_ref(), &PixmapPaint { quality, ..Default::default() }, transform, None);
        Ok((pixels, size))
    }
}

impl Room {
    /// Blank pixels for a picture that is enlarged as far as it fits, how to draw it on them, and their size in points.
    fn canvas(self, natural: Vec2, enlargement: f32) -> Result<(Pixmap, Transform, Vec2), String> {
        let fitting = (self.width / natural.x).min(self.max_side / self.pixels_per_point / natural.max_elem());
        let sides = (natural * enlargement.min(fitting) * self.pixels_per_point).round().max(Vec2::ONE);
        let pixels = Pixmap::new(sides.x as u32, sides.y as u32).ok_or("it has no size")?;
        Ok((pixels, Transform::from_scale(sides.x / natural.x, sides.y / natural.y), sides / self.pixels_per_point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(attributes: &str, content: &str) -> (Pixmap, Vec2) {
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{content}</svg>"#);
        Content::Svg(svg.into()).draw(Room { width: 500.0, pixels_per_point: 2.0, max_side: 2048.0 }).unwrap()
    }

    #[test]
    fn text_shows_whatever_font_it_asks_for() {
        for family in ["sans-serif", "serif", "monospace", "Nonesuch"] {
            let (pixels, _) =
                draw(r#"width="40" height="20""#, &format!(r#"<text y="15" font-family="{family}">a</text>"#));
            assert!(pixels.pixels().iter().any(|it| it.alpha() > 0), "{family}");
        }
    }

    #[test]
    fn a_huge_picture_is_drawn_only_as_large_as_it_can_be_shown() {
        assert_eq!(draw(r#"width="100000" height="50000""#, "").1, vec2(500.0, 250.0));
        assert_eq!(draw(r#"width="10" height="100000""#, "").0.height(), 2048);
    }
}
