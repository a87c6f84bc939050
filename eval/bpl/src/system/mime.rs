//! Rich display: an array may carry a renderer, which turns it into a record from MIME types to text or bytes.

use base64::prelude::{BASE64_STANDARD, Engine};
use burin_analysis_bpl::step::Category;
use burin_array::{Array, Label, Value};
use burin_eval_core::{Output, OutputKind, Result, bail};

use crate::Interpreter;
use crate::function::{category, native};

const PLAIN: &str = "text/plain";

/// `•mime`.
pub fn call(interpreter: &mut Interpreter, x: Option<&Value>, y: Value) -> Result<Value> {
    let Some(x) = x else { return Ok(Array::record(bundle(interpreter, &y)?)?.into()) };
    if x.size() == 1 && category(&x.item(0)) == Category::Function {
        return attach(y, x.item(0));
    }
    let Ok(mime) = x.text("") else {
        return Err(x.unsuitable("the left argument of •mime", "a MIME type, or an array that holds a function"));
    };
    attach(y, native(&mime.clone(), move |_, _, y| Ok(Array::record([(&*mime, y)])?.into())))
}

/// The value with a renderer. An atom becomes a scalar, since only an array can carry one.
pub fn attach(value: Value, renderer: Value) -> Result<Value> {
    let Value::Function(function) = renderer else { return Err(renderer.unsuitable("a renderer", "a function")) };
    Ok(value.into_array()?.with_renderer(Some(function)).into())
}

/// What a statement's value displays as. A renderer that fails leaves the plain text.
pub fn output(interpreter: &mut Interpreter, value: &Value) -> Result<Output> {
    let forms = match rendered(interpreter, value) {
        Err(error) if error.kind.is_cancellation() => return Err(error),
        forms => forms.unwrap_or_default(),
    };
    let mut rich = Vec::new();
    for (mime, content) in forms {
        rich.push((
            mime.to_string(),
            content.as_text().unwrap_or_else(|| BASE64_STANDARD.encode(bytes(&content).unwrap_or_default())),
        ));
    }
    let text = match rich.iter().position(|(mime, _)| mime == PLAIN) {
        Some(at) => rich.remove(at).1,
        None => interpreter.shown(value, &interpreter.style)?,
    };
    Ok(Output { kind: OutputKind::Display, text, rich })
}

/// Every form of a value, with the plain text first.
fn bundle(interpreter: &mut Interpreter, value: &Value) -> Result<Vec<(Label, Value)>> {
    let mut forms = rendered(interpreter, value)?;
    let plain = match forms.iter().position(|(mime, _)| &**mime == PLAIN) {
        Some(at) => forms.remove(at),
        None => (PLAIN.into(), interpreter.shown(value, &interpreter.style)?.as_str().into()),
    };
    forms.insert(0, plain);
    Ok(forms)
}

/// What the value's renderer gives, if it has one.
fn rendered(interpreter: &mut Interpreter, value: &Value) -> Result<Vec<(Label, Value)>> {
    let Some((array, renderer)) = value.as_array().and_then(|array| Some((array, array.renderer()?))) else {
        return Ok(Vec::new());
    };
    // Without its renderer, the argument can be displayed from inside the call.
    let record =
        interpreter.call(&Value::Function(renderer.clone()), None, array.clone().with_renderer(None).into())?;
    let record = record.plain();
    if record.rank() != 1 {
        bail!(Rank, "a renderer must give a record, not {}", record.describe());
    }
    let form = |(at, content): (usize, Value)| match record.layout().keys(0).and_then(|keys| keys.get(at)) {
        Some(mime) if content.is_text() || bytes(&content).is_some() => Ok((mime.clone(), content)),
        _ => bail!(Domain, "a renderer must give a record from MIME types to text or bytes"),
    };
    record.items().enumerate().map(form).collect()
}

fn bytes(content: &Value) -> Option<Vec<u8>> {
    let byte = |item: Value| item.as_whole()?.try_into().ok();
    content.items().map(byte).collect::<Option<_>>().filter(|_| content.rank() == 1)
}
