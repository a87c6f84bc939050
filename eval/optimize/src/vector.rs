//! Arithmetic on points and directions.

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The Euclidean length, even where its square is out of range.
pub fn norm(a: &[f64]) -> f64 {
    let square = dot(a, a);
    if square.is_normal() { square.sqrt() } else { a.iter().fold(0.0, |length, &it| it.hypot(length)) }
}

pub fn scaled(factor: f64, a: &[f64]) -> Vec<f64> {
    a.iter().map(|it| factor * it).collect()
}

/// The point that is `distance` times `direction` away.
pub fn moved(from: &[f64], distance: f64, direction: &[f64]) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, step)| from + distance * step).collect()
}

pub fn advance(point: &mut [f64], distance: f64, direction: &[f64]) {
    point.iter_mut().zip(direction).for_each(|(at, step)| *at += distance * step);
}

pub fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    moved(a, -1.0, b)
}
