//! Simple arrays that a loop can use without their being made, and reading the items of any simple array.

use std::rc::Rc;
use std::sync::Arc;

use burin_array::{Kind, Value};
use burin_jit::{self as ir, Binary, Test};

use super::actions::{Action, Selection};
use super::pervasive::Operation;
use super::shape::{Maker, Shape, storage};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Hold, Number, Slot, Symbolic};
use super::unit::{Decline, Key};

/// Arithmetic on more items than this is left to the interpreter, which fuses it into loops of vectors.
pub const LARGE: usize = 4096;

/// On more items than this, a kernel for each call beats one loop of single numbers.
const WORTH_KERNELS: usize = 256;

/// The longest vector that is folded or searched by a loop of the code's own.
pub const SHORT: usize = 64;

#[derive(Clone)]
pub struct Lazy {
    pub axes: Vec<ir::Value>,
    /// The number of items.
    pub len: ir::Value,
    pub kind: Kind,
    pub items: Items,
    pub operands: Vec<Symbolic>,
    /// An array of about its size, if that isn't short.
    pub example: Option<Value>,
}

#[derive(Clone)]
pub enum Items {
    /// It gives each from those of the operands. That may fail, so every one must be computed.
    Computed(Operation),
    /// They are those of the first operand at the positions in the second, which may fail too.
    Selected,
    /// They count up from this.
    Counted(i64),
    /// They are those of the only operand, from a position and with any stride.
    Viewed(ir::Value, Option<ir::Value>),
}

impl Lazy {
    pub fn counted(first: i64, len: ir::Value, kind: Kind) -> Self {
        Self { axes: vec![len], len, kind, items: Items::Counted(first), operands: Vec::new(), example: None }
    }

    pub fn computed(f: Operation, operands: Vec<Symbolic>, kind: Kind, axes: Vec<ir::Value>, len: ir::Value) -> Self {
        Self { axes, len, kind, items: Items::Computed(f), operands, example: None }
    }

    pub fn borrowed(&self) -> Self {
        Self { operands: self.operands.iter().map(Symbolic::borrowed).collect(), ..self.clone() }
    }
}

impl From<Lazy> for Symbolic {
    fn from(lazy: Lazy) -> Self {
        Self::Lazy(Rc::new(lazy))
    }
}

impl Symbolic {
    pub fn is_computed(&self) -> bool {
        matches!(self, Self::Lazy(lazy) if matches!(lazy.items, Items::Computed(_) | Items::Selected))
    }

    /// Whether it is lazy, and any of its items can be read any number of times.
    pub fn is_view(&self) -> bool {
        matches!(self, Self::Lazy(_)) && !self.is_computed()
    }
}

impl Translation<'_, '_> {
    /// Some items of a simple array, which has them all.
    pub fn view(
        &mut self,
        array: Symbolic,
        mut start: ir::Value,
        mut stride: Option<ir::Value>,
        axes: Vec<ir::Value>,
    ) -> Result<Lazy, Decline> {
        let mut array = self.readable(array)?;
        let Shape::Array { kind, .. } = array.shape() else { return Err("an argument isn't a simple array".into()) };
        if let Symbolic::Lazy(inner) = array.clone()
            && let Items::Viewed(first, step) = inner.items
        {
            start = self.along(first, step, start);
            stride = stride.into_iter().chain(step).reduce(|a, b| self.code.function.binary(Binary::Multiply, a, b));
            array = inner.operands[0].clone();
        }
        let (len, items) = (self.product(&axes), Items::Viewed(start, stride));
        Ok(Lazy { axes, len, kind, items, operands: vec![array], example: None })
    }

    /// The items of a simple vector at a vector of positions, unless a kernel would be quicker.
    pub fn gather(&mut self, vector: &Symbolic, positions: &Symbolic) -> Option<Symbolic> {
        let (Shape::Array { kind, rank: 1 }, Shape::Array { kind: Kind::Int | Kind::F64, rank: 1 }) =
            (vector.shape(), positions.shape())
        else {
            return None;
        };
        let counted = std::slice::from_ref(positions);
        let len = (!vector.is_computed() && self.suits_loop(counted)).then(|| self.length(positions))??;
        self.limit_loop(len, counted);
        let operands = vec![vector.borrowed(), positions.clone()];
        Some(Lazy { axes: vec![len], len, kind, items: Items::Selected, operands, example: None }.into())
    }

    /// Whether to compute items from some arrays in a loop. A dfn that has met a long one leaves all to the kernels.
    pub fn suits_loop(&self, operands: &[Symbolic]) -> bool {
        !self.is_refuted(self.key_of_lengths()) && operands.iter().all(|it| it.seen_beyond(WORTH_KERNELS).is_none())
    }

    /// Assumes that such a loop isn't long, unless that is known from one of its operands.
    pub fn limit_loop(&mut self, len: ir::Value, operands: &[Symbolic]) {
        if !operands.iter().any(Symbolic::is_computed) {
            let is_small = self.code.test(Test::LessEqual, len, WORTH_KERNELS as i64);
            self.assume(self.key_of_lengths(), is_small);
        }
    }

    fn key_of_lengths(&self) -> Key {
        Key::of((Arc::as_ptr(&self.dfn().text), WORTH_KERNELS))
    }

    /// The value, made unless its items can be read in any order and only in part.
    pub fn readable(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        if value.is_view() { Ok(value) } else { self.forced(value) }
    }

    /// Makes a lazy array.
    pub fn force(&mut self, lazy: &Rc<Lazy>) -> Result<Symbolic, Decline> {
        let array = Symbolic::Lazy(lazy.clone());
        if let (Items::Viewed(..), [Symbolic::Boxed(_)], [_]) = (&lazy.items, &lazy.operands[..], &lazy.axes[..]) {
            return self.join(vec![array], lazy.kind);
        }
        let made = self.blank(lazy.kind, &lazy.axes);
        self.count_from_none(lazy.len, |this, at| {
            if array.is_view() {
                this.poll();
            }
            this.item(&array, at).and_then(|item| this.collect(made.slot, Some(lazy.kind), at, &item))
        })?;
        Ok(Symbolic::Boxed(Boxed { example: lazy.example.clone(), ..made }))
    }

    /// An array for the code to fill, in the next slot.
    pub fn blank(&mut self, kind: Kind, axes: &[ir::Value]) -> Boxed {
        let (slot, lengths) = (self.fresh(), axes.iter().copied().map(Symbolic::count).collect::<Vec<_>>());
        self.ask(Request::Blank(kind), Some(slot), &lengths, &[], self.here);
        Boxed { slot, shape: Shape::array(kind, axes.len()), hold: Hold::Owned, example: None }
    }

    /// A simple vector as its items, on the assumption that it has so many.
    pub fn as_list(&mut self, vector: &Symbolic, count: usize) -> Result<Option<Symbolic>, Decline> {
        let key = self.here.and((Maker::List, count));
        let is_suited = vector.shape().rank() == Some(1) && !self.is_refuted(key);
        let Some(len) = is_suited.then(|| self.length(vector)).flatten() else { return Ok(None) };
        let fits = self.code.test(Test::Equal, len, count as i64);
        self.assume(key, fits);
        let item = |at| {
            let at = self.code.integer(at);
            self.item(vector, at)
        };
        (0..count as i64).map(item).collect::<Result<_, _>>().map(|items| Some(Symbolic::Built(Maker::List, items)))
    }

    /// The number of items of a simple array.
    pub fn length(&mut self, array: &Symbolic) -> Option<ir::Value> {
        match array {
            Symbolic::Lazy(lazy) => Some(lazy.len),
            Symbolic::Boxed(boxed) if let Shape::Array { kind, .. } = boxed.shape => {
                let slot = self.slot(boxed.slot);
                Some(self.code.length(slot, storage(kind)))
            }
            _ => None,
        }
    }

    /// The lengths of a simple array's axes.
    pub fn axes(&mut self, array: &Symbolic) -> Option<Vec<ir::Value>> {
        match array {
            Symbolic::Lazy(lazy) => Some(lazy.axes.clone()),
            Symbolic::Boxed(boxed) if let Shape::Array { kind, rank } = boxed.shape => {
                let slot = self.slot(boxed.slot);
                Some((0..rank).map(|axis| self.code.axis(slot, storage(kind), axis)).collect())
            }
            _ => None,
        }
    }

    pub fn product(&mut self, lengths: &[ir::Value]) -> ir::Value {
        let product = lengths.iter().copied().reduce(|a, b| self.code.function.binary(Binary::Multiply, a, b));
        product.unwrap_or_else(|| self.code.integer(1))
    }

    /// The item at a position in row-major order. An atom is at every position.
    pub fn item(&mut self, array: &Symbolic, at: ir::Value) -> Result<Symbolic, Decline> {
        match array.shape() {
            Shape::Atom { .. } | Shape::Array { .. } => {
                self.simple_item(array, at, &mut Vec::new()).map(Symbolic::Atom)
            }
            _ => self.compute_one(Action::Item, vec![array.borrowed(), Symbolic::count(at)]),
        }
    }

    /// `loaded` holds the items at this position that have been read already.
    fn simple_item(
        &mut self,
        array: &Symbolic,
        at: ir::Value,
        loaded: &mut Vec<(Slot, ir::Value)>,
    ) -> Result<Number, Decline> {
        let lazy = match array {
            Symbolic::Atom(number) => return Ok(number.clone()),
            Symbolic::Lazy(lazy) => lazy,
            &Symbolic::Boxed(Boxed { slot, shape: Shape::Array { kind, .. }, .. }) => {
                let item = loaded.iter().find(|it| it.0 == slot).map(|it| it.1).unwrap_or_else(|| {
                    let number = self.slot(slot);
                    self.code.load(number, storage(kind), at)
                });
                loaded.push((slot, item));
                return Ok(Number::strong(item, kind));
            }
            _ => return Err("an argument isn't a simple array".into()),
        };
        let value = match &lazy.items {
            Items::Computed(operation) => {
                let numbers = lazy.operands.iter().map(|it| self.simple_item(it, at, loaded));
                let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
                self.on_atoms(operation, &numbers).ok_or("an item can't be computed")?.value
            }
            Items::Selected => {
                let position = Symbolic::Atom(self.simple_item(&lazy.operands[1], at, loaded)?);
                let item = self.read(&lazy.operands[0], &Selection::Items(1), &[position])?;
                item.as_ref().and_then(Symbolic::as_atom).ok_or("an item can't be selected")?.value
            }
            Items::Counted(first) => {
                let whole = if *first == 0 { at } else { self.offset(at, *first) };
                if lazy.kind.is_float() { self.code.convert(ir::Conversion::ToFloat, whole) } else { whole }
            }
            &Items::Viewed(start, stride) => {
                let at = self.along(start, stride, at);
                self.simple_item(&lazy.operands[0], at, &mut Vec::new())?.value
            }
        };
        Ok(Number::strong(value, lazy.kind))
    }

    fn along(&mut self, start: ir::Value, stride: Option<ir::Value>, steps: ir::Value) -> ir::Value {
        let distance = stride.map_or(steps, |stride| self.code.function.binary(Binary::Multiply, steps, stride));
        self.code.function.binary(Binary::Add, start, distance)
    }
}
