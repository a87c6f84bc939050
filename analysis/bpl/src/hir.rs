//! Lowered code: what the syntax says, as owned data that doesn't depend on what names hold.
//!
//! Every range is in bytes from the start of the enclosing *top-level* statement, so moving a statement doesn't
//! change it. [`crate::lower`] makes these forms, and [`crate::bind`] turns an [`Expression`] into steps.

use std::sync::Arc;

use burin_glyphs::bpl::{Operator, Primitive, System};
use burin_syntax_bpl::SyntaxError;
pub use burin_syntax_bpl::{Conversion, Digits, Number};
use burin_syntax_core::{TextRange, TextSize};

pub type Name = Arc<str>;

/// One input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub statements: Vec<TopLevel>,
    /// How many leading statements are `•prefs` of a literal record. They run before the other literals get widths.
    pub header: usize,
    /// In source order, with ranges in the whole text. Nothing may run if there is one.
    pub errors: Vec<SyntaxError>,
}

/// A statement outside any dfn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TopLevel {
    /// Where it starts in the input. Add this to any range inside it.
    pub offset: TextSize,
    pub expression: Arc<Expression>,
}

/// Runs separated by spaces, which reduce to one entity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// With an assignment, these stop at its arrow, and the last (which may be empty) touches the arrow.
    pub runs: Vec<Run>,
    pub assignment: Option<Box<Assignment>>,
    pub range: TextRange,
}

/// The first `←` of an expression, and everything after it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    pub arrow: TextRange,
    /// Absent in `n⌽←`.
    pub value: Option<Expression>,
}

/// Terms with no space between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub terms: Vec<Term>,
    pub range: TextRange,
}

/// A token or group with the postfix forms that touch it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub primary: Primary,
    /// The primary alone.
    pub range: TextRange,
    pub postfixes: Vec<Postfix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Primary {
    Literal(Literal),
    /// A literal strand in which some member has a superscript.
    Strand(Vec<Term>),
    Variable(Variable),
    Primitive(Primitive),
    Operator(Operator),
    System(System),
    /// A `•` name that the manifest doesn't have.
    UnknownSystem(Name),
    /// `⎕`.
    Quad,
    /// `$e`.
    CaughtError,
    Dfn(Arc<Dfn>),
    /// `(…)`.
    Group(Arc<Expression>),
    /// `[a b]` or `[a;b]`, unless it is a [`Literal::Vector`].
    List(Vec<Item>),
    /// `[r⋄s]`.
    Cells(Vec<Row>),
    /// `(r⋄s)`.
    Rows(Vec<Row>),
    /// What a postfix form at the start of a run applies to.
    PreviousRun,
    /// Text with a syntax error.
    Missing,
}

/// Something that a frame holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Name(Name),
    /// `⍺`.
    Alpha,
    /// `⍵`.
    Omega,
    /// `⍶`.
    LeftOperand,
    /// `⍹`.
    RightOperand,
    /// `∇`.
    OwnFunction,
    /// `⍢`.
    OwnOperator,
}

/// A constant. A mark after a group of literals has already been moved onto each number inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// Any number. `$n` is the real `NaN`.
    Number(Number),
    Boolean(bool),
    /// `$m`.
    Epsilon,
    Character(char),
    /// `"…"`, `''`, `$a` or `$d`.
    String(Arc<str>),
    /// `⍬` or `[]`, with its mark.
    Empty(Option<Conversion>),
    /// A strand or bracket list of one or more literals, placed as the items of a vector.
    Vector(Arc<[Literal]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub key: Option<Expression>,
    pub value: Expression,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub items: Vec<Item>,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Postfix {
    pub form: PostfixForm,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PostfixForm {
    Mark(Mark),
    /// `₁`, or `₁ ₂`.
    Subscript(Arc<[i64]>),
    /// `.name`.
    Field(Name),
    /// `.[…]`. The term is a [`Primary::List`] or [`Primary::Cells`].
    Index(Box<Term>),
    /// `.(…)`: a scope after a subject, and an inner product after a function.
    Scope(Arc<Expression>),
    /// A joiner and the term on its right, with that term's selections.
    Join(Joiner, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// A superscript number.
    Power(i64),
    /// `ᵀ`.
    Transpose,
    /// `ᵘ`.
    Unit,
    Convert(Conversion),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joiner {
    /// `xⱼy`.
    Complex,
    /// `xₑy`.
    Exponent,
    /// `xᵣy`.
    Rational,
}

/// `{…}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dfn {
    /// As written, braces included.
    pub source: Arc<str>,
    pub range: TextRange,
    pub kind: DfnKind,
    /// `{}` has one, with no statements.
    pub bodies: Vec<Vec<Statement>>,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DfnKind {
    Function,
    MonadicOperator,
    DyadicOperator,
}

/// A statement of a dfn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Plain(Expression),
    /// `condition?`.
    Predicate(Expression),
    /// `kinds::handler`. With no handler, the call gives no result.
    Guard {
        kinds: Expression,
        handler: Option<Expression>,
    },
    /// `⍺←value`. Only the value is held, since it mustn't run when `⍺` is present. The statement is shy.
    DefaultAlpha(Expression),
}

/// What a dfn's text says about names. Each list is sorted, and may hold more than a given call uses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    /// The names that its own plain and destructuring assignments can make local.
    pub assigned: Vec<Name>,
    /// Every name that it or an inner dfn mentions.
    pub mentioned: Vec<Name>,
    /// The names that it or an inner dfn may update in an outer frame.
    pub updated: Vec<Name>,
    /// The names that its inner dfns, error handlers and `.(…)` scopes may update, at times that the text doesn't show.
    pub updated_inside: Vec<Name>,
    /// What its inner dfns, error handlers and `.(…)` scopes mention, which must stay in the frame after a last use.
    pub shared: Vec<Variable>,
    /// Whether it or an inner dfn mentions `⍎`, or a system function that takes names or code as text.
    pub reads_by_text: bool,
}

impl Term {
    /// The primary and its postfix forms.
    pub fn extent(&self) -> TextRange {
        self.postfixes.last().map_or(self.range, |last| self.range.cover(last.range))
    }

    /// The primary, if no postfix form follows it.
    pub fn bare(&self) -> Option<&Primary> {
        self.postfixes.is_empty().then_some(&self.primary)
    }

    /// The name, if the term is nothing else.
    pub fn name(&self) -> Option<&Name> {
        match self.bare()? {
            Primary::Variable(Variable::Name(name)) => Some(name),
            _ => None,
        }
    }
}

impl Expression {
    /// The term, if the expression is nothing else.
    pub fn term(&self) -> Option<&Term> {
        match (&self.runs[..], &self.assignment) {
            ([Run { terms, .. }], None) if terms.len() == 1 => terms.first(),
            _ => None,
        }
    }
}

impl From<Term> for Expression {
    fn from(term: Term) -> Self {
        let range = term.extent();
        Self { runs: vec![Run { terms: vec![term], range }], assignment: None, range }
    }
}

impl Statement {
    /// Its expressions, in source order.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let (first, second) = match self {
            Self::Plain(only) | Self::Predicate(only) | Self::DefaultAlpha(only) => (only, None),
            Self::Guard { kinds, handler } => (kinds, handler.as_ref()),
        };
        std::iter::once(first).chain(second)
    }
}

impl Variable {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// How it is written.
    pub fn text(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Alpha => "⍺",
            Self::Omega => "⍵",
            Self::LeftOperand => "⍶",
            Self::RightOperand => "⍹",
            Self::OwnFunction => "∇",
            Self::OwnOperator => "⍢",
        }
    }
}
