//! The numeric interface, ahead of its implementation.

use crate::{Fixed, Options};
use burin_array::{Array, Context, Kind, Numerics, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;

fn absent() -> Result<Value> {
    bail!(Unsupported, "arithmetic isn't implemented")
}
pub mod numeric {
    use super::*;
    pub fn call(_: &Context, _: Primitive, _: Option<Value>, _: Value, _: &Options) -> Result<Value> {
        absent()
    }
    pub fn invert(_: &Context, _: Primitive, _: Fixed, _: Value, _: &Options) -> Result<Value> {
        absent()
    }
}
pub mod scalar {
    use super::*;
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Conversion {
        To(Kind),
        Real,
    }
    pub fn atoms(_: &Numerics, _: Primitive, _: &Value, _: &Value) -> Option<Value> {
        None
    }
    pub fn convert(_: &Context, _: Conversion, _: Value) -> Result<Value> {
        absent()
    }
    pub fn marked(_: &Context, _: Primitive, _: Conversion, _: Option<Value>, _: Value) -> Result<Value> {
        absent()
    }
    pub fn join_complex(_: &Context, _: Value, _: Value) -> Result<Value> {
        absent()
    }
    pub fn join_exponent(_: &Context, _: Value, _: Value) -> Result<Value> {
        absent()
    }
    pub fn join_rational(_: &Context, _: Value, _: Value) -> Result<Value> {
        absent()
    }
    pub fn bits(_: &Context, _: [bool; 4], _: Option<Value>, _: Value) -> Result<Value> {
        absent()
    }
    pub fn lambert_w(_: &Context, _: Value) -> Result<Value> {
        absent()
    }
}
pub mod fold {
    use super::*;
    pub fn reduce(_: &Context, _: Primitive, _: &Array, _: usize) -> Option<Result<Value>> {
        None
    }
    pub fn scan(_: &Context, _: Primitive, _: &Array, _: usize) -> Option<Result<Value>> {
        None
    }
    pub fn identity(_: &Context, _: Primitive, _: &Value) -> Result<Value> {
        absent()
    }
}
pub mod product {
    use super::*;
    pub fn inner(_: &Context, _: Primitive, _: Primitive, _: &Value, _: &Value) -> Option<Result<Value>> {
        None
    }
    pub fn outer(_: &Context, _: Primitive, _: &Value, _: &Value) -> Option<Result<Value>> {
        None
    }
    pub fn minors(_: &Context, _: Primitive, _: Primitive, _: &Value) -> Option<Result<Value>> {
        None
    }
}
pub mod random {
    use super::*;
    #[derive(Clone, Debug, Default)]
    pub struct Rng {}
    impl Rng {
        pub fn seeded(_: u64) -> Self {
            Self {}
        }
        pub fn uniform(&mut self) -> f64 {
            0.5
        }
        pub fn bits(&mut self) -> u64 {
            0
        }
    }
    pub fn call(_: &Context, _: &mut Rng, _: Option<Value>, _: Value) -> Result<Value> {
        absent()
    }
}
pub mod fuse {
    use super::*;
    #[derive(Clone, Debug)]
    pub enum Node {
        Input(Value),
        Monad(Primitive, usize),
        Dyad(Primitive, usize, usize),
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Route {
        Auto,
        Never,
        Always,
    }
    #[derive(Clone, Debug)]
    pub struct Fusion {
        pub glyphs: String,
        pub items: usize,
        pub loops: usize,
        pub declined: Option<&'static str>,
    }
    #[derive(Default)]
    pub struct Fuser {
        pub log: Option<Vec<Fusion>>,
    }
    impl Fuser {
        pub fn new(_: Route) -> Self {
            Self::default()
        }
        pub fn wants(&self, _: &Value) -> bool {
            false
        }
        pub fn run(&mut self, _: &Context, _: &[Node], _: Option<(Primitive, usize)>) -> Option<Result<Value>> {
            None
        }
    }
}
