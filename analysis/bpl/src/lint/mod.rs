//! Lints: code that is legal, or fails, because it is read otherwise than its writer meant.
//!
//! Each looks at one reading, and says how the code is read. Where a statement also fails, the lint becomes the hint
//! of that failure, so that one mistake gives one message.

mod grouping;
mod habits;
mod names;
mod statements;
mod values;

use burin_analysis_core::{Database, Diagnostic, Severity};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_syntax_bpl::SyntaxError;
use burin_syntax_core::TextRange;
pub(crate) use names::{suggest_name, unused_name};
use rustc_hash::FxHashMap;

use crate::Reading;
use crate::code::Code;
use crate::fact::{Fact, Function};
use crate::hir::{Dfn, Expression, Name, Primary, Statement};
use crate::infer::{Finding, Inferred};
use crate::step::{Category, Op, Step, Value};
use crate::walk::{Part, walk};

/// Beyond this many bytes, an input isn't analysed to explain an error.
const MAX_HINTED: usize = 1 << 18;

/// Advice on an input that failed at `range`, if a lint explains it. `names` are those of the running session.
pub fn hint(
    text: &str,
    hanzi: bool,
    range: TextRange,
    names: impl Iterator<Item = (Name, Category)>,
) -> Option<String> {
    let mut db = Database::new("", |_| None);
    let file = db.set_text("input", Some(text).filter(|text| text.len() <= MAX_HINTED)?);
    let fact = |it| if it == Category::Subject { Fact::data() } else { Function::Unknown(it).into() };
    let analysis = crate::file::analyse_input(&db, file, hanzi, names.map(|(name, it)| (name, fact(it))));
    let statement = analysis.statement_at(range.start());
    let readings = statement.into_iter().flat_map(|it| it.readings().map(|reading| reading.range + it.offset));
    let around = readings.filter(|it| it.contains_range(range)).min_by_key(|it| it.len()).unwrap_or(range);
    let advice = |it: &Diagnostic| match (Code::is_lint(it.code), &it.hint) {
        (true, _) if it.code == Code::UnusedName.name() => None,
        (true, _) => Some(as_hint(it)),
        (false, hint) => hint.clone().filter(|_| it.code != Code::UndefinedName.name() || it.range == range),
    };
    analysis.diagnostics.iter().filter(|it| around.intersect(it.range).is_some()).find_map(advice)
}

pub(crate) fn syntax_error(error: &SyntaxError, line: &str) -> Diagnostic {
    let diagnostic = Code::from(error.fault).error(error.range, &error.message);
    match line[error.range].strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
        Some(text) => diagnostic.with_fix(error.range, format!("\"{}\"", text.replace('"', "\"\""))),
        None => diagnostic,
    }
}

/// Lints a top-level statement, without its dfns.
pub(crate) fn statement(text: &str, expression: &Expression, inferred: &mut Inferred) {
    let readings = inferred.readings.iter().map(|it| (it.range, it)).collect();
    let mut lints = Vec::new();
    lint_expression(text, expression, &readings, &mut lints);
    merge(text, lints, inferred);
}

/// Lints the dfns in a top-level statement.
pub(crate) fn dfns(text: &str, expression: &Expression, inferred: &mut Inferred) {
    let readings = inferred.readings.iter().map(|it| (it.range, it)).collect();
    let (mut lints, mut pending) = (Vec::new(), dfns_in(expression));
    let mut all = Vec::new();
    while let Some(dfn) = pending.pop() {
        for expression in dfn.bodies.iter().flatten().flat_map(Statement::expressions) {
            lint_expression(text, expression, &readings, &mut lints);
            pending.extend(dfns_in(expression));
        }
        lints.extend(statements::unused_values(text, dfn, &readings));
        all.push(dfn);
    }
    let locals = names::locals(text, expression, &all, &inferred.readings);
    merge(text, lints, inferred);
    inferred.findings.extend(locals.into_iter().map(|diagnostic| Finding { diagnostic, inside: None }));
}

type Readings<'a> = FxHashMap<TextRange, &'a Reading>;

fn dfns_in(expression: &Expression) -> Vec<&Dfn> {
    let mut dfns = Vec::new();
    walk(expression, &mut |part, _| {
        if let Part::Term(term) = part
            && let Primary::Dfn(dfn) = &term.primary
        {
            dfns.push(&**dfn);
        }
    });
    dfns
}

fn lint_expression(text: &str, expression: &Expression, readings: &Readings, lints: &mut Vec<Diagnostic>) {
    walk(expression, &mut |part, _| {
        let Part::Expression(inner) = part else { return };
        lints.extend(habits::in_text(text, inner));
        // The readings are of the whole expression, and of the scopes in it.
        let Some(reading) = readings.get(&inner.range) else { return };
        let view = View::new(text, reading);
        lints.extend(habits::digits_in_names(&view, inner));
        if reading.is_guess {
            return;
        }
        const BY_STEP: [fn(&View, Value) -> Option<Diagnostic>; 12] = [
            habits::bracket_index,
            habits::ascii_operator,
            habits::slash_as_replicate,
            habits::commas_in_list,
            grouping::train_without_space,
            grouping::call_split_in_strand,
            grouping::call_split_in_list,
            grouping::operand_takes_argument,
            grouping::nested_field,
            values::accidental_seed,
            values::search_by_letter,
            values::search_in_unit,
        ];
        lints.extend((0..reading.facts.len()).filter_map(|at| BY_STEP.iter().find_map(|lint| lint(&view, at))));
    });
}

fn merge(text: &str, mut lints: Vec<Diagnostic>, inferred: &mut Inferred) {
    let Inferred { readings, findings, .. } = inferred;
    findings.retain_mut(|finding| {
        finding.diagnostic.code != Code::FlooredDivision.name()
            || values::is_surprising_division(text, readings, finding)
    });
    let mut explained = Vec::new();
    for finding in findings.iter_mut().filter(|it| it.inside.is_none() && !Code::is_lint(it.diagnostic.code)) {
        let failure = &mut finding.diagnostic;
        if failure.code == Code::UndefinedName.name() {
            names::explain_undefined(failure, text);
        }
        if lints.is_empty() || failure.hint.is_some() {
            continue;
        }
        let around =
            readings.iter().map(|it| it.range).filter(|it| it.contains_range(failure.range)).min_by_key(|it| it.len());
        // A lint only explains an undefined name if it is about that name.
        let is_about_name = failure.code == Code::UndefinedName.name();
        let explains = |lint: &Diagnostic| {
            if is_about_name {
                lint.range.contains_range(failure.range)
            } else {
                around.is_some_and(|it| it.contains_range(lint.range))
            }
        };
        if let Some(at) = lints.iter().position(explains) {
            let lint = lints.remove(at);
            explained.push(lint.range);
            (failure.hint, failure.fixes) = (Some(as_hint(&lint)), lint.fixes);
        }
    }
    lints.retain(|lint| lint.severity == Severity::Warning);
    // A mistake can show again in a part of itself.
    lints.sort_by_key(|lint| (lint.range.start(), std::cmp::Reverse(lint.range.end())));
    lints.dedup_by(|inner, outer| inner.code == outer.code && outer.range.contains_range(inner.range));
    findings.retain(|it| {
        it.diagnostic.hint.is_some() || !explained.iter().any(|range| range.contains_range(it.diagnostic.range))
    });
    findings.extend(lints.into_iter().map(|diagnostic| Finding { diagnostic, inside: None }));
}

/// Marks a lint as too doubtful to report unless its statement fails.
fn only_as_hint(lint: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Error, ..lint }
}

fn as_hint(lint: &Diagnostic) -> String {
    lint.hint.as_ref().map_or(lint.message.clone(), |hint| format!("{}; {hint}", lint.message))
}

/// A reading, with what lints often ask of it.
struct View<'a> {
    /// The text of the top-level statement.
    source: &'a str,
    reading: &'a Reading,
    /// The step that consumes each value.
    users: Vec<Option<Value>>,
}

impl<'a> View<'a> {
    fn new(source: &'a str, reading: &'a Reading) -> Self {
        let mut users = vec![None; reading.facts.len()];
        for (at, step) in reading.bound.steps.iter().enumerate() {
            step.op.operands().into_iter().for_each(|operand| users[operand] = Some(at));
        }
        Self { source, reading, users }
    }

    fn step(&self, value: Value) -> &'a Step {
        &self.reading.bound.steps[value]
    }

    fn op(&self, value: Value) -> &'a Op {
        &self.step(value).op
    }

    fn fact(&self, value: Value) -> &'a Fact {
        &self.reading.facts[value]
    }

    fn extent(&self, value: Value) -> TextRange {
        self.step(value).extent
    }

    fn text(&self, value: Value) -> &'a str {
        &self.source[self.extent(value)]
    }

    fn user(&self, value: Value) -> Option<&'a Op> {
        self.users[value].map(|user| self.op(user))
    }

    /// Whether a value has parentheses of its own.
    fn is_grouped(&self, value: Value) -> bool {
        let extent = self.extent(value);
        self.source[..extent.start().into()].ends_with('(') && self.source[extent.end().into()..].starts_with(')')
    }

    /// The text between two values, if the first is on the left.
    fn between(&self, left: Value, right: Value) -> Option<&'a str> {
        self.source.get(self.extent(left).end().into()..self.extent(right).start().into())
    }

    /// The left argument, function and right argument of a call.
    fn call(&self, value: Value) -> Option<(Option<Value>, Value, Value)> {
        if let Op::Call { left, function, right } = *self.op(value) { Some((left, function, right)) } else { None }
    }

    fn primitive(&self, value: Value) -> Option<Primitive> {
        if let Op::Primitive(primitive) = self.op(value) { Some(*primitive) } else { None }
    }

    /// The left operand and glyph of a function that a monadic operator derives here.
    fn derivation(&self, value: Value) -> Option<(Value, Operator)> {
        let &Op::Derive { left, operator } = self.op(value) else { return None };
        if let Op::Operator(operator) = self.op(operator) { Some((left, *operator)) } else { None }
    }
}

/// Code to quote in a message, cut short if it is long.
fn quote(code: &str) -> String {
    const MAX_CHARACTERS: usize = 48;
    let shown: String = code.chars().take_while(|&c| c != '\n' && c != '\r').take(MAX_CHARACTERS).collect();
    format!("`{shown}{}`", if shown.len() < code.len() { "…" } else { "" })
}

impl Code {
    /// A warning that says how code is read, with the code that was probably meant.
    fn suggest(self, range: TextRange, message: impl Into<String>, purpose: &str, meant: String) -> Diagnostic {
        self.warning(range, message).with_hint(format!("{purpose}, write {}", quote(&meant))).with_fix(range, meant)
    }

    fn is_lint(code: &str) -> bool {
        crate::codes()[Self::TrainWithoutSpace as usize..].contains(&code)
    }
}
