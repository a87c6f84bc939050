//! A train with its value, and how trains are written when they are put together.

use burin_array::Value;

use super::parts::{Action, Part};

/// The bits for the arguments that a term uses.
pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;

pub struct Term {
    pub text: String,
    pub value: Value,
    pub uses: u8,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// A tack.
    Argument,
    /// One function, which can be any tine.
    Single,
    /// A train that more parts can go in front of.
    Train,
    /// A train that starts with an atop, which a part in front would turn into a fork.
    Atop,
}

impl Term {
    pub fn argument(uses: u8, value: Value) -> Self {
        Self { text: if uses == LEFT { "⊣" } else { "⊢" }.into(), value, uses, shape: Shape::Argument }
    }

    /// The term that applies a function of one argument to this one.
    pub fn under(&self, part: &Part, is_dyadic: bool, value: Value) -> Self {
        let (text, shape) = match part.action {
            _ if self.shape == Shape::Argument && !is_dyadic => {
                (part.text.trim_matches(['(', ')']).into(), Shape::Single)
            }
            Action::Left(_) => (beside(&part.text, &self.as_last()), Shape::Train),
            _ => (beside(&part.text, &self.as_last()), Shape::Atop),
        };
        Self { text, value, uses: self.uses, shape }
    }

    /// The fork with this as its left tine.
    pub fn fork(&self, middle: &Part, right: &Self, value: Value) -> Self {
        let uses = self.uses | right.uses;
        if (self.shape, right.shape, self.uses, right.uses) == (Shape::Argument, Shape::Argument, LEFT, RIGHT) {
            return Self { text: middle.text.clone(), value, uses, shape: Shape::Single };
        }
        let is_one = matches!(self.shape, Shape::Argument | Shape::Single);
        let left = if is_one { self.text.clone() } else { format!("({})", self.text) };
        Self { text: beside(&left, &beside(&middle.text, &right.as_last())), value, uses, shape: Shape::Train }
    }

    fn as_last(&self) -> String {
        if self.shape == Shape::Atop { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// An operand at the end of one part mustn't run into a constant at the start of the next.
fn beside(left: &str, right: &str) -> String {
    let is_literal = |it: char| it.is_ascii_alphanumeric() || "¯'\"".contains(it);
    let touch = left.ends_with(is_literal) && right.starts_with(is_literal);
    if touch { format!("({left}){right}") } else { format!("{left}{right}") }
}
