//! The kinds of token and node.

burin_syntax_core::kinds! {
    for Bpl;
    /// Spaces of any sort, or a byte-order mark at the start.
    Whitespace,
    /// LF, CRLF or CR.
    Newline,
    /// `⍝…`, or a file's `#!` line.
    Comment,

    /// A number with its mark.
    Number,
    /// `⍬` with its mark.
    Zilde,
    Character,
    /// `"…"` or `''`.
    String,
    /// `$t`, `$f`, `$n`, `$m`, `$a` or `$d`.
    Constant,
    Name,
    /// The name after a dot.
    FieldName,
    /// `•name`, known or not.
    SystemName,
    /// `⍺`, `⍵`, `⍶`, `⍹`, `∇` or `⍢`.
    Argument,
    /// `$e`.
    CaughtError,
    Quad,
    /// A function glyph.
    Primitive,
    MonadicOperator,
    DyadicOperator,

    /// A dot that touches a name, `[` or `(` on its right. Any other dot is a [`Self::DyadicOperator`].
    Dot,
    /// `²`, `¹⁰` or `⁻¹`.
    Superscript,
    /// `₁`, `₁₂` or `₋₁`.
    Subscript,
    /// `ᵀ`.
    TransposeMark,
    /// `ᵘ`.
    UnitMark,
    /// `ₓ`, `ₓ₁`…`ₓ₈`, `ₕ`, `ₛ`, `ₚ`, `ₐ`, or an `ᵣ` that no subject could follow.
    ConversionMark,
    /// `ⱼ`, `ₑ`, or an `ᵣ` that touches what may be a subject.
    Joiner,

    Arrow,
    Diamond,
    Semicolon,
    Question,
    DoubleColon,
    /// `⁝`.
    Tricolon,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    /// Text that is no token.
    Invalid,

    Root,
    Expression,
    Assignment,
    Run,
    Term,
    Strand,
    Group,
    List,
    Cells,
    Rows,
    Row,
    Item,
    Key,
    Dfn,
    Body,
    Predicate,
    Guard,
    Subscripts,
    Field,
    Index,
    Scope,
    Join,
    /// Tokens that can't stand where they do.
    Error,
}

impl SyntaxKind {
    /// Whether it is white space or a comment. A line break is trivia even where it separates.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Newline | Self::Comment)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::Number | Self::Zilde | Self::Character | Self::String | Self::Constant)
    }

    pub fn is_opener(self) -> bool {
        self.closer().is_some()
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Self::RightParen | Self::RightBracket | Self::RightBrace)
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> Option<Self> {
        match self {
            Self::LeftParen => Some(Self::RightParen),
            Self::LeftBracket => Some(Self::RightBracket),
            Self::LeftBrace => Some(Self::RightBrace),
            _ => None,
        }
    }

    /// Whether it starts a postfix form.
    pub(crate) fn is_postfix(self) -> bool {
        (Self::Dot..=Self::Joiner).contains(&self)
    }

    /// Whether a term that starts with it can be a subject.
    pub(crate) fn may_be_subject(self) -> bool {
        self.is_literal()
            || matches!(self, Self::Name | Self::Argument | Self::CaughtError | Self::Quad)
            || matches!(self, Self::LeftParen | Self::LeftBracket)
    }
}
