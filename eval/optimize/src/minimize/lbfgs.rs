//! L-BFGS, with a line search for the strong Wolfe conditions.

use std::collections::VecDeque;

use super::Search;
use crate::Step;
use crate::vector::{advance, difference, dot, moved, norm, scaled};

/// How many steps the estimate of curvature remembers.
const MEMORY: usize = 10;

/// The part of the fall that the slope promises which a step must deliver.
const FALL: f64 = 1e-4;

/// The part of the slope that may remain after a step.
const FLATTENING: f64 = 0.9;

/// The most samples that a line search takes once it has passed the minimum.
const MAX_NARROWINGS: usize = 40;

/// A step, and how it changed the gradient.
type Pair = (Vec<f64>, Vec<f64>);

#[derive(Clone)]
struct Sample {
    distance: f64,
    value: f64,
    /// The derivative along the line.
    slope: f64,
    gradient: Vec<f64>,
}

impl Search<'_> {
    /// One short step may only mean a poor direction, so it takes two in a row to end the search.
    pub(super) fn lbfgs(&mut self, mut point: Vec<f64>, (mut value, mut gradient): (f64, Vec<f64>)) -> Step<bool> {
        let (mut history, mut was_settled) = (VecDeque::<Pair>::new(), false);
        loop {
            let steepness = norm(&gradient);
            if steepness == 0.0 || !steepness.is_finite() || !value.is_finite() {
                return Ok(steepness == 0.0);
            }
            let direction = descent(&history, &gradient);
            let here = Sample { distance: 0.0, value, slope: dot(&gradient, &direction), gradient };
            let next = self.wolfe(&point, &direction, &here)?;
            if next.distance == 0.0 && (history.is_empty() || was_settled) {
                return Ok(true);
            }
            let pair = (scaled(next.distance, &direction), difference(&next.gradient, &here.gradient));
            advance(&mut point, 1.0, &pair.0);
            let is_short = norm(&pair.0) <= self.settings.epsilon * norm(&point).max(self.settings.epsilon);
            let is_settled = is_short || self.settings.is_settled(value, next.value);
            if is_settled && was_settled {
                return Ok(true);
            }
            if dot(&pair.0, &pair.1) > 0.0 {
                history.truncate(MEMORY - 1);
                history.push_front(pair);
            } else {
                history.clear();
            }
            (value, gradient, was_settled) = (next.value, next.gradient, is_settled);
        }
    }

    /// A point along a direction that is low and flat enough, or failing that the lowest, which may be the start.
    fn wolfe(&mut self, point: &[f64], direction: &[f64], start: &Sample) -> Step<Sample> {
        let (mut low, mut beyond, mut distance, mut narrowings) = (start.clone(), None::<Sample>, 1.0, 0);
        while start.slope < 0.0 && narrowings < MAX_NARROWINGS {
            let (value, gradient) = self.value_and_gradient(&moved(point, distance, direction))?;
            let next = Sample { distance, value, slope: dot(&gradient, direction), gradient };
            if value > start.value + FALL * distance * start.slope || value > low.value || !next.slope.is_finite() {
                beyond = Some(next);
            } else if next.slope.abs() <= -FLATTENING * start.slope || value == f64::NEG_INFINITY {
                return Ok(next);
            } else if next.slope * (distance - low.distance) >= 0.0 {
                beyond = Some(std::mem::replace(&mut low, next));
            } else {
                low = next;
            }
            let Some(beyond) = &beyond else {
                distance *= 4.0;
                continue;
            };
            if ((beyond.distance - low.distance) * start.slope).abs() <= self.settings.epsilon * start.value.abs() {
                break;
            }
            (distance, narrowings) = (between(&low, beyond), narrowings + 1);
        }
        Ok(low)
    }
}

/// The quasi-Newton step, by the two-loop recursion. With no history it is downhill, and of length 1.
fn descent(history: &VecDeque<Pair>, gradient: &[f64]) -> Vec<f64> {
    let (mut direction, mut weights) = (scaled(-1.0, gradient), Vec::new());
    for (step, change) in history {
        let weight = dot(step, &direction) / dot(step, change);
        advance(&mut direction, -weight, change);
        weights.push(weight);
    }
    let scale = history.front().map_or(1.0 / norm(gradient), |(step, change)| dot(step, change) / dot(change, change));
    direction = scaled(scale, &direction);
    for ((step, change), weight) in history.iter().zip(weights).rev() {
        let correction = weight - dot(change, &direction) / dot(step, change);
        advance(&mut direction, correction, step);
    }
    direction
}

/// Where the cubic through two samples is least, kept away from both.
fn between(a: &Sample, b: &Sample) -> f64 {
    let width = b.distance - a.distance;
    let bend = a.slope + b.slope - 3.0 * (b.value - a.value) / width;
    let root = (bend * bend - a.slope * b.slope).sqrt().copysign(width);
    let part = 1.0 - (b.slope + root - bend) / (b.slope - a.slope + 2.0 * root);
    a.distance + width * if part.is_finite() { part.clamp(0.05, 0.95) } else { 0.25 }
}
