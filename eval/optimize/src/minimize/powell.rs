//! Powell's method: minimize along each of a set of directions, and let the net move replace the best of them.

use super::line::Line;
use super::{Search, confine};
use crate::vector::{difference, moved, norm};
use crate::{Step, check_table, first_step};

impl Search<'_> {
    /// Learned directions can lose a dimension or lead into a bound, so only a round along the axes ends the search.
    pub(super) fn powell(&mut self, mut point: Vec<f64>) -> Step<bool> {
        check_table("Powell's directions", point.len(), point.len())?;
        let mut value = self.value(&mut point)?;
        let (mut directions, mut are_axes) = (axes(&point), true);
        loop {
            let (from, before, mut falls) = (point.clone(), value, Vec::new());
            for direction in &directions {
                let Some(after) = self.descend(&mut point, value, direction)? else { return Ok(false) };
                falls.push(value - after);
                value = after;
            }
            let net = difference(&point, &from);
            if self.settings.is_settled(before, value) || norm(&net) <= self.settings.epsilon * norm(&point).max(1.0) {
                if are_axes {
                    return Ok(true);
                }
                (directions, are_axes) = (axes(&point), true);
                continue;
            }
            let Some(after) = self.descend(&mut point, value, &net)? else { return Ok(false) };
            if after < value {
                directions.remove((0..falls.len()).max_by(|&a, &b| falls[a].total_cmp(&falls[b])).unwrap_or(0));
                directions.push(net);
                (value, are_axes) = (after, false);
            }
        }
    }

    /// Moves a point to the least value along a direction, if there is one, and gives that value.
    fn descend(&mut self, point: &mut Vec<f64>, value: f64, direction: &[f64]) -> Step<Option<f64>> {
        let (mut limits, mut reach) = ((f64::NEG_INFINITY, f64::INFINITY), f64::INFINITY);
        for ((at, step), (lower, upper)) in point.iter().zip(direction).zip(&self.bounds) {
            if *step != 0.0 {
                let (a, b) = ((lower - at) / step, (upper - at) / step);
                limits = (limits.0.max(a.min(b)).min(0.0), limits.1.min(a.max(b)).max(0.0));
                reach = reach.min(first_step(*at) / step.abs());
            }
        }
        let precision = self.settings.epsilon.sqrt();
        let line = Line { limits, step: 1.0, relative: precision, absolute: precision * reach };
        let least = line.minimize((0.0, value), &mut |distance| self.value(&mut moved(point, distance, direction)))?;
        let Some((distance, value)) = least else { return Ok(None) };
        *point = moved(point, distance, direction);
        confine(point, &self.bounds);
        Ok(Some(value))
    }
}

fn axes(point: &[f64]) -> Vec<Vec<f64>> {
    let axis = |own| (0..point.len()).map(|at| if at == own { first_step(point[at]) } else { 0.0 }).collect();
    (0..point.len()).map(axis).collect()
}
