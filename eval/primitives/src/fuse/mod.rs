//! Running a chain of pervasive calls, with an optional fold at its root, in one pass with no temporary arrays.
//!
//! The chain is planned as a single call is, into one graph of kernel steps. Stretches of arithmetic in that graph are
//! then replaced by compiled loops, where that repays compiling them.

mod compile;
mod lower;

use burin_array::arith::{Fold, Walk};
use burin_array::{Array, Context, Kind, Layout, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

use crate::fold::Folding;
use crate::scalar::{self, Dyad, Monad, Plan, Term, line_up};
use compile::Compiler;

/// Operands are earlier nodes, and the last node is the root.
#[derive(Clone, Debug)]
pub enum Node {
    Input(Value),
    Monad(Primitive, usize),
    Dyad(Primitive, usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Fuse large arrays, and compile what repays it.
    Auto,
    Never,
    /// Fuse and compile whatever can be, at any size.
    Always,
}

/// What became of one chain.
#[derive(Clone, Debug)]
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

/// Smaller temporaries stay in cache, so separate calls lose little.
const WORTH_FUSING: usize = 2048;

/// Planning recurses through the chain.
const MOST_NODES: usize = 256;

/// The route is the one that `BURIN_JIT` names.
impl Default for Fuser {
    fn default() -> Self {
        Self::new(match std::env::var("BURIN_JIT").as_deref() {
            Ok("never") => Route::Never,
            Ok("always") => Route::Always,
            _ => Route::Auto,
        })
    }
}

impl Fuser {
    pub fn new(route: Route) -> Self {
        Self { route, compiler: Compiler::new(route == Route::Always), log: None }
    }

    /// Whether calls on this value are worth deferring.
    #[inline]
    pub fn wants(&self, value: &Value) -> bool {
        let Value::Array(array) = value else { return false };
        let least = match self.route {
            Route::Auto => WORTH_FUSING,
            Route::Always => 1,
            Route::Never => return false,
        };
        array.len() >= least && array.rank() > 0 && suits(array.kind())
    }

    /// The root's value, or its fold along an axis. None means that the calls must be made one by one, which also
    /// finds any error in them.
    pub fn run(&mut self, cx: &Context, nodes: &[Node], fold: Option<(Primitive, usize)>) -> Option<Result<Value>> {
        let calls = || nodes.iter().filter_map(Node::primitive);
        // A lone call gains nothing here, and elsewhere it may overwrite its argument.
        if self.route == Route::Never || calls().count() + usize::from(fold.is_some()) < 2 {
            return None;
        }
        let mut chain = Chain { cx, nodes, compiler: &mut self.compiler, shapes: Vec::new(), loops: 0 };
        let outcome = chain.line_up().and_then(|()| chain.run(nodes.len() - 1, fold));
        if let Some(log) = &mut self.log {
            let fold = fold.into_iter().flat_map(|(p, _)| [p.glyph(), '/']);
            log.push(Fusion {
                glyphs: calls().map(Primitive::glyph).chain(fold).collect(),
                items: chain.shapes.last().map_or(0, |shape| shape.layout.count()),
                loops: chain.loops,
                declined: if let Err(Stop::Declined(why)) = outcome { Some(why) } else { None },
            });
        }
        match outcome {
            Ok(value) => Some(Ok(value)),
            Err(Stop::Failed(error)) if error.kind.is_cancellation() => Some(Err(error)),
            Err(_) => None,
        }
    }
}

/// Whether a complex number counts as real depends on its value, which a chain can't know ahead.
fn suits(kind: Kind) -> bool {
    kind <= Kind::F64 && kind != Kind::Ratio || kind == Kind::Char
}

impl Node {
    fn primitive(&self) -> Option<Primitive> {
        if let Self::Monad(p, _) | Self::Dyad(p, ..) = self { Some(*p) } else { None }
    }
}

enum Stop {
    Declined(&'static str),
    Failed(burin_eval_core::Error),
}

impl From<burin_eval_core::Error> for Stop {
    fn from(error: burin_eval_core::Error) -> Self {
        Self::Failed(error)
    }
}

const NO_KERNEL: Stop = Stop::Declined("a call with no kernel for its arguments");

struct Chain<'a> {
    cx: &'a Context,
    nodes: &'a [Node],
    compiler: &'a mut Compiler,
    shapes: Vec<Shape>,
    loops: usize,
}

/// A node's layout, how it reads its operands, and its value once that is stored.
struct Shape {
    layout: Layout,
    walks: [Walk; 2],
    value: Option<Value>,
}

/// One pass over the positions of a layout.
struct Pass<'a> {
    plan: Plan<'a>,
    terms: Vec<Option<Term>>,
    /// The arrays that it reads straight through, so that it reads each once.
    arrays: Vec<(Array, Term)>,
}

impl Chain<'_> {
    fn line_up(&mut self) -> Result<(), Stop> {
        if self.nodes.len() > MOST_NODES {
            return Err(Stop::Declined("too many calls"));
        }
        for node in self.nodes {
            let (layout, walks, value) = match node {
                Node::Input(value) => (value.layout().clone(), Some(Default::default()), Some(value.clone())),
                Node::Monad(_, y) => (self.shapes[*y].layout.clone(), Some(Default::default()), None),
                Node::Dyad(_, x, y) => line_up(&self.shapes[*x].layout, &self.shapes[*y].layout)
                    .map(|(layout, walks)| (layout, walks, None))
                    .map_err(|_| Stop::Declined("shapes that don't agree"))?,
            };
            if layout.count() == 0 {
                return Err(Stop::Declined("an empty array"));
            }
            self.shapes.push(Shape { layout, walks: walks.ok_or(Stop::Declined("keys that differ"))?, value });
        }
        Ok(())
    }

    fn run(&mut self, root: usize, fold: Option<(Primitive, usize)>) -> Result<Value, Stop> {
        let layout = self.shapes[root].layout.clone();
        if layout.rank() == 0 {
            return Err(Stop::Declined("no axes"));
        }
        let mut pass = Pass { plan: Plan::new(self.cx), terms: vec![None; root + 1], arrays: Vec::new() };
        let term = self.term(&mut pass, root, &layout, Walk::default())?;
        let mut plan = pass.plan;
        let result = if let Some((p, axis)) = fold {
            let folding =
                Folding::new(&mut plan, p, term, &layout, axis).ok_or(Stop::Declined("a fold with no kernel"))?;
            let sums = folding.fold == Fold::Sum && folding.along.takes_sums(&plan.graph);
            self.loops += self.compiler.compile(&mut plan.graph, folding.root, sums, layout.count());
            folding.reduce(plan)?
        } else {
            let (root, kind) = (plan.root(&term), term.of.kind);
            self.loops += self.compiler.compile(&mut plan.graph, root, false, layout.count());
            plan.store(root, kind, &layout)?
        };
        result.ok_or(Stop::Declined("a value outside its kind"))
    }

    /// A node as a term of the pass. One that is smaller than the pass, or runs another way, is stored first.
    fn term(&mut self, pass: &mut Pass<'_>, node: usize, over: &Layout, walk: Walk) -> Result<Term, Stop> {
        let Shape { layout, walks, value } = &self.shapes[node];
        if value.is_some() || layout.rank() == 0 || layout.count() != over.count() || !walk.is_straight() {
            return pass.read(self.value(node)?, walk);
        }
        if let Some(term) = &pass.terms[node] {
            return Ok(term.clone());
        }
        let [x_walk, y_walk] = walks.clone();
        let term = match self.nodes[node] {
            Node::Input(_) => None,
            Node::Monad(p, y) => {
                let y = self.term(pass, y, over, y_walk)?;
                Monad::of(p).and_then(|f| pass.plan.monad(f, y))
            }
            Node::Dyad(p, x, y) => {
                let (y, x) = (self.term(pass, y, over, y_walk)?, self.term(pass, x, over, x_walk)?);
                Dyad::of(p).and_then(|f| pass.plan.dyad(f, x, y))
            }
        };
        pass.terms[node] = term.filter(|term| suits(term.of.kind));
        pass.terms[node].clone().ok_or(NO_KERNEL)
    }

    fn value(&mut self, node: usize) -> Result<Value, Stop> {
        let Shape { layout, value, .. } = &self.shapes[node];
        let value = match (value, &self.nodes[node]) {
            (Some(value), _) | (_, Node::Input(value)) => return Ok(value.clone()),
            _ if layout.count() >= WORTH_FUSING => self.run(node, None)?,
            (_, &Node::Monad(p, y)) => scalar::monad(self.cx, Monad::of(p).ok_or(NO_KERNEL)?, self.value(y)?)?,
            (_, &Node::Dyad(p, x, y)) => {
                scalar::dyad(self.cx, Dyad::of(p).ok_or(NO_KERNEL)?, self.value(x)?, self.value(y)?)?
            }
        };
        Ok(self.shapes[node].value.insert(value).clone())
    }
}

impl Pass<'_> {
    fn read(&mut self, value: Value, walk: Walk) -> Result<Term, Stop> {
        let array = value.as_array().filter(|_| walk.is_straight());
        if let Some((_, term)) = array.and_then(|array| self.arrays.iter().find(|(read, _)| read.is(array))) {
            return Ok(term.clone());
        }
        let term = self.plan.read(&value, walk).filter(|term| suits(term.of.kind));
        let term = term.ok_or(Stop::Declined("an argument that is mixed, complex or unbounded"))?;
        self.arrays.extend(array.map(|array| (array.clone(), term.clone())));
        Ok(term)
    }
}
