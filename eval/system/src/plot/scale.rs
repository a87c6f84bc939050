//! Scales: the range that an axis covers, where its ticks fall, and how their numbers are written.

use burin_eval_core::{Result, bail};

use crate::csv::Numerals;

/// The most ticks that a program can ask for.
const MAX_TICKS: usize = 1000;

/// The least and the greatest of some numbers. With none, `least` is above `most`.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub least: f64,
    pub most: f64,
}

impl Extent {
    /// The largest size that leaves room for margins and differences.
    pub const LARGEST: f64 = f64::MAX / 8.0;

    /// NaN is left out.
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { least: f64::INFINITY, most: f64::NEG_INFINITY };
        numbers.into_iter().fold(empty, |all, it| all.join(Self { least: it, most: it }))
    }

    pub fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    /// Wider at both ends, by a distance that is in powers of ten on a log scale.
    pub fn widened(self, by: f64, is_log: bool) -> Self {
        match is_log {
            true => Self { least: self.least / 10f64.powf(by), most: self.most * 10f64.powf(by) },
            false => Self { least: self.least - by, most: self.most + by },
        }
    }

    /// How far along a number is, from 0 to 1.
    pub fn share(self, number: f64) -> f64 {
        if self.least < self.most { (number - self.least) / (self.most - self.least) } else { 0.5 }
    }
}

#[derive(PartialEq)]
pub(super) enum Ticks {
    Automatic,
    /// Automatic, but only at whole numbers.
    Whole,
    About(usize),
    /// A label for each position from 0.
    Categories(Vec<String>),
    At(Vec<(f64, String)>),
}

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// In powers of ten on a log scale.
    span: Extent,
    is_log: bool,
}

impl Scale {
    /// A scale that covers the extent, with these shares of its length to spare below and above.
    pub fn new(extent: Extent, is_log: bool, [below, above]: [f64; 2]) -> Result<Self> {
        if is_log && extent.least <= 0.0 {
            bail!(Domain, "a log scale needs numbers above 0, but this one would reach {}", written(extent.least));
        }
        let Extent { least, most } = match is_log {
            _ if extent.is_empty() => Extent::of([0.0, 1.0]),
            true => Extent::of([extent.least.log10(), extent.most.min(Extent::LARGEST).log10()]),
            false => extent,
        };
        let length = most - least;
        let span = match length > least.abs().max(most.abs()) * 1e-13 && length > 1e-300 {
            true => Extent { least: least - below * length, most: most + above * length },
            false => Extent { least, most }
                .widened(if least.abs() > 1e-280 && !is_log { least.abs() / 2.0 } else { 1.0 }, false),
        };
        Ok(Self { span, is_log })
    }

    /// How far along the axis a number is, from 0 to 1.
    pub fn share(self, number: f64) -> f64 {
        self.span.share(if self.is_log { number.log10() } else { number })
    }

    /// The share of the axis that a distance takes, in powers of ten on a log scale.
    pub fn length(self, distance: f64) -> f64 {
        distance / (self.span.most - self.span.least)
    }

    /// Where each tick is along the axis, and its label. `room` is about how many would fit.
    pub fn ticks(self, ticks: &Ticks, room: usize) -> Vec<(f64, String)> {
        let all = match ticks {
            Ticks::Automatic => self.round_numbers(room.max(2), 0.0),
            Ticks::Whole => self.round_numbers(room.max(2), 1.0),
            Ticks::About(0) => Vec::new(),
            Ticks::About(count) => self.round_numbers(MAX_TICKS.min(*count), 0.0),
            Ticks::Categories(labels) => labels.iter().enumerate().map(|(at, it)| (at as f64, it.clone())).collect(),
            Ticks::At(ticks) => ticks.clone(),
        };
        let placed = all.into_iter().map(|(number, label)| (self.share(number), label));
        placed.filter(|(share, _)| (-1e-9..=1.0 + 1e-9).contains(share)).collect()
    }

    /// About `count` numbers that are easy to read, at least `finest` apart.
    fn round_numbers(self, count: usize, finest: f64) -> Vec<(f64, String)> {
        let Extent { least, most } = self.span;
        if !self.is_log {
            return evenly(self.span, count, finest);
        } else if most - least < 1.0 {
            return evenly(Extent::of([10f64.powf(least), 10f64.powf(most)]), count, finest);
        }
        let every = ((most - least) / count as f64).ceil() as i32;
        let digits: &[_] = if 3.0 * (most - least) <= count as f64 + 1.0 { &[1, 2, 5] } else { &[1] };
        let powers = (least.floor() as i32..=most.ceil() as i32).filter(|power| power % every == 0);
        let numbers = powers.flat_map(|power| digits.iter().map(move |&digit| f64::from(digit) * 10f64.powi(power)));
        numbers.map(|number| (number, written(number))).collect()
    }
}

/// Multiples of 1, 2 or 5 times a power of ten, all written with the same number of places.
fn evenly(span: Extent, count: usize, finest: f64) -> Vec<(f64, String)> {
    let ideal = ((span.most - span.least) / count as f64).max(finest);
    let power = 10f64.powf(ideal.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|it| ideal <= it * power * 1.3).unwrap_or(10.0);
    let (largest, order) = (span.least.abs().max(span.most.abs()), (step.log10() + 1e-9).floor());
    let label = |number: f64| match number {
        0.0 if order >= 0.0 || largest < 1e-4 => "0".into(),
        _ if order >= 0.0 && (1e4..1e10).contains(&largest) => grouped(number),
        _ if (1e-4..1e10).contains(&largest) => format!("{number:.0$}", -order.min(0.0) as usize),
        _ => format!("{number:.0$e}", (largest.log10().floor() - order).max(0.0) as usize),
    };
    let multiples = (span.least / step - 1e-9).ceil() as i64..=(span.most / step + 1e-9).floor() as i64;
    multiples.take(2 * MAX_TICKS).map(|it| it as f64 * step).map(|it| (it, label(it).replace('-', "−"))).collect()
}

/// A number to at most six figures, or to its last whole digit.
pub(super) fn written(number: f64) -> String {
    let rounded = format!("{number:.5e}").parse().unwrap_or(number);
    let text = match number.abs() {
        1e5..1e10 => grouped(number),
        0.0 | 1e-4..1e5 => format!("{}", rounded + 0.0),
        _ => format!("{rounded:e}"),
    };
    text.replace('-', "−")
}

/// A whole number, with commas between its thousands.
fn grouped(number: f64) -> String {
    Numerals { decimal: '.', thousands: Some(',') }.respell(format!("{number:.0}"))
}
