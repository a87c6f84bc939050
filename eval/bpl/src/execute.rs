//! Running code in the scope of a record, and running text as code.

use std::sync::Arc;

use burin_array::{Cells, Kind, Value};
use burin_eval_core::{Result, Source, bail};

use crate::dfn::check_result;
use crate::{Interpreter, Returned, track};

impl Interpreter {
    /// `⍎`.
    pub(crate) fn execute(&mut self, record: Option<Value>, code: Value) -> Result<Returned> {
        match record {
            Some(record) => self.in_scope(record, |this| this.execute_each(code.plain())),
            None => self.execute_each(code.plain()),
        }
    }

    /// Runs a string, each row of a character array, or each item of a nested one.
    fn execute_each(&mut self, code: &Value) -> Result<Returned> {
        self.check_progress()?;
        if code.kind() == Kind::Char && code.rank() <= 1 {
            let source = Source { name: "<execute>".into(), text: code.text("the code")?.into() };
            return self.run_source(&Arc::new(source), false, false);
        }
        if code.size() == 0 {
            return Ok(code.clone().into());
        }
        if code.kind() == Kind::Char {
            let rows = Cells::new(code.clone(), 1);
            let results = (0..rows.frame.count()).map(|at| self.execute_each(&rows.get(at)?)?.or_empty(self));
            return Ok(track::assemble(&rows.frame, results.collect::<Result<_>>()?)?.into());
        }
        if code.is_atom() || code.kind() != Kind::Mixed {
            return Err(code.unsuitable("the argument of ⍎", "text"));
        }
        let results = code.items().map(|item| self.execute_each(&item)?.or_empty(self));
        Ok(track::place(code.layout(), results.collect::<Result<_>>()?)?.into())
    }

    /// Runs code in a new frame, where each key of the first axis names its item or major cell.
    pub(crate) fn in_scope(
        &mut self,
        record: Value,
        run: impl FnOnce(&mut Self) -> Result<Returned>,
    ) -> Result<Returned> {
        if record.layout().keys(0).is_none() {
            bail!(Domain, "a scope needs an array with keys on its first axis, not {}", record.describe());
        }
        let entry = self.names.depth();
        self.names.enter_scope(record)?;
        let returned = run(self);
        self.names.leave();
        let returned = returned?;
        returned.value.iter().try_for_each(|value| check_result(value, entry))?;
        Ok(returned)
    }
}
