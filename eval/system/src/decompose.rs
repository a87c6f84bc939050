//! `•decompose`: the factors of a matrix, as a record.

use burin_array::{Array, Complex, Context, Kind, Layout, Value, limits, parallel, round_to};
use burin_eval_core::{Result, bail};
use burin_linalg::{Matrix, Method};

use crate::{Options, pervade, records};

/// About how many copies of its largest factor a decomposition holds at once.
const COPIES: usize = 4;

pub fn factor(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let (method, matrix) = (method(x)?, read(y, "the argument", 2)?);
    let Matrix { rows, columns, .. } = matrix;
    if rows != columns && !matches!(method, Method::Svd { .. } | Method::Qr { .. }) {
        bail!(Length, "this decomposition needs a square matrix, not one of shape {}", y.layout());
    }
    let widest = if matches!(method, Method::Qr { complete: true }) { rows.max(columns) } else { columns };
    let factors = run(cx, rows, widest, move || method.factor(&matrix))?;
    let kind = float_kind(cx, y.kind());
    let fields = names(method).iter().zip(factors).map(|(&(name, rank), factor)| {
        let positions = || Array::vector(Vec::from_iter(factor.items.iter().map(|it| it.re as i64))).into();
        Ok((name, if name == "p" { positions() } else { write(&factor, rank, kind)? }))
    });
    Array::record(fields.collect::<Result<Vec<_>>>()?).map(Value::from)
}

pub fn compose(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let method = match method(x)? {
        Method::Svd { .. } => Method::Svd { vectors: true, rank: None },
        Method::Eigen { .. } => Method::Eigen { vectors: true },
        method => method,
    };
    let (mut factors, mut kinds) = (Vec::new(), Vec::new());
    for &(name, rank) in names(method) {
        let Some(factor) = records::field(y, name) else { bail!(Domain, "the record of factors has no \"{name}\"") };
        factors.push(read(&factor, &format!("the factor {name}"), rank)?);
        kinds.extend((name != "p").then(|| float_kind(cx, factor.kind())));
    }
    let (rows, columns) = product_size(method, &factors)?;
    let product = run(cx, rows, columns, move || method.compose(&factors))?;
    write(&product, 2, kinds.into_iter().max().unwrap_or(Kind::F64))
}

fn method(x: &Value) -> Result<Method> {
    let options = Options::read("•decompose", Some(x), &["kind", "vectors", "complete", "rank"], Some("kind"))?;
    let (vectors, complete) = (options.flag("vectors")?.unwrap_or(true), options.flag("complete")?.unwrap_or(false));
    let rank = options.natural("rank")?;
    let methods = [
        ("svd", Method::Svd { vectors, rank }),
        ("qr", Method::Qr { complete }),
        ("eigen", Method::Eigen { vectors }),
        ("cholesky", Method::Cholesky),
        ("lu", Method::Lu),
    ];
    let Some(method) = options.choice("kind", &methods)? else {
        bail!(Domain, "•decompose needs the option \"kind\"")
    };
    match method {
        Method::Qr { .. } | Method::Cholesky | Method::Lu if !vectors => {
            bail!(Domain, "only \"svd\" and \"eigen\" have vectors")
        }
        _ if complete && !matches!(method, Method::Qr { .. }) => bail!(Domain, "only \"qr\" can be complete"),
        _ if rank.is_some() && !matches!(method, Method::Svd { .. }) => bail!(Domain, "only \"svd\" takes a rank"),
        _ if rank == Some(0) => bail!(Domain, "the option \"rank\" must be 1 or more"),
        _ => Ok(method),
    }
}

/// The name and the rank of each factor.
fn names(method: Method) -> &'static [(&'static str, usize)] {
    match method {
        Method::Svd { vectors: true, .. } => &[("u", 2), ("s", 1), ("v", 2)],
        Method::Svd { .. } => &[("s", 1)],
        Method::Qr { .. } => &[("q", 2), ("r", 2)],
        Method::Eigen { .. } => &[("values", 1), ("vectors", 2)],
        Method::Cholesky => &[("l", 2)],
        Method::Lu => &[("l", 2), ("u", 2), ("p", 1)],
    }
}

/// The shape of the matrix that the factors make, if they fit together.
fn product_size(method: Method, factors: &[Matrix]) -> Result<(usize, usize)> {
    let size = match (method, factors) {
        (Method::Svd { .. }, [u, s, v]) => (u.columns == s.rows && v.columns == s.rows).then_some((u.rows, v.rows)),
        (Method::Qr { .. }, [q, r]) => (q.columns == r.rows).then_some((q.rows, r.columns)),
        (Method::Eigen { .. }, [s, v]) => (v.rows == s.rows && v.columns == s.rows).then_some((s.rows, s.rows)),
        (Method::Lu, [l, u, p]) => {
            let mut positions = Vec::from_iter(p.items.iter().map(|it| it.re));
            positions.sort_by(f64::total_cmp);
            if !positions.into_iter().eq((0..p.rows).map(|at| at as f64)) {
                bail!(Domain, "the factor p must hold each position once");
            }
            (l.columns == u.rows && l.rows == p.rows).then_some((l.rows, u.columns))
        }
        _ => Some((factors[0].rows, factors[0].rows)),
    };
    let shapes = Vec::from_iter(factors.iter().map(|it| format!("[{} {}]", it.rows, it.columns))).join(" and ");
    size.ok_or_else(|| burin_eval_core::error!(Length, "factors of shapes {shapes} don't fit together"))
}

/// Does work whose largest matrix has this shape. Memory is tried first, since faer can't report a lack of it.
fn run<T: Send + 'static>(
    cx: &Context,
    rows: usize,
    columns: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let count = rows.saturating_mul(columns);
    limits::allocate::<[Complex; COPIES]>(count)?;
    let steps = count.saturating_mul(rows.min(columns));
    burin_linalg::run(&cx.interrupt, parallel::threads(cx, steps), steps, work)
}

fn float_kind(cx: &Context, kind: Kind) -> Kind {
    pervade::float_type(cx, burin_array::Type::strong(kind)).kind
}

fn read(value: &Value, what: &str, rank: usize) -> Result<Matrix> {
    if value.rank() != rank {
        bail!(Rank, "{what} must be a {}, not {}", if rank == 1 { "vector" } else { "matrix" }, value.describe());
    } else if value.size() == 0 {
        bail!(Domain, "{what} can't be empty");
    }
    let number =
        |item: Value| item.as_complex().ok_or_else(|| item.unsuitable(&format!("each item of {what}"), "a number"));
    let items = limits::try_collect(value.items().map(number))?;
    Ok(Matrix { rows: value.tally(), columns: value.size() / value.tally(), items })
}

fn write(matrix: &Matrix, rank: usize, kind: Kind) -> Result<Value> {
    let layout = Layout::plain(&[matrix.rows, matrix.columns][..rank]);
    if matrix.is_real() {
        return pervade::floats(layout, kind, matrix.items.iter().map(|item| item.re));
    }
    let kind = kind.complex();
    let rounded = matrix.items.iter().map(|item| Complex::new(round_to(kind, item.re), round_to(kind, item.im)));
    Ok(Array::uniform(layout, kind, limits::collect(rounded)?.into()).into())
}
