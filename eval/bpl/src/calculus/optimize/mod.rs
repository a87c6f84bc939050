//! `⇄`: reads its options, and hands the search to `burin_optimize`.

mod problem;

use burin_array::{Array, Kind, Type, Value, round_to};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Operator;
use burin_optimize::{Outcome, Settings, linear, minimize, solve};
use burin_system::Options;

use self::problem::{Problem, numbers};
use crate::Interpreter;
use crate::function::is_callable;

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Minimize,
    Solve,
    Linear,
}

/// The options that only some tasks take, those tasks, and what to call them.
const PARTICULAR: [(&[&str], &[Task], &str); 4] = [
    (&["lower", "upper", "population", "seed", "batch"], &[Task::Minimize], "minimizing"),
    (&["linear"], &[Task::Solve, Task::Linear], "solving, with \"solve\":$t"),
    (&["bracket"], &[Task::Solve], "solving without \"linear\""),
    (&["precondition"], &[Task::Linear], "solving with \"linear\":$t"),
];

const MINIMIZERS: [(&str, minimize::Method); 5] = [
    ("brent", minimize::Method::Brent),
    ("l-bfgs", minimize::Method::Lbfgs),
    ("powell", minimize::Method::Powell),
    ("nelder-mead", minimize::Method::NelderMead),
    ("differential-evolution", minimize::Method::DifferentialEvolution),
];

const SOLVERS: [(&str, solve::Method); 2] =
    [("brent", solve::Method::Brent), ("levenberg-marquardt", solve::Method::LevenbergMarquardt)];

const LINEAR_SOLVERS: [(&str, linear::Method); 3] =
    [("gmres", linear::Method::Gmres), ("minres", linear::Method::Minres), ("cg", linear::Method::ConjugateGradients)];

impl Interpreter {
    /// `x f⇄ y`.
    pub(crate) fn optimize(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        if self.is_differentiated(x.iter().chain([&y])) {
            bail!(Unsupported, "∂ can't differentiate ⇄");
        }
        let (options, task) = read_options(x.as_ref().map(Value::plain))?;
        let (y, interrupt) = (y.plain(), self.cx.interrupt.clone());
        let start = numbers(y, "the start of ⇄")?;
        let widest = y.items().map(|it| it.type_of()).filter(|it| it.kind.is_float()).max_by_key(|it| it.kind);
        let of = widest.unwrap_or(Type::strong(self.cx.numerics.default_float()));
        let working = Type { kind: of.kind.max(Kind::F32), ..of };
        let settings = read_settings(&options, working.kind)?;
        let wants_report = options.flag("report")?.unwrap_or(false);
        let mut problem = Problem::new(self, f, y, working);
        let outcome = match task {
            Task::Minimize => {
                problem.batches = options.flag("batch")?.unwrap_or(false);
                minimize::run(&mut problem, start, read_plan(&options, y, working.kind)?, settings)?
            }
            Task::Solve => {
                let (method, bracket) = (options.choice("method", &SOLVERS)?, options.typed("bracket", read_bracket)?);
                solve::run(&mut problem, start, method, bracket, settings, &interrupt)?
            }
            Task::Linear => {
                problem.preconditioner = options.typed("precondition", read_function)?;
                linear::run(&mut problem, start, options.choice("method", &LINEAR_SOLVERS)?, settings)?
            }
        };
        let point = problem.shaped(&outcome.point, of)?;
        if wants_report { report(point, &outcome, of.kind) } else { Ok(point) }
    }
}

fn read_options(x: Option<&Value>) -> Result<(Options, Task)> {
    let options = Options::read("⇄", x, Operator::RightLeftArrows.record().options, None)?;
    let singles = ["tolerance", "evaluations", "report", "solve", "population", "seed", "batch", "linear"];
    if let Some((name, value)) =
        singles.iter().find_map(|name| Some((name, options.get(name).filter(|it| it.size() != 1)?)))
    {
        return Err(value.unsuitable(&format!("the option \"{name}\""), "one number"));
    }
    let task = match (options.flag("solve")?, options.flag("linear")?) {
        (Some(true), Some(true)) => Task::Linear,
        (Some(true), _) => Task::Solve,
        _ => Task::Minimize,
    };
    for (names, _, purpose) in PARTICULAR.iter().filter(|it| !it.1.contains(&task)) {
        if let Some(name) = names.iter().find(|name| options.has(name)) {
            bail!(Domain, "the option \"{name}\" is only for {purpose}");
        }
    }
    Ok((options, task))
}

fn read_settings(options: &Options, kind: Kind) -> Result<Settings> {
    let epsilon = if kind == Kind::F64 { f64::EPSILON } else { f32::EPSILON.into() };
    let tolerance = options.positive("tolerance")?.unwrap_or(epsilon.sqrt());
    let evaluations = options.natural("evaluations")?;
    if evaluations == Some(0) {
        bail!(Domain, "the option \"evaluations\" must be at least 1");
    }
    Ok(Settings { epsilon, tolerance, evaluations })
}

fn read_plan(options: &Options, start: &Value, kind: Kind) -> Result<minimize::Plan> {
    let side = |name, none: f64| {
        let bound = options.typed(name, |bound, what| read_bound(bound, what, start))?.unwrap_or(vec![none]);
        // A bound is rounded as the points are, so that rounding can't take one past it.
        Result::<_>::Ok(bound.into_iter().map(move |it| round_to(kind, it)).cycle().take(start.size()))
    };
    let bounds = side("lower", f64::NEG_INFINITY)?.zip(side("upper", f64::INFINITY)?);
    Ok(minimize::Plan {
        method: options.choice("method", &MINIMIZERS)?,
        bounds: (options.has("lower") || options.has("upper")).then(|| bounds.collect()),
        population: options.natural("population")?,
        seed: options.natural("seed")?.unwrap_or(0) as u64,
    })
}

fn read_bound(bound: &Value, what: &str, start: &Value) -> Result<Vec<f64>> {
    let has_own_keys = |axis| bound.layout().keys(axis).is_some_and(|keys| Some(keys) != start.layout().keys(axis));
    if bound.rank() > 0 && (bound.shape() != start.shape() || (0..bound.rank()).any(has_own_keys)) {
        bail!(Length, "{what} must be one number, or have the start's shape {} and its keys, in order", start.layout());
    }
    numbers(bound, what)
}

fn read_bracket(bracket: &Value, what: &str) -> Result<[f64; 2]> {
    match numbers(bracket, what)?[..] {
        [first, second] => {
            Ok([first, second].map(|end| if end.is_infinite() { f64::from(f32::MAX).copysign(end) } else { end }))
        }
        _ => bail!(Length, "{what} must be two numbers, not {}", bracket.describe()),
    }
}

fn read_function(f: &Value, what: &str) -> Result<Value> {
    if is_callable(f) { Ok(f.clone()) } else { Err(f.unsuitable(what, "a function")) }
}

fn report(point: Value, outcome: &Outcome, kind: Kind) -> Result<Value> {
    let fields = [
        ("x", point),
        ("value", Value::float(outcome.value, Type::strong(kind))),
        ("evaluations", Value::count(outcome.evaluations)),
        ("converged", Value::Bool(outcome.converged)),
    ];
    Ok(Array::record(fields)?.into())
}
