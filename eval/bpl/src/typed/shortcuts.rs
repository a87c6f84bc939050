//! The commonest requests, answered from words and slots. Listing their operands as values would take longer.

use burin_analysis_bpl::step::Pattern;
use burin_array::{Data, Kind, Type, Value};
use burin_glyphs::bpl::Primitive;
use burin_primitives::Options;

use super::actions::{Action, Selection};
use super::held::{Held, fetch, peek};
use super::run::{Answer, Run};
use super::shape::{Shape, atom};
use super::site::{Request, Site};
use crate::function::as_primitive;
use crate::path::Level;
use crate::write::Write;

pub enum Shortcut {
    /// A move of at most two values, which are in slots.
    Move,
    /// Adds a value that is in a slot to some results.
    Collect,
    /// A primitive on one or two atoms.
    Call(Primitive),
    Tally,
    /// An item of a vector. It says which words are the vector and the position, and whether that is a float.
    Item([usize; 2], bool),
    Field(Level),
    /// All the items of a vector.
    Items,
    /// Adds an atom to a vector of its kind.
    Append(Kind),
}

impl Shortcut {
    pub fn of(request: &Request, operands: &[Shape], results: &[Shape]) -> Option<Self> {
        use Shape::{Any, Array, Atom, Tacit};
        let item = |array, at, position: &Shape| match *position {
            Atom { kind: kind @ (Kind::Int | Kind::F64), .. } => Some(Self::Item([array, at], kind == Kind::F64)),
            _ => None,
        };
        match (request, operands) {
            (Request::Move, [] | [Any | Array { .. }] | [Any | Array { .. }, Any | Array { .. }]) => Some(Self::Move),
            (Request::Collect, [Any | Array { .. }]) => Some(Self::Collect),
            (Request::Write(path, Write::Append), &[Atom { kind, .. }]) if path.is_empty() => {
                (results == [Array { kind, rank: 1 }]).then_some(Self::Append(kind))
            }
            (Request::Compute(Action::Call), [Tacit(f), rest @ .., Any]) => match (as_primitive(&f.0)?, rest) {
                (Primitive::EqualUnderbarSlash, []) => Some(Self::Tally),
                (Primitive::RightShoe, [at]) => item(1 + at.types(true).len(), 1, at),
                _ => None,
            },
            (Request::Compute(Action::Call), [Tacit(f), Atom { .. }] | [Tacit(f), Atom { .. }, Atom { .. }]) => {
                as_primitive(&f.0).map(Self::Call)
            }
            (Request::Compute(Action::Item), [Any, at]) => item(1, 2, at),
            (Request::Compute(Action::Select(path, _)), [Any, rest @ ..]) => match (&path[..], rest) {
                ([Selection::Items(1)], [at]) => item(1, 2, at),
                ([Selection::Fixed(field)], []) => Some(Self::Field(field.clone())),
                _ => None,
            },
            (Request::Compute(Action::Destructure(Pattern::Positions(names))), [Any]) => {
                (names.len() > 1 && names.iter().all(|it| matches!(it, Pattern::Variable(..)))).then_some(Self::Items)
            }
            _ => None,
        }
    }
}

impl Run<'_> {
    /// Whether the request succeeded. None means that nothing has been done, and it must be answered in full.
    #[inline]
    pub fn take_shortcut(&mut self, shortcut: &Shortcut, site: &Site, words: &mut [u64]) -> Option<bool> {
        let slot = words[0] as usize;
        let (from, positions) = match shortcut {
            Shortcut::Move => {
                let count = site.operands.len();
                let first = (count > 0).then(|| fetch(&mut self.slots, words[1])).flatten();
                let second = (count > 1).then(|| fetch(&mut self.slots, words[2])).flatten();
                self.slots.truncate(slot + count);
                first.into_iter().for_each(|value| *self.slots.get_mut(slot) = Held::Value(value));
                second.into_iter().for_each(|value| *self.slots.get_mut(slot + 1) = Held::Value(value));
                return Some(true);
            }
            Shortcut::Collect => {
                let item = fetch(&mut self.slots, words[1])?;
                return Some(self.slots.get_mut(slot).collect(item).is_some());
            }
            &Shortcut::Append(kind) => {
                let item = atom(Type::strong(kind), words[1]);
                peek(&self.slots, words[0]).filter(|it| it.kind() == kind && it.rank() == 1)?;
                self.undo.before_write(&self.slots, slot, Some(&item));
                let Held::Value(Value::Array(vector)) = self.slots.get_mut(slot) else { return None };
                return Some(vector.push(None, item).is_ok());
            }
            &Shortcut::Call(p) => {
                let ((y, x), rest) = (site.operands[1..].split_last()?, &mut &words[1..]);
                let (x, y) = (x.first().and_then(|x| self.decode(x, rest)?), self.decode(y, rest)??);
                let result = self.interpreter.primitive(p, x, y, &Options::default()).ok();
                return Some(result.and_then(|it| self.give(site, &mut Answer::new(words), it)).is_some());
            }
            Shortcut::Tally => {
                let tally = *peek(&self.slots, words[1])?.shape().first()?;
                self.let_go(words[1]);
                return Some(self.give(site, &mut Answer::new(words), Value::count(tally)).is_some());
            }
            &Shortcut::Item([from, at], is_float) => {
                let whole = if is_float { f64::from_bits(words[at]) as u64 } else { words[at] };
                let is_exact = !is_float || (whole as f64).to_bits() == words[at];
                (words[from], is_exact.then_some(whole as usize..(whole as usize).checked_add(1)?)?)
            }
            Shortcut::Field(field) => {
                let at = field.position(peek(&self.slots, words[1])?.layout())?;
                (words[1], at..at + 1)
            }
            Shortcut::Items => {
                peek(&self.slots, words[1]).filter(|it| it.len() == site.results.len())?;
                (words[1], 0..site.results.len())
            }
        };
        // Complex items are received in more ways than one.
        let vector = peek(&self.slots, from).filter(|it| it.rank() == 1 && positions.end <= it.len())?.clone();
        match vector.data() {
            Data::Complex(_) => return None,
            Data::Mixed(items) if items[positions.clone()].iter().any(|it| matches!(it, Value::Complex(..))) => {
                return None;
            }
            _ => self.let_go(from),
        }
        let answer = &mut Answer::new(words);
        Some(positions.into_iter().all(|at| self.give(site, answer, vector.item(at)).is_some()))
    }

    /// Empties a slot if it was given.
    #[inline]
    fn let_go(&mut self, word: u64) {
        if (word as i64) < 0 {
            self.slots.set(!word as usize, Held::Nothing);
        }
    }
}
