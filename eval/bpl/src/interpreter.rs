//! A session's state, and running an input in it.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use burin_analysis_bpl::hir::{Program, TopLevel};
use burin_analysis_bpl::{Options, lower};
use burin_array::{Array, Context, Numerics, Value};
use burin_eval_core::{Error, Host, OutputKind, Result, Setup, Site, Source, bail, stack};
use burin_primitives::display::Style;
use burin_primitives::fuse::Fuser;
use burin_primitives::random::Rng;

use crate::calculus::Rules;
use crate::names::Names;
use crate::plan::{Cache, Code, Statement, error_kind};
use crate::steps::{Outcome, Register, Use};
use crate::track::Levels;
use crate::{Returned, system, trace, typed};

/// The stack that calls leave free for parsing and for primitives, which recurse on the depth of code and of values.
const STACK_RESERVE: usize = 48 << 20;

pub struct Interpreter {
    pub cx: Context,
    pub style: Style,
    pub hanzi: bool,
    pub rng: Rng,
    pub fuser: Fuser,
    pub host: Box<dyn Host>,
    /// Whether the functions that reach outside refuse to run.
    pub sealed: bool,
    pub(crate) system: system::State,
    pub(crate) names: Names,
    /// The values of the steps of every statement that is running.
    pub(crate) registers: Vec<Register>,
    pub(crate) levels: Levels,
    /// The rules of differentiation, once they are loaded.
    pub(crate) slopes: Option<Rules>,
    pub(crate) typed: typed::State,
    pub(crate) tracer: Option<trace::Shared>,
    /// Whether an operand is running on prototypes, only to show the form of its result.
    pub(crate) sampling: bool,
    /// Whether statements display their values.
    echo: bool,
    in_header: bool,
    /// The modules that are being loaded, outermost first.
    loading: Vec<PathBuf>,
    stack_start: usize,
}

impl Interpreter {
    /// Call this near the start of a thread of [`stack`], and keep the interpreter on that thread.
    pub fn new(setup: Setup) -> Self {
        Self {
            cx: Context { interrupt: setup.interrupt, ..Context::default() },
            style: Style::default(),
            hanzi: false,
            rng: Rng::default(),
            fuser: Fuser::default(),
            host: setup.host,
            sealed: false,
            system: system::State::default(),
            names: Names::default(),
            registers: Vec::new(),
            levels: Levels::default(),
            slopes: None,
            typed: typed::State::default(),
            tracer: None,
            sampling: false,
            echo: true,
            in_header: false,
            loading: Vec::new(),
            stack_start: stack_position(),
        }
    }

    /// Runs an input, and gives its last statement's value. `name` is a path, or a description in angle brackets.
    pub fn run(&mut self, name: &str, text: &str, echo: bool) -> Result<Option<Value>> {
        let is_path = !name.starts_with('<');
        self.names.module_mut().path = is_path.then(|| name.into());
        let source = Arc::new(Source { name: name.into(), text: text.into() });
        let outer = std::mem::replace(&mut self.echo, echo);
        let last = self.run_source(&source, is_path || name == "<stdin>", true);
        self.echo = outer;
        Ok(last?.value.map(|value| value.plain().clone()))
    }

    /// Runs a text in the current frame. Each statement but the last displays its value, and the last may too.
    pub(crate) fn run_source(&mut self, source: &Arc<Source>, file: bool, display_last: bool) -> Result<Returned> {
        self.run_part(source, file, display_last, &mut None)
    }

    /// Runs the next part of an input. Once the header has ended, `literals` holds the settings that it left.
    pub(crate) fn run_part(
        &mut self,
        source: &Arc<Source>,
        file: bool,
        display_last: bool,
        literals: &mut Option<Numerics>,
    ) -> Result<Returned> {
        let (mut program, hanzi) = (self.read(source, file)?, self.hanzi);
        let header = if literals.is_none() { program.header } else { 0 };
        let has_body = header < program.statements.len();
        self.in_header = true;
        let last =
            self.run_statements(source, &program.statements[..header], self.cx.numerics, display_last || has_body);
        self.in_header = false;
        let last = last?;
        if !has_body {
            return Ok(last);
        }
        if self.hanzi != hanzi {
            program = self.read(source, file)?;
        }
        let numerics = *literals.get_or_insert(self.cx.numerics);
        self.run_statements(source, program.statements.get(header..).unwrap_or_default(), numerics, display_last)
    }

    fn read(&self, source: &Arc<Source>, file: bool) -> Result<Program> {
        let program = lower(&source.text, Options { hanzi: self.hanzi, file });
        let Some(first) = program.errors.first() else { return Ok(program) };
        let mut error = Error::new(error_kind(first.fault), first.message.clone());
        error.sites.push(Site { source: source.clone(), range: first.range.into() });
        Err(error)
    }

    fn run_statements(
        &mut self,
        source: &Arc<Source>,
        all: &[TopLevel],
        numerics: Numerics,
        display_last: bool,
    ) -> Result<Returned> {
        let in_handler = self.names.in_call();
        let mut last = Returned::NOTHING;
        for (at, TopLevel { offset, expression }) in all.iter().enumerate() {
            // Holding the last value through the next statement would make a write to it copy it.
            drop(last);
            // An interrupt may have come before the interpreter caught up with what compiled code had done. The
            // statements of `⍎`, which display no last value, may be on the way to that.
            if display_last {
                self.typed.journal = Default::default();
            }
            self.cx.interrupt.check()?;
            let code = Rc::new(Code { source: source.clone(), offset: (*offset).into(), numerics, in_handler });
            let statement = Statement { expression, code: &code, cache: &Cache::default(), line: None };
            let is_dissected = self.system.prefs.dissect && self.echo && display_last && !in_handler;
            last = if is_dissected { self.dissect(statement) } else { self.evaluate(statement) }?;
            if let Returned { value: Some(value), shy: false } = &last
                && self.echo
                && (display_last || at + 1 < all.len())
            {
                self.emit(OutputKind::Display, value.plain()).map_err(|error| code.locate(error, expression.range))?;
            }
        }
        Ok(last)
    }

    /// Runs a statement for its value.
    pub(crate) fn evaluate(&mut self, statement: Statement) -> Result<Returned> {
        match self.run_steps(statement, Use::Value)? {
            Outcome::Done(returned) => Ok(returned),
            Outcome::TailCall(_) => Ok(Returned::NOTHING),
        }
    }

    /// Runs a file as a module, and gives the record of its public names.
    pub fn load(&mut self, path: &Path, text: &str) -> Result<Value> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        if self.loading.contains(&identity) {
            bail!(Domain, "{} loads itself, directly or through other files", path.display());
        }
        self.names.enter_module()?;
        self.loading.push(identity);
        let outcome = self.run(&path.to_string_lossy(), text, false);
        self.loading.pop();
        let public = self.names().into_iter().filter(|name| !name.starts_with('_'));
        let fields: Vec<_> = public.filter_map(|name| self.get(&name).map(|value| (name, value))).collect();
        self.names.leave();
        outcome?;
        Ok(Array::record(fields)?.into())
    }

    /// A path that starts `./` or `../` is relative to the file that holds the running code.
    pub fn resolve_path(&self, path: &str) -> PathBuf {
        let folder = self.names.module().path.as_deref().and_then(Path::parent);
        match folder.filter(|_| path.starts_with("./") || path.starts_with("../")) {
            Some(folder) => folder.join(path.strip_prefix("./").unwrap_or(path)),
            None => path.into(),
        }
    }

    /// Whether the leading `•prefs` statements of an input are running.
    pub fn in_header(&self) -> bool {
        self.in_header
    }

    /// What a name holds, as the running code sees it.
    pub fn get(&self, name: &str) -> Option<Value> {
        Some(self.names.get_named(name)?.plain().clone())
    }

    /// Assigns a name in the current frame.
    pub fn set(&mut self, name: &str, value: Value) {
        let place = self.names.place(name);
        self.names.set(place, value);
    }

    /// Removes the nearest binding of a name, and says whether there was one.
    pub fn erase(&mut self, name: &str) -> bool {
        self.names.known(name).is_some_and(|place| self.names.erase(place))
    }

    /// The names that the running code can see, sorted by code point.
    pub fn names(&self) -> Vec<String> {
        self.names.visible()
    }

    /// Removes every name. Call it between inputs.
    pub fn clear(&mut self) {
        (self.names, self.slopes) = (Names::default(), None);
    }

    /// Fails if the run should stop, or if another call could overflow the stack.
    #[inline]
    pub(crate) fn check_progress(&self) -> Result<()> {
        if self.stack_start.abs_diff(stack_position()) > stack::SIZE - STACK_RESERVE {
            bail!(Limit, "calls nest too deeply: the stack is full");
        }
        self.cx.interrupt.check()
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
