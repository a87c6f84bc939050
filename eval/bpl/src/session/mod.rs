//! The interpreter as the command line, the worker and the notebook drive it.

mod cell;
mod commands;
mod decode;
mod encode;
mod help;

use burin_analysis_bpl::step::Category;
use burin_array::{Numerics, Value, reserve};
use burin_eval_core::trace::{Recorder, Trace};
use burin_eval_core::{
    CellRun, Error, ErrorKind, Found, Job, OutputKind, Query, Result, Session, Setup, Site, State, Task, bail,
};
use burin_syntax_bpl::{Options, is_incomplete, is_name};

use crate::function::category;
use crate::system::prefs::Settings;
use crate::{Interpreter, Returned, system};

pub fn start(setup: Setup) -> Box<dyn Session> {
    Box::new(Running::new(setup))
}

struct Running {
    interpreter: Interpreter,
    interactive: bool,
    /// The settings that the session started with.
    defaults: Settings,
    /// The settings that a notebook's header left for literals, once it has ended.
    literals: Option<Numerics>,
}

impl Session for Running {
    fn run(&mut self, name: &str, text: &str) -> Result<()> {
        self.input(name, text, true).map(drop)
    }

    fn answer(&mut self, Job { bindings, task, echo }: &Job) -> Result<String> {
        // Everything is decoded first, so that a bad request changes nothing.
        let numerics = self.interpreter.cx.numerics;
        let mut values = Vec::new();
        for (name, encoded) in bindings {
            if !is_name(name) {
                bail!(Syntax, "{name:?} isn't a name that can be bound");
            }
            values.push((name, decode::value(encoded, &numerics)?));
        }
        let (x, y) = match task {
            Some(Task::Call { left, right, .. }) => (left.as_ref(), Some(right)),
            _ => (None, None),
        };
        let [x, y] = [x, y].map(|encoded| encoded.map(|it| decode::value(it, &numerics)).transpose());
        let (x, y) = (x?, y?);
        values.into_iter().for_each(|(name, value)| self.interpreter.set(name, value));
        let (name, text, outcome) = match (task, y) {
            (Some(Task::Code(code)), _) => ("<input>", code, self.input("<input>", code, *echo)),
            (Some(Task::Call { function, .. }), Some(y)) => ("<call>", function, self.call(function, x, y, *echo)),
            _ => return Ok("null".into()),
        };
        let encoded = outcome.and_then(|value| encode::value(&self.interpreter.cx, value.as_ref()));
        encoded.map_err(|error| error.placed(name, text))
    }

    fn trace(&mut self, name: &str, text: &str, recorder: Recorder) -> (Trace, Result<()>) {
        reserve::replenish(&self.interpreter.cx.interrupt);
        let (trace, outcome) = self.interpreter.traced(recorder, |this| this.run(name, text, false));
        (trace, outcome.map(drop).map_err(|error| self.explained(error.placed(name, text))))
    }

    fn find(&mut self, query: &Query) -> Result<Vec<Found>> {
        self.interpreter.find(query)
    }

    fn seal(&mut self) {
        self.interpreter.sealed = true;
    }

    fn needs_more_lines(&self) -> fn(&str) -> bool {
        if self.interpreter.hanzi {
            |text| is_incomplete(commands::code(text), Options { hanzi: true, file: false })
        } else {
            |text| is_incomplete(commands::code(text), Options::default())
        }
    }

    fn names(&self) -> Vec<String> {
        self.interpreter.names()
    }

    fn restore(&mut self, state: &State) {
        self.take_on(state);
    }

    fn run_cell(&mut self, text: &str) -> CellRun {
        self.record(text)
    }
}

impl Running {
    fn new(setup: Setup) -> Self {
        let (interactive, mut interpreter) = (setup.interactive, Interpreter::new(setup));
        if interactive {
            system::prefs::suit_a_person(&mut interpreter);
        }
        Self { defaults: Settings::of(&interpreter), literals: None, interpreter, interactive }
    }

    /// Runs a program or a command, and gives its last value.
    fn input(&mut self, name: &str, text: &str, echo: bool) -> Result<Option<Value>> {
        self.command_or(name, text, |this| this.interpreter.run(name, text, echo))
    }

    /// Runs a text with `program`, unless it is a command.
    fn command_or(
        &mut self,
        name: &str,
        text: &str,
        program: impl FnOnce(&mut Self) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        reserve::replenish(&self.interpreter.cx.interrupt);
        system::prefs::follow_terminal(&mut self.interpreter);
        let outcome = match burin_eval_core::command(text) {
            Some((command, argument)) => self.command(command, argument),
            None => program(self),
        };
        let reported = system::inspect::report_fusion(&mut self.interpreter);
        outcome.and_then(|value| reported.map(|()| value)).map_err(|error| self.explained(error.placed(name, text)))
    }

    /// Adds the advice that `burin check` would give on the code that failed.
    fn explained(&self, mut error: Error) -> Error {
        use ErrorKind::*;
        if error.hint.is_none() && matches!(error.kind, Syntax | Value | Domain | Length | Rank | Index) {
            let Site { source, range } = &error.sites[0];
            let names = self.names().into_iter();
            let names = names.filter_map(|name| Some((name.as_str().into(), category(&self.interpreter.get(&name)?))));
            let range = burin_syntax_core::range(range.start, range.end);
            error.hint = burin_analysis_bpl::hint(&source.text, self.interpreter.hanzi, range, names);
        }
        error
    }

    fn call(&mut self, function: &str, x: Option<Value>, y: Value, echo: bool) -> Result<Option<Value>> {
        reserve::replenish(&self.interpreter.cx.interrupt);
        let f = self.interpreter.run("<call>", function, false)?;
        let Some(f) = f.filter(|f| category(f) == Category::Function) else {
            bail!(Syntax, "`call` must be the source of a function");
        };
        let Returned { value, shy } = self.interpreter.apply(&f, x, y)?;
        if let Some(value) = value.as_ref().filter(|_| echo && !shy) {
            self.interpreter.emit(OutputKind::Display, value)?;
        }
        Ok(value)
    }
}
