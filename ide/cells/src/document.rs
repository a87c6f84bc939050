//! The file format. A notebook is a source file, in which a comment `%%` starts a code cell and `%% md` a prose cell.
//!
//! Prose is held in comments, so the file still runs as a script. A cell keeps the text that it was read from until it
//! is changed, so saving touches no other byte.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const MARK: &str = "%%";
const PROSE: &str = "md";

/// It always has a cell, and is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// What starts a comment in its language.
    comment: &'static str,
    line_ending: &'static str,
    /// What must stay at the top: a byte-order mark, a `#!` line, and blank lines before the first marker.
    preamble: Arc<str>,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub id: CellId,
    pub kind: Kind,
    /// The words after the marker, such as a title.
    pub tag: Arc<str>,
    /// Its lines are separated by `\n`, and prose has no comment marks.
    pub text: Arc<str>,
    written: Written,
}

/// How the file spelled a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Written {
    /// The marker's line. It is empty if the cell had none.
    marker: Option<Arc<str>>,
    /// The lines after it, with the blank ones at the end.
    body: Option<Arc<str>>,
}

/// No two cells that a process makes have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Code,
    Markdown,
}

impl Document {
    /// Any text is a notebook. One with no markers is a single cell.
    pub fn parse(text: &str, comment: &'static str) -> Self {
        let line_ending = if text.split_once('\n').is_some_and(|it| it.0.ends_with('\r')) { "\r\n" } else { "\n" };
        let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        if let Some(line) = lines(rest).next().filter(|line| line.starts_with("#!") && line.ends_with('\n')) {
            rest = &rest[line.len()..];
        }
        let blank: usize = lines(rest).take_while(|line| line.trim().is_empty()).map(str::len).sum();
        if lines(&rest[blank..]).next().is_some_and(|line| marker(line, comment).is_some()) {
            rest = &rest[blank..];
        }
        let mut document =
            Self { comment, line_ending, preamble: text[..text.len() - rest.len()].into(), cells: vec![] };
        while !rest.is_empty() || document.cells.is_empty() {
            document.cells.push(read_cell(&mut rest, comment));
        }
        document
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        self.to_text_with_offsets().0
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn position(&self, id: CellId) -> Option<usize> {
        self.cells.iter().position(|cell| cell.id == id)
    }

    pub fn cell(&self, id: CellId) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.id == id)
    }

    pub fn insert(&mut self, at: usize, kind: Kind, text: &str) -> CellId {
        let cell = Cell::new(kind, "", text);
        let id = cell.id;
        self.cells.insert(at.min(self.cells.len()), cell);
        id
    }

    /// Removing the only cell leaves an empty one.
    pub fn remove(&mut self, id: CellId) {
        self.cells.retain(|cell| cell.id != id);
        if self.cells.is_empty() {
            self.insert(0, Kind::Code, "");
        }
    }

    /// Moves a cell so that it has this position.
    pub fn move_to(&mut self, id: CellId, to: usize) {
        if let Some(cell) = self.position(id).map(|at| self.cells.remove(at)) {
            self.cells.insert(to.min(self.cells.len()), cell);
        }
    }

    /// Cuts a cell at a byte of its text, and gives the new cell that holds the rest.
    pub fn split(&mut self, id: CellId, offset: usize) -> Option<CellId> {
        let at = self.position(id)?;
        let Cell { kind, text, .. } = self.cells[at].clone();
        let (before, after) = text.split_at_checked(offset)?;
        self.set_text(id, before.trim_end_matches('\n'));
        Some(self.insert(at + 1, kind, after.trim_start_matches('\n')))
    }

    /// Adds the next cell's text to this one, and removes it. Prose that joins code becomes comments.
    pub fn merge(&mut self, id: CellId) {
        let Some([cell, next]) = self.position(id).and_then(|at| self.cells.get(at..at + 2)) else { return };
        let kind = if cell.kind == next.kind { cell.kind } else { Kind::Code };
        let part = |it: &Cell| if it.kind == kind { it.text.to_string() } else { commented(&it.text, self.comment) };
        let parts: Vec<_> = [cell, next].into_iter().filter(|it| !it.text.is_empty()).map(part).collect();
        self.remove(next.id);
        self.set_kind(id, kind);
        self.set_text(id, &parts.join(if kind == Kind::Code { "\n" } else { "\n\n" }));
    }

    pub fn set_text(&mut self, id: CellId, text: &str) {
        let text = plain_lines(text);
        if let Some(cell) = self.cells.iter_mut().find(|cell| cell.id == id && *cell.text != text) {
            (cell.text, cell.written.body) = (text.into(), None);
            // A `\n` after it would make one line ending of the two.
            cell.written.marker.take_if(|line| line.ends_with('\r'));
        }
    }

    pub fn set_kind(&mut self, id: CellId, kind: Kind) {
        if let Some(cell) = self.cells.iter_mut().find(|cell| cell.id == id && cell.kind != kind) {
            (cell.kind, cell.written) = (kind, Written::default());
        }
    }

    pub fn set_tag(&mut self, id: CellId, tag: &str) {
        if let Some(cell) = self.cells.iter_mut().find(|cell| cell.id == id && &*cell.tag != tag) {
            (cell.tag, cell.written.marker) = (one_line(tag).into(), None);
        }
    }

    /// Becomes what its file now holds. A cell whose text is unchanged keeps its identity, and so its outputs.
    pub fn reload(&mut self, text: &str) {
        let mut old = std::mem::replace(self, Self::parse(text, self.comment)).cells;
        for cell in &mut self.cells {
            if let Some(at) = old.iter().position(|it| it.kind == cell.kind && it.text == cell.text) {
                cell.id = old.remove(at).id;
            }
        }
    }

    /// The file's text, with the offset of each cell's first line in it.
    pub fn to_text_with_offsets(&self) -> (String, Vec<usize>) {
        let (mut out, mut offsets, ending) = (self.preamble.to_string(), Vec::new(), self.line_ending);
        for (at, cell) in self.cells.iter().enumerate() {
            let written = cell.written.marker.as_deref().filter(|line| !line.is_empty() || self.needs_no_marker(at));
            if at > 0 {
                let is_new_join = written.is_none() || self.cells[at - 1].written.body.is_none();
                end_line(&mut out, ending);
                if is_new_join && lines(&out).next_back().is_some_and(|line| !line.trim().is_empty()) {
                    out.push_str(ending);
                }
            }
            match written {
                Some(line) => out.push_str(line),
                None => {
                    let words = [self.comment, MARK, if cell.kind == Kind::Markdown { PROSE } else { "" }, &cell.tag];
                    out.push_str(&words.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "));
                    out.push_str(ending);
                }
            }
            if written.is_some_and(|line| !line.is_empty()) && !cell.text.is_empty() {
                end_line(&mut out, ending);
            }
            offsets.push(out.len());
            match (&cell.written.body, cell.kind) {
                (Some(body), _) => out.push_str(body),
                (None, _) if cell.text.is_empty() => {}
                (None, Kind::Code) => out.extend([&cell.text.replace('\n', ending), ending]),
                (None, Kind::Markdown) => {
                    out.extend([&commented(&cell.text, self.comment).replace('\n', ending), ending])
                }
            }
        }
        (out, offsets)
    }

    /// Whether a code cell would be read back as one with no marker before it.
    fn needs_no_marker(&self, at: usize) -> bool {
        let text = &self.cells[at].text;
        match at.checked_sub(1) {
            None if lines(self.preamble.trim_start_matches('\u{feff}')).any(|line| line.trim().is_empty()) => false,
            None => self.cells.len() == 1 || !text.trim().is_empty(),
            Some(above) => {
                self.cells[above].kind == Kind::Markdown
                    && lines(text).next().is_some_and(|it| is_code(it, self.comment))
            }
        }
    }
}

impl Cell {
    fn new(kind: Kind, tag: &str, text: &str) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = CellId(NEXT.fetch_add(1, Ordering::Relaxed));
        Self { id, kind, tag: one_line(tag).into(), text: plain_lines(text).into(), written: Written::default() }
    }

    /// Whether running the file would do anything with it.
    pub fn has_code(&self) -> bool {
        self.kind == Kind::Code && !self.text.trim_start().is_empty()
    }
}

/// Takes one cell from the start of a text. Prose ends at a line that isn't a comment, since that line would run.
fn read_cell(rest: &mut &str, comment: &str) -> Cell {
    let first = lines(rest).next().unwrap_or_default();
    let (marker_line, (kind, tag)) = marker(first, comment).map_or(("", (Kind::Code, "")), |it| (first, it));
    let after = &rest[marker_line.len()..];
    let ends = |line: &str| marker(line, comment).is_some() || (kind == Kind::Markdown && is_code(line, comment));
    let body;
    (body, *rest) = after.split_at(lines(after).take_while(|line| !ends(line)).map(str::len).sum());
    let mut kept: Vec<_> = lines(body).map(|line| line.trim_end_matches(['\r', '\n'])).collect();
    while kept.pop_if(|line| line.trim().is_empty()).is_some() {}
    let text = match kind {
        Kind::Code => kept.join("\n"),
        Kind::Markdown => kept.iter().map(|line| uncommented(line, comment)).collect::<Vec<_>>().join("\n"),
    };
    Cell {
        written: Written { marker: Some(marker_line.into()), body: Some(body.into()) },
        ..Cell::new(kind, tag, &text)
    }
}

/// The kind and the tag of the cell that a line starts, if it is a marker.
fn marker<'a>(line: &'a str, comment: &str) -> Option<(Kind, &'a str)> {
    let words = line.strip_prefix(comment)?.trim_start().strip_prefix(MARK)?;
    let (first, rest) = words.trim().split_once(char::is_whitespace).unwrap_or((words.trim(), ""));
    let cell = if first == PROSE { (Kind::Markdown, rest.trim_start()) } else { (Kind::Code, words.trim()) };
    (words.is_empty() || words.starts_with(char::is_whitespace)).then_some(cell)
}

fn is_code(line: &str, comment: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with(comment)
}

/// Prose as comments. A line that could be taken for a marker gets a backslash before it.
fn commented(prose: &str, comment: &str) -> String {
    let line = |line: &str| match line {
        "" => comment.to_owned(),
        _ if is_like_a_marker(line) => format!("{comment} \\{line}"),
        _ => format!("{comment} {line}"),
    };
    prose.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn uncommented<'a>(line: &'a str, comment: &str) -> &'a str {
    let line = line.trim_start().strip_prefix(comment).unwrap_or_default();
    let line = line.strip_prefix(' ').unwrap_or(line);
    line.strip_prefix('\\').filter(|rest| is_like_a_marker(rest)).unwrap_or(line)
}

fn is_like_a_marker(line: &str) -> bool {
    line.trim_start_matches('\\').trim_start().starts_with(MARK)
}

/// The lines of a text, each with its ending, which may be `\n`, `\r\n` or `\r`.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| {
        let content = line.strip_suffix("\r\n").unwrap_or(line);
        let (early, last) = line.split_at(content.rfind('\r').map_or(0, |at| at + 1));
        early.split_inclusive('\r').chain((!last.is_empty()).then_some(last))
    })
}

fn end_line(out: &mut String, ending: &str) {
    if !out.ends_with(['\n', '\r']) {
        out.push_str(ending);
    }
}

pub(crate) fn plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn one_line(text: &str) -> String {
    text.trim().replace(['\r', '\n'], " ")
}
