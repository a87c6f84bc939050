//! The codes of Bee's diagnostics, and the mistakes that parsing finds.

use burin_syntax_core::TextRange;

macro_rules! codes {
    ($($variant:ident $name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];
        }
    };
}

codes! {
    StrayCharacter E001
    Unclosed E002
    BadLiteral E003
    ArrowCast E008
    MissingBox E009
    NotBoolean E010
    Misfit E012
    Undeclared E013
    NotLambda E014
    DoubleStar E032
    Syntax E100
    BareAssignment E102
    BareCall E103
    BadSuperscript E104
    ForeignStatement E105
    WrongCloser E107
    ConditionalDeclaration E108
    BadContainer E109
    CircularUse E110
    BadModule E111
    BadParameter E114
    WithClash E116
    NotExported E117
    KeywordQualifier E118
    Reserved E119
    Redeclared E202
    NotVariable E203
    WrongArguments E207
    WrongCount E208
    CannotInfer E209
    NotValue E212
    NoMain E215
    Misplaced E216
    Unsuited E218
    Incomparable E219
    NoMember E220
    BadBuiltIn E230
    StrayBox E231
    Shadowing E248
    Undefined E249
    NotExhaustive E250
    ChainedMembership E251
    NotIsolated E252
    NeverWritten E254
    DroppedResult E255
    CannotMove E256
    UseAfterMove E257
    NotIndependent E258
    Nonconforming E259
    BadTypeArgument E261
    TypeForKind E263
    MisplacedOld E264
    LowerCaseType W002
}

impl Code {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A reason why text isn't a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub code: Code,
    pub message: String,
    pub range: TextRange,
    /// A range, and the text that should replace it.
    pub fix: Option<(TextRange, String)>,
    /// Whether it leaves in doubt where blocks end, and so which names are in scope.
    pub is_structural: bool,
}

impl Mistake {
    pub(crate) fn new(code: Code, range: TextRange, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), range, fix: None, is_structural: false }
    }

    pub(crate) fn replace(self, range: TextRange, text: impl Into<String>) -> Self {
        Self { fix: Some((range, text.into())), ..self }
    }

    pub(crate) fn structural(self) -> Self {
        Self { is_structural: true, ..self }
    }
}
