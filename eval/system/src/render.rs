//! Rich display: what a notebook shows for a plot, an element, a picture or a drawing.

use burin_array::{Context, Value};
use burin_eval_core::Result;

use crate::records::record;
use crate::{bytes, canvas, image, markup, plot, text};

#[derive(Clone, Debug)]
pub enum Renderer {
    Html,
    Svg,
    Plot,
    /// The delays of an animation's frames, in seconds, if the program gave them.
    Image(Option<Vec<f64>>),
    Canvas,
}

impl Renderer {
    /// A record from MIME types to text, or to bytes for a binary type.
    pub fn render(&self, cx: &Context, y: &Value) -> Result<Value> {
        match self {
            Self::Html => record([("text/html", text::value(&markup::html(cx, y)?)?)]),
            Self::Svg => record([("image/svg+xml", markup::write(cx, y)?)]),
            Self::Plot => record([("image/svg+xml", text::value(&plot::draw(cx, y)?)?)]),
            Self::Image(delays) => record([("image/png", bytes::value(image::png(cx, y, delays.as_deref())?))]),
            Self::Canvas => {
                record([("text/plain", canvas::summary(y)), ("text/html", text::value(&canvas::html(cx, y)?)?)])
            }
        }
    }
}
