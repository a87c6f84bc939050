//! What stands for a value while translating.

use std::rc::Rc;

use burin_array::{Array, Kind, Layout, Type, Value};
use burin_jit as ir;

use super::actions::Selection;
use super::lazy::Lazy;
use super::shape::{Maker, Shape, Tacit, atom};

#[derive(Clone)]
pub enum Symbolic {
    Absent,
    Atom(Number),
    Boxed(Boxed),
    Lazy(Rc<Lazy>),
    /// One of the compiler's places, its slot, and an example of what it holds.
    Place(usize, Slot, Option<Value>),
    Tacit(Value),
    Dfn(usize),
    /// The variable of a record that holds functions, such as a module. Only its fields can be used.
    Record(usize),
    /// The items of a list are strong, and placing them would change none.
    Built(Maker, Vec<Symbolic>),
    /// The part of an assignment's target that has been selected so far.
    Target(Vec<Selection>, Vec<Symbolic>),
}

#[derive(Clone)]
pub struct Number {
    pub value: ir::Value,
    pub kind: Kind,
    pub weak: Flag,
    pub constant: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    Known(bool),
    Computed(ir::Value),
}

#[derive(Clone)]
pub struct Boxed {
    pub slot: Slot,
    pub shape: Shape,
    pub hold: Hold,
    /// A value that it has had, or one like it.
    pub example: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// That of an outer variable.
    Outer(usize),
    /// Counted from the procedure's base.
    Own(usize),
    /// One that a caller has lent.
    Lent(ir::Value),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// Nothing else reads the slot, so whatever uses the value may take it.
    Owned,
    Borrowed,
    /// It is borrowed from a place that is written, so it must be copied before anything that may write.
    Volatile,
}

impl Symbolic {
    /// A count or a position.
    pub fn count(value: ir::Value) -> Self {
        Self::Atom(Number::strong(value, Kind::Int))
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Absent | Self::Target(..) | Self::Record(_) => Shape::Absent,
            Self::Atom(number) => Shape::Atom { kind: number.kind, weak: number.weak.known() },
            Self::Boxed(boxed) => boxed.shape.clone(),
            Self::Lazy(lazy) => Shape::Array { kind: lazy.kind, rank: lazy.axes.len() },
            Self::Place(place, ..) => Shape::Place(*place),
            Self::Tacit(f) => Shape::Tacit(Tacit(f.clone())),
            Self::Dfn(dfn) => Shape::Dfn(*dfn),
            Self::Built(maker, parts) => Shape::Built(*maker, parts.iter().map(Self::shape).collect()),
        }
    }

    pub fn as_atom(&self) -> Option<&Number> {
        if let Self::Atom(number) = self { Some(number) } else { None }
    }

    /// The items of a list of atoms.
    pub fn as_flat_list(&self) -> Option<Vec<Number>> {
        let Self::Built(Maker::List, items) = self else { return None };
        items.iter().map(|it| it.as_atom().cloned()).collect()
    }

    /// The same, if they have one kind.
    pub fn as_simple_list(&self) -> Option<Vec<Number>> {
        self.as_flat_list().filter(|all| all.iter().all(|it| it.kind == all[0].kind))
    }

    /// The same, or an atom alone.
    pub fn as_numbers(&self) -> Option<Vec<Number>> {
        self.as_atom().map(|it| vec![it.clone()]).or_else(|| self.as_simple_list())
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Built(_, parts) | Self::Target(_, parts) = self { parts } else { &[] }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Tacit(_) | Self::Dfn(_)) || matches!(self, Self::Built(maker, _) if *maker != Maker::List)
    }

    /// Whether a call of it starts by making a frame.
    pub fn is_dfn(&self) -> bool {
        matches!(self, Self::Dfn(_) | Self::Built(Maker::Closure(_) | Maker::Derived, _))
    }

    pub fn has_dfn(&self) -> bool {
        matches!(self, Self::Dfn(_) | Self::Built(Maker::Closure(_), _)) || self.parts().iter().any(Self::has_dfn)
    }

    pub fn any_boxed(&self, test: &dyn Fn(&Boxed) -> bool) -> bool {
        match self {
            Self::Boxed(boxed) => test(boxed),
            Self::Lazy(lazy) => lazy.operands.iter().any(|it| it.any_boxed(test)),
            _ => self.parts().iter().any(|it| it.any_boxed(test)),
        }
    }

    /// The same value, for a use that isn't its last.
    pub fn borrowed(&self) -> Self {
        match self {
            Self::Boxed(it) if it.hold == Hold::Owned => Self::Boxed(Boxed { hold: Hold::Borrowed, ..it.clone() }),
            Self::Built(maker, parts) => Self::Built(*maker, parts.iter().map(Self::borrowed).collect()),
            Self::Lazy(lazy) => lazy.borrowed().into(),
            _ => self.clone(),
        }
    }

    /// An array that has been seen with about its size, if that is more than `items`.
    pub fn seen_beyond(&self, items: usize) -> Option<Value> {
        let example = match self {
            Self::Boxed(boxed) => boxed.example.as_ref(),
            Self::Lazy(lazy) => lazy.example.as_ref(),
            _ => None,
        };
        example.filter(|it| it.size() > items).cloned()
    }

    pub fn example(&self) -> Option<Value> {
        match self {
            Self::Boxed(Boxed { example: example @ Some(_), .. }) | Self::Place(.., example) => example.clone(),
            _ => self.sample(1),
        }
    }

    /// A small value of its shape, made of one whole number.
    pub fn sample(&self, number: u8) -> Option<Value> {
        let ordinary = |of: Type| match of.kind {
            Kind::Char => Value::Char('a'),
            kind if kind.is_float() => Value::Float(number.into(), of),
            _ => atom(of, number.into()),
        };
        let filled = |kind, rank| Array::filled(Layout::plain(&vec![2; rank]), ordinary(Type::strong(kind))).ok();
        match self {
            Self::Atom(Number { constant: Some(it), .. }) if it.as_real().is_none_or(|it| it.abs() <= 3.0) => {
                Some(it.clone())
            }
            Self::Atom(it) => Some(ordinary(Type { kind: it.kind, weak: it.weak == Flag::Known(true) })),
            Self::Boxed(Boxed { example: Some(it), shape, .. }) if it.size() == 0 || *shape == Shape::Any => {
                Some(it.clone())
            }
            Self::Boxed(Boxed { shape: Shape::Array { kind, rank }, .. }) => filled(*kind, *rank).map(Value::from),
            Self::Lazy(lazy) => filled(lazy.kind, lazy.axes.len()).map(Value::from),
            Self::Tacit(f) => Some(f.clone()),
            Self::Built(maker, parts) => {
                maker.make(parts.iter().map(|it| it.sample(number)).collect::<Option<_>>()?)?.ok()
            }
            _ => None,
        }
    }
}

impl Number {
    pub fn strong(value: ir::Value, kind: Kind) -> Self {
        Self { value, kind, weak: Flag::Known(false), constant: None }
    }
}

impl Flag {
    pub fn known(self) -> Option<bool> {
        if let Self::Known(holds) = self { Some(holds) } else { None }
    }
}
