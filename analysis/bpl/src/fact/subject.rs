//! What is known about a number, character or array.

use std::sync::Arc;

use burin_analysis_core::File;
use burin_layout::{Keys, Label, Layout};

use super::Fact;

/// The most items that are tracked one by one, unless they have keys.
const MAX_ITEMS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    /// `None` if even the rank is unknown.
    pub axes: Option<Vec<Axis>>,
    /// Whether it is certainly an atom. Otherwise a subject with no axes may be an atom or a scalar.
    pub is_atom: bool,
    pub kind: Kind,
    pub(crate) content: Content,
    /// The file that it is the record of, if it came from `•load`.
    pub module: Option<File>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axis {
    pub len: Option<usize>,
    /// `None` if the axis may have a name or keys that aren't known.
    pub labels: Option<Labels>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    pub name: Option<Label>,
    pub keys: Option<Keys>,
}

/// What every item is. Widths are left out, since they depend on settings that can change as a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Boolean,
    Integer,
    Unbounded,
    Float,
    /// Numbers of any kinds.
    Number,
    Character,
    /// Any subjects that hold no function.
    Data,
    Any,
}

/// The items, in row-major order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    #[default]
    Unknown,
    /// Small whole numbers.
    Wholes(Arc<[i64]>),
    Text(Arc<str>),
    Items(Arc<[Fact]>),
    /// What is true of every item.
    Each(Fact),
}

impl Kind {
    pub fn is_number(self) -> bool {
        self <= Self::Number
    }

    /// Whether the items are all numbers or all characters.
    pub fn is_simple(self) -> bool {
        self <= Self::Character
    }

    pub(crate) fn or(self, other: Self) -> Self {
        match self.max(other) {
            _ if self == other => self,
            widest if widest.is_number() => Self::Number,
            widest => widest.max(Self::Data),
        }
    }

    /// The kind of an array that has this value as an item.
    pub(crate) fn holding(item: &Fact) -> Self {
        item.subject().map_or(Self::Any, |item| if item.is_atom { item.kind } else { item.kind.max(Self::Data) })
    }
}

impl Axis {
    /// An axis with no name or keys.
    pub(crate) fn plain(len: impl Into<Option<usize>>) -> Self {
        Self { len: len.into(), labels: Some(Labels::default()) }
    }

    pub(crate) fn keyed(keys: Keys) -> Self {
        burin_layout::Axis::keyed(keys).into()
    }

    pub fn keys(&self) -> Option<&Keys> {
        self.labels.as_ref()?.keys.as_ref()
    }

    pub fn name(&self) -> Option<&Label> {
        self.labels.as_ref()?.name.as_ref()
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.labels == Some(Labels::default())
    }

    pub(crate) fn is_unkeyed(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.keys.is_none())
    }

    /// The axis after its positions are chosen or moved.
    pub(crate) fn resized(&self, len: Option<usize>) -> Self {
        Self { len, labels: self.is_plain().then(Labels::default) }
    }

    /// The axis, if everything about it is known.
    pub(crate) fn exact(&self) -> Option<burin_layout::Axis> {
        let Labels { name, keys } = self.labels.clone()?;
        Some(burin_layout::Axis { len: self.len?, name, keys })
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        let labels = self.labels.clone().filter(|_| self.labels == other.labels);
        Self { len: self.len.filter(|_| self.len == other.len), labels }
    }

    /// The number of items in an array with these axes.
    pub(crate) fn count(axes: &[Self]) -> Option<usize> {
        axes.iter().try_fold(1usize, |count, axis| count.checked_mul(axis.len?))
    }

    /// Some axes and then others. Names may collide, and are then lost.
    pub(crate) fn chain(first: &[Self], then: &[Self]) -> Vec<Self> {
        let may_be_named = |axis: &Self| axis.labels.is_none() || axis.name().is_some();
        let may_collide = first.iter().any(may_be_named) && then.iter().any(may_be_named);
        let kept = |axis: &Self| if may_collide { axis.resized(axis.len) } else { axis.clone() };
        first.iter().chain(then).map(kept).collect()
    }
}

impl From<burin_layout::Axis> for Axis {
    fn from(burin_layout::Axis { len, name, keys }: burin_layout::Axis) -> Self {
        Self { len: Some(len), labels: Some(Labels { name, keys }) }
    }
}

impl Subject {
    /// A subject of any shape.
    pub(crate) fn of(kind: Kind) -> Self {
        Self { axes: None, is_atom: false, kind, content: Content::Unknown, module: None }
    }

    pub(crate) fn array(axes: Vec<Axis>, kind: Kind) -> Self {
        Self { axes: Some(axes), ..Self::of(kind) }
    }

    pub(crate) fn vector(len: impl Into<Option<usize>>, kind: Kind) -> Self {
        Self::array(vec![Axis::plain(len)], kind)
    }

    pub(crate) fn atom(kind: Kind) -> Self {
        Self { is_atom: true, ..Self::array(Vec::new(), kind) }
    }

    pub(crate) fn number(kind: Kind, whole: Option<i64>) -> Self {
        Self::atom(kind).with_wholes(whole.map(|whole| vec![whole]))
    }

    pub(crate) fn character(c: char) -> Self {
        Self { content: Content::Text(c.to_string().into()), ..Self::atom(Kind::Character) }
    }

    pub(crate) fn string(text: &Arc<str>) -> Self {
        let len = text.chars().count();
        let content = if len <= 4 * MAX_ITEMS { Content::Text(text.clone()) } else { Content::Unknown };
        Self { content, ..Self::vector(len, Kind::Character) }
    }

    /// An array with these items.
    pub(crate) fn from_items(axes: Vec<Axis>, items: Vec<Fact>) -> Self {
        let kind = items.iter().map(Kind::holding).reduce(Kind::or).unwrap_or(Kind::Data);
        let is_record = axes.first().is_some_and(|axis| axis.keys().is_some());
        let letter = |item: &Fact| item.subject()?.text().cloned();
        let content = if items.len() > MAX_ITEMS && !is_record {
            let each = items.into_iter().filter(|_| !kind.is_simple()).reduce(|a, b| a.or(&b));
            each.map_or(Content::Unknown, Content::Each)
        } else if kind == Kind::Character {
            let text = items.iter().map(letter).collect::<Option<Vec<_>>>();
            text.map_or(Content::Unknown, |text| Content::Text(text.concat().into()))
        } else if let Some(wholes) = items.iter().map(Fact::whole).collect() {
            Content::Wholes(wholes)
        } else {
            Content::Items(items.into())
        };
        Self { content, ..Self::array(axes, kind) }
    }

    /// An array in which this is true of every item.
    pub(crate) fn from_each(axes: Option<Vec<Axis>>, item: Fact) -> Self {
        let kind = Kind::holding(&item);
        let content = if kind.is_simple() { Content::Unknown } else { Content::Each(item) };
        Self { axes, content, ..Self::of(kind) }
    }

    pub(crate) fn with_wholes(self, wholes: Option<Vec<i64>>) -> Self {
        let wholes = wholes.filter(|wholes| wholes.len() <= MAX_ITEMS && self.count() == Some(wholes.len()));
        Self { content: wholes.map_or(Content::Unknown, |wholes| Content::Wholes(wholes.into())), ..self }
    }

    pub(crate) fn without_content(self) -> Self {
        Self { content: Content::Unknown, module: None, ..self }
    }

    /// The same shape, holding unknown items of another kind.
    pub(crate) fn with_kind(&self, kind: Kind) -> Self {
        Self { axes: self.axes.clone(), is_atom: self.is_atom, ..Self::of(kind) }
    }

    /// An array made of some of these items, in an unknown order.
    pub(crate) fn selection(&self, axes: Option<Vec<Axis>>) -> Self {
        match self.count() {
            Some(1..) if !self.kind.is_simple() => Self { kind: self.kind, ..Self::from_each(axes, self.any_item()) },
            _ => Self { axes, ..Self::of(self.kind) },
        }
    }

    pub fn rank(&self) -> Option<usize> {
        self.axes.as_ref().map(Vec::len)
    }

    /// The layout, if everything about it is known.
    pub fn layout(&self) -> Option<Layout> {
        self.axes.as_ref()?.iter().map(Axis::exact).collect()
    }

    pub(crate) fn count(&self) -> Option<usize> {
        Axis::count(self.axes.as_ref()?)
    }

    /// The number of major cells.
    pub(crate) fn tally(&self) -> Option<usize> {
        self.axes.as_ref()?.first().map_or(Some(1), |axis| axis.len)
    }

    /// The items, if they are known to be small whole numbers.
    pub fn wholes(&self) -> Option<&[i64]> {
        if let Content::Wholes(wholes) = &self.content { Some(wholes) } else { None }
    }

    /// The items, if they are known characters.
    pub fn text(&self) -> Option<&Arc<str>> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub(crate) fn whole(&self) -> Option<i64> {
        self.wholes().filter(|_| self.is_atom)?.first().copied()
    }

    pub(crate) fn is_string(&self) -> bool {
        self.kind == Kind::Character && self.rank() == Some(1)
    }

    /// The item at a row-major position.
    pub fn item(&self, at: usize) -> Fact {
        let item = match &self.content {
            Content::Wholes(wholes) => wholes.get(at).map(|&whole| Self::number(self.kind, Some(whole)).into()),
            Content::Text(text) => text.chars().nth(at).map(|c| Self::character(c).into()),
            Content::Items(items) => items.get(at).cloned(),
            _ => None,
        };
        item.unwrap_or_else(|| self.any_item())
    }

    /// Each item, if there are few enough to treat one by one.
    pub(crate) fn items(&self) -> Option<Vec<Fact>> {
        match &self.content {
            Content::Items(items) => Some(items.to_vec()),
            _ => Some((0..self.count().filter(|&count| count <= MAX_ITEMS)?).map(|at| self.item(at)).collect()),
        }
    }

    /// What is true of every item.
    pub(crate) fn any_item(&self) -> Fact {
        match (&self.content, self.kind) {
            (Content::Wholes(only), _) if only.len() == 1 => Self::number(self.kind, Some(only[0])).into(),
            (_, kind) if kind.is_simple() => Self::atom(kind).into(),
            (Content::Items(items), _) => items.iter().cloned().reduce(|a, b| a.or(&b)).unwrap_or_default(),
            (Content::Each(item), _) => item.clone(),
            (_, Kind::Data) => Fact::data(),
            _ => Fact::UNKNOWN,
        }
    }

    /// The item of a vector, or the cell of a higher-rank array, at a position that exists.
    pub(crate) fn major_cell(&self, position: Option<usize>) -> Fact {
        match self.axes.as_deref() {
            Some([] | [_]) => position.map_or_else(|| self.any_item(), |at| self.item(at)),
            Some([_, cell @ ..]) => self.selection(Some(cell.to_vec())).into(),
            None => self.some_part(),
        }
    }

    /// What is true of any item, cell or rearrangement of it, at any depth.
    pub(crate) fn some_part(&self) -> Fact {
        if self.kind == Kind::Any { Fact::UNKNOWN } else { Self::of(self.kind).into() }
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        let pairs = self.axes.as_ref().zip(other.axes.as_ref()).filter(|(a, b)| a.len() == b.len());
        let axes: Option<Vec<_>> = pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a.or(b)).collect());
        let content = match (&self.content, &other.content) {
            (Content::Items(a), Content::Items(b)) if self.axes == other.axes => {
                Content::Items(a.iter().zip(b.iter()).map(|(a, b)| a.or(b)).collect())
            }
            _ => Content::Unknown,
        };
        Self { axes, is_atom: self.is_atom && other.is_atom, content, ..Self::of(self.kind.or(other.kind)) }
    }
}
