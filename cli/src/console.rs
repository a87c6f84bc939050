//! The process's standard streams and Ctrl-C, as running code sees them.

use std::cell::RefCell;
use std::io::{self, BufRead, IsTerminal, Write};
use std::process::{self, ExitCode};
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use burin_eval_core::{Error, ErrorKind, Host, Interrupt, Output, OutputKind, Result, bail, error};

use crate::page::Page;

/// How long a program has to stop by itself after Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(500);

/// Clones share the state of the output's last line.
#[derive(Clone)]
pub struct Console {
    input: Input,
    args: Vec<String>,
    /// What was written since the last line ending, which is the prompt for a line that a person types.
    open_line: Rc<RefCell<String>>,
}

/// Where a program's input comes from.
#[derive(Clone, Copy)]
pub enum Input {
    Stream,
    /// A person, through a line editor.
    Typed,
    /// Nowhere, since standard input holds the program itself.
    Taken,
}

impl Console {
    pub fn new(input: Input, args: &[String]) -> Self {
        Self { input, args: args.to_vec(), open_line: Rc::default() }
    }

    /// Ends a line that output left open, so that a prompt or a report starts on its own.
    pub fn end_line(&mut self) -> Result<()> {
        if self.open_line.take().is_empty() { Ok(()) } else { write("", "\n") }
    }
}

impl Host for Console {
    fn emit(&mut self, Output { kind, text, rich }: Output) -> Result<()> {
        match kind {
            _ if rich.iter().any(|(mime, page)| mime == "text/markdown" && page.trim_end() == text) => {
                write_page(&text)?
            }
            OutputKind::Warning => warn(&text),
            OutputKind::Text => write(&text, "")?,
            OutputKind::Display | OutputKind::Explicit => write(&text, "\n")?,
        }
        if let Input::Typed = self.input {
            let mut open_line = self.open_line.borrow_mut();
            if kind != OutputKind::Text || text.contains('\n') {
                open_line.clear();
            }
            open_line.extend(text.rsplit('\n').next().filter(|_| kind == OutputKind::Text));
        }
        Ok(())
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        match self.input {
            Input::Taken => bail!(Io, "standard input holds the program, so there is none left to read"),
            Input::Typed => crate::repl::ask(self.open_line.take()),
            Input::Stream => {
                let Some(line) = read_line()? else { return Ok(None) };
                let line =
                    String::from_utf8(line).map_err(|_| error!(Io, "a line of standard input isn't UTF-8 text"))?;
                Ok(Some(line.trim_end_matches(['\n', '\r']).into()))
            }
        }
    }

    fn read_to_end(&mut self) -> Result<String> {
        match self.input {
            Input::Stream => io::read_to_string(io::stdin()).map_err(unreadable),
            _ => std::iter::from_fn(|| self.read_line().transpose()).map(|line| Ok(line? + "\n")).collect(),
        }
    }

    fn args(&self) -> &[String] {
        &self.args
    }

    fn terminal_size(&self) -> Option<(usize, usize)> {
        let (columns, lines) = io::stdout().is_terminal().then(crossterm::terminal::size)?.ok()?;
        (columns > 0).then_some((columns.into(), lines.into()))
    }
}

/// The next line of standard input, with its line ending.
pub fn read_line() -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    Ok((io::stdin().lock().read_until(b'\n', &mut line).map_err(unreadable)? > 0).then_some(line))
}

/// The next line of standard input, and as many more as it needs to be complete.
pub fn read_input(needs_more_lines: fn(&str) -> bool) -> Result<Option<Vec<u8>>> {
    let Some(mut input) = read_line()? else { return Ok(None) };
    while str::from_utf8(&input).is_ok_and(needs_more_lines)
        && let Some(line) = read_line()?
    {
        input.extend(line);
    }
    Ok(Some(input))
}

fn unreadable(fault: io::Error) -> Error {
    error!(Io, "standard input can't be read: {fault}")
}

pub fn write(text: &str, ending: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.write_all(ending.as_bytes()));
    match written.and_then(|()| out.flush()) {
        // The reader has all that it wants, as `head` does. An error could be caught, and the program would run on.
        Err(fault) if fault.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        written => written.map_err(|fault| error!(Io, "standard output can't be written: {fault}")),
    }
}

/// Markdown is laid out for a terminal, and left as it is for anything else.
pub fn write_page(markdown: &str) -> Result<()> {
    if io::stdout().is_terminal() { write(&Page::new().prose(markdown), "\n") } else { write(markdown, "\n") }
}

pub fn warn(text: &str) {
    fail(&format!("warning: {text}"));
}

/// Reports the error that ended a program, unless the program chose to end, and gives the exit status.
pub fn end(error: &Error) -> ExitCode {
    if error.kind != ErrorKind::Exit {
        fail(&error.report());
    }
    error.status.into()
}

/// The exit status of a tool, whose error is reported.
pub fn status(outcome: Result<()>) -> ExitCode {
    outcome.map_or_else(|error| end(&error), |()| ExitCode::SUCCESS)
}

/// Reports why a command can't do its job, where no code is at fault.
pub fn refuse(message: &str) -> ExitCode {
    fail(&format!("burin: {message}"))
}

/// Writes a line to standard error, and gives the exit status for an error.
pub fn fail(report: &str) -> ExitCode {
    // If this fails, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "{report}");
    ExitCode::FAILURE
}

/// A flag that Ctrl-C raises, after which `then` runs on another thread.
pub fn on_interrupt(then: impl Fn(&Interrupt) + Send + 'static) -> Interrupt {
    let interrupt = Interrupt::default();
    let flag = interrupt.clone();
    // Without a handler Ctrl-C ends the process, which still stops the program.
    _ = ctrlc::set_handler(move || {
        flag.raise();
        then(&flag);
    });
    interrupt
}

/// A flag that Ctrl-C raises. The process ends if the program doesn't look at it, as when it is waiting for input.
pub fn interrupt_or_exit() -> Interrupt {
    on_interrupt(|flag| {
        thread::sleep(PATIENCE);
        if let Err(error) = flag.check() {
            abandon(&error);
        }
    })
}

/// Ends the process, for code that won't stop.
pub fn abandon(error: &Error) {
    fail(&error.report());
    process::exit(1);
}
