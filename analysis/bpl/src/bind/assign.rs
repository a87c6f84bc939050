//! Finds what an arrow assigns to, and with which function if the assignment is modified.

use burin_glyphs::bpl::Operator;
use burin_syntax_bpl::Fault;

use super::reduce::{Entity, Level, Role};
use super::term::{fields, fixed_category};
use super::{Binder, Binding, Runs};
use crate::hir::*;
use crate::step::{Category, Op, Rule, Shyness, Target};
use crate::targets::{is_writable, pattern, selected};

/// The terms before an arrow, by the part that they play.
struct Parts<'e> {
    /// What is left of the run, to which the assignment is the last entity.
    rest: &'e [Term],
    target: &'e [Term],
    /// Empty unless the assignment is modified.
    function: &'e [Term],
}

impl Binder<'_> {
    /// Evaluates the value and assigns it. Returns the rest of the target's run, and the assignment as an entity.
    pub(super) fn assignment<'e>(
        &mut self,
        assignment: &'e Assignment,
        runs: &mut Runs<'e>,
    ) -> Binding<(&'e [Term], Entity<'e>)> {
        let arrow = assignment.arrow;
        let entity = assignment.value.as_ref().map(|value| self.expression(value)).transpose()?;
        let value = entity.as_ref().map(|entity| self.present(entity)).transpose()?;
        let Parts { rest, target, function } = self.parts(runs);
        let Some(first) = target.first() else {
            return self.fail(Fault::Syntax, arrow, "`←` needs something on its left to assign to");
        };
        let op = match (function, value, target) {
            ([], None, _) => return self.fail(Fault::Syntax, arrow, "`←` needs a value on its right"),
            ([], Some(value), [only]) if only.bare() == Some(&Primary::Quad) => Op::Output(value),
            ([], Some(value), _) => match rule(target) {
                Some((name, rule)) => Op::AttachRule { name: name.clone(), rule, value },
                None => Op::Assign { target: self.target(target)?, value },
            },
            _ => {
                let function = self.terms(function)?;
                let function = self.present(&function)?;
                Op::Modify { target: self.target(target)?, function, value }
            }
        };
        let extent = first.extent().cover(entity.as_ref().map_or(arrow, |entity| entity.extent));
        let step = self.emit(op, arrow, extent);
        let role = match entity.map(|entity| entity.role) {
            Some(Role::Subject(_, origin)) => Role::Subject(step, origin),
            Some(Role::Function(_)) => Role::Function(step),
            Some(Role::MonadicOperator(_)) => Role::MonadicOperator(step),
            Some(Role::DyadicOperator(_)) => Role::DyadicOperator(step),
            _ => Entity::subject(step, extent).role,
        };
        Ok((rest, Entity { role, extent, shyness: Shyness::Shy }))
    }

    fn parts<'e>(&mut self, runs: &mut Runs<'e>) -> Parts<'e> {
        let mut next_run = || runs.pop().map_or(&[][..], |run| &run.terms);
        let terms = next_run();
        if terms.is_empty() {
            return Parts { rest: &[], target: next_run(), function: &[] };
        }
        let plain = if rule(&terms[terms.len().saturating_sub(2)..]).is_some() { 2.min(terms.len()) } else { 1 };
        let (rest, target) = terms.split_at(terms.len() - plain);
        let is_name = matches!(target[0].primary, Primary::Variable(_) | Primary::List(_) | Primary::Quad);
        let is_plain = match rest.last().map(|before| fixed_category(&before.primary)) {
            None => is_name || runs.0.is_empty(),
            Some(before) => is_name && matches!(before, Some(Category::Function | Category::MonadicOperator)),
        };
        if !is_plain && let Some(start) = self.function_start(terms) {
            let (before, function) = terms.split_at(start);
            match before.split_last() {
                Some((target, rest)) if self.category(target) == Category::Subject => {
                    return Parts { rest, target: std::slice::from_ref(target), function };
                }
                None if let Some(run) = runs.pop() => return Parts { rest: &[], target: &run.terms, function },
                _ => {}
            }
        }
        Parts { rest, target, function: &[] }
    }

    /// Where the one function that ends these terms starts, if they end in a function.
    fn function_start(&mut self, terms: &[Term]) -> Option<usize> {
        let mut at = terms.len() - 1;
        loop {
            if at > 0 && self.category(&terms[at - 1]) == Category::DyadicOperator {
                at = at.checked_sub(2)?;
                continue;
            }
            match self.category(&terms[at]) {
                Category::MonadicOperator => at = at.checked_sub(1)?,
                Category::Function => return Some(at),
                _ => return (at + 1 < terms.len()).then_some(at),
            }
        }
    }

    /// The category that a term would have, without evaluating it.
    fn category(&mut self, term: &Term) -> Category {
        match &term.primary {
            Primary::Variable(variable) => match self.peek(variable, Vec::new(), term.range) {
                Category::Subject if !term.postfixes.is_empty() => {
                    let path: Vec<_> = fields(&term.postfixes).map(|(name, _)| name.clone()).collect();
                    if path.is_empty() { Category::Subject } else { self.peek(variable, path, term.extent()) }
                }
                category => category,
            },
            Primary::Group(inner) if inner.assignment.is_none() => {
                let mut terms = inner.runs.iter().flat_map(|run| &run.terms).rev();
                let Some(last) = terms.next() else { return Category::Subject };
                match (self.category(last), terms.next().map(|before| self.category(before))) {
                    (category, None) => category,
                    (_, Some(Category::DyadicOperator)) if terms.next().is_none() => Category::MonadicOperator,
                    (Category::Subject, Some(before)) if before != Category::DyadicOperator => Category::Subject,
                    _ => Category::Function,
                }
            }
            primary => fixed_category(primary).unwrap_or(Category::Subject),
        }
    }

    fn terms<'e>(&mut self, terms: &'e [Term]) -> Binding<Entity<'e>> {
        self.run(terms, None, &mut Runs(&[]), &mut Level::default())
    }

    fn target(&mut self, terms: &[Term]) -> Binding<Target> {
        if let [term] = terms {
            if let Some(pattern) = pattern(term) {
                return Ok(Target::Pattern(pattern));
            }
            match &term.primary {
                Primary::Variable(variable) if is_writable(variable) => {
                    let selectors = term.postfixes.iter().map(|it| self.selector(it)).collect::<Binding<_>>()?;
                    return Ok(Target::Path { variable: variable.clone(), range: term.range, selectors });
                }
                Primary::Group(inner) if let (Some(only), []) = (inner.term(), &term.postfixes[..]) => {
                    return self.target(std::slice::from_ref(only));
                }
                _ => {}
            }
        }
        let last = &terms[terms.len() - 1];
        let Some((variable, range)) = selected(last) else {
            let message = match last.primary {
                Primary::Variable(Variable::Alpha) => "`⍺` can only be given a default, by a statement `⍺←…` in a dfn",
                Primary::List(_) => "a pattern holds only names, either all with keys or all without",
                _ => "only a name, a pattern of names or a selection from a name can be assigned to",
            };
            return self.fail(Fault::Syntax, terms[0].extent().cover(last.extent()), message);
        };
        let outer = self.tracked.replace(range);
        let selection = self.terms(terms)?;
        self.tracked = outer;
        Ok(Target::Selection { variable: variable.clone(), selection: self.present(&selection)? })
    }
}

/// The function and rule in `f⁻¹←` or `f∂←`.
fn rule(target: &[Term]) -> Option<(&Name, Rule)> {
    match target {
        [Term { primary: Primary::Variable(Variable::Name(name)), postfixes, .. }] => {
            matches!(postfixes[..], [Postfix { form: PostfixForm::Mark(Mark::Power(-1)), .. }])
                .then_some((name, Rule::Inverse))
        }
        [function, operator] if operator.bare() == Some(&Primary::Operator(Operator::Partial)) => {
            Some((function.name()?, Rule::Derivative))
        }
        _ => None,
    }
}
