//! The `burin` command: it runs programs, and hosts the REPL, the worker and the tools. It names no language.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod check;
mod console;
mod course;
mod export;
mod files;
mod find;
mod fmt;
mod generate;
mod help;
mod install;
mod lsp;
mod page;
mod read;
mod repl;
mod run;
mod trace;

use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_array::reserve::WithReserve;
use burin_eval_core::{Sandbox, Session, Setup, stack, worker};
use burin_languages::Hosted;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use mimalloc::MiMalloc;

// Large results cost several times less in memory that the allocator reuses than in fresh pages.
#[global_allocator]
static ALLOCATOR: WithReserve<MiMalloc> = WithReserve(MiMalloc);

/// Runs programs written in glyphs. With no arguments, starts a REPL.
#[derive(Parser)]
#[command(name = "burin", version, override_usage = USAGE, after_help = AFTER_HELP, disable_help_subcommand = true)]
struct Arguments {
    /// A program, or - to read one from standard input, and then its arguments
    #[arg(value_names = ["FILE", "ARG"], num_args = 1.., trailing_var_arg = true, group = "mode")]
    program: Vec<String>,
    /// Run this code, with the arguments that follow
    #[arg(short = 'e', value_names = ["CODE", "ARG"], num_args = 1.., allow_hyphen_values = true, group = "mode")]
    expression: Vec<String>,
    /// Answer JSON requests, one on each line of standard input
    #[arg(long, group = "mode")]
    worker: bool,
    /// Be a Jupyter kernel. `burin install jupyter` tells Jupyter to start it
    #[arg(long, group = "mode", requires = "connection")]
    kernel: bool,
    /// The kernel's connection file
    #[arg(short = 'f', value_name = "FILE", requires = "kernel")]
    connection: Option<PathBuf>,
    /// The language, where no file extension gives it
    #[arg(long, global = true, value_name = "NAME")]
    lang: Option<String>,
    /// Deny files, the network and the environment, and limit time, memory and output
    #[arg(long, global = true)]
    sandbox: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

const USAGE: &str = "\
burin [OPTIONS] [FILE [ARG]...]
       burin [OPTIONS] -e <CODE> [ARG]...
       burin <COMMAND> ...";

const AFTER_HELP: &str = "\
To begin, run `burin learn`, or open the notebook with `burin-notebook`.
In the REPL, type a glyph as a backtick and its name: `iota5 becomes ⍳5. Tab completes, and ]help explains.
The exit status is 0, or 1 after an error in the program, or 2 for bad usage. A language may define others.";

/// Each subcommand has a module of its own, with its arguments and its `main`.
#[derive(Subcommand)]
enum Command {
    /// Run a program
    Run(run::Arguments),
    /// Run a program, and show each call with its arguments and its result
    Trace(trace::Arguments),
    /// Read a line of code out in words, with its grouping
    Read(read::Arguments),
    /// Find a function from an example of what it does, or from words
    Find(find::Arguments),
    /// Find failures and likely mistakes without running
    Check(check::Arguments),
    /// Describe a kind of finding
    Explain(check::Explain),
    /// Tidy the white space of programs
    Fmt(fmt::Arguments),
    /// Take a lesson of the course
    Learn(course::learn::Arguments),
    /// Make the students' copy of a lesson, without its solutions
    Handout(course::handout::Arguments),
    /// Mark students' answers to a lesson
    Grade(course::grade::Arguments),
    /// Write a notebook as a web page with its results, or for Jupyter
    Export(export::Export),
    /// Make a notebook from a Jupyter one
    Import(export::Import),
    /// Serve an editor by the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Make a grammar, a keyboard layout, the font or the cheatsheet
    Generate(generate::Arguments),
    /// Set up the font, the keyboard, the desktop entry or the Jupyter kernel for this user
    Install(install::Arguments),
    /// Explain a command, a glyph, or each glyph in a line of code
    Help(help::Arguments),
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|it| it == burin_course::FLAG) {
        return burin_course::serve();
    }
    let arguments = Arguments::parse();
    stack::run(|| dispatch(arguments)).unwrap_or_else(|error| console::refuse(&error.message))
}

fn dispatch(arguments: Arguments) -> ExitCode {
    let lang = arguments.lang.as_deref();
    let sandbox = arguments.sandbox.then_some(Sandbox { on_overrun: console::abandon, ..Sandbox::default() });
    match arguments.command {
        Some(Command::Run(arguments)) => run::main(lang, sandbox, &arguments),
        Some(Command::Trace(arguments)) => trace::main(lang, sandbox, &arguments),
        Some(Command::Read(arguments)) => read::main(lang, &arguments),
        Some(Command::Find(arguments)) => find::main(lang, &arguments),
        Some(Command::Check(arguments)) => check::main(lang, &arguments),
        Some(Command::Explain(arguments)) => check::explain(lang, &arguments),
        Some(Command::Fmt(arguments)) => fmt::main(lang, &arguments),
        Some(Command::Learn(arguments)) => course::status(course::learn::main(lang, &arguments)),
        Some(Command::Handout(arguments)) => course::status(course::handout::main(lang, &arguments)),
        Some(Command::Grade(arguments)) => course::status(course::grade::main(lang, &arguments)),
        Some(Command::Export(arguments)) => export::export(lang, sandbox, &arguments),
        Some(Command::Import(arguments)) => export::import(lang, &arguments),
        Some(Command::Lsp(_)) => lsp::main(lang),
        Some(Command::Generate(arguments)) => generate::main(&arguments),
        Some(Command::Install(arguments)) => install::main(lang, &arguments),
        Some(Command::Help(arguments)) => help::main(lang, &arguments),
        None if let Some(file) = &arguments.connection => kernel(language(lang, None), sandbox, file),
        None if arguments.worker => serve(language(lang, None), sandbox),
        None => match (arguments.expression.split_first(), arguments.program.split_first()) {
            (Some((code, args)), _) => run::expression(language(lang, None), sandbox, code, args),
            (None, Some((file, args))) => run::file(lang, sandbox, file, args),
            (None, None) => repl::main(language(lang, None), sandbox),
        },
    }
}

/// The language that `--lang` or a file's extension names. An unknown one is bad usage, which ends the process.
fn language(name: Option<&str>, file: Option<&Path>) -> &'static Hosted {
    burin_languages::choose(name, file)
        .unwrap_or_else(|message| Arguments::command().error(ErrorKind::InvalidValue, message).exit())
}

fn start(language: &Hosted, sandbox: Option<Sandbox>, setup: Setup) -> Box<dyn Session> {
    match sandbox {
        Some(sandbox) => sandbox.start(language.start, setup),
        None => (language.start)(setup),
    }
}

fn serve(language: &Hosted, sandbox: Option<Sandbox>) -> ExitCode {
    let (input, output) = (BufReader::new(io::stdin()), BufWriter::new(io::stdout()));
    match worker::serve(|setup| start(language, sandbox, setup), input, output, console::warn) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => console::refuse(&format!("a reply couldn't be written: {fault}")),
    }
}

fn kernel(language: &'static Hosted, sandbox: Option<Sandbox>, file: &Path) -> ExitCode {
    let outcome = files::read_source(file).map_err(|error| error.message.clone()).and_then(|(name, text)| {
        burin_jupyter::serve(&text, language, |setup| start(language, sandbox, setup), console::on_interrupt(|_| {}))
            .map_err(|why| format!("the kernel can't start from {name}: {why}"))
    });
    outcome.map_or_else(|message| console::refuse(&message), |()| ExitCode::SUCCESS)
}
