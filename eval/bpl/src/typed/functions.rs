//! Translating calls: of dfns, which become procedures, and of the functions that trains and operators make.
//!
//! A dfn that is written inside a compiled one is *closed* before it is called or passed on: the locals that it can see
//! become its parts, and so parameters of its procedure.

use burin_analysis_bpl::hir::{Mark, Variable};
use burin_analysis_bpl::step::{Category, Op};
use burin_array::{Kind, Type, Value};
use burin_eval_core::error;
use burin_glyphs::Effect;
use burin_glyphs::bpl::{Operator, Primitive};
use burin_jit::{self as ir, Block};

use super::actions::{Action, Selection};
use super::pervasive::{Lazy, Operation};
use super::shape::{Maker, Shape, storage};
use super::statements::Translation;
use super::symbolic::{Boxed, Flag, Hold, Number, Slot, Symbolic, are_at};
use super::unit::{Decline, Returns, Signature};
use crate::function::{Form, as_primitive, category, form};
use crate::{literal, operators};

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
    /// The result is absent if the function gives none.
    pub fn call(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        self.count_work()?;
        self.shy = Flag::Known(false);
        if x.iter().chain([&y]).any(Symbolic::is_function) {
            return Err("it passes a function as an argument".into());
        }
        if !f.has_dfn() {
            return self.call_parts(f, x, y);
        }
        let is_volatile = &|it: &Boxed| it.hold == Hold::Volatile;
        self.settle(is_volatile)?;
        let (f, y) = (self.detach(f.clone(), is_volatile)?, self.detach(y, is_volatile)?);
        let x = x.map(|x| self.detach(x, is_volatile)).transpose()?;
        self.call_parts(&f.borrowed(), x, y)
    }

    /// A call whose result is needed.
    pub fn value_of(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        self.call(f, x, y).and_then(|result| self.present(result))
    }

    fn call_parts(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let expanded;
        let (maker, parts) = match f {
            Symbolic::Dfn(_) | Symbolic::Built(Maker::Closure(_) | Maker::Derived, _) => {
                return self.call_dfn(f.clone(), x.unwrap_or(Symbolic::Absent), y, false);
            }
            Symbolic::Tacit(it) if let Some(operation) = Operation::of(it, x.is_some()) => {
                return self.pervade(&operation, x, y);
            }
            Symbolic::Tacit(it) if let Some(primitive) = as_primitive(it) => {
                return self.structural(f, primitive, x, y);
            }
            Symbolic::Tacit(it) if let Some((maker, parts)) = Maker::of(it) => {
                expanded = parts.iter().map(|it| self.constant(it)).collect::<Result<Vec<_>, _>>()?;
                (maker, &expanded)
            }
            Symbolic::Built(maker, parts) if *maker != Maker::List => (*maker, parts),
            Symbolic::Tacit(_) => return self.call_runtime(f, x, y),
            _ => return Ok(f.borrowed()),
        };
        let again = |x: &Option<Symbolic>| x.as_ref().map(Symbolic::borrowed);
        match (maker, &parts[..], x) {
            (Maker::BoundLeft, [argument, f], None) => self.call(f, Some(argument.borrowed()), y),
            (Maker::BoundRight, [f, argument], None) => self.call(f, Some(y), argument.borrowed()),
            (Maker::Fork, [left, middle, right], x) => {
                let second = self.value_of(right, again(&x), y.borrowed())?;
                let second = self.detach(second, &|_| true)?;
                let first = self.value_of(left, x, y)?;
                self.call(middle, Some(first), second)
            }
            (Maker::Converted(to), [f], x) if f.has_dfn() => {
                let result = self.value_of(f, x, y)?;
                self.pervade(&Operation::Convert(to), None, result).inspect(|_| self.shy = Flag::Known(false))
            }
            (Maker::Monadic(Operator::TildeDiaeresis), [f], x) if f.is_function() => match x {
                Some(x) => self.call(f, Some(y), x),
                None => self.call(f, Some(y.borrowed()), y.borrowed()),
            },
            (Maker::Monadic(Operator::TildeDiaeresis), [constant], _) => Ok(constant.borrowed()),
            (Maker::Dyadic(Operator::Jot), [outer, inner], x) => {
                let inner = self.value_of(inner, x, y)?;
                self.call(outer, None, inner)
            }
            (Maker::Dyadic(Operator::RightTailArrow), [f, g], x) => {
                let left = self.value_of(f, None, x.unwrap_or_else(|| y.borrowed()))?;
                self.call(g, Some(left), y.borrowed())
            }
            (Maker::Dyadic(Operator::LeftTailArrow), [f, g], x) => {
                let right = self.value_of(g, None, y.borrowed())?;
                self.call(f, x.or(Some(y.borrowed())), right)
            }
            (Maker::Dyadic(Operator::CircleDiaeresis), [f, g], x) => {
                let (y, x) = (self.value_of(g, None, y)?, x.map(|x| self.value_of(g, None, x)).transpose()?);
                self.call(f, x, y)
            }
            (Maker::Dyadic(Operator::CircleSlash), [f, g], x) => self.call(if x.is_some() { g } else { f }, x, y),
            (Maker::Monadic(operator) | Maker::Dyadic(operator), _, x) if self.has_loop(operator, parts, &x, &y) => {
                self.operator(operator, parts, x, y)
            }
            (.., x) => self.call_runtime(f, x, y),
        }
    }

    pub fn call_runtime(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        if let Some(spelling) = lasting_effect(f) {
            return Err(format!("it uses {spelling}, whose effects can't be taken back"));
        }
        self.compute_one(Action::Call, [f.borrowed()].into_iter().chain(x).chain([y]).collect())
    }

    fn structural(
        &mut self,
        f: &Symbolic,
        p: Primitive,
        x: Option<Symbolic>,
        y: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let items = |it: &Symbolic| it.as_atom().map(|it| vec![it.clone()]).or_else(|| it.as_simple_list());
        match (x, p.glyph(), &y, self.shape(&y)) {
            (Some(x), '⊣', ..) => self.discard(y).map(|()| x),
            (x, '⊢' | '⊣', ..) => x.map_or(Ok(()), |x| self.discard(x)).map(|()| y),
            (None, '≢', Symbolic::Built(_, items), _) => self.constant(&Value::count(items.len())),
            (None, glyph @ ('≢' | '⍴'), Symbolic::Boxed(array), Shape::Array { kind, rank }) => {
                let slot = self.slot(array.slot);
                let mut axis = |at| Symbolic::Atom(Number::strong(self.code.axis(slot, storage(kind), at), Kind::Int));
                Ok(if glyph == '≢' { axis(0) } else { Symbolic::Built(Maker::List, (0..rank).map(axis).collect()) })
            }
            (None, '↑', Symbolic::Built(_, items), _) => Ok(items[0].clone()),
            (None, '↑', Symbolic::Boxed(array), Shape::Array { kind, rank: 1 }) if !self.is_refuted(self.here) => {
                let (slot, first) = (self.slot(array.slot), self.code.integer(0));
                let len = self.code.length(slot, storage(kind));
                let has_item = self.code.test(ir::Test::NotEqual, len, 0);
                self.assume(self.here, has_item);
                Ok(Symbolic::Atom(Number::strong(self.code.load(slot, storage(kind), first), kind)))
            }
            (None, ',', Symbolic::Boxed(_), Shape::Array { kind, rank: 2.. })
                if self.is_short(&y)
                    && let Some(len) = self.length(&y) =>
            {
                Ok(Lazy::viewed(&y, kind, [self.code.integer(0), self.code.integer(1), len]))
            }
            (Some(x), '⍳', ..) if let Some([at, _]) = self.search(&x, &y) => {
                Ok(Symbolic::Atom(Number::strong(at, Kind::Int)))
            }
            (Some(x), '∊', ..) if let Some([at, len]) = self.search(&y, &x) => {
                Ok(Symbolic::Atom(Number::strong(self.code.function.test(ir::Test::Less, at, len), Kind::Bool)))
            }
            (None, '⌽' | '⊖', Symbolic::Built(_, items), _) => self.list(items.iter().rev().cloned().collect()),
            (None, '⍳' | '↦', Symbolic::Atom(count), _) if let Some(lazy) = self.count_up(f, count) => Ok(lazy),
            (Some(x), ',', ..)
                if let Some(all) = items(&x).zip(items(&y)).map(|(x, y)| [x, y].concat())
                    && all.iter().all(|it| it.kind == all[0].kind) =>
            {
                self.list(all.into_iter().map(Symbolic::Atom).collect())
            }
            (Some(x), '⌷' | '⊃', ..)
                if let Some(item) = self.read(&y, &Selection::Call(p), std::slice::from_ref(&x))? =>
            {
                Ok(item)
            }
            (x, glyph, ..) => {
                self.compiler.pass.changes_arrays |= matches!((&x, glyph), (Some(Symbolic::Boxed(_)), ',' | '⍪'));
                self.call_runtime(f, x, y)
            }
        }
    }

    /// Carries out a step that makes a function from other values.
    pub fn derive(&mut self, op: &Op) -> Result<Symbolic, Decline> {
        let constant =
            &mut |at: usize| self.constant_of(&self.values[at]).ok_or_else(|| error!(Value, "not a constant"));
        if let Ok(Some(function @ Value::Function(_))) = operators::form_function(op, constant) {
            return Ok(Symbolic::Tacit(function));
        }
        let parts = self.all_used(&op.operands())?.into_iter();
        let parts = parts.map(|it| if let Symbolic::Lazy(lazy) = &it { self.force(lazy) } else { Ok(it) });
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        let is_operand = |it: &Symbolic| matches!(self.category(it), Category::Subject | Category::Function);
        let maker = match op {
            Op::BindLeft { .. } => Maker::BoundLeft,
            Op::Atop { .. } => Maker::Dyadic(Operator::Jot),
            Op::Fork { .. } => Maker::Fork,
            Op::Supply { .. } if is_operand(&parts[1]) => Maker::Supplied,
            Op::MarkFunction { mark: Mark::Convert(to), .. } => Maker::Converted(literal::conversion(*to)),
            Op::MarkFunction { mark: Mark::Power(count @ 0..), .. } => {
                parts.push(self.constant(&Value::Int(*count, Type::weak(Kind::Int)))?);
                Maker::Dyadic(Operator::StarDiaeresis)
            }
            Op::Derive { .. } if is_operand(&parts[0]) => {
                return self.apply_operator(parts[0].clone(), parts[1].clone());
            }
            _ => return Err("it makes a function in a way that isn't compiled".into()),
        };
        Ok(Symbolic::Built(maker, parts))
    }

    fn apply_operator(&mut self, left: Symbolic, operator: Symbolic) -> Result<Symbolic, Decline> {
        let (operator, right) = match operator {
            Symbolic::Built(Maker::Supplied, parts) => (parts[0].clone(), Some(parts[1].clone())),
            Symbolic::Tacit(ref it) if let Some(Form::Supplied { operator, right }) = form(it) => {
                (Symbolic::Tacit(operator.clone()), Some(self.constant(right)?))
            }
            bare => (bare, None),
        };
        let constant = self.constant_of(&operator);
        let Some(&Form::Operator(glyph)) = constant.as_ref().and_then(form) else {
            return Ok(Symbolic::Built(Maker::Derived, [operator, left].into_iter().chain(right).collect()));
        };
        let constantly = |it: Symbolic| match it.is_function() {
            true => it,
            false => Symbolic::Built(Maker::Monadic(Operator::TildeDiaeresis), vec![it]),
        };
        let (maker, parts) = match (glyph.glyph(), left.is_function(), right) {
            ('↣', false, Some(right)) => (Maker::BoundLeft, vec![left, constantly(right)]),
            ('↢', _, Some(right)) if !right.is_function() => (Maker::BoundRight, vec![constantly(left), right]),
            ('⍚', ..) | ('/' | '⌿' | '\\' | '⍀', false, _) => {
                return Err("it has an operand that isn't compiled".into());
            }
            ('∘' | '⍥' | '⊘' | '.', _, Some(right)) => {
                (Maker::Dyadic(glyph), vec![constantly(left), constantly(right)])
            }
            (.., Some(right)) => (Maker::Dyadic(glyph), vec![constantly(left), right]),
            ('⍨', ..) => (Maker::Monadic(glyph), vec![left]),
            _ => (Maker::Monadic(glyph), vec![constantly(left)]),
        };
        Ok(Symbolic::Built(maker, parts))
    }

    pub fn category(&self, value: &Symbolic) -> Category {
        match *value {
            Symbolic::Tacit(ref function) => category(function),
            Symbolic::Dfn(dfn) => self.compiler.dfns[dfn].text.kind.into(),
            Symbolic::Built(Maker::Closure(at), _) => self.category(&Symbolic::Dfn(self.compiler.closures[at].0)),
            Symbolic::Built(Maker::Supplied, _) => Category::MonadicOperator,
            _ if value.is_function() => Category::Function,
            _ => Category::Subject,
        }
    }

    /// A function that needs nothing more from this procedure.
    fn close(&mut self, f: Symbolic) -> Symbolic {
        match f {
            Symbolic::Dfn(dfn) => {
                let (level, own) = (self.compiler.dfns[dfn].level, self.own.map(|_| self.dfn()));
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
        if self.category(&f) != Category::Function {
            return Err("it calls an operator".into());
        }
        let like = Symbolic::Built(Maker::List, vec![f, x, y]);
        let signature = self.compiler.signature(Signature { call: self.shape(&like), is_outermost });
        let (mut registers, mut moved, mut parts) = (Vec::new(), Vec::new(), like.parts().to_vec());
        parts[0] = self.conform(&signature.parts()[0], parts[0].clone())?;
        let like = Symbolic::Built(Maker::List, parts);
        self.split(&signature.call, like.clone(), &mut registers, &mut moved)?;
        Ok(Prepared { like, signature, registers, moved })
    }

    pub fn call_dfn(&mut self, f: Symbolic, x: Symbolic, y: Symbolic, is_outermost: bool) -> Result<Symbolic, Decline> {
        let call = self.prepare([f, x, y], is_outermost)?;
        self.call_prepared(call)
    }

    fn call_prepared(&mut self, Prepared { like, signature, registers, moved }: Prepared) -> Result<Symbolic, Decline> {
        let (procedure, returns) = self.compiler.procedure(&signature, &like)?;
        // Arguments that were the last things to be made are where the callee wants them.
        let is_owned = |it: &Symbolic| matches!(it, Symbolic::Boxed(Boxed { hold: Hold::Owned, .. }));
        let last =
            self.path.top.checked_sub(moved.len()).filter(|&at| are_at(at, &moved) && moved.iter().all(is_owned));
        self.path.top = last.unwrap_or(self.path.top);
        self.move_to(self.path.top, &moved, false);
        let depth = if self.own.is_some() { self.offset(self.depth, -1) } else { self.depth };
        let mut first = vec![self.slot(Slot::Own(self.path.top)), depth];
        first.extend(signature.is_outermost.then(|| self.code.get(self.fuel)));
        self.enter(procedure, &[first, registers].concat(), returns)
            .ok_or("it calls a dfn that can't be compiled".into())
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
        let Some((at, dfn)) = self.own else { return Ok(()) };
        if x.is_function() || y.is_function() {
            return Err("it passes a function as an argument".into());
        }
        let (own, level) = (self.compiler.pass.procedures[at].0.clone(), self.dfn().level);
        let needs_frame = self.refers_below(&f, level);
        let f = self.detach(f, &|it| it.hold == Hold::Volatile).map(|f| self.close(f))?;
        let is_itself = self.compiler.closures[f.closure().0].0 == dfn;
        // The dfn in variable 0 is the one that the run starts with.
        if at == 0 && is_itself && (self.dfn().root, level) == (0, 0) && !self.compiler.loops {
            (self.compiler.loops, self.compiler.pass.is_stale) = (true, true);
        }
        let call = self.prepare([f, x, y], own.is_outermost && is_itself)?;
        if needs_frame || call.like.parts()[0].any_boxed(&|it| matches!(it.slot, Slot::Own(_))) {
            let result = self.call_prepared(call)?;
            self.give(result, self.shy);
            return Ok(());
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
                let result =
                    self.enter(procedure, &arguments, returns).ok_or("it calls a dfn that can't be compiled")?;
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
        if let Some((at, _)) = self.own {
            self.compiler.returns(at, Returns { shape: self.shape(&result), shy: shy.known(), like: result.clone() });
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
        for Exit { block, top, ending } in std::mem::take(&mut self.exits) {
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

/// A glyph or a system function in `f` that does more than draw from the session's random stream.
fn lasting_effect(f: &Symbolic) -> Option<&'static str> {
    let of_form = |form: &Form| {
        let record = match form {
            Form::Primitive(primitive) => primitive.record(),
            Form::System(function) => function.record(),
            _ => return None,
        };
        record.effects.iter().any(|it| *it != Effect::Random).then_some(record.spelling)
    };
    if let Symbolic::Tacit(f) = f { find_form(f, &of_form) } else { f.parts().iter().find_map(lasting_effect) }
}

/// Looks at each function that is part of a value.
pub fn find_form<T>(f: &Value, look: &dyn Fn(&Form) -> Option<T>) -> Option<T> {
    look(form(f)?).or_else(|| form(f)?.parts().into_iter().find_map(|part| find_form(part, look)))
}
