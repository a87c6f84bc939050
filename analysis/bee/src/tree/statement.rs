//! Typed statements. A *place* is an expression that can be written: a variable, an index, a slice, a field, or a
//! collection's first or last element.

use burin_syntax_core::TextRange;

use super::{Binary, Call, Expr, Id, Slot};
use crate::types::Type;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub range: TextRange,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// `new`, `set` or `let`. There is a value for each target, or one for them all. A `new` with no value has `Zero`.
    Assign(Vec<Target>, Vec<Expr>),
    /// Gives each target one of a call's results. With no targets, this is `apply`.
    Unpack(Vec<Target>, Call),
    /// Evaluates and drops a value, as `apply _ :=` does for a library rule.
    Discard(Expr),
    /// `let self := super(…)`, as a call of the parent's constructor.
    Super(Call),
    /// A bare expression typed at a prompt.
    Show(Expr),
    /// `print` or `write`.
    Print {
        values: Vec<Expr>,
        separator: Option<Expr>,
        ends_line: bool,
    },
    Read {
        prompt: Option<Expr>,
        place: Expr,
    },
    Expect(Expr),
    /// `over` has no status.
    Panic(Option<Expr>),
    /// A map and a key.
    Scrap(Expr, Expr),
    /// These three count loops outwards, from 0 for the innermost.
    Stop(usize),
    Next(usize),
    Redo(usize),
    Exit,
    /// A job or a coroutine, with the list that takes its result.
    Begin(Option<Expr>, Call),
    Wait(Option<Expr>),
    Yield,
    /// `yield v << rule`, with the type of the rule's result.
    Pull(Target, Id, Type),
    /// With neither a code nor a text, it repeats the current error.
    Raise {
        code: Option<Expr>,
        text: Option<Expr>,
    },
    /// This and `Pass` belong to the innermost trial that they are in a job of.
    Fail {
        code: Option<Expr>,
        text: Option<Expr>,
    },
    Pass,
    /// These two belong to the innermost trial that they are in a handler of.
    Resume,
    Retry,
    /// It belongs to the innermost trial that it is in a job or a handler of.
    Abort,
    /// Conditions with their branches, then `else`. A statement that ends in `if` is one of these too.
    If(Vec<(Expr, Block)>, Block),
    /// `start` with its head, or `with`.
    Block(Block),
    Match(Box<Match>),
    Trial(Box<Trial>),
    Loop(Box<Loop>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// None for `_`.
    pub place: Option<Expr>,
    pub store: Store,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Store {
    /// `:=`
    Share,
    /// `::`, which gives each target a copy of its own.
    Copy,
    /// `x := x op e` on scalars, with the type of `x op e`.
    Update(Binary, Type),
    /// An array's, a set's or a text's `+=`, or a list's `<+`.
    Add,
    /// A set's `-=`.
    Remove,
    /// `+>`
    Prepend,
    /// `++ n`
    Grow,
    /// `++ ys`
    Extend,
    /// `<<`
    DropFirst,
    /// `>>`
    DropLast,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub runs_all: bool,
    pub selector: Expr,
    /// Each `when`, with its values.
    pub arms: Vec<(Vec<Expr>, Block)>,
    pub other: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub head: Block,
    pub jobs: Vec<Block>,
    pub cases: Vec<(Expr, Block)>,
    pub miss: Option<Block>,
    /// `final`
    pub last: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub head: Block,
    pub passes: Passes,
    pub body: Block,
    pub then: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Passes {
    /// The conditions of `while` and of `repeat if`.
    Cycle { before: Option<Expr>, after: Option<Expr> },
    /// `second` takes a map's values.
    For { first: Slot, second: Option<Slot>, source: Expr },
}
