//! Tells whether new text is grouped as intended, by binding it and comparing trees.
//!
//! A [`Shape`] stands for a tree of steps, without its spaces, parentheses or positions.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use burin_analysis_bpl::hir::{Literal, Variable};
use burin_analysis_bpl::step::{Category, Op, Selector, Shyness, Step, Value};
use burin_analysis_bpl::{Fact, Options, bind, lower};
use burin_ide_core::{Edit, TextRange};
use rustc_hash::FxHashMap;

use super::may_hold_functions;
use crate::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape(u64);

impl Shape {
    fn new(label: impl Hash, parts: &[Self]) -> Self {
        Self(std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new().hash_one((label, parts)))
    }

    pub fn variable(variable: &Variable) -> Self {
        Self::new(variable, &[])
    }

    /// The parts are any left argument, the function and the right argument.
    pub fn call(parts: &[Self]) -> Self {
        Self::new("call", parts)
    }

    fn literal(literal: &Literal) -> Self {
        match literal {
            Literal::Vector(items) => Self::new("vector", &Vec::from_iter(items.iter().map(Self::literal))),
            _ => Self::new(literal, &[]),
        }
    }
}

/// The shape of each step up to the result, if some of them were replaced.
pub fn of(tree: &Tree, replaced: &[(Value, Shape)]) -> Vec<Shape> {
    let end = tree.reading.bound.result.map_or(0, |result| result + 1);
    shapes(&tree.steps[..end], tree.statement.text(), replaced)
}

fn shapes(steps: &[Step], text: &str, replaced: &[(Value, Shape)]) -> Vec<Shape> {
    let mut shapes: Vec<Shape> = Vec::with_capacity(steps.len());
    for (at, Step { op, range, .. }) in steps.iter().enumerate() {
        let parts: Vec<_> = op.operands().into_iter().map(|it| shapes[it]).collect();
        let kind = discriminant(op);
        let shape = match op {
            Op::Literal(literal) => Shape::literal(literal),
            Op::Load(variable) => Shape::variable(variable),
            Op::Call { .. } => Shape::call(&parts),
            Op::Strand(_) => Shape::new("vector", &parts),
            Op::List(entries) if entries.iter().all(|it| it.key.is_none()) => Shape::new("vector", &parts),
            Op::List(entries) => Shape::new(Vec::from_iter(entries.iter().map(|it| it.key.is_some())), &parts),
            Op::Assign { target, .. } | Op::Modify { target, .. } => Shape::new((kind, target.variables()), &parts),
            Op::Select { selector: Selector::Items(_) | Selector::List(_), .. }
            | Op::SelectResult { selector: Selector::Items(_) | Selector::List(_), .. }
            | Op::Cells(_)
            | Op::AsFunction(_)
            | Op::Supply { .. }
            | Op::Derive { .. }
            | Op::BindLeft { .. }
            | Op::Atop { .. }
            | Op::Fork { .. } => Shape::new(kind, &parts),
            _ => Shape::new((kind, &text[*range]), &parts),
        };
        shapes.push(replaced.iter().find(|(it, _)| *it == at).map_or(shape, |(_, shape)| *shape));
    }
    shapes
}

/// Binds text in which each name has the category that it had in some other code.
pub struct Reader<'a> {
    options: Options,
    /// By whether the question is if an array is callable, and by the text that it is about.
    answers: FxHashMap<(bool, &'a str), Category>,
    /// The answer to any other question.
    otherwise: Category,
}

pub struct Read {
    pub shape: Shape,
    pub shyness: Shyness,
}

impl<'a> Reader<'a> {
    pub fn new(options: Options, trees: &[&Tree<'a>]) -> Self {
        let answers = trees.iter().flat_map(|tree| {
            tree.steps.iter().filter_map(|step| Some((question(step, tree.statement.text()), step.expect?)))
        });
        Self { options, answers: answers.collect(), otherwise: Category::Subject }
    }

    /// Functions in an array bind as functions once the array has a name, so one that may hold any is taken to.
    pub fn with_name(mut self, name: &'a str, fact: &Fact) -> Self {
        self.answers.insert((false, name), fact.category().unwrap_or(Category::Subject));
        Self { otherwise: if may_hold_functions(fact) { Category::Function } else { Category::Subject }, ..self }
    }

    /// Nothing, unless the text is one expression that binds.
    pub fn read(&self, text: &str) -> Option<Read> {
        let program = lower(text, self.options);
        let ([only], []) = (&program.statements[..], &program.errors[..]) else { return None };
        let text = &text[only.offset.into()..];
        let answer = |step: &Step| self.answers.get(&question(step, text)).copied().unwrap_or(self.otherwise);
        let bound = bind(&only.expression, &mut |steps: &[Step]| answer(&steps[steps.len() - 1]));
        Some(Read { shape: shapes(&bound.steps, text, &[])[bound.result?], shyness: bound.shyness })
    }

    /// Edits that put some text in each place and give the expression this shape, with the fewest parentheses.
    /// The `others` are made as they are.
    pub fn fit(
        &self,
        tree: &Tree,
        others: &[Edit],
        places: &[TextRange],
        text: &str,
        expected: Shape,
    ) -> Option<Vec<Edit>> {
        let fits = |edits: &[Edit]| {
            let within = |it: &Edit| Edit { range: it.range - tree.range().start(), text: it.text.clone() };
            let mut edits: Vec<_> = edits.iter().map(within).collect();
            edits.sort_by_key(|it| it.range.start());
            self.read(&Edit::apply(tree.text(tree.range()), &edits)).is_some_and(|it| it.shape == expected)
        };
        let all = |text: &str| -> Vec<_> {
            places.iter().map(|&range| Edit { range, text: text.into() }).chain(others.iter().cloned()).collect()
        };
        let (bare, mut edits) = (all(text), all(&format!("({text})")));
        if fits(&bare) {
            return Some(bare);
        }
        if !fits(&edits) {
            return None;
        }
        for (at, bare) in bare.into_iter().enumerate().take(MOST_TRIED) {
            let enclosed = std::mem::replace(&mut edits[at], bare);
            if !fits(&edits) {
                edits[at] = enclosed;
            }
        }
        Some(edits)
    }
}

/// How many places in one expression may lose their parentheses. Each costs a binding of the whole.
const MOST_TRIED: usize = 16;

fn question<'t>(step: &Step, text: &'t str) -> (bool, &'t str) {
    // A function's `.name` is asked about with its dot.
    (matches!(step.op, Op::IsCallable(_)), text[step.extent].trim_start_matches('.'))
}
