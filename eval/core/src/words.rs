//! Numbers and long texts, as messages and labels show them.

/// A number of things, such as `1 row` or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most so many characters of a text, and then `…` if there was more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Likewise, but it also stops at the end of the first line.
pub fn first_line(text: &str, most: usize) -> String {
    shortened(text, text.chars().take(most).take_while(|&it| it != '\n').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_only_if_there_is_more() {
        assert_eq!([shortened("⍳⍴⌽", 3), shortened("⍳⍴⌽", 2)], ["⍳⍴⌽", "⍳⍴…"]);
        assert_eq!([first_line("⍳⍴", 9), first_line("⍳\n⍴", 9), first_line("⍳⍴\n", 1)], ["⍳⍴", "⍳…", "⍳…"]);
    }
}
