//! Laying out prose and columns for a terminal.

use std::io::{self, IsTerminal};

use crossterm::style::{ContentStyle, Stylize};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use textwrap::core::display_width;

/// Longer lines are hard to read, however wide the terminal is.
const MAX_WIDTH: usize = 96;

/// Stands for a space in code until its line is wrapped, since a break there would hide the space.
const UNBROKEN_SPACE: &str = "\u{a0}";

#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
    has_colour: bool,
}

impl Page {
    pub fn new() -> Self {
        let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
        let width = size.map(|(columns, _)| columns.into()).filter(|&columns| columns > 0).unwrap_or(80);
        Self { width, has_colour: size.is_some() && std::env::var_os("NO_COLOR").is_none() }
    }

    pub fn paint(self, text: &str, style: fn(ContentStyle) -> ContentStyle) -> String {
        if self.has_colour { style(ContentStyle::new()).apply(text).to_string() } else { text.into() }
    }

    /// Markdown as wrapped text, with no line ending after it.
    pub fn prose(self, markdown: &str) -> String {
        let (mut blocks, mut text, mut rows) = (Vec::<String>::new(), String::new(), Vec::<Vec<String>>::new());
        let (mut items, mut list_depth, mut bullet, mut is_strong) = (Vec::new(), 0, false, false);
        for event in Parser::new_ext(&printable(markdown), Options::ENABLE_TABLES) {
            match event {
                Event::Text(words) if is_strong => text += &self.paint(&words, Stylize::bold),
                Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => text += &words,
                Event::Code(code) => text += &self.code(&code).replace(' ', UNBROKEN_SPACE),
                Event::SoftBreak => text.push(' '),
                Event::HardBreak => text.push('\n'),
                Event::Start(Tag::Strong | Tag::Emphasis | Tag::Heading { .. }) => is_strong = true,
                Event::End(TagEnd::Strong | TagEnd::Emphasis) => is_strong = false,
                Event::End(TagEnd::Heading(_)) => {
                    let heading = self.wrap(&std::mem::take(&mut text), "", "");
                    blocks.push(format!("{heading}\n{}", "─".repeat(display_width(&heading).min(self.width))));
                    is_strong = false;
                }
                Event::Start(Tag::Item) => bullet = true,
                Event::Start(Tag::List(_)) | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::HtmlBlock) => {
                    if !text.is_empty() && list_depth == 0 {
                        blocks.push(self.wrap(&text, "", ""));
                    } else if !text.is_empty() {
                        let indent = "  ".repeat(list_depth);
                        let first =
                            if std::mem::take(&mut bullet) { format!("{}- ", &indent[2..]) } else { indent.clone() };
                        items.push(self.wrap(&text, &first, &indent));
                    }
                    text.clear();
                    list_depth += usize::from(matches!(event, Event::Start(_)));
                }
                Event::End(TagEnd::List(_)) => {
                    list_depth -= 1;
                    blocks.extend((list_depth == 0).then(|| std::mem::take(&mut items).join("\n")));
                }
                Event::End(TagEnd::CodeBlock) => blocks.push(std::mem::take(&mut text).trim_end().into()),
                Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
                Event::End(TagEnd::TableCell) => {
                    let cell = std::mem::take(&mut text);
                    let cell = if rows.len() == 1 { self.paint(&cell, Stylize::underlined) } else { cell };
                    rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
                }
                Event::End(TagEnd::Table) => {
                    blocks.push(textwrap::indent(&columns(&std::mem::take(&mut rows), "   "), "  "));
                }
                _ => {}
            }
        }
        blocks.join("\n\n").replace(UNBROKEN_SPACE, " ")
    }

    /// Without colour, code needs its quotes, unless it is a name that is typed with one.
    fn code(self, code: &str) -> String {
        if self.has_colour || code.contains('`') { self.paint(code, Stylize::dark_cyan) } else { format!("`{code}`") }
    }

    pub fn wrap(self, text: &str, first: &str, rest: &str) -> String {
        let options = textwrap::Options::new(self.width.min(MAX_WIDTH)).initial_indent(first).subsequent_indent(rest);
        textwrap::fill(text, options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation))
    }

    /// Texts under headings: side by side if they fit, and otherwise one above another.
    pub fn compare(self, texts: [(&str, &str); 2]) -> String {
        let cells = texts.map(|(heading, text)| format!("{}\n{}", self.paint(heading, Stylize::bold), printable(text)));
        let beside = textwrap::indent(&columns(&[cells.to_vec()], "  │  "), "  ");
        let fits = beside.lines().all(|line| display_width(line) <= self.width);
        if fits { beside } else { textwrap::indent(&cells.join("\n\n"), "  ") }
    }
}

/// Rows of cells, lined up. A cell may have several lines.
pub fn columns(rows: &[Vec<String>], gap: &str) -> String {
    let width = |at: usize| rows.iter().filter_map(|row| row.get(at)?.lines().map(display_width).max()).max();
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|at| width(at).unwrap_or(0)).collect();
    let mut lines = Vec::new();
    for row in rows {
        let mut cells: Vec<_> = row.iter().map(|cell| cell.lines()).collect();
        for _ in 0..row.iter().map(|cell| cell.lines().count()).max().unwrap_or(0) {
            let parts = cells.iter_mut().map(|cell| cell.next().unwrap_or_default()).zip(&widths);
            let parts: Vec<_> =
                parts.map(|(part, width)| part.to_owned() + &" ".repeat(width - display_width(part))).collect();
            lines.push(parts.join(gap).trim_end().to_owned());
        }
    }
    lines.join("\n")
}

/// Other people's text must not be able to send commands to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !['\n', '\t'].contains(&it), "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const NARROW: Page = Page { width: 20, has_colour: false };

    #[test]
    fn prose_is_wrapped_but_never_inside_code() {
        let markdown = "# Sums\nNow try *this*\n`2×3 + 4` or `` `iota ``.\n\n- one two three four five\n- six\n\n\
                        |A|B|\n|-|-|\n|long|`\\|`|\n\n```\n  1  2\n```";
        let expected = "Sums\n────\n\nNow try this\n`2×3 + 4` or `iota.\n\n- one two three four\n  five\n- six\n\n  \
                        A      B\n  long   `|`\n\n  1  2";
        assert_eq!(NARROW.prose(markdown), expected);
    }

    #[test]
    fn results_stand_side_by_side_when_they_fit() {
        assert_eq!(NARROW.compare([("A", "1 2\n3 4"), ("B", "\u{1b}")]), "  A    │  B\n  1 2  │  \u{fffd}\n  3 4  │");
        assert_eq!(NARROW.compare([("A", "123456789"), ("B", "123456789")]), "  A\n  123456789\n\n  B\n  123456789");
    }
}
