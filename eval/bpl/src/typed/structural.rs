//! Translating the primitives that only move or count items. Most give a view, so a chain of them makes one array.

use burin_array::{Kind, Value, limits};
use burin_glyphs::bpl::Primitive;
use burin_jit::{self as ir, Binary, Test, Whole};

use super::actions::{Action, Selection};
use super::lazy::{Items, Lazy, SHORT};
use super::making::Piece;
use super::pervasive::Operation;
use super::shape::{MAX_LIST, Maker, Shape};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Flag, Hold, Number, Symbolic};
use super::unit::Decline;
use crate::function::primitive;

impl Translation<'_, '_> {
    /// Any primitive that isn't pervasive.
    pub fn structural(
        &mut self,
        f: &Symbolic,
        p: Primitive,
        x: Option<Symbolic>,
        y: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let own = match (&x, p.glyph()) {
            (Some(x), '⊣') => return self.discard(y).map(|()| x.clone()),
            (_, '⊢' | '⊣') => return x.map_or(Ok(()), |x| self.discard(x)).map(|()| y),
            (None, '⍎') => return self.execute(y),
            (None, glyph) => self.monad(f, glyph, &y)?,
            (Some(x), _) => self.dyad(p, x, &y)?,
        };
        self.compiler.pass.changes_arrays |= matches!((&x, p.glyph()), (Some(Symbolic::Boxed(_)), ',' | '⍪'));
        own.map_or_else(|| self.call_runtime(f, x, y), Ok)
    }

    /// This and the next give none where the runtime must make the call.
    fn monad(&mut self, f: &Symbolic, glyph: char, y: &Symbolic) -> Result<Option<Symbolic>, Decline> {
        Ok(Some(match (glyph, y, y.shape()) {
            ('≢', Symbolic::Built(_, items), _) => self.constant(&Value::count(items.len()))?,
            ('↑', Symbolic::Built(_, items), _) => items[0].clone(),
            ('⌽' | '⊖', Symbolic::Built(_, items), _) => self.list(items.iter().rev().cloned().collect())?,
            (',', Symbolic::Built(..), _) | (',', _, Shape::Array { rank: 1, .. }) => y.clone(),
            (',', Symbolic::Atom(_), _) => self.list(vec![y.clone()])?,
            (',', Symbolic::Lazy(lazy), _) => Lazy { axes: vec![lazy.len], ..Lazy::clone(lazy) }.into(),
            (',', _, Shape::Array { .. })
                if self.is_short(y)
                    && let Some(len) = self.length(y) =>
            {
                let start = self.code.integer(0);
                self.view(y.borrowed(), start, None, vec![len])?.into()
            }
            ('≢' | '⍴', ..)
                if !y.is_computed()
                    && let Some(axes) = self.axes(y) =>
            {
                let axes: Vec<_> = axes.into_iter().map(Symbolic::count).collect();
                if glyph == '≢' { axes[0].clone() } else { Symbolic::Built(Maker::List, axes) }
            }
            ('↑', _, Shape::Array { rank: 1, .. })
                if !y.is_computed()
                    && !self.is_refuted(self.here)
                    && let Some(len) = self.length(y) =>
            {
                let (has_item, first) = (self.code.test(Test::NotEqual, len, 0), self.code.integer(0));
                self.assume(self.here, has_item);
                self.item(y, first)?
            }
            ('⌽' | '⊖', _, Shape::Array { rank: 1, .. }) if let Some(len) = self.length(y) => {
                let (last, back) = (self.offset(len, -1), self.code.integer(-1));
                Lazy { example: y.seen_beyond(SHORT), ..self.view(y.clone(), last, Some(back), vec![len])? }.into()
            }
            ('⍳' | '↦', Symbolic::Atom(count), _) => return Ok(self.count_up(f, count)),
            _ => return Ok(None),
        }))
    }

    fn dyad(&mut self, p: Primitive, x: &Symbolic, y: &Symbolic) -> Result<Option<Symbolic>, Decline> {
        Ok(match (p.glyph(), x) {
            ('⍳', _) => self.search(x, y)?.map(|[at, _]| Symbolic::count(at)),
            ('∊', _) => self.search(y, x)?.map(|[at, len]| {
                Symbolic::Atom(Number::strong(self.code.function.test(Test::Less, at, len), Kind::Bool))
            }),
            (glyph @ ('≡' | '≢'), _) => self.matches(x, y, glyph == '≡'),
            (',', _) => self.catenate(x, y)?,
            (glyph @ ('↑' | '↓'), Symbolic::Atom(count)) => self.cut(glyph == '↑', count, y)?,
            ('⌷' | '⊃', _) => self.read(y, &Selection::Call(p), std::slice::from_ref(x))?,
            _ => None,
        })
    }

    /// Whether two atoms, or two lists of atoms, match or else differ. Unlike `=`, that takes NaN as one value.
    fn matches(&mut self, x: &Symbolic, y: &Symbolic, wanted: bool) -> Option<Symbolic> {
        let (ours, theirs) = (x.as_numbers()?, y.as_numbers()?);
        let (kind, is_alike) = (ours[0].kind, x.parts().len() == y.parts().len() && ours[0].kind == theirs[0].kind);
        if !is_alike || !matches!(kind, Kind::Bool | Kind::Int | Kind::F64 | Kind::Char) {
            return None;
        }
        let (equals, mut all) = (Operation::Call(primitive(Primitive::Equals)), self.code.boolean(true));
        for (a, b) in ours.into_iter().zip(theirs) {
            let values = [a.value, b.value];
            let (mut is_same, f) = (self.on_atoms(&equals, &[a, b])?.value, &mut self.code.function);
            if kind == Kind::F64 {
                let [a, b] = values.map(|it| f.test(Test::NotEqual, it, it));
                let are_nan = f.binary(Binary::And, a, b);
                is_same = f.binary(Binary::Or, is_same, are_nan);
            }
            all = f.binary(Binary::And, all, is_same);
        }
        let value = if wanted { all } else { self.code.function.unary(ir::Unary::Not, all) };
        Some(Symbolic::Atom(Number::strong(value, Kind::Bool)))
    }

    /// `•ucs` of an atom. It assumes that a number is below the surrogates.
    pub fn code_point(&mut self, y: &Symbolic) -> Option<Symbolic> {
        let number = y.as_atom().filter(|it| it.kind != Kind::Bool && !self.is_refuted(self.here))?;
        let Some(whole) = self.whole(number) else { return Some(Symbolic::count(number.value)) };
        let surrogates = self.code.integer(0xD800);
        let is_character = self.code.whole(Whole::LessUnsigned, whole, surrogates);
        self.assume(self.here, is_character);
        Some(Symbolic::Atom(Number::strong(whole, Kind::Char)))
    }

    /// Take or drop of a simple vector. It assumes that only a constant count is negative, and that nothing pads.
    fn cut(&mut self, takes: bool, count: &Number, y: &Symbolic) -> Result<Option<Symbolic>, Decline> {
        let known = count.constant.as_ref().map(|it| it.as_whole().filter(|it| it.unsigned_abs() < 1 << 32));
        if !matches!(count.kind, Kind::Int | Kind::F64) || known == Some(None) {
            return Ok(None);
        }
        let known = known.flatten();
        let (is_back, size) = (known.is_some_and(|it| it < 0), known.map(|it| it.unsigned_abs() as usize));
        if let Some((items, size)) =
            y.as_simple_list().zip(size).filter(|(items, size)| (1..items.len()).contains(size))
        {
            let (front, back) = items.split_at(if is_back { items.len() - size } else { size });
            let kept = if takes == is_back { back } else { front };
            return self.list(kept.iter().cloned().map(Symbolic::Atom).collect()).map(Some);
        }
        let is_suited = y.shape().rank() == Some(1) && !self.is_refuted(self.here);
        let Some(len) = is_suited.then(|| self.length(y)).flatten() else { return Ok(None) };
        let Some(mut size) = size.map(|it| self.code.integer(it as i64)).or_else(|| self.whole(count)) else {
            return Ok(None);
        };
        let (zero, bound) =
            (self.code.integer(0), if takes { self.offset(len, 1) } else { self.code.integer(i64::MAX) });
        if takes || known.is_none() {
            let fits = self.code.whole(Whole::LessUnsigned, size, bound);
            self.assume(self.here, fits);
        }
        let f = &mut self.code.function;
        if !takes {
            let is_inside = f.test(Test::Less, size, len);
            size = f.select(is_inside, size, len);
        }
        let rest = f.binary(Binary::Subtract, len, size);
        let start = if takes != is_back {
            zero
        } else if takes {
            rest
        } else {
            size
        };
        let view = self.view(y.clone(), start, None, vec![if takes { size } else { rest }])?;
        Ok(Some(Lazy { example: y.seen_beyond(SHORT).filter(|_| !takes), ..view }.into()))
    }

    /// Atoms and simple vectors of one kind.
    fn catenate(&mut self, x: &Symbolic, y: &Symbolic) -> Result<Option<Symbolic>, Decline> {
        let kind = |it: &Symbolic| match it.shape() {
            Shape::Array { kind, rank: 1 } => Some(kind),
            _ => Some(it.as_numbers()?[0].kind),
        };
        let Some(kind) = kind(x).filter(|&it| Some(it) == kind(y)) else { return Ok(None) };
        let apart = |it: &Symbolic| if it.parts().is_empty() { vec![it.clone()] } else { it.parts().to_vec() };
        let pieces = [apart(x), apart(y)].concat();
        let are_atoms = pieces.len() <= MAX_LIST && pieces.iter().all(|it| it.as_atom().is_some());
        if are_atoms { self.list(pieces) } else { self.join(pieces, kind) }.map(Some)
    }

    /// Has the runtime make one vector from atoms, vectors and views of one kind.
    pub fn join(&mut self, pieces: Vec<Symbolic>, kind: Kind) -> Result<Symbolic, Decline> {
        let example = pieces.iter().find_map(|it| it.seen_beyond(SHORT));
        let (mut operands, mut forms) = (Vec::new(), Vec::new());
        for piece in pieces {
            if let Symbolic::Lazy(lazy) = &piece
                && let (&Items::Viewed(start, stride), [array @ Symbolic::Boxed(_)]) = (&lazy.items, &lazy.operands[..])
            {
                let stride = stride.unwrap_or_else(|| self.code.integer(1));
                operands.push(array.clone());
                operands.extend([start, stride, lazy.len].map(Symbolic::count));
                forms.push(Piece::View);
            } else if let Symbolic::Atom(number) = piece {
                operands.push(Symbolic::Atom(Number::strong(number.value, kind)));
                forms.push(Piece::Atom);
            } else {
                operands.push(self.made(piece)?);
                forms.push(Piece::Whole);
            }
        }
        let slot = self.fresh();
        self.ask(Request::Join(kind, forms), Some(slot), &operands, &[], self.here);
        Ok(Symbolic::Boxed(Boxed { slot, shape: Shape::Array { kind, rank: 1 }, hold: Hold::Owned, example }))
    }

    /// `⍳` or `↦` of a count.
    fn count_up(&mut self, f: &Symbolic, count: &Number) -> Option<Symbolic> {
        let (Symbolic::Tacit(f), Kind::Int | Kind::F64, false) = (f, count.kind, self.is_refuted(self.here)) else {
            return None;
        };
        let one = Number { constant: None, ..count.clone() }.sample(true);
        let first = self.compiler.interpreter.call(f, None, one).ok()?.item(0);
        if first.kind() != count.kind || self.compiler.interpreter.cx.numerics.static_kinds {
            return None;
        }
        let (len, most) = (self.whole(count)?, self.code.integer(limits::MAX_ITEMS as i64));
        let is_count = self.code.whole(Whole::LessUnsigned, len, most);
        self.assume(self.here, is_count);
        Some(Lazy::counted(first.as_whole()?, len, count.kind).into())
    }

    /// Whether to loop over a simple array in a slot. The kernels are quicker on a long one.
    pub fn is_short(&mut self, array: &Symbolic) -> bool {
        let (Symbolic::Boxed(_), None, key) = (array, array.seen_beyond(SHORT), self.here.and(SHORT)) else {
            return false;
        };
        let Some(len) = (!self.is_refuted(key)).then(|| self.length(array)).flatten() else { return false };
        let is_short = self.code.test(Test::LessEqual, len, SHORT as i64);
        self.assume(key, is_short);
        true
    }

    /// The first position of an atom in a simple vector of its kind, or else the length. It gives the length too.
    fn search(&mut self, vector: &Symbolic, atom: &Symbolic) -> Result<Option<[ir::Value; 2]>, Decline> {
        let Some(atom) = atom.as_atom().filter(|it| matches!(it.kind, Kind::Char | Kind::Int)) else { return Ok(None) };
        let is_suited = vector.shape() == (Shape::Array { kind: atom.kind, rank: 1 }) && self.is_short(vector);
        let Some(len) = is_suited.then(|| self.length(vector)).flatten() else { return Ok(None) };
        let (found, [start, next, end]) = (self.code.variable(ir::Type::I64), [(); 3].map(|()| self.code.block()));
        let has_items = self.code.test(Test::NotEqual, len, 0);
        self.code.set(found, len);
        self.code.branch(has_items, start, end);
        self.code.start(start);
        self.count_to(len, end, |this, at| {
            let item = this.item(vector, at)?.as_atom().ok_or("an item can't be computed")?.value;
            let is_it = this.code.function.test(Test::Equal, item, atom.value);
            this.code.set(found, at);
            this.code.branch(is_it, end, next);
            this.code.start(next);
            this.code.set(found, len);
            Ok(())
        })?;
        self.code.start(end);
        Ok(Some([self.code.get(found), len]))
    }

    /// A vector of some values.
    pub fn list(&mut self, items: Vec<Symbolic>) -> Result<Symbolic, Decline> {
        if items.iter().any(Symbolic::is_function) {
            return Err("it puts a function in an array".into());
        }
        let items = items.into_iter().map(|it| self.made(it)).collect::<Result<Vec<_>, _>>()?;
        let kinds: Option<Vec<_>> = items.iter().map(|it| Some(it.as_atom()?.kind)).collect();
        let unifies = kinds
            .is_some_and(|all| all.iter().all(|it| it.class() == all[0].class()) && all.iter().any(|it| *it != all[0]));
        if unifies || !(1..=MAX_LIST).contains(&items.len()) || items.iter().any(|it| it.shape() == Shape::Any) {
            return self.compute_one(Action::Entries(vec![false; items.len()]), items);
        }
        let strong = |item| match item {
            Symbolic::Atom(it) => {
                Symbolic::Atom(Number { weak: Flag::Known(false), constant: it.constant.map(Value::strong), ..it })
            }
            other => other,
        };
        Ok(Symbolic::Built(Maker::List, items.into_iter().map(strong).collect()))
    }
}
