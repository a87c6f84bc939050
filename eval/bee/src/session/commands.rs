//! The inputs that start with `]`.

use burin_eval_core::trace::{FOR_READING, Recorder};
use burin_eval_core::{Output, OutputKind, Result, Session, bail, error};
use burin_glyphs::bee::LANGUAGE;

use super::{Running, cell};

const OVERVIEW: &str = "\
# Help

Type declarations, statements or bare expressions. A name may be declared again, and the last `;` may be left out.

- `]help TOPIC` explains a keyword, a glyph, a type, a library rule or one of your variables.
  Try `]help trial`, `]help ∈` or `]help sorted`.
- `]trace CODE` shows each statement in turn, with the variables that it changed.
- `]clear` removes every name, and resets every setting.
";

impl Running {
    pub(super) fn command(&mut self, name: &str, argument: &str) -> Result<()> {
        match (&*name.to_lowercase(), argument) {
            ("help", topic) => self.host.emit(Output::markdown(self.help(topic)?)),
            ("clear", "") => {
                self.clear();
                Ok(())
            }
            ("clear", _) => bail!(Syntax, "]clear takes nothing after it"),
            ("trace", "") => bail!(Syntax, "]trace needs code after it"),
            ("trace", code) => {
                let (trace, outcome) = self.trace("<trace>", code, Recorder::new(FOR_READING));
                if trace.total > 0 {
                    let width = self.host.terminal_size().map(|(columns, _)| columns);
                    self.host.emit(Output::text(OutputKind::Display, trace.report(width)))?;
                }
                outcome
            }
            _ => Err(error!(Syntax, "there is no command called ]{name}")
                .with_hint("the commands are ]help, ]trace and ]clear")),
        }
    }

    fn help(&self, topic: &str) -> Result<String> {
        let mut variables = self.world.catalogue.globals().into_iter();
        match variables.find(|(id, _)| *id.name == *topic && self.script.is_main(id.file)) {
            _ if topic.is_empty() => Ok(OVERVIEW.to_string() + &LANGUAGE.topics()),
            Some((_, global)) => {
                let value = self.glimpse(self.world.store.load(global.cell, 0).unwrap_or(0), &global.ty, cell::SHOWN);
                Ok(format!("`{topic} ∈ {}`\n\n```\n{value}\n```", global.ty))
            }
            None => LANGUAGE.help(topic).ok_or_else(|| burin_eval_core::no_help(topic)),
        }
    }
}
