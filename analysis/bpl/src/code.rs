//! The kinds of finding. Each has a page in `codes.md`.

use burin_analysis_core::{Diagnostic, Severity};
use burin_syntax_bpl::Fault;
use burin_syntax_core::TextRange;

macro_rules! codes {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $($variant,)* }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

codes! {
    Syntax "syntax"
    Limit "limit"
    UndefinedName "undefined-name"
    MissingValue "missing-value"
    MissingValence "missing-valence"
    MissingKey "missing-key"
    LengthMismatch "length-mismatch"
    RankMismatch "rank-mismatch"
    OutOfRange "out-of-range"
    UnsuitableValue "unsuitable-value"
    LoadCycle "load-cycle"
    MissingModule "missing-module"
    TrainWithoutSpace "train-without-space"
    SplitCall "split-call"
    OperandTakesArgument "operand-takes-argument"
    NestedField "nested-field"
    DigitInName "digit-in-name"
    BracketIndex "bracket-index"
    CommasInList "commas-in-list"
    AplHabit "apl-habit"
    AsciiOperator "ascii-operator"
    AccidentalSeed "accidental-seed"
    SearchByLetter "search-by-letter"
    FlooredDivision "floored-division"
    ShadowedUpdate "shadowed-update"
    UnusedValue "unused-value"
    UnusedName "unused-name"
}

/// The code of every kind of finding.
pub fn codes() -> &'static [&'static str] {
    NAMES
}

/// The page for a code, in Markdown.
pub fn explain(code: &str) -> Option<&'static str> {
    burin_analysis_core::page(include_str!("codes.md"), code)
}

impl Code {
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    pub fn error(self, range: TextRange, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name(), Severity::Error, range, message)
    }

    pub fn warning(self, range: TextRange, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name(), Severity::Warning, range, message)
    }
}

impl From<Fault> for Code {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Syntax => Self::Syntax,
            Fault::Value => Self::MissingValue,
            Fault::Domain => Self::UnsuitableValue,
            Fault::Limit => Self::Limit,
        }
    }
}
