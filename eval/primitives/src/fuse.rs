//! Chains of pervasive calls.
use burin_array::{Context, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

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
