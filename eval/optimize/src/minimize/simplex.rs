//! Nelder and Mead's simplex, with Gao and Han's coefficients, which suit many variables.

use super::Search;
use crate::vector::{advance, difference, moved};
use crate::{Step, check_table, first_step};

impl Search<'_> {
    /// A simplex can flatten short of the minimum, so a fresh one must end where the last did.
    pub(super) fn nelder_mead(&mut self, start: Vec<f64>) -> Step<bool> {
        check_table("the simplex", start.len() + 1, start.len())?;
        let mut last = self.collapse(start)?;
        loop {
            let next = self.collapse(last.clone())?;
            if is_near(&last, &next, self.settings.tolerance.sqrt()) {
                return Ok(true);
            }
            last = next;
        }
    }

    /// Moves a simplex from a corner at `start` until it is small, and gives its best corner.
    fn collapse(&mut self, start: Vec<f64>) -> Step<Vec<f64>> {
        let (count, tolerance) = (start.len(), self.settings.tolerance.max(self.settings.epsilon));
        let share = 1.0 / count.max(2) as f64;
        let (expansion, contraction, shrinkage) = (1.0 + 2.0 * share, 0.75 - 0.5 * share, 1.0 - share);
        let mut simplex = self.corners(self.first_simplex(start))?;
        loop {
            simplex.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ((least, best), (most, worst)) = (&simplex[0], &simplex[count]);
            let is_flat = self.settings.is_settled(*most, *least);
            let size = if is_flat { tolerance.powf(0.75) } else { tolerance };
            if simplex.iter().all(|(_, corner)| is_near(best, corner, size)) {
                return Ok(simplex.swap_remove(0).1);
            }
            let mut centre = vec![0.0; count];
            simplex[..count].iter().for_each(|(_, corner)| advance(&mut centre, 1.0 / count as f64, corner));
            let outwards = difference(&centre, worst);
            let mut probe = |distance| -> Step<_> {
                let mut point = moved(&centre, distance, &outwards);
                Ok((self.value(&mut point)?, point))
            };
            let reflected = probe(1.0)?;
            let better = if reflected.0 < *least {
                Some(probe(expansion)?).filter(|it| it.0 < reflected.0).or(Some(reflected))
            } else if reflected.0 < simplex[count - 1].0 {
                Some(reflected)
            } else {
                let contracted = probe(if reflected.0 < *most { contraction } else { -contraction })?;
                Some(contracted).filter(|it| it.0 < most.min(reflected.0))
            };
            if let Some(better) = better {
                simplex[count] = better;
            } else {
                let shrunk = simplex[1..].iter().map(|(_, it)| moved(best, shrinkage, &difference(it, best))).collect();
                simplex.splice(1.., self.corners(shrunk)?);
            }
        }
    }

    /// The start, and a step from it along each axis, towards whichever side has room.
    fn first_simplex(&self, start: Vec<f64>) -> Vec<Vec<f64>> {
        let mut points = vec![start; self.bounds.len() + 1];
        for (axis, (lower, upper)) in self.bounds.iter().enumerate() {
            let at = &mut points[axis + 1][axis];
            *at += if upper - *at < *at - lower { -first_step(*at) } else { first_step(*at) };
        }
        points
    }

    fn corners(&mut self, mut points: Vec<Vec<f64>>) -> Step<Vec<(f64, Vec<f64>)>> {
        Ok(self.values(&mut points)?.into_iter().zip(points).collect())
    }
}

fn is_near(a: &[f64], b: &[f64], relative: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= relative * first_step(*a))
}
