//! Differential evolution. Each member moves towards one of the fittest, plus the difference of two others, and keeps
//! the weights that last improved it.

use burin_eval_core::error;
use fastrand::Rng;

use super::Search;
use crate::{Step, check_table};

/// A trial takes a member, one of the fittest and two more.
const MIN_POPULATION: usize = 4;

/// The chance that a trial has new weights.
const NOVELTY: f64 = 0.1;

#[derive(Clone)]
struct Member {
    point: Vec<f64>,
    value: f64,
    /// How far its trials move.
    reach: f64,
    /// The chance that a trial changes each variable.
    crossover: f64,
}

impl Search<'_> {
    pub(super) fn evolve(&mut self, start: Vec<f64>, size: usize, seed: u64) -> Step<bool> {
        if self.bounds.iter().any(|(lower, upper)| !(upper - lower).is_finite()) {
            return Err(error!(Domain, "differential evolution needs finite lower and upper bounds").into());
        }
        if size < MIN_POPULATION {
            return Err(error!(Domain, "the population must be at least {MIN_POPULATION}, not {size}").into());
        }
        check_table("the population", size, start.len().max(size_of::<Member>()))?;
        let mut rng = Rng::with_seed(seed);
        let scattered =
            (1..size).map(|_| self.bounds.iter().map(|(low, high)| low + rng.f64() * (high - low)).collect());
        let founder = |point| Member { point, value: f64::NAN, reach: 0.5, crossover: 0.9 };
        let mut members = self.assess([start].into_iter().chain(scattered).map(founder).collect())?;
        loop {
            members.sort_by(|a, b| a.value.total_cmp(&b.value));
            if self.has_gathered(&members) {
                // The last digits come far sooner from a local method.
                self.is_batched = true;
                return self.powell(members.swap_remove(0).point);
            }
            let trials = (0..size).map(|own| self.trial(&members, own, &mut rng)).collect();
            for (member, trial) in members.iter_mut().zip(self.assess(trials)?) {
                if trial.value <= member.value {
                    *member = trial;
                }
            }
        }
    }

    fn trial(&self, members: &[Member], own: usize, rng: &mut Rng) -> Member {
        let (size, mut trial) = (members.len(), members[own].clone());
        if rng.f64() < NOVELTY {
            (trial.reach, trial.crossover) = (0.3 + 0.7 * rng.f64(), rng.f64());
        }
        let first = rng.usize(..size);
        let [fit, a, b] = [rng.usize(..size / 2), first, (first + rng.usize(1..size)) % size].map(|at| &members[at]);
        let certain = rng.usize(..self.bounds.len());
        for (axis, (at, &(lower, upper))) in trial.point.iter_mut().zip(&self.bounds).enumerate() {
            if axis == certain || rng.f64() < trial.crossover {
                let next = *at + trial.reach * (fit.point[axis] - *at + a.point[axis] - b.point[axis]);
                // Going halfway to a bound keeps the population from piling up on it.
                *at = if (lower..=upper).contains(&next) { next } else { at.midpoint(next.clamp(lower, upper)) };
            }
        }
        trial
    }

    fn assess(&mut self, mut members: Vec<Member>) -> Step<Vec<Member>> {
        let values = self.values(&mut members.iter().map(|it| it.point.clone()).collect::<Vec<_>>())?;
        members.iter_mut().zip(values).for_each(|(member, value)| member.value = value);
        Ok(members)
    }

    /// Values that approach 0 never agree relatively, so members that are close enough end the search too.
    fn has_gathered(&self, members: &[Member]) -> bool {
        let (best, worst) = (&members[0], &members[members.len() - 1]);
        let is_close = |member: &Member| {
            let mut axes = member.point.iter().zip(&best.point).zip(&self.bounds);
            axes.all(|((a, b), (lower, upper))| (a - b).abs() <= self.settings.tolerance.sqrt() * (upper - lower))
        };
        (best.value.is_finite() && self.settings.is_settled(worst.value, best.value)) || members.iter().all(is_close)
    }
}
