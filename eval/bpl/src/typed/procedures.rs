//! Translating calls of dfns. Each becomes a procedure, unless it is a loop's operand and can be part of the loop.
//!
//! A dfn that is written inside a compiled one is *closed* before it is called or passed on: the locals that it can see
//! become its parts, and so parameters of its procedure.

use std::mem::{replace, take};

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::Category;
use burin_jit::{self as ir, Block, Test};

use super::shape::Maker;
use super::slots::{Way, are_at};
use super::statements::{Captured, Path, Translation};
use super::symbolic::{Boxed, Flag, Hold, Slot, Symbolic};
use super::unit::{Decline, Returns, Signature};
use crate::liveness;

/// No more dfns are translated in place inside this many, or in a procedure of this size.
const MAX_IN_PLACE: (usize, usize) = (3, 1500);

const NO_CODE: &str = "it calls a dfn that can't be compiled";

/// A call that is being translated in place.
pub struct InPlace {
    pub dfn: usize,
    /// Each way that it ends, with the shyness of that result.
    ways: Vec<(Way, Flag)>,
    shy: ir::Variable,
}

/// A block that ends a procedure. It is filled last, when it is known what all of them return.
pub struct Exit {
    block: Block,
    top: usize,
    ending: Ending,
}

enum Ending {
    Value(Symbolic, Flag),
    /// A procedure, its arguments, and what it returns.
    Call(usize, Vec<ir::Value>, Option<Returns>),
}

impl Translation<'_, '_> {
    /// Whether a function is a dfn that doesn't call itself, and there is room for it.
    pub fn fits_in_place(&self, f: &Symbolic) -> bool {
        let dfn = match *f {
            Symbolic::Dfn(dfn) => dfn,
            Symbolic::Built(Maker::Closure(at), _) => self.compiler.closures[at].0,
            _ => return false,
        };
        let has_room = self.in_place.len() < MAX_IN_PLACE.0 && self.code.size() < MAX_IN_PLACE.1;
        let is_running = self.own.is_some_and(|own| own.1 == dfn) || self.in_place.iter().any(|it| it.dfn == dfn);
        let names_itself =
            liveness::last_lines(&self.compiler.dfns[dfn].text).contains_key(Variable::OwnFunction.text());
        has_room && !is_running && !names_itself && self.category(f) == Category::Function
    }

    /// Translates a dfn's statements here. That saves the call, and its arguments can stay views.
    pub fn call_in_place(&mut self, f: Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let (f, y) = (self.close(f), self.readable(y)?);
        let x = self.readable(x.unwrap_or(Symbolic::Absent))?;
        // The slots of arguments that were the last things to be made end with the call.
        let owns = |slot| [&x, &y].iter().any(|it| it.any_boxed(&|it| it.hold == Hold::Owned && it.slot == slot));
        let to = (0..self.path.top).rev().take_while(|&at| owns(Slot::Own(at))).last().unwrap_or(self.path.top);
        let (depth, (dfn, captured)) = (self.inner_depth(), self.opened(&f));
        let (has_room, shy) = (self.code.test(Test::NotEqual, depth, 0), self.code.variable(ir::Type::Bool));
        self.code.check(has_room);

        let path = Path { read: self.path.read.clone(), top: self.path.top, ..Path::default() };
        let frame =
            (replace(&mut self.path, path), replace(&mut self.depth, depth), replace(&mut self.captured, captured));
        let statement = (take(&mut self.values), take(&mut self.last_uses), self.here, self.range);
        self.in_place.push(InPlace { dfn, ways: Vec::new(), shy });
        self.follow_call([f, x, y]);
        let (ways, flags): (Vec<_>, Vec<_>) = self.in_place.pop().into_iter().flat_map(|it| it.ways).unzip();
        (self.path, self.depth, self.captured) = frame;
        (self.values, self.last_uses, self.here, self.range) = statement;

        if ways.is_empty() {
            let never = self.code.cold_block();
            self.code.start(never);
            return Err(NO_CODE.into());
        }
        let result = self.merge(ways, to, true)?;
        let is_known = flags.iter().all(|it| it.known().is_some() && *it == flags[0]);
        self.shy = if is_known { flags[0] } else { Flag::Computed(self.code.get(shy)) };
        Ok(result)
    }

    /// The dfn that a call of a closed function enters, and the locals that it has captured.
    pub fn opened(&self, f: &Symbolic) -> (usize, Captured) {
        let (closure, captured) = f.closure();
        let (dfn, names) = &self.compiler.closures[closure];
        (*dfn, names.iter().cloned().zip(captured.iter().cloned()).collect())
    }

    /// The depth for a call that keeps this frame.
    fn inner_depth(&mut self) -> ir::Value {
        if self.dfn_number().is_some() { self.offset(self.depth, -1) } else { self.depth }
    }

    /// A function that needs nothing more from this procedure.
    fn close(&mut self, f: Symbolic) -> Symbolic {
        match f {
            Symbolic::Dfn(dfn) => {
                let (level, own) = (self.compiler.dfns[dfn].level, self.dfn_number().map(|_| self.dfn()));
                let mut seen: Vec<_> = self.captured.iter().filter(|it| it.0.0 < level).cloned().collect();
                if let Some(own) = own.filter(|own| own.level < level) {
                    let is_inherited =
                        |it: &&Variable| !matches!(it, Variable::Alpha | Variable::Omega | Variable::OwnFunction);
                    let local = |it: &Variable| Some(((own.level, it.clone()), self.path.locals.get(it)?.borrowed()));
                    seen.extend(own.text.scope.shared.iter().filter(is_inherited).filter_map(local));
                }
                let ((names, parts), closures) = (seen.into_iter().unzip(), &mut self.compiler.closures);
                let closure = (dfn, names);
                let at = closures.iter().position(|it| *it == closure).unwrap_or_else(|| {
                    closures.push(closure);
                    closures.len() - 1
                });
                Symbolic::Built(Maker::Closure(at), parts)
            }
            Symbolic::Built(maker, parts) if !matches!(maker, Maker::Closure(_)) => {
                Symbolic::Built(maker, parts.into_iter().map(|part| self.close(part)).collect())
            }
            other => other,
        }
    }

    /// A call, its signature, and its arguments taken apart.
    fn prepare(&mut self, [f, x, y]: [Symbolic; 3], is_outermost: bool) -> Result<Prepared, Decline> {
        let f = self.close(f);
        self.first_call = self.first_call.take().or(self.location());
        if self.category(&f) != Category::Function {
            return Err("it calls an operator".into());
        }
        let like = Symbolic::Built(Maker::List, vec![f, x, y]);
        let signature = self.compiler.signature(Signature { call: like.shape(), is_outermost });
        let (mut registers, mut moved, mut parts) = (Vec::new(), Vec::new(), like.parts().to_vec());
        parts[0] = self.conform(&signature.parts()[0], parts[0].clone())?;
        let like = Symbolic::Built(Maker::List, parts);
        self.split(&signature.call, like.clone(), &mut registers, &mut moved)?;
        Ok(Prepared { like, signature, registers, moved })
    }

    pub fn call_dfn(&mut self, f: Symbolic, x: Symbolic, y: Symbolic, is_outermost: bool) -> Result<Symbolic, Decline> {
        let (call, depth) = (self.prepare([f, x, y], is_outermost)?, self.inner_depth());
        self.call_prepared(call, depth)
    }

    fn call_prepared(&mut self, call: Prepared, depth: ir::Value) -> Result<Symbolic, Decline> {
        let Prepared { like, signature, registers, moved } = call;
        let (procedure, returns) = self.compiler.procedure(&signature, &like)?;
        // Arguments that were the last things to be made are where the callee wants them.
        let is_owned = |it: &Symbolic| matches!(it, Symbolic::Boxed(Boxed { hold: Hold::Owned, .. }));
        let last =
            self.path.top.checked_sub(moved.len()).filter(|&at| are_at(at, &moved) && moved.iter().all(is_owned));
        self.path.top = last.unwrap_or(self.path.top);
        self.move_to(self.path.top, &moved, false);
        let mut first = vec![self.slot(Slot::Own(self.path.top)), depth];
        first.extend(signature.is_outermost.then(|| self.code.get(self.fuel)));
        self.enter(procedure, &[first, registers].concat(), returns).ok_or(NO_CODE.into())
    }

    /// Calls a procedure whose slots start at the top. None if it never returns.
    fn enter(&mut self, procedure: usize, arguments: &[ir::Value], returns: Option<Returns>) -> Option<Symbolic> {
        let types = returns.as_ref().map(Returns::types).unwrap_or_default();
        let (registers, returns) = (&mut self.code.call(procedure, arguments, &types).into_iter(), returns?);
        let result = self.receive(&returns.shape, registers, false, Some(&returns.like));
        self.shy = returns.shy.map(Flag::Known).or(registers.next().map(Flag::Computed))?;
        Some(result)
    }

    pub fn tail_call(&mut self, f: Symbolic, x: Symbolic, y: Symbolic) -> Result<(), Decline> {
        if x.is_function() || y.is_function() {
            return Err("it passes a function as an argument".into());
        }
        let level = self.dfn().level;
        let needs_frame = self.refers_below(&f, level);
        let f = self.detach(f, &|it| it.hold == Hold::Volatile).map(|f| self.close(f))?;
        let Some((at, dfn)) = self.own.filter(|_| self.in_place.is_empty()) else {
            let (call, depth) =
                (self.prepare([f, x, y], false)?, if needs_frame { self.inner_depth() } else { self.depth });
            return self.call_prepared(call, depth).map(|result| self.give(result, self.shy));
        };
        let own = self.compiler.pass.procedures[at].0.clone();
        let is_itself = self.compiler.closures[f.closure().0].0 == dfn;
        // The dfn in variable 0 is the one that the run starts with.
        if at == 0 && is_itself && (self.dfn().root, level) == (0, 0) && !self.compiler.loops {
            (self.compiler.loops, self.compiler.pass.is_stale) = (true, true);
        }
        let call = self.prepare([f, x, y], own.is_outermost && is_itself)?;
        if needs_frame || call.like.parts()[0].any_boxed(&|it| matches!(it.slot, Slot::Own(_))) {
            let depth = self.inner_depth();
            return self.call_prepared(call, depth).map(|result| self.give(result, self.shy));
        }
        let mut first = vec![self.base, self.depth];
        self.move_to(0, &call.moved, call.signature != own);
        if call.signature.is_outermost {
            let fuel = self.code.get(self.fuel);
            first.push(self.offset(fuel, -1));
            self.code.set(self.fuel, first[2]);
        }
        if let Some(start) = self.start.clone().filter(|_| call.signature == own) {
            self.jump(&start, &call.registers);
            return Ok(());
        }
        let (procedure, returns) = self.compiler.procedure(&call.signature, &call.like)?;
        if let Some(returns) = &returns {
            self.compiler.returns(at, returns.clone());
        }
        let arguments = [first, call.registers].concat();
        // The outermost loop stays, to say how far it got.
        match (own.is_outermost && !is_itself, returns) {
            (true, returns) => {
                self.path.top = 0;
                let result = self.enter(procedure, &arguments, returns).ok_or(NO_CODE)?;
                self.give(result, self.shy);
            }
            (false, returns) => self.leave(Ending::Call(procedure, arguments, returns)),
        }
        Ok(())
    }

    /// Whether a function has a dfn that is written more than `level` deep, and so needs this call's frame.
    fn refers_below(&self, f: &Symbolic, level: usize) -> bool {
        match *f {
            Symbolic::Dfn(dfn) => self.compiler.dfns[dfn].level > level,
            Symbolic::Built(Maker::Closure(_), _) => false,
            _ => f.parts().iter().any(|part| self.refers_below(part, level)),
        }
    }

    /// Ends the path with a result, which mustn't be lazy.
    pub fn give(&mut self, result: Symbolic, shy: Flag) {
        if let Some(call) = self.in_place.len().checked_sub(1) {
            let flag = self.flag(shy);
            self.code.set(self.in_place[call].shy, flag);
            let way = self.way(result);
            return self.in_place[call].ways.push((way, shy));
        }
        if let Some((at, _)) = self.own {
            self.compiler.returns(at, Returns { shape: result.shape(), shy: shy.known(), like: result.clone() });
        }
        self.leave(Ending::Value(result, shy));
    }

    fn leave(&mut self, ending: Ending) {
        let block = self.code.block();
        self.code.jump(block);
        self.exits.push(Exit { block, top: self.path.top, ending });
    }

    pub fn emit_exits(&mut self) {
        let signature = self.own.map(|(at, _)| &self.compiler.pass.procedures[at].0);
        let returns = signature.and_then(|it| self.compiler.returns.get(it)).cloned();
        let types = returns.as_ref().map(Returns::types).unwrap_or_default();
        self.code.declare_results(&types);
        for Exit { block, top, ending } in take(&mut self.exits) {
            self.code.start(block);
            self.path.top = top;
            let result = match ending {
                Ending::Value(result, shy) => Some((result, shy)),
                Ending::Call(procedure, arguments, theirs) => {
                    if theirs.as_ref().zip(returns.as_ref()).map_or(returns.is_none(), |(a, b)| a.is_like(b)) {
                        self.code.tail_call(procedure, &arguments, &types);
                        continue;
                    }
                    // The callee has said how far the outermost loop got.
                    let (plain, reporting) = (self.code.cold_block(), self.failure);
                    self.code.on_failure(plain);
                    self.path.top = 0;
                    let result = self.enter(procedure, &arguments, theirs);
                    self.code.on_failure(reporting);
                    result.map(|result| (result, self.shy))
                }
            };
            let (mut registers, mut moved) = (Vec::new(), Vec::new());
            match result.zip(returns.as_ref()) {
                Some(((result, shy), returns))
                    if self.split(&returns.shape, result.clone(), &mut registers, &mut moved).is_ok() =>
                {
                    self.move_to(0, &moved, true);
                    registers.extend(returns.shy.is_none().then(|| self.flag(shy)));
                    self.code.finish(&registers);
                }
                _ => self.code.fail(),
            }
        }
    }
}

struct Prepared {
    like: Symbolic,
    signature: Signature,
    registers: Vec<ir::Value>,
    moved: Vec<Symbolic>,
}

impl Symbolic {
    /// The closure that a call of this closed function enters, and the locals that it has captured.
    pub fn closure(&self) -> (usize, &[Self]) {
        match self {
            Self::Built(Maker::Closure(at), captured) => (*at, captured),
            _ => self.parts()[0].closure(),
        }
    }
}
