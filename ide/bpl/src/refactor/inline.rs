//! Replaces each use of a name with its value, and removes the definition: `s←a+b ⋄ s×2` becomes `(a+b)×2`.

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::{Op, Value};
use burin_analysis_bpl::{Access, Form, Occurrence, occurrences};
use burin_ide_core::{Edit, Refactoring, RefactoringKind, TextRange, TextSize};

use super::footprint::{Footprint, keeps_its_names, needs_its_frame};
use super::shape::{self, Reader};
use super::{Context, depends_on_being_last};
use crate::navigation::{Family, occurrence_at};
use crate::rename::{quotations, with_colon};
use crate::tree::Tree;

/// Each use is bound again, and an editor asks for actions whenever the cursor rests.
const MOST_USES: usize = 200;

pub fn inline(cx: &Context, offset: TextSize) -> Option<Refactoring> {
    let symbol = &occurrence_at(cx.db, cx.at(offset)).filter(|it| it.symbol.file == cx.file)?.symbol;
    let all = occurrences(cx.db, cx.file).iter().filter(|it| it.symbol == *symbol);
    let (uses, writes): (Vec<_>, Vec<_>) = all.partition(|it| it.access == Access::Read);
    let (&[write], ..=MOST_USES) = (&writes[..], uses.len()) else { return None };
    let home = cx.tree(write.range.start()).filter(|it| cx.is_statement(it))?;
    let (_, _, value) = home.definition().filter(|(_, range, _)| *range == write.range)?;
    let inlining = Inlining { cx, home, value };
    let mut by_tree: Vec<(Tree, Vec<&Occurrence>)> = Vec::new();
    for used in uses {
        let tree = cx.tree(used.range.start())?;
        match by_tree
            .iter_mut()
            .rev()
            .take_while(|it| it.0.statement.offset == tree.statement.offset)
            .find(|it| it.0.range() == tree.range())
        {
            Some((_, uses)) => uses.push(used),
            None => by_tree.push((tree, vec![used])),
        }
    }
    if !inlining.is_constant(&by_tree)? || quotations(cx.db, cx.file, &symbol.name).next().is_some() {
        return None;
    }
    let mut edits = vec![Edit { range: removal(cx.text, inlining.home.range())?, text: String::new() }];
    for (tree, uses) in &by_tree {
        edits.extend(inlining.replace(tree, uses)?);
    }
    edits.sort_by_key(|it| it.range.start());
    let is_exported = Family::new(cx.db, symbol, cx.file, cx.workspace).occurrences.iter().any(|it| it.0 != cx.file);
    (!is_exported).then(|| Refactoring {
        title: format!("Inline `{}`", symbol.name),
        kind: RefactoringKind::Inline,
        edits,
    })
}

struct Inlining<'a> {
    cx: &'a Context<'a>,
    /// The definition.
    home: Tree<'a>,
    value: Value,
}

impl Inlining<'_> {
    /// Whether the value would be the same at each use. Nothing, if there is no use.
    fn is_constant(&self, by_tree: &[(Tree, Vec<&Occurrence>)]) -> Option<bool> {
        let Self { cx, home, value } = self;
        let last = by_tree.iter().map(|(tree, _)| tree).max_by_key(|it| it.range().end())?;
        let is_deferred = by_tree.iter().any(|(tree, _)| self.is_deferred(tree));
        let scope_end = home.dfn().map_or(TextSize::of(cx.text), TextRange::end);
        let stretch = |start, end: TextSize| TextRange::new(start, end.max(start));
        // In `x←y+1`, `x` changes only after `y` has been read.
        let target = last.definition().map_or(TextRange::empty(last.range().start()), |(_, range, _)| range);
        let stretches = match is_deferred {
            true => vec![stretch(home.range().start(), scope_end)],
            false => vec![stretch(home.range().start(), target.start()), stretch(target.end(), last.range().end())],
        };
        let footprint = Footprint::of(cx, home, &home.subtree(*value));
        let is_steady =
            |it| footprint.is_constant_over(cx, it) && !(needs_its_frame(home, *value) && self.changes_arguments(it));
        Some(stretches.into_iter().all(is_steady))
    }

    /// Whether a use may run long after the statements around it: in an inner dfn, or in a handler.
    fn is_deferred(&self, tree: &Tree) -> bool {
        tree.dfn() != self.home.dfn() || !self.cx.is_statement(tree)
    }

    fn changes_arguments(&self, stretch: TextRange) -> bool {
        let is_change = |op: &Op| match op {
            Op::Assign { target, .. } | Op::Modify { target, .. } => target.variables().contains(&&Variable::Omega),
            _ => false,
        };
        let mut trees = Tree::all(self.home.statement).filter(|it| it.range().intersect(stretch).is_some());
        self.cx.text[stretch].replace(' ', "").contains("⍺←")
            || trees.any(|tree| tree.steps.iter().any(|it| is_change(&it.op)))
    }

    /// The edits for the uses in one expression.
    fn replace(&self, tree: &Tree, uses: &[&Occurrence]) -> Option<Vec<Edit>> {
        let Self { cx, home, value } = self;
        let step = |used: &Occurrence| {
            tree.values().find(|&it| matches!(tree.op(it), Op::Load(_)) && tree.extent(it) == used.range)
        };
        let steps: Vec<_> = uses.iter().map(|it| step(it)).collect::<Option<_>>()?;
        let is_in_scope = Tree::all(tree.statement).any(|outer| outer.has_scope_around(tree.range()));
        let is_elsewhere = tree.dfn() != home.dfn();
        // A dfn can't be returned from the dfn that it is written in.
        let has_dfn = home.subtree(*value).into_iter().any(|it| matches!(home.op(it), Op::Dfn(_)));
        let may_escape =
            has_dfn && super::may_hold_functions(home.fact(*value)) && steps.iter().any(|&it| tree.call(it).is_none());
        let is_early =
            tree.range().start() < home.range().end() && (!is_elsewhere || home.range().contains_range(tree.range()));
        if is_in_scope
            || is_early
            || is_elsewhere && (needs_its_frame(home, *value) || may_escape)
            || !keeps_its_names(cx, home.extent(*value), tree.range())
        {
            return None;
        }
        let own = *shape::of(home, &[]).get(*value)?;
        let expected = shape::of(tree, &Vec::from_iter(steps.iter().map(|&it| (it, own)))).pop()?;
        let is_whole = steps.first().copied() == tree.reading.bound.result;
        let source = home.source(*value);
        let text = if is_whole && depends_on_being_last(home, *value) { format!("({source})") } else { source.into() };
        let (shorthands, plain): (Vec<&Occurrence>, Vec<_>) = uses.iter().partition(|it| it.form == Form::Shorthand);
        let expanded = |it: &Occurrence| Edit {
            range: with_colon(cx.text, it.range),
            text: format!("\"{}\":({source})", it.symbol.name),
        };
        let places: Vec<_> = plain.iter().map(|it| it.range).collect();
        Reader::new(cx.options, &[home, tree]).fit(
            tree,
            &Vec::from_iter(shorthands.into_iter().map(expanded)),
            &places,
            &text,
            expected,
        )
    }
}

/// A statement with one separator beside it, or its whole line. Nothing, if it gives its dfn's result.
fn removal(text: &str, statement: TextRange) -> Option<TextRange> {
    const SPACES: [char; 2] = [' ', '\t'];
    let before = text[..statement.start().into()].trim_end_matches(SPACES);
    let after = text[statement.end().into()..].trim_start_matches(SPACES);
    if after.trim_start().starts_with([';', '}']) {
        return None;
    }
    let between =
        |before: &str, after: &str| TextRange::new(TextSize::of(before), TextSize::of(text) - TextSize::of(after));
    let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\n', '\r']));
    Some(match (before.strip_suffix('⋄'), after.strip_prefix('⋄'), next_line) {
        (_, Some(after), _) => between(&text[..statement.start().into()], after.trim_start_matches(SPACES)),
        (Some(before), ..) => between(before.trim_end_matches(SPACES), &text[statement.end().into()..]),
        (.., Some(next)) if before.is_empty() || before.ends_with(['\n', '\r']) => between(before, next),
        _ => between(&text[..statement.start().into()], after),
    })
}
