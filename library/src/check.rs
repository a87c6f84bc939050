//! Finding failures and likely mistakes, without running anything.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use burin_eval_core::stack;

use crate::Error;

/// One finding about some source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The name of this kind of finding, which `burin explain` describes.
    pub code: String,
    /// How sure the finding is.
    pub severity: Severity,
    /// What is wrong. Its wording may change.
    pub message: String,
    /// The bytes of the source that it is about.
    pub span: Range<usize>,
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The program is certain to fail.
    Error,
    /// The code is very likely a mistake.
    Warning,
}

/// What `burin check` finds in a program. Any modules that it uses are read from the working directory.
///
/// ```
/// let found = burin::check("bpl", "1 2+3 4 5")?;
/// assert_eq!((&*found[0].code, found[0].severity), ("length-mismatch", burin::Severity::Error));
/// # Ok::<(), burin::Error>(())
/// ```
pub fn check(language: &str, source: &str) -> Result<Vec<Diagnostic>, Error> {
    let hosted = crate::hosted(language)?;
    let findings = || {
        let mut db = burin_languages::database();
        let file = db.set_text(format!("<input>.{}", hosted.records.extension), source);
        hosted.language.diagnostics(&db, file).iter().map(public).collect()
    };
    let found = stack::run(|| catch_unwind(AssertUnwindSafe(findings)));
    let found = found.map_err(|error| Error::request(error.message.clone()))?;
    found.map_err(|_| Error::request("the check ended by a fault in Burin".into()))
}

fn public(found: &burin_ide_core::Diagnostic) -> Diagnostic {
    let severity = if found.severity == burin_ide_core::Severity::Error { Severity::Error } else { Severity::Warning };
    Diagnostic { code: found.code.into(), severity, message: found.message.clone(), span: found.range.into() }
}
