//! Burin in your own program: run code in one of its languages, pass data in and out, and check source.
//!
//! This is Burin's one supported library. What it offers keeps working in every later release.
//!
//! ```
//! use burin::{Session, Value};
//!
//! let mut session = Session::new("bpl")?;
//! session.bind("prices", vec![2.0, 4.0, 9.0])?;
//! assert_eq!(session.run("+/÷≢ prices")?, Some(Value::Float(5.0)));
//! # Ok::<(), burin::Error>(())
//! ```

#![warn(missing_docs)]

mod check;
mod error;
mod session;
mod value;

pub use check::{Diagnostic, Severity, check};
pub use error::Error;
pub use session::{Interrupter, Session};
pub use value::{Array, Value};

use burin_languages::Hosted;

/// The manual's page is tested too.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;

/// The name of each language, such as `"bpl"`.
pub fn languages() -> impl Iterator<Item = &'static str> {
    burin_languages::ALL.iter().map(|hosted| hosted.records.name)
}

fn hosted(language: &str) -> Result<&'static Hosted, Error> {
    burin_languages::choose(Some(language), None).map_err(Error::request)
}
