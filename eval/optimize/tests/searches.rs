//! Each method on problems whose answers are known.

use burin_eval_core::{ErrorKind, Interrupt, Result, bail};
use burin_optimize::linear::{self, Affine};
use burin_optimize::minimize::{self, Method, Objective, Plan};
use burin_optimize::solve::{self, Residuals};
use burin_optimize::{Outcome, Settings};

const SETTINGS: Settings = Settings { epsilon: f64::EPSILON, tolerance: 1.5e-8, evaluations: None };

/// Wraps a plain function. Gradients come from central differences.
struct Plain<F>(F);

impl<F: FnMut(&[f64]) -> f64> Objective for Plain<F> {
    fn value(&mut self, point: &[f64]) -> Result<f64> {
        Ok(self.0(point))
    }

    fn values(&mut self, points: &[Vec<f64>]) -> Result<Vec<f64>> {
        Ok(points.iter().map(|point| self.0(point)).collect())
    }

    fn value_and_gradient(&mut self, point: &[f64]) -> Result<(f64, Vec<f64>)> {
        let mut nudged = |axis: usize, by: f64| {
            let mut near = point.to_vec();
            near[axis] += by;
            self.0(&near)
        };
        let gradient = (0..point.len()).map(|axis| (nudged(axis, 1e-6) - nudged(axis, -1e-6)) / 2e-6).collect();
        Ok((self.0(point), gradient))
    }
}

impl<F: FnMut(&[f64]) -> Vec<f64>> Residuals for Plain<F> {
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>> {
        Ok(self.0(point))
    }

    fn jacobian(&mut self, _: &[f64]) -> Result<Vec<f64>> {
        bail!(Unsupported, "there is no derivative")
    }
}

fn rosenbrock(point: &[f64]) -> f64 {
    point.windows(2).map(|pair| (1.0 - pair[0]).powi(2) + 100.0 * (pair[1] - pair[0].powi(2)).powi(2)).sum()
}

fn by(method: Method) -> Plan {
    Plan { method: Some(method), ..Plan::default() }
}

#[track_caller]
fn assert_found(outcome: Outcome, expected: &[f64], within: f64) {
    let is_near = outcome.point.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(outcome.converged && is_near, "expected {expected:?}, but got {outcome:?}");
}

#[test]
fn local_methods_follow_a_curved_valley() {
    for method in [Method::Lbfgs, Method::Powell, Method::NelderMead] {
        for start in [vec![-1.2, 1.0], vec![30.0, -40.0], vec![0.0; 5]] {
            let ones = vec![1.0; start.len()];
            assert_found(minimize::run(&mut Plain(rosenbrock), start, by(method), SETTINGS).unwrap(), &ones, 1e-4);
        }
    }
}

#[test]
fn lbfgs_handles_many_variables_of_different_scales() {
    let bowl = |point: &[f64]| point.iter().zip(1..).map(|(at, scale)| f64::from(scale) * (at - 3.0).powi(2)).sum();
    let outcome = minimize::run(&mut Plain(bowl), vec![0.0; 200], Plan::default(), SETTINGS).unwrap();
    assert!(outcome.evaluations < 1000, "{}", outcome.evaluations);
    assert_found(outcome, &[3.0; 200], 1e-6);
}

#[test]
fn brent_finds_smooth_sharp_and_distant_minima() {
    let least = |f: fn(f64) -> f64| {
        minimize::run(&mut Plain(|point: &[f64]| f(point[0])), vec![5.0], Plan::default(), SETTINGS).unwrap()
    };
    assert_found(least(|x| x - x.ln()), &[1.0], 1e-7);
    assert_found(least(|x| (x + 2.0).abs()), &[-2.0], 1e-7);
    assert_found(least(|x| (x - 1e9).powi(2)), &[1e9], 1.0);
    assert!(!least(|x| x).converged);
}

#[test]
fn no_method_evaluates_outside_the_bounds() {
    for method in [Method::Powell, Method::NelderMead, Method::DifferentialEvolution] {
        let mut f = Plain(|point: &[f64]| {
            assert!((-2.0..=0.5).contains(&point[0]) && (0.0..=3.0).contains(&point[1]), "{method:?} at {point:?}");
            rosenbrock(point)
        });
        let plan = Plan { bounds: Some(vec![(-2.0, 0.5), (0.0, 3.0)]), ..by(method) };
        assert_found(minimize::run(&mut f, vec![9.0, -9.0], plan, SETTINGS).unwrap(), &[0.5, 0.25], 1e-3);
    }
}

#[test]
fn evolution_gets_past_local_minima() {
    let rastrigin =
        |point: &[f64]| point.iter().map(|x| x * x + 10.0 * (1.0 - (std::f64::consts::TAU * x).cos())).sum();
    for seed in 0..5 {
        let plan = Plan { bounds: Some(vec![(-5.0, 5.0); 4]), seed, ..by(Method::DifferentialEvolution) };
        assert_found(minimize::run(&mut Plain(rastrigin), vec![4.0; 4], plan, SETTINGS).unwrap(), &[0.0; 4], 1e-6);
    }
}

#[test]
fn a_spent_search_gives_the_best_point_that_it_saw() {
    for method in [Method::Powell, Method::NelderMead, Method::DifferentialEvolution] {
        let mut seen = Vec::new();
        let mut f = Plain(|point: &[f64]| {
            seen.push(rosenbrock(point));
            rosenbrock(point)
        });
        let plan = Plan { bounds: Some(vec![(-9.0, 9.0); 2]), ..by(method) };
        let outcome =
            minimize::run(&mut f, vec![3.0, -3.0], plan, Settings { evaluations: Some(17), ..SETTINGS }).unwrap();
        assert_eq!((outcome.converged, outcome.evaluations, seen.len()), (false, 17, 17));
        assert_eq!([outcome.value, rosenbrock(&outcome.point)], [seen.into_iter().fold(f64::INFINITY, f64::min); 2]);
    }
}

#[test]
fn a_simplex_too_large_for_memory_is_refused() {
    let outcome = minimize::run(&mut Plain(rosenbrock), vec![0.0; 100_000], by(Method::NelderMead), SETTINGS);
    assert_eq!(outcome.unwrap_err().kind, ErrorKind::Limit);
}

fn solved(f: impl FnMut(&[f64]) -> Vec<f64>, start: &[f64]) -> Outcome {
    solve::run(&mut Plain(f), start.to_vec(), None, None, SETTINGS, &Interrupt::default()).unwrap()
}

#[test]
fn roots_are_found_to_full_precision() {
    let outcome = solved(|x| vec![x[0].powi(3) - 2.0], &[-7.0]);
    assert!(outcome.evaluations < 40, "{outcome:?}");
    assert_found(outcome, &[2f64.cbrt()], 1e-15);
    assert_found(solved(|x| vec![x[0].ln() + 9.0], &[1.0]), &[(-9f64).exp()], 1e-18);
}

#[test]
fn a_root_needs_no_change_of_sign_and_a_pole_is_none() {
    assert_found(solved(|x| vec![(x[0] - 0.3).powi(2)], &[2.0]), &[0.3], 1e-4);
    assert!(!solved(|x| vec![1.0 + x[0] * x[0]], &[2.0]).converged);
    assert_found(solved(|x| vec![1.0 / (x[0] - 0.123) + 0.01], &[1.0]), &[-99.877], 1e-9);
}

#[test]
fn marquardt_solves_systems_and_fits_badly_scaled_data() {
    assert_found(solved(|x| vec![1.0 - x[0], 10.0 * (x[1] - x[0] * x[0])], &[-1.2, 1.0]), &[1.0, 1.0], 1e-9);
    let model = |p: &[f64], t: f64| p[0] * (-p[1] * t).exp();
    let misses = |p: &[f64]| (0..20).map(|t| model(p, f64::from(t)) - model(&[5e4, 0.25], f64::from(t))).collect();
    assert_found(solved(misses, &[1.0, 1.0]), &[5e4, 0.25], 1e-4);
}

/// `rows` times the point, less what they give for [`Dense::answer`].
struct Dense {
    rows: Vec<Vec<f64>>,
    is_preconditioned: bool,
}

impl Dense {
    fn new(rows: usize, columns: usize, item: impl Fn(f64, f64) -> f64) -> Self {
        let row = |row| (0..columns).map(|column| item(row as f64, column as f64)).collect();
        Self { rows: (0..rows).map(row).collect(), is_preconditioned: false }
    }

    fn answer(&self) -> Vec<f64> {
        (0..self.rows[0].len()).map(|at| 1e6 * (at as f64).cos()).collect()
    }

    /// Gives the number of products.
    #[track_caller]
    fn check(&mut self, method: linear::Method) -> usize {
        let (answer, settings) = (self.answer(), Settings { tolerance: 1e-13, ..SETTINGS });
        let outcome = linear::run(self, vec![0.0; answer.len()], Some(method), settings).unwrap();
        assert_found(outcome.clone(), &answer, 1e-2);
        outcome.evaluations
    }
}

impl Affine for Dense {
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>> {
        let misses: Vec<_> = point.iter().zip(self.answer()).map(|(at, answer)| at - answer).collect();
        Ok(self.rows.iter().map(|row| row.iter().zip(&misses).map(|(a, b)| a * b).sum()).collect())
    }

    fn transposed(&mut self, weights: &[f64]) -> Result<Vec<f64>> {
        let column = |at: usize| self.rows.iter().zip(weights).map(|(row, weight)| row[at] * weight).sum();
        Ok((0..self.rows[0].len()).map(column).collect())
    }

    fn precondition(&mut self, vector: &[f64]) -> Result<Vec<f64>> {
        let divisor = |at: usize| if self.is_preconditioned { self.rows[at][at] } else { 1.0 };
        Ok(vector.iter().enumerate().map(|(at, item)| item / divisor(at)).collect())
    }
}

#[test]
fn each_linear_method_solves_its_kind_of_system() {
    use linear::Method::*;
    let diagonal = |i: f64, j: f64| f64::from(i == j);
    Dense::new(150, 150, |i, j| (2.0 + i) * diagonal(i, j) + (i * j + 3.0 * j).sin() / 9.0).check(Gmres);
    Dense::new(30, 30, |i, j| (i - 14.5) * diagonal(i, j) + (i + j).cos() / 50.0).check(Minres);
    for method in [Minres, ConjugateGradients] {
        Dense::new(40, 12, |i, j| ((i + 1.0) * (j + 1.0)).sin()).check(method);
    }
}

#[test]
fn a_preconditioner_saves_products() {
    use linear::Method::*;
    for method in [Gmres, Minres, ConjugateGradients] {
        let mut system = Dense::new(40, 40, |i, j| if i == j { 1.2f64.powf(i) } else { 0.01 });
        let alone = system.check(method);
        system.is_preconditioned = true;
        assert!(system.check(method) < alone / 2, "{method:?}");
    }
}
