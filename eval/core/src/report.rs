//! An error as people read it: what went wrong, the line where it did, and the calls that led there.

use unicode_width::UnicodeWidthChar;

use crate::{Error, Site};

/// How many calls a report shows at each end of a longer chain.
const CALLS_AT_EACH_END: usize = 5;

/// How many characters of a long line show on each side of the place where a site starts.
const CONTEXT: usize = 100;

impl Error {
    /// The whole report, with no line ending after it.
    pub fn report(&self) -> String {
        let mut lines = vec![self.to_string()];
        lines.extend(self.sites.first().map(|site| format!(" --> {}\n{}", self.place(site), excerpt(site))));
        lines.extend(self.hint.iter().map(|hint| format!(" hint: {hint}")));
        let (inner, hidden, outer) = self.calls();
        let block = |repeats: &&[Site]| {
            let times = if repeats.len() > 1 { format!(" ({} times)", repeats.len()) } else { String::new() };
            format!(" called from {}{times}\n{}", self.place(&repeats[0]), excerpt(&repeats[0]))
        };
        lines.extend(inner.iter().map(block));
        lines.extend((hidden > 0).then(|| format!(" … {hidden} more calls")));
        lines.extend(outer.iter().map(block));
        lines.extend(self.others.iter().map(|other| format!("\n{}", other.report())));
        lines.join("\n")
    }

    fn place(&self, site: &Site) -> String {
        let (line, column) = site.line_and_column();
        let routine = self.sites.iter().zip(&self.routines).find(|(it, name)| *it == site && !name.is_empty());
        let routine = routine.map(|(_, name)| format!(", in {name}")).unwrap_or_default();
        format!("{}:{line}:{column}{routine}", site.source.name)
    }

    /// The innermost calls, how many are left out, and the outermost. A recursion's repeats of one call stay together.
    pub(crate) fn calls(&self) -> (Vec<&[Site]>, usize, Vec<&[Site]>) {
        let mut inner: Vec<_> = self.sites.get(1..).unwrap_or_default().chunk_by(|a, b| a == b).collect();
        if inner.len() <= 2 * CALLS_AT_EACH_END + 1 {
            return (inner, 0, Vec::new());
        }
        let outer = inner.split_off(inner.len() - CALLS_AT_EACH_END);
        let hidden = inner.drain(CALLS_AT_EACH_END..).map(<[Site]>::len).sum();
        (inner, hidden, outer)
    }
}

/// The line on which a site starts, and carets under the part of the site that is on it.
fn excerpt(site: &Site) -> String {
    let (before, after) = site.source.text.split_at(site.range.start);
    let before = before.rsplit(['\n', '\r']).next().unwrap_or(before).trim_start_matches('\u{feff}');
    let after = after.split(['\n', '\r']).next().unwrap_or(after);
    let start = before.char_indices().rev().nth(CONTEXT).map_or(0, |(at, _)| at);
    let end = after.char_indices().nth(CONTEXT).map_or(after.len(), |(at, _)| at);
    let lead = if start > 0 { format!("…{}", &before[start..]) } else { before.into() };
    let line: String = lead.chars().chain(after[..end].chars()).map(printable).collect();
    // A tab stays a tab, so that the carets line up whatever the terminal's tab stops are.
    let indent: String = lead.chars().map(|it| if it == '\t' { it.into() } else { " ".repeat(width(it)) }).collect();
    let carets: usize = after[..end.min(site.range.len())].chars().map(width).sum();
    format!("{line}{}\n{indent}{}", if end < after.len() { "…" } else { "" }, "^".repeat(carets.max(1)))
}

/// Source must not be able to send commands to the terminal.
pub(crate) fn printable(character: char) -> char {
    if character.is_control() && character != '\t' { char::REPLACEMENT_CHARACTER } else { character }
}

fn width(character: char) -> usize {
    character.width().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error;

    /// The report of an error at the first of these parts of the text, called from the others.
    fn report(text: &str, parts: &[&str]) -> String {
        let mut error = error!(Length, "no");
        let site = |part: &&str| {
            let start = text.find(part).unwrap();
            Site { range: start..start + part.len(), ..Site::whole("main", text) }
        };
        error.sites = parts.iter().map(site).collect();
        error.with_hint("try this").report()
    }

    #[test]
    fn carets_sit_under_the_site_on_its_own_line() {
        let expected = "LENGTH ERROR: no\n --> main:2:4\n\t名←⍳\u{fffd}\n\t   ^\n hint: try this";
        assert_eq!(report("1\r\n\t名←⍳\u{1b}\r\n3", &["⍳"]), expected);
        assert!(report("f←{a\nb}", &["{a\nb}"]).contains("\nf←{a\n  ^^\n"));
    }

    #[test]
    fn a_long_line_is_cut_around_the_site() {
        let text = format!("{}+{}", "1".repeat(5000), "2".repeat(5000));
        let expected = format!("\n…{}+{}…\n{}^\n", "1".repeat(101), "2".repeat(99), " ".repeat(102));
        assert!(report(&text, &["+"]).contains(&expected));
    }

    #[test]
    fn repeated_calls_are_counted_and_long_chains_are_cut() {
        assert!(report("a b", &["a", "b", "b", "b"]).ends_with(" called from main:1:3 (3 times)\na b\n  ^"));
        let mutual = report("a b", &["a", "b"].repeat(500));
        assert_eq!(mutual.matches("called from").count(), 10);
        assert!(mutual.contains("\n … 989 more calls\n"));
    }
}
