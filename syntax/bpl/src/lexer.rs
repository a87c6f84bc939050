//! Splits text into tokens. The manifest says which characters are functions, operators and aliases.

use burin_glyphs::Category;
use burin_glyphs::bpl::{Operator, Primitive};
use burin_syntax_core::{Fault, SyntaxError, TextRange, range};

use crate::Options;
use crate::SyntaxKind::{self, *};
use crate::token::{self, SUBSCRIPTS, SUPERSCRIPTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: SyntaxKind,
    pub range: TextRange,
}

#[derive(Default)]
pub(crate) struct Lexed {
    pub tokens: Vec<Token>,
    /// One for each [`Invalid`] token.
    pub errors: Vec<SyntaxError>,
    pub ends_in_string: bool,
}

pub(crate) fn lex(text: &str, options: Options) -> Lexed {
    let mut lexer = Lexer { text, hanzi: options.hanzi, start: 0, at: 0, unclosed: None, lexed: Lexed::default() };
    if lexer.eat('\u{feff}') {
        lexer.finish(Ok(Whitespace));
    }
    if options.file && lexer.rest().starts_with("#!") {
        lexer.skip_line();
        lexer.finish(Ok(Comment));
    }
    lexer.run();
    if lexer.lexed.ends_in_string {
        lexer.blame_earlier_string();
    }
    lexer.lexed
}

/// Whether a character continues a name, with hanzi aliases off.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphabetic() || first_kind(c) == Name
}

/// The kind of token that a character starts, before looking at what follows it.
fn first_kind(c: char) -> SyntaxKind {
    match c {
        'a'..='z' | 'A'..='Z' => Name,
        '0'..='9' | '¯' | '∞' => Number,
        '\n' | '\r' => Newline,
        '⍝' => Comment,
        '⍬' => Zilde,
        '\'' => Character,
        '"' => String,
        '$' => Constant,
        '•' => SystemName,
        '⍺' | '⍵' | '⍶' | '⍹' | '∇' | '⍢' => Argument,
        '⎕' => Quad,
        '.' => Dot,
        '⁻' | '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' => Superscript,
        '₋' | '₀'..='₉' => Subscript,
        'ᵀ' => TransposeMark,
        'ᵘ' => UnitMark,
        'ₓ' | 'ₕ' | 'ₛ' | 'ₚ' | 'ₐ' => ConversionMark,
        'ⱼ' | 'ₑ' | 'ᵣ' => Joiner,
        '←' => Arrow,
        '⋄' => Diamond,
        ';' => Semicolon,
        '?' => Question,
        '⁝' => Tricolon,
        '(' => LeftParen,
        ')' => RightParen,
        '[' => LeftBracket,
        ']' => RightBracket,
        '{' => LeftBrace,
        '}' => RightBrace,
        '⍛' => Invalid,
        _ if c.is_whitespace() => Whitespace,
        _ if Primitive::from_char(c).is_some() => Primitive,
        _ => match Operator::from_char(c).map(|operator| operator.record().category) {
            Some(Category::DyadicOperator) => DyadicOperator,
            Some(_) => MonadicOperator,
            None => Name,
        },
    }
}

type Scanned<T = SyntaxKind> = Result<T, (Fault, &'static str)>;

fn syntax<T>(message: &'static str) -> Scanned<T> {
    Err((Fault::Syntax, message))
}

struct Lexer<'a> {
    text: &'a str,
    hanzi: bool,
    /// Where the current token starts.
    start: usize,
    at: usize,
    /// The start of a string to treat as unclosed, whatever follows it.
    unclosed: Option<usize>,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn run(&mut self) {
        while let Some(first) = self.peek(0) {
            let scanned = self.scan(first);
            self.finish(scanned);
        }
    }

    fn finish(&mut self, scanned: Scanned) {
        let range = range(self.start, self.at);
        let kind = scanned.unwrap_or_else(|(fault, message)| {
            self.lexed.errors.push(SyntaxError { fault, message: message.into(), range });
            Invalid
        });
        self.lexed.tokens.push(Token { kind, range });
        self.start = self.at;
    }

    /// A missing `"` turns every later string inside out, so that each seems to run on to the next line with a quote.
    /// This follows that chain back from the end, and lexes again from its first link.
    fn blame_earlier_string(&mut self) {
        let mut culprit = None;
        for (index, token) in self.lexed.tokens.iter().enumerate().rev() {
            let text = &self.text[token.range];
            match (token.kind, culprit) {
                (Invalid, None) if text.starts_with('"') => culprit = Some(index),
                (String, Some(_)) if text.contains(['\n', '\r']) => culprit = Some(index),
                (Newline, Some(_)) => break,
                _ => {}
            }
        }
        let Some(culprit) = culprit else { return };
        let start = self.lexed.tokens[culprit].range.start();
        self.lexed.tokens.truncate(culprit);
        self.lexed.errors.retain(|error| error.range.start() < start);
        (self.start, self.at, self.unclosed) = (start.into(), start.into(), Some(start.into()));
        self.run();
    }

    fn scan(&mut self, first: char) -> Scanned {
        let kind = first_kind(first);
        match kind {
            Name => return self.name(),
            Number => return self.number(),
            Dot if self.starts_digits(0) => return self.number(),
            _ => self.bump(),
        }
        match kind {
            Whitespace => self.skip(|c| first_kind(c) == Whitespace),
            Newline if first == '\r' => _ = self.eat('\n'),
            Comment => self.skip_line(),
            Zilde => self.literal_mark()?,
            Character => return self.character(),
            String => return self.string(),
            Constant => return self.constant(),
            SystemName if self.next_kind() == Some(Name) => _ = self.name()?,
            SystemName => return syntax("`•` needs a name after it, as in `•json`"),
            Dot if !matches!(self.next_kind(), Some(Name | LeftBracket | LeftParen)) => return Ok(DyadicOperator),
            Superscript => self.script(&SUPERSCRIPTS, "`⁻` needs a superscript digit after it, as in `⁻¹`")?,
            Subscript => self.script(&SUBSCRIPTS, "`₋` needs a subscript digit after it, as in `₋₁`")?,
            ConversionMark if first == 'ₓ' => self.width()?,
            Joiner if first == 'ᵣ' && !self.starts_subject(0) => return Ok(ConversionMark),
            Primitive if first == ':' && self.eat(':') => return Ok(DoubleColon),
            Invalid => return syntax("`⍛` isn't a BPL glyph: `↣` and `↢` bind or prepare an argument"),
            _ => {}
        }
        Ok(kind)
    }

    fn name(&mut self) -> Scanned {
        let is_field = self.lexed.tokens.last().is_some_and(|last| last.kind == Dot);
        while let Some(c) = self.peek(0).filter(|&c| is_name_character(c) || is_field && c.is_ascii_digit()) {
            let is_first = self.at == self.start;
            self.bump();
            if c != '_' {
                continue;
            }
            match self.peek(0).filter(|next| !next.is_whitespace()) {
                None | Some(']' | ')' | '←' | ';' | '⋄') if is_first => break,
                None => return syntax("`_` pulls the next character into the name, but none follows"),
                Some('0'..='9') => self.skip(|c| c.is_ascii_digit()),
                Some(_) => self.bump(),
            }
        }
        Ok(if is_field { FieldName } else { Name })
    }

    fn number(&mut self) -> Scanned {
        let is_integer = self.real()?;
        if self.eat_before_number(['j', 'J', 'ⱼ']) {
            self.real()?;
        } else if self.eat_before_number(['r', 'ᵣ']) {
            let denominator = self.rest();
            if !(self.real()? && is_integer) {
                return syntax("both parts of a rational must be written as integers, as in `1r3`");
            }
            if !denominator[..denominator.len() - self.rest().len()].contains(|c| matches!(c, '1'..='9')) {
                return Err((Fault::Domain, "a rational's denominator can't be zero"));
            }
        }
        let unmarked = self.at;
        self.literal_mark()?;
        if self.at > unmarked && self.eat_before_number(['j', 'J', 'r']) {
            self.real()?;
            return syntax("a mark goes after the whole number, as in `1j2ₛ`");
        }
        Ok(Number)
    }

    /// Returns whether it is written as an integer.
    fn real(&mut self) -> Scanned<bool> {
        self.eat('¯');
        if self.eat('∞') {
            return Ok(false);
        }
        if !self.starts_digits(0) {
            return syntax("`¯` is the sign of a number: use `-` to negate anything else");
        }
        self.skip(|c| c.is_ascii_digit());
        let whole = self.at;
        if self.starts_digits(0) {
            self.bump();
            self.skip(|c| c.is_ascii_digit());
        }
        if matches!(self.peek(0), Some('e' | 'E' | 'ₑ')) && self.is_digit(self.after_sign(1)) {
            self.bump();
            self.eat('¯');
            self.skip(|c| c.is_ascii_digit());
        }
        Ok(self.at == whole)
    }

    fn eat_before_number<const N: usize>(&mut self, letters: [char; N]) -> bool {
        let found = self.peek(0).is_some_and(|c| letters.contains(&c)) && {
            let first = self.after_sign(1);
            self.starts_digits(first) || self.peek(first) == Some('∞')
        };
        if found {
            self.bump();
        }
        found
    }

    fn literal_mark(&mut self) -> Scanned<()> {
        match self.peek(0) {
            Some('ₓ') => {
                self.bump();
                return self.width();
            }
            Some('ᵣ') if !self.starts_subject(1) => self.bump(),
            Some(c) if first_kind(c) == ConversionMark => self.bump(),
            _ => {}
        }
        Ok(())
    }

    /// The subscript after `ₓ`, if there is one.
    fn width(&mut self) -> Scanned<()> {
        let start = self.at;
        self.skip(|c| SUBSCRIPTS.contains(&c));
        match &self.text[start..self.at] {
            "" | "₁" | "₂" | "₄" | "₈" => Ok(()),
            _ => syntax("a fixed integer has 1, 2, 4 or 8 bytes: write `ₓ₁`, `ₓ₂`, `ₓ₄` or `ₓ₈`"),
        }
    }

    fn script(&mut self, digits: &[char; 10], no_digits: &'static str) -> Scanned<()> {
        self.skip(|c| digits.contains(&c));
        let text = &self.text[self.start..self.at];
        match token::script(text) {
            Some(_) => Ok(()),
            None if text.contains(digits) => Err((Fault::Limit, "this number doesn't fit in 64 bits")),
            None => syntax(no_digits),
        }
    }

    fn character(&mut self) -> Scanned {
        let mut ahead = self.rest().chars();
        match (ahead.next(), ahead.next()) {
            (Some(c), Some('\'')) => {
                self.at += c.len_utf8() + 1;
                Ok(Character)
            }
            (Some('\''), _) => {
                self.at += 1;
                Ok(String)
            }
            _ => match self.rest().find(['\'', '\n', '\r']).filter(|&end| self.rest()[end..].starts_with('\'')) {
                Some(end) => {
                    self.at += end + 1;
                    syntax("single quotes hold exactly one character: write a string in double quotes")
                }
                None => syntax("this `'` isn't closed: a character is written `'c'`"),
            },
        }
    }

    fn string(&mut self) -> Scanned {
        while let Some(end) = self.rest().find('"').filter(|_| self.unclosed != Some(self.start)) {
            self.at += end + 1;
            if !self.eat('"') {
                return Ok(String);
            }
        }
        self.lexed.ends_in_string = true;
        self.at = self.start;
        self.skip_line();
        syntax("this string has no closing `\"`")
    }

    fn constant(&mut self) -> Scanned {
        self.skip(|c| c.is_ascii_digit() || c.is_alphabetic() && is_name_character(c));
        match &self.text[self.start..self.at] {
            "$e" => Ok(CaughtError),
            "$t" | "$f" | "$n" | "$m" | "$a" | "$d" => Ok(Constant),
            _ => syntax("the only `$` forms are `$t`, `$f`, `$n`, `$m`, `$a`, `$d` and `$e`"),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// A coming character, with an alias replaced by its glyph.
    fn peek(&self, ahead: usize) -> Option<char> {
        self.rest().chars().nth(ahead).map(|c| if self.hanzi { token::glyph(c) } else { c })
    }

    fn next_kind(&self) -> Option<SyntaxKind> {
        self.peek(0).map(first_kind)
    }

    fn after_sign(&self, ahead: usize) -> usize {
        ahead + usize::from(self.peek(ahead) == Some('¯'))
    }

    fn is_digit(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|c| c.is_ascii_digit())
    }

    /// Whether a digit comes, or a point and a digit.
    fn starts_digits(&self, ahead: usize) -> bool {
        self.is_digit(ahead) || self.peek(ahead) == Some('.') && self.is_digit(ahead + 1)
    }

    fn starts_subject(&self, ahead: usize) -> bool {
        self.starts_digits(ahead) || self.peek(ahead).is_some_and(|c| first_kind(c).may_be_subject())
    }

    fn bump(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn eat(&mut self, expected: char) -> bool {
        let found = self.peek(0) == Some(expected);
        if found {
            self.bump();
        }
        found
    }

    fn skip(&mut self, wanted: impl Fn(char) -> bool) {
        while self.peek(0).is_some_and(&wanted) {
            self.bump();
        }
    }

    fn skip_line(&mut self) {
        self.at += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
    }
}
