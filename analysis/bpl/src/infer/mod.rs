//! Inference: runs the binder's steps on facts instead of values.
//!
//! It is a pure function of one top-level statement and the facts of the names that it can reach. [`run`] follows the
//! statement as it would run, into the dfns that it calls. [`read_dfns`] reads each dfn in it on its own, with unknown
//! arguments, which is what the editor shows inside a dfn.
//!
//! A step either gives a fact or is certain to fail. Where the binder needs a category that isn't known, inference
//! guesses so that there is still a reading, and from then on claims nothing.

mod agreement;
mod assign;
mod dfn;
mod frame;
mod literal;
mod operator;
mod primitive;
mod scalar;
mod search;
mod select;
mod step;
mod structure;

use burin_analysis_core::{Diagnostic, Severity};
use burin_syntax_core::TextRange;
use frame::{Frame, Lookup};

use crate::code::Code;
use crate::fact::{Closure, Fact, Home, Parent};
use crate::hir::{Expression, Name, Variable};
use crate::step::{Category, Op, Step};
use crate::{Reading, bind};

/// How many steps of called dfns one statement may follow.
const FUEL: usize = 3000;

/// What a statement's inference may depend on, besides its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Inputs {
    /// The top-level names that the statement can reach. `None` is certainly undefined, and any other is unknown.
    pub names: Vec<(Name, Option<Fact>)>,
    /// The names among those that it assigns, which some dfn updates.
    pub volatile: Vec<Name>,
    /// The record of each file that it loads, by the path as written.
    pub modules: Vec<(Name, Fact)>,
    /// Whether the settings that decide the kinds of numbers may have been changed.
    pub has_other_numerics: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Inferred {
    pub readings: Vec<Reading>,
    /// The top-level names that it leaves changed.
    pub writes: Vec<(Name, Fact)>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub diagnostic: Diagnostic,
    /// The place in a called dfn where it happens. The diagnostic is at the call.
    pub inside: Option<(Home, TextRange)>,
}

/// Follows a top-level statement.
pub(crate) fn run(statement: &Expression, home: Home, inputs: &Inputs) -> Inferred {
    let mut inference = Inference::new(inputs);
    inference.frames.push(Frame::new(Parent::TopLevel, inputs.volatile.clone()));
    inference.read(statement, Place { frame: 0, home, dfn: None, is_certain: true });
    let names = std::mem::take(&mut inference.frames[0].variables).into_iter();
    let writes = names.filter_map(|(variable, fact)| Some((variable.name()?.clone(), fact))).collect();
    Inferred { writes, ..inference.inferred }
}

/// Reads each dfn in a top-level statement.
pub(crate) fn read_dfns(statement: &Expression, home: Home, inputs: &Inputs) -> Inferred {
    let mut inference = Inference::new(inputs);
    inference.frames.push(Frame::new(Parent::TopLevel, Vec::new()));
    inference.read_dfns_in(statement, 0, home);
    inference.inferred
}

struct Inference<'a> {
    inputs: &'a Inputs,
    /// Every frame so far. The first holds what the statement has written to the top level.
    frames: Vec<Frame>,
    /// The dfns being called, outermost first.
    calls: Vec<Closure>,
    /// How deeply calls and scopes are nested.
    depth: usize,
    fuel: usize,
    /// Findings from the step under way that don't stop it.
    doubts: Vec<Failure>,
    inferred: Inferred,
}

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
struct Place {
    frame: usize,
    home: Home,
    dfn: Option<TextRange>,
    /// Whether a failure here ends the program.
    is_certain: bool,
}

/// Why a step is certain to fail.
#[derive(Debug)]
struct Failure {
    code: Code,
    message: String,
    /// The expression that failed, once that is known. In a called dfn it is the innermost.
    site: Option<(Home, TextRange)>,
    /// A correction, for the text of the step.
    fix: Option<String>,
}

type Outcome<T = Fact> = Result<T, Failure>;

fn fail<T>(code: Code, message: impl Into<String>) -> Outcome<T> {
    Err(Failure { code, message: message.into(), site: None, fix: None })
}

/// An expression that is being evaluated.
struct Progress {
    place: Place,
    facts: Vec<Fact>,
    /// Whether the steps from here on may not be the real ones.
    is_guess: bool,
    /// The steps that fail, with why.
    failures: Vec<(usize, Failure)>,
    doubts: Vec<(usize, Failure)>,
}

impl<'a> Inference<'a> {
    fn new(inputs: &'a Inputs) -> Self {
        let (frames, calls, doubts) = <_>::default();
        Self { inputs, frames, calls, depth: 0, fuel: FUEL, doubts, inferred: Inferred::default() }
    }

    /// Evaluates an expression of the statement itself, and keeps its reading and findings.
    fn read(&mut self, expression: &Expression, place: Place) -> Fact {
        let (reading, Progress { failures, doubts, .. }) = self.evaluate(expression, place);
        let severity = if place.is_certain { Severity::Error } else { Severity::Warning };
        let doubts = doubts.into_iter().map(|it| (it, Severity::Warning));
        for ((at, failure), severity) in failures.into_iter().map(|it| (it, severity)).chain(doubts) {
            self.inferred.findings.push(finding(&reading, at, failure, severity));
        }
        let result = reading.result();
        self.inferred.readings.push(reading);
        result
    }

    /// Evaluates an expression of a called dfn.
    fn follow(&mut self, expression: &Expression, place: Place) -> Outcome {
        let (reading, progress) = self.evaluate(expression, place);
        self.fuel = self.fuel.saturating_sub(reading.facts.len());
        let located = |(at, failure): (usize, Failure)| Failure {
            site: failure.site.or(Some((place.home, reading.bound.steps[at].range))),
            fix: None,
            ..failure
        };
        self.doubts.extend(progress.doubts.into_iter().map(located));
        progress.failures.into_iter().next().map(located).map_or_else(|| Ok(reading.result()), Err)
    }

    fn evaluate(&mut self, expression: &Expression, place: Place) -> (Reading, Progress) {
        let outer_doubts = std::mem::take(&mut self.doubts);
        let (facts, failures, doubts) = <_>::default();
        let mut progress = Progress { place, facts, is_guess: false, failures, doubts };
        let bound = bind(expression, &mut |steps: &[Step]| {
            self.advance(steps, &mut progress);
            let category = progress.facts.last().and_then(Fact::category);
            progress.is_guess |= category.is_none();
            category.unwrap_or_else(|| guess(&steps[steps.len() - 1].op))
        });
        self.advance(&bound.steps, &mut progress);
        self.doubts = outer_doubts;
        let facts = std::mem::take(&mut progress.facts);
        (Reading { range: expression.range, bound, facts, is_guess: progress.is_guess, dfn: place.dfn }, progress)
    }

    /// Evaluates the steps that have no fact yet.
    fn advance(&mut self, steps: &[Step], progress: &mut Progress) {
        while let Some(step) = steps.get(progress.facts.len()) {
            let at = progress.facts.len();
            let is_lost = progress.is_guess || !progress.failures.is_empty();
            let fact = self.step(&step.op, &progress.facts, progress.place, is_lost).unwrap_or_else(|failure| {
                // Every name is read, however the statement binds, but nothing else is certain after a guess.
                if !is_lost || failure.code == Code::UndefinedName && matches!(step.op, Op::Load(_)) {
                    progress.failures.push((at, failure));
                }
                Fact::UNKNOWN
            });
            progress.doubts.extend(self.doubts.drain(..).map(|doubt| (at, doubt)));
            progress.facts.push(fact);
        }
    }

    fn load(&self, variable: &Variable, frame: usize) -> Outcome {
        match self.look_up(variable, frame) {
            Lookup::Found(fact) => Ok(fact),
            Lookup::Undefined if variable.name().is_some() => {
                fail(Code::UndefinedName, format!("`{}` is not defined", variable.text()))
            }
            Lookup::Undefined => fail(Code::UndefinedName, format!("`{}` has no value here", variable.text())),
        }
    }
}

/// The likeliest category of something unknown.
fn guess(op: &Op) -> Category {
    match op {
        Op::Load(Variable::LeftOperand | Variable::RightOperand) => Category::Function,
        _ => Category::Subject,
    }
}

fn finding(reading: &Reading, at: usize, failure: Failure, severity: Severity) -> Finding {
    let step = &reading.bound.steps[at];
    let mut diagnostic = Diagnostic::new(failure.code.name(), severity, step.range, failure.message);
    if let Some(fix) = failure.fix {
        diagnostic = diagnostic.with_hint(format!("did you mean `{fix}`?")).with_fix(step.range, fix);
    }
    if let Op::Call { left, right, .. } = step.op {
        let known = left.into_iter().chain([right]).filter(|&it| reading.facts[it].subject().is_some());
        let label = |it: usize| burin_analysis_core::Label {
            range: reading.bound.steps[it].extent,
            message: reading.facts[it].to_string(),
        };
        diagnostic.labels = known.map(label).collect();
    }
    Finding { diagnostic, inside: failure.site }
}
