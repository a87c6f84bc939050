//! Changing an array in place. Every write copies first whatever is shared, and fails before it changes anything.

use std::mem::discriminant;
use std::rc::Rc;

use burin_eval_core::{Result, bail};
use burin_layout::{Kind, Label, Layout, Type};

use crate::placing::{Summary, class, store, uniform};
use crate::{Array, Buffer, Data, FILL, Item, Value, limits, repeated_key, with_buffer};

impl Array {
    /// Stores one item at a position in row-major order.
    #[inline]
    pub fn set(&mut self, at: usize, item: Value) -> Result<()> {
        self.admit(&item)?;
        let parts = Rc::make_mut(&mut self.0);
        let Data::Mixed(items) = &mut parts.data else {
            with_buffer!(&mut parts.data, items => items.make_mut()?[at] = store(&item, parts.kind));
            return Ok(());
        };
        let summary = parts.summary.with(&item)?;
        let old = std::mem::replace(&mut items.make_mut()?[at], item.strong());
        parts.summary = Summary { functions: summary.functions - matches!(old, Value::Function(_)) as u32, ..summary };
        self.settle(at)
    }

    /// Stores the items of `values` at row-major positions, or its only item at all of them. [`FILL`] is skipped.
    pub fn scatter(&mut self, positions: &[usize], values: &Value) -> Result<()> {
        fn copy<T: Item>(items: &mut Buffer<T>, positions: &[usize], values: &Array) -> Result<()> {
            let (items, values) = (items.make_mut()?, values.as_slice::<T>().unwrap_or_default());
            // FILL is beyond every array.
            let mut store = |at: usize, value: &T| items.get_mut(at).into_iter().for_each(|it| it.clone_from(value));
            match values {
                [value] => positions.iter().for_each(|&at| store(at, value)),
                _ => positions.iter().zip(values).for_each(|(&at, value)| store(at, value)),
            }
            Ok(())
        }
        if positions.iter().all(|&at| at == FILL) {
            return Ok(());
        }
        if let (true, Value::Array(values)) = (values.kind() == self.kind() && self.kind() != Kind::Mixed, values)
            && discriminant(values.data()) == discriminant(self.data())
        {
            return with_buffer!(&mut Rc::make_mut(&mut self.0).data, items => copy(items, positions, values));
        }
        // Nesting is the one way for a later item to fail after an earlier one is stored.
        limits::check_depth(values.nesting())?;
        let single = (values.size() == 1).then(|| values.item(0));
        if let (Some(item), Some(&first)) = (&single, positions.iter().find(|&&at| at != FILL))
            && class(item).is_some_and(|it| Some(it) == self.kind().class())
        {
            self.set(first, item.clone())?;
            let stored = self.slice(Layout::vector(1), first..first + 1)?;
            return with_buffer!(&mut Rc::make_mut(&mut self.0).data, items => copy(items, positions, &stored));
        }
        for (index, &at) in positions.iter().enumerate().filter(|(_, at)| **at != FILL) {
            self.set(at, single.clone().unwrap_or_else(|| values.item(index)))?;
        }
        Ok(())
    }

    /// Places one more item at the end of a vector.
    pub fn push(&mut self, key: Option<Label>, item: Value) -> Result<()> {
        debug_assert_eq!(self.rank(), 1);
        let mut layout = self.is_empty().then(|| self.layout().clone());
        if let Some(layout) = &mut layout {
            layout.push(0, key).map_err(repeated_key)?;
            *self = Self::from_items(layout.clone(), vec![item])?;
            return Ok(());
        }
        if let Some(key) = key.clone().filter(|key| self.field(key).is_some()) {
            return Err(repeated_key(key));
        }
        self.admit(&item)?;
        let parts = Rc::make_mut(&mut self.0);
        let summary = parts.summary.with(&item)?;
        with_buffer!(&mut parts.data, items => items.extend([store(&item, parts.kind)].into_iter())?);
        parts.summary = summary;
        parts.layout.push(0, key).map_err(repeated_key)
    }

    /// Changes the item at a position. A nested array is lent, not cloned, so that a write to it can be in place too.
    pub fn update<R>(&mut self, at: usize, change: impl FnOnce(&mut Value) -> Result<R>) -> Result<R> {
        let mut item = match &mut Rc::make_mut(&mut self.0).data {
            Data::Mixed(items) if !items[at].is_atom() => {
                std::mem::replace(&mut items.make_mut()?[at], Value::Char(' '))
            }
            _ => self.item(at),
        };
        let outcome = change(&mut item);
        self.set(at, item)?;
        outcome
    }

    /// The storage of a uniform array, for writing items of its kind. Ordinary integers first get room for any value.
    pub fn widest_data_mut(&mut self) -> Result<&mut Data> {
        if self.kind() == Kind::Int {
            self.admit(&Value::int(i64::MAX))?;
        }
        Ok(&mut Rc::make_mut(&mut self.0).data)
    }

    /// Widens the kind or the storage until it can hold the item. The array may be left mixed for it to arrive.
    #[inline]
    fn admit(&mut self, item: &Value) -> Result<()> {
        let kind = self.kind();
        if kind == Kind::Mixed {
            return Ok(());
        }
        if class(item) != kind.class() {
            limits::check_depth(item.nesting() + 1)?;
            return self.convert(Kind::Mixed, Data::empty(Kind::Mixed, 0, 0));
        }
        let wanted = if item.kind() == kind { kind } else { Type::strong(kind).promote(item.type_of()).kind };
        match (item, self.data().bounds()) {
            (&Value::Int(value, _), _) if !wanted.holds(value) => {
                bail!(Domain, "{value} doesn't fit the fixed width of the array's integers")
            }
            (&Value::Int(value, _), Some((least, most))) if wanted != kind || !(least..=most).contains(&value) => {
                self.convert(wanted, Data::empty(wanted, least.min(value), most.max(value)))
            }
            _ if wanted != kind => self.convert(wanted, Data::empty(wanted, 0, 0)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn convert(&mut self, kind: Kind, mut data: Data) -> Result<()> {
        with_buffer!(&mut data, items => items.extend(self.items().map(|item| store(&item, kind)))?);
        let parts = Rc::make_mut(&mut self.0);
        (parts.kind, parts.data) = (kind, data);
        Ok(())
    }

    /// Makes a mixed array uniform if the write at `at` removed its last odd item.
    fn settle(&mut self, at: usize) -> Result<()> {
        let Some(items) = self.as_slice::<Value>() else { return Ok(()) };
        // Comparing with the ends and the neighbours first keeps a loop of writes linear.
        let last = items.len() - 1;
        let differs = |other: usize| class(&items[other]) != class(&items[at]);
        if [0, last, at.saturating_sub(1), last.min(at + 1)].into_iter().any(differs) {
            return Ok(());
        }
        if let Some((kind, data)) = uniform(items)? {
            let parts = Rc::make_mut(&mut self.0);
            let renderer = parts.extras.take().and_then(|it| it.renderer);
            *self = Self::uniform(std::mem::take(&mut parts.layout), kind, data).with_renderer(renderer);
        }
        Ok(())
    }
}
