//! Levenberg–Marquardt: Gauss–Newton steps, damped by how well each predicted its own result.

use burin_eval_core::ErrorKind;
use burin_linalg::System;

use super::Search;
use crate::vector::{difference, dot, moved, norm};
use crate::{Step, check_table};

const FIRST_DAMPING: f64 = 1e-3;
const LEAST_DAMPING: f64 = 1e-24;

impl Search<'_> {
    pub(super) fn marquardt(&mut self, mut point: Vec<f64>, mut residuals: Vec<f64>) -> Step<bool> {
        let (count, tolerance) = (point.len(), self.settings.tolerance.max(self.settings.epsilon));
        check_table("the Jacobian", residuals.len() + count, count)?;
        let (mut damping, mut scales) = (FIRST_DAMPING, vec![0.0_f64; count]);
        loop {
            let before = norm(&residuals);
            if before == 0.0 || count == 0 {
                return Ok(true);
            }
            let jacobian = self.jacobian(&point, &residuals)?;
            if !before.is_finite() || !norm(&jacobian).is_finite() {
                return Ok(false);
            }
            for (column, scale) in scales.iter_mut().enumerate() {
                *scale = scale.max(norm(&jacobian[column..].iter().step_by(count).copied().collect::<Vec<_>>()));
            }
            let length = |of: &[f64]| norm(&of.iter().zip(&scales).map(|(it, scale)| it * scale).collect::<Vec<_>>());
            for growth in 1.. {
                let step = self.damped_step(&jacobian, &residuals, &scales, damping)?;
                if !norm(&step).is_finite() {
                    return Ok(false);
                }
                let linear = jacobian.chunks(count).zip(&residuals).map(|(row, residual)| residual - dot(row, &step));
                let (next, promised) = (difference(&point, &step), norm(&linear.collect::<Vec<_>>()));
                let trial = self.residuals(&next)?;
                let after = norm(&trial);
                let is_settled = self.settings.is_settled(before, after) && self.settings.is_settled(before, promised);
                if is_settled || length(&step) <= tolerance * length(&point).max(tolerance) {
                    return Ok(true);
                }
                if after < before {
                    let gain = (before - after) / (before - promised);
                    damping = (damping * (1.0 - (2.0 * gain - 1.0).powi(3)).clamp(0.1, 2.0)).max(LEAST_DAMPING);
                    (point, residuals) = (next, trial);
                    break;
                }
                damping *= 2f64.powi(growth);
            }
        }
    }

    /// From the derivative while there is one, and otherwise from forward differences.
    fn jacobian(&mut self, point: &[f64], residuals: &[f64]) -> Step<Vec<f64>> {
        if self.has_derivative {
            self.ledger.check()?;
            match self.f.jacobian(point) {
                Err(error) if error.kind == ErrorKind::Unsupported => self.has_derivative = false,
                exact => {
                    self.ledger.best.evaluations += 1;
                    let exact = exact?;
                    if norm(&exact).is_finite() {
                        return Ok(exact);
                    }
                }
            }
        }
        let mut jacobian = vec![0.0; residuals.len() * point.len()];
        for (column, at) in point.iter().enumerate() {
            let mut near = point.to_vec();
            near[column] += self.settings.epsilon.sqrt() * at.abs().max(1.0);
            for (row, change) in moved(&self.residuals(&near)?, -1.0, residuals).iter().enumerate() {
                jacobian[row * point.len() + column] = change / (near[column] - at);
            }
        }
        Ok(jacobian)
    }

    /// The step to subtract, by least squares on the Jacobian with a diagonal of damping under it. Each column is
    /// divided by its scale, so that the units of the variables don't matter.
    fn damped_step(&self, jacobian: &[f64], residuals: &[f64], scales: &[f64], damping: f64) -> Step<Vec<f64>> {
        let (count, rows) = (scales.len(), residuals.len() + scales.len());
        let unscaled = |(it, &scale): (&f64, &f64)| if scale == 0.0 { 0.0 } else { it / scale };
        let diagonal = (0..count * count).map(|at| if at % (count + 1) == 0 { damping.sqrt() } else { 0.0 });
        let matrix = jacobian.iter().zip(scales.iter().cycle()).map(unscaled).chain(diagonal).collect();
        let target = Some(residuals.iter().copied().chain(std::iter::repeat_n(0.0, count)).collect());
        let step = System { rows, matrix, target, epsilon: f64::EPSILON }.solve(self.interrupt, 1)?;
        Ok(step.iter().zip(scales).map(unscaled).collect())
    }
}
