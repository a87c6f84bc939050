//! What the evaluator really does: how a value is stored, and which calls run as compiled loops.

use burin_array::{Array, Buffer, Kind, Value, with_buffer};
use burin_eval_core::{Output, OutputKind, Result};
use burin_primitives::fuse::Fusion;
use rustc_hash::FxHashSet;

use super::nested::strings;
use crate::Interpreter;

/// `•storage`, which sees tracked values.
pub fn storage(y: &Value) -> Result<Value> {
    let is_view = |array: &Array| with_buffer!(array.data(), items => items.whole().len() > items.len());
    let layers = std::iter::successors(Some(y), |it| if let Value::Tracked(it) = it { Some(&it.value) } else { None });
    let fields = [
        ("kind", kind_name(y).into()),
        ("pending", Value::Bool(false)),
        ("view", Value::Bool(y.plain().as_array().is_some_and(is_view))),
        ("active", Value::count(layers.count() - 1)),
    ];
    Ok(Array::record(fields)?.into())
}

pub fn kind_name(y: &Value) -> &'static str {
    match y.kind() {
        Kind::Bool => "bool",
        Kind::U8 => "uint8",
        Kind::I16 => "int16",
        Kind::I32 => "int32",
        Kind::I64 => "int64",
        Kind::Int => "integer",
        Kind::Ratio => "rational",
        Kind::F16 => "float16",
        Kind::F32 => "float32",
        Kind::F64 => "float64",
        Kind::C32 => "complex64",
        Kind::C64 => "complex128",
        Kind::Char => "character",
        Kind::Mixed if y.is_atom() => "function",
        Kind::Mixed => "mixed",
    }
}

/// `•memory`.
pub fn memory(y: &Value) -> Result<Value> {
    let counts = [("records", 0), ("pending", 0), ("bytes", bytes(y.plain(), &mut FxHashSet::default()))];
    Ok(Array::record(counts.map(|(name, count)| (name, Value::count(count))))?.into())
}

pub fn bytes(value: &Value, seen: &mut FxHashSet<usize>) -> usize {
    fn extent<T>(items: &Buffer<T>) -> (usize, usize) {
        (items.whole().as_ptr().addr(), size_of_val(items.whole()))
    }
    let Some(array) = value.as_array() else { return 0 };
    let (address, own) = with_buffer!(array.data(), items => extent(items));
    if !seen.insert(address) {
        return 0;
    }
    own + array.as_slice::<Value>().into_iter().flatten().map(|item| bytes(item, seen)).sum::<usize>()
}

/// `•explain`.
pub fn explain(interpreter: &mut Interpreter, y: &Value) -> Result<Value> {
    let code = y.text("the argument of •explain")?;
    let outer = interpreter.fuser.log.replace(Vec::new());
    let outer_verdicts = interpreter.typed.verdicts.replace(Vec::new());
    let returned = interpreter.execute(None, code.as_str().into());
    let log = std::mem::replace(&mut interpreter.fuser.log, outer).unwrap_or_default();
    let dfns = std::mem::replace(&mut interpreter.typed.verdicts, outer_verdicts).unwrap_or_default();
    let dfns = Array::record([
        ("source", strings(dfns.iter().map(|it| &it.source))?),
        ("compiled", Array::vector(dfns.iter().map(|it| it.is_compiled).collect()).into()),
        ("reason", strings(dfns.iter().map(|it| it.reason.as_deref().unwrap_or_default()))?),
    ])?;
    let (declined, fused): (Vec<_>, Vec<_>) = log.iter().partition(|it| it.declined.is_some());
    let counts = |rows: &[&Fusion], of: fn(&Fusion) -> usize| {
        Value::from(Array::vector(rows.iter().map(|row| of(row) as i64).collect()))
    };
    let table = |rows: &[&Fusion], last| {
        let glyphs = strings(rows.iter().map(|row| &row.glyphs))?;
        Array::record([("glyphs", glyphs), ("items", counts(rows, |row| row.items)), last]).map(Value::from)
    };
    let fields = [
        ("value", returned?.required()?.plain().clone()),
        ("fused", table(&fused, ("loops", counts(&fused, |row| row.loops)))?),
        ("declined", table(&declined, ("reason", strings(declined.iter().filter_map(|row| row.declined))?))?),
        ("dfns", dfns.into()),
    ];
    Ok(Array::record(fields)?.into())
}

/// Displays the chains that an input ran, if the setting `fusion` kept them.
pub fn report_fusion(interpreter: &mut Interpreter) -> Result<()> {
    let log = interpreter.fuser.log.as_mut().map(std::mem::take).unwrap_or_default();
    log.into_iter().try_for_each(|Fusion { glyphs, items, declined, .. }| {
        let verdict = declined.map_or_else(|| "fused".into(), |reason| format!("not fused: {reason}"));
        interpreter.host.emit(Output::text(OutputKind::Display, format!("{glyphs} on {items} items: {verdict}")))
    })
}
