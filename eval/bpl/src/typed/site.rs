//! What compiled code can ask of the runtime.

use std::cell::Cell;
use std::rc::Rc;

use burin_array::Kind;
use burin_glyphs::bpl::System;
use burin_syntax_core::TextRange;

use super::actions::{Action, Frame, Selection};
use super::making::Piece;
use super::shape::Shape;
use super::shortcuts::Shortcut;
use super::unit::Key;
use crate::plan::Code;
use crate::write::Write;

/// One place where the code asks the runtime. Its words are a slot's number and then the operands, which are lent. A
/// slot whose number is inverted may be emptied.
pub struct Site {
    pub request: Request,
    pub shortcut: Option<Shortcut>,
    pub operands: Vec<Shape>,
    /// Those that are in slots go in that slot and the next.
    pub results: Vec<Shape>,
    /// What its guesses are remembered under.
    pub key: Key,
    pub has_succeeded: Cell<bool>,
    /// The key under which it is assumed that no operand is large, if it is.
    pub small: Option<Key>,
    pub location: Option<Location>,
}

/// Where a step is written.
pub type Location = (Rc<Code>, TextRange);

/// Why the code fails, where the runtime must know.
pub enum Cause {
    /// An assumption was wrong.
    Refuted(Key),
    /// It saw an interrupt.
    Stopped(Location),
}

pub enum Request {
    Compute(Action),
    /// Puts an array in the slot for the code to fill. The operands are the lengths of its axes.
    Blank(Kind),
    /// Puts a vector there that is made of pieces.
    Join(Kind, Vec<Piece>),
    /// Drops all that is in the slot and after it, and puts the operands there.
    Move,
    /// Puts the operand in a place.
    Replace,
    /// Writes the last operand to part of the slot, which must then have the result's shape.
    Write(Vec<Selection>, Write),
    Print,
    /// Calls a function that reaches outside, for the dfn in a variable. It gives the result and its shyness.
    Outside(System, Option<usize>),
    /// Only drops its operands.
    Release,
    /// Gives the slot words for an atom.
    Prepare,
    /// Adds the operand, or `⍬`, to the results in the slot.
    Collect,
    /// Makes those results an array.
    Finish(Frame),
    /// Assembles them, in a frame whose lengths are the operands.
    Assemble,
    /// Gives the number of a [`Cause`].
    Report,
    /// Says how much fuel the outermost loop had when it failed.
    Stall,
    /// Gives the arguments that the outermost loop had reached when its fuel ran out.
    Yield,
}
