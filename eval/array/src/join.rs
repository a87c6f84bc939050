//! Joining arrays end to end. Unlike placing, it widens Booleans to integers, and integers to floats.

use std::borrow::Cow;
use std::mem::discriminant;
use std::rc::Rc;

use burin_eval_core::{Result, bail};
use burin_layout::{Kind, Layout, Type};

use crate::placing::{Summary, store};
use crate::{Array, Context, Data, Item, Value, limits, parallel, repeated_key, with_buffer};

/// Each of `rows` rows of the result takes the next `width` items of each part in turn. A unit repeats.
pub fn join(cx: &Context, layout: Layout, parts: &[(&Value, usize)], rows: usize) -> Result<Array> {
    limits::check_layout(&layout)?;
    if layout.count() == 0 {
        return Array::empty(layout, parts[0].0.prototype()?);
    }
    let storage = Storage::of(parts.iter().filter(|(_, width)| *width > 0).map(|(part, _)| *part))?;
    storage.build(cx, layout, parts, rows)
}

/// The kind that joining some values gives. None of them is empty.
pub fn joined_kind<'a>(parts: impl Iterator<Item = &'a Value>) -> Result<Kind> {
    Ok(Storage::of(parts)?.kind)
}

impl Array {
    /// The same numbers in a kind that joining them has chosen.
    pub fn widened(&self, cx: &Context, kind: Kind) -> Result<Self> {
        let (least, most) = self.data().bounds().unwrap_or_default();
        Storage { kind, least, most }.convert(cx, self)
    }

    /// A copy in wider storage, if this array's integers are stored too narrowly to sit beside the item.
    pub(crate) fn widened_for(&self, cx: &Context, item: &Value) -> Result<Option<Self>> {
        match (item, self.data().bounds()) {
            (&Value::Int(value, _), Some((least, most))) if !(least..=most).contains(&value) => {
                Storage { kind: self.kind(), least: least.min(value), most: most.max(value) }
                    .convert(cx, self)
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Joins the items of `more` to the end in place, as positions with these keys on the first axis. Returns false,
    /// having changed nothing, if that would need a copy anyway.
    pub fn extend(&mut self, more: &Value, added: &burin_layout::Axis) -> Result<bool> {
        let shared = Rc::strong_count(&self.0) > 1 || with_buffer!(self.data(), items => items.is_shared());
        if shared || self.is_empty() || more.size() == 0 {
            return Ok(false);
        }
        let storage = Storage::of([&self.clone().into(), more].into_iter())?;
        if storage.kind != self.kind() || storage.variant() != discriminant(self.data()) {
            return Ok(false);
        }
        let key = |at| added.keys.as_ref().and_then(|keys| keys.get(at));
        if let Some(own) = self.layout().keys(0)
            && let Some(key) = (0..added.len).filter_map(key).find(|key| own.position(key).is_some())
        {
            return Err(repeated_key(key.clone()));
        }
        let parts = Rc::make_mut(&mut self.0);
        let summary = match storage.kind {
            Kind::Mixed => more.items().try_fold(parts.summary, |summary, item| Summary::with(summary, &item))?,
            _ => parts.summary,
        };
        with_buffer!(&mut parts.data, items => items.extend(more.items().map(|item| store(&item, storage.kind)))?);
        parts.summary = summary;
        (0..added.len).try_for_each(|at| parts.layout.push(0, key(at).cloned())).map_err(repeated_key)?;
        Ok(true)
    }
}

/// A kind, and the range that its storage must hold if it is an ordinary integer.
struct Storage {
    kind: Kind,
    least: i64,
    most: i64,
}

impl Storage {
    #[inline]
    fn of<'a>(parts: impl Iterator<Item = &'a Value>) -> Result<Self> {
        let (mut joined, mut least, mut most) = (None::<Type>, 0, 0);
        for part in parts {
            let of = part.type_of();
            let apart = joined.is_some_and(|joined| joined.kind.is_number() != of.kind.is_number());
            if apart || of.kind.class().is_none() {
                return Ok(Self { kind: Kind::Mixed, least, most });
            }
            joined = Some(joined.filter(|&joined| joined != of).map_or(of, |joined| joined.promote(of)));
            let (low, high) = match part {
                Value::Int(value, _) => (*value, *value),
                Value::Array(array) => array.data().bounds().unwrap_or_default(),
                _ => (0, 0),
            };
            (least, most) = (least.min(low), most.max(high));
        }
        let kind = joined.map_or(Kind::Mixed, |joined| joined.kind);
        if let Some(value) = [least, most].into_iter().find(|&value| !kind.holds(value)) {
            bail!(Domain, "{} doesn't fit the fixed width of the integers that it joins", Value::int(value).describe());
        }
        Ok(Self { kind, least, most })
    }

    fn variant(&self) -> std::mem::Discriminant<Data> {
        discriminant(&Data::empty(self.kind, self.least, self.most))
    }

    fn convert(&self, cx: &Context, array: &Array) -> Result<Array> {
        if array.is_empty() {
            return Array::empty(array.layout().clone(), Value::zero(self.kind));
        }
        self.build(cx, array.layout().clone(), &[(&array.clone().into(), array.len())], 1)
    }

    fn build(&self, cx: &Context, layout: Layout, parts: &[(&Value, usize)], rows: usize) -> Result<Array> {
        let mut data = Data::empty(self.kind, self.least, self.most);
        with_buffer!(&mut data, items => *items = interleave(cx, self.kind, parts, rows, layout.count())?.into());
        match data {
            Data::Mixed(items) => Array::from_items(layout, items.into_unshared().unwrap_or_default()),
            data => Ok(Array::uniform(layout, self.kind, data)),
        }
    }
}

fn interleave<T: Item>(
    cx: &Context,
    kind: Kind,
    parts: &[(&Value, usize)],
    rows: usize,
    count: usize,
) -> Result<Vec<T>> {
    let mut out = limits::allocate::<T>(count)?;
    if rows == 1 {
        parts.iter().try_for_each(|&(part, width)| append(cx, &mut out, kind, part, width))?;
        return Ok(out);
    }
    // Rows may be short, so each part is converted first, and a row is only copied. A unit has one row for all.
    let mut sources = Vec::new();
    for &(part, width) in parts {
        let step = if part.rank() == 0 { 0 } else { width };
        let mut items = stored::<T>(part, kind).map_or(Cow::Owned(Vec::new()), Cow::Borrowed);
        if let Cow::Owned(items) = &mut items {
            limits::reserve(items, width.max(step * rows))?;
            append(cx, items, kind, part, width.max(step * rows))?;
        }
        sources.push((items, width, step));
    }
    for row in 0..rows {
        cx.interrupt.check()?;
        for (items, width, step) in &sources {
            match &items[row * step..][..*width] {
                [item] => out.push(item.clone()),
                run => out.extend_from_slice(run),
            }
        }
    }
    Ok(out)
}

/// The items of an array with an axis, if they need no conversion.
fn stored<T: Item>(part: &Value, kind: Kind) -> Option<&[T]> {
    part.as_array().filter(|array| array.rank() > 0 && (array.kind() == kind || kind.is_exact()))?.as_slice()
}

/// Appends `len` items of a part, or as many copies of a unit.
fn append<T: Item>(cx: &Context, out: &mut Vec<T>, kind: Kind, part: &Value, len: usize) -> Result<()> {
    /// Widening to integers or 64-bit floats is common enough to repay loops of its own.
    fn widen<S: Item, T: Item>(items: &[S], from: Kind, out: &mut Vec<T>) {
        out.extend(items.iter().map(|item| T::from_value(&item.to_value(from))));
    }
    for range in parallel::pieces(cx, len) {
        let (range, from) = (range?, part.kind());
        let widens = matches!(T::KIND, Kind::Int | Kind::F64);
        match (stored(part, kind), part.as_array().filter(|array| array.rank() > 0).map(Array::data)) {
            (Some(items), _) => out.extend_from_slice(&items[range]),
            (_, None) => out.resize(out.len() + range.len(), store(&part.item(0), kind)),
            (_, Some(Data::Bool(items))) if widens => widen(&items[range], from, out),
            (_, Some(Data::U8(items))) if widens => widen(&items[range], from, out),
            (_, Some(Data::I16(items))) if widens => widen(&items[range], from, out),
            (_, Some(Data::I32(items))) if widens => widen(&items[range], from, out),
            (_, Some(Data::I64(items))) if widens => widen(&items[range], from, out),
            (_, Some(Data::F32(items))) if widens => widen(&items[range], from, out),
            _ => out.extend(range.map(|at| store(&part.item(at), kind))),
        }
    }
    Ok(())
}
