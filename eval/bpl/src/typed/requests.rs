//! Asking the runtime: for what has no instructions, and to note why the code is failing.

use std::cell::Cell;

use burin_array::{Kind, Value};
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, Block};

use super::actions::Action;
use super::functions::find_form;
use super::lazy::{LARGE, SHORT};
use super::shape::Shape;
use super::shortcuts::Shortcut;
use super::site::{Cause, Location, Request, Site};
use super::statements::Translation;
use super::symbolic::{Boxed, Number, Slot, Symbolic};
use super::unit::{Decline, Key};
use crate::function::{Form, as_primitive};

impl Translation<'_, '_> {
    /// The runtime's results for an action, in the shapes that samples suggest or that earlier runs have shown.
    pub fn compute(&mut self, action: Action, operands: Vec<Symbolic>, count: usize) -> Result<Vec<Symbolic>, Decline> {
        let operands = operands.into_iter().map(|it| self.made(it)).collect::<Result<Vec<_>, _>>()?;
        let shapes: Vec<_> = operands.iter().map(Symbolic::shape).collect();
        let (key, samples) =
            (self.here.and((std::mem::discriminant(&action), &shapes)), self.try_out(&action, &operands));
        let is_vague = |it: &Shape| matches!(it, Shape::Any | Shape::Atom { weak: None, .. });
        let (mut results, mut likes) = (Vec::new(), Vec::new());
        for at in 0..count {
            let sample = samples.as_ref().and_then(|all| all.get(at));
            let guess = sample.map(|it| Shape::of(it).ok_or("it has the runtime make a function")).transpose()?;
            let shape = match (self.compiler.lessons.get(key.and(at)).cloned().or(guess), &action) {
                (Some(Shape::Atom { kind, .. }), Action::Call | Action::Convert(_) | Action::Join(_))
                    if kind != Kind::Bool && shapes.iter().any(is_vague) =>
                {
                    Shape::Atom { kind, weak: None }
                }
                (shape, _) => shape.unwrap_or(Shape::Any),
            };
            // What is made from a long array of its own shape is most likely long.
            let long = operands.iter().filter(|it| it.shape() == shape).find_map(|it| it.seen_beyond(SHORT));
            likes.push(if shape == Shape::Any { sample.cloned() } else { long });
            results.push(shape);
        }
        let mut results = self.ask(Request::Compute(action), None, &operands, &results, key);
        for (result, like) in results.iter_mut().zip(likes) {
            if let Symbolic::Boxed(boxed) = result {
                boxed.example = like;
            }
        }
        Ok(results)
    }

    pub fn compute_one(&mut self, action: Action, operands: Vec<Symbolic>) -> Result<Symbolic, Decline> {
        Ok(self.compute(action, operands, 1)?.swap_remove(0))
    }

    /// The result of a request that can't be tried on samples. The first run corrects the guess.
    pub fn guess(&mut self, request: Request, operands: &[Symbolic], guesses: &[Shape]) -> Vec<Symbolic> {
        let key =
            self.here.and((std::mem::discriminant(&request), operands.iter().map(Symbolic::shape).collect::<Vec<_>>()));
        let known = |(at, guess): (usize, &Shape)| self.compiler.lessons.get(key.and(at)).unwrap_or(guess).clone();
        let results: Vec<_> = guesses.iter().enumerate().map(known).collect();
        self.ask(request, None, operands, &results, key)
    }

    /// The result of an action, where that always has one shape.
    pub fn expect(&mut self, action: Action, operands: &[Symbolic], shape: Shape) -> Symbolic {
        self.ask(Request::Compute(action), None, operands, &[shape], self.here).swap_remove(0)
    }

    /// The same, for a strong number.
    pub fn number_from(&mut self, action: Action, value: Symbolic, kind: Kind) -> Result<Number, Decline> {
        let value = self.made(value)?;
        let result = self.expect(action, &[value], Shape::Atom { kind, weak: Some(false) });
        result.as_atom().cloned().ok_or("a number is missing".into())
    }

    /// Makes a request that gives nothing and uses no slot.
    pub fn tell(&mut self, request: Request, operands: &[Symbolic]) {
        self.ask(request, Some(Slot::Outer(0)), operands, &[], self.here);
    }

    /// Declines if any of the operands is known to be large, or has turned out to be.
    pub fn expect_small(&self, operands: &[Symbolic]) -> Result<(), Decline> {
        let is_large = operands.iter().any(|it| it.seen_beyond(LARGE).is_some());
        if is_large || self.is_refuted(self.here.and(LARGE)) {
            Err("it works on large arrays, which fused loops do faster".into())
        } else {
            Ok(())
        }
    }

    /// Makes the last request of the runtime find out if that was wrong.
    pub fn assume_small(&mut self) {
        self.compiler.pass.sites.last_mut().into_iter().for_each(|site| site.small = Some(self.here.and(LARGE)));
    }

    /// An action's results on samples of its operands.
    fn try_out(&mut self, action: &Action, operands: &[Symbolic]) -> Option<Vec<Value>> {
        let glyph = match (action, operands.first()) {
            (Action::Call, Some(Symbolic::Tacit(f))) => as_primitive(f).map(|it| it.glyph()),
            _ => None,
        };
        let selects = matches!(action, Action::Select(..) | Action::Item | Action::StandIn | Action::Destructure(_))
            || matches!((glyph, operands.len()), (Some('⊃' | '⌷'), 3) | (Some('↑'), 2));
        let is_wary = self.compiler.lessons.is_wary();
        let sample = |it: &Symbolic| match it {
            // These give one kind for any arguments.
            _ if matches!((glyph, operands.len()), (Some('≢'), _) | (Some('≡'), 3)) && !it.is_function() => {
                Some("".into())
            }
            Symbolic::Boxed(Boxed { shape: Shape::Any, example, .. }) => {
                example.clone().filter(|it| !is_wary && (selects || it.size() <= 64 && it.nesting() <= 3))
            }
            _ => it.sample(if selects { 0 } else { 1 }),
        };
        let mut samples: Vec<_> = operands.iter().map(sample).collect::<Option<_>>()?;
        // A power might never end on a sample.
        let repeats = &|it: &Form| matches!(it, Form::Dyadic(Operator::StarDiaeresis, ..)).then_some(());
        if samples.iter().any(|it| find_form(it, repeats).is_some()) {
            return None;
        }
        let (interpreter, first) = (&mut *self.compiler.interpreter, samples.first().cloned());
        let streams = (interpreter.rng.clone(), interpreter.system.streams.clone());
        let results = action.run(interpreter, &mut samples).map(|()| samples);
        (interpreter.rng, interpreter.system.streams) = streams;
        // A sample of a key is seldom one that the array has.
        let any_item = first.filter(|it| matches!(action, Action::Select(..)) && it.rank() == 1 && it.size() > 0);
        results.or_else(|| any_item.map(|array| vec![array.item(0)]))
    }

    /// Has the runtime do something to a slot, which by default is the next one. No operand may be lazy.
    pub fn ask(
        &mut self,
        request: Request,
        slot: Option<Slot>,
        operands: &[Symbolic],
        results: &[Shape],
        key: Key,
    ) -> Vec<Symbolic> {
        let mut words = vec![self.slot(slot.unwrap_or(Slot::Own(self.path.top)))];
        let shapes: Vec<_> = operands.iter().map(Symbolic::shape).collect();
        operands.iter().zip(&shapes).for_each(|(operand, shape)| self.lend(shape, operand, true, &mut words));
        let site = Site {
            shortcut: Shortcut::of(&request, &shapes, results),
            request,
            operands: shapes,
            results: results.to_vec(),
            key,
            has_succeeded: Cell::new(false),
            small: None,
            location: self.location(),
        };
        self.compiler.pass.sites.push(site);
        let types: Vec<_> = results.iter().flat_map(|it| it.types(false)).collect();
        let registers = &mut self.code.ask(self.compiler.pass.sites.len() - 1, &words, &types).into_iter();
        let results = results.iter().filter(|_| slot.is_none());
        results.map(|shape| self.receive(shape, registers, false, None)).collect()
    }

    /// Fails, with a lesson that the next compiling can find under the key, unless the condition holds.
    pub fn assume(&mut self, key: Key, condition: ir::Value) {
        let (holds, wrong) = (self.code.block(), self.code.cold_block());
        self.code.branch(condition, holds, wrong);
        self.refute(wrong, key);
        self.code.start(holds);
    }

    pub fn refute(&mut self, block: Block, key: Key) {
        self.fail_for(block, Cause::Refuted(key));
    }

    /// Fails if the run has been interrupted. Every pass of a loop that may run long starts with this.
    pub fn poll(&mut self) {
        self.poll_at(self.location());
    }

    pub fn poll_at(&mut self, location: Option<Location>) {
        let Some(location) = location else { return self.code.poll() };
        let (is_stopped, stopped, next) = (self.code.is_stopped(), self.code.cold_block(), self.code.block());
        self.code.branch(is_stopped, stopped, next);
        self.fail_for(stopped, Cause::Stopped(location));
        self.code.start(next);
    }

    /// The step that is being translated, if it is in a dfn.
    pub fn location(&self) -> Option<Location> {
        Some((self.compiler.dfns[self.dfn_number()?].code.clone(), self.range))
    }

    /// Fills a block. A procedure's causes share one request, since each takes long to compile.
    fn fail_for(&mut self, block: Block, cause: Cause) {
        let code = &mut self.code;
        let (report, variable) = *self.report.get_or_insert_with(|| (code.cold_block(), code.variable(ir::Type::I64)));
        code.start(block);
        let number = code.integer(self.compiler.pass.causes.len() as i64);
        code.set(variable, number);
        code.jump(report);
        self.compiler.pass.causes.push(cause);
    }

    /// Fills the block of that request.
    pub fn emit_report(&mut self) {
        let Some((report, variable)) = self.report else { return };
        self.code.start(report);
        let cause = Symbolic::count(self.code.get(variable));
        self.tell(Request::Report, &[cause]);
        self.code.jump(self.failure);
    }

    pub fn is_refuted(&self, key: Key) -> bool {
        self.compiler.lessons.get(key).is_some()
    }
}
