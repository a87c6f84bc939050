//! Builds the tree.
//!
//! Brackets are already paired, so each rule is told where its text ends, and consumes exactly that. A rule finds its
//! separators by stepping over groups, which keeps the whole parse linear.

use burin_syntax_core::{Fault, MAX_DEPTH, SyntaxError, TextRange};
use rowan::{GreenNode, GreenNodeBuilder};

use crate::SyntaxKind::{self, *};
use crate::groups::Groups;
use crate::{Token, token};

pub(crate) fn parse(text: &str, tokens: &[Token]) -> (GreenNode, Vec<SyntaxError>) {
    let mut parser = Parser {
        text,
        tokens,
        groups: Groups::new(tokens),
        breaks: breaks(tokens),
        at: 0,
        depth: 0,
        builder: GreenNodeBuilder::new(),
        errors: Vec::new(),
    };
    parser.node(Root, Parser::statements);
    (parser.builder.finish(), parser.errors)
}

/// Which tokens separate rows and a dfn's statements: each `⋄`, and each line break that means one.
fn breaks(tokens: &[Token]) -> Vec<bool> {
    let mut breaks = vec![false; tokens.len()];
    let (mut line_break, mut absorbs) = (None, true);
    for (index, Token { kind, .. }) in tokens.iter().enumerate() {
        if *kind == Newline {
            line_break = line_break.or(Some(index));
        } else if !kind.is_trivia() {
            let separates = matches!(kind, Semicolon | Diamond | Question);
            if let Some(line_break) = line_break.take() {
                breaks[line_break] = !(absorbs || separates || kind.is_closer());
            }
            breaks[index] = *kind == Diamond;
            absorbs = separates || kind.is_opener();
        }
    }
    breaks
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    groups: Groups,
    breaks: Vec<bool>,
    at: usize,
    depth: usize,
    builder: GreenNodeBuilder<'static>,
    errors: Vec<SyntaxError>,
}

/// Statements and expressions.
impl Parser<'_> {
    fn statements(&mut self) {
        let end = self.tokens.len();
        while self.at < end {
            let stop = self.find(end, |p, at| matches!(p.kind(at), Newline | Diamond));
            self.padded(stop, Self::expression);
            self.bump_to(end.min(stop + 1));
        }
    }

    fn expression(&mut self, end: usize) {
        self.node(Expression, |p| {
            while p.at < end {
                match p.kind(p.at) {
                    kind if kind.is_trivia() => p.bump(),
                    Arrow => p.node(Assignment, |p| {
                        p.bump();
                        p.padded(end, |p, end| p.nested(end, Self::expression));
                    }),
                    _ => p.node(Run, |p| p.run(end)),
                }
            }
        });
    }

    fn run(&mut self, end: usize) {
        while let Some(kind) = self.peek(end).filter(|&kind| !kind.is_trivia() && kind != Arrow) {
            if kind == Tricolon { self.bump() } else { self.term(end, None) }
        }
    }

    /// The term on a joiner's right takes only selections, and a tighter joiner: the rest apply to the joined value.
    fn term(&mut self, end: usize, joiner: Option<&str>) {
        self.node(Term, |p| {
            let first = p.kind(p.at);
            if !first.is_postfix() {
                p.primary(end);
            }
            let may_join = first.may_be_subject() || first.is_postfix();
            for count in 0.. {
                let next = p.find(end, |p, at| p.kind(at) != Tricolon);
                let Some(kind) = p.kind_before(next, end).filter(|kind| kind.is_postfix()) else { break };
                let is_tighter = kind == Joiner && joiner == Some("ⱼ") && p.text(next) != "ⱼ";
                if joiner.is_some() && !(is_tighter || matches!(kind, Dot | Subscript)) {
                    break;
                }
                p.bump_to(next);
                if count == MAX_DEPTH {
                    return p.too_deep(end);
                }
                p.postfix(end, may_join);
            }
        });
    }

    fn primary(&mut self, end: usize) {
        let after = self.primary_end(self.at, end);
        match self.kind(self.at) {
            kind if kind.is_opener() => self.nested(after, Self::group),
            _ if after > self.at + 1 => self.node(Strand, |p| p.bump_to(after)),
            Semicolon => self.misplaced("`;` only separates items in `[ ]` and bodies in `{ }`"),
            Question => self.misplaced("`?` only ends a predicate in a dfn; the glyph for random numbers is `¿`"),
            DoubleColon => self.misplaced("`::` only makes an error guard, once in a statement of a dfn"),
            kind if kind.is_closer() => self.misplaced(&format!("this `{}` closes nothing", self.text(self.at))),
            _ => self.bump(),
        }
    }

    /// Where the token, group or literal strand that starts at `first` ends.
    fn primary_end(&self, first: usize, end: usize) -> usize {
        let is_member_mark = |p: &Self, at| match p.kind(at) {
            ConversionMark => matches!(p.text(at - 1), "$n" | "$m"),
            kind => kind == Superscript,
        };
        let after_marks = |member: usize| self.find_from(member + 1, end, |p, at| !is_member_mark(p, at));
        let mut last = first;
        while self.kind(last).is_literal() {
            let space = after_marks(last);
            let is_spaced = self.kind_before(space, end) == Some(Whitespace);
            if !(is_spaced && self.kind_before(space + 1, end).is_some_and(SyntaxKind::is_literal)) {
                break;
            }
            last = space + 1;
        }
        if last == first { self.groups.after(last) } else { after_marks(last) }
    }

    fn postfix(&mut self, end: usize, may_join: bool) {
        let next = self.kind_before(self.at + 1, end);
        match self.kind(self.at) {
            Subscript => self.node(Subscripts, |p| {
                p.bump();
                while p.joins_subscripts(p.at, end) {
                    p.bump_to(p.at + 2);
                }
            }),
            Dot => {
                let kind = match next {
                    Some(LeftBracket) => Index,
                    Some(LeftParen) => Scope,
                    _ => Field,
                };
                self.node(kind, |p| {
                    p.bump();
                    p.primary(end);
                });
            }
            Joiner if may_join && next.is_some_and(SyntaxKind::may_be_subject) => self.node(Join, |p| {
                let joiner = p.text(p.at);
                p.bump();
                p.term(end, Some(joiner));
            }),
            Joiner if self.text(self.at) == "ᵣ" => self.bump_as(ConversionMark),
            Joiner => {
                let joiner = self.text(self.at);
                self.misplaced(&format!("`{joiner}` must touch a subject on each side, as in `x{joiner}y`"));
            }
            _ => self.bump(),
        }
    }

    /// Whether this token is the space in `₁ ₂`.
    fn joins_subscripts(&self, at: usize, end: usize) -> bool {
        self.kind_before(at + 1, end) == Some(Subscript)
            && self.kind(at) == Whitespace
            && self.kind(at - 1) == Subscript
    }
}

/// Brackets.
impl Parser<'_> {
    fn group(&mut self, after: usize) {
        let opener = self.at;
        let is_closed = self.groups.is_paired(opener);
        let closer = self.find_from(opener + 1, after, |p, at| p.kind(at).is_closer() && at + 1 == after);
        let has_rows = self.find_from(opener + 1, closer, |p, at| p.breaks[at]) < closer;
        let (kind, contents): (_, fn(&mut Self, usize)) = match (self.kind(opener), has_rows) {
            (LeftBrace, _) => (Dfn, Self::bodies),
            (LeftBracket, true) => (Cells, Self::rows),
            (LeftBracket, false) => (List, Self::list),
            (_, true) => (Rows, Self::rows),
            (_, false) => (Group, |p, end| _ = p.padded(end, Self::expression)),
        };
        if !is_closed && closer < after {
            self.error(closer, &format!("`{}` can't close `{}`", self.text(closer), self.text(opener)));
        } else if !is_closed {
            self.error(opener, &format!("this `{}` is never closed", self.text(opener)));
        } else if kind == Group && self.find_from(opener + 1, closer, |p, at| !p.kind(at).is_trivia()) == closer {
            let range = self.tokens[opener].range.cover(self.tokens[closer].range);
            self.report(Fault::Syntax, range, "`()` holds nothing: the empty vector is `⍬`");
        }
        self.node(kind, |p| {
            p.bump();
            contents(p, closer);
            p.bump_to(after);
        });
    }

    fn list(&mut self, end: usize) {
        let is_semicolon = |p: &Self, at| p.kind(at) == Semicolon;
        if self.find(end, is_semicolon) == end {
            return self.spaced_items(end);
        }
        loop {
            let stop = self.find(end, is_semicolon);
            let before = self.at - 1;
            if !self.padded(stop, Self::item) {
                self.error(if stop < end { stop } else { before }, "`;` needs an item on each side");
            }
            if stop == end {
                break;
            }
            self.bump();
        }
    }

    fn rows(&mut self, end: usize) {
        while self.at < end {
            let stop = self.find(end, |p, at| p.breaks[at]);
            let has_items = self.padded(stop, |p, end| p.node(Row, |p| p.spaced_items(end)));
            if !has_items && stop < end {
                self.error(stop, "there is no row before this `⋄`");
            }
            self.bump_to(end.min(stop + 1));
        }
    }

    fn spaced_items(&mut self, end: usize) {
        while let Some(kind) = self.peek(end) {
            if kind.is_trivia() {
                self.bump();
            } else if kind == Semicolon {
                self.misplaced("`;` can't separate items in brackets that have rows");
            } else {
                let ends_item = |p: &Self, at| p.kind(at).is_trivia() && !p.joins_subscripts(at, end);
                self.item(self.find(end, |p, at| ends_item(p, at) || p.kind(at) == Semicolon));
            }
        }
    }

    fn item(&mut self, end: usize) {
        self.node(Item, |p| {
            let (first, key_end) = (p.at, p.primary_end(p.at, end));
            let colon = p.find_from(key_end, end, |p, at| !p.kind(at).is_trivia());
            let is_colon = p.kind_before(colon, end) == Some(Primitive) && token::first_glyph(p.text(colon)) == ':';
            // In `"k":f x` the colon is inside a run, which makes a record for the rest of the item to use.
            let is_own_run = colon > key_end && p.kind_before(colon + 1, end).is_none_or(SyntaxKind::is_trivia);
            if is_colon && p.kind(first).may_be_subject() && (is_own_run || p.is_one_run(end)) {
                p.node(Key, |p| {
                    p.term(key_end, None);
                    p.bump_to(colon + 1);
                });
            }
            if !p.padded(end, Self::expression) && p.kind(first) != Name {
                p.error(colon, "this key needs a value touching its `:`; only a name can stand alone, as in `[n:]`");
            }
        });
    }

    fn is_one_run(&self, end: usize) -> bool {
        let mut at = self.at;
        while at < end && (!self.kind(at).is_trivia() || self.joins_subscripts(at, end)) {
            at = self.primary_end(at, end);
        }
        at >= end
    }

    fn bodies(&mut self, end: usize) {
        let first = self.at;
        loop {
            let stop = self.find(end, |p, at| p.kind(at) == Semicolon);
            let is_only = self.at == first && stop == end;
            let is_empty = self.find(stop, |p, at| !p.kind(at).is_trivia() && p.kind(at) != Diamond) == stop;
            if is_empty && !is_only {
                self.error(if stop < end { stop } else { self.at - 1 }, "`;` needs a body on each side");
            } else if stop < end && self.find(stop, |p, at| p.kind(at) == Question) == stop {
                self.error(stop, "the body before this `;` has no predicate, so the bodies after it can never run");
            }
            self.padded(stop, |p, end| p.node(Body, |p| p.body(end)));
            if stop == end {
                break;
            }
            self.bump();
        }
    }

    fn body(&mut self, end: usize) {
        while self.at < end {
            let stop = self.find(end, |p, at| p.breaks[at] || p.kind(at) == Question);
            let guard = self.find(stop, |p, at| p.kind(at) == DoubleColon);
            if self.kind_before(stop, end) == Some(Question) {
                self.padded(stop + 1, |p, _| p.node(Predicate, |p| p.before(stop, "`?` needs a condition before it")));
                continue;
            }
            if guard < stop {
                self.padded(stop, |p, end| {
                    p.node(Guard, |p| {
                        p.before(guard, "`::` needs the kinds of error before it, or `∞` for all");
                        p.padded(end, Self::expression);
                    });
                });
            } else {
                self.padded(stop, Self::expression);
            }
            self.bump_to(end.min(stop + 1));
        }
    }

    /// An expression and the token that ends it.
    fn before(&mut self, last: usize, if_missing: &str) {
        if !self.padded(last, Self::expression) {
            self.error(last, if_missing);
        }
        self.bump();
    }
}

/// Moving through tokens.
impl<'a> Parser<'a> {
    fn node(&mut self, kind: SyntaxKind, contents: impl FnOnce(&mut Self)) {
        self.builder.start_node(kind.into());
        contents(self);
        self.builder.finish_node();
    }

    /// Consumes everything before `end`, and gives the rule what lies between the outer trivia, if anything does.
    fn padded(&mut self, end: usize, rule: impl FnOnce(&mut Self, usize)) -> bool {
        self.bump_to(self.find(end, |p, at| !p.kind(at).is_trivia()));
        let last = (self.at..end).rfind(|&at| !self.kind(at).is_trivia());
        if let Some(last) = last {
            rule(self, last + 1);
        }
        self.bump_to(end);
        last.is_some()
    }

    fn nested(&mut self, end: usize, rule: impl FnOnce(&mut Self, usize)) {
        if self.depth == MAX_DEPTH {
            return self.too_deep(end);
        }
        self.depth += 1;
        rule(self, end);
        self.depth -= 1;
    }

    fn too_deep(&mut self, end: usize) {
        self.report(Fault::Limit, self.tokens[self.at].range, &format!("code can't nest more than {MAX_DEPTH} deep"));
        self.node(Error, |p| p.bump_to(end));
    }

    fn misplaced(&mut self, message: &str) {
        self.error(self.at, message);
        self.node(Error, Self::bump);
    }

    fn error(&mut self, at: usize, message: &str) {
        self.report(Fault::Syntax, self.tokens[at].range, message);
    }

    fn report(&mut self, fault: Fault, range: TextRange, message: &str) {
        self.errors.push(SyntaxError { fault, message: message.into(), range });
    }

    /// The next token outside any group that passes the test, or else `end`.
    fn find(&self, end: usize, test: impl Fn(&Self, usize) -> bool) -> usize {
        self.find_from(self.at, end, test)
    }

    fn find_from(&self, mut at: usize, end: usize, test: impl Fn(&Self, usize) -> bool) -> usize {
        while at < end && !test(self, at) {
            at = self.groups.after(at);
        }
        at.min(end)
    }

    fn kind(&self, at: usize) -> SyntaxKind {
        self.tokens[at].kind
    }

    fn kind_before(&self, at: usize, end: usize) -> Option<SyntaxKind> {
        (at < end).then(|| self.kind(at))
    }

    fn peek(&self, end: usize) -> Option<SyntaxKind> {
        self.kind_before(self.at, end)
    }

    fn text(&self, at: usize) -> &'a str {
        &self.text[self.tokens[at].range]
    }

    fn bump(&mut self) {
        self.bump_as(self.kind(self.at));
    }

    fn bump_as(&mut self, kind: SyntaxKind) {
        self.builder.token(kind.into(), self.text(self.at));
        self.at += 1;
    }

    fn bump_to(&mut self, end: usize) {
        while self.at < end {
            self.bump();
        }
    }
}
