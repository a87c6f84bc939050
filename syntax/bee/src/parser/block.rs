//! Statements that hold blocks, and the closers that end them.

use burin_syntax_core::TextRange;

use super::Parser;
use super::statement::is_boundary;
use crate::SyntaxKind::{self, *};
use crate::{Code, Mistake, Mode};

/// A construct that awaits its closer.
pub(super) struct Open {
    pub keyword: SyntaxKind,
    pub range: TextRange,
    pub indentation: Option<usize>,
    pub is_constructor: bool,
}

impl Open {
    pub fn new(keyword: SyntaxKind, range: TextRange, indentation: Option<usize>) -> Self {
        Self { keyword, range, indentation, is_constructor: false }
    }

    fn closer(&self) -> SyntaxKind {
        match self.keyword {
            RuleKw => ReturnKw,
            CycleKw | ForKw | WhileKw => RepeatKw,
            _ => DoneKw,
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn compound(&mut self) -> SyntaxKind {
        let keyword = self.peek();
        match keyword {
            End => return Error,
            CycleKw | ForKw | WhileKw => return self.loop_(),
            WhenKw => self.misspelled(Code::ForeignStatement, "`when` belongs in a `match`: use `if` here", "if"),
            _ => {}
        }
        self.open_block();
        let (kind, label) = match keyword {
            StartKw => {
                let label = self.head();
                self.clause(DoKw, &[]);
                (Start, label)
            }
            WithKw => {
                self.commas(|p| _ = p.name());
                self.clause(DoKw, &[]);
                (With, None)
            }
            MatchKw => (Match, self.match_()),
            TrialKw => (Trial, self.trial()),
            _ => (self.ladder(), None),
        };
        self.close(label);
        kind
    }

    fn ladder(&mut self) -> SyntaxKind {
        loop {
            self.node(Branch, |p| {
                p.expression();
                p.begin_block(DoKw);
                p.block(&[ElseKw]);
            });
            self.is_quiet = false;
            if !(self.is(ElseKw) && self.nth(1) == IfKw) {
                break;
            }
            self.bump();
            self.bump();
        }
        self.optional_clause(ElseKw, &[]);
        If
    }

    fn match_(&mut self) -> Option<&'a str> {
        let next = self.nth(1);
        let has_selector = next.is_literal() || matches!(next, Name | SystemName | SelfKw | LeftParen | Not);
        if matches!(self.word(), "all" | "one") && has_selector {
            self.bump();
        }
        self.expression();
        let label = self.node(Head, |p| {
            let label = p.label();
            p.begin_block(Colon);
            label
        });
        self.stray_statements(&[WhenKw, OtherKw], "`when`");
        while self.is(WhenKw) {
            self.branch(Self::expressions, &[WhenKw, OtherKw]);
        }
        self.optional_clause(OtherKw, &[]);
        label
    }

    fn trial(&mut self) -> Option<&'a str> {
        const CLAUSES: [SyntaxKind; 4] = [TryKw, CaseKw, MissKw, FinalKw];
        let label = self.head();
        self.stray_statements(&CLAUSES, "`try`");
        while self.is(TryKw) {
            self.is_quiet = false;
            self.node(Clause, |p| {
                p.bump();
                p.eat(Integer);
                p.begin_block(Colon);
                p.block(&CLAUSES);
            });
        }
        while self.is(CaseKw) {
            self.branch(|p| _ = p.expression(), &CLAUSES[1..]);
        }
        self.optional_clause(MissKw, &[FinalKw]);
        self.optional_clause(FinalKw, &[]);
        label
    }

    fn loop_(&mut self) -> SyntaxKind {
        self.open.push(Open::new(self.peek(), self.range(), self.indentation()));
        if self.is(WhileKw) {
            self.misspelled(Code::Syntax, "a loop with `while` starts with `cycle:`", "cycle: while");
        }
        let label = if self.eat(CycleKw) { self.head() } else { None };
        let is_for = self.is(ForKw);
        if is_for {
            self.node(Source, |p| {
                p.bump();
                p.eat(ForAll);
                if p.name() && (!p.eat(Comma) || p.name()) && p.expect(In) {
                    p.expression();
                }
            });
        } else if self.eat(WhileKw) {
            self.expression();
        }
        self.clause(DoKw, &[ThenKw]);
        self.optional_clause(ThenKw, &[]);
        if self.closer(label) {
            if is_for && self.is(IfKw) {
                self.error(Code::Syntax, "a `for` can't end in `repeat if`: use `stop if` in its body");
            }
            self.guard();
            self.end_statement();
        }
        Loop
    }

    /// A label, a colon and declarations.
    fn head(&mut self) -> Option<&'a str> {
        self.node(Head, |p| {
            let label = p.label();
            p.expect(Colon);
            while matches!(p.peek(), NewKw | SetKw | TypeKw) {
                p.is_quiet = false;
                p.statement();
                p.is_quiet = false;
            }
            label
        })
    }

    fn label(&mut self) -> Option<&'a str> {
        let word = self.word();
        (self.is(Name) && self.name()).then_some(word)
    }

    fn branch(&mut self, test: impl FnOnce(&mut Self), followers: &[SyntaxKind]) {
        self.is_quiet = false;
        self.node(Branch, |p| {
            p.bump();
            test(p);
            p.begin_block(DoKw);
            p.block(followers);
        });
    }

    fn clause(&mut self, keyword: SyntaxKind, followers: &[SyntaxKind]) {
        self.node(Clause, |p| {
            p.begin_block(keyword);
            p.block(followers);
        });
    }

    fn optional_clause(&mut self, keyword: SyntaxKind, followers: &[SyntaxKind]) {
        if self.is(keyword) {
            self.clause(keyword, followers);
        }
    }

    fn stray_statements(&mut self, followers: &[SyntaxKind], wanted: &str) {
        if !self.is(End) && !self.is_block_closer() && !followers.contains(&self.peek()) {
            self.expected(wanted);
            self.node(Error, |p| p.block(followers));
        }
    }

    pub(super) fn open_block(&mut self) {
        self.open.push(Open::new(self.peek(), self.range(), self.indentation()));
        self.bump();
    }

    /// Takes the token that ends a header, after any junk on the header's line.
    pub(super) fn begin_block(&mut self, kind: SyntaxKind) {
        if !self.expect(kind) {
            let is_junk = |p: &Self| !is_boundary(p.peek()) || p.is(ThenKw);
            self.skip_while(|p| p.indentation().is_none() && is_junk(p));
            self.eat(kind);
        }
    }

    /// Statements, as far as a closer or one of the keywords that can go on with the construct.
    pub(super) fn block(&mut self, followers: &[SyntaxKind]) {
        // An empty block sits straight after its header.
        let mut mark = self.builder.as_ref().map(|it| it.checkpoint());
        let start = self.at;
        while !self.is(End) && !followers.contains(&self.peek()) && !self.ends_block() {
            if self.at == start {
                mark = self.mark();
            }
            self.is_quiet = false;
            self.inner_statement();
        }
        self.is_quiet &= self.is(End);
        self.wrap(mark, Block);
    }

    fn inner_statement(&mut self) {
        match self.peek() {
            RuleKw => self.nested(|p| {
                if p.is(RuleKw) {
                    p.item()
                }
            }),
            UseKw | AliasKw | HideKw | TraitKw => {
                self.error(Code::Syntax, format!("`{}` belongs outside every rule", self.word()));
                self.node(Error, |p| p.nested(|p| (!p.is(End)).then(|| p.item())));
            }
            ElseKw | ThenKw | OtherKw | TryKw | CaseKw | MissKw | FinalKw | DoKw => {
                let message = format!("`{}` doesn't belong at this point of the block", self.word());
                self.report(Mistake::new(Code::Syntax, self.range(), message).structural());
                self.node(Error, Self::bump);
                self.skip_while(|p| p.indentation().is_none() && (p.is(DoKw) || !is_boundary(p.peek())));
            }
            ReturnKw => {
                self.misspelled(Code::WrongCloser, "`return` only closes a rule: leave it early with `exit`", "exit");
                self.statement();
            }
            _ => self.statement(),
        }
    }

    fn is_block_closer(&self) -> bool {
        match self.peek() {
            DoneKw | RepeatKw | ReturnKw => true,
            RuleKw | CycleKw => self.nth(1) == Semicolon,
            _ => false,
        }
    }

    /// Whether the next token ends the innermost block, rightly or not.
    fn ends_block(&self) -> bool {
        let (kind, Some(open)) = (self.peek(), self.open.last()) else { return true };
        let place = || self.indentation().zip(open.indentation).map(|(own, openers)| own.cmp(&openers));
        match kind {
            _ if kind == open.closer() => true,
            DoneKw | RepeatKw | ReturnKw => place().is_none_or(|it| it.is_le()),
            _ if self.is_block_closer() => true,
            RuleKw | TraitKw => !open.is_constructor && place().is_some_and(|it| it.is_le()),
            ElseKw | ThenKw | WhenKw | OtherKw | TryKw | CaseKw | MissKw | FinalKw => {
                self.open.len() > 1 && place().is_some_and(|it| it.is_lt())
            }
            _ => false,
        }
    }

    pub(super) fn close(&mut self, label: Option<&str>) {
        if self.closer(label) {
            self.end_statement();
        }
    }

    /// Ends the innermost construct, and says whether a closer was there to take.
    fn closer(&mut self, label: Option<&str>) -> bool {
        if self.is(End) && !self.has_given_up && !self.is_quiet {
            self.found.is_unfinished |= self.mode == Mode::Script;
        }
        let Some(open) = self.open.pop() else { return false };
        let (closer, opener) = (open.closer().spellings()[0], &self.text[open.range]);
        if !self.is(open.closer()) {
            let is_outdented = self.indentation().zip(open.indentation).is_none_or(|(own, openers)| own < openers);
            let is_outers = is_outdented && self.open.iter().any(|it| self.is(it.closer()));
            if !self.is_block_closer() || is_outers {
                let code = if self.is_block_closer() { Code::WrongCloser } else { Code::Syntax };
                let mistake = Mistake::new(code, open.range, format!("this `{opener}` has no `{closer};`"));
                let line = format!("\n{}{closer};", " ".repeat(open.indentation.unwrap_or(0)));
                self.report(mistake.replace(TextRange::empty(self.last.end()), line).structural());
                return false;
            }
            let message = format!("`{opener}` is closed by `{closer}`, not `{}`", self.word());
            self.report(
                Mistake::new(Code::WrongCloser, self.range(), message).replace(self.range(), closer).structural(),
            );
        }
        self.bump();
        if self.is(Name) && !matches!(open.keyword, RuleKw | TraitKw) && self.nth(1) != Colon {
            match label {
                Some(label) if label == self.word() => {}
                Some(label) => self.misspelled(Code::WrongCloser, &format!("this block's label is `{label}`"), label),
                None => self.misspelled(Code::WrongCloser, "this block has no label", ""),
            }
            self.bump();
        }
        true
    }
}
