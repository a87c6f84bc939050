//! Running code in the scope of a record, and running text as code.

use std::sync::Arc;

use burin_array::{Array, Cells, FILL, Kind, Value};
use burin_eval_core::{Result, Source, bail};

use crate::dfn::check_escape;
use crate::{Interpreter, Returned, track};

impl Interpreter {
    /// `⍎`.
    pub(crate) fn execute(&mut self, record: Option<Value>, code: Value) -> Result<Returned> {
        self.execute_each(record.as_ref(), code.plain())
    }

    /// Runs a string, each row of a character array, or each item of a nested one.
    fn execute_each(&mut self, record: Option<&Value>, code: &Value) -> Result<Returned> {
        self.check_progress()?;
        if code.kind() == Kind::Char && code.rank() <= 1 {
            let source = Arc::new(Source { name: "<execute>".into(), text: code.text("the code")?.into() });
            let run = |this: &mut Self| this.run_source(&source, false, false);
            return if let Some(record) = record { self.in_scope(record.clone(), run) } else { run(self) };
        }
        let mut run = |code: Value| self.execute_each(record, &code)?.or_empty(self);
        let results = match code.kind() {
            Kind::Char => {
                let rows = Cells::new(code.clone(), 1);
                let positions = (0..rows.frame.count()).chain((rows.frame.count() == 0).then_some(FILL));
                track::assemble(&rows.frame, positions.map(|at| run(rows.get(at)?)).collect::<Result<_>>()?)?
            }
            Kind::Mixed if code.size() == 0 => Array::empty(code.layout().clone(), run(code.prototype()?)?)?.into(),
            Kind::Mixed if !code.is_atom() => {
                track::place(code.layout(), code.items().map(run).collect::<Result<_>>()?)?
            }
            _ if code.size() == 0 => code.clone(),
            _ => return Err(code.unsuitable("the argument of ⍎", "text")),
        };
        Ok(results.into())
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
        returned.value.iter().try_for_each(|value| check_escape(value, entry))?;
        Ok(returned)
    }
}
