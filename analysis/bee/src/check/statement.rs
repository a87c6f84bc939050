//! Blocks and simple statements.

use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{Code, SyntaxKind};
use burin_syntax_core::TextRange;

use super::{Checker, missing};
use crate::entity::Entity;
use crate::finding;
use crate::summary::{Demand, Need, Routine};
use crate::tree::{Block, Callee, Expr, ExprKind, Statement, StatementKind, Store, Target};
use crate::types::Type;

impl Checker<'_> {
    /// A block that is a scope of its own.
    pub(super) fn block(&mut self, node: Option<ast::Block>) -> Block {
        let Some(node) = node else { return Block::new() };
        // Its names can still be written in the space before its closer.
        let next = node.syntax().ancestors().find_map(|it| it.next_sibling_or_token());
        let end = next.filter(|it| it.kind().is_trivia()).map_or(node.range().end(), |it| it.text_range().end());
        self.scoped(end, |checker| checker.statements(node.statements()))
    }

    pub(super) fn statements(&mut self, nodes: impl Iterator<Item = ast::Statement>) -> Block {
        let mut block = Block::new();
        nodes.for_each(|it| self.statement(&it, &mut block));
        block
    }

    pub(super) fn statement(&mut self, node: &ast::Statement, block: &mut Block) {
        let range = node.range();
        let Some(guard) = node.guard() else {
            let kind = self.unguarded(node, block);
            return block.extend(kind.map(|kind| Statement { kind, range }));
        };
        let (condition, after) = (self.condition(guard.condition()), self.frame.flow.label());
        self.frame.flow.branch(after);
        let inner = self.unguarded(node, block).map(|kind| Statement { kind, range });
        self.frame.flow.place(after);
        block
            .push(Statement { kind: StatementKind::If(vec![(condition, Vec::from_iter(inner))], Block::new()), range });
    }

    /// A declaration adds its own statements to the block.
    fn unguarded(&mut self, node: &ast::Statement, block: &mut Block) -> Option<StatementKind> {
        use ast::Statement::*;
        match node {
            Constant(it) => _ = self.constant(it, block),
            New(it) => _ = self.new_(it, block),
            TypeDeclaration(it) => _ = self.type_declaration(it, block),
            Rule(it) => self.misplaced_rule(it),
            Use(_) | Alias(_) | Hide(_) | Trait(_) => {}
            Let(it) => return self.let_(it),
            Apply(it) => return self.apply(it),
            Print(it) => return Some(self.print(it)),
            Read(it) => return self.read_statement(it),
            Begin(it) => return self.begin(it),
            Pull(it) => return self.pull(it),
            Command(it) => return self.command(it),
            Jump(it) => return self.jump(it),
            Bare(it) => return self.bare(it),
            If(it) => return Some(self.if_(it)),
            Start(it) => return Some(self.start(it)),
            With(it) => return Some(self.with(it)),
            Match(it) => return Some(self.match_(it)),
            Trial(it) => return Some(self.trial(it)),
            Loop(it) => return Some(self.loop_(it)),
        }
        None
    }

    fn misplaced_rule(&mut self, node: &ast::Rule) {
        let Some(name) = node.signature().and_then(|it| it.name()) else { return };
        self.error(Code::Misplaced, name.text_range(), "a rule can be inside another only as a constructor's method");
        self.doubtful.insert(name.text().into());
    }

    fn bare(&mut self, node: &ast::Bare) -> Option<StatementKind> {
        let Some(ast::Expr::Call(call)) = node.value() else {
            return Some(StatementKind::Show(self.value(node.value())));
        };
        let (expr, results) = self.call(&call);
        Some(match expr.kind {
            ExprKind::Call(call) if results.is_empty() => StatementKind::Unpack(Vec::new(), *call),
            _ if results.len() > 1 => StatementKind::Show(self.list_of_results(expr, &results)),
            _ => StatementKind::Show(expr),
        })
    }

    fn apply(&mut self, node: &ast::Apply) -> Option<StatementKind> {
        let ast::Expr::Call(call) = node.call()? else { return Some(StatementKind::Discard(self.value(node.call()))) };
        let (expr, results) = self.call(&call);
        match (node.discard(), &results[..]) {
            _ if expr.kind == ExprKind::Missing => {}
            (None, [_, ..]) => {
                let diagnostic = finding(Code::DroppedResult, expr.range, "`apply` would drop what this call gives");
                let diagnostic = diagnostic.with_hint("if that is meant, write `apply _ := …`");
                self.report(diagnostic.with_fix(TextRange::empty(expr.range.start()), "_ := "));
            }
            (Some(_), []) => self.error(Code::NotValue, expr.range, "this call has no result for `_ :=` to drop"),
            _ => {}
        }
        Some(match expr.kind {
            ExprKind::Call(call) => StatementKind::Unpack(Vec::new(), *call),
            _ => StatementKind::Discard(expr),
        })
    }

    fn print(&mut self, node: &ast::Print) -> StatementKind {
        let (mut values, mut separator) = (Vec::from_iter(node.value().map(|it| self.value(Some(it)))), None);
        let mut arguments = node.arguments().into_iter().flat_map(|it| it.items()).peekable();
        while let Some(argument) = arguments.next() {
            if argument.name().is_some_and(|it| it.text() == "sep") && arguments.peek().is_none() {
                let value = self.raw(argument.value());
                separator = Some(self.coerce(super::library::as_text(value), &Type::Text));
            } else {
                values.push(self.plain_argument(&argument, "the only named argument here is a last `sep:`"));
            }
        }
        let ends_line = node.write().is_none();
        self.note_outside(if ends_line { "print" } else { "write" }, keyword(node));
        StatementKind::Print { values, separator, ends_line }
    }

    fn read_statement(&mut self, node: &ast::Read) -> Option<StatementKind> {
        self.note_outside("read", keyword(node));
        let (prompt, target) = match node.arguments().map(|it| it.items().collect::<Vec<_>>()).as_deref() {
            None => (None, node.target()?.ungrouped()),
            Some([prompt, target]) if target.name().is_none() => {
                (Some(self.plain_argument(prompt, "`read` takes no named argument")), target.value()?)
            }
            Some(_) => {
                self.error(Code::WrongArguments, node.arguments()?.range(), "`read` takes a prompt and a target");
                return None;
            }
        };
        let place = self.place(&target);
        if !place.ty.is_scalar() && place.ty != Type::Text || matches!(place.kind, ExprKind::Slice(..)) {
            let message = format!("`read` can parse a scalar or a text, but not `{}`", place.ty);
            self.reject(Code::Unsuited, place.range, &[&place.ty], message);
        }
        let claims = std::mem::take(&mut self.frame.claims);
        self.note_store(&place);
        self.frame.claims = claims;
        Some(StatementKind::Read { prompt, place })
    }

    fn begin(&mut self, node: &ast::Begin) -> Option<StatementKind> {
        self.note_outside("begin", keyword(node));
        // That has broken any claim, which needs saying only once.
        let claims = std::mem::take(&mut self.frame.claims);
        let kind = self.begun(node);
        self.frame.claims = claims;
        kind
    }

    fn begun(&mut self, node: &ast::Begin) -> Option<StatementKind> {
        let mut parts: Vec<_> = node.parts().collect();
        let last = parts.pop()?;
        let list = parts.first().map(|it| {
            let place = self.place(it);
            if let ExprKind::Variable(variable) = &place.kind {
                self.note_read(variable, place.range);
            }
            self.note_write_through(&place);
            place
        });
        let ast::Expr::Call(last) = last else { return None };
        let (expr, results) = self.call(&last);
        let call = match expr.kind {
            ExprKind::Call(call) if !matches!(call.callee, Callee::Lambda(_)) => *call,
            _ => {
                self.reject(Code::Unsuited, expr.range, &[&expr.ty], "`begin` starts a rule that the program declares");
                return None;
            }
        };
        if let Some((_, boxed)) = call.arguments.iter().find(|it| matches!(it.1.kind, ExprKind::Boxed(_))) {
            self.error(
                Code::StrayBox,
                boxed.range,
                "`begin` takes no `@`: the variable may be gone when the rule runs",
            );
        }
        if let Callee::Rule(id, _) = &call.callee {
            self.frame.effects.begun.push((id.clone(), expr.ty.clone()));
        }
        let need = match (&list, &results[..]) {
            (None, []) => None,
            (None, _) => Some(Need::Resumption),
            (Some(Expr { ty: Type::List(item), .. }), _) => {
                let result = self.one_result(Expr { ty: expr.ty, ..missing(call.range) }, &results);
                self.coerce(result, item);
                Some(Need::Job)
            }
            (Some(other), _) => {
                let message = format!("a job's result is appended to a list, not to `{}`", other.ty);
                self.reject(Code::Unsuited, other.range, &[&other.ty], message);
                None
            }
        };
        match (&call.callee, need) {
            (Callee::Rule(id, _), Some(need)) => {
                self.summary.demands.push(Demand { range: call.range, routine: Routine::Rule(id.clone()), need });
            }
            (_, Some(Need::Resumption)) => {
                self.error(
                    Code::DroppedResult,
                    call.range,
                    "`begin` drops this result: keep it with `begin list <+ …`",
                );
            }
            _ => {}
        }
        Some(StatementKind::Begin(list, call))
    }

    fn pull(&mut self, node: &ast::Pull) -> Option<StatementKind> {
        self.note_outside("yield", keyword(node));
        let place = self.target(&node.target()?);
        let claims = std::mem::take(&mut self.frame.claims);
        place.iter().for_each(|it| self.note_store(it));
        self.frame.claims = claims;
        let range = node.rule()?.range();
        let (id, signature) = match self.path(node.rule()) {
            Entity::Rule(id, signature) => (id, signature),
            Entity::Unknown => return None,
            other => {
                self.error(Code::Unsuited, range, format!("`yield` resumes a coroutine, but this is {}", other.noun()));
                return None;
            }
        };
        let [result] = &signature.results[..] else {
            self.error(Code::NotValue, range, format!("`{}` must have exactly one result to be resumed", id.name));
            return None;
        };
        // Only `begin` knows a generic coroutine's type arguments, so its target is checked against each `begin` later.
        let is_generic = result.ty.has(&|it| matches!(it, Type::Variable(..)));
        let ty = place.as_ref().filter(|_| is_generic).map_or(&result.ty, |it| &it.ty).clone();
        if let Some(place) = &place {
            self.coerce(Expr { ty: ty.clone(), ..missing(range) }, &place.ty);
        }
        let need = Need::Coroutine(place.as_ref().filter(|_| is_generic).map(|it| it.ty.clone()));
        self.summary.demands.push(Demand { range, routine: Routine::Rule(id.clone()), need });
        Some(StatementKind::Pull(Target { place, store: Store::Share }, id, ty))
    }

    fn command(&mut self, node: &ast::Command) -> Option<StatementKind> {
        use SyntaxKind::*;
        let (first, range) = (node.operands().next(), keyword(node));
        let kind = match ast::sign(node) {
            ExpectKw => return Some(StatementKind::Expect(self.condition(first))),
            ScrapKw => return self.scrap(&first?),
            WaitKw => {
                self.note_outside("wait", range);
                return Some(StatementKind::Wait(first.map(|it| self.expect(Some(it), &Type::Real))));
            }
            YieldKw => {
                self.note_outside("yield", range);
                self.frame.effects.yields = true;
                return self.is_in_rule(node).then_some(StatementKind::Yield);
            }
            PanicKw => StatementKind::Panic(Some(self.expect(first, &Type::Integer))),
            OverKw => StatementKind::Panic(None),
            RaiseKw => {
                let (code, text) = self.error_parts(node);
                StatementKind::Raise { code, text }
            }
            _ => return self.leave(node),
        };
        self.frame.flow.stop();
        Some(kind)
    }

    pub(super) fn is_in_rule(&mut self, node: &ast::Command) -> bool {
        if self.frame.rule.is_none() {
            self.error(Code::Misplaced, keyword(node), "this statement belongs in a rule");
        }
        self.frame.rule.is_some()
    }

    /// The code and the text of `raise` or `fail`.
    pub(super) fn error_parts(&mut self, node: &ast::Command) -> (Option<Expr>, Option<Expr>) {
        let mut parts = node.operands().map(|it| self.value(Some(it))).collect::<Vec<_>>().into_iter();
        let (code, text) = match (parts.next(), parts.next()) {
            (Some(only), None) if only.ty == Type::Text => (None, Some(only)),
            both => both,
        };
        (code.map(|it| self.coerce(it, &Type::Integer)), text.map(|it| self.coerce(it, &Type::Text)))
    }

    fn scrap(&mut self, node: &ast::Expr) -> Option<StatementKind> {
        let place = self.place(node);
        self.note_write_through(&place);
        match place.kind {
            ExprKind::Index(map, key) if matches!(map.ty, Type::Map(..)) => {
                return Some(StatementKind::Scrap(*map, *key));
            }
            _ => {
                self.reject(Code::Unsuited, place.range, &[&place.ty], "`scrap` removes a map's entry: `scrap m[key];`")
            }
        };
        None
    }
}

/// The range of a statement's first word.
pub(super) fn keyword(node: &impl AstNode<Language = burin_syntax_bee::Bee>) -> TextRange {
    ast::tokens(node).next().map_or(node.syntax().text_range(), |it| it.text_range())
}
