//! Products, least-squares solutions and factors of float matrices, by faer. Items are in row-major order.
//!
//! faer's generic code is slow to compile, so it is instantiated here, in a crate that seldom changes.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod factor;

use std::sync::mpsc::channel;

use burin_eval_core::{Interrupt, Result, error};
use faer::linalg::matmul::matmul;
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Accum, Mat, MatMut, MatRef, Par};

pub use factor::{Matrix, Method};

/// The multiplications between two looks at the interrupt.
pub const STEPS_BETWEEN_POLLS: usize = 1 << 29;

/// A matrix that is read where it lies.
pub type View<'a, T> = MatRef<'a, T>;

/// A float that matrices can be multiplied in.
pub trait Float: Copy {
    /// Adds the product of `x` and `y` to `out`, on this thread.
    fn add_product(x: View<'_, Self>, y: View<'_, Self>, out: &mut [Self]);
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Float for $type {
            fn add_product(x: View<'_, Self>, y: View<'_, Self>, out: &mut [Self]) {
                matmul(MatMut::from_row_major_slice_mut(out, x.nrows(), y.ncols()), Accum::Add, x, y, 1.0, Par::Seq);
            }
        }
    )*};
}

floats!(f32, f64);

/// Does work of about `steps` multiplications.
///
/// faer can't be stopped, so long work gets threads of its own, which an interrupt leaves to finish alone.
pub fn run<T: Send + 'static>(
    stop: &Interrupt,
    threads: usize,
    steps: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if steps < STEPS_BETWEEN_POLLS / 32 {
        return work();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
    let (sender, receiver) = channel();
    pool.map_err(|why| error!(Limit, "can't start a thread: {why}"))?.spawn(move || drop(sender.send(work())));
    stop.wait_for(&receiver)?
}

/// The equations `matrix × result = target`. No length is zero.
pub struct System {
    pub rows: usize,
    pub matrix: Vec<f64>,
    /// None stands for the identity.
    pub target: Option<Vec<f64>>,
    /// The precision of the data, which decides what counts as singular.
    pub epsilon: f64,
}

impl System {
    /// The least-squares solution of least norm.
    pub fn solve(self, stop: &Interrupt, threads: usize) -> Result<Vec<f64>> {
        let (columns, target) = (self.matrix.len() / self.rows, self.target.as_ref().map_or(0, Vec::len));
        let steps = (self.matrix.len() + target).saturating_mul(self.rows.min(columns));
        run(stop, threads, steps, move || self.solution())
    }

    fn solution(&self) -> Result<Vec<f64>> {
        let (rows, columns) = (self.rows, self.matrix.len() / self.rows);
        let matrix = MatRef::from_row_major_slice(&self.matrix, rows, columns);
        let target = self.target.as_ref().map(|items| MatRef::from_row_major_slice(items, rows, items.len() / rows));
        if !self.matrix.iter().all(|item| item.is_finite()) {
            return Ok(vec![f64::NAN; columns * target.map_or(rows, |it| it.ncols())]);
        }
        let cutoff = self.epsilon * rows.max(columns) as f64;
        if rows == columns {
            let (lu, largest) = (matrix.partial_piv_lu(), matrix.norm_max());
            if (0..rows).all(|at| lu.U()[(at, at)].abs() > cutoff * largest) {
                return Ok(row_major(&target.map_or_else(|| lu.inverse(), |target| lu.solve(target))));
            }
        }
        let svd =
            matrix.thin_svd().map_err(|_| error!(Domain, "the singular values of this matrix didn't converge"))?;
        let values = svd.S().column_vector();
        let scale = |at: usize| if values[at] > cutoff * values[0] { values[at].recip() } else { 0.0 };
        let scaled = Mat::from_fn(columns, values.nrows(), |row, column| svd.V()[(row, column)] * scale(column));
        let back = svd.U().transpose();
        Ok(row_major(&target.map_or_else(|| &scaled * back, |target| &scaled * (back * target))))
    }
}

fn row_major(matrix: &Mat<f64>) -> Vec<f64> {
    (0..matrix.nrows()).flat_map(|row| (0..matrix.ncols()).map(move |column| matrix[(row, column)])).collect()
}
