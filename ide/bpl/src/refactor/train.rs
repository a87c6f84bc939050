//! Turns a train into a dfn: `+/÷≢` becomes `{(+/⍵)÷≢⍵}`.
//!
//! Unless every call has one argument, the dfn is written with `⍺`. That serves both, since an absent `⍺` drops out.

use burin_analysis_bpl::hir::{Mark, Variable};
use burin_analysis_bpl::step::{Op, Value};
use burin_analysis_bpl::{Access, Form, Options};
use burin_ide_core::{Edit, FilePosition, Refactoring, RefactoringKind, TextRange, TextSize};
use burin_syntax_core::MAX_DEPTH;

use super::footprint::{Footprint, keeps_its_names, needs_its_frame};
use super::shape::{self, Reader, Shape};
use super::{Context, is_sure};
use crate::navigation::{Family, occurrence_at};
use crate::rename::quotations;
use crate::tree::{Tree, Valence};

/// How many names a train is followed through, to find its calls.
const MOST_NAMES: usize = 3;

pub fn to_dfn(cx: &Context, tree: &Tree, selection: TextRange) -> Option<Vec<Refactoring>> {
    let is_train = |it: &Value| matches!(tree.op(*it), Op::Fork { .. } | Op::Atop { .. } | Op::BindLeft { .. });
    let innermost = tree.values().filter(is_train).find(|&it| tree.extent(it).contains_range(selection))?;
    let train = std::iter::successors(Some(innermost), |&it| tree.whole(it).filter(is_train)).last()?;
    let (steps, extent) = (tree.subtree(train), tree.extent(train));
    // A train reads its names once, and a dfn at each call.
    let end = tree.dfn().map_or(TextSize::of(cx.text), TextRange::end);
    let lifetime = if tree.call(train).is_some() { extent } else { TextRange::new(tree.range().start(), end) };
    let is_constant = Footprint::of(cx, tree, &steps).is_constant_over(cx, lifetime);
    if steps.len() > MAX_DEPTH || !is_constant || needs_its_frame(tree, train) || !keeps_its_names(cx, extent, extent) {
        return None;
    }
    let calls = calls(cx, cx.at(extent.start()), tree, train, MOST_NAMES)?;
    let (monadic, general) = (Writer::dfn(cx, tree, train, false)?, Writer::dfn(cx, tree, train, true)?);
    let choices = if calls.is_empty() && monadic != general {
        vec![("a dfn of one argument", monadic), ("a dfn of one or two arguments", general)]
    } else {
        vec![("a dfn", if calls.contains(&Valence::Dyadic) { general } else { monadic })]
    };
    let action = |(what, text)| Refactoring {
        title: format!("Turn the train into {what}"),
        kind: RefactoringKind::Rewrite,
        edits: vec![Edit { range: tree.enclosed(train), text }],
    };
    Some(choices.into_iter().map(action).collect())
}

/// The valence of each call of a function. Nothing, if it is used in any other way: a dfn has no inverse, for one.
fn calls(cx: &Context, at: FilePosition, tree: &Tree, function: Value, names_left: usize) -> Option<Vec<Valence>> {
    let only_calls = |whole: Value| match *tree.op(whole) {
        Op::Derive { operator, .. } | Op::Supply { operator, .. } => {
            tree.glyph(operator).is_some_and(|it| "/⌿\\⍀⊗⍨⌸.¨⍤∘⌺↣↢⊘⍥".contains(it))
        }
        Op::MarkFunction { mark, .. } => matches!(mark, Mark::Power(0..)),
        Op::Axes { .. } => false,
        _ => true,
    };
    if !std::iter::successors(tree.whole(function), |&it| tree.whole(it)).all(only_calls) {
        return None;
    }
    let fixed = tree.valence(function);
    if tree.call(function).is_some() {
        return Some(vec![fixed?]);
    }
    let (name, range, _) = tree.definition().filter(|&(.., value)| value == tree.outermost(function))?;
    let symbol = &occurrence_at(cx.db, FilePosition { offset: range.start(), ..at })?.symbol;
    // As a dfn's last statement, the definition would return it.
    let is_returned =
        tree.dfn().is_some() && at.file.text(cx.db)[tree.range().end().into()..].trim_start().starts_with([';', '}']);
    if is_returned || quotations(cx.db, at.file, name).next().is_some() {
        return None;
    }
    let mut found = Vec::new();
    for (file, used) in Family::new(cx.db, symbol, at.file, cx.workspace).occurrences {
        let at = FilePosition { file, offset: used.range.start() };
        let tree = Tree::at(cx.db, at).filter(is_sure)?;
        match (
            used.access,
            tree.token_step(used.range).filter(|&it| matches!(tree.op(it), Op::Load(_) | Op::Select { .. })),
        ) {
            (Access::Read, Some(step)) => found.extend(calls(cx, at, &tree, step, names_left.checked_sub(1)?)?),
            (Access::Read, None) if used.form == Form::Shorthand => {}
            (Access::Define, _) => {}
            _ => return None,
        }
    }
    Some(fixed.map_or(found, |it| vec![it]))
}

struct Writer<'a> {
    tree: &'a Tree<'a>,
    shapes: Vec<Shape>,
    options: Options,
    /// Whether every part gets parentheses, needed or not.
    is_careful: bool,
}

/// Text that gives a value.
#[derive(Clone)]
struct Written {
    text: String,
    shape: Shape,
    is_token: bool,
}

impl<'a> Writer<'a> {
    fn dfn(cx: &Context, tree: &'a Tree, train: Value, has_left: bool) -> Option<String> {
        let argument = |it: Variable| Written { text: it.text().into(), shape: Shape::variable(&it), is_token: true };
        let (left, right) = (has_left.then(|| argument(Variable::Alpha)), argument(Variable::Omega));
        let reader = Reader::new(cx.options, &[tree]);
        [false, true].into_iter().find_map(|is_careful| {
            let writer = Writer { tree, shapes: shape::of(tree, &[]), options: cx.options, is_careful };
            let body = writer.apply(train, left.clone(), right.clone());
            (reader.read(&body.text)?.shape == body.shape).then(|| format!("{{{}}}", body.text))
        })
    }

    fn apply(&self, function: Value, x: Option<Written>, y: Written) -> Written {
        match *self.tree.op(function) {
            // A fork uses its arguments twice, so it stays whole if they are more than names.
            Op::Fork { left, middle, right } if y.is_token && x.as_ref().is_none_or(|it| it.is_token) => {
                self.apply(middle, Some(self.apply(left, x.clone(), y.clone())), self.apply(right, x, y))
            }
            Op::Atop { outer, inner } => self.apply(outer, None, self.apply(inner, x, y)),
            Op::BindLeft { left, function } => self.call(Some(self.part(left)), self.part(function), y),
            _ => self.call(x, self.part(function), y),
        }
    }

    fn part(&self, value: Value) -> Written {
        let text = self.tree.text(self.tree.enclosed(value));
        let is_token =
            self.tree.is_parenthesised(value) || !matches!(self.tree.op(value), Op::Call { .. } | Op::Strand(_));
        Written { text: text.into(), shape: self.shapes[value], is_token }
    }

    fn call(&self, x: Option<Written>, function: Written, y: Written) -> Written {
        let shape = Shape::call(&Vec::from_iter(x.iter().chain([&function, &y]).map(|it| it.shape)));
        let enclosed = |it: Written, is_needed: bool| {
            if is_needed || self.is_careful { format!("({})", it.text) } else { it.text }
        };
        let left = x.map(|it| enclosed(it.clone(), !it.is_token)).unwrap_or_default();
        let text = self.join(self.join(left, &enclosed(function, false)), &enclosed(y, false));
        Written { text, shape, is_token: false }
    }

    /// Two texts side by side, with parentheses around the second if their tokens would merge.
    fn join(&self, left: String, right: &str) -> String {
        let joined = format!("{left}{right}");
        let tokens = burin_syntax_bpl::tokens(&joined, self.options);
        let is_apart = tokens.iter().any(|it| it.range.start() == TextSize::of(&left));
        if is_apart { joined } else { format!("{left}({right})") }
    }
}
