//! Factoring a matrix, and multiplying its factors back.
//!
//! Matrices cross this interface as complex numbers. Those with no imaginary part are worked on as real ones.

use burin_eval_core::{Result, bail, error};
use faer::linalg::solvers::DenseSolveCore;
use faer::traits::ComplexField;
use faer::{Mat, MatRef, Side, c64};

/// How many more directions than it keeps the randomised SVD samples.
const OVERSAMPLING: usize = 10;

/// How many times it multiplies its sample by the matrix and its adjoint, to favour the largest singular values.
const POWER_STEPS: usize = 4;

/// How far from its adjoint rounding may leave a Hermitian matrix, as a share of its largest item.
const ASYMMETRY: f64 = 1e-10;

/// The condition number past which vectors count as dependent, since an inverse would keep hardly a digit.
const MAX_CONDITION: f64 = 1e14;

/// Items in row-major order. A vector is a matrix of one column.
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub items: Vec<c64>,
}

#[derive(Clone, Copy)]
pub enum Method {
    /// U, S and V, or only S. A rank keeps the largest values, and allows an approximation.
    Svd { vectors: bool, rank: Option<usize> },
    /// Q and R.
    Qr { complete: bool },
    /// The values, and perhaps the vectors.
    Eigen { vectors: bool },
    /// L.
    Cholesky,
    /// L, U and the positions of the rows.
    Lu,
}

impl Method {
    /// The factors of a matrix that isn't empty, and is square unless this is an SVD or a QR.
    pub fn factor(self, matrix: &Matrix) -> Result<Vec<Matrix>> {
        if matrix.is_real() {
            factor::<f64>(self, matrix.typed().as_ref())
        } else {
            factor::<c64>(self, matrix.typed().as_ref())
        }
    }

    /// The matrix with these factors, whose sizes agree.
    pub fn compose(self, factors: &[Matrix]) -> Result<Matrix> {
        if factors.iter().all(Matrix::is_real) { compose::<f64>(self, factors) } else { compose::<c64>(self, factors) }
    }
}

fn factor<T: Number>(method: Method, matrix: MatRef<T>) -> Result<Vec<Matrix>> {
    if !matrix.is_all_finite() && matches!(method, Method::Svd { .. } | Method::Eigen { .. }) {
        bail!(Domain, "this decomposition needs a matrix of finite numbers");
    }
    Ok(match method {
        Method::Svd { vectors, rank } => svd(matrix, vectors, rank.unwrap_or(usize::MAX))?,
        Method::Qr { complete } => {
            let qr = matrix.qr();
            let (q, r) = if complete { (qr.compute_Q(), qr.R()) } else { (qr.compute_thin_Q(), qr.thin_R()) };
            let r = Mat::from_fn(q.ncols(), r.ncols(), |i, j| if i <= j { r[(i, j)] } else { T::of(c64::ZERO) });
            vec![plain(q.as_ref()), plain(r.as_ref())]
        }
        Method::Eigen { vectors } => eigen(matrix, vectors)?,
        Method::Cholesky => {
            let factored = matrix.llt(Side::Lower).ok().filter(|_| asymmetry(matrix) <= ASYMMETRY * matrix.norm_max());
            let factored =
                factored.ok_or_else(|| error!(Domain, "the matrix isn't Hermitian and positive definite"))?;
            vec![plain(factored.L())]
        }
        Method::Lu => {
            let lu = matrix.partial_piv_lu();
            let positions = column(lu.P().arrays().0.iter().map(|&row| row as f64));
            vec![plain(lu.L()), plain(lu.U()), positions]
        }
    })
}

fn svd<T: Number>(matrix: MatRef<T>, vectors: bool, rank: usize) -> Result<Vec<Matrix>> {
    let side = matrix.nrows().min(matrix.ncols());
    let rank = rank.min(side);
    let basis = (rank + OVERSAMPLING < side).then(|| leading_basis(matrix, rank + OVERSAMPLING));
    let projected = basis.as_ref().map(|basis| basis.adjoint() * matrix);
    let matrix = projected.as_ref().map_or(matrix, Mat::as_ref);
    if !vectors {
        return Ok(vec![column(matrix.singular_values().map_err(diverged)?.into_iter().take(rank))]);
    }
    let svd = matrix.thin_svd().map_err(diverged)?;
    let (u, v) = (svd.U().subcols(0, rank), svd.V().subcols(0, rank));
    let u = basis.map_or_else(|| plain(u), |basis| plain((basis * u).as_ref()));
    Ok(vec![u, plain(svd.S().column_vector().subrows(0, rank).as_mat()), plain(v)])
}

/// Orthonormal columns that nearly span the leading left singular vectors. A fixed seed makes the result repeat.
fn leading_basis<T: Number>(matrix: MatRef<T>, count: usize) -> Mat<T> {
    let mut rng = fastrand::Rng::with_seed(0);
    let sample = Mat::from_fn(matrix.ncols(), count, |_, _| T::of((rng.f64() - 0.5).into()));
    let orthonormal = |columns: Mat<T>| columns.qr().compute_thin_Q();
    (0..POWER_STEPS)
        .fold(orthonormal(matrix * sample), |basis, _| orthonormal(matrix * orthonormal(matrix.adjoint() * basis)))
}

fn eigen<T: Number>(matrix: MatRef<T>, vectors: bool) -> Result<Vec<Matrix>> {
    Ok(match (asymmetry(matrix) == 0.0, vectors) {
        (true, false) => vec![column(matrix.self_adjoint_eigenvalues(Side::Lower).map_err(diverged)?)],
        (true, true) => {
            let eigen = matrix.self_adjoint_eigen(Side::Lower).map_err(diverged)?;
            vec![plain(eigen.S().column_vector().as_mat()), plain(eigen.U())]
        }
        (false, false) => vec![column(matrix.eigenvalues().map_err(diverged)?)],
        (false, true) => {
            let eigen = matrix.eigen().map_err(diverged)?;
            let lengths = Vec::from_iter(eigen.U().col_iter().map(|vector| vector.norm_l2()));
            let vectors = Mat::from_fn(lengths.len(), lengths.len(), |i, j| eigen.U()[(i, j)] / lengths[j]);
            vec![plain(eigen.S().column_vector().as_mat()), plain(vectors.as_ref())]
        }
    })
}

fn compose<T: Number>(method: Method, factors: &[Matrix]) -> Result<Matrix> {
    let typed = Vec::from_iter(factors.iter().map(Matrix::typed::<T>));
    let product = match method {
        Method::Svd { .. } => &typed[0] * typed[1].col(0).as_diagonal() * typed[2].adjoint(),
        Method::Qr { .. } => &typed[0] * &typed[1],
        Method::Cholesky => &typed[0] * typed[0].adjoint(),
        Method::Eigen { .. } => {
            let inverse = typed[1].partial_piv_lu().inverse();
            let condition = inverse.norm_max() * typed[1].norm_max() * inverse.nrows() as f64;
            if !inverse.is_all_finite() || condition > MAX_CONDITION {
                bail!(Domain, "the eigenvectors aren't independent, so they don't determine a matrix");
            }
            &typed[1] * typed[0].col(0).as_diagonal() * inverse
        }
        Method::Lu => {
            let permuted = &typed[0] * &typed[1];
            let mut product = permuted.clone();
            for (from, to) in factors[2].items.iter().enumerate() {
                product.row_mut(to.re as usize).copy_from(permuted.row(from));
            }
            product
        }
    };
    Ok(plain(product.as_ref()))
}

fn asymmetry<T: Number>(matrix: MatRef<T>) -> f64 {
    (matrix - matrix.adjoint()).norm_max()
}

fn diverged(_: impl std::fmt::Debug) -> burin_eval_core::Error {
    error!(Domain, "the decomposition didn't converge")
}

trait Number: ComplexField<Real = f64> + Copy + Into<c64> {
    fn of(number: c64) -> Self;
}

impl Number for f64 {
    fn of(number: c64) -> Self {
        number.re
    }
}

impl Number for c64 {
    fn of(number: c64) -> Self {
        number
    }
}

impl Matrix {
    pub fn is_real(&self) -> bool {
        self.items.iter().all(|item| item.im == 0.0)
    }

    fn typed<T: Number>(&self) -> Mat<T> {
        Mat::from_fn(self.rows, self.columns, |row, column| T::of(self.items[row * self.columns + column]))
    }
}

fn plain<T: Number>(matrix: MatRef<T>) -> Matrix {
    let items = matrix.row_iter().flat_map(|row| row.iter().map(|&item| item.into())).collect();
    Matrix { rows: matrix.nrows(), columns: matrix.ncols(), items }
}

fn column(items: impl IntoIterator<Item = impl Into<c64>>) -> Matrix {
    let items = Vec::from_iter(items.into_iter().map(Into::into));
    Matrix { rows: items.len(), columns: 1, items }
}
