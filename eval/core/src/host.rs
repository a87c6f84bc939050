//! What running code asks of the program that hosts it: somewhere to write, and something to read.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::{Grid, Result, bail};

/// The terminal, a worker's client or a notebook, as running code sees it.
pub trait Host {
    fn emit(&mut self, output: Output) -> Result<()>;

    /// Displays a value that can also be read as a grid. `grid` makes that, if this host wants it and there is one.
    fn show(&mut self, output: Output, _grid: &dyn Fn() -> Option<Rc<dyn Grid>>) -> Result<()> {
        self.emit(output)
    }

    /// The next line of input, without its line ending, or `None` at the end of the input.
    fn read_line(&mut self) -> Result<Option<String>> {
        bail!(Io, "there is no standard input to read here")
    }

    /// All the input that is left.
    fn read_to_end(&mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(line) = self.read_line()? {
            text.extend([&line, "\n"]);
        }
        Ok(text)
    }

    /// The arguments that follow the program on the command line.
    fn args(&self) -> &[String] {
        &[]
    }

    /// The columns and lines of the terminal, if output goes to one.
    fn terminal_size(&self) -> Option<(usize, usize)> {
        None
    }
}

/// What is directly in a folder.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub kind: OutputKind,
    /// The plain text, which every host can show.
    pub text: String,
    /// Richer forms of the same thing, each with its MIME type. Binary content is in Base64.
    pub rich: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// The value of a statement.
    Display,
    /// A value that the program printed.
    Explicit,
    /// Text written as it is, with no line ending implied.
    Text,
    /// Something that the user should know, which doesn't stop the program.
    Warning,
}

impl Output {
    pub fn text(kind: OutputKind, text: String) -> Self {
        Self { kind, text, rich: Vec::new() }
    }

    /// A page to display.
    pub fn markdown(page: String) -> Self {
        Self { kind: OutputKind::Display, text: page.trim_end().into(), rich: vec![("text/markdown".into(), page)] }
    }
}

/// A host that keeps what is written. Clones share it, so one can go to a session and the other read it back.
#[derive(Clone, Debug, Default)]
pub struct Capture(Rc<RefCell<Captured>>);

#[derive(Debug, Default)]
struct Captured {
    outputs: Vec<Output>,
    bytes: usize,
}

/// The most output that waits to be taken, so that a loop that prints can't fill memory.
const MAX_CAPTURED: usize = 1 << 28;

impl Capture {
    /// What was written since the last call.
    pub fn take(&self) -> Vec<Output> {
        self.0.take().outputs
    }
}

impl Host for Capture {
    fn emit(&mut self, output: Output) -> Result<()> {
        let mut captured = self.0.borrow_mut();
        let rich: usize = output.rich.iter().map(|(_, content)| content.len()).sum();
        captured.bytes += size_of::<Output>() + output.text.len() + rich;
        if captured.bytes > MAX_CAPTURED {
            bail!(Limit, "the output of one input would be longer than {MAX_CAPTURED} bytes");
        }
        captured.outputs.push(output);
        Ok(())
    }
}
