//! Declarations and simple statements.

use burin_syntax_core::TextRange;

use super::Parser;
use crate::SyntaxKind::{self, *};
use crate::{Code, Mistake, Mode, is_reserved};

pub(super) fn starts_statement(kind: SyntaxKind) -> bool {
    matches!(kind, SetKw | NewKw | TypeKw | LetKw | ApplyKw | PrintKw | WriteKw | ReadKw | ExpectKw | PanicKw | ScrapKw)
        || matches!(kind, StopKw | NextKw | RedoKw | BeginKw | WaitKw | YieldKw | RaiseKw | FailKw | ExitKw | OverKw)
        || matches!(kind, PassKw | AbortKw | ResumeKw | RetryKw)
        || matches!(kind, IfKw | StartKw | WithKw | MatchKw | TrialKw | CycleKw | ForKw)
}

/// Whether it is a keyword that is never inside a simple statement.
pub(super) fn is_boundary(kind: SyntaxKind) -> bool {
    kind.is_keyword() && !matches!(kind, IfKw | TypeKw | AsKw | OldKw | SelfKw | SuperKw)
}

/// Whether it is a word that more likely follows an absent name than stands for one.
pub(super) fn ends_name_list(kind: SyntaxKind) -> bool {
    matches!(kind, DoKw | IfKw | In)
}

impl Parser<'_> {
    pub(super) fn statement(&mut self) {
        let mark = self.mark();
        let kind = match self.peek() {
            IfKw | WhenKw | StartKw | WithKw | MatchKw | TrialKw | CycleKw | ForKw | WhileKw => {
                self.nested(Self::compound)
            }
            SetKw | NewKw | TypeKw if !self.is_expression() => self.declaration(),
            Name if self.word() == "store" && matches!(self.nth(1), Name | SystemName) => {
                self.misspelled(Code::ForeignStatement, "a constant is declared with `set`", "set");
                self.declaration()
            }
            _ => {
                let kind = self.simple();
                self.guard();
                self.end_statement();
                kind
            }
        };
        self.wrap(mark, kind);
    }

    pub(super) fn guard(&mut self) {
        // An `if` that opens a block on the next line shows that a `;` is missing.
        let opens_block = || self.ahead().find(|it| *it == Semicolon || is_boundary(*it)) == Some(DoKw);
        if self.is(IfKw) && !opens_block() {
            self.node(Guard, |p| {
                p.bump();
                p.expression();
            });
        }
    }

    pub(super) fn end_statement(&mut self) {
        if self.mode == Mode::Script && self.is(End) && self.open.is_empty() || self.expect(Semicolon) {
            return;
        }
        let starts_line = |p: &Self| p.indentation().is_some() && (is_boundary(p.peek()) || p.is(IfKw) || p.is(TypeKw));
        let ends_block = |p: &Self| matches!(p.peek(), DoneKw | RepeatKw | ReturnKw);
        self.skip_while(|p| !p.is(Semicolon) && !starts_line(p) && !ends_block(p));
        self.eat(Semicolon);
    }

    pub(super) fn declaration(&mut self) -> SyntaxKind {
        let keyword = self.peek();
        self.bump();
        self.eat(Dot);
        let kind = match keyword {
            NewKw => self.new_(),
            TypeKw => self.type_declaration(),
            _ => self.constant(),
        };
        if self.is(IfKw) && self.indentation().is_none() {
            self.error(Code::ConditionalDeclaration, "a declaration can't end in `if`: declare it, and then use `let`");
            self.guard();
        }
        self.end_statement();
        kind
    }

    fn constant(&mut self) -> SyntaxKind {
        if self.eat(SystemName) || self.name() {
            if self.is(Equal) {
                self.misspelled(Code::Syntax, "`=` compares: a value is given with `:=`", ":=");
                self.bump();
            } else if !self.eat(Colon) {
                self.expect(Assign);
            }
            self.value();
            self.annotation();
        }
        Constant
    }

    fn new_(&mut self) -> SyntaxKind {
        self.commas(|p| {
            p.node(Binding, |p| {
                if (!p.eat(SelfKw) || p.expect(Dot)) && p.name() && p.eat(Colon) {
                    p.value();
                }
            });
        });
        let has_type = self.annotation();
        if self.is(Equal) {
            self.misspelled(Code::Syntax, "`=` compares: a value is given with `:=`", ":=");
        }
        if matches!(self.peek(), Assign | CopyAssign | Equal) {
            self.bump();
            self.node(Values, |p| p.commas(Self::value));
            if has_type && self.is(In) {
                self.error(Code::Syntax, "this declaration has its type already");
            }
            self.annotation();
        }
        New
    }

    fn annotation(&mut self) -> bool {
        let is_there = self.eat(In);
        if is_there {
            self.type_();
        }
        is_there
    }

    fn type_declaration(&mut self) -> SyntaxKind {
        if self.name() && self.expect(Colon) {
            if self.is(LeftParen) && self.level_ahead(1).any(SyntaxKind::is_dots) {
                self.postfix();
            } else {
                self.type_();
            }
            self.bound();
        }
        TypeDeclaration
    }

    fn simple(&mut self) -> SyntaxKind {
        let keyword = self.peek();
        if keyword == Name && self.word() == "claim" && self.text[self.range().end().into()..].starts_with(' ') {
            let is_condition = super::expression::starts_expression(self.nth(1));
            if is_condition && !(self.is_prompt() && matches!(self.nth(1), Plus | Minus)) {
                self.misspelled(Code::ForeignStatement, "a condition is asserted with `expect`", "expect");
                self.bump_as(ExpectKw);
                self.expression();
                return Command;
            }
        }
        if !starts_statement(keyword) || keyword == TypeKw {
            return self.bare();
        }
        self.bump();
        match keyword {
            LetKw => self.assignment(),
            ApplyKw => {
                if self.word() == "_" && self.nth(1) == Assign {
                    self.bump();
                    self.bump();
                }
                self.call(Apply)
            }
            PrintKw | WriteKw | ReadKw => self.input_or_output(keyword),
            BeginKw => {
                if self.level_ahead(0).any(|it| it == Append) {
                    self.postfix();
                    self.expect(Append);
                }
                self.call(Begin)
            }
            YieldKw if self.is_expression() => {
                self.postfix();
                if self.expect(ShiftLeft) {
                    self.path();
                }
                Pull
            }
            StopKw | NextKw | RedoKw => {
                if self.is(Name) {
                    self.name();
                }
                Jump
            }
            _ => self.operands(keyword),
        }
    }

    fn operands(&mut self, keyword: SyntaxKind) -> SyntaxKind {
        match keyword {
            ScrapKw => _ = self.postfix(),
            ExpectKw | PanicKw => _ = self.expression(),
            WaitKw | RaiseKw | FailKw if self.is_expression() => {
                self.expression();
                if keyword != WaitKw && self.eat(Comma) {
                    self.expression();
                }
            }
            _ => {}
        }
        Command
    }

    fn assignment(&mut self) -> SyntaxKind {
        self.node(Targets, |p| {
            let targets = |p: &mut Self| p.commas(|p| _ = p.postfix());
            if p.is(LeftParen) { p.bracketed(RightParen, targets) } else { targets(p) }
        });
        if self.is(Equal) {
            self.misspelled(Code::Syntax, "`=` compares: a value is assigned with `:=`", ":=");
            self.bump_as(Assign);
        } else if self.peek().is_modifier() {
            self.bump();
        } else {
            self.expected("`:=` or another way to assign");
            return Let;
        }
        self.node(Values, Self::expressions);
        Let
    }

    fn call(&mut self, statement: SyntaxKind) -> SyntaxKind {
        if self.postfix() != Call {
            self.expected("the arguments of a call, in `(…)`");
        }
        statement
    }

    fn input_or_output(&mut self, keyword: SyntaxKind) -> SyntaxKind {
        let has_comma = || self.level_ahead(1).any(|it| it == Comma) && !self.is_list_of_one();
        if self.is(LeftParen)
            && (self.nth(1) == RightParen || self.nth(1) == Name && self.nth(2) == Colon || has_comma())
        {
            self.arguments();
        } else if keyword == ReadKw {
            self.postfix();
        } else if self.is_expression() {
            self.expression();
        }
        if keyword == ReadKw { Read } else { Print }
    }

    /// Whether `(x,)` is next, which can't be a list of arguments.
    fn is_list_of_one(&self) -> bool {
        self.level_ahead(1).skip_while(|it| *it != Comma).count() == 1
    }

    fn is_prompt(&self) -> bool {
        self.mode == Mode::Script && self.open.is_empty()
    }

    /// A statement with no keyword, which only a prompt allows.
    fn bare(&mut self) -> SyntaxKind {
        let first = self.range();
        if !self.is_expression() || is_reserved(self.word()) {
            match self.peek() {
                Name => self.error(Code::Reserved, format!("`{}` is a reserved word", self.word())),
                DoneKw | RepeatKw | ReturnKw => self.error(Code::WrongCloser, "there is no block for this to close"),
                RequireKw | EnsureKw => self.error(Code::Syntax, "a contract must come before a rule's statements"),
                _ => self.error(Code::Syntax, format!("a statement can't start with `{}`", self.word())),
            }
            if !self.is(Semicolon) {
                self.bump();
            }
            return Error;
        }
        let kind = if self.is_prompt() { self.expression() } else { self.postfix() };
        let before = TextRange::empty(first.start());
        let mistake = |code, message: &str| Mistake::new(code, first.cover(self.last), message);
        let assigns = |it: SyntaxKind| it.is_modifier() && !matches!(it, ShiftLeft | ShiftRight);
        if self.peek().is_modifier() || self.is(Equal) || self.level_ahead(0).any(assigns) {
            let mistake = mistake(Code::BareAssignment, "an assignment starts with `let`, or with `new` to declare");
            self.report(if self.is(Equal) { mistake } else { mistake.replace(before, "let ") });
        } else if self.is_prompt() {
            return Bare;
        } else if kind == Call && (matches!(self.peek(), Semicolon | IfKw) || self.indentation().is_some()) {
            self.report(mistake(Code::BareCall, "a call as a statement starts with `apply`").replace(before, "apply "));
        } else if matches!(kind, NameRef | Member) && matches!(self.peek(), Semicolon | IfKw) {
            self.report(mistake(Code::BareCall, "a name is no statement: call a rule with `apply name(…);`"));
        } else if !matches!(self.peek(), Stray) {
            self.report(mistake(Code::Syntax, "a statement starts with a keyword, such as `let`, `print` or `apply`"));
        }
        Bare
    }
}
