//! What the binder gives: an expression as a flat list of steps, in evaluation order.
//!
//! Step `i` yields value `i`. An operand is a [`Value`], the index of an earlier step, and each value is consumed at
//! most once, so an interpreter can move it. Only [`Op::IsCallable`] looks at a value without consuming it. A call of
//! a dfn, or `n⌽←`, may yield nothing: a step that consumes that is a VALUE error.
//!
//! A step with an [`expect`](Step::expect) is a question. The binder asked its [`Answers`] for the category of that
//! step's value, and every later step depends on the reply. If running the step gives another category, keep its
//! value, call [`crate::rebind`], and carry on from the next step: the earlier ones come out the same.

use std::sync::Arc;

use burin_glyphs::bpl::{Operator, Primitive, System};
use burin_syntax_bpl::Fault;
use burin_syntax_core::TextRange;

use crate::hir::{Dfn, DfnKind, Expression, Joiner, Literal, Mark, Name, Variable};

/// The index of the step that yields a value.
pub type Value = usize;

/// Says what category a value will have.
pub trait Answers {
    /// The question is the last step, which is a [`Op::Load`], [`Op::Peek`], [`Op::IsCallable`], a field's
    /// [`Op::Select`], or the [`Op::Call`] in `"k"⊃T`. [`Category::Subject`] is the answer for an undefined name.
    fn answer(&mut self, steps: &[Step]) -> Category;
}

impl<F: FnMut(&[Step]) -> Category> Answers for F {
    fn answer(&mut self, steps: &[Step]) -> Category {
        self(steps)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    /// A number, a character or any array.
    Subject,
    Function,
    /// An operator that needs only a left operand.
    MonadicOperator,
    DyadicOperator,
    /// `⍺` in a call with one argument. No later step uses its value.
    Absent,
}

impl Category {
    pub fn of_operator(operator: Operator) -> Self {
        match operator.record().category {
            burin_glyphs::Category::DyadicOperator => Self::DyadicOperator,
            _ => Self::MonadicOperator,
        }
    }
}

impl From<DfnKind> for Category {
    fn from(kind: DfnKind) -> Self {
        match kind {
            DfnKind::Function => Self::Function,
            DfnKind::MonadicOperator => Self::MonadicOperator,
            DfnKind::DyadicOperator => Self::DyadicOperator,
        }
    }
}

/// A bound expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub steps: Vec<Step>,
    /// `None` if the expression is an absent `⍺`, or if the last step is [`Op::Fail`].
    /// When this is the last step and an [`Op::Call`], the call is in tail position.
    pub result: Option<Value>,
    pub shyness: Shyness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shyness {
    Shown,
    /// The outermost operation is an assignment.
    Shy,
    /// The outermost operation is a call outside parentheses, so a dfn's shy result stays shy.
    AsCalled,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub op: Op,
    /// The category that the binder assumed for this step's value.
    pub expect: Option<Category>,
    /// Where carets go: the glyph, name or mark. For a call it is the function.
    pub range: TextRange,
    /// All the text that the value comes from.
    pub extent: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Literal(Literal),
    /// Reads a variable. It is VALUE if undefined, except that an absent `⍺` has [`Category::Absent`].
    Load(Variable),
    Primitive(Primitive),
    Operator(Operator),
    System(System),
    /// Makes a function or operator whose parent is the current frame.
    Dfn(Arc<Dfn>),
    /// `⎕`: reads a line.
    Input,
    /// `$e`.
    CaughtError,

    /// A question that yields nothing and can't fail: the category of `variable.field.field…`, or
    /// [`Category::Subject`] if there is no such thing.
    Peek {
        variable: Variable,
        fields: Vec<Name>,
    },
    /// A question that yields nothing and leaves its operand in place: [`Category::Function`] if that is an array
    /// with a function as a direct item, and otherwise [`Category::Subject`].
    IsCallable(Value),
    /// The function that calls each item of a callable array.
    AsFunction(Value),

    /// A vector of two or more values that stood side by side.
    Strand(Vec<Value>),
    /// `[a k:b]`, which may have no entries. `(r⋄s)` is a list of lists.
    List(Vec<Entry>),
    /// `[r⋄s]`: assembles major cells, with fill.
    Cells(Vec<Value>),

    /// `x.k`, `x₁` or `x.[I]`.
    Select {
        from: Value,
        selector: Selector,
    },
    /// `x.(e)`. Bind the body when it runs, in a new frame that holds the keys of `x`.
    Scope {
        record: Value,
        body: Arc<Expression>,
    },
    /// A mark after a subject. It is never [`Mark::Unit`].
    Mark {
        subject: Value,
        mark: Mark,
    },
    Join {
        left: Value,
        joiner: Joiner,
        right: Value,
    },
    /// `f.k` or `f.[I]`: the function that selects from the result of `f`. The selector is never a subscript.
    SelectResult {
        function: Value,
        selector: Selector,
    },
    /// `f₀` is `f⍠0`, and `f₀ ₂` is `f⍠[0 2]`.
    Axes {
        function: Value,
        axes: Arc<[i64]>,
    },
    /// A mark after a function. It is never [`Mark::Transpose`]. [`Mark::Unit`] yields a scalar, and the rest
    /// functions.
    MarkFunction {
        function: Value,
        mark: Mark,
    },

    /// Gives a dyadic operator its right operand, and yields a monadic one.
    Supply {
        operator: Value,
        right: Value,
    },
    /// Gives a monadic operator its left operand, and yields a function.
    Derive {
        left: Value,
        operator: Value,
    },
    /// `left↣function`, in a train.
    BindLeft {
        left: Value,
        function: Value,
    },
    /// `outer∘inner`, in a train.
    Atop {
        outer: Value,
        inner: Value,
    },
    Fork {
        left: Value,
        middle: Value,
        right: Value,
    },
    Call {
        left: Option<Value>,
        function: Value,
        right: Value,
    },

    /// Reads a variable and tracks its positions, for the [`Target::Selection`] of a later step.
    Track(Variable),
    /// `target←value`, which yields the value.
    Assign {
        target: Target,
        value: Value,
    },
    /// `target function←value`, which yields the value. With no value, it calls monadically and yields nothing.
    Modify {
        target: Target,
        function: Value,
        value: Option<Value>,
    },
    /// `f⁻¹←value` or `f∂←value`, which yields the value.
    AttachRule {
        name: Name,
        rule: Rule,
        value: Value,
    },
    /// `⎕←value`, which yields the value.
    Output(Value),

    /// The expression can't be bound. This is always the last step.
    Fail {
        fault: Fault,
        message: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A string, or several for a value with as many items.
    pub key: Option<Value>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// `.name`.
    Field(Name),
    /// `₁` is `1⌷`, and `₁ ₂` is `.[1 2]`.
    Subscript(Arc<[i64]>),
    /// `.[I J]`, with one value for each selector, so that no list need be made.
    Items(Vec<Value>),
    /// `.[…]` with keys or rows: the array that the brackets make.
    List(Value),
}

/// Where an assignment writes. Each variable is a name or `⍵`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Local for [`Op::Assign`], and the nearest binding for [`Op::Modify`].
    Pattern(Pattern),
    /// One or more selectors, from the nearest binding.
    Path { variable: Variable, range: TextRange, selectors: Vec<Selector> },
    /// `selection` was computed from the [`Op::Track`] of this variable.
    Selection { variable: Variable, selection: Value },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// `n`.
    Variable(Variable, TextRange),
    /// `[a b]`.
    Positions(Vec<Pattern>),
    /// `[a: k:b]`.
    Keys(Vec<(Name, Pattern)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Inverse,
    Derivative,
}

impl Op {
    /// The values that this step consumes.
    pub fn operands(&self) -> Vec<Value> {
        match self {
            Self::Literal(_) | Self::Load(_) | Self::Primitive(_) | Self::Operator(_) | Self::System(_) => vec![],
            Self::Dfn(_) | Self::Input | Self::CaughtError | Self::Track(_) | Self::Fail { .. } => vec![],
            Self::Peek { .. } | Self::IsCallable(_) => vec![],
            Self::AsFunction(only) | Self::Output(only) | Self::AttachRule { value: only, .. } => vec![*only],
            Self::Scope { record: only, .. } | Self::Mark { subject: only, .. } => vec![*only],
            Self::Axes { function, .. } | Self::MarkFunction { function, .. } => vec![*function],
            Self::Strand(values) | Self::Cells(values) => values.clone(),
            Self::List(entries) => entries.iter().flat_map(|it| it.key.into_iter().chain([it.value])).collect(),
            Self::Select { from, selector } | Self::SelectResult { function: from, selector } => {
                [&[*from], selector.operands()].concat()
            }
            Self::Join { left, right, .. }
            | Self::Supply { operator: left, right }
            | Self::Derive { left, operator: right }
            | Self::BindLeft { left, function: right }
            | Self::Atop { outer: left, inner: right } => vec![*left, *right],
            Self::Fork { left, middle, right } => vec![*left, *middle, *right],
            Self::Call { left, function, right } => left.iter().copied().chain([*function, *right]).collect(),
            Self::Assign { target, value } => [target.operands(), vec![*value]].concat(),
            Self::Modify { target, function, value } => {
                target.operands().into_iter().chain([*function]).chain(*value).collect()
            }
        }
    }
}

impl Selector {
    fn operands(&self) -> &[Value] {
        match self {
            Self::Field(_) | Self::Subscript(_) => &[],
            Self::Items(values) => values,
            Self::List(value) => std::slice::from_ref(value),
        }
    }
}

impl Target {
    /// Each variable that it writes.
    pub fn variables(&self) -> Vec<&Variable> {
        match self {
            Self::Pattern(pattern) => pattern.variables().into_iter().map(|(variable, _)| variable).collect(),
            Self::Path { variable, .. } | Self::Selection { variable, .. } => vec![variable],
        }
    }

    fn operands(&self) -> Vec<Value> {
        match self {
            Self::Pattern(_) => vec![],
            Self::Path { selectors, .. } => selectors.iter().flat_map(Selector::operands).copied().collect(),
            Self::Selection { selection, .. } => vec![*selection],
        }
    }
}

impl Pattern {
    /// Each variable that it writes, from left to right.
    pub fn variables(&self) -> Vec<(&Variable, TextRange)> {
        match self {
            Self::Variable(variable, range) => vec![(variable, *range)],
            Self::Positions(patterns) => patterns.iter().flat_map(Self::variables).collect(),
            Self::Keys(entries) => entries.iter().flat_map(|(_, pattern)| pattern.variables()).collect(),
        }
    }
}
