//! Showing values.

use burin_array::Value;
use burin_eval_core::{Output, OutputKind, Result};
use burin_primitives::display;

use crate::Interpreter;

impl Interpreter {
    pub(crate) fn emit(&mut self, kind: OutputKind, value: &Value) -> Result<()> {
        let text = display::show(value, &self.style, &self.cx)?;
        self.host.emit(Output::text(kind, text))
    }
}
