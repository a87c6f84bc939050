//! Translating operators as loops: Each, the outer product, reduce, scan and power.

use burin_array::{Array, Kind, Layout, Type, Value};
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, MAX_AXES, Test, Whole};

use super::actions::{Action, Frame};
use super::lazy::SHORT;
use super::pervasive::Operation;
use super::shape::{COUNT, Maker, Shape, storage};
use super::site::Request;
use super::slots::{Label, Way};
use super::statements::Translation;
use super::symbolic::{Boxed, Flag, Hold, Slot, Symbolic};
use super::unit::Decline;
use crate::function::as_primitive;
use crate::operators::Fold;

type Call<'a, T> = dyn Fn(&mut T, Option<Symbolic>, Symbolic) -> Result<Symbolic, Decline> + 'a;

impl Translation<'_, '_> {
    /// Whether [`Self::operator`] is the way to make this call, and not the runtime.
    pub fn has_loop(&mut self, operator: Operator, parts: &[Symbolic], x: &Option<Symbolic>, y: &Symbolic) -> bool {
        match (operator.glyph(), &parts[0], y.shape()) {
            ('/' | '⌿', Symbolic::Tacit(f), Shape::Array { kind, rank: 1 }) if x.is_none() => {
                let glyphs = if kind == Kind::Bool { "+∧∨⌊⌈" } else { "+×⌊⌈" };
                matches!(kind, Kind::Bool | Kind::Int | Kind::F64)
                    && as_primitive(f).is_some_and(|p| glyphs.contains(p.glyph()))
                    && (matches!(y, Symbolic::Lazy(_)) || self.is_short(y))
            }
            ('/' | '⌿', Symbolic::Tacit(f), _) => {
                x.is_none() && y.as_flat_list().is_some() && Operation::of(f, true).is_some()
            }
            ('⍤' | '⌺' | '⌸', f, _) => f.has_dfn() && !parts[1..].iter().any(Symbolic::is_function),
            ('⊗' | '.', ..) if x.is_none() => false,
            ('¨' | '⊗' | '.' | '/' | '⌿' | '\\' | '⍀' | '⍣', ..) => parts.iter().any(Symbolic::has_dfn),
            _ => false,
        }
    }

    pub fn operator(
        &mut self,
        operator: Operator,
        parts: &[Symbolic],
        x: Option<Symbolic>,
        y: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let f = &parts[0];
        let result = match operator.glyph() {
            '¨' | '⊗' if x.iter().chain([&y]).all(|it| it.as_atom().is_some()) => return self.call(f, x, y),
            '⍣' => return self.power(f, &parts[1], x, y),
            '¨' | '⊗' => self.each(f, x.into_iter().chain([y]).collect(), operator.glyph() == '⊗'),
            '⍤' => self.rank(parts, x, y),
            '⌺' => self.stencil(parts, x, y),
            '⌸' => self.key(parts, x, y),
            '.' => self.inner_product(f, &parts[1], x.unwrap_or(Symbolic::Absent), y),
            _ if let Shape::Array { rank: 2, .. } = y.shape()
                && let Some(fold) = Fold::of(operator) =>
            {
                self.fold_matrix(fold, f, x, y)
            }
            '/' | '⌿' => self.reduce(f, x, y),
            _ => self.scan(f, x, y),
        };
        self.shy = Flag::Known(false);
        result
    }

    pub fn each(&mut self, f: &Symbolic, arguments: Vec<Symbolic>, is_outer: bool) -> Result<Symbolic, Decline> {
        self.map(arguments, is_outer, &|this, x, y| this.call_operand(f, x, y))
    }

    /// The array of what `call` gives for the items of one or two arguments.
    pub fn map(&mut self, arguments: Vec<Symbolic>, is_outer: bool, call: &Call<Self>) -> Result<Symbolic, Decline> {
        let arguments = arguments.into_iter().map(|it| self.indexable(it)).collect::<Result<Vec<_>, _>>()?;
        let (frame, arrays) = frame(&arguments, is_outer);
        let width = match &arguments[..] {
            [_, y] if is_outer && arrays.len() == 2 => Some(self.size(y)?),
            _ => None,
        };
        // The results' kind isn't known until the call is translated, so the block that makes room for them is last.
        let (to, [prepare, start, end, empty]) = (self.path.top, [(); 4].map(|()| self.code.block()));
        let (slot, count) = (self.fresh(), self.code.variable(ir::Type::I64));
        self.code.jump(prepare);
        self.code.start(start);
        let all = self.code.get(count);
        let result = self.count_to(all, end, |this, at| {
            this.poll();
            let positions =
                width.map_or([at; 2], |it| [Whole::Quotient, Whole::Remainder].map(|op| this.code.whole(op, at, it)));
            let items = arguments.iter().zip(positions).map(|(array, at)| this.item(array, at));
            let mut items = items.collect::<Result<Vec<_>, _>>()?;
            let (y, x) = (items.remove(items.len() - 1), items.pop());
            let result = call(this, x, y)?;
            this.collect(slot, result.as_atom().map(|it| it.kind), at, &result).map(|()| result)
        })?;

        self.code.start(prepare);
        let kind = result.as_atom().map(|it| it.kind);
        let all = self.begin(to, &frame, &arrays, kind);
        self.code.set(count, all);
        let has_items = self.code.test(Test::NotEqual, all, 0);
        self.code.branch(has_items, start, empty);

        self.code.start(end);
        let value = self.end(to, frame.clone(), &arguments, kind, &result);
        let key = self.here.and(Operator::Diaeresis);
        if !self.is_refuted(key) {
            let after = self.code.block();
            self.code.jump(after);
            self.refute(empty, key);
            self.code.start(after);
            return Ok(value);
        }
        let (shape, mut ways) = (value.shape(), vec![self.way(value)]);
        // With no items, the operand is called once on prototypes.
        self.code.start(empty);
        let stand_in =
            |it: &Symbolic| self.made(it.borrowed()).and_then(|it| self.compute_one(Action::StandIn, vec![it]));
        let mut items = arguments.iter().map(stand_in).collect::<Result<Vec<_>, _>>()?;
        let (y, x) = (items.remove(items.len() - 1), items.pop());
        let sample = call(self, x, y).and_then(|it| self.forced(it))?;
        let shape = if sample.as_atom().map(|it| it.kind) == kind { shape } else { Shape::Any };
        let value = self.expect(Action::Empty(frame), &[arrays, vec![sample]].concat(), shape);
        ways.push(self.way(value));
        self.merge(ways, to, false)
    }

    /// Runs a step at each position below a count, which isn't 0, and then goes to a block.
    pub fn count_to<T>(
        &mut self,
        count: ir::Value,
        end: ir::Block,
        step: impl FnOnce(&mut Self, ir::Value) -> Result<T, Decline>,
    ) -> Result<T, Decline> {
        let (index, body) = (self.counter(0), self.code.block());
        self.code.jump(body);
        self.code.start(body);
        let at = self.code.get(index);
        let (result, next) = (step(self, at)?, self.offset(at, 1));
        self.code.set(index, next);
        let goes_on = self.code.function.test(Test::Less, next, count);
        self.code.branch(goes_on, body, end);
        Ok(result)
    }

    /// The same, for a count that may be 0. It goes on after the loop.
    pub fn count_from_none(
        &mut self,
        count: ir::Value,
        step: impl FnOnce(&mut Self, ir::Value) -> Result<(), Decline>,
    ) -> Result<(), Decline> {
        let (has_items, [start, end]) = (self.code.test(Test::NotEqual, count, 0), [(); 2].map(|()| self.code.block()));
        self.code.branch(has_items, start, end);
        self.code.start(start);
        self.count_to(count, end, step).map(|()| self.code.start(end))
    }

    pub fn reduce(&mut self, f: &Symbolic, seed: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        if let Symbolic::Built(Maker::List, mut items) = y {
            let last = seed.or_else(|| items.pop()).unwrap_or(Symbolic::Absent);
            return items.into_iter().rev().try_fold(last, |total, item| self.value_of(f, Some(item), total));
        }
        let (mut left, to, mut ways) = (self.vector_length(&y)?, self.path.top, Vec::new());
        let mut start = seed.map(|it| self.made(it)).transpose()?;
        if let (None, Symbolic::Tacit(f), Shape::Array { kind, .. }) = (&start, f, y.shape()) {
            let none = Array::empty(Layout::vector(0), Value::zero(kind));
            let identity = none.and_then(|none| self.compiler.interpreter.reduce(f, 0, None, none.into()));
            let identity = self.constant(&identity.map_err(|error| error.message.clone())?)?;
            ways.push(self.unless_zero(left, identity, 0));
            start = neutral(f, kind).map(|it| self.constant(&it)).transpose()?;
        } else if let Some(seed) = &start {
            ways.push(self.unless_zero(left, seed.clone(), 1));
        } else {
            let has_items = self.code.test(Test::NotEqual, left, 0);
            self.code.check(has_items);
        }
        let first = match start {
            Some(start) => start,
            None => {
                left = self.offset(left, -1);
                let last = self.item(&y, left)?;
                ways.push(self.unless_zero(left, last.clone(), 1));
                last
            }
        };
        let (index, may_run_long) = (self.code.variable(ir::Type::I64), f.has_dfn() || y.is_view());
        self.code.set(index, left);
        ways.extend(self.iterate(first, |this, total| {
            let before = this.code.get(index);
            let at = this.offset(before, -1);
            this.code.set(index, at);
            if may_run_long {
                this.poll();
            }
            let total = this.item(&y, at).and_then(|item| this.operand_value(f, Some(item), total))?;
            Ok((total, this.code.test(Test::NotEqual, at, 0)))
        })?);
        self.merge(ways, to, false)
    }

    pub fn scan(&mut self, f: &Symbolic, seed: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let y = [self.indexable(y)?];
        let (len, key, (frame, arrays)) =
            (self.vector_length(&y[0])?, self.here.and(Operator::Backslash), frame(&y, false));
        let (has_items, [prepare, start, end]) =
            (self.code.test(Test::NotEqual, len, 0), [(); 3].map(|()| self.code.block()));
        self.code.check(has_items);
        let (seed, to) = (seed.map(|it| self.made(it)).transpose()?, self.path.top);
        let (slot, index, mut results) = (self.fresh(), self.counter(0), Vec::<Symbolic>::new());
        self.code.jump(prepare);
        self.code.start(start);
        // The results are atoms of one kind, until translating shows otherwise.
        let kind_of = |this: &Self, it: &Symbolic| it.as_atom().map(|it| it.kind).filter(|_| !this.is_refuted(key));
        let mut put = |this: &mut Self, result: Symbolic| {
            let (at, result) = (this.code.get(index), this.made(result)?);
            results.push(result.clone());
            if kind_of(this, &result) != kind_of(this, &results[0]) {
                this.compiler.lessons.learn(key, Shape::Any);
                this.compiler.pass.is_stale = true;
                return Err("its results differ in kind".into());
            }
            this.collect(slot, kind_of(this, &result), at, &result.borrowed())?;
            let next = this.offset(at, 1);
            this.code.set(index, next);
            Ok((result, this.code.function.test(Test::Less, next, len)))
        };
        let first = match seed {
            Some(seed) => seed,
            None => {
                let (zero, more) = (self.code.integer(0), self.code.block());
                let (first, goes_on) = self.item(&y[0], zero).and_then(|first| put(self, first))?;
                self.code.branch(goes_on, more, end);
                self.code.start(more);
                first
            }
        };
        let ways = self.iterate(first, |this, total| {
            this.poll();
            let at = this.code.get(index);
            let total = this.item(&y[0], at).and_then(|item| this.operand_value(f, Some(total), item))?;
            put(this, total)
        })?;
        for way in ways {
            self.code.start(way.block);
            self.code.jump(end);
        }
        let kind = kind_of(self, &results[0]);
        self.code.start(prepare);
        self.begin(to, &frame, &arrays, kind);
        self.code.jump(start);
        self.code.start(end);
        Ok(self.end(to, frame, &y, kind, &results[0]))
    }

    fn power(&mut self, f: &Symbolic, g: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let (x, y) = (x.map(|x| self.made(x)).transpose()?, self.made(y)?);
        let (again, to) = (|| x.as_ref().map(Symbolic::borrowed), self.path.top);
        if g.is_function() {
            let ways = self.iterate(y, |this, old| {
                this.poll();
                let new = this.operand_value(f, again(), old.borrowed()).and_then(|new| this.made(new))?;
                let new = this.detach(new, &|_| true)?;
                let is_done = this.call_operand(g, Some(new.borrowed()), old).and_then(|it| this.condition(it))?;
                Ok((new, this.code.function.unary(ir::Unary::Not, is_done.value)))
            })?;
            return self.merge(ways, to, false).inspect(|_| self.shy = Flag::Known(false));
        }
        let count = g.as_atom().and_then(|count| self.whole(count)).ok_or("it has several counts for ⍣")?;
        let (most, [left, shy]) =
            (self.code.integer(i64::MAX), [ir::Type::I64, ir::Type::Bool].map(|of| self.code.variable(of)));
        let (is_count, shown) = (self.code.whole(Whole::LessUnsigned, count, most), self.code.boolean(false));
        self.code.check(is_count);
        self.code.set(left, count);
        self.code.set(shy, shown);
        let (mut ways, mut may_be_shy) = (vec![self.unless_zero(count, y.clone(), 0)], false);
        ways.extend(self.iterate(y, |this, old| {
            this.poll();
            let (new, before) = (this.operand_value(f, again(), old)?, this.code.get(left));
            let (after, is_shy) = (this.offset(before, -1), this.flag(this.shy));
            may_be_shy |= this.shy != Flag::Known(false);
            this.code.set(left, after);
            this.code.set(shy, is_shy);
            Ok((new, this.code.test(Test::NotEqual, after, 0)))
        })?);
        let result = self.merge(ways, to, false)?;
        self.shy = if may_be_shy { Flag::Computed(self.code.get(shy)) } else { Flag::Known(false) };
        Ok(result)
    }

    /// Repeats a step, which gives the next state and whether to go on. Each shape of state gets a loop of its own.
    fn iterate(
        &mut self,
        mut state: Symbolic,
        mut step: impl FnMut(&mut Self, Symbolic) -> Result<(Symbolic, ir::Value), Decline>,
    ) -> Result<Vec<Way>, Decline> {
        let (mut labels, mut ways) = (Vec::<Label>::new(), Vec::new());
        loop {
            let own = state.shape();
            if let Some(label) = labels.iter().find(|it| it.shape.join(&own) == it.shape) {
                return self.go(label, state, false).map(|()| ways);
            }
            let shape = match (labels.last(), &own) {
                (None, &Shape::Atom { kind, weak: Some(true) }) => Shape::Atom { kind, weak: None },
                (Some(last), _) if labels.len() > 1 || last.shape.blend(&own).is_some() => last.shape.join(&own),
                _ => own,
            };
            let label = self.label(shape, self.path.top);
            self.go(&label, state.clone(), false)?;
            let old = self.arrive(&label, &state);
            let ((new, goes_on), [again, block]) = (step(self, old)?, [(); 2].map(|()| self.code.block()));
            state = self.made(new)?;
            self.code.branch(goes_on, again, block);
            ways.push(Way { block, top: self.path.top, value: state.clone(), rare: None });
            self.code.start(again);
            labels.push(label);
        }
    }

    /// Goes on unless a count is zero. The way out is then to a value.
    fn unless_zero(&mut self, count: ir::Value, value: Symbolic, which: u8) -> Way {
        let (is_zero, block, more) = (self.code.test(Test::Equal, count, 0), self.code.cold_block(), self.code.block());
        self.code.branch(is_zero, block, more);
        self.code.start(more);
        Way { block, top: self.path.top, value, rare: Some(self.here.and(which)) }
    }

    /// Gives the number of results. For a kind, it puts an array for them in the slot `to`.
    fn begin(&mut self, to: usize, frame: &Frame, arrays: &[Symbolic], kind: Option<Kind>) -> ir::Value {
        self.path.top = to;
        if let (Some(kind), [true], [Symbolic::Atom(len)]) = (kind, &frame.are_lengths[..], arrays) {
            self.blank(kind, &[len.value]);
            return len.value;
        }
        let results: Vec<_> = [COUNT].into_iter().chain(kind.map(|_| Shape::Any)).collect();
        let results = self.ask(Request::Compute(Action::Begin(frame.clone(), kind)), None, arrays, &results, self.here);
        self.path.top = to + 1;
        results[0].as_atom().map_or(self.base, |count| count.value)
    }

    /// Stores an atom in the array in a slot, or with no kind, adds any result to those there.
    pub fn collect(&mut self, slot: Slot, kind: Option<Kind>, at: ir::Value, result: &Symbolic) -> Result<(), Decline> {
        match (kind, result) {
            (Some(kind), Symbolic::Atom(number)) => {
                let slot = self.slot(slot);
                self.code.store(slot, storage(kind), at, number.value);
            }
            _ => {
                let result = self.forced(result.clone())?;
                self.ask(Request::Collect, Some(slot), &[result], &[], self.here);
            }
        }
        Ok(())
    }

    /// The array of the results, one of which is `like` the rest.
    fn end(
        &mut self,
        to: usize,
        frame: Frame,
        arguments: &[Symbolic],
        kind: Option<Kind>,
        like: &Symbolic,
    ) -> Symbolic {
        let rank = |it: &Symbolic| match it.shape() {
            Shape::Array { rank, .. } => Some(rank),
            other => (other != Shape::Any).then_some(0),
        };
        let ranks = arguments.iter().map(rank).collect::<Option<Vec<_>>>();
        let is_outer = frame.is_outer;
        let rank = ranks.and_then(|all| if is_outer { Some(all.iter().sum()) } else { all.into_iter().max() });
        let shape =
            kind.zip(rank.filter(|&it| it <= MAX_AXES)).map_or(Shape::Any, |(kind, rank)| Shape::Array { kind, rank });
        if kind.is_none() {
            let (_, arrays) = self::frame(arguments, false);
            self.ask(Request::Finish(frame), Some(Slot::Own(to)), &arrays, &[], self.here);
        }
        self.path.top = to + 1;
        let example = match shape {
            Shape::Any => like.example().and_then(|it| Maker::List.make(vec![it; 2])?.ok()),
            _ => arguments.iter().filter(|_| !is_outer).find_map(|it| it.seen_beyond(SHORT)),
        };
        Symbolic::Boxed(Boxed { slot: Slot::Own(to), shape, hold: Hold::Owned, example })
    }

    /// A value that has an item at each position, and is lazy only if it is a vector.
    pub fn indexable(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        match &value {
            Symbolic::Lazy(lazy) if lazy.axes.len() > 1 => self.force(lazy),
            Symbolic::Built(..) => self.own(value).map(Symbolic::Boxed),
            _ => Ok(value),
        }
    }

    fn size(&mut self, array: &Symbolic) -> Result<ir::Value, Decline> {
        let (frame, _) = frame(std::slice::from_ref(array), false);
        self.length(array)
            .map_or_else(|| Ok(self.number_from(Action::Begin(frame, None), array.borrowed(), Kind::Int)?.value), Ok)
    }

    fn vector_length(&mut self, y: &Symbolic) -> Result<ir::Value, Decline> {
        match y.shape() {
            Shape::Array { rank: 1, .. } => self.size(y),
            Shape::Any => Ok(self.number_from(Action::Length, y.borrowed(), Kind::Int)?.value),
            _ => Err("it folds something other than a vector with a dfn".into()),
        }
    }

    pub fn counter(&mut self, from: i64) -> ir::Variable {
        let (variable, from) = (self.code.variable(ir::Type::I64), self.code.integer(from));
        self.code.set(variable, from);
        variable
    }
}

/// An atom that a fold by a primitive can start from without changing its result, so that no item is a special case.
fn neutral(f: &Value, kind: Kind) -> Option<Value> {
    let float = |x| Value::Float(x, Type::strong(kind));
    Some(match (kind, as_primitive(f)?.glyph()) {
        (Kind::Bool, '∧' | '⌊') => Value::Bool(true),
        (Kind::Bool, '∨' | '⌈') => Value::Bool(false),
        (Kind::Int, '+') => Value::int(0),
        (Kind::Int, '×') => Value::int(1),
        (Kind::Int, '⌊') => Value::int(i64::MAX),
        (Kind::Int, '⌈') => Value::int(i64::MIN),
        (Kind::F64, '+') => float(-0.0),
        (Kind::F64, '×') => float(1.0),
        (Kind::F64, '⌊' | '⌈') => float(f64::NAN),
        _ => return None,
    })
}

/// How some arguments pair, and the operands from which the runtime can tell the layout of the result.
fn frame(arguments: &[Symbolic], is_outer: bool) -> (Frame, Vec<Symbolic>) {
    let operand = |it: &Symbolic| match it {
        Symbolic::Atom(_) => None,
        Symbolic::Lazy(lazy) => Some((true, Symbolic::count(lazy.len))),
        _ => Some((false, it.borrowed())),
    };
    let (are_lengths, operands) = arguments.iter().filter_map(operand).unzip();
    (Frame { are_lengths, is_outer }, operands)
}
