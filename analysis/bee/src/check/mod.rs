//! Checks one item, and builds its typed tree.
//!
//! One pass goes through the code in the order that it runs. Code with a mistake gets the unknown type, which fits
//! everything, so that one mistake gives one message.

mod assign;
mod call;
mod control;
mod convert;
mod coverage;
mod declare;
mod effects;
mod expr;
mod flow;
mod library;
mod object;
mod operator;
mod rule;
mod scope;
mod statement;
mod types;

use std::sync::Arc;

use burin_analysis_core::{Diagnostic, File};
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{Code, Mistake, Mode, Parse, SyntaxKind, SyntaxNode};
use burin_syntax_core::TextRange;
pub(crate) use library::{PROPERTIES, property};
use rustc_hash::{FxHashMap, FxHashSet};
pub use scope::built_ins;
pub(crate) use scope::never_written;

use crate::entity::{Binding, Class, Classes};
use crate::finding;
use crate::summary::{Effects, Need, Summary};
use crate::tree::{Block, Body, Expr, ExprKind, Item, Local, Name};
use crate::types::Type;

/// All that an item can see of the code before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Surroundings {
    pub file: File,
    pub mode: Mode,
    pub names: Vec<(Name, Binding)>,
    pub classes: Vec<Arc<Class>>,
}

pub(crate) fn item(parse: &Parse, surroundings: &Surroundings) -> Summary {
    let root = parse.root();
    let mut checker = Checker {
        file: surroundings.file,
        mode: surroundings.mode,
        globals: surroundings.names.iter().cloned().collect(),
        classes: Classes(surroundings.classes.iter().map(|it| (it.id.clone(), it.clone())).collect()),
        mistakes: &parse.mistakes,
        doubtful: if parse.mistakes.is_empty() { <_>::default() } else { doubtful(root.syntax()) },
        summary: Summary { is_broken: !parse.mistakes.is_empty(), ..Summary::default() },
        frame: Frame::default(),
    };
    checker.summary.item = root.items().next().and_then(|it| checker.item(&it));
    let mut summary = checker.summary;
    let spoiled: Vec<_> = match parse.mistakes.len() {
        ..=MOST_MISTAKES => parse.mistakes.iter().map(|it| spoiled(root.syntax(), it)).collect(),
        _ => vec![root.range()],
    };
    let is_sound = |range: TextRange| spoiled.iter().all(|it| !it.contains_inclusive(range.start()));
    summary.diagnostics.retain(|it| is_sound(it.range));
    summary.demands.retain(|it| is_sound(it.range));
    summary.mentions.sort_by_key(|it| it.range.start());
    summary
}

/// An item with more mistakes of syntax than this gets no other message. Finding each in the tree is a linear search.
const MOST_MISTAKES: usize = 20;

/// The code that a mistake of syntax makes it useless to report on: its statement, its block's header, or the item.
fn spoiled(root: &SyntaxNode, mistake: &Mistake) -> TextRange {
    use SyntaxKind::*;
    let Some(token) = root.token_at_offset(mistake.range.start()).right_biased() else { return root.text_range() };
    let is_header = |kind| matches!(kind, If | Start | With | Match | Trial | Loop | Branch | Clause);
    let is_unit = |kind| ast::Statement::can_cast(kind) || is_header(kind) || kind == Contract;
    match token.parent_ancestors().find(|it| is_unit(it.kind())).filter(|_| !mistake.is_structural) {
        None => root.text_range(),
        Some(node) if is_header(node.kind()) => {
            let body = node.children().find(|it| matches!(it.kind(), Block | Branch | Clause));
            let end = body.map_or(node.text_range().end(), |it| it.text_range().start());
            // The range is tested with its end, where the body's first statement starts.
            TextRange::new(
                node.text_range().start(),
                end.checked_sub(1.into()).unwrap_or(end).max(node.text_range().start()),
            )
        }
        Some(node) => node.text_range(),
    }
}

/// The names in code that couldn't be read, any of which it may have been meant to declare.
fn doubtful(root: &SyntaxNode) -> FxHashSet<Name> {
    let unread = root.descendants().filter(|it| matches!(it.kind(), SyntaxKind::Error | SyntaxKind::Bare));
    let tokens = unread.flat_map(|it| it.descendants_with_tokens()).filter_map(|it| it.into_token());
    tokens.filter(|it| it.kind() == SyntaxKind::Name).map(|it| it.text().into()).collect()
}

struct Checker<'a> {
    file: File,
    mode: Mode,
    globals: FxHashMap<Name, Binding>,
    classes: Classes,
    mistakes: &'a [Mistake],
    doubtful: FxHashSet<Name>,
    summary: Summary,
    frame: Frame,
}

/// The state of checking one rule, or one statement outside every rule.
#[derive(Default)]
struct Frame {
    locals: Vec<Local>,
    /// One for each local.
    notes: Vec<scope::Note>,
    scopes: scope::Scopes,
    rule: Option<rule::Context>,
    /// The loops and trials around this point, outermost first.
    enclosing: Vec<control::Enclosing>,
    /// The bodies of `for ∀` around this point.
    claims: Vec<effects::Claim>,
    /// Set where only isolated rules may be called.
    need: Option<Need>,
    is_in_ensure: bool,
    /// Where the statements go that compute the sizes in a type. Without it, those sizes are dropped.
    sizes: Option<Block>,
    /// The name that the declaration in hand gives.
    declaring: Name,
    flow: flow::Flow,
    effects: Effects,
}

impl Checker<'_> {
    fn item(&mut self, node: &ast::Statement) -> Option<Item> {
        match node {
            ast::Statement::Rule(rule) => return self.rule(rule),
            ast::Statement::Trait(node) => return self.trait_(node),
            ast::Statement::Alias(alias) => _ = self.alias(alias),
            ast::Statement::Hide(hide) => _ = self.hide(hide),
            _ => {}
        }
        let mut statements = Vec::new();
        self.statement(node, &mut statements);
        let body = self.finish_frame(statements);
        (!body.statements.is_empty()).then(|| Item::Statements(Arc::new(body)))
    }

    fn finish_frame(&mut self, statements: Block) -> Body {
        let Frame { locals, notes, flow, effects, .. } = std::mem::take(&mut self.frame);
        for (slot, moved, read) in flow.uses_after_moves() {
            let (name, hint) = (&locals[slot].name, "fill it again with `let` first, or pass it without `!`");
            let label = if moved.start() < read.start() { "it is moved here" } else { "an earlier pass moves it here" };
            let diagnostic = finding(Code::UseAfterMove, read, format!("`{name}` is read after it has been moved"));
            self.report(diagnostic.with_label(moved, label).with_hint(hint));
        }
        if self.mistakes.is_empty() && (self.mode == Mode::Program || effects.routine.is_some()) {
            for (local, note) in locals.iter().zip(notes).filter(|it| it.1.is_read) {
                self.summary.diagnostics.extend(note.blank.map(|range| never_written(&local.name, range)));
            }
        }
        self.summary.effects.push(effects);
        Body { locals, statements }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.summary.diagnostics.push(diagnostic);
    }

    fn error(&mut self, code: Code, range: TextRange, message: impl Into<String>) {
        self.report(finding(code, range, message));
    }

    /// Reports an error, and gives the expression that stands in for the faulty one.
    fn fail(&mut self, code: Code, range: TextRange, message: impl Into<String>) -> Expr {
        self.error(code, range, message);
        missing(range)
    }

    /// Like [`Self::fail`], but silent if an earlier mistake has made one of the types unknown.
    fn reject(&mut self, code: Code, range: TextRange, types: &[&Type], message: impl Into<String>) -> Expr {
        if types.iter().any(|it| it.has(&|it| *it == Type::Unknown)) {
            missing(range)
        } else {
            self.fail(code, range, message)
        }
    }

    fn has_mistake(&self, range: TextRange) -> bool {
        let later = &self.mistakes[self.mistakes.partition_point(|it| it.range.start() < range.start())..];
        let mut within = later.iter().take_while(|it| range.contains(it.range.start()));
        within.any(|it| !it.is_structural && it.code != Code::Reserved)
    }
}

fn missing(range: TextRange) -> Expr {
    Expr { kind: ExprKind::Missing, ty: Type::Unknown, range }
}

/// A number of things, in words.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
