//! Arrays in frames, whose edges show their axes and the kind of their items.

use burin_array::{Array, Kind, Layout, Value};
use burin_eval_core::Result;

use super::grid::{Align, Block, Measure, pad, spaced};
use super::matrix::stack;
use super::table::is_table;
use super::{Printer, has_keys, is_nested, is_number};

/// Arrays nested deeper than this show as source, since each frame copies all the text inside it.
const MAX_FRAMES: usize = 40;

/// Whether an array that isn't inside another gets a frame.
pub fn wants_frame(array: &Array) -> bool {
    match array.rank() {
        0 => false,
        1 if array.is_empty() && has_keys(array) => false,
        1 => is_nested(array) || (array.kind() == Kind::Char && !array.is_empty() && !array.layout().has_labels()),
        _ => true,
    }
}

impl Printer<'_> {
    /// An array of rank 1 or more, inside `depth` other frames.
    pub fn framed(&self, array: &Array, depth: usize) -> Result<String> {
        let marker = match array.kind() {
            Kind::Bool => "$",
            Kind::Char => "─",
            Kind::C32 | Kind::C64 => "j",
            Kind::Mixed if is_nested(array) && !is_table(array) => "∊",
            Kind::Mixed => "+",
            _ => Some(self.shared_mark(array)).filter(|mark| !mark.is_empty()).unwrap_or("~"),
        };
        let inside = if is_table(array) { self.table(array, "")? } else { self.contents(array, depth)? };
        self.frame(&inside, array.shape(), marker)
    }

    fn contents(&self, array: &Array, depth: usize) -> Result<String> {
        // An empty array shows its prototype, as if each empty axis had one position.
        let marks_each = array.is_empty() || array.kind() == Kind::Mixed || array.kind().is_complex();
        let array = &if array.is_empty() {
            // A longer axis than this would show no differently.
            let enough =
                self.style.limit.zip(self.style.edges).map(|(limit, edges)| limit.max(edges.saturating_mul(2)));
            let most = enough.map_or(usize::MAX, |enough| enough.saturating_add(1));
            let shape: Vec<usize> = array.shape().iter().map(|&len| len.clamp(1, most)).collect();
            Array::filled(Layout::plain(&shape), array.prototype()?)?
        } else {
            array.clone()
        };
        let text = |item: &Value| match item {
            Value::Array(array) if array.rank() == 0 || depth >= MAX_FRAMES => self.source(item),
            Value::Array(array) if array.rank() == 1 && array.is_empty() && has_keys(array) => self.source(item),
            Value::Array(array) => self.framed(array, depth + 1),
            Value::Char(character) => Ok(visible(&character.to_string())),
            Value::Function(_) => self.cell(item),
            _ => Ok(if marks_each { self.marked(item) } else { self.digits(item) }),
        };
        let margin = usize::from(is_nested(array));
        if has_keys(array) {
            return self.fields(array, margin, text);
        }
        let rows = self.rows(array)?;
        let block =
            |item: &Value| Ok(Block::new(text(item)?, if is_number(item) { Align::Point } else { Align::Left }));
        let mut lines = self.grid(array, &rows, margin, block)?;
        if array.kind() == Kind::Char {
            lines.iter_mut().for_each(|line| *line = visible(line));
        }
        Ok(stack(&rows, lines))
    }

    /// The items of a keyed vector, each after its key.
    fn fields(&self, vector: &Array, margin: usize, text: impl Fn(&Value) -> Result<String>) -> Result<String> {
        let mut blocks = Vec::new();
        for at in self.shown(vector, 0).iter() {
            let key = at.and_then(|at| vector.layout().keys(0)?.get(at));
            let key = key.map_or_else(String::new, |key| visible(&self.key(key)) + ":");
            let item = at.map_or_else(|| Ok("…".into()), |at| text(&vector.item(at)))?;
            let field = [Block::new(key, Align::Left), Block::new(item, Align::Left)];
            blocks.push(Block::new(self.lay_out(&field, &[0; 3], Measure::Screen)?.concat(), Align::Left));
        }
        Ok(self.lay_out(&blocks, &spaced(blocks.len(), margin), Measure::Screen)?.concat())
    }

    fn frame(&self, inside: &str, shape: &[usize], marker: &str) -> Result<String> {
        let (leading, last) = shape.split_at(shape.len() - 1);
        let width = Measure::Screen.widest(inside).max(leading.len()).max(marker.chars().count());
        let height = inside.split('\n').count().max(leading.len());
        self.spend(width.saturating_mul(height))?;
        let mut text = format!("┌{}{}┐\n", if last == [0] { '⊖' } else { '→' }, "─".repeat(width - 1));
        for (at, line) in inside.split('\n').chain(std::iter::repeat("")).take(height).enumerate() {
            text.push(leading.get(at).map_or('│', |&len| if len == 0 { '⌽' } else { '↓' }));
            text.push_str(line);
            pad(&mut text, width - Measure::Screen.of(line));
            text.push_str("│\n");
        }
        Ok(format!("{text}└{marker}{}┘", "─".repeat(width - marker.chars().count())))
    }
}

/// Text with its control characters escaped, since they would break a frame.
fn visible(text: &str) -> String {
    let escape = |it: char| if it.is_control() { it.escape_default().to_string() } else { it.into() };
    text.chars().map(escape).collect()
}
