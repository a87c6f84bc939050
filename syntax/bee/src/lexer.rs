//! Splits text into tokens. The longest token wins, and a faulty one gets the kind that was most likely meant.

use std::sync::LazyLock;

use burin_syntax_core::{TextRange, range};

use crate::SyntaxKind::{self, *};
use crate::{Code, Mistake, SPELLINGS, literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: SyntaxKind,
    pub range: TextRange,
}

pub(crate) fn lex(text: &str) -> (Vec<Token>, Vec<Mistake>) {
    let mut lexer = Lexer { text, at: 0, starts_line: true, mistakes: Vec::new() };
    let mut tokens = Vec::with_capacity(text.len() / 3);
    while let Some(first) = text[lexer.at..].chars().next() {
        let (kind, length) = lexer.token(first, &text[lexer.at..]);
        let end = lexer.at + length;
        lexer.starts_line = kind == Whitespace && (lexer.starts_line || text[lexer.at..end].contains(LINE_ENDS));
        tokens.push(Token { kind, range: range(lexer.at, end) });
        lexer.at = end;
    }
    (tokens, lexer.mistakes)
}

/// Whether the word is kept for later versions of the language.
pub fn is_reserved(word: &str) -> bool {
    let is_loop_or_job = matches!(word, "continue" | "default" | "job" | "resum");
    is_loop_or_job || matches!(word, "del" | "like" | "load" | "module" | "none" | "pop" | "put" | "void")
}

pub(crate) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The fixed spellings by their first byte, longest first.
static FIXED: LazyLock<Vec<Vec<(&str, SyntaxKind)>>> = LazyLock::new(|| {
    let mut table = vec![Vec::new(); 256];
    for (kind, spellings) in SPELLINGS.iter().chain(&[(Boolean, &["True", "False"][..])]) {
        spellings.iter().for_each(|it| table[usize::from(it.as_bytes()[0])].push((*it, *kind)));
    }
    table.iter_mut().for_each(|row| row.sort_by_key(|it| std::cmp::Reverse(it.0.len())));
    table
});

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
    mistakes: Vec<Mistake>,
}

impl Lexer<'_> {
    /// The kind and length of the token that `rest` starts with.
    fn token(&mut self, first: char, rest: &str) -> (SyntaxKind, usize) {
        let line = || rest.find(LINE_ENDS).unwrap_or(rest.len());
        match first {
            '\u{feff}' if self.at == 0 => (Whitespace, first.len_utf8()),
            _ if first.is_ascii_whitespace() => (Whitespace, span(rest, |it| it.is_ascii_whitespace())),
            '#' => (Comment, line()),
            '-' if rest.starts_with("--") && rest[2..].chars().next().is_none_or(char::is_whitespace) => {
                (Comment, line())
            }
            '-' if rest.starts_with("->") => self.misspelled(Code::ArrowCast, CastArrow, "a cast is written `:>`"),
            '*' if rest.starts_with("**") && self.starts_line => (Comment, line()),
            '*' if rest.starts_with("**") => {
                self.misspelled(Code::DoubleStar, Caret, "`**` only starts a comment line: a power is written `^`")
            }
            '+' if rest.starts_with("+-") && self.starts_line => self.block_comment(rest),
            '0'..='9' => self.number(rest),
            '"' | '\'' => self.quoted(first, rest),
            'U' if rest.starts_with("U+") && span(&rest[2..], |it| it.is_ascii_hexdigit()) >= 4 => {
                self.checked(Character, 6, literal::character(&rest[..6]).is_some(), "this isn't a character's code")
            }
            '$' if rest[1..].starts_with(is_letter) => (SystemName, 1 + name(&rest[1..])),
            _ if is_letter(first) => {
                let length = name(rest);
                fixed(rest).filter(|it| it.1 >= length).unwrap_or((Name, length))
            }
            _ => fixed(rest).unwrap_or_else(|| self.unusual(first, rest)),
        }
    }

    fn unusual(&mut self, first: char, rest: &str) -> (SyntaxKind, usize) {
        if literal::is_superscript(first) {
            let length = span(rest, literal::is_superscript);
            if literal::superscript(&rest[..length]).is_none() {
                let message = "a superscript is a number with at most one sign, or the letters of a variable";
                self.report(Code::BadSuperscript, length, message);
            }
            return (Superscript, length);
        }
        let shown = if first.is_control() || first.is_whitespace() { String::new() } else { format!("`{first}` ") };
        let message = format!("{shown}(U+{:04X}) is not a character of Bee", u32::from(first));
        // A run of them is one mistake, such as a word in another script.
        let is_stray = |it: char| !it.is_ascii() && !is_letter(it) && fixed(it.encode_utf8(&mut [0; 4])).is_none();
        let length = first.len_utf8() + span(&rest[first.len_utf8()..], is_stray);
        self.report(Code::StrayCharacter, length, message);
        (Stray, length)
    }

    fn block_comment(&mut self, rest: &str) -> (SyntaxKind, usize) {
        let length = rest[2..].find("-+").map(|at| at + 4).unwrap_or_else(|| {
            let mistake = Mistake::new(Code::Unclosed, range(self.at, self.at + 2), "this comment has no `-+`");
            self.mistakes.push(mistake.structural());
            rest.len()
        });
        (Comment, length)
    }

    fn number(&mut self, rest: &str) -> (SyntaxKind, usize) {
        let digits = |from: usize| span(&rest[from..], |it| it.is_ascii_digit());
        let whole = digits(0);
        let mut length = whole;
        if rest[length..].starts_with('.') && digits(length + 1) > 0 {
            length += 1 + digits(length + 1);
        }
        if rest[length..].starts_with(['e', 'E']) {
            let exponent = length + 1 + usize::from(rest[length + 1..].starts_with(['+', '-']));
            length = if digits(exponent) > 0 { exponent + digits(exponent) } else { length };
        }
        let (kind, length) = match rest.get(..3) {
            Some("0B0" | "0B1") => (Boolean, 3),
            _ => (if length == whole { Integer } else { Real }, length),
        };
        let tail = name(&rest[length..]);
        if tail > 0 && fixed(&rest[length..]).is_none_or(|it| it.1 < tail) {
            return self.checked(
                kind,
                length + tail,
                false,
                "this isn't a number, and a name can't start with a digit",
            );
        }
        match kind {
            Integer => {
                self.checked(kind, length, rest[..length].parse::<u64>().is_ok(), "an integer must be under 2⁶⁴")
            }
            Real => {
                self.checked(kind, length, literal::real(&rest[..length]).is_some(), "this is too large for an `R`")
            }
            _ => (kind, length),
        }
    }

    fn quoted(&mut self, quote: char, rest: &str) -> (SyntaxKind, usize) {
        let mut is_escaped = false;
        let end = rest[1..].find(|it| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = it == '\\' && !was_escaped;
            LINE_ENDS.contains(&it) || it == quote && !was_escaped
        });
        let end = end.map_or(rest.len(), |it| it + 1);
        if !rest[end..].starts_with(quote) {
            self.report(Code::Unclosed, end, format!("this literal has no closing `{quote}` on its line"));
            return (BadLiteral, end);
        }
        let source = &self.text[self.at..=self.at + end];
        if literal::text(source).is_none() {
            self.checked(Text, end + 1, false, r#"the only escapes are `\n \t \r \\ \" \' \0`"#)
        } else if quote == '"' {
            (Text, end + 1)
        } else {
            let message = "single quotes hold one ASCII character: use `\"…\"` for text, or `U+` and a code";
            self.checked(Character, end + 1, literal::character(source).is_some(), message)
        }
    }

    fn checked(&mut self, kind: SyntaxKind, length: usize, is_good: bool, message: &str) -> (SyntaxKind, usize) {
        if !is_good {
            self.report(Code::BadLiteral, length, message);
        }
        (if is_good { kind } else { BadLiteral }, length)
    }

    /// Two characters that another language uses for one of Bee's operators.
    fn misspelled(&mut self, code: Code, meant: SyntaxKind, message: &str) -> (SyntaxKind, usize) {
        let range = range(self.at, self.at + 2);
        self.mistakes.push(Mistake::new(code, range, message).replace(range, meant.spellings()[0]));
        (meant, 2)
    }

    fn report(&mut self, code: Code, length: usize, message: impl Into<String>) {
        self.mistakes.push(Mistake::new(code, range(self.at, self.at + length), message));
    }
}

/// The longest fixed spelling that the text starts with.
fn fixed(text: &str) -> Option<(SyntaxKind, usize)> {
    let row = &FIXED[usize::from(*text.as_bytes().first()?)];
    row.iter().find(|it| text.starts_with(it.0)).map(|it| (it.1, it.0.len()))
}

fn name(text: &str) -> usize {
    let stem = span(text, |it| is_letter(it) || it.is_ascii_digit());
    let is_subscript = |it: char| !it.is_ascii() && "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ".contains(it);
    if stem == 0 { 0 } else { stem + span(&text[stem..], is_subscript) }
}

fn is_letter(it: char) -> bool {
    if it.is_ascii() {
        it.is_ascii_alphabetic() || it == '_'
    } else {
        "ΣΠΞΓΨΩΛΦζαβɣπμφεδησωБГДЖИЛФЦЧШЭЯ".contains(it)
    }
}

/// How many bytes at the start of the text pass the test.
fn span(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|it| !test(it)).unwrap_or(text.len())
}
