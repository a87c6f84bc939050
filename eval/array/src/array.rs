//! An array: a layout, a kind and its items.
//!
//! Storage is canonical. Items that could share a uniform kind always do, so `Mixed` means that they can't.

use std::ops::Range;
use std::rc::Rc;

use burin_eval_core::Result;
use burin_layout::{Axis, Keys, Kind, Label, Layout};

use crate::placing::{Summary, uniform};
use crate::{Context, Data, FILL, Function, Item, Value, limits, repeated_key, with_buffer};

/// Clones share everything, and writes copy what is shared.
#[derive(Clone, Debug)]
pub struct Array(pub(crate) Rc<Parts>);

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub layout: Layout,
    pub kind: Kind,
    pub data: Data,
    pub summary: Summary,
    pub extras: Option<Box<Extras>>,
}

/// What few arrays have. It is kept apart, since a nested array may hold millions of small ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// Held by an empty mixed array alone: any other finds its prototype from its kind or its first item.
    prototype: Option<Value>,
    /// The function that gives the array's rich display, such as a picture.
    pub renderer: Option<Function>,
}

impl Array {
    /// An array of uniform items, whose kind follows from their type.
    #[inline]
    pub fn new<T: Item + Copy>(layout: Layout, items: Vec<T>) -> Self {
        Self::uniform(layout, T::KIND, items.into())
    }

    #[inline]
    pub fn vector<T: Item + Copy>(items: Vec<T>) -> Self {
        Self::new(Layout::vector(items.len()), items)
    }

    /// An array of a uniform kind, from data that is stored, wrapped and rounded as that kind requires.
    #[inline]
    pub fn uniform(layout: Layout, kind: Kind, data: Data) -> Self {
        debug_assert!(layout.count() == data.len() && !matches!(data, Data::Mixed(_)));
        Self(Rc::new(Parts { layout, kind, data, summary: Summary::FLAT, extras: None }))
    }

    /// Places items. Booleans, integers and approximate numbers stay apart, but widths unify. No items give floats.
    pub fn from_items(layout: Layout, mut items: Vec<Value>) -> Result<Self> {
        debug_assert_eq!(layout.count(), items.len());
        limits::check_rank(layout.rank())?;
        if items.is_empty() {
            return Self::empty(layout, Value::zero(Kind::F64));
        }
        if let Some((kind, data)) = uniform(&items)? {
            return Ok(Self::uniform(layout, kind, data));
        }
        for item in items.iter_mut().filter(|item| item.type_of().weak) {
            *item = item.clone().strong();
        }
        let summary = Summary::of(&items)?;
        Ok(Self::mixed(layout, items, summary))
    }

    fn mixed(layout: Layout, items: Vec<Value>, summary: Summary) -> Self {
        Self(Rc::new(Parts { layout, kind: Kind::Mixed, data: items.into(), summary, extras: None }))
    }

    /// A vector of placed items.
    pub fn list(items: Vec<Value>) -> Result<Self> {
        Self::from_items(Layout::vector(items.len()), items)
    }

    pub fn scalar(item: Value) -> Result<Self> {
        Self::from_items(Layout::scalar(), vec![item])
    }

    /// A vector with a key for each item.
    pub fn record<K: Into<Label>>(fields: impl IntoIterator<Item = (K, Value)>) -> Result<Self> {
        let (keys, items): (Vec<_>, _) = fields.into_iter().map(|(key, item)| (Some(key.into()), item)).unzip();
        Self::from_items(Axis::keyed(Keys::new(keys).map_err(repeated_key)?).into(), items)
    }

    /// An array with no items, whose prototype is `sample` made blank.
    pub fn empty(layout: Layout, sample: Value) -> Result<Self> {
        debug_assert_eq!(layout.count(), 0);
        limits::check_rank(layout.rank())?;
        if sample.is_atom() && sample.kind().class().is_some() {
            return Ok(Self::uniform(layout, sample.kind(), Data::empty(sample.kind(), 0, 0)));
        }
        let summary = Summary { functions: 0, ..Summary::of(std::slice::from_ref(&sample))? };
        let mut empty = Self::mixed(layout, Vec::new(), summary);
        Rc::make_mut(&mut empty.0).extras.get_or_insert_default().prototype = Some(sample.blank()?);
        Ok(empty)
    }

    /// An array with the same item everywhere.
    pub fn filled(layout: Layout, item: Value) -> Result<Self> {
        fn repeat<T: Item>(one: &[T], count: usize) -> Result<Data> {
            Ok(limits::collect(std::iter::repeat_n(one[0].clone(), count))?.into())
        }
        let (one, count) = (Self::scalar(item)?, layout.count());
        let data = with_buffer!(one.data(), item => repeat(item, count)?);
        one.with_data(layout, data)
    }

    /// An array of items that were all taken from this one, in the same storage. It inherits kind and prototype.
    pub fn with_data(&self, layout: Layout, data: Data) -> Result<Self> {
        limits::check_rank(layout.rank())?;
        match data {
            Data::Mixed(items) if items.is_empty() => Self::empty(layout, self.prototype()?),
            Data::Mixed(items) => {
                let items = items.into_unshared().or_else(|items| limits::collect(items.iter().cloned()))?;
                Self::from_items(layout, items)
            }
            data => Ok(Self::uniform(layout, self.kind(), data)),
        }
    }

    /// The same items under another layout with the same count.
    pub fn with_layout(mut self, layout: Layout) -> Self {
        debug_assert_eq!(layout.count(), self.len());
        Rc::make_mut(&mut self.0).layout = layout;
        self
    }

    /// The same array with a function that gives its rich display, or with none. Writes in place keep it.
    pub fn with_renderer(mut self, renderer: Option<Function>) -> Self {
        let parts = Rc::make_mut(&mut self.0);
        // A renderer can hold arrays, so it counts towards the depth that is limited.
        parts.summary.nesting = parts.summary.nesting.max(renderer.as_ref().map_or(0, |it| it.depth() as u16));
        if renderer.is_some() || parts.extras.is_some() {
            parts.extras.get_or_insert_default().renderer = renderer;
        }
        self
    }

    #[inline]
    pub fn renderer(&self) -> Option<&Function> {
        self.0.extras.as_ref()?.renderer.as_ref()
    }

    /// The items in a range of row-major positions.
    pub fn slice(&self, layout: Layout, range: Range<usize>) -> Result<Self> {
        self.with_data(layout, self.data().slice(range)?)
    }

    /// A vector with the items in each range as a vector. The ranges rise. Short neighbours share one copy of their
    /// items, which saves making one for each, and is small enough that keeping one of them alive costs little.
    pub fn pieces(&self, cx: &Context, ranges: impl ExactSizeIterator<Item = Range<usize>>) -> Result<Self> {
        const SHARED: usize = 512;
        let (mut start, mut shared) = (0, self.data().slice(0..0)?);
        let pieces = limits::try_collect(ranges.map(|range| {
            let layout = Layout::vector(range.len());
            if self.kind() == Kind::Mixed || range.len() > SHARED / 4 {
                return cx.interrupt.check().and_then(|()| self.slice(layout, range)).map(Value::from);
            }
            if range.end > start + shared.len() {
                cx.interrupt.check()?;
                (start, shared) = (range.start, self.data().slice(range.start..self.len().min(range.start + SHARED))?);
            }
            let data = with_buffer!(&shared, items => Item::wrap(items.share(range.start - start..range.end - start)));
            Ok(Self::uniform(layout, self.kind(), data).into())
        }))?;
        match pieces.first().filter(|_| self.kind() != Kind::Mixed) {
            // Simple vectors are all alike, so there is no need to look at each again.
            Some(first) => Summary::FLAT.with(first).map(|it| Self::mixed(Layout::vector(pieces.len()), pieces, it)),
            None => Self::list(pieces),
        }
    }

    /// The items at row-major positions, with the prototype wherever a position is [`FILL`].
    pub fn select(&self, layout: Layout, positions: &[usize]) -> Result<Self> {
        fn select<T: Item>(items: &[T], positions: &[usize], fill: &Value) -> Result<Data> {
            let fill = T::from_value(fill);
            Ok(limits::collect(positions.iter().map(|&at| items.get(at).unwrap_or(&fill).clone()))?.into())
        }
        let needs_prototype = self.kind() != Kind::Mixed || positions.contains(&FILL);
        let fill = if needs_prototype { self.prototype()? } else { Value::Bool(false) };
        self.with_data(layout, with_buffer!(self.data(), items => select(items, positions, &fill)?))
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.0.layout.shape()
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.0.layout.rank()
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    #[inline]
    pub fn data(&self) -> &Data {
        &self.0.data
    }

    /// The data, still unshared if this was its only array.
    pub fn into_data(self) -> Data {
        Rc::try_unwrap(self.0).map_or_else(|parts| parts.data.clone(), |parts| parts.data)
    }

    /// The items, if they are stored as `T`.
    #[inline]
    pub fn as_slice<T: Item>(&self) -> Option<&[T]> {
        T::buffer(self.data()).map(|buffer| &**buffer)
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.data.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at a position in row-major order. A complex item stays complex: see [`Array::atom`].
    #[inline]
    pub fn item(&self, at: usize) -> Value {
        with_buffer!(self.data(), items => items[at].to_value(self.kind()))
    }

    /// The item as a program receives it. Under dynamic kinds a complex item with no imaginary part is real.
    #[inline]
    pub fn atom(&self, at: usize, numerics: &crate::Numerics) -> Value {
        match self.item(at) {
            Value::Complex(z, of) => Value::complex(*z, of, numerics),
            item => item,
        }
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|at| self.item(at))
    }

    /// The item of a vector that has this key.
    pub fn field(&self, key: &str) -> Option<Value> {
        let at = self.layout().keys(0).filter(|_| self.rank() == 1)?.position(key)?;
        Some(self.item(at))
    }

    /// The fill: the first item made blank, or what an empty array remembers of one.
    pub fn prototype(&self) -> Result<Value> {
        match (self.0.extras.as_ref().and_then(|it| it.prototype.as_ref()), self.data()) {
            (Some(prototype), _) => Ok(prototype.clone()),
            (None, Data::Mixed(items)) => items[0].blank(),
            (None, _) => Ok(Value::zero(self.kind())),
        }
    }

    /// Whether a function is a direct item, which makes the array callable.
    #[inline]
    pub fn is_callable(&self) -> bool {
        self.0.summary.functions > 0
    }

    /// False only if there is no function at any depth, in the prototype either.
    #[inline]
    pub fn may_hold_functions(&self) -> bool {
        self.0.summary.deep_functions
    }

    /// See [`Value::nesting`].
    #[inline]
    pub fn nesting(&self) -> usize {
        self.0.summary.nesting.into()
    }

    /// A number that no other array has while this one lives, and that its clones share.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// Whether both are clones of one array, and so certain to match.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
