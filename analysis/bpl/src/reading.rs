//! How one expression is read: its steps, what is known about each, and the same expression fully bracketed.

use burin_glyphs::bpl::Operator;
use burin_syntax_core::TextRange;

use crate::fact::Fact;
use crate::hir::Literal;
use crate::step::{Bound, Op, Value};

/// Ranges are from the start of the top-level statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub range: TextRange,
    pub bound: Bound,
    /// One for each step.
    pub facts: Vec<Fact>,
    /// Whether the binder needed a category that isn't known, so that the code may be read otherwise when it runs.
    pub is_guess: bool,
    /// The innermost dfn that it is in.
    pub dfn: Option<TextRange>,
}

impl Reading {
    pub fn result(&self) -> Fact {
        match self.bound.result {
            Some(result) if !self.is_guess => self.facts[result].clone(),
            _ => Fact::UNKNOWN,
        }
    }

    /// The expression with parentheses around every call, strand, derived function and train inside it.
    /// `text` is that of the top-level statement. An expression that doesn't bind is given as it is.
    pub fn bracketed(&self, text: &str) -> String {
        match self.bound.result {
            Some(result) => self.bracketed_value(result, text),
            None => text[self.range].into(),
        }
    }

    /// The same for one step's value.
    pub fn bracketed_value(&self, value: Value, text: &str) -> String {
        let mut written = String::new();
        let mut pending = self.pieces(value, text);
        pending.reverse();
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Text(piece) => written.push_str(piece),
                Piece::Part(value) if self.is_token(value, text) => {
                    pending.extend(self.pieces(value, text).into_iter().rev())
                }
                Piece::Part(value) => {
                    written.push('(');
                    pending.push(Piece::Text(")"));
                    pending.extend(self.pieces(value, text).into_iter().rev());
                }
                Piece::Bare(value) => pending.extend(self.pieces(value, text).into_iter().rev()),
            }
        }
        written
    }

    /// Whether a value is written without anything that could bind to its neighbours.
    fn is_token(&self, value: Value, text: &str) -> bool {
        let step = &self.bound.steps[value];
        match &step.op {
            Op::Literal(Literal::Vector(_)) => text[step.range].starts_with(['[', '(']),
            Op::AsFunction(array) => self.is_token(*array, text),
            Op::Strand(_) | Op::Call { .. } | Op::Supply { .. } | Op::Derive { .. } => false,
            Op::BindLeft { .. } | Op::Atop { .. } | Op::Fork { .. } => false,
            Op::SelectResult { .. } | Op::Axes { .. } | Op::MarkFunction { .. } => false,
            Op::Assign { .. } | Op::Modify { .. } | Op::AttachRule { .. } | Op::Output(_) => false,
            _ => true,
        }
    }

    fn is_literal(&self, value: Value, text: &str) -> bool {
        let step = &self.bound.steps[value];
        self.is_token(value, text) && !text[step.extent].starts_with(['[', '(']) && self.starts_with_literal(value)
    }

    fn starts_with_literal(&self, mut value: Value) -> bool {
        loop {
            value = match &self.bound.steps[value].op {
                Op::Mark { subject: left, .. } | Op::Select { from: left, .. } | Op::Join { left, .. } => *left,
                op => return matches!(op, Op::Literal(_)),
            };
        }
    }

    fn pieces<'t>(&self, value: Value, text: &'t str) -> Vec<Piece<'t>> {
        use Piece::{Bare, Part, Text};
        let step = &self.bound.steps[value];
        let own = Text(&text[step.range]);
        let spaced = |values: &[Value]| values.iter().flat_map(|&it| [Text(" "), Part(it)]).skip(1).collect();
        // A bare literal could join its neighbour in a strand, or take a joiner as part of a number.
        let operand =
            |it| if self.is_literal(it, text) { vec![Text("("), Bare(it), Text(")")] } else { vec![Part(it)] };
        match &step.op {
            Op::AsFunction(array) => vec![Bare(*array)],
            Op::Strand(values) => {
                values.iter().flat_map(|&it| [vec![Text(" ")], operand(it)].concat()).skip(1).collect()
            }
            Op::Call { left, function, right } => {
                spaced(&Vec::from_iter(left.iter().copied().chain([*function, *right])))
            }
            Op::Supply { operator, right } => vec![Part(*operator), Text(" "), Part(*right)],
            Op::Derive { left, operator } => {
                let (operator, right) = match self.bound.steps[*operator].op {
                    Op::Supply { operator, right } => (operator, Some(right)),
                    _ => (*operator, None),
                };
                let parts = Vec::from_iter([*left, operator].into_iter().chain(right));
                // A dot that touches a name or a bracket could be read as a selection.
                let may_touch = match self.bound.steps[operator].op {
                    Op::Operator(Operator::Dot) => {
                        right.is_some_and(|it| matches!(self.bound.steps[it].op, Op::Primitive(_)))
                    }
                    ref op => matches!(op, Op::Operator(_)),
                };
                if may_touch { parts.into_iter().map(Part).collect() } else { spaced(&parts) }
            }
            Op::BindLeft { left, function } => spaced(&[*left, *function]),
            Op::Atop { outer, inner } => spaced(&[*outer, *inner]),
            Op::Fork { left, middle, right } => spaced(&[*left, *middle, *right]),
            Op::Select { from: left, .. } | Op::Scope { record: left, .. } | Op::Mark { subject: left, .. } => {
                // Two marks that touch could run together, as `₁` and `₀` would.
                let is_mark = |c| !burin_syntax_bpl::is_name_character(c) && c.is_alphanumeric() && !c.is_ascii();
                let follows_mark =
                    text[self.bound.steps[*left].extent].ends_with(is_mark) && !text[step.range].starts_with('.');
                if follows_mark { vec![Text("("), Bare(*left), Text(")"), own] } else { vec![Part(*left), own] }
            }
            Op::SelectResult { function, .. } | Op::Axes { function, .. } | Op::MarkFunction { function, .. } => {
                vec![Part(*function), own]
            }
            Op::Join { left, right, .. } => {
                [operand(*left), vec![own], vec![Text("("), Bare(*right), Text(")")]].concat()
            }
            Op::Assign { value, .. }
            | Op::Modify { value: Some(value), .. }
            | Op::AttachRule { value, .. }
            | Op::Output(value) => {
                vec![Text(&text[TextRange::new(step.extent.start(), step.range.end())]), Bare(*value)]
            }
            _ => vec![Text(&text[step.extent])],
        }
    }
}

#[derive(Clone, Copy)]
enum Piece<'t> {
    Text(&'t str),
    /// A value, in parentheses unless it is one token.
    Part(Value),
    Bare(Value),
}
