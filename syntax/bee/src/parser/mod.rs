//! A recursive-descent parser that always finishes.
//!
//! After a mistake it stays quiet until the next statement, and skips to that statement's `;` or keyword. Where an
//! expression is absent it leaves a `Missing` node, so that a node's parts can be told by position. Indentation has no
//! meaning in Bee, but it decides whether an unexpected closer is a wrong one or an outer block's.

mod block;
mod expression;
mod item;
mod statement;
mod types;

use burin_syntax_core::{MAX_DEPTH, TextRange, TextSize};
use rowan::{Checkpoint, GreenNodeBuilder};

use crate::SyntaxKind::{self, *};
use crate::lexer::{self, LINE_ENDS};
use crate::{Code, Mistake, Mode, Outline, Token, is_reserved};

pub(crate) fn parse(text: &str, mode: Mode, builder: Option<&mut GreenNodeBuilder<'static>>) -> Outline {
    let (tokens, faulty) = lexer::lex(text);
    let is_unfinished = faulty.last().is_some_and(|it| it.is_structural);
    let mut parser = Parser {
        text,
        mode,
        tokens,
        at: 0,
        built: 0,
        last: TextRange::default(),
        builder,
        found: Outline { is_unfinished, ..Outline::default() },
        faulty,
        is_quiet: false,
        is_tangled: false,
        has_given_up: false,
        reserved: Vec::new(),
        depth: 0,
        deepest: 0,
        brackets: 0,
        stops: <_>::default(),
        open: Vec::new(),
    };
    parser.skip_trivia();
    parser.module();
    let Parser { mut found, faulty, .. } = parser;
    found.mistakes.extend(faulty);
    found.mistakes.sort_by_key(|it| it.range.start());
    found
}

struct Parser<'a> {
    text: &'a str,
    mode: Mode,
    tokens: Vec<Token>,
    /// The next token that isn't trivia, and the next that isn't in the tree.
    at: usize,
    built: usize,
    /// The last token taken.
    last: TextRange,
    builder: Option<&'a mut GreenNodeBuilder<'static>>,
    found: Outline,
    /// The lexer's mistakes.
    faulty: Vec<Mistake>,
    /// Whether this statement has had its mistake.
    is_quiet: bool,
    /// Whether this item has had a mistake in its closers.
    is_tangled: bool,
    has_given_up: bool,
    /// The reserved words that have been reported.
    reserved: Vec<&'a str>,
    depth: usize,
    /// The depth of the deepest node of the operand in hand, which grows as operators are put above it.
    deepest: usize,
    brackets: usize,
    stops: expression::Stops,
    open: Vec<block::Open>,
}

/// Looking at tokens.
impl<'a> Parser<'a> {
    fn peek(&self) -> SyntaxKind {
        self.tokens.get(self.at).map_or(End, |it| it.kind)
    }

    fn is(&self, kind: SyntaxKind) -> bool {
        self.peek() == kind
    }

    fn ahead(&self) -> impl Iterator<Item = SyntaxKind> {
        self.tokens[self.at..].iter().map(|it| it.kind).filter(|it| !it.is_trivia())
    }

    fn nth(&self, count: usize) -> SyntaxKind {
        self.ahead().nth(count).unwrap_or(End)
    }

    /// The tokens ahead that are in no further bracket, as far as the end of this bracket or statement. An inner
    /// bracket shows as its opener.
    fn level_ahead(&self, skipped: usize) -> impl Iterator<Item = SyntaxKind> {
        let depths = self.ahead().skip(skipped).scan(0usize, |depth, kind| {
            let before = *depth;
            *depth = (before + usize::from(kind.is_opener())).checked_sub(kind.is_closer().into())?;
            (kind != Semicolon && !statement::is_boundary(kind) && before < MAX_DEPTH).then_some((before, kind))
        });
        depths.filter(|it| it.0 == 0).map(|it| it.1)
    }

    fn range(&self) -> TextRange {
        self.tokens.get(self.at).map_or(self.last, |it| it.range)
    }

    fn word(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |it| &self.text[it.range])
    }

    /// The next token's column, if it is the first on its line.
    fn indentation(&self) -> Option<usize> {
        let before = &self.text[..self.tokens.get(self.at)?.range.start().into()];
        let rest = before.trim_end_matches([' ', '\t']);
        (matches!(rest, "" | "\u{feff}") || rest.ends_with(LINE_ENDS)).then_some(before.len() - rest.len())
    }
}

/// Taking tokens, and building the tree.
impl Parser<'_> {
    fn bump(&mut self) {
        self.bump_as(self.peek());
    }

    fn bump_as(&mut self, kind: SyntaxKind) {
        let Some(token) = self.tokens.get_mut(self.at) else { return };
        self.is_quiet |= matches!(token.kind, Stray | BadLiteral);
        (token.kind, self.last) = (kind, token.range);
        self.at += 1;
        self.build();
        self.skip_trivia();
    }

    fn skip_trivia(&mut self) {
        while self.peek().is_trivia() {
            self.at += 1;
        }
    }

    fn build(&mut self) {
        if let Some(builder) = &mut self.builder {
            self.tokens[self.built..self.at].iter().for_each(|it| builder.token(it.kind.into(), &self.text[it.range]));
            self.built = self.at;
        }
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let is_there = self.is(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    fn mark(&mut self) -> Option<Checkpoint> {
        self.build();
        self.builder.as_ref().map(|it| it.checkpoint())
    }

    /// Makes a node of everything since the mark.
    fn wrap(&mut self, mark: Option<Checkpoint>, kind: SyntaxKind) -> SyntaxKind {
        if let (Some(builder), Some(mark)) = (&mut self.builder, mark) {
            builder.start_node_at(mark, kind.into());
            builder.finish_node();
        }
        kind
    }

    fn node<T>(&mut self, kind: SyntaxKind, contents: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = contents(self);
        self.wrap(mark, kind);
        result
    }

    /// A node with nothing in it, straight after the last token.
    fn missing(&mut self) -> SyntaxKind {
        let mark = self.builder.as_ref().map(|it| it.checkpoint());
        self.wrap(mark, Missing)
    }

    fn commas(&mut self, mut item: impl FnMut(&mut Self)) {
        item(self);
        while self.eat(Comma) {
            item(self);
        }
    }

    /// The contents of the bracket that is next, with both its ends.
    fn bracketed<T>(&mut self, closer: SyntaxKind, contents: impl FnOnce(&mut Self) -> T) -> T {
        self.bump();
        self.brackets += 1;
        let stops = std::mem::take(&mut self.stops);
        let result = contents(self);
        self.expect(closer);
        self.stops = stops;
        self.brackets -= 1;
        result
    }

    fn nested<T>(&mut self, contents: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        self.deepen(self.depth);
        let result = contents(self);
        self.depth -= 1;
        result
    }

    /// Notes a node at this depth. Past the limit, the rest of the text is set aside.
    fn deepen(&mut self, depth: usize) {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH && !self.has_given_up {
            let message = format!("code can't nest more than {MAX_DEPTH} deep, counting each operator of a series");
            self.found.mistakes.push(Mistake::new(Code::Syntax, self.range(), message).structural());
            self.has_given_up = true;
            self.skip_while(|_| true);
        }
    }

    fn skip_while(&mut self, test: impl Fn(&Self) -> bool) {
        if !self.is(End) && test(self) {
            self.node(Error, |p| {
                while !p.is(End) && test(p) {
                    p.bump();
                }
            });
        }
    }
}

/// Mistakes.
impl Parser<'_> {
    fn expect(&mut self, kind: SyntaxKind) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            let spelling = kind.spellings()[0];
            let mut mistake = self.lack(&format!("`{spelling}`"));
            if self.is(End) || self.is(Semicolon) || self.indentation().is_some() {
                let gap = if kind.is_keyword() { " " } else { "" };
                mistake = mistake.replace(TextRange::empty(self.last.end()), format!("{gap}{spelling}"));
            }
            self.report(mistake);
        }
        is_there
    }

    fn expected(&mut self, what: &str) {
        let mistake = self.lack(what);
        self.report(mistake);
    }

    /// What is absent from the end of a line is reported there, not on the next.
    fn lack(&mut self, what: &str) -> Mistake {
        if self.is(End) && !self.is_quiet && !self.has_given_up {
            self.found.is_unfinished |= self.brackets > 0 || !self.open.is_empty();
        }
        if self.last.end() > TextSize::new(0) && (self.is(End) || self.indentation().is_some()) {
            Mistake::new(Code::Syntax, self.last, format!("expected {what} after this"))
        } else {
            let found: String = self.word().chars().take(40).collect();
            Mistake::new(Code::Syntax, self.range(), format!("expected {what}, not `{found}`"))
        }
    }

    fn error(&mut self, code: Code, message: impl Into<String>) {
        self.report(Mistake::new(code, self.range(), message));
    }

    fn report(&mut self, mistake: Mistake) {
        let is_lexed = matches!(self.peek(), Stray | BadLiteral) && mistake.code == Code::Syntax;
        let is_cut_short = self.is(End) && self.faulty.last().is_some_and(|it| it.is_structural);
        let is_echo = self.is_quiet || self.has_given_up || self.is_tangled && mistake.is_structural;
        (self.is_quiet, self.is_tangled) = (true, self.is_tangled || mistake.is_structural);
        if !(is_echo || is_lexed || is_cut_short) {
            self.found.mistakes.push(mistake);
        }
    }

    fn name(&mut self) -> bool {
        let word = self.word();
        if self.is(Name) {
            if is_reserved(word) && !self.reserved.contains(&word) {
                self.reserved.push(word);
                self.error(Code::Reserved, format!("`{word}` is a reserved word"));
            }
        } else if self.is_word() && self.indentation().is_none() && !statement::ends_name_list(self.peek()) {
            self.error(Code::Syntax, format!("`{word}` is a keyword, so it can't be a name"));
        } else {
            self.expected("a name");
            return false;
        }
        self.bump_as(Name);
        true
    }

    /// Whether a name or a keyword is next.
    fn is_word(&self) -> bool {
        self.is(Name) || !self.is(End) && self.word().bytes().all(|it| it.is_ascii_alphabetic())
    }

    /// `name` or `module.name`
    fn path(&mut self) {
        self.node(Path, |p| p.name() && p.eat(Dot) && p.name());
    }
}
