//! `burin trace`: runs a program, and shows each of its calls.

use std::path::Path;
use std::process::ExitCode;

use burin_eval_core::trace::{FOR_READING, Recorder};
use burin_eval_core::{Host, Result, Sandbox, Setup};

use crate::console::{self, Console, Input};
use crate::files;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Arguments {
    /// A program, or - to read one from standard input, and then its arguments
    #[arg(value_names = ["FILE", "ARG"], num_args = 1.., trailing_var_arg = true)]
    program: Vec<String>,
    /// Trace this code, with the arguments that follow
    #[arg(short = 'e', value_names = ["CODE", "ARG"], num_args = 1.., allow_hyphen_values = true)]
    expression: Vec<String>,
}

pub fn main(lang: Option<&str>, sandbox: Option<Sandbox>, arguments: &Arguments) -> ExitCode {
    console::status(trace(lang, sandbox, arguments))
}

fn trace(lang: Option<&str>, sandbox: Option<Sandbox>, Arguments { program, expression }: &Arguments) -> Result<()> {
    let path = program.first().map(Path::new);
    let language = crate::language(lang, path);
    let ((name, text), args) = match path {
        Some(path) => (files::read_source(path)?, &program[1..]),
        None => (("<expression>".into(), expression[0].clone()), &expression[1..]),
    };
    let console = Console::new(if path == Some(Path::new("-")) { Input::Taken } else { Input::Stream }, args);
    let width = console.terminal_size().map(|(columns, _)| columns);
    // The report is wanted after Ctrl-C too, so the flag is cleared before that ends the process.
    let interrupt = console::interrupt_or_exit();
    let mut session = crate::start(language, sandbox, Setup::new(console, interrupt.clone()));
    let (trace, outcome) = session.trace(&name, &text, Recorder::new(FOR_READING));
    interrupt.clear();
    if trace.total > 0 {
        console::write(&trace.report(width), "\n")?;
    }
    outcome
}
