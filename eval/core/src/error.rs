//! A failure at run time: its kind, its message and where it happened.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes an [`Error`] from a kind and a formatted message.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] from the enclosing function.
#[macro_export]
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error!($($error)+))
    };
}

/// A boxed [`Failure`], so that a `Result` is no larger than its value.
#[derive(Clone, Debug)]
pub struct Error(Box<Failure>);

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: ErrorKind,
    pub message: String,
    /// Advice that is likely to be right.
    pub hint: Option<String>,
    /// Where it happened, then each enclosing call.
    pub sites: Vec<Site>,
    /// The name of the function that each site is in, where the language gives them names.
    pub routines: Vec<Arc<str>>,
    /// What the report calls it, if its kind isn't the way to say that.
    pub title: Option<String>,
    /// The exit status of a program that it ends.
    pub status: u8,
    /// The other mistakes that were found with it, in a program that was checked before it ran.
    pub others: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    Value,
    Domain,
    Length,
    Rank,
    Index,
    Limit,
    Io,
    Unsupported,
    Interrupt,
    Timeout,
    /// The program ended itself, which needs no report.
    Exit,
    /// A kind of the language's or the program's own.
    Other(Box<str>),
}

/// A named text that code came from.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
}

/// A range of bytes in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

/// What reading a source gave, as text. `name` is what a message calls it.
pub fn decode(name: &str, read: std::io::Result<Vec<u8>>) -> Result<String> {
    let bytes = read.map_err(|fault| error!(Io, "{name} can't be read: {fault}"))?;
    String::from_utf8(bytes).map_err(|fault| {
        let line = fault.as_bytes()[..fault.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        error!(Io, "line {line} of {name} isn't UTF-8 text").with_hint("save it with the encoding UTF-8")
    })
}

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: String) -> Self {
        let (hint, sites, routines, title, others) = Default::default();
        Self(Box::new(Failure { kind, message, hint, sites, routines, title, status: 1, others }))
    }

    pub fn exit(status: u8) -> Self {
        let mut error = error!(Exit, "the program ended with status {status}");
        (error.title, error.status) = (Some("exit".into()), status);
        error
    }

    /// An error that belongs to no part of a text belongs to all of it.
    pub fn placed(mut self, name: &str, text: &str) -> Self {
        if self.sites.is_empty() {
            self.sites.push(Site::whole(name, text));
        }
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Failure {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(title) = &self.title {
            return write!(f, "{title}: {}", self.message);
        }
        let suffix = if self.kind.is_cancellation() { "" } else { " ERROR" };
        write!(f, "{}{suffix}: {}", self.kind.name(), self.message)
    }
}

impl std::error::Error for Error {}

impl ErrorKind {
    /// The kind with this name, in any letter case.
    pub fn named(name: &str) -> Self {
        use ErrorKind::*;
        let name = name.to_uppercase();
        [Syntax, Value, Domain, Length, Rank, Index, Limit, Io, Unsupported, Interrupt, Timeout]
            .into_iter()
            .find(|kind| kind.name() == name)
            .unwrap_or_else(|| Other(name.into()))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Syntax => "SYNTAX",
            Self::Value => "VALUE",
            Self::Domain => "DOMAIN",
            Self::Length => "LENGTH",
            Self::Rank => "RANK",
            Self::Index => "INDEX",
            Self::Limit => "LIMIT",
            Self::Io => "IO",
            Self::Unsupported => "UNSUPPORTED",
            Self::Interrupt => "INTERRUPT",
            Self::Timeout => "TIMEOUT",
            Self::Exit => "EXIT",
            Self::Other(name) => name,
        }
    }

    /// Whether the run was stopped from outside.
    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Interrupt | Self::Timeout)
    }

    /// Whether a handler for every error takes this one.
    pub fn is_catchable(&self) -> bool {
        !self.is_cancellation() && *self != Self::Unsupported
    }
}

impl Site {
    /// All of a text.
    pub fn whole(name: &str, text: &str) -> Self {
        Self { source: Arc::new(Source { name: name.into(), text: text.into() }), range: 0..text.len() }
    }

    /// The line and the column, in characters, where the range starts. Both count from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.range.start];
        let line = before.rsplit('\n').next().unwrap_or(before);
        (1 + before.matches('\n').count(), 1 + line.chars().count())
    }
}
