//! Atoms, kernels and compiled loops give the same results, on seeded random calls.

use burin_array::{Array, Complex, Context, Kind, Layout, Numerics, Type, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_primitives::fuse::{Caller, Fuser, Lazy, Pervasive, Route};
use burin_primitives::scalar::{self, Conversion};
use burin_primitives::{Options, call, fold, product};
use fastrand::Rng;

const MONADS: &str = "+-×÷|⌊⌈~≤≥⊽⊼*⍟√π○!";
const DYADS: &str = "+-×÷⌊⌈|*∨∧⍟√π○⊼⊽=≠<≤>≥";
const REALS: [Kind; 11] = {
    use Kind::*;
    [Bool, U8, I16, I32, I64, Int, Int, F16, F32, F64, F64]
};

#[test]
fn kernels_agree_with_atoms() {
    for seed in 0..20_000 {
        let mut rng = Rng::with_seed(seed);
        let (cx, len) = (context(&mut rng), if seed % 200 == 0 { 1100 } else { pick(&mut rng, &[1, 2, 3, 13]) });
        let argument = |rng: &mut Rng| {
            let kind = if rng.u8(..6) == 0 { pick(rng, &[Kind::Char, Kind::C64]) } else { pick(rng, &REALS) };
            if rng.u8(..3) == 0 { atom(rng, kind) } else { array(rng, kind, &[len]) }
        };
        let (x, y) = (rng.bool().then(|| argument(&mut rng)), argument(&mut rng));
        let p = glyph(&mut rng, if x.is_some() { DYADS } else { MONADS });
        let mark = (rng.u8(..8) == 0).then(|| Conversion::To(pick(&mut rng, &REALS[1..])));
        if y.is_atom() && x.as_ref().is_none_or(Value::is_atom) {
            continue;
        }
        let run = |x, y| match mark {
            Some(to) => scalar::marked(&cx, p, to, x, y),
            None => apply(&cx, p, x, y),
        };
        let item = |of: &Value, at| of.as_array().map_or(of.clone(), |array| array.atom(at, &cx.numerics));
        let items: Result<Vec<_>> = (0..len).map(|at| run(x.as_ref().map(|x| item(x, at)), item(&y, at))).collect();
        let wanted = items.and_then(Array::list).map(Value::from);
        check(&run(x.clone(), y.clone()), &wanted, &|| format!("seed {seed}: {x:?} {p:?} {mark:?} {y:?} in {cx:?}"));
    }
}

#[test]
fn the_shortcut_for_atoms_agrees_with_the_full_call() {
    let mut taken = 0;
    for seed in 0..10_000 {
        let mut rng = Rng::with_seed(seed);
        let (cx, p) = (context(&mut rng), glyph(&mut rng, DYADS));
        let [x, y] = [(); 2].map(|()| pick(&mut rng, &[Kind::Bool, Kind::Int, Kind::F64]));
        let (x, y) = (atom(&mut rng, x), atom(&mut rng, y));
        if let Some(quick) = scalar::atoms(&cx.numerics, p, &x, &y) {
            let full = apply(&cx, p, Some(x.clone()), y.clone());
            assert_eq!(quick.type_of(), full.as_ref().unwrap().type_of());
            check(&Ok(quick), &full, &|| format!("{x:?} {p:?} {y:?}"));
            taken += 1;
        }
    }
    assert!(taken > 1000);
}

/// Operands are earlier nodes.
#[derive(Debug)]
enum Node {
    Input(Value),
    Monad(Primitive, usize),
    Dyad(Primitive, usize, usize),
}

fn lazy(caller: Caller, nodes: &[Node], fold: Option<(Primitive, usize)>) -> Option<Lazy> {
    let mut made: Vec<Lazy> = Vec::new();
    for node in nodes {
        let call = |p, x: Option<usize>, y: usize| {
            Lazy::pervade(caller, Pervasive::Primitive(p), x.map(|x| made[x].clone()), made[y].clone())
        };
        made.push(match *node {
            Node::Input(ref value) => Lazy::of(value),
            Node::Monad(p, y) => call(p, None, y),
            Node::Dyad(p, x, y) => call(p, Some(x), y),
        }?);
    }
    let root = made.pop()?;
    if let Some((p, axis)) = fold { root.fold(caller, p, axis) } else { Some(root) }
}

#[test]
fn compiled_chains_agree_with_separate_calls() {
    let mut fuser = Fuser::new(Route::Always);
    fuser.log = Some(Vec::new());
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let cx = context(&mut rng);
        let shape = [1 + rng.usize(..3), if seed % 20 == 0 { 2500 } else { 2 + rng.usize(..40) }];
        let usual = pick(&mut rng, &REALS);
        let (mut nodes, mut values) = (Vec::new(), Vec::new());
        for at in 0..4 + rng.usize(..7) {
            let kind = if rng.u8(..6) == 0 { pick(&mut rng, &REALS) } else { usual };
            let node = match (at, rng.u8(..8)) {
                (1 | 2, 0..3) => Node::Input(atom(&mut rng, kind)),
                (1, 3) => Node::Input(array(&mut rng, kind, &shape[..1])),
                (1, 4) => Node::Input(array(&mut rng, kind, &[1, shape[1]])),
                (0..3, _) => Node::Input(array(&mut rng, kind, &shape)),
                (_, 0..2) => Node::Monad(glyph(&mut rng, "-|⌊⌈×÷√⊼⊽≥~"), at - 1),
                (_, 2) => Node::Dyad(glyph(&mut rng, "+×∧∨≠<=≥"), rng.usize(..at), at - 1),
                _ => Node::Dyad(glyph(&mut rng, "++--×××÷⌊⌈|=≠<≤>≥"), at - 1, rng.usize(..at)),
            };
            let value = |at: usize| -> Result<Value> { Clone::clone(&values[at]) };
            values.push(match node {
                Node::Input(ref value) => Ok(value.clone()),
                Node::Monad(p, y) => value(y).and_then(|y| apply(&cx, p, None, y)),
                Node::Dyad(p, x, y) => value(x).and_then(|x| apply(&cx, p, Some(x), value(y)?)),
            });
            nodes.push(node);
        }
        let mut wanted = values.pop().unwrap();
        let rank = wanted.as_ref().map_or(0, Value::rank);
        let root = (rank > 0 && rng.bool()).then(|| (glyph(&mut rng, "++⌈⌊"), rng.usize(..rank)));
        if let (Some((p, axis)), Ok(Value::Array(all))) = (root, &wanted) {
            // Sums of floats may regroup, so they are compared only where that changes nothing.
            let is_tame = |it: Value| {
                it.kind().is_exact() || it.as_real().is_some_and(|it| it.abs() < 999.0 && (4.0 * it).fract() == 0.0)
            };
            if p == Primitive::Plus && !all.items().all(is_tame) {
                continue;
            }
            wanted = by_items(&cx, p, all, axis, false);
        }
        if let Some(lazy) = lazy(Caller { cx: &cx, site: 0 }, &nodes, root) {
            let got = fuser.force(&cx, lazy).map_err(|(error, _)| error);
            check(&got, &wanted, &|| format!("seed {seed}: {root:?} of {nodes:?} in {cx:?}"));
        }
    }
    let log = fuser.log.unwrap();
    assert!(log.iter().filter(|it| it.loops > 0 && it.declined.is_none()).count() > 300);
    assert!(log.iter().any(|it| it.declined == Some("a value outside its kind")));
}

#[test]
fn folds_and_scans_agree_with_atoms_along_every_axis() {
    let shapes: [&[usize]; 8] =
        [&[5], &[37], &[40_000], &[3, 4, 5], &[9000, 3], &[2, 2100, 2], &[3, 9000], &[130, 140]];
    for seed in 0..240 {
        let mut rng = Rng::with_seed(seed);
        let (cx, shape) = (context(&mut rng), shapes[seed as usize % shapes.len()]);
        let (kind, p, axis) = (pick(&mut rng, &REALS), glyph(&mut rng, "+++×⌊⌈∧∨≠"), rng.usize(..shape.len()));
        let y = if kind.is_float() {
            small(&cx, &mut rng, kind, shape, p == Primitive::Times)
        } else {
            array(&mut rng, kind, shape)
        };
        let y = y.into_array().unwrap();
        let is_scan = rng.u8(..3) == 0;
        if let Some(got) = if is_scan { fold::scan(&cx, p, &y, axis) } else { fold::reduce(&cx, p, &y, axis) } {
            check(&got, &by_items(&cx, p, &y, axis, is_scan), &|| {
                format!("seed {seed}: {p:?} {kind:?} {shape:?} {axis}")
            });
        }
    }
}

#[test]
fn inner_products_agree_with_a_fold_of_each_pair() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (cx, kind) = (context(&mut rng), pick(&mut rng, &REALS));
        let [rows, len, columns] = [(); 3].map(|()| if seed % 10 == 0 { 20 } else { 1 + rng.usize(..5) });
        let (f, g) = if rng.bool() {
            (Primitive::Plus, Primitive::Times)
        } else {
            (glyph(&mut rng, "+⌊∨"), glyph(&mut rng, "+=∧"))
        };
        let [x, y] = [[rows, len], [len, columns]].map(|shape| small(&cx, &mut rng, kind, &shape, false));
        if let Some(got) = product::inner(&cx, f, g, &x, &y) {
            let y = y.into_array().unwrap().with_layout(Layout::plain(&[1, len, columns]));
            let pairs = apply(&cx, g, Some(x), y.into()).unwrap().into_array().unwrap();
            check(&got, &by_items(&cx, f, &pairs, 1, false), &|| format!("seed {seed}"));
        }
    }
}

fn apply(cx: &Context, p: Primitive, x: Option<Value>, y: Value) -> Result<Value> {
    call(cx, p, x, y, &Options::default())
}

/// A fold or a scan by calls on atoms, for a function that may be regrouped.
fn by_items(cx: &Context, p: Primitive, y: &Array, axis: usize, is_scan: bool) -> Result<Value> {
    let (len, inner) = (y.shape()[axis], y.layout().strides()[axis]);
    let mut items: Vec<Value> = y.items().collect();
    for at in (0..y.len()).filter(|at| at / inner % len > 0) {
        items[at] = apply(cx, p, Some(items[at - inner].clone()), y.item(at))?;
    }
    if is_scan {
        let kind = items[y.len() - 1].kind();
        let items = items.iter().map(|item| as_kind(cx, item, kind)).collect();
        return Array::from_items(y.layout().clone(), items).map(Value::from);
    }
    let last = items.into_iter().enumerate().filter(|(at, _)| at / inner % len == len - 1).map(|(_, item)| item);
    let result = Array::from_items(y.layout().without_axis(axis), last.collect())?;
    Ok(if y.rank() == 1 { result.item(0) } else { result.into() })
}

fn as_kind(cx: &Context, value: &Value, kind: Kind) -> Value {
    if value.kind() == kind { value.clone() } else { scalar::convert(cx, Conversion::To(kind), value.clone()).unwrap() }
}

/// Results have the same kind and shape, and floats agree but for their last bits.
fn check(got: &Result<Value>, wanted: &Result<Value>, case: &dyn Fn() -> String) {
    let (got, wanted) = match (got, wanted) {
        (Ok(got), Ok(wanted)) => (got, wanted),
        (Err(_), Err(_)) => return,
        _ => panic!("{}\ngot {got:?}\nnot {wanted:?}", case()),
    };
    assert_eq!(
        (got.kind(), got.layout(), got.is_atom()),
        (wanted.kind(), wanted.layout(), wanted.is_atom()),
        "{}",
        case()
    );
    for (got, wanted) in got.items().zip(wanted.items()) {
        let agree = match (got.as_complex(), wanted.as_complex()) {
            (Some(a), Some(b)) if !got.kind().is_exact() => {
                let slack = if got.kind().real() == Kind::F64 { 1e-13 } else { 1e-6 };
                let is_wild = got.kind().is_complex() && !a.is_finite() && !b.is_finite();
                a == b || is_wild || a.is_nan() && b.is_nan() || (a - b).norm() < slack * b.norm()
            }
            _ => format!("{got:?}") == format!("{wanted:?}"),
        };
        assert!(agree, "{}\ngot {got:?}\nnot {wanted:?}", case());
    }
}

fn context(rng: &mut Rng) -> Context {
    let numerics = Numerics { static_kinds: rng.u8(..4) == 0, mathish: rng.u8(..4) > 0, ..Numerics::default() };
    Context { numerics, ..Context::default() }
}

fn pick<T: Copy>(rng: &mut Rng, from: &[T]) -> T {
    from[rng.usize(..from.len())]
}

fn glyph(rng: &mut Rng, glyphs: &str) -> Primitive {
    Primitive::from_char(pick(rng, &glyphs.chars().collect::<Vec<_>>())).unwrap()
}

fn atom(rng: &mut Rng, kind: Kind) -> Value {
    let (style, weak) = (rng.u8(..), rng.u8(..4) > 0 && matches!(kind, Kind::Int | Kind::F64));
    item(rng, Type { kind, weak }, style)
}

fn array(rng: &mut Rng, kind: Kind, shape: &[usize]) -> Value {
    let (layout, style) = (Layout::plain(shape), rng.u8(..));
    let items = (0..layout.count()).map(|_| item(rng, Type::strong(kind), style)).collect();
    Array::from_items(layout, items).unwrap().into()
}

/// Whole numbers whose sums, or whose products, are exact in any order.
fn small(cx: &Context, rng: &mut Rng, kind: Kind, shape: &[usize], are_signs: bool) -> Value {
    let layout = Layout::plain(shape);
    let items: Vec<i64> =
        (0..layout.count()).map(|_| if are_signs { pick(rng, &[-1, 1]) } else { rng.i64(-9..9) }).collect();
    if kind == Kind::Bool { array(rng, kind, shape) } else { as_kind(cx, &Array::new(layout, items).into(), kind) }
}

/// Items of one style are bits, or small, or positive, or of some width, or at the edges of their kind.
fn item(rng: &mut Rng, of: Type, style: u8) -> Value {
    let whole = match style % 6 {
        0 => rng.i64(0..2),
        1 => rng.i64(-4..9),
        2 => rng.i64(1..9),
        3 => rng.i64(..) >> pick(&mut Rng::with_seed(style.into()), &[0, 32, 48, 55]),
        4 => rng.i64(-300..300),
        _ => pick(rng, &[0, 1, -1, 255, -32768, 32767, i32::MIN.into(), i32::MAX.into(), i64::MIN, i64::MAX]),
    };
    let edges = [0.0, 1.0, -1.0, 1.0 - 1e-15, 0.3, 0.1 + 0.2, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let real = match style % 6 {
        3 => rng.f64() * 3.0,
        4 => whole as f64 / 4.0,
        5 => pick(rng, &edges),
        _ => whole as f64,
    };
    match of.kind {
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Char => Value::Char(rng.alphabetic()),
        Kind::C64 => Value::Complex(Complex::new(rng.f64() - 0.5, rng.f64() + 0.1).into(), of),
        kind if kind.is_integer() => Value::Int(kind.wrap(whole), of),
        _ => Value::float(real, of),
    }
}
