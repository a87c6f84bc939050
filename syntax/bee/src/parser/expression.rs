//! Expressions, by precedence climbing. Each function gives the kind of the node that it made.

use super::Parser;
use crate::Code;
use crate::SyntaxKind::{self, *};

/// The operators that end an expression here instead of continuing it, until a bracket opens.
#[derive(Clone, Copy, Default)]
pub(super) struct Stops {
    /// In a declaration, `∈` gives the type.
    at_in: bool,
    /// In a collection, `|` starts a builder.
    at_bar: bool,
}

const CHAIN: u8 = 3;
const CAST: u8 = 4;
const POWER: u8 = 9;

pub(super) fn starts_expression(kind: SyntaxKind) -> bool {
    kind.is_literal()
        || kind.is_opener()
        || matches!(kind, Name | SystemName | SelfKw | SuperKw | OldKw | LambdaSign | ForAll | Exists)
        || matches!(kind, Minus | Plus | Not | Tilde)
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> SyntaxKind {
        self.binary(1)
    }

    pub(super) fn expressions(&mut self) {
        self.commas(|p| _ = p.expression());
    }

    /// An expression that ends at `∈`.
    pub(super) fn value(&mut self) {
        let outer = std::mem::replace(&mut self.stops.at_in, true);
        self.expression();
        self.stops.at_in = outer;
    }

    /// `type(x)` is a mistake for `kind(x)`, which analysis explains.
    pub(super) fn is_expression(&self) -> bool {
        starts_expression(self.peek()) || self.is(TypeKw) && self.nth(1) == LeftParen
    }

    fn operator_level(&self) -> Option<u8> {
        let stops = self.stops.at_in && self.is(In) || self.stops.at_bar && self.is(Bar);
        self.peek().level().filter(|_| !stops)
    }

    /// An expression with no operator looser than this level outside its brackets.
    fn binary(&mut self, loosest: u8) -> SyntaxKind {
        self.operand(|p| {
            let mark = p.mark();
            let mut kind = p.prefix();
            while let Some(level) = p.operator_level().filter(|it| *it >= loosest) {
                if matches!(kind, Cast | Template) && level > CAST {
                    let message = "this binds tighter than the `:>` or `?` before it: put that part in parentheses";
                    p.error(Code::Syntax, message);
                }
                p.deepen(p.deepest + 1);
                kind = p.operator(level);
                p.wrap(mark, kind);
            }
            kind
        })
    }

    /// Runs a rule that puts nodes above what it has parsed, and so must know how deep that is.
    fn operand(&mut self, rule: impl FnOnce(&mut Self) -> SyntaxKind) -> SyntaxKind {
        if !self.is_expression() {
            self.expected("a value");
            return self.missing();
        }
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let kind = rule(self);
        self.deepest = self.deepest.max(outer);
        kind
    }

    /// An operator and what is on its right.
    fn operator(&mut self, level: u8) -> SyntaxKind {
        let operator = self.peek();
        self.bump();
        if operator == CastArrow {
            self.type_();
            return Cast;
        }
        self.nested(|p| {
            if operator == Question && p.is(LeftParen) && !p.level_ahead(1).any(SyntaxKind::is_dots) {
                p.arguments();
            } else {
                p.binary(if level == POWER { level } else { level + 1 });
            }
            while level == CHAIN && p.operator_level() == Some(CHAIN) {
                p.bump();
                p.binary(CHAIN + 1);
            }
        });
        match level {
            CHAIN => Chain,
            CAST => Template,
            _ => Binary,
        }
    }

    fn prefix(&mut self) -> SyntaxKind {
        if !matches!(self.peek(), Minus | Plus | Not | Tilde) {
            return self.postfix();
        }
        self.node(Prefix, |p| {
            p.bump();
            p.nested(Self::prefix);
        });
        Prefix
    }

    pub(super) fn postfix(&mut self) -> SyntaxKind {
        self.operand(|p| {
            let mark = p.mark();
            let primary = p.nested(Self::primary);
            let mut kind = p.wrap(mark, primary);
            while matches!(p.peek(), LeftParen | Dot | LeftBracket | Superscript | Bang) {
                p.deepen(p.deepest + 1);
                kind = p.nested(Self::suffix);
                p.wrap(mark, kind);
            }
            kind
        })
    }

    fn suffix(&mut self) -> SyntaxKind {
        match self.peek() {
            LeftParen => {
                self.arguments();
                Call
            }
            LeftBracket => self.bracketed(RightBracket, Self::index),
            kind => {
                self.bump();
                match kind {
                    Dot => {
                        self.name();
                        Member
                    }
                    Superscript => Power,
                    _ => Move,
                }
            }
        }
    }

    fn index(&mut self) -> SyntaxKind {
        if self.eat(Times) {
            return Slice;
        }
        self.expression();
        if self.peek().is_dots() {
            self.bump();
            self.expression();
            return Slice;
        }
        while self.eat(Comma) {
            // Each index is another step down.
            self.deepen(self.deepest + 1);
            self.expression();
        }
        Index
    }

    pub(super) fn arguments(&mut self) {
        let argument = |p: &mut Self| {
            if p.nth(1) == Colon && p.is_word() {
                p.name();
                p.eat(Colon);
            }
            p.eat(At);
            p.expression();
        };
        self.node(Arguments, |p| {
            p.bracketed(RightParen, |p| {
                if !p.is(RightParen) {
                    p.commas(|p| p.node(Argument, argument));
                }
            });
        });
    }

    fn primary(&mut self) -> SyntaxKind {
        match self.peek() {
            End => Missing,
            Integer if self.nth(1) == Backslash && self.nth(2) == Integer => {
                (0..3).for_each(|_| self.bump());
                Ratio
            }
            kind if kind.is_literal() => {
                self.bump();
                Literal
            }
            Name if self.is_dotted_container() => {
                self.dotted_container();
                Missing
            }
            Name => {
                self.name();
                NameRef
            }
            OldKw => {
                self.bump();
                if self.is_expression() {
                    let mark = self.mark();
                    let kind = self.nested(Self::primary);
                    self.wrap(mark, kind);
                } else {
                    self.expected("a parameter's name");
                }
                Old
            }
            LeftParen => self.bracketed(RightParen, Self::parenthesised),
            LeftBracket => self.bracketed(RightBracket, |p| p.collection(RightBracket)),
            LeftBrace => self.bracketed(RightBrace, |p| p.collection(RightBrace)),
            LambdaSign => self.lambda(),
            ForAll | Exists => self.quantifier(),
            SystemName | SelfKw | SuperKw | TypeKw => {
                self.bump();
                NameRef
            }
            _ => {
                self.expected("a value");
                Missing
            }
        }
    }

    fn parenthesised(&mut self) -> SyntaxKind {
        if self.is(RightParen) {
            return List;
        }
        self.expression();
        if self.peek().is_dots() {
            self.bump();
            self.expression();
            if self.eat(Colon) {
                self.expression();
            }
            return Range;
        }
        if !self.eat(Comma) {
            return Group;
        }
        if !self.is(RightParen) {
            self.expressions();
        }
        List
    }

    fn collection(&mut self, closer: SyntaxKind) -> SyntaxKind {
        let plain = if closer == RightBrace { Set } else { Array };
        if self.is(closer) {
            return plain;
        }
        self.stops.at_bar = true;
        if plain == Set && self.is_pair() {
            self.node(Entry, |p| p.bracketed(RightParen, Self::entry));
            return self.builder_source();
        }
        let mark = self.mark();
        self.key();
        if self.is(Bar) {
            return self.builder_source();
        }
        if plain == Set && self.eat(Colon) {
            self.expression();
            self.wrap(mark, Entry);
            while self.eat(Comma) {
                self.node(Entry, Self::entry);
            }
            return Entries;
        }
        if self.eat(Comma) {
            self.expressions();
        }
        plain
    }

    /// Whether `(key: value)` is next.
    fn is_pair(&self) -> bool {
        self.is(LeftParen) && self.level_ahead(1).find(|it| *it == Colon || it.is_dots()) == Some(Colon)
    }

    fn key(&mut self) {
        if self.is_word() && self.nth(1) == Colon && !self.is_expression() {
            self.node(NameRef, Self::name);
        } else {
            self.expression();
        }
    }

    fn entry(&mut self) {
        self.key();
        self.expect(Colon);
        self.expression();
    }

    fn builder_source(&mut self) -> SyntaxKind {
        if self.expect(Bar) {
            self.node(Source, |p| {
                if p.name() && p.expect(In) {
                    p.binary(CAST);
                    if p.eat(And) {
                        p.expression();
                    }
                }
            });
        }
        Builder
    }

    fn lambda(&mut self) -> SyntaxKind {
        self.bump();
        self.params(Params);
        self.expect(FatArrow);
        self.value();
        // `L` is the type of the lambda itself, so in a declaration it belongs to the variable.
        let is_variables = self.stops.at_in && self.is(In) && {
            let next = self.tokens[self.at + 1..].iter().find(|it| !it.kind.is_trivia());
            next.is_some_and(|it| &self.text[it.range] == "L")
        };
        if !is_variables && self.eat(In) {
            self.type_();
        }
        Lambda
    }

    fn quantifier(&mut self) -> SyntaxKind {
        self.bump();
        if !self.is(LeftParen) {
            self.expected("`(`");
            return Quantifier;
        }
        self.node(Source, |p| {
            p.bracketed(RightParen, |p| (p.name() && p.expect(In)).then(|| p.expression()));
            if p.eat(And) {
                p.expression();
            }
        });
        Quantifier
    }
}
