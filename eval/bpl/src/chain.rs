//! Gathers a statement's pervasive calls on large arrays, so that they can run as one compiled loop.
//!
//! Only a call that its plan has marked may wait, and then only until the call that uses its value.

use burin_array::Value;
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_primitives::Options;
use burin_primitives::fuse::Node;

use crate::Interpreter;
use crate::plan::as_fold;
use crate::steps::{Register, Run};

/// A chain runs once it has this many nodes, which bounds both the code and the arguments held for it.
const MAX_NODES: usize = 128;

#[derive(Default)]
pub struct Chain {
    nodes: Vec<Node>,
    /// The step that made each node, for the position of an error.
    steps: Vec<usize>,
    /// The highest rank of any input.
    rank: usize,
}

impl Interpreter {
    #[inline(never)]
    pub(crate) fn pervade(
        &mut self,
        run: &Run,
        primitive: Primitive,
        left: Option<usize>,
        right: usize,
        may_wait: bool,
    ) -> Result<Register> {
        let (y, x) = (self.operand(run, right)?, left.map(|left| self.operand(run, left)).transpose()?);
        self.pervade_registers(run, primitive, x, y, may_wait)
    }

    pub(crate) fn pervade_registers(
        &mut self,
        run: &Run,
        primitive: Primitive,
        x: Option<Register>,
        y: Register,
        may_wait: bool,
    ) -> Result<Register> {
        let operands = || x.iter().chain([&y]);
        let starts = |it: &Register| match it {
            Register::Value(value) => may_wait && self.fuser.wants(value),
            other => matches!(other, Register::Chain(_)),
        };
        // A compiled loop knows nothing of tracking or of renderers.
        let carries_more = |it: &Register| match it {
            Register::Value(Value::Array(array)) => array.renderer().is_some(),
            other => matches!(other, Register::Path(_) | Register::Value(Value::Tracked(_))),
        };
        if !operands().any(starts) || operands().any(carries_more) {
            let (y, x) = (self.force(run, y)?, x.map(|x| self.force(run, x)).transpose()?);
            return Ok(Register::Value(self.primitive(primitive, x, y, &Options::default())?));
        }
        let (mut chain, step) = (Chain::default(), run.blame.get());
        let right = chain.absorb(y, step);
        let node = match x {
            Some(x) => Node::Dyad(primitive, chain.absorb(x, step), right),
            None => Node::Monad(primitive, right),
        };
        chain.push(node, step);
        if may_wait && chain.nodes.len() < MAX_NODES {
            return Ok(Register::Chain(Box::new(chain)));
        }
        Ok(Register::Value(self.run_chain(run, chain)?))
    }

    /// Runs the chain in a register with the fold `f` at its root, if that can be one loop.
    pub(crate) fn fold_chain(&mut self, run: &Run, f: &Value, at: usize) -> Result<Option<Value>> {
        let Some((primitive, first)) = as_fold(f) else { return Ok(None) };
        let Register::Chain(chain) = std::mem::take(self.register_mut(run, at)) else { return Ok(None) };
        let axis = if first { 0 } else { chain.rank.saturating_sub(1) };
        let folded = self.fuser.run(&self.cx, &chain.nodes, Some((primitive, axis))).transpose()?;
        if folded.is_none() {
            *self.register_mut(run, at) = Register::Chain(chain);
        }
        Ok(folded)
    }

    /// Runs a chain as one loop if it can, and otherwise call by call.
    pub(crate) fn run_chain(&mut self, run: &Run, chain: Chain) -> Result<Value> {
        if let Some(value) = self.fuser.run(&self.cx, &chain.nodes, None) {
            return value;
        }
        let mut values: Vec<Value> = Vec::with_capacity(chain.nodes.len());
        for (node, step) in chain.nodes.into_iter().zip(chain.steps) {
            let mut take = |at: usize| std::mem::replace(&mut values[at], Value::Bool(false));
            let value = match node {
                Node::Input(value) => Ok(value),
                Node::Monad(primitive, y) => self.monad(primitive, take(y)),
                Node::Dyad(primitive, x, y) => self.dyad(take(x), primitive, take(y)),
            };
            values.push(value.inspect_err(|_| run.blame.set(step))?);
        }
        Ok(values.swap_remove(values.len() - 1))
    }
}

impl Chain {
    /// Adds an operand's nodes, and gives the position of its root.
    fn absorb(&mut self, operand: Register, step: usize) -> usize {
        match operand {
            Register::Chain(other) => {
                let shift = self.nodes.len();
                self.rank = self.rank.max(other.rank);
                self.steps.extend(other.steps);
                self.nodes.extend(other.nodes.into_iter().map(|node| match node {
                    Node::Monad(primitive, y) => Node::Monad(primitive, y + shift),
                    Node::Dyad(primitive, x, y) => Node::Dyad(primitive, x + shift, y + shift),
                    input => input,
                }));
            }
            Register::Value(value) => {
                self.rank = self.rank.max(value.rank());
                self.push(Node::Input(value), step);
            }
            Register::Empty | Register::Path(_) => unreachable!("only values and chains wait"),
        }
        self.nodes.len() - 1
    }

    fn push(&mut self, node: Node, step: usize) {
        self.nodes.push(node);
        self.steps.push(step);
    }
}
