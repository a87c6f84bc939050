//! Which results keep the renderer that an argument carries for its rich display.

use burin_array::{Function, Kind, Value};
use burin_glyphs::bpl::Primitive::{self, *};

/// The renderer of a call's arguments, and the rank and kind of the array that carries it.
pub struct Carried {
    /// `None` if the arguments have different ones.
    function: Option<Function>,
    rank: usize,
    kind: Kind,
    dyadic: bool,
}

impl Carried {
    #[inline]
    pub fn by(x: Option<&Value>, y: &Value) -> Option<Self> {
        let mut carriers = x.into_iter().chain([y]).filter_map(|it| Some((it.as_array()?.renderer()?, it)));
        let (function, carrier) = carriers.next()?;
        let is_agreed = carriers.all(|(other, _)| other == function);
        let function = is_agreed.then(|| function.clone());
        Some(Self { function, rank: carrier.rank(), kind: carrier.kind(), dyadic: x.is_some() })
    }

    /// Arithmetic keeps it, and so does rearranging or selecting with every axis left.
    #[cold]
    pub fn pass_to(self, result: Value, p: Primitive) -> Value {
        let Value::Array(array) = result else { return result };
        let valence = if self.dyadic { p.record().dyad } else { p.record().monad };
        let keeps = match (p, self.dyadic) {
            (CircleStile | CircleBar | CircleBackslash | Comma | CommaBar | DownShoe, _) => true,
            (UpArrow | DownArrow | Hash | Tilde | UpShoe, true) | (LessThan | GreaterThan, false) => true,
            // An index may give an item, whose renderer is its own.
            (Squad, true) if array.renderer().is_none() && array.kind() == self.kind => true,
            // A reshape may reuse its argument, renderer and all.
            (Rho, true) => false,
            _ if valence.is_some_and(|it| it.pervasive) => true,
            _ => return array.into(),
        };
        if keeps { self.keep(array.into()) } else { array.with_renderer(None).into() }
    }

    /// Gives it to a result that has all the axes of its carrier.
    #[cold]
    pub fn keep(self, result: Value) -> Value {
        match result {
            Value::Array(array) if array.rank() >= self.rank => array.with_renderer(self.function).into(),
            other => other,
        }
    }
}
