//! The loops that join several steps, against the same steps done apart.

use burin_array::arith::{Binary, Constant, Elementary, Fold, Graph, Lane, Reg, Unary, Walk, extreme_product};
use burin_array::{Context, Data, Item};
use fastrand::Rng;

fn floats(rng: &mut Rng, len: usize, odd: &[f64]) -> Vec<f64> {
    let mut item = || if rng.u8(..9) == 0 { odd[rng.usize(..odd.len())] } else { f64::from(rng.i8(..)) / 4.0 };
    (0..len).map(|_| item()).collect()
}

/// A graph whose steps share operands freely. Some of them are unused, and some have no place in a loop.
fn graph(rng: &mut Rng, len: usize) -> (Graph, Reg) {
    use Binary::*;
    let (mut graph, odd) = (Graph::default(), [0.0, -0.0, f64::NAN, f64::INFINITY]);
    let mut read = |data: Data| graph.read(&data, Walk::default()).unwrap();
    let mut flags = vec![read(Vec::from_iter((0..len).map(|_| rng.bool())).into())];
    let mut numbers = vec![read(floats(rng, len, &odd).into()), read(floats(rng, len, &odd).into())];
    for _ in 0..rng.usize(2..30) {
        let mut recent = |steps: &[Reg]| steps[steps.len() - 1 - rng.usize(..steps.len()).min(rng.usize(..5))];
        let (x, y, p, q) = (recent(&numbers), recent(&numbers), recent(&flags), recent(&flags));
        let step = match rng.u8(..16) {
            0..6 => {
                let ops = [Add, Subtract, Multiply, Divide, TolerantDivide, Residue];
                graph.binary(rng.choice(ops).unwrap(), x, y)
            }
            6..8 => graph.constant(Lane::F64, Constant::Number(floats(rng, 1, &odd)[0].into())),
            8 => {
                let ops = [Unary::Negate, Unary::Abs, Unary::Sqrt, Unary::Elementary(Elementary::Atan)];
                graph.unary(rng.choice(ops).unwrap(), y)
            }
            9..11 => graph.binary(rng.choice([Less, LessEqual, Equal, NotEqual, TolerantLess]).unwrap(), x, y),
            11 => graph.binary(rng.choice([Min, Max, NotEqual, Less]).unwrap(), p, q),
            12 => graph.unary(Unary::Not, p),
            13 => graph.convert(Lane::F64, p),
            14 => graph.binary(rng.choice([Min, Max]).unwrap(), x, y),
            _ => {
                let rare = graph.constant(Lane::F64, Constant::Number(0.125.into()));
                let failed = graph.binary(Equal, y, rare);
                graph.guard(failed);
                continue;
            }
        };
        if graph.lane(step) == Lane::Bool { &mut flags } else { &mut numbers }.push(step);
    }
    (graph, *if rng.u8(..4) == 0 { flags } else { numbers }.last().unwrap())
}

#[test]
fn joined_steps_give_what_their_kernels_do() {
    let (cx, mut loops, mut failures) = (&Context::default(), 0, 0);
    for seed in 0..600 {
        let len = [1, 63, 64, 100, 1100][seed as usize % 5];
        let [(apart, root), (mut joined, mut moved)] = [(); 2].map(|()| graph(&mut Rng::with_seed(seed), len));
        loops += joined.join_floats(&mut moved);
        let (wanted, got) = (apart.map(cx, root, len).unwrap(), joined.map(cx, moved, len).unwrap());
        failures += usize::from(wanted.is_none());
        assert_eq!(format!("{got:?}"), format!("{wanted:?}"), "seed {seed}");
    }
    assert!(loops > 300 && failures > 5, "only {loops} loops and {failures} failures");
}

#[test]
fn a_product_of_extremes_folds_each_row_with_each_column() {
    fn check<T: Item + Copy + PartialEq>(
        ops: (Fold, Binary),
        x: Vec<T>,
        y: Vec<T>,
        fold: fn(T, T) -> T,
        pair: fn(T, T) -> T,
    ) {
        let (inner, columns) = (7, y.len() / 7);
        let item = |at: usize| {
            (0..inner).map(|k| pair(x[at / columns * inner + k], y[k * columns + at % columns])).reduce(fold)
        };
        let wanted: Vec<_> = (0..x.len() / inner * columns).filter_map(item).collect();
        let got = extreme_product(&Context::default(), ops, &x.into(), &y.into(), columns).unwrap().unwrap();
        assert!(T::buffer(&got).unwrap()[..] == wanted, "{ops:?}");
    }
    let rng = &mut Rng::with_seed(1);
    let mut both = |odd| (floats(rng, 11 * 7, &[odd]), floats(rng, 7 * 45, &[odd]));
    let (x, y) = both(f64::INFINITY);
    check((Fold::Min, Binary::Add), x.clone(), y.clone(), f64::min, |x, y| x + y);
    check((Fold::Max, Binary::Add), x, y.clone(), f64::max, |x, y| x + y);
    let opposite = both(f64::NEG_INFINITY).0.into();
    assert!(extreme_product(&Context::default(), (Fold::Min, Binary::Add), &opposite, &y.into(), 45).is_none());
    let (x, y) = both(0.0);
    check((Fold::Max, Binary::Multiply), x.clone(), y.clone(), f64::max, |x, y| x * y);
    check((Fold::Min, Binary::Max), x.clone(), y.clone(), f64::min, f64::max);
    check((Fold::Max, Binary::Min), x, y, f64::max, f64::min);
    let [x, y] = [11 * 7, 7 * 150].map(|len| (0..len).map(|_| rng.u8(..3) == 0).collect());
    check((Fold::Max, Binary::Min), x, y, |p, q| p | q, |p, q| p & q);
}
