//! `⍕`: values as arrays of characters, with every item and every digit.

mod fields;

use burin_array::{Array, Context, Kind, Layout, Numerics, Value, limits};
use burin_eval_core::{Result, bail};

use crate::Fixed;
use crate::display::grid::{Align, Block, Measure, spaced};
use crate::display::{Marks, Printer, Style, has_keys, is_nested, is_number};

pub fn call(cx: &Context, x: Option<Value>, y: Value) -> Result<Value> {
    // The text doesn't depend on the settings: the floats that go unmarked are always those of 64 bits.
    let cx = &Context { numerics: Numerics { float: Some(Kind::F64), ..cx.numerics }, ..cx.clone() };
    let mut printer = Printer::new(cx, &Style::COMPLETE);
    match x {
        Some(x) if x.size() > 0 => return fields::format(cx, &x, &y),
        Some(_) => printer.marks = Marks::None,
        None => {}
    }
    format(&printer, &y)
}

pub fn invert(_: &Context, _: Fixed, _: Value) -> Result<Value> {
    bail!(Domain, "⍕ has no inverse: read text with ⍎, •literal or •vfi")
}

fn format(printer: &Printer<'_>, value: &Value) -> Result<Value> {
    let array = match value {
        Value::Array(array) => array,
        Value::Char(_) => return Ok(value.clone()),
        atom => return Ok(atom_text(printer, atom)?.as_str().into()),
    };
    match array.shape() {
        [_] if has_keys(array) || (array.layout().has_names() && !printer.shared_mark(array).is_empty()) => {
            Ok(printer.source(value)?.as_str().into())
        }
        _ if has_keys(array) => match printer.whole(value)? {
            lines if lines.contains('\n') => planes(&[], &[lines]),
            line => Ok(line.as_str().into()),
        },
        _ if array.kind() == Kind::Char => Ok(value.clone()),
        _ if array.is_empty() && is_nested(array) => Ok("".into()),
        [frame @ .., columns] if array.is_empty() => {
            let shape = [frame, &[(2 * columns).saturating_sub(1)]].concat();
            Ok(Array::new::<char>(Layout::plain(&shape), Vec::new()).into())
        }
        [] | [1] if !is_nested(array) => Ok(atom_text(printer, &array.item(0))?.as_str().into()),
        _ if array.kind().is_number() => numbers(printer, array),
        _ => mixture(printer, array),
    }
}

/// A float on its own leaves out the mark of its width.
fn atom_text(printer: &Printer<'_>, atom: &Value) -> Result<String> {
    printer.spend(size_of::<Value>())?;
    match atom {
        Value::Char(character) => Ok(character.to_string()),
        Value::Function(_) => printer.cell(atom),
        _ if atom.kind().is_exact() => Ok(printer.marked(atom)),
        _ => Ok(printer.digits(atom)),
    }
}

/// Numbers of one kind, with each plane in brackets if they share a mark.
fn numbers(printer: &Printer<'_>, array: &Array) -> Result<Value> {
    let (frame, height, columns) = split(array.shape());
    let block = |number| printer.spend(size_of::<usize>()).map(|()| Block::new(printer.digits(&number), Align::Point));
    let rows =
        printer.lay_out(&limits::try_collect(array.items().map(block))?, &spaced(columns, 0), Measure::Characters)?;
    let plane = |rows: &[String]| match printer.shared_mark(array) {
        "" => rows.join("\n"),
        mark => format!("[{}]{mark}", rows.join("\n ")),
    };
    let texts: Vec<String> = rows.chunks(height).map(plane).collect();
    if array.rank() < 2 { Ok(texts[0].as_str().into()) } else { planes(frame, &texts) }
}

/// What a column of a mixed array holds, which decides its alignment and the space around it.
#[derive(Clone, Copy, Default)]
struct Holds {
    numbers: bool,
    arrays: bool,
    /// Anything but characters and functions.
    spaced: bool,
    /// The widths of its widest atom and of its widest array.
    widest: [usize; 2],
}

fn mixture(printer: &Printer<'_>, array: &Array) -> Result<Value> {
    let (frame, height, width) = split(array.shape());
    let mut columns = vec![Holds::default(); width];
    for (item, at) in array.items().zip((0..width).cycle()) {
        columns[at].numbers |= is_number(&item);
        columns[at].arrays |= !item.is_atom();
        columns[at].spaced |= is_number(&item) || !item.is_atom();
    }
    let (mut blocks, mut is_line) = (limits::allocate(array.len())?, array.rank() < 2);
    for (item, at) in array.items().zip((0..width).cycle()) {
        let text = if item.is_atom() {
            atom_text(printer, &item)?
        } else {
            let formatted = format(printer, &item)?;
            is_line &= formatted.rank() < 2;
            lines(printer, &formatted)?
        };
        let column = &mut columns[at];
        let widest = &mut column.widest[usize::from(!item.is_atom())];
        *widest = Measure::Characters.widest(&text).max(*widest);
        let align = if column.numbers { Align::Right } else { Align::Left };
        blocks.push(Block::new(text, if is_number(&item) { Align::Point } else { align }));
    }
    // An array needs a space on each side, but among wider numbers it has one on its left already.
    let pads_left = |column: &Holds| column.arrays && !(column.numbers && column.widest[0] > column.widest[1]);
    let between = |pair: &[Holds]| match (pair[0].spaced, pair[1].spaced) {
        (true, true) => 1 + usize::from(pair[0].arrays || pads_left(&pair[1])),
        (left, right) => usize::from(left || right),
    };
    let (first, last) = (usize::from(pads_left(&columns[0])), usize::from(columns[width - 1].arrays));
    let gaps: Vec<usize> = [first].into_iter().chain(columns.windows(2).map(between)).chain([last]).collect();
    let rows = printer.lay_out(&blocks, &gaps, Measure::Characters)?;
    let texts: Vec<String> = rows.chunks(height).map(|rows| rows.join("\n")).collect();
    if is_line && !texts[0].contains('\n') { Ok(texts[0].as_str().into()) } else { planes(frame, &texts) }
}

/// The frame of planes, and the rows and columns of each.
fn split(shape: &[usize]) -> (&[usize], usize, usize) {
    match shape {
        [frame @ .., rows, columns] => (frame, *rows, *columns),
        _ => (&[], 1, shape.iter().product()),
    }
}

/// An array of characters as lines, with blank ones between its planes.
fn lines(printer: &Printer<'_>, characters: &Value) -> Result<String> {
    let array = characters.to_array()?;
    let (all, (_, _, width)) = (array.as_slice::<char>().unwrap_or_default(), split(array.shape()));
    printer.spend(all.len())?;
    let rows = printer.rows(&array)?;
    let lines = rows.iter().map(|row| all[row.start.unwrap_or(0)..][..width].iter().collect());
    Ok(crate::display::stack(&rows, lines.collect()))
}

/// An array of characters with one plane for each text, padded to the same size.
fn planes(frame: &[usize], texts: &[String]) -> Result<Value> {
    let height = texts.iter().map(|text| text.split('\n').count()).max().unwrap_or(0);
    let width = texts.iter().map(|text| Measure::Characters.widest(text)).max().unwrap_or(0);
    let layout = Layout::plain(&[frame, &[height, width]].concat());
    let mut characters = limits::allocate(layout.count())?;
    for line in texts.iter().flat_map(|text| text.split('\n').chain(std::iter::repeat("")).take(height)) {
        characters.extend(line.chars().chain(std::iter::repeat(' ')).take(width));
    }
    Ok(Array::new(layout, characters).into())
}
