//! The Krylov methods. Each solves for a right-hand side from zero, and gives what it has when it must stop.

use burin_eval_core::Result;

use super::System;
use crate::MAX_TABLE;
use crate::vector::{advance, dot, moved, norm, scaled};

/// The most steps before GMRES restarts. Each keeps a vector, and is made orthogonal to all the others.
const RESTART: usize = 100;

/// A plane rotation.
#[derive(Clone, Copy)]
struct Rotation {
    cos: f64,
    sin: f64,
}

impl System<'_> {
    /// One cycle, with the preconditioner on the right.
    pub(super) fn gmres(&mut self, target: Vec<f64>, goal: f64) -> Result<Vec<f64>> {
        let (count, mut rest) = (target.len(), norm(&target));
        let mut basis = vec![scaled(1.0 / rest, &target)];
        // The columns of the triangular factor, and the rotated right-hand side.
        let (mut columns, mut rotations, mut weights) = (Vec::new(), Vec::<Rotation>::new(), Vec::new());
        while rest.abs() > goal && self.can_multiply() && columns.len() < RESTART.min(MAX_TABLE / count).clamp(1, count)
        {
            let direction = self.f.precondition(&basis[columns.len()])?;
            let mut next = self.multiply(&direction)?;
            let (size, mut column) = (norm(&next), Vec::new());
            for earlier in &basis {
                let overlap = dot(&next, earlier);
                advance(&mut next, -overlap, earlier);
                column.push(overlap);
            }
            for (row, rotation) in rotations.iter().enumerate() {
                (column[row], column[row + 1]) = rotation.turn(column[row], column[row + 1]);
            }
            let (rotation, pivot) = Rotation::zeroing(column[columns.len()], norm(&next));
            if pivot <= count as f64 * self.settings.epsilon * size || pivot.is_nan() {
                break;
            }
            let weight;
            (column[columns.len()], (weight, rest)) = (pivot, rotation.turn(rest, 0.0));
            basis.push(scaled(1.0 / norm(&next), &next));
            columns.push(column);
            rotations.push(rotation);
            weights.push(weight);
        }
        let mut solution = vec![0.0; count];
        for (at, column) in columns.iter().enumerate().rev() {
            let weight = weights[at] / column[at];
            advance(&mut weights[..at], -weight, column);
            advance(&mut solution, weight, &basis[at]);
        }
        self.f.precondition(&solution)
    }

    /// Paige and Saunders's method. It stops when the residual, measured through the preconditioner, has shrunk by the
    /// factor `shrinkage`.
    pub(super) fn minres(&mut self, target: Vec<f64>, shrinkage: f64) -> Result<Vec<f64>> {
        let zeros = vec![0.0; target.len()];
        let (mut solution, mut steps) = (zeros.clone(), [zeros.clone(), zeros.clone()]);
        let (mut older, mut bent, mut newer) = (zeros, self.f.precondition(&target)?, target);
        let mut length = dot(&newer, &bent).sqrt();
        let (goal, mut rest, mut rotations) = (shrinkage * length, length, [Rotation { cos: 1.0, sin: 0.0 }; 2]);
        while rest.abs() > goal && self.can_multiply() {
            // A Lanczos step gives one more column of a tridiagonal matrix.
            let (direction, current) = (scaled(1.0 / length, &bent), scaled(1.0 / length, &newer));
            newer = moved(&self.multiply(&direction)?, -length, &older);
            let (above, diagonal) = (length, dot(&direction, &newer));
            advance(&mut newer, -diagonal, &current);
            (older, bent) = (current, self.f.precondition(&newer)?);
            length = dot(&newer, &bent).max(0.0).sqrt();
            // Rotations make that matrix triangular.
            let (far, near) = rotations[0].turn(0.0, above);
            let (near, own) = rotations[1].turn(near, diagonal);
            let (rotation, pivot) = Rotation::zeroing(own, length);
            if pivot <= self.settings.epsilon * diagonal.abs() || pivot.is_nan() {
                break;
            }
            let (weight, left) = rotation.turn(rest, 0.0);
            steps[0] = scaled(1.0 / pivot, &moved(&moved(&direction, -far, &steps[0]), -near, &steps[1]));
            advance(&mut solution, weight, &steps[0]);
            steps.swap(0, 1);
            (rotations, rest) = ([rotations[1], rotation], left);
        }
        Ok(solution)
    }

    /// It stops early at a direction that shows the matrix not to be positive definite.
    pub(super) fn conjugate_gradients(&mut self, mut rest: Vec<f64>, goal: f64) -> Result<Vec<f64>> {
        let (mut solution, mut direction, mut last) = (vec![0.0; rest.len()], vec![0.0; rest.len()], 1.0);
        while norm(&rest) > goal && self.can_multiply() {
            let bent = self.f.precondition(&rest)?;
            let size = dot(&rest, &bent);
            (direction, last) = (moved(&bent, size / last, &direction), size);
            let product = self.multiply(&direction)?;
            let distance = size / dot(&direction, &product);
            if distance <= 0.0 || !distance.is_finite() {
                break;
            }
            advance(&mut solution, distance, &direction);
            advance(&mut rest, -distance, &product);
        }
        Ok(solution)
    }
}

impl Rotation {
    /// The rotation that turns a pair onto its first axis, and the pair's length.
    fn zeroing(a: f64, b: f64) -> (Self, f64) {
        let length = a.hypot(b);
        (Self { cos: a / length, sin: b / length }, length)
    }

    fn turn(self, a: f64, b: f64) -> (f64, f64) {
        (self.cos * a + self.sin * b, self.cos * b - self.sin * a)
    }
}
