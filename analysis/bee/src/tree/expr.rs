//! Typed expressions. Their parts are evaluated in the order that they appear here.

use burin_syntax_core::TextRange;

use super::{Id, Name, Slot, Variable};
use crate::types::{Ends, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// Code with a mistake that has been reported.
    Missing,
    /// A number may have any numeric type. If it doesn't fit, it fails when it is reached.
    Literal(Literal),
    Text(Name),
    /// What a variable of the type starts with.
    Zero,
    /// A move is just this: only the checker tells them apart.
    Variable(Variable),
    /// `@x`, as an argument.
    Boxed(Variable),
    Old(Slot),
    /// A deep copy: the right side of `::`, or the reading of a constant.
    Copy(Box<Expr>),
    /// `:>`, or any implicit conversion, to the expression's type.
    Convert(Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// The operands keep their own types. The expression's type, which is no domain, says how to compute.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// A chain of one link or more. The operands keep their own types.
    Compare(Box<Expr>, Vec<Link>),
    /// Membership of a range, a collection, a map's keys or a text.
    Member(Box<Expr>, Box<Expr>),
    /// `x ∈ T`
    TypeTest(Box<Expr>, Type),
    /// From, to, and the step, which is an integer or, in a real range, any number.
    Range(Box<Expr>, Box<Expr>, Ends, Option<Box<Expr>>),
    /// A domain that is walked or matched. The expression's type is a range of that domain.
    Domain,
    /// An array, a list or a set, by the expression's type.
    Items(Vec<Expr>),
    Entries(Vec<(Expr, Expr)>),
    Record(Vec<(Name, Expr)>),
    /// A builder's source, then its head: an item, or a map's key and value.
    Build(Box<Source>, Box<Expr>, Option<Box<Expr>>),
    /// `∀`, whose condition is the source's filter.
    All(Box<Source>),
    /// `∃`
    Any(Box<Source>),
    /// Its parameters and its value. It captures the other locals that it reads.
    Lambda(Vec<Slot>, Box<Expr>),
    /// Of an array, a list, a text or a map.
    Index(Box<Expr>, Box<Expr>),
    /// `a[*]` is the slice with no bounds.
    Slice(Box<Expr>, Option<Box<(Expr, Expr)>>, Ends),
    /// Of a record or an object.
    Field(Box<Expr>, Name),
    /// With several results, the expression's type is a list of them.
    Call(Box<Call>),
    /// Also `.length`, `.head` and their kin.
    Library(Library, Vec<Expr>),
    /// `text ? (a, b)`
    Template(Box<Expr>, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Boolean(bool),
    Character(char),
    Integer(i128),
    /// The bits of an `f64`.
    Real(u64),
    /// `p\q`, which is rounded once, to the type that receives it.
    Ratio(i128, i128),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    /// `~`
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// Numbers; or with a text, an array or a list as the type, joining.
    Add,
    Subtract,
    /// Numbers; or with a text as the type, repeating.
    Multiply,
    Divide,
    Remainder,
    /// `\`
    Ratio,
    Power,
    Root,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    /// Integers or Booleans.
    Xor,
    And,
    Or,
    Union,
    Intersection,
    /// `Δ`
    Difference,
}

/// A comparison with the operand before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub comparison: Comparison,
    pub operand: Expr,
    /// `± t`
    pub tolerance: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    /// `≡`
    Identical,
    NotIdentical,
    Is,
    Near,
    NotNear,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Divides,
    Subset,
    Superset,
}

/// `name ∈ values ∧ filter`
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub slot: Slot,
    pub values: Expr,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Callee,
    /// In the order written, each with its parameter's position. One that is left out takes its default, and the
    /// arguments for `*rest` are gathered into one array, even if there are none.
    pub arguments: Vec<(usize, Expr)>,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// A rule with its type arguments, or a constructor.
    Rule(Id, Vec<Type>),
    Method(Expr, Name),
    Lambda(Expr),
}

/// The built-ins and the library rules. `count` and `capacity` are `Length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    Length,
    Exact,
    Kind,
    Abs,
    Min,
    Max,
    Clamp,
    Sign,
    Floor,
    Ceil,
    Round,
    Gcd,
    Ord,
    Chr,
    Upper,
    Lower,
    Trim,
    Find,
    Contains,
    Replace,
    Split,
    Join,
    ParseZ,
    ParseR,
    Sum,
    Sorted,
    Reverse,
    First,
    Last,
    Empty,
}
