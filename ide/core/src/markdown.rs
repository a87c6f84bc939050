//! Writes users' text into Markdown so that it stays text, whatever it holds.

/// Code within a line.
pub fn code(text: &str) -> String {
    let ticks = fence(text, 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(['\n', '\r'], " "))
}

/// Code on lines of its own.
pub fn block(language: &str, text: &str) -> String {
    let ticks = fence(text, 3);
    format!("{ticks}{language}\n{text}\n{ticks}")
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_own_fence() {
        assert_eq!(code("a"), "`a`");
        assert_eq!(code("`a\n\n# b"), "`` `a  # b ``");
        assert_eq!(block("x", "```\n[a](b)"), "````x\n```\n[a](b)\n````");
    }
}
