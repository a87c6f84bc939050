//! Rearranging a lazy value without moving its items: stretching, rotating, taking, dropping and windows.
//!
//! A method that takes a `frame` leaves that many leading axes alone, and so does to each cell what its primitive
//! would.

use std::rc::Rc;

use burin_array::arith::View;
use burin_array::{Along, Context, Layout, Positions, Type, Value, agree, select_axis};
use burin_glyphs::bpl::Primitive;

use super::lazy::{Facts, Lazy, Op};
use crate::structure::windows::Spec;

impl Lazy {
    /// Whether a structural primitive may copy a stored array, which [`Self::restructure`] would read where it lies.
    pub fn saves_copy(p: Primitive, dyadic: bool) -> bool {
        matches!((p.glyph(), dyadic), ('⌽' | '⊖' | '↕', _) | ('↑' | '↓', true))
    }

    /// A call of a structural primitive whose left argument, if any, says what to do.
    pub fn restructure(self, cx: &Context, p: Primitive, x: Option<&Value>, frame: usize) -> Option<Self> {
        let (rank, glyph) = (self.layout.rank(), Some(p.glyph()));
        let cell = self.layout.part(frame..rank);
        if (p, x.is_none()) == (Primitive::Comma, true) && rank > 0 && !cell.has_labels() {
            let layout = self.layout.part(0..frame).then(&Layout::vector(cell.count()));
            return Some(self.with_layout(layout));
        }
        if cell.rank() == 0 {
            return None;
        }
        let axis = if p == Primitive::CircleStile { rank - 1 } else { frame };
        let len = self.layout.shape()[axis];
        match (p, x) {
            (Primitive::CircleStile | Primitive::CircleBar, None) => {
                self.along(axis, Positions::Stepped { first: len - 1, step: -1, len }, glyph)
            }
            (Primitive::CircleStile | Primitive::CircleBar, Some(count)) if count.is_atom() => {
                let first = i64::from(i32::try_from(count.as_whole()?).ok()?).rem_euclid(len as i64) as usize;
                self.along(axis, Positions::Cyclic { first, period: len, len }, glyph)
            }
            (Primitive::UpArrow, None) if cell.rank() == 1 => self.at(axis, 0),
            (Primitive::UpArrow | Primitive::DownArrow, Some(counts)) if counts.rank() <= 1 => {
                let counts = Some(counts).filter(|it| it.size() <= cell.rank() && !it.layout().has_labels())?;
                counts.items().zip(frame..).try_fold(self, |lazy, (count, axis)| {
                    let (count, len) = (count.as_whole()?, lazy.layout.shape()[axis]);
                    let rest = len.checked_sub(count.unsigned_abs() as usize)?;
                    let kept = if p == Primitive::UpArrow { len - rest } else { rest };
                    let is_from_end = (p == Primitive::UpArrow) == (count < 0);
                    lazy.along(axis, Positions::range(if is_from_end { len - kept } else { 0 }, kept), glyph)
                })
            }
            (Primitive::UpDownArrow, x) => self.windows(cx, &Spec::read(x.unwrap_or(&Value::count(2))).ok()?, frame),
            _ => None,
        }
    }

    /// The neighbourhoods that `f⌺spec` calls `f` on.
    pub fn neighbourhoods(self, cx: &Context, spec: &Value, frame: usize) -> Option<Self> {
        self.windows(cx, &Spec::of_stencil(spec).ok()?, frame)
    }

    /// Only an array that is stored can be padded.
    fn windows(self, cx: &Context, spec: &Spec, frame: usize) -> Option<Self> {
        let (rank, axes) = (self.layout.rank(), spec.axes());
        let (cell, pads) = spec.arrange(&self.layout.part(frame..rank), self.node.of.kind).ok()?;
        let layout = Some(self.layout.part(0..frame).then(&cell)).filter(|_| axes > 0)?;
        let padded = if pads.is_empty() {
            self
        } else {
            let pads = pads.into_iter().map(|(axis, positions)| (frame + axis, positions));
            Self::of(&spec.pad(cx, self.stored()?.as_array()?, pads).ok()?.into())?
        };
        let mut view = View::new(padded.layout.shape());
        for (at, &len) in layout.shape().iter().enumerate() {
            let (source, step) = at.checked_sub(frame).map_or((at, 1), |at| spec.source(at));
            view.push(if at < frame { at } else { frame + source }, Positions::Stepped { first: 0, step, len });
        }
        padded.view(view, layout, Some('↕'))
    }

    /// The cells at one position of an axis, which counts from the end if it is negative.
    pub fn at(self, axis: usize, position: i64) -> Option<Self> {
        let len = *self.layout.shape().get(axis)?;
        let position = usize::try_from(if position < 0 { position + len as i64 } else { position }).ok()?;
        let view = View::along(self.layout.shape(), axis, Positions::range(position, 1));
        let layout = Some(self.layout.without_axis(axis)).filter(|_| position < len)?;
        self.view(view, layout, None)
    }

    /// The same items under another layout. Neither is that of an atom.
    pub fn with_layout(self, layout: Layout) -> Self {
        debug_assert!(layout.count() == self.node.count && (layout.rank() == 0) == self.node.is_atom);
        Self { layout, ..self }
    }

    /// Repeats the items to fill a layout. An array has the same rank, and axes of length 1 where it is to repeat.
    pub fn stretch(self, layout: Layout) -> Option<Self> {
        let along = |axis| if self.layout.shape().get(axis) > Some(&1) { Along::Axis(axis) } else { Along::Stretch };
        let alongs: Vec<_> = (0..layout.rank()).map(along).collect();
        self.following(&alongs, layout)
    }

    /// The layout of a pervasive call, and its arguments stretched to that. None if positions pair by key.
    pub(super) fn agreed(x: Self, y: Self) -> Option<(Layout, Self, Self)> {
        if x.node.is_atom || y.node.is_atom || x.layout == y.layout {
            return Some((if x.node.is_atom { &y } else { &x }.layout.clone(), x, y));
        }
        let agreed = agree(&x.layout, &y.layout).ok()?;
        let x = x.following(&agreed.left, agreed.layout.clone())?;
        let y = y.following(&agreed.right, agreed.layout.clone())?;
        Some((agreed.layout, x, y))
    }

    fn following(self, alongs: &[Along], layout: Layout) -> Option<Self> {
        let (mut view, mut order) = (View::new(self.layout.shape()), Vec::new());
        for (along, &len) in alongs.iter().zip(layout.shape()) {
            match *along {
                Along::Stretch => view.stretch(len),
                Along::Axis(axis) => {
                    view.push(axis, Positions::all(len));
                    order.push(axis);
                }
                Along::Keyed(..) => return None,
            }
        }
        if layout.count() == self.node.count && order.is_sorted() && !self.node.is_atom {
            return Some(self.with_layout(layout));
        }
        self.view(view, layout, None)
    }

    fn along(self, axis: usize, positions: Positions<'static>, glyph: Option<char>) -> Option<Self> {
        let layout = self.layout.with_axis(axis, select_axis(&self.layout.axis(axis), &positions).ok()?);
        let view = View::along(self.layout.shape(), axis, positions);
        self.view(view, layout, glyph)
    }

    fn view(self, view: View, layout: Layout, glyph: Option<char>) -> Option<Self> {
        let (own, repeats) = (self.node.facts(), layout.count() > self.node.count);
        let facts = Facts {
            repeats: own.repeats || repeats,
            cost: if repeats { 0 } else { own.cost },
            calls: own.calls.saturating_add(glyph.is_some().into()),
            depth: own.depth + 1,
            ..own
        };
        let (of, site) = (Type::strong(self.node.of.kind), self.node.site);
        Self::new(layout, Op::View(Rc::new(view), self.node), of, glyph, site, facts)
    }
}
