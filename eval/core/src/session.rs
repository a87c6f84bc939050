//! A language's running state, as the command line, the worker and the notebook drive it.

use crate::trace::{Recorder, Trace};
use crate::{CellRun, Error, Host, Interrupt, Result, State, error};

/// What a session starts with.
pub struct Setup {
    pub host: Box<dyn Host>,
    pub interrupt: Interrupt,
    /// Whether a person is typing, which may choose a more elaborate display.
    pub interactive: bool,
}

impl Setup {
    pub fn new(host: impl Host + 'static, interrupt: Interrupt) -> Self {
        Self { host: Box::new(host), interrupt, interactive: false }
    }
}

/// Names and settings that last from one input to the next. Make it, and use it, on a thread of [`crate::stack`].
pub trait Session {
    /// Runs a program or a command, displaying its results. `name` is what reports call the text: a
    /// file's path, `<stdin>` for a program from there, or other words in angle brackets for code that was typed.
    fn run(&mut self, name: &str, text: &str) -> Result<()>;

    /// Does what a worker's client asked, and gives the resulting value as JSON text. An error with no site is a
    /// fault in the request, such as a badly encoded value.
    fn answer(&mut self, job: &Job) -> Result<String>;

    /// Runs a program, and records its steps in place of displaying its results. The trace is good up to any error.
    fn trace(&mut self, _name: &str, _text: &str, recorder: Recorder) -> (Trace, Result<()>) {
        (recorder.finish(), Err(error!(Unsupported, "this language can't be traced")))
    }

    /// The shortest functions that fit an example. Once it is interrupted, it gives what it has found.
    fn find(&mut self, _query: &Query) -> Result<Vec<Found>> {
        Err(error!(Unsupported, "this language has no search by example"))
    }

    /// From now on, refuses each function whose record says that it reaches outside. Nothing undoes this.
    fn seal(&mut self);

    /// A test of whether more lines could finish a text, as they could after an unclosed bracket. It stands apart
    /// from the session, so that a line editor can own it.
    fn needs_more_lines(&self) -> fn(&str) -> bool;

    /// The names that hold something now.
    fn names(&self) -> Vec<String>;

    /// Forgets everything, and takes on the state that the cells above a notebook's cell left.
    fn restore(&mut self, state: &State);

    /// Runs a cell as it would run in its file, just after [`Self::restore`]. Its sites have the name `CELL_NAME`.
    fn run_cell(&mut self, text: &str) -> CellRun;
}

/// The name of the command that an input is, such as `]help`, and the text after it.
pub fn command(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim().strip_prefix(']').filter(|rest| rest.starts_with(char::is_alphabetic))?;
    Some(rest.split_once(char::is_whitespace).map_or((rest, ""), |(name, argument)| (name, argument.trim_start())))
}

/// What `]help` says of a topic that it doesn't know.
pub fn no_help(topic: &str) -> Error {
    error!(Value, "there is no help on {topic}").with_hint("]help alone lists the topics")
}

/// The part of a worker's request that a session carries out.
#[derive(Clone, Debug)]
pub struct Job {
    /// Names to assign first, with their encoded values.
    pub bindings: serde_json::Map<String, serde_json::Value>,
    pub task: Option<Task>,
    /// Whether statements display their values.
    pub echo: bool,
}

#[derive(Clone, Debug)]
pub enum Task {
    Code(String),
    /// A function's source, and its encoded arguments.
    Call {
        function: String,
        left: Option<serde_json::Value>,
        right: serde_json::Value,
    },
}

/// An example of what a function should do, as code.
#[derive(Clone, Debug)]
pub struct Query {
    pub left: Option<String>,
    pub right: String,
    pub result: String,
    /// Functions with no effects that are worth trying, however long they are.
    pub idioms: Vec<String>,
}

/// A function that fits an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub function: String,
    /// Code that calls it on the example's arguments.
    pub call: String,
    /// Where the function starts in the call, in bytes.
    pub start: usize,
    /// The function in words. A session leaves this to the language's tools.
    pub words: String,
}
