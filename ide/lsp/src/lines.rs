//! Converts between byte offsets and the protocol's lines and columns.

use burin_ide_core::{TextRange, TextSize};
use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// A text that knows its lines. It is cheap to clone.
#[derive(Clone)]
pub struct Lines {
    rope: Rope,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        Self { rope: Rope::from_str(text), encoding }
    }

    pub fn text(&self) -> String {
        String::from(&self.rope)
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let Some(range) = change.range else { return self.rope = Rope::from_str(&change.text) };
        let span = self.span(range);
        let [start, end] = [span.start(), span.end()].map(|offset| self.rope.byte_to_char(offset.into()));
        self.rope.remove(start..end);
        self.rope.insert(start, &change.text);
    }

    /// A position beyond its line or the text means that end, and one inside a character means its start.
    pub fn offset(&self, Position { line, character }: Position) -> TextSize {
        let (line, column) = (line as usize, character as usize);
        let offset = self.rope.get_line(line).map_or(self.rope.len_bytes(), |text| {
            let ending = text.chars_at(text.len_chars()).reversed().take_while(|it| matches!(it, '\n' | '\r')).count();
            let characters = match self.encoding {
                Encoding::Utf8 => text.byte_to_char(column.min(text.len_bytes() - ending)),
                Encoding::Utf16 => text.utf16_cu_to_char(column.min(text.len_utf16_cu() - ending)),
            };
            self.rope.line_to_byte(line) + text.char_to_byte(characters)
        });
        TextSize::new(offset as u32)
    }

    pub fn span(&self, range: Range) -> TextRange {
        TextRange::empty(self.offset(range.start)).cover_offset(self.offset(range.end))
    }

    pub fn position(&self, offset: TextSize) -> Position {
        let offset = usize::from(offset);
        let line = self.rope.byte_to_line(offset);
        let start = self.rope.line_to_byte(line);
        let column = match self.encoding {
            Encoding::Utf8 => offset - start,
            Encoding::Utf16 => self.rope.byte_slice(start..offset).len_utf16_cu(),
        };
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: TextRange) -> Range {
        Range::new(self.position(span.start()), self.position(span.end()))
    }

    /// Where a line ends, before its line break.
    pub fn end_of(&self, line: u32) -> TextSize {
        self.offset(Position::new(line, u32::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\n⍳𝕩b\rc\u{2028}d\n";

    #[test]
    fn columns_count_the_agreed_units() {
        let b = TextSize::new(TEXT.find('b').unwrap() as u32);
        for (encoding, column) in [(Encoding::Utf8, 7), (Encoding::Utf16, 3)] {
            let lines = Lines::new(TEXT, encoding);
            assert_eq!(lines.position(b), Position::new(1, column));
            assert_eq!(lines.offset(Position::new(1, column)), b);
            assert_eq!(lines.offset(Position::new(1, column - 1)), b - TextSize::of('𝕩'));
            assert_eq!(lines.position(TextSize::of(TEXT)), Position::new(3, 0));
        }
    }

    #[test]
    fn edits_beyond_the_text_stop_at_its_ends() {
        let mut lines = Lines::new(TEXT, Encoding::Utf16);
        for (start, end, text) in [((0, 9), (0, 9), "!"), ((9, 0), (2, 1), "?")] {
            let range = Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1));
            lines.apply(&TextDocumentContentChangeEvent { range: Some(range), range_length: None, text: text.into() });
        }
        assert_eq!(lines.text(), "a!\r\n⍳𝕩b\rc?");
    }
}
