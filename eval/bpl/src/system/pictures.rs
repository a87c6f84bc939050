//! System functions whose results a notebook shows as pictures or pages.

use burin_array::{Context, Value};
use burin_eval_core::Result;
use burin_system::nested::each_text;
use burin_system::{Renderer, canvas, image, markup, plot};

use super::{files, mime};
use crate::Interpreter;
use crate::function::native;

/// `•plot`.
pub fn plot(x: Option<&Value>, y: Value) -> Result<Value> {
    rendered(plot::make(x, y)?, Renderer::Plot)
}

/// `•image`.
pub fn image(interpreter: &mut Interpreter, x: Option<&Value>, y: &Value) -> Result<Value> {
    let (picture, renderer) = files::with(interpreter, |files, _| image::read(files, x, y))?;
    rendered(picture, renderer)
}

/// `•svg`.
pub fn svg(x: Option<&Value>, y: Value) -> Result<Value> {
    rendered(markup::svg(x, y)?, Renderer::Svg)
}

/// `•xml`.
pub fn xml(cx: &Context, y: &Value) -> Result<Value> {
    each_text(cx, y, "the XML text", &mut |text| rendered(markup::read(cx, text)?, Renderer::Html))
}

/// `•element`.
pub fn element(cx: &Context, y: &Value) -> Result<Value> {
    each_text(cx, y, "a tag", &mut |tag| {
        markup::check_name(tag)?;
        let (name, tag) = (format!("•element\"{tag}\""), tag.to_owned());
        Ok(native(&name, move |_, x, y| rendered(markup::element(&tag, x, y)?, Renderer::Html)))
    })
}

/// `•canvas`.
pub fn canvas(cx: &Context, y: &Value) -> Result<Value> {
    each_text(cx, y, "the source of a drawing", &mut |source| {
        let source = Value::from(source);
        Ok(native("•canvas", move |_, x, y| rendered(canvas::drawing(&source, x, y)?, Renderer::Canvas)))
    })
}

fn rendered(value: Value, renderer: Renderer) -> Result<Value> {
    mime::attach(value, native("renderer", move |interpreter, _, y| renderer.render(&interpreter.cx, &y)))
}
