//! What stands at the top of a module: uses, rules and traits.

use super::Parser;
use super::block::Open;
use crate::SyntaxKind::{self, *};
use crate::{Code, Mistake, Mode};

impl Parser<'_> {
    pub(super) fn module(&mut self) {
        let mark = self.builder.as_ref().map(|it| it.checkpoint());
        let (mut takes_uses, mut is_astray) = (true, false);
        while !self.is(End) {
            let (start, first, kind) = (self.at, self.range(), self.peek());
            (self.is_quiet, self.deepest) = (false, 0);
            let is_item = matches!(kind, UseKw | AliasKw | HideKw | RuleKw | TraitKw | SetKw | NewKw | TypeKw);
            if is_item || self.mode == Mode::Script {
                (self.is_tangled, is_astray) = (false, false);
            } else {
                // What follows a stray statement or a mistaken closer is likely to be the rest of a rule.
                self.is_quiet = is_astray || self.is_tangled;
                is_astray = true;
                if super::statement::starts_statement(kind) {
                    let message = "only declarations can stand outside a rule: put this in `rule main`";
                    self.report(Mistake::new(Code::Syntax, first, message).structural());
                }
            }
            if kind == UseKw && !takes_uses && self.mode == Mode::Program {
                self.error(Code::Syntax, "`use` must come before every declaration");
            }
            takes_uses &= kind == UseKw;
            self.item();
            debug_assert!(self.at > start);
            self.found.items.push(first.cover(self.last));
        }
        self.build();
        self.wrap(mark, Root);
    }

    pub(super) fn item(&mut self) {
        match self.peek() {
            UseKw => self.node(Use, Self::use_),
            AliasKw => self.node(Alias, |p| {
                p.bump();
                if p.name() && p.expect(Equal) {
                    p.path();
                }
                p.end_statement();
            }),
            HideKw => self.node(Hide, |p| {
                p.bump();
                p.path();
                p.end_statement();
            }),
            RuleKw => self.node(Rule, Self::rule),
            TraitKw => self.node(Trait, Self::trait_),
            _ => self.statement(),
        }
    }

    fn use_(&mut self) {
        let word = |p: &mut Self| if p.is_word() { p.bump_as(Name) } else { p.expected("a module's name") };
        self.bump();
        let mut is_several = false;
        self.node(Path, |p| {
            if !p.eat(SystemName) {
                word(p);
            } else if !p.is(Dot) {
                p.expect(Dot);
            }
            while p.is(Dot) && p.nth(1) != LeftParen {
                p.bump();
                word(p);
            }
        });
        if self.eat(Dot) {
            is_several = true;
            self.bracketed(RightParen, |p| if p.is(Times) { p.bump() } else { p.commas(word) });
        }
        if self.is(AsKw) {
            if is_several {
                self.error(Code::Syntax, "`as` names one module, and these each keep their own name");
            }
            self.bump();
            self.name();
        }
        self.end_statement();
    }

    fn rule(&mut self) {
        let (keyword, indentation) = (self.range(), self.indentation());
        let is_constructor = self.signature();
        if self.eat(Semicolon) {
            return;
        }
        self.open.push(Open { is_constructor, ..Open::new(RuleKw, keyword, indentation) });
        self.begin_block(Colon);
        self.contracts();
        self.block(&[]);
        self.close(None);
    }

    fn trait_(&mut self) {
        self.open_block();
        self.eat(Dot);
        self.name();
        self.begin_block(Colon);
        while !self.is(End) && !self.ends_trait() {
            self.is_quiet = false;
            if !self.is(RuleKw) {
                self.error(Code::Syntax, "a trait lists only the signatures of methods, with their contracts");
                self.node(Error, Self::bump);
                self.skip_while(|p| !matches!(p.peek(), RuleKw | DoneKw));
                continue;
            }
            self.node(Rule, |p| {
                p.signature();
                if p.is(Colon) {
                    p.error(Code::Syntax, "a trait's method has no `:` and no body");
                    p.bump();
                    p.contracts();
                    p.skip_while(|p| !matches!(p.peek(), RuleKw | DoneKw));
                } else if matches!(p.peek(), RequireKw | EnsureKw) {
                    p.contracts();
                } else {
                    p.end_statement();
                }
            });
        }
        self.close(None);
    }

    fn ends_trait(&self) -> bool {
        let has_body = || self.level_ahead(1).any(|it| it == Colon);
        matches!(self.peek(), DoneKw | ReturnKw | RepeatKw | TraitKw)
            || self.is(RuleKw) && self.indentation() == Some(0) && has_body()
    }

    fn contracts(&mut self) {
        while matches!(self.peek(), RequireKw | EnsureKw) {
            self.is_quiet = false;
            self.node(Contract, |p| {
                p.bump();
                p.expression();
                p.end_statement();
            });
        }
    }

    /// Whether it is a constructor's.
    fn signature(&mut self) -> bool {
        self.node(Signature, |p| {
            p.bump();
            p.eat(Dot);
            p.name();
            if p.is(LeftBracket) {
                p.bracketed(RightBracket, |p| p.commas(|p| p.node(TypeVariable, |p| _ = p.name() && p.bound())));
            }
            if p.is(LeftParen) {
                p.params(Params);
            }
            p.eat(FatArrow) && {
                let is_constructor = p.nth(1) == SelfKw;
                p.params(Results);
                is_constructor
            }
        })
    }

    pub(super) fn bound(&mut self) -> bool {
        let is_there = self.is(Subtype);
        if is_there {
            self.node(Bound, |p| {
                p.bump();
                p.type_();
            });
        }
        is_there
    }

    pub(super) fn params(&mut self, kind: SyntaxKind) {
        if !self.is(LeftParen) {
            return self.expected("`(`");
        }
        self.node(kind, |p| {
            p.bracketed(RightParen, |p| {
                if !p.is(RightParen) {
                    p.commas(|p| p.node(Param, Self::param));
                }
            });
        });
    }

    fn param(&mut self) {
        self.eat(Times);
        if !self.eat(SelfKw) && !self.name() {
            return;
        }
        if self.eat(Colon) {
            // A lambda's type and a default that is a lambda differ only after the arrow.
            let is_of_type = |kind: SyntaxKind| kind.is_opener() || matches!(kind, LambdaSign | FatArrow | Name | Dot);
            if self.is(LambdaSign) && self.level_ahead(0).take_while(|it| *it != Comma).all(is_of_type) {
                self.type_();
            } else {
                self.value();
            }
        }
        if self.eat(In) {
            self.eat(At);
            self.type_();
        }
        self.bound();
    }

    /// Reports that the next token should be another.
    pub(super) fn misspelled(&mut self, code: Code, message: &str, meant: &str) {
        let range = self.range();
        self.report(Mistake::new(code, range, message).replace(range, meant));
    }
}
