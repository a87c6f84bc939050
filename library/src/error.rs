//! A failure, as plain data.

use std::fmt;
use std::ops::Range;

/// A failure of the code that ran, or a request that couldn't be carried out. It displays as a full report.
///
/// ```
/// let error = burin::Session::new("bpl")?.run("1 2+3 4 5").unwrap_err();
/// assert_eq!((error.kind(), error.span()), ("LENGTH", Some(3..4)));
/// assert!(error.to_string().ends_with("1 2+3 4 5\n   ^"));
/// # Ok::<(), burin::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Error(pub(crate) burin_eval_core::Error);

impl Error {
    pub(crate) fn request(message: String) -> Self {
        Self(burin_eval_core::Error::new(burin_eval_core::ErrorKind::named("request"), message))
    }

    /// The language's name for this kind of failure, such as `"DOMAIN"`. It is `"INTERRUPT"` after an interrupt, and
    /// `"REQUEST"` for a mistake in calling this library.
    pub fn kind(&self) -> &str {
        self.0.kind.name()
    }

    /// What went wrong, in one sentence. Its wording may change.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text of the code that failed. That is an earlier input, if it defined the function that failed.
    pub fn code(&self) -> Option<&str> {
        self.0.sites.first().map(|site| &*site.source.text)
    }

    /// The bytes of [`Self::code`] where it failed.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.sites.first().map(|site| site.range.clone())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.report())
    }
}

impl std::error::Error for Error {}
