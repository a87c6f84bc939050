//! Primitives on tracked values: which of them only move items, and how their shadows follow.

use burin_array::{Array, Context, Layout, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_primitives::{Fixed, Options};

use crate::Interpreter;
use crate::track::{self, Tracker};

/// How a primitive's result comes from its arguments.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It rearranges every item of the right argument.
    Permutes,
    /// It takes items of the right argument, and may leave some out.
    Selects,
    /// As `Selects`, but the items themselves decide which.
    SelectsByValue,
    /// It moves the items of the right argument, but isn't one that can be written through.
    Restructures,
    /// It moves the items of both arguments.
    Joins,
    Computes,
}

fn role(primitive: Primitive, dyadic: bool) -> Role {
    match (dyadic, primitive.glyph()) {
        (_, '⌽' | '⊖') | (false, '⍉' | ',' | '⍪' | '∊' | '↕') => Role::Permutes,
        (_, '↑') | (true, '↓' | '#' | '⍴' | '⍉' | '⊃' | '⌷' | '⊂' | '⊆' | '↕') => Role::Selects,
        (false, '<' | '>' | '∪' | '∩') => Role::SelectsByValue,
        (_, ':') | (false, '⊃' | '↓' | '⊂' | '⊆') => Role::Restructures,
        (true, ',' | '⍪') => Role::Joins,
        _ => Role::Computes,
    }
}

impl Interpreter {
    pub(crate) fn tracked_primitive(
        &mut self,
        p: Primitive,
        x: Option<Value>,
        y: Value,
        options: &Options,
    ) -> Result<Value> {
        let (x, y) = (x.map(|x| self.levels.live(x)), self.levels.live(y));
        let Some(level) = track::newest(x.iter().chain([&y])) else { return self.primitive(p, x, y, options) };
        let role = role(p, x.is_some());
        x.iter().filter(|_| p == Primitive::UpDownArrow).try_for_each(|options| self.check_fill(options))?;
        match (p, &x) {
            (Primitive::LeftTack, Some(x)) => return Ok(x.clone()),
            (Primitive::LeftTack | Primitive::RightTack, _) | (Primitive::Squad, None) => return Ok(y),
            _ => {}
        }
        match (self.levels.get_mut(level), role) {
            (Some(Tracker::Positions(_)), Role::Restructures | Role::Joins | Role::Computes) => {
                return self.primitive(p, x.map(|x| track::split(x, level).0), track::split(y, level).0, options);
            }
            (Some(Tracker::Positions(positions)), _) => positions.may_have_dropped |= role != Role::Permutes,
            (_, Role::Computes) => return self.differentiate_primitive(level, p, x, y, options),
            _ => {}
        }
        move_items(&self.cx, p, x, y, options)
    }

    pub(crate) fn tracked_inverse(&mut self, p: Primitive, fixed: Fixed, y: Value, options: &Options) -> Result<Value> {
        let (x, is_left) = match &fixed {
            Fixed::None => (None, true),
            Fixed::Left(x) => (Some(x.clone()), true),
            Fixed::Right(x) => (Some(x.clone()), false),
        };
        let fix = |x: Option<Value>| x.map_or(Fixed::None, if is_left { Fixed::Left } else { Fixed::Right });
        let moves = role(p, x.is_some()) != Role::Computes || (x.is_none() && "⊢⊣⌷".contains(p.glyph()));
        if !moves && self.is_differentiated(x.iter().chain([&y])) {
            return self.differentiate_inverse(p, fixed, y, options);
        }
        let cx = &self.cx;
        let invert = |x, y, options: &Options| burin_primitives::invert(cx, p, fix(x), y, options);
        if !moves {
            return invert(x.map(|x| x.plain().clone()), y.plain().clone(), options);
        }
        if role(p, x.is_some()) == Role::Joins {
            // This inverse checks the items that it drops, which a shadow doesn't have.
            let kept = invert(x.map(|x| x.plain().clone()), y.plain().clone(), options)?;
            let lengths = kept.shape().iter().map(|&len| if is_left { -(len as i64) } else { len as i64 });
            return self.dyad(Array::vector(lengths.collect()).into(), Primitive::UpArrow, y);
        }
        follow(x, y, options, &invert)
    }
}

/// Calls a primitive on tracked values, if it is one that only moves items.
pub fn moved(cx: &Context, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Option<Result<Value>> {
    (role(p, x.is_some()) != Role::Computes).then(|| move_items(cx, p, x, y, options))
}

fn move_items(cx: &Context, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Result<Value> {
    match (role(p, x.is_some()), x) {
        (Role::SelectsByValue, _) => select_by_value(cx, p, y, options),
        (Role::Joins, Some(x)) => track::rearrange(vec![x, y], &|mut both| {
            let y = both.swap_remove(1);
            burin_primitives::call(cx, p, both.pop(), y, options)
        }),
        (_, x) => follow(x, y, options, &|x, y, options| burin_primitives::call(cx, p, x, y, options)),
    }
}

type Structural<'a> = &'a dyn Fn(Option<Value>, Value, &Options) -> Result<Value>;

/// Calls a structural function on a value and its shadows. The left argument only says what to do.
pub fn follow(x: Option<Value>, y: Value, options: &Options, call: Structural) -> Result<Value> {
    let x = x.map(|x| x.plain().clone());
    let on_values = |mut values: Vec<Value>| call(x.clone(), values.swap_remove(0), options);
    let on_shadows = |mut shadows: Vec<Value>| {
        let fill = options.fill.as_ref().map(|fill| track::shadow_of(fill, 0)).transpose()?;
        let shadow = shadows.swap_remove(0);
        let moved =
            call(x.clone().map(with_shadow_fill).transpose()?, shadow.clone(), &Options { fill, ..options.clone() })?;
        // A result that is the argument itself would be taken for that item whole, and not for a selection from it.
        Ok(match (moved, shadow) {
            (Value::Array(moved), Value::Array(shadow)) if moved.is(&shadow) => {
                moved.with_layout(shadow.layout().clone()).into()
            }
            (moved, _) => moved,
        })
    };
    track::rearrange_apart(vec![y], &on_values, &on_shadows)
}

/// The options of a window, with padding in place of any fill that they choose.
fn with_shadow_fill(mut spec: Value) -> Result<Value> {
    if let Value::Array(record) = &mut spec
        && let Some(at) = record.layout().keys(0).and_then(|keys| keys.position("fill"))
        && record.field("size").is_some()
    {
        record.set(at, track::shadow_of(&record.item(at), 0)?)?;
    }
    Ok(spec)
}

/// Finds from the plain value which major cells a sort or a set function takes, and takes those.
fn select_by_value(cx: &Context, primitive: Primitive, y: Value, options: &Options) -> Result<Value> {
    let call = |primitive, x, y| burin_primitives::call(cx, primitive, x, y, &Options::default());
    let y =
        if y.rank() == 0 && "∪∩".contains(primitive.glyph()) { track::reshape(y, &Layout::vector(1))? } else { y };
    let unkeyed = call(Primitive::Colon, None, y.plain().clone())?;
    let positions = match primitive {
        Primitive::LessThan => call(Primitive::DeltaStile, None, unkeyed)?,
        Primitive::GreaterThan => call(Primitive::DelStile, None, unkeyed)?,
        _ => call(Primitive::Iota, Some(unkeyed.clone()), call(primitive, None, unkeyed)?)?,
    };
    let positions = track::reshape(positions.clone(), &Layout::plain(positions.shape()))?;
    let selectors = Array::list(vec![positions])?.into();
    follow(Some(selectors), y, options, &|x, y, _| call(Primitive::Squad, x, y))
}
