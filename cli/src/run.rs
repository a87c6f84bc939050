//! Running one program from start to end.

use std::path::Path;
use std::process::ExitCode;

use burin_eval_core::{Sandbox, Setup};
use burin_languages::Hosted;

use crate::console::{self, Console, Input};
use crate::{files, help};

#[derive(clap::Args)]
pub struct Arguments {
    /// A program, or - to read one from standard input, and then its arguments
    #[arg(value_names = ["FILE", "ARG"], num_args = 1.., trailing_var_arg = true, required = true)]
    program: Vec<String>,
}

pub fn main(lang: Option<&str>, sandbox: Option<Sandbox>, arguments: &Arguments) -> ExitCode {
    file(lang, sandbox, &arguments.program[0], &arguments.program[1..])
}

pub fn expression(language: &Hosted, sandbox: Option<Sandbox>, code: &str, args: &[String]) -> ExitCode {
    run(language, sandbox, "<expression>", code, Console::new(Input::Stream, args))
}

pub fn file(lang: Option<&str>, sandbox: Option<Sandbox>, path: &str, args: &[String]) -> ExitCode {
    let language = crate::language(lang, Some(Path::new(path)));
    let input = if path == "-" { Input::Taken } else { Input::Stream };
    match files::read_source(Path::new(path)) {
        Ok((name, text)) => run(language, sandbox, &name, &text, Console::new(input, args)),
        Err(mut error) => {
            if !Path::new(path).exists() {
                error.hint = help::instead_of_file(path);
            }
            console::end(&error)
        }
    }
}

fn run(language: &Hosted, sandbox: Option<Sandbox>, name: &str, text: &str, console: Console) -> ExitCode {
    let mut session = crate::start(language, sandbox, Setup::new(console, console::interrupt_or_exit()));
    let outcome = session.run(name, text);
    // The process is about to end, so freeing each array would only cost time.
    std::mem::forget(session);
    console::status(outcome)
}
