//! The machine as the command line, the worker and the notebook drive it.
//!
//! What is typed at a prompt is one module that grows: each input is checked after all those before it, and only its
//! own items run.

mod cell;
mod commands;
mod json;
mod sources;

use std::sync::Arc;

use burin_analysis_bee::tree::{Body, ExprKind, Id, Item, Program, StatementKind, System, Variable};
use burin_analysis_bee::types::Type;
use burin_analysis_core::File;
use burin_array::reserve;
use burin_eval_core::trace::{Recorder, Trace};
use burin_eval_core::{CellRun, Error, Host, Job, Output, OutputKind, Result, Session, Setup, Source, State, command};
use burin_jit::Route;
use burin_syntax_bee::Mode;
use burin_syntax_core::TextSize;
use sources::{Files, Script};

use crate::catalogue::{Instance, Options, Origin};
use crate::code::Word;
use crate::compile::Compiler;
use crate::fault::{DEFAULT_CODE, Fault, unhandled};
use crate::lower;
use crate::machine::{Machine, World};
use crate::trace::Tracer;

pub fn start(Setup { host, interrupt, .. }: Setup) -> Box<dyn Session> {
    let (world, script, files) = (World::new(interrupt), Script::default(), Files::new());
    Box::new(Running { host, world, script, files, route: Route::from_environment(), tracer: None })
}

struct Running {
    host: Box<dyn Host>,
    world: World,
    script: Script,
    files: Files,
    route: Route,
    tracer: Option<Tracer>,
}

/// What becomes of the values of module-level code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Echo {
    Nothing,
    /// Those of bare expressions are displayed.
    Expressions,
    /// So are those of declarations.
    Everything,
}

/// What is left to do once an input's declarations and statements have run.
struct Ran {
    /// The value of its last item, if that is a bare expression.
    value: Option<(Word, Type)>,
    /// Its `rule main`, if it has one.
    main: Option<Id>,
}

impl Session for Running {
    fn run(&mut self, name: &str, text: &str) -> Result<()> {
        self.input(name, text, Echo::Expressions).map(drop)
    }

    fn answer(&mut self, job: &Job) -> Result<String> {
        self.answer_in_json(job)
    }

    fn trace(&mut self, name: &str, text: &str, recorder: Recorder) -> (Trace, Result<()>) {
        self.tracer = Some(Tracer::new(recorder));
        let outcome = self.input(name, text, Echo::Nothing).map(drop);
        (self.tracer.take().map(|it| it.recorder.finish()).unwrap_or_default(), outcome)
    }

    /// Only `use` reaches outside.
    fn seal(&mut self) {
        self.files.seal();
    }

    fn needs_more_lines(&self) -> fn(&str) -> bool {
        |text| match command(text) {
            Some((name, code)) => name.eq_ignore_ascii_case("trace") && burin_syntax_bee::needs_more_lines(code),
            None => burin_syntax_bee::needs_more_lines(text),
        }
    }

    fn names(&self) -> Vec<String> {
        let catalogue = &self.world.catalogue;
        let ids = catalogue.globals().into_iter().map(|(id, _)| id).chain(catalogue.items().map(|(id, _)| id));
        let mut names: Vec<_> = ids.filter(|id| self.script.is_main(id.file)).map(|id| id.name.to_string()).collect();
        names.sort();
        names.dedup();
        names
    }

    fn restore(&mut self, state: &State) {
        self.take_on(state);
    }

    fn run_cell(&mut self, text: &str) -> CellRun {
        self.record(text)
    }
}

impl Running {
    /// Runs a program, a command or what was typed, and gives its value if it ends in a bare expression.
    fn input(&mut self, name: &str, text: &str, echo: Echo) -> Result<Option<(Word, Type)>> {
        // Only a file or standard input holds a whole program.
        let mode = if name.starts_with('<') && name != "<stdin>" { Mode::Script } else { Mode::Program };
        let outcome = match command(text).filter(|_| mode == Mode::Script) {
            Some((command, argument)) => self.command(command, argument).map(|()| None),
            None => self.declare(name, text, mode, echo).and_then(|Ran { value, main }| match main {
                Some(main) => self.run_main(main).map(|()| None),
                None => Ok(value),
            }),
        };
        outcome.map_err(|error| error.placed(name, text))
    }

    /// Checks a text, and runs all of it that is outside its rules, after any modules that it is the first to use.
    fn declare(&mut self, name: &str, text: &str, mode: Mode, echo: Echo) -> Result<Ran> {
        reserve::replenish(&self.world.store.interrupt);
        if mode == Mode::Program {
            self.clear();
        }
        let mut script = self.script.clone();
        let start = script.add(Arc::new(Source { name: name.into(), text: text.into() }), mode);
        let program = self.files.check(&mut script, mode)?;
        self.script = script;
        self.load(&program);
        let mut ran = Ran { value: None, main: None };
        for module in &program.modules {
            let is_main = self.script.is_main(module.file);
            if !is_main && !self.script.start_module(module.file) {
                continue;
            }
            for (offset, item) in module.items.iter().filter(|(offset, _)| !is_main || *offset >= start) {
                ran.value = None;
                match item {
                    Item::Rule(id, rule) if is_main && *id.name == *"main" && rule.parameters.is_empty() => {
                        ran.main = Some(id.clone());
                    }
                    Item::Statements(body) => {
                        let origin = self.script.origin(module.file, *offset);
                        ran.value = self
                            .statements(&origin, body, if is_main { echo } else { Echo::Nothing })
                            .inspect_err(|_| {
                                self.give_up(module.file, if is_main { *offset } else { start });
                            })?;
                    }
                    _ => {}
                }
            }
        }
        Ok(ran)
    }

    /// Forgets the code from a place in the main module on, since it never ran to its end.
    fn give_up(&mut self, failed: File, from: TextSize) {
        self.script.cut(from, failed);
        self.world.catalogue.forget_undeclared();
    }

    fn load(&mut self, program: &Program) {
        let items = || program.modules.iter().flat_map(|module| module.items.iter().map(|it| (module.file, it)));
        let sets_limit = |body: &Body| targets(body).any(|(it, _)| *it == Variable::System(System::MaxIteration));
        let counts_passes = items().any(|(_, (_, item))| matches!(item, Item::Statements(body) if sets_limit(body)));
        let placed = items().map(|(file, (offset, item))| (self.script.origin(file, *offset), item.clone()));
        self.world.catalogue.load(placed, Options { is_traced: self.tracer.is_some(), counts_passes });
    }

    fn statements(&mut self, origin: &Origin, body: &Body, echo: Echo) -> Result<Option<(Word, Type)>> {
        let (function, ty) = lower::statements(&mut self.world, origin, body);
        let value = self.execute(function)?.zip(ty);
        let mut shown = Vec::new();
        for (variable, ty) in targets(body) {
            let Variable::Global(id) = variable else { continue };
            let global = self.world.catalogue.global(id, ty, &mut self.world.store);
            global.is_declared = true;
            if echo == Echo::Everything && id.is_named() {
                shown.push((id, global.cell, ty));
            }
        }
        for (id, cell, ty) in shown {
            let text =
                format!("{}: {}", id.name, self.glimpse(self.world.store.load(cell, 0).unwrap_or(0), ty, cell::SHOWN));
            self.host.emit(Output::text(OutputKind::Display, text))?;
        }
        if let Some((word, ty)) = value.as_ref().filter(|_| echo != Echo::Nothing) {
            let text = self.world.joined([(*word, ty)].into_iter(), "").map_err(error)?;
            self.host.emit(Output::text(OutputKind::Display, text))?;
        }
        Ok(value)
    }

    fn run_main(&mut self, id: Id) -> Result<()> {
        let main = self.world.catalogue.instance(Instance { id, method: None, types: Vec::new(), omitted: Vec::new() });
        self.execute(main).map(drop)
    }

    fn execute(&mut self, function: usize) -> Result<Option<Word>> {
        let function = self.world.function(function).map_err(error)?;
        let compiler = &mut Compiler::new(if self.tracer.is_some() { Route::Never } else { self.route });
        let (world, host, tracer) = (&mut self.world, &mut *self.host, self.tracer.as_mut());
        Machine { world, host, compiler, tracer, stack: Vec::new(), frames: Vec::new() }.run(function)
    }

    /// As much of a value as fits in about so many bytes.
    fn glimpse(&self, word: Word, ty: &Type, limit: usize) -> String {
        match self.world.writer() {
            Ok(_) if word == 0 && !ty.is_scalar() => "unset".into(),
            writer => writer.map(|it| it.glimpse((word, ty), limit).0).unwrap_or_default(),
        }
    }

    /// Starts again, so that no name or setting can be forgotten.
    fn clear(&mut self) {
        (self.world, self.script) = (World::new(self.world.store.interrupt.clone()), self.script.emptied());
    }
}

/// The variables that module-level code gives values to, with their types.
fn targets(body: &Body) -> impl Iterator<Item = (&Variable, &Type)> {
    let targets = body.statements.iter().flat_map(|statement| match &statement.kind {
        StatementKind::Assign(targets, _) | StatementKind::Unpack(targets, _) => &targets[..],
        _ => &[],
    });
    targets.filter_map(|it| it.place.as_ref()).filter_map(|place| match &place.kind {
        ExprKind::Variable(variable) => Some((variable, &place.ty)),
        _ => None,
    })
}

/// A fault that arose outside the machine.
fn error(fault: Fault) -> Error {
    match fault {
        Fault::Raised { code, message } => unhandled(code, message.into()),
        Fault::Again(_) => unhandled(DEFAULT_CODE, String::new()),
        Fault::Ended(error) => error,
    }
}
