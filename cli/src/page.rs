//! Laying out prose and columns for a terminal.

use std::io::{self, IsTerminal};
use std::mem::{replace, take};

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
        Self { width, has_colour: has_colour() }
    }

    pub fn paint(self, text: &str, style: fn(ContentStyle) -> ContentStyle) -> String {
        if self.has_colour { style(ContentStyle::new()).apply(text).to_string() } else { text.into() }
    }

    /// Markdown as wrapped text, with no line ending after it.
    pub fn prose(self, markdown: &str) -> String {
        let mut prose = Prose::default();
        Parser::new_ext(&printable(markdown), Options::ENABLE_TABLES).for_each(|event| prose.take(self, event));
        prose.blocks.join("\n\n").replace(UNBROKEN_SPACE, " ")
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

pub fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

/// Markdown that is partly laid out.
#[derive(Default)]
struct Prose {
    blocks: Vec<String>,
    /// What has been read of a paragraph, a heading or a cell.
    text: String,
    is_strong: bool,
    link: String,
    /// The open lists, each with its next number if it is numbered.
    lists: Vec<Option<u64>>,
    /// What goes before the next line of a list, if that starts an item.
    bullet: String,
    items: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Prose {
    fn take(&mut self, page: Page, event: Event) {
        match event {
            Event::Text(words) if self.is_strong => self.text += &page.paint(&words, Stylize::bold),
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => self.text += &words,
            Event::Code(code) => self.text += &page.code(&code).replace(' ', UNBROKEN_SPACE),
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Heading { .. }) => self.is_strong = true,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => self.is_strong = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.link = dest_url.into_string()
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.text += &format!(" ({})", self.link),
            Event::End(TagEnd::Heading(_)) => {
                let heading = page.wrap(&take(&mut self.text), "", "");
                self.blocks.push(format!("{heading}\n{}", "─".repeat(display_width(&heading).min(page.width))));
                self.is_strong = false;
            }
            Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::HtmlBlock) => self.end_paragraph(page),
            Event::Start(Tag::List(first)) => {
                self.end_paragraph(page);
                self.lists.push(first);
            }
            Event::Start(Tag::Item) => {
                let number = self.lists.last_mut().and_then(Option::as_mut).map(|next| replace(next, *next + 1));
                self.bullet = number.map_or("- ".into(), |number| format!("{number}. "));
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.blocks.extend(self.lists.is_empty().then(|| take(&mut self.items).join("\n")));
            }
            Event::Start(Tag::CodeBlock(_)) => self.end_paragraph(page),
            Event::End(TagEnd::CodeBlock) => {
                let place = if self.lists.is_empty() { &mut self.blocks } else { &mut self.items };
                place.push(take(&mut self.text).trim_end().into());
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => match &mut self.rows[..] {
                [headings] => headings.push(page.paint(&take(&mut self.text), Stylize::underlined)),
                [.., row] => row.push(take(&mut self.text)),
                [] => {}
            },
            Event::End(TagEnd::Table) => {
                self.blocks.push(textwrap::indent(&columns(&take(&mut self.rows), "   "), "  "))
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self, page: Page) {
        let (text, indent) = (take(&mut self.text), "  ".repeat(self.lists.len()));
        match (self.lists.is_empty(), take(&mut self.bullet)) {
            _ if text.is_empty() => {}
            (true, _) => self.blocks.push(page.wrap(&text, "", "")),
            (false, bullet) => self.items.push(page.wrap(&text, &format!("{}{bullet:2}", &indent[2..]), &indent)),
        }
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
        assert_eq!(NARROW.prose("1. [a](b)\n   - c\n2. d"), "1. a (b)\n  - c\n2. d");
    }

    #[test]
    fn results_stand_side_by_side_when_they_fit() {
        assert_eq!(NARROW.compare([("A", "1 2\n3 4"), ("B", "\u{1b}")]), "  A    │  B\n  1 2  │  \u{fffd}\n  3 4  │");
        assert_eq!(NARROW.compare([("A", "123456789"), ("B", "123456789")]), "  A\n  123456789\n\n  B\n  123456789");
    }
}
