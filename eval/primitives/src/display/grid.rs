//! Laying blocks of text out in columns.

use burin_eval_core::Result;
use unicode_width::UnicodeWidthStr;

use super::Printer;

/// One or more lines of text, and where they sit in their column.
pub struct Block {
    text: String,
    align: Align,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    /// On the decimal point, or where one would follow.
    Point,
}

impl Block {
    pub fn new(text: impl Into<String>, align: Align) -> Self {
        Self { text: text.into(), align }
    }
}

/// How the width of text is measured.
#[derive(Clone, Copy)]
pub enum Measure {
    /// In a terminal's cells, for text that is shown.
    Screen,
    /// In characters, for text that becomes the rows of a matrix.
    Characters,
}

impl Measure {
    pub fn of(self, line: &str) -> usize {
        match self {
            Self::Screen => line.width(),
            Self::Characters => line.chars().count(),
        }
    }

    pub fn widest(self, text: &str) -> usize {
        text.split('\n').map(|line| self.of(line)).max().unwrap_or(0)
    }

    /// The width of a number's point and what follows it.
    fn fraction(self, number: &str) -> usize {
        number.find('.').map_or(0, |point| self.of(&number[point..]))
    }
}

#[derive(Clone, Copy, Default)]
struct Column {
    /// The widest text that isn't aligned on a point.
    widest: usize,
    before_point: usize,
    fraction: usize,
}

impl Printer<'_> {
    /// The text of each row of blocks, with every line the same width. `gaps` holds the spaces before each column and,
    /// last, the spaces that end a line.
    pub fn lay_out(&self, blocks: &[Block], gaps: &[usize], measure: Measure) -> Result<Vec<String>> {
        let mut columns = vec![Column::default(); gaps.len() - 1];
        for (block, at) in blocks.iter().zip((0..columns.len()).cycle()) {
            let (column, width) = (&mut columns[at], measure.widest(&block.text));
            if block.align == Align::Point {
                let fraction = measure.fraction(&block.text);
                column.before_point = column.before_point.max(width - fraction);
                column.fraction = column.fraction.max(fraction);
            } else {
                column.widest = column.widest.max(width);
            }
        }
        blocks.chunks(columns.len().max(1)).map(|row| self.lay_out_row(row, &columns, gaps, measure)).collect()
    }

    fn lay_out_row(&self, row: &[Block], columns: &[Column], gaps: &[usize], measure: Measure) -> Result<String> {
        let height = row.iter().map(|block| block.text.split('\n').count()).max().unwrap_or(1);
        let mut lines = vec![String::new(); height];
        for ((block, column), gap) in row.iter().zip(columns).zip(gaps) {
            let width = column.widest.max(column.before_point + column.fraction);
            self.spend((gap + width).saturating_mul(height))?;
            let room = width - measure.widest(&block.text);
            let indent = match block.align {
                Align::Left => 0,
                Align::Right => room,
                Align::Point => room - (column.fraction - measure.fraction(&block.text)),
            };
            for (line, text) in lines.iter_mut().zip(block.text.split('\n').chain(std::iter::repeat(""))) {
                pad(line, gap + indent);
                line.push_str(text);
                pad(line, width - indent - measure.of(text));
            }
        }
        lines.iter_mut().for_each(|line| pad(line, gaps[columns.len()]));
        Ok(lines.join("\n"))
    }
}

/// The gaps that put one space between columns, and `margin` at each side.
pub fn spaced(columns: usize, margin: usize) -> Vec<usize> {
    (0..=columns).map(|at| if at == 0 || at == columns { margin } else { 1 }).collect()
}

pub fn pad(line: &mut String, spaces: usize) {
    line.extend(std::iter::repeat_n(' ', spaces));
}
