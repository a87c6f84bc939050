//! Running many calls in one pass, with no temporary arrays.
//!
//! A [`Lazy`] is a value that has yet to be computed: a graph of pervasive calls, rearrangements and folds. Its layout
//! and kind are known at once. When its items are needed, `passes` chooses the few nodes that must be stored, and plans
//! the rest as a single call is planned. Stretches of arithmetic are then `compile`d, where that repays the time.

mod compile;
mod lazy;
mod lower;
mod passes;
mod views;

use burin_array::{Context, Kind, Value};
use burin_eval_core::Error;

pub use burin_jit::Route;
use compile::Compiler;
pub use lazy::{Caller, Lazy, Pervasive};

/// What became of one chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Fusion {
    /// Its calls, in the order that they apply.
    pub glyphs: String,
    pub items: usize,
    /// How many compiled loops it ran.
    pub loops: usize,
    /// Why it was left to separate calls, if it was.
    pub declined: Option<&'static str>,
}

pub struct Fuser {
    pub route: Route,
    compiler: Compiler,
    /// While this is present, each chain adds an entry.
    pub log: Option<Vec<Fusion>>,
}

/// Why fused calls gave no value.
#[derive(Debug)]
pub enum Stop {
    /// The calls must be made one by one, which also finds any error in them.
    Declined(&'static str),
    /// The run was interrupted or ran out of memory, and what it was computing is lost.
    Failed(Error),
}

/// An error, with the [`Caller::site`] of the call that raised it if one did.
pub type Blamed = (Error, Option<usize>);

/// Smaller temporaries stay in cache, so separate calls lose little.
const WORTH_FUSING: usize = 8192;

/// The route is the one that `BURIN_JIT` names.
impl Default for Fuser {
    fn default() -> Self {
        Self::new(Route::from_environment())
    }
}

impl Fuser {
    pub fn new(route: Route) -> Self {
        Self { route, compiler: Compiler::new(route == Route::Always), log: None }
    }

    /// Whether calls on this value are worth deferring.
    #[inline]
    pub fn wants(&self, value: &Value) -> bool {
        matches!(value, Value::Array(it) if self.is_large(it.len()) && it.rank() > 0 && suits(it.kind()))
    }

    /// Whether calls on this many items are worth deferring.
    #[inline]
    pub fn is_large(&self, items: usize) -> bool {
        self.repays(items, WORTH_FUSING)
    }

    /// Whether the route takes work of this size, when `least` is what repays the effort.
    #[inline]
    pub fn repays(&self, size: usize, least: usize) -> bool {
        match self.route {
            Route::Auto => size >= least,
            Route::Always => size > 0,
            Route::Never => false,
        }
    }

    /// Computes a value by kernels alone, so that it has the kind that was foreseen.
    pub fn run(&mut self, cx: &Context, lazy: Lazy) -> Result<Value, Stop> {
        self.run_passes(cx, &lazy)?;
        Ok(lazy.into_stored())
    }

    /// Computes a value by kernels if they can, and otherwise call by call.
    pub fn force(&mut self, cx: &Context, lazy: Lazy) -> Result<Value, Blamed> {
        match self.run_passes(cx, &lazy) {
            Ok(()) => {}
            Err(Stop::Declined(_)) => drop(passes::by_calls(cx, &lazy.node)?),
            Err(Stop::Failed(error)) => return Err((error, None)),
        }
        Ok(lazy.into_stored())
    }

    fn run_passes(&mut self, cx: &Context, lazy: &Lazy) -> Result<(), Stop> {
        let described = (self.log.is_some() && lazy.calls() > 1).then(|| passes::describe(&lazy.node));
        let mut loops = 0;
        let outcome = passes::run(cx, &mut self.compiler, &lazy.node, &mut loops);
        if let (Some(log), Some((glyphs, items))) = (&mut self.log, described) {
            let declined = if let Err(Stop::Declined(why)) = outcome { Some(why) } else { None };
            log.push(Fusion { glyphs, items, loops, declined });
        }
        outcome
    }
}

/// Whether a complex number counts as real depends on its value, which a chain can't know ahead.
fn suits(kind: Kind) -> bool {
    kind <= Kind::F64 && kind != Kind::Ratio || kind == Kind::Char
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
