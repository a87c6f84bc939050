//! The functions that reach files and the network, which a sealed session refuses, and those that warn about data.

use burin_array::Value;
use burin_eval_core::{Capture, Host, Output, OutputKind, Result, bail};
use burin_system::files::{Changed, Files};

use crate::{Interpreter, Returned};

/// Calls `f` with the files as the running code sees them, and with the host for standard input and output.
pub fn with<T>(interpreter: &mut Interpreter, f: impl FnOnce(&Files, &mut dyn Host) -> Result<T>) -> Result<T> {
    let mut host = std::mem::replace(&mut interpreter.host, Box::new(Capture::default()));
    let resolve = |path: &str| check_open(interpreter).map(|()| interpreter.resolve_path(path));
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

/// `•fetch`.
pub fn fetch(interpreter: &Interpreter, x: Option<&Value>, y: &Value) -> Result<Value> {
    check_open(interpreter)?;
    burin_system::fetch::fetch(&interpreter.cx, x, y)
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

fn check_open(interpreter: &Interpreter) -> Result<()> {
    if interpreter.sealed {
        bail!(Io, "this session can't use files or the network");
    }
    Ok(())
}
