//! Refactorings. Each is offered only where it keeps the program's result.
//!
//! Two things can go wrong. New text may be grouped differently, so [`shape`] binds it again and compares the trees.
//! Code that moves may run at a different time, so [`footprint`] finds what it reads and does. Neither can vouch for a
//! statement whose reading is a guess, so those get no refactoring.

mod extract;
mod footprint;
mod inline;
mod shape;
mod train;

use burin_analysis_bpl::fact::Kind;
use burin_analysis_bpl::step::{Op, Value};
use burin_analysis_bpl::{Fact, Options, analyse};
use burin_ide_core::{
    Database, Edit, File, FilePosition, FileRange, Refactoring, RefactoringKind, TextRange, TextSize, Workspace,
};
use burin_syntax_bpl::SyntaxKind::{Comment, Diamond, LeftBrace, Newline, Question, Semicolon, Whitespace};

use crate::tree::Tree;

pub fn refactorings(db: &Database, at: FileRange, workspace: Workspace) -> Vec<Refactoring> {
    let (analysis, text) = (analyse(db, at.file), at.file.text(db));
    let cx = Context { db, file: at.file, text, options: Options { file: false, ..analysis.options }, workspace };
    let selected = &text[at.range];
    let start = at.range.end() - TextSize::of(selected.trim_start());
    let selection = TextRange::at(start, TextSize::of(selected.trim()));
    let trees = analysis.statement_at(start).into_iter().flat_map(Tree::all);
    let tree = trees.filter(|it| it.range().contains_range(selection)).min_by_key(|it| it.range().len());
    let Some(tree) = tree.filter(is_sure) else { return Vec::new() };
    let mut found = Vec::from_iter(explicit_grouping(&cx, &tree));
    found.extend(extract::extract(&cx, &tree, selection));
    found.extend(inline::inline(&cx, start));
    found.extend(train::to_dfn(&cx, &tree, selection).into_iter().flatten());
    found
}

struct Context<'a> {
    db: &'a Database,
    file: File,
    text: &'a str,
    /// For a piece of the file.
    options: Options,
    workspace: Workspace<'a>,
}

impl<'a> Context<'a> {
    fn at(&self, offset: TextSize) -> FilePosition {
        FilePosition { file: self.file, offset }
    }

    fn tree(&self, offset: TextSize) -> Option<Tree<'a>> {
        Tree::at(self.db, self.at(offset)).filter(is_sure)
    }

    /// Whether an expression stands by itself, unlike a handler, a default for `⍺` or the body of a scope.
    fn is_statement(&self, tree: &Tree) -> bool {
        let before =
            burin_syntax_bpl::tokens(&tree.statement.text()[..tree.reading.range.start().into()], self.options);
        let last = before.iter().rfind(|it| it.kind != Whitespace);
        last.is_none_or(|it| matches!(it.kind, Newline | Diamond | LeftBrace | Semicolon | Question))
            && !Tree::all(tree.statement).any(|outer| outer.has_scope_around(tree.range()))
    }
}

fn is_sure(tree: &Tree) -> bool {
    !tree.reading.is_guess && tree.reading.bound.result.is_some()
}

fn may_hold_functions(fact: &Fact) -> bool {
    fact.subject().is_none_or(|it| it.kind == Kind::Any)
}

/// Whether a value is a call that may be shy, give no result or reuse the frame, as only a whole statement can.
fn depends_on_being_last(tree: &Tree, value: Value) -> bool {
    let Op::Call { function, .. } = *tree.op(value) else { return false };
    let is_opaque = |&part: &Value| matches!(tree.op(part), Op::Dfn(_) | Op::System(_) | Op::Load(_));
    tree.subtree(function).iter().any(is_opaque) || tree.source(function).contains('⍎')
}

/// `a+1 × b` becomes `(a + 1) × b`.
fn explicit_grouping(cx: &Context, tree: &Tree) -> Option<Refactoring> {
    let text = tree.reading.bracketed(tree.statement.text());
    let parentheses = |text: &str| text.matches('(').count();
    let comments = |text| burin_syntax_bpl::tokens(text, cx.options).iter().filter(|it| it.kind == Comment).count();
    let old = tree.text(tree.range());
    let expected = shape::of(tree, &[]).pop()?;
    let is_worthwhile = parentheses(&text) > parentheses(old) && comments(&text) == comments(old);
    let is_same = |read: shape::Read| read.shape == expected && read.shyness == tree.reading.bound.shyness;
    (is_worthwhile && shape::Reader::new(cx.options, &[tree]).read(&text).is_some_and(is_same)).then(|| Refactoring {
        title: "Make the grouping explicit".into(),
        kind: RefactoringKind::Rewrite,
        edits: vec![Edit { range: tree.range(), text }],
    })
}
