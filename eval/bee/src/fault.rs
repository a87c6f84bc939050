//! What stops a program in mid-run.

use burin_eval_core::{Error, ErrorKind};

use crate::code::Word;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub enum Fault {
    /// A failure that a trial can handle.
    Raised { code: i64, message: Box<str> },
    /// One that was raised before, as the record that `$error` held.
    Again(Word),
    /// The end of the run, which no trial delays.
    Ended(Error),
}

/// The failures that have names, by their codes.
#[derive(Clone, Copy)]
pub enum Failure {
    Unexpected = 2,
    ZeroDivision = 100,
    Overflow = 102,
    OutOfRange = 103,
    Mismatch = 104,
    BrokenContract = 105,
}

/// The code of a `raise` that gives none.
pub const DEFAULT_CODE: i64 = 200;

/// Makes a [`Fault`] from a [`Failure`] and a formatted message.
macro_rules! fault {
    ($failure:ident, $($message:tt)+) => {
        $crate::fault::Fault::new($crate::fault::Failure::$failure, format!($($message)+))
    };
}

/// Returns a [`Fault`] from the enclosing function.
macro_rules! raise {
    ($($fault:tt)+) => {
        return Err($crate::fault::fault!($($fault)+))
    };
}

pub(crate) use {fault, raise};

impl Fault {
    #[cold]
    pub fn new(failure: Failure, message: String) -> Self {
        Self::Raised { code: failure as i64, message: message.into() }
    }

    pub fn zero_division() -> Self {
        fault!(ZeroDivision, "division by zero")
    }

    /// What `over` and `panic` do.
    pub fn exit(code: i128) -> Self {
        Self::Ended(Error::exit(status(code)))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Ended(error)
    }
}

/// A failure that no trial handled, as the host reports it.
pub fn unhandled(code: i64, message: String) -> Error {
    use Failure::*;
    let names = [
        (Unexpected, "$unexpected_error"),
        (ZeroDivision, "$zero_division"),
        (Overflow, "$value_overflow"),
        (OutOfRange, "$out_of_range"),
        (Mismatch, "$type_mismatch"),
        (BrokenContract, "$broken_contract"),
    ];
    let name = names.iter().find(|(failure, _)| *failure as i64 == code).map_or("$user_error", |(_, name)| name);
    let mut error = Error::new(ErrorKind::Other(name.into()), message);
    (error.title, error.status) = (Some(format!("runtime error[{name}]")), status(code.into()));
    error
}

fn status(code: i128) -> u8 {
    code.try_into().unwrap_or(u8::MAX)
}
