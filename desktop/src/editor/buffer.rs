//! One cell's text and selection, and the edits that keys make. Positions are in bytes, as the analysis gives them.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_selection::TextCursorState;
use ropey::Rope;

const INDENT: &str = "  ";
pub const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

pub struct Buffer {
    rope: Rope,
    /// The rope in one piece, to share with the document, the layout and the analysis.
    text: Arc<str>,
    /// It counts characters, as egui does.
    pub cursor: TextCursorState,
}

/// The one stretch in which two texts differ.
pub struct Difference {
    pub start: usize,
    pub old_end: usize,
    pub new_end: usize,
}

impl Difference {
    pub fn between(old: &str, new: &str) -> Self {
        let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(it, _)| it.len_utf8()).sum()
        };
        let start = common(&mut old.chars().zip(new.chars()));
        let tail = common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        Self { start, old_end: old.len() - tail, new_end: new.len() - tail }
    }
}

impl Buffer {
    /// The caret starts at the end of the first line, so that a long cell opens at its top.
    pub fn new(text: Arc<str>) -> Self {
        let mut buffer = Self { rope: Rope::from_str(&text), text, cursor: <_>::default() };
        buffer.set_caret(buffer.line_at(0).end);
        buffer
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Takes on text that was changed elsewhere, with the caret after the change. Gives whether it differs.
    pub fn adopt(&mut self, text: &Arc<str>) -> bool {
        let differs = !Arc::ptr_eq(&self.text, text) && self.text != *text;
        if differs {
            let Difference { start, old_end, new_end } = Difference::between(&self.text, text);
            self.replace(start..old_end, &text[start..new_end]);
        }
        self.text = text.clone();
        differs
    }

    pub fn characters(&self) -> CCursorRange {
        self.cursor.char_range().unwrap_or_default()
    }

    pub fn offset(&self, cursor: CCursor) -> usize {
        self.rope.char_to_byte(cursor.index.0.min(self.rope.len_chars()))
    }

    pub fn cursor_at(&self, offset: usize) -> CCursor {
        CCursor { prefer_next_row: true, ..CCursor::new(self.rope.byte_to_char(offset.min(self.text.len()))) }
    }

    pub fn caret(&self) -> usize {
        self.offset(self.characters().primary)
    }

    pub fn selection(&self) -> Range<usize> {
        let [start, end] = self.characters().sorted_cursors();
        self.offset(start)..self.offset(end)
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.cursor.set_char_range(Some(CCursorRange::two(self.cursor_at(range.start), self.cursor_at(range.end))));
    }

    pub fn set_caret(&mut self, offset: usize) {
        self.select(offset..offset);
    }

    /// The text before the selection.
    pub fn before(&self) -> &str {
        &self.text[..self.selection().start]
    }

    /// The line that holds a position, without its break.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        let start = self.rope.line_to_byte(self.rope.byte_to_line(offset));
        start..self.text[start..].find(['\n', '\r']).map_or(self.text.len(), |length| start + length)
    }

    pub fn insert(&mut self, text: &str) {
        self.replace(self.selection(), text);
    }

    /// The caret goes after the new text.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.apply([(range.clone(), text)]);
        self.set_caret(range.start + text.len());
    }

    /// Makes edits that are in order and don't overlap. The selection keeps its place among them.
    pub fn apply<'a>(
        &mut self,
        edits: impl IntoIterator<Item = (Range<usize>, &'a str), IntoIter: DoubleEndedIterator>,
    ) {
        let CCursorRange { primary, secondary, .. } = self.characters();
        let mut ends = [secondary, primary].map(|it| self.offset(it));
        for (range, text) in edits.into_iter().rev() {
            let start = self.rope.byte_to_char(range.start);
            self.rope.remove(start..self.rope.byte_to_char(range.end));
            self.rope.insert(start, text);
            for end in ends.iter_mut().filter(|it| **it > range.start || range.is_empty() && **it == range.start) {
                *end = range.start + text.len() + end.saturating_sub(range.end);
            }
        }
        self.text = String::from(&self.rope).into();
        self.select(ends[0]..ends[1]);
    }

    /// Deletes the selection, or else from the caret to a position.
    pub fn delete_to(&mut self, other: CCursor) {
        let (selection, other) = (self.selection(), self.offset(other));
        let range = if selection.is_empty() { selection.start.min(other)..selection.end.max(other) } else { selection };
        self.replace(range, "");
    }

    /// Within a line's indentation, it takes a whole level.
    pub fn backspace(&mut self) {
        let before = &self.text[self.line_at(self.caret()).start..self.caret()];
        let is_level =
            before.ends_with(INDENT) && before.len().is_multiple_of(INDENT.len()) && self.is_in_indentation();
        self.delete_to(self.characters().primary - if is_level { INDENT.len() } else { 1 });
    }

    pub fn is_in_indentation(&self) -> bool {
        let start = self.selection().start;
        self.text[self.line_at(start).start..start].trim().is_empty()
    }

    /// Starts a line with this one's indentation, and one level more after an opening bracket.
    pub fn break_line(&mut self) {
        let Range { start, end } = self.selection();
        let before = &self.text[self.line_at(start).start..start];
        let same = format!("\n{}", &before[..before.len() - before.trim_start().len()]);
        let Some(&(_, closer)) = BRACKETS.iter().find(|(opener, _)| before.trim_end().ends_with(*opener)) else {
            return self.insert(&same);
        };
        let rest = if self.text[end..].starts_with(closer) { same.as_str() } else { "" };
        self.insert(&format!("{same}{INDENT}{rest}"));
        self.set_caret(start + same.len() + INDENT.len());
    }

    /// A closing bracket that starts a line goes one level out.
    pub fn type_character(&mut self, character: char) {
        if BRACKETS.iter().any(|it| it.1 == character) && self.is_in_indentation() && self.before().ends_with(INDENT) {
            let Range { start, end } = self.selection();
            self.select(start - INDENT.len()..end);
        }
        self.insert(character.encode_utf8(&mut [0; 4]));
    }

    pub fn indent(&mut self) {
        let lines = self.selected_lines();
        let is_alone = lines.len() == 1;
        self.apply(lines.into_iter().filter(|it| is_alone || !it.is_empty()).map(|it| (it.start..it.start, INDENT)));
    }

    pub fn unindent(&mut self) {
        let text = self.text.clone();
        let level = |line: Range<usize>| {
            let found = [INDENT, " ", "\t"].into_iter().find(|it| text[line.clone()].starts_with(it))?;
            Some((line.start..line.start + found.len(), ""))
        };
        self.apply(self.selected_lines().into_iter().filter_map(level));
    }

    /// Makes the selected lines comments, unless they all are, and then makes them code.
    pub fn toggle_comment(&mut self, mark: &str) {
        let (text, spaced, mut lines) = (self.text.clone(), format!("{mark} "), self.selected_lines());
        let code = |line: &Range<usize>| text[line.clone()].trim_start();
        if lines.iter().any(|it| !code(it).is_empty()) {
            lines.retain(|it| !code(it).is_empty());
        }
        if lines.iter().all(|it| code(it).starts_with(mark)) {
            self.apply(lines.iter().map(|line| {
                let start = line.end - code(line).len();
                (start..start + if code(line).starts_with(&spaced) { spaced.len() } else { mark.len() }, "")
            }));
        } else {
            let indentation = |line: &Range<usize>| line.len() - text[line.clone()].trim_start_matches(' ').len();
            let least = lines.iter().map(indentation).min().unwrap_or_default();
            self.apply(lines.iter().map(|it| (it.start + least..it.start + least, spaced.as_str())));
        }
    }

    /// A selection that ends at the start of a line leaves that line out.
    fn selected_lines(&self) -> Vec<Range<usize>> {
        let Range { start, end } = self.selection();
        let lines = self.rope.byte_to_line(start)..=self.rope.byte_to_line(end.saturating_sub(1).max(start));
        lines.map(|it| self.line_at(self.rope.line_to_byte(it))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `«»` marks the selection.
    #[track_caller]
    fn check(before: &str, edit: impl FnOnce(&mut Buffer), after: &str) {
        let mut buffer = Buffer::new(before.replace(['«', '»'], "").into());
        buffer.select(before.find('«').unwrap()..before.find('»').unwrap() - '«'.len_utf8());
        edit(&mut buffer);
        let (text, Range { start, end }) = (buffer.text(), buffer.selection());
        assert_eq!(format!("{}«{}»{}", &text[..start], &text[start..end], &text[end..]), after);
    }

    #[test]
    fn brackets_set_the_indentation() {
        check("  ⍳«»5", Buffer::break_line, "  ⍳\n  «»5");
        check("f←{«»}", Buffer::break_line, "f←{\n  «»\n}");
        check("f←{\n  «»", |it| it.type_character('}'), "f←{\n}«»");
        check("    «»a", Buffer::backspace, "  «»a");
        check("a  «»", Buffer::backspace, "a «»");
        check("«»a", Buffer::backspace, "«»a");
    }

    #[test]
    fn lines_move_in_and_out_with_their_selection() {
        check("a«⍳\n\nb\n»c", Buffer::indent, "  a«⍳\n\n  b\n»c");
        check("   «a\n\tb\nc»", Buffer::unindent, " «a\nb\nc»");
    }

    #[test]
    fn comments_toggle() {
        check("  a«\n\n    ⍝ b»", |it| it.toggle_comment("⍝"), "  ⍝ a«\n\n  ⍝   ⍝ b»");
        check("  ⍝ a«\n\n⍝b»", |it| it.toggle_comment("⍝"), "  a«\n\nb»");
        check("«»", |it| it.toggle_comment("⍝"), "⍝ «»");
    }

    #[test]
    fn the_caret_goes_to_a_change_made_elsewhere() {
        check("«»a⍳b", |it| assert!(it.adopt(&"a⍴⍴b".into())), "a⍴⍴«»b");
        check("«a»a", |it| assert!(!it.adopt(&"aa".into())), "«a»a");
    }
}
