//! Values as text for people: one line of source, a grid, a table with headings, or boxes.

mod boxes;
pub(crate) mod grid;
mod matrix;
pub(crate) mod number;
mod source;
mod table;
mod tree;

use std::cell::Cell;

use burin_array::{Array, Context, Item, Kind, Label, Layout, Numerics, Value, is_hidden};
use burin_eval_core::{Result, bail};
use unicode_width::UnicodeWidthStr;

pub(crate) use matrix::stack;
pub use tree::Tree;

/// The most text, in bytes, that one value may become. Shared items can make it far larger than the value.
const MAX_TEXT: usize = 1 << 29;

/// The text that a statement's value displays as.
pub fn show(value: &Value, style: &Style, cx: &Context) -> Result<String> {
    let attempt = |columns| Printer { columns, ..Printer::new(cx, style) }.whole(value.plain());
    let Some(width) = style.width else { return attempt(None) };
    let fits = |text: &str| text.lines().all(|line| line.width() <= width);
    // An axis with more columns than the line has room for can't fit, so this first attempt hides nothing needlessly.
    let full = attempt(Some(width.max(1)))?;
    if fits(&full) {
        return Ok(full);
    }
    let (mut fewest, mut most) = (1, width);
    while fewest + 1 < most {
        let middle = fewest.midpoint(most);
        *(if fits(&attempt(Some(middle))?) { &mut fewest } else { &mut most }) = middle;
    }
    attempt(Some(fewest))
}

/// One line of source with every item and every digit.
pub fn source(value: &Value, numerics: &Numerics) -> Result<String> {
    let cx = Context { numerics: *numerics, ..Context::default() };
    Printer::new(&cx, &Style::COMPLETE).source(value.plain())
}

/// One line of source with every digit, and as many items as the style shows.
pub fn line(value: &Value, style: &Style, cx: &Context) -> Result<String> {
    Printer::new(cx, &Style { precision: None, ..style.clone() }).source(value.plain())
}

/// As [`line`], with no marks of kind on numbers.
pub fn unmarked(value: &Value, style: &Style, cx: &Context) -> Result<String> {
    Printer { marks: Marks::None, ..Printer::new(cx, style) }.source(value.plain())
}

/// Source that reads back as the same value under any settings.
pub fn literal(cx: &Context, value: &Value) -> Result<String> {
    Printer { marks: Marks::All, ..Printer::new(cx, &Style::COMPLETE) }.source(value.plain())
}

/// The display settings. `None` is no limit.
#[derive(Clone, Debug)]
pub struct Style {
    pub boxed: bool,
    /// Whether even a plain vector gets a frame.
    pub frames_vectors: bool,
    /// Whether hidden axis names and the ends of private keys show.
    pub shows_hidden: bool,
    /// The most items that an array shows in full.
    pub limit: Option<usize>,
    /// How many positions show at each end of a long axis.
    pub edges: Option<usize>,
    /// The significant digits of a float.
    pub precision: Option<usize>,
    pub width: Option<usize>,
    /// Turns a function's source into the notation that it shows in.
    pub respell: Respell,
}

pub type Respell = fn(&str) -> String;

impl Style {
    pub(crate) const COMPLETE: Self = Self {
        boxed: false,
        frames_vectors: false,
        shows_hidden: true,
        limit: None,
        edges: Some(3),
        precision: None,
        width: None,
        respell: str::to_owned,
    };

    /// The style of `⎕←`, which hides nothing.
    pub fn explicit(&self) -> Self {
        Self { limit: None, width: None, ..self.clone() }
    }

    /// The style that frames every array that has an axis.
    pub fn diagram(&self) -> Self {
        Self { boxed: true, frames_vectors: true, ..self.clone() }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { limit: Some(1000), precision: Some(10), shows_hidden: false, ..Self::COMPLETE }
    }
}

/// Which numbers carry the mark of their kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marks {
    None,
    /// All but floats of the default width.
    Usual,
    All,
}

pub(crate) struct Printer<'a> {
    cx: &'a Context,
    style: &'a Style,
    pub marks: Marks,
    /// How many positions may show at each end of a last axis, for the lines to fit.
    columns: Option<usize>,
    written: Cell<usize>,
}

/// A position that shows, or `None` for the run of hidden ones.
type Shown = Option<usize>;

/// The positions of an axis that show.
#[derive(Clone, Copy)]
struct Positions {
    axis_len: usize,
    /// How many show at each end, if some are hidden.
    kept: Option<usize>,
}

impl Positions {
    fn len(self) -> usize {
        self.kept.map_or(self.axis_len, |kept| 2 * kept + 1)
    }

    fn iter(self) -> impl ExactSizeIterator<Item = Shown> {
        (0..self.len()).map(move |at| match self.kept {
            Some(kept) if at == kept => None,
            Some(kept) if at > kept => Some(self.axis_len - self.len() + at),
            _ => Some(at),
        })
    }
}

impl<'a> Printer<'a> {
    pub fn new(cx: &'a Context, style: &'a Style) -> Self {
        Self { cx, style, marks: Marks::Usual, columns: None, written: Cell::new(0) }
    }

    /// A value that isn't inside another.
    pub fn whole(&self, value: &Value) -> Result<String> {
        let Value::Array(array) = value else { return self.source(value) };
        let is_framed = (self.style.frames_vectors && array.rank() > 0) || boxes::wants_frame(array);
        if self.style.boxed && is_framed { self.framed(array, 0) } else { self.unboxed(array) }
    }

    fn unboxed(&self, array: &Array) -> Result<String> {
        match array.rank() {
            1 if array.kind() == Kind::Char && !array.is_empty() && !self.has_labels(array) => {
                self.characters(array, 0, self.shown(array, 0))
            }
            1 if self.is_strand(array) => self.strand(array),
            2.. if table::is_table(array) => self.table(array, self.shared_mark(array)),
            2.. if !array.is_empty() => self.matrix(array),
            _ => self.source(&array.clone().into()),
        }
    }

    /// The name of an axis, unless it is hidden.
    fn name<'l>(&self, layout: &'l Layout, axis: usize) -> Option<&'l Label> {
        layout.name(axis).filter(|name| self.style.shows_hidden || self.style.boxed || !is_hidden(name))
    }

    fn has_names(&self, array: &Array) -> bool {
        (0..array.rank()).any(|axis| self.name(array.layout(), axis).is_some())
    }

    fn has_labels(&self, array: &Array) -> bool {
        has_keys(array) || self.has_names(array)
    }

    fn shown(&self, array: &Array, axis: usize) -> Positions {
        self.shown_within(array, axis, self.columns.filter(|_| axis + 1 == array.rank()))
    }

    /// As [`Self::shown`], with at most `by_width` at each end.
    fn shown_within(&self, array: &Array, axis: usize, by_width: Option<usize>) -> Positions {
        let len = array.shape()[axis];
        let by_size = self.style.limit.filter(|&limit| array.len() > limit).and(self.style.edges);
        let kept = by_size.into_iter().chain(by_width).min().filter(|kept| len > kept.saturating_mul(2));
        Positions { axis_len: len, kept }
    }

    /// The characters of the row that starts at `start`, bare.
    fn characters(&self, array: &Array, start: usize, columns: Positions) -> Result<String> {
        self.spend(columns.len())?;
        Ok(columns
            .iter()
            .map(|column| column.map_or('…', |column| char::from_value(&array.item(start + column))))
            .collect())
    }

    /// Accounts for text about to be written. Every loop passes through here, so it is also where interrupts are seen.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.written.set(self.written.get().saturating_add(bytes));
        if self.written.get() > MAX_TEXT {
            bail!(Limit, "the value's text would be longer than {MAX_TEXT} bytes");
        }
        self.cx.interrupt.check()
    }
}

pub(crate) fn is_number(value: &Value) -> bool {
    value.is_atom() && value.kind().is_number()
}

pub(crate) fn has_keys(array: &Array) -> bool {
    (0..array.rank()).any(|axis| array.layout().keys(axis).is_some())
}

/// Whether any item, or the prototype of an empty array, is an array.
pub(crate) fn is_nested(array: &Array) -> bool {
    match array.as_slice::<Value>() {
        Some([]) => array.prototype().is_ok_and(|prototype| !prototype.is_atom()),
        Some(items) => items.iter().any(|item| !item.is_atom()),
        None => false,
    }
}
