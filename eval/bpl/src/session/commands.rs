//! The inputs that start with `]`.

use std::sync::Arc;

use burin_array::Value;
use burin_eval_core::trace::{FOR_READING, Recorder};
use burin_eval_core::{Capture, Output, OutputKind, Result, Setup, Source, bail, command, error};
use burin_primitives::display;

use super::{Running, help};
use crate::Returned;

/// The part of an input that is code. A topic of help isn't, and may be a lone bracket.
pub fn code(text: &str) -> &str {
    match command(text) {
        Some((name, _)) if name.eq_ignore_ascii_case("help") => "",
        Some((_, argument)) => argument,
        None => text,
    }
}

impl Running {
    pub(super) fn command(&mut self, name: &str, argument: &str) -> Result<Option<Value>> {
        match (&*name.to_lowercase(), argument) {
            ("help", topic) => help::show(&mut self.interpreter, topic).map(|()| None),
            ("clear", _) if self.interpreter.names.uses.is_some() => {
                bail!(Syntax, "]clear can't be a cell: a cell's names go when it is deleted")
            }
            ("clear", "") => {
                self.clear();
                Ok(None)
            }
            ("clear", _) => bail!(Syntax, "]clear takes nothing after it: remove single names with •ex"),
            ("display" | "dissect" | "trace", "") => bail!(Syntax, "]{name} needs an expression after it"),
            ("display", code) => self.display(code),
            ("trace", code) => self.show_trace(code),
            ("dissect", code) => {
                let was = std::mem::replace(&mut self.interpreter.system.prefs.dissect, true);
                let outcome = self.interpreter.run("<dissect>", code, true);
                self.interpreter.system.prefs.dissect = was;
                outcome
            }
            _ => Err(error!(Syntax, "there is no command called ]{name}")
                .with_hint("the commands are ]help, ]clear, ]Display, ]dissect and ]trace")),
        }
    }

    /// Starts again, so that no name or setting can be forgotten.
    fn clear(&mut self) {
        let old = &mut self.interpreter;
        let host = std::mem::replace(&mut old.host, Box::new(Capture::default()));
        let (interrupt, sealed) = (old.cx.interrupt.clone(), old.sealed);
        *self = Self::new(Setup { host, interrupt, interactive: self.interactive });
        self.interpreter.sealed = sealed;
    }

    fn show_trace(&mut self, code: &str) -> Result<Option<Value>> {
        let interpreter = &mut self.interpreter;
        let (trace, outcome) = interpreter.traced(Recorder::new(FOR_READING), |this| this.run("<trace>", code, false));
        if trace.total > 0 {
            interpreter.host.emit(Output::text(OutputKind::Display, trace.report(interpreter.style.width)))?;
        }
        outcome
    }

    /// Shows the last value in frames, whatever the settings, and even if it is shy.
    fn display(&mut self, code: &str) -> Result<Option<Value>> {
        let interpreter = &mut self.interpreter;
        let source = Arc::new(Source { name: "<display>".into(), text: code.into() });
        let Returned { value, .. } = interpreter.run_source(&source, false, false)?;
        if let Some(value) = &value {
            let text = display::show(value, &interpreter.style.diagram(), &interpreter.cx)?;
            interpreter.host.emit(Output::text(OutputKind::Display, text))?;
        }
        Ok(value)
    }
}
