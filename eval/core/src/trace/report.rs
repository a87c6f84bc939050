//! A trace as people read it in a terminal.
//!
//! Each statement is a heading over a table of its calls. A call is written with the values of its arguments, so each
//! row is a small example that could be typed. A call that makes others shows them indented beneath it.

use unicode_width::UnicodeWidthStr;

use super::{Kind, Shown, Step, Trace};
use crate::report::printable;
use crate::words::shortened;

/// The width of a report that isn't for a terminal.
const DEFAULT_WIDTH: usize = 100;

/// Steps deeper than this are indented no further, and show their depth as a number.
const MAX_INDENT: usize = 12;

/// A column is padded to at most this width, so that one long row doesn't push the rest aside.
const MAX_PADDING: usize = 40;

/// One step on one line, or with its values on lines of their own.
#[derive(Default)]
struct Row {
    indent: String,
    /// The name, the call, the result and its shape. A row with one cell stands outside the table.
    cells: Vec<String>,
    details: Vec<String>,
}

impl Trace {
    /// The whole report, with no line ending after it. It is empty if nothing ran.
    pub fn report(&self, width: Option<usize>) -> String {
        let (width, mut blocks, mut start) = (width.unwrap_or(DEFAULT_WIDTH), Vec::new(), 0);
        for statement in self.steps.chunk_by(|_, next| next.depth > 0) {
            let mut rows = Vec::new();
            for (at, step) in statement.iter().enumerate() {
                // An error is spelled out once, where it began.
                let mut inside = statement[at + 1..].iter().take_while(|inner| inner.depth > step.depth);
                let is_passed_on = step.error.is_some() && inside.any(|inner| inner.error == step.error);
                let error = step.error.as_ref().map(|it| if is_passed_on { "✗".into() } else { format!("✗ {it}") });
                rows.push(if at == 0 { heading(step) } else { row(step, error, width) });
                let missing = self.left_out_before(start + at + 1);
                let depth = statement.get(at + 1).map_or(step.depth.max(1), |next| next.depth);
                let note = || Row {
                    indent: indent(depth),
                    cells: vec![format!("… {} left out", steps(missing))],
                    details: vec![],
                };
                rows.extend((missing > 0).then(note));
            }
            let ending = statement[0].outputs.iter().flat_map(|it| match &*it.label {
                "" => it.text.lines().map(String::from).collect(),
                label => labelled(&format!("  {label} ←"), it),
            });
            blocks.push(table(&rows, width).into_iter().chain(ending).collect::<Vec<_>>().join("\n"));
            start += statement.len();
        }
        if self.left_out() > 0 {
            let (total, missing) = (steps(self.total), grouped(self.left_out()));
            blocks.push(format!("This is a sample: of {total}, {missing} were left out."));
        }
        blocks.join("\n\n").chars().map(|it| if it == '\n' { it } else { printable(it) }).collect()
    }
}

fn heading(step: &Step) -> Row {
    let mut lines = step.code.lines().map(String::from);
    Row { indent: String::new(), cells: lines.next().into_iter().collect(), details: lines.collect() }
}

fn row(step: &Step, error: Option<String>, width: usize) -> Row {
    let (indent, code) = (indent(step.depth), one_line(&step.code));
    let outputs = step.outputs.iter().map(|it| format!("{} {}", arrow(it), it.text));
    let outcome = outputs.chain(error.clone()).collect::<Vec<_>>().join(", ");
    // A number at the end of a function would run into its argument.
    let function = if code.ends_with(|it: char| it.is_ascii_digit()) { format!("({code})") } else { code.clone() };
    let call = match (step.kind, &step.inputs[..]) {
        (Kind::Call, [right]) => format!("{function} {}", right.text),
        (Kind::Call, [left, right]) => format!("{} {function} {}", left.text, right.text),
        _ => code.clone(),
    };
    let shape_of_result = if let [only] = &step.outputs[..] { shape(step, only) } else { String::new() };
    let cells = vec![step.name.clone(), call, outcome, shape_of_result];
    let length = indent.width() + cells.iter().map(|cell| cell.width() + 2).sum::<usize>();
    let is_plain = step.inputs.iter().all(|it| !it.text.contains('\n')) && !cells[2].contains('\n');
    if is_plain && length <= width {
        return Row { indent, cells, details: Vec::new() };
    }
    let values = step.inputs.iter().map(|it| (it.label.clone(), it));
    let outputs = step.outputs.iter().map(|it| (arrow(it), it));
    let mut details = Vec::new();
    for (label, value) in values.chain(outputs) {
        let mut lines = labelled(&format!("  {label}"), value);
        lines[0] += &format!("  {}", shape(step, value));
        details.append(&mut lines);
    }
    details.extend(error.map(|error| format!("  {error}")));
    Row { indent, cells: vec![step.name.clone(), code], details }
}

fn arrow(output: &Shown) -> String {
    if output.label.is_empty() { "→".into() } else { format!("{} ←", output.label) }
}

/// A value's lines, with a label before the first.
fn labelled(label: &str, value: &Shown) -> Vec<String> {
    let margins = std::iter::once(label.to_owned()).chain(std::iter::repeat(" ".repeat(label.width())));
    let widest = value.text.lines().map(str::width).max().unwrap_or(0);
    margins.zip(value.text.split('\n')).map(|(margin, line)| format!("{margin} {}", padded(line, widest))).collect()
}

fn shape(step: &Step, value: &Shown) -> String {
    match &value.shape[..] {
        [] if step.kind == Kind::Statement => String::new(),
        [] => "shape ⍬".into(),
        lengths => format!("shape {}", lengths.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")),
    }
}

fn table(rows: &[Row], width: usize) -> Vec<String> {
    let cell = |row: &Row, at: usize| format!("{}{}", if at == 0 { &*row.indent } else { "" }, row.cells[at]);
    let column = |at: usize| {
        let widths = rows.iter().filter(|row| at + 1 < row.cells.len()).map(|row| cell(row, at).width());
        widths.filter(|&it| it <= MAX_PADDING).max().unwrap_or(0)
    };
    let (columns, mut lines) = ([0, 1, 2, 3].map(column), Vec::new());
    for row in rows {
        let line = |columns: [usize; 4]| {
            let cells = (0..row.cells.len()).map(|at| padded(&cell(row, at), columns[at]));
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        lines.push(Some(line(columns)).filter(|aligned| aligned.width() <= width).unwrap_or_else(|| line([0; 4])));
        lines.extend(row.details.iter().map(|detail| format!("{}{}", row.indent, detail.trim_end())));
    }
    lines
}

fn indent(depth: usize) -> String {
    let bars = "│ ".repeat(depth.clamp(1, MAX_INDENT) - 1);
    if depth > MAX_INDENT { format!("  {bars}{depth}: ") } else { format!("  {bars}") }
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Code of several lines, as the start of one.
fn one_line(code: &str) -> String {
    let joined = code.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if code.contains('\n') { shortened(&joined, MAX_PADDING) } else { joined }
}

fn steps(count: u64) -> String {
    format!("{} step{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
