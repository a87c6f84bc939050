//! The functions that reach files, and those that warn about data.

use burin_array::Value;
use burin_eval_core::{Capture, Host, Output, OutputKind, Result};
use burin_system::files::{Changed, Files};

use crate::{Interpreter, Returned};

/// Calls `f` with the files as the running code sees them, and with the host for standard input and output.
pub fn with<T>(interpreter: &mut Interpreter, f: impl FnOnce(&Files, &mut dyn Host) -> Result<T>) -> Result<T> {
    let mut host = std::mem::replace(&mut interpreter.host, Box::new(Capture::default()));
    let resolve = |path: &str| interpreter.resolve_path(path);
    let result = f(&Files { cx: &interpreter.cx, resolve: &resolve }, &mut *host);
    interpreter.host = host;
    result
}

/// A call that changes files, whose result is shy unless it is a path that the call invented.
pub fn change(
    interpreter: &mut Interpreter,
    f: impl FnOnce(&Files, &mut dyn Host) -> Result<Changed>,
) -> Result<Returned> {
    with(interpreter, f).map(|Changed { value, invented }| Returned { value: Some(value), shy: !invented })
}

/// `•csv`. Warnings come out even if reading then fails, since they may explain why.
pub fn csv(interpreter: &mut Interpreter, x: Option<&Value>, y: &Value) -> Result<Value> {
    let mut warnings = Vec::new();
    let table = burin_system::csv::read(&interpreter.cx, x, y, &mut warnings);
    for warning in warnings {
        interpreter.host.emit(Output::text(OutputKind::Warning, format!("•csv: {warning}")))?;
    }
    table
}
