//! Joining arrays end to end. Unlike placing, it widens Booleans to integers, and integers to floats.

use std::mem::discriminant;
use std::rc::Rc;

use burin_eval_core::{Result, bail};
use burin_layout::{Kind, Layout, Type};

use crate::placing::{Summary, store};
use crate::{Array, Context, Data, Item, Value, limits, repeated_key, with_buffer};

/// Each of `rows` rows of the result takes the next `width` items of each part in turn. A unit repeats.
pub fn join(cx: &Context, layout: Layout, parts: &[(&Value, usize)], rows: usize) -> Result<Array> {
    limits::check_layout(&layout)?;
    if layout.count() == 0 {
        return Array::empty(layout, parts[0].0.prototype()?);
    }
    let storage = Storage::of(parts.iter().filter(|(_, width)| *width > 0).map(|(part, _)| *part))?;
    storage.build(layout, parts, rows, Some(cx))
}

/// The kind that joining some values gives. None of them is empty.
pub fn joined_kind<'a>(parts: impl Iterator<Item = &'a Value>) -> Result<Kind> {
    Ok(Storage::of(parts)?.kind)
}

impl Array {
    /// The same numbers in a kind that joining them has chosen.
    pub fn widened(&self, kind: Kind) -> Result<Self> {
        let (least, most) = self.data().bounds().unwrap_or_default();
        Storage { kind, least, most }.convert(self)
    }

    /// A copy in wider storage, if this array's integers are stored too narrowly to sit beside the item.
    pub(crate) fn widened_for(&self, item: &Value) -> Result<Option<Self>> {
        match (item, self.data().bounds()) {
            (&Value::Int(value, _), Some((least, most))) if !(least..=most).contains(&value) => {
                Storage { kind: self.kind(), least: least.min(value), most: most.max(value) }.convert(self).map(Some)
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

    fn convert(&self, array: &Array) -> Result<Array> {
        if array.is_empty() {
            return Array::empty(array.layout().clone(), Value::zero(self.kind));
        }
        self.build(array.layout().clone(), &[(&array.clone().into(), array.len())], 1, None)
    }

    fn build(&self, layout: Layout, parts: &[(&Value, usize)], rows: usize, cx: Option<&Context>) -> Result<Array> {
        let mut data = Data::empty(self.kind, self.least, self.most);
        with_buffer!(&mut data, items => *items = interleave(cx, self.kind, parts, rows, layout.count())?.into());
        match data {
            Data::Mixed(items) => Array::from_items(layout, items.into_unshared().unwrap_or_default()),
            data => Ok(Array::uniform(layout, self.kind, data)),
        }
    }
}

/// The most items copied between polls of the interrupt.
const STRETCH: usize = 1 << 20;

fn interleave<T: Item>(
    cx: Option<&Context>,
    kind: Kind,
    parts: &[(&Value, usize)],
    rows: usize,
    count: usize,
) -> Result<Vec<T>> {
    let mut out = limits::allocate::<T>(count)?;
    for row in 0..rows {
        for &(part, width) in parts {
            for from in (0..width).step_by(STRETCH) {
                cx.map_or(Ok(()), |cx| cx.interrupt.check())?;
                let range = row * width + from..row * width + width.min(from + STRETCH);
                let Some(array) = part.as_array().filter(|array| array.rank() > 0) else {
                    out.resize(out.len() + range.len(), store(&part.item(0), kind));
                    continue;
                };
                match (array.as_slice::<T>(), array.data()) {
                    (Some(items), _) if array.kind() == kind || kind.is_exact() => out.extend_from_slice(&items[range]),
                    (_, Data::Bool(items)) => convert(&items[range], array.kind(), kind, &mut out),
                    (_, Data::U8(items)) => convert(&items[range], array.kind(), kind, &mut out),
                    (_, Data::I16(items)) => convert(&items[range], array.kind(), kind, &mut out),
                    (_, Data::I32(items)) => convert(&items[range], array.kind(), kind, &mut out),
                    _ => out.extend(range.map(|at| store(&array.item(at), kind))),
                }
            }
        }
    }
    Ok(out)
}

/// Narrow integers are widened so often that they repay a loop of their own.
fn convert<S: Item, T: Item>(items: &[S], from: Kind, to: Kind, out: &mut Vec<T>) {
    out.extend(items.iter().map(|item| store(&item.to_value(from), to)));
}
