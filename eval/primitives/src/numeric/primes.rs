//! Finding primes, testing for them, and factoring.

use std::ops::ControlFlow;

use burin_array::Context;
use burin_eval_core::{Result, bail};
use dashu::base::{BitTest, Gcd, SquareRoot};
use dashu::integer::UBig;
use dashu::integer::fast_div::ConstDivisor;

/// The sieve stops here, after some minutes.
pub const SIEVE_LIMIT: u64 = 100_000_000_000;

/// The odd numbers in a segment of the sieve, which fits the second cache.
const SEGMENT: u64 = 1 << 18;

/// As bases for Miller and Rabin's test, these are enough for any number of 81 bits.
const SMALL: [u8; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// The most bases that a number needs, by its length in bits.
const BASES: [(usize, usize); 4] = [(20, 2), (31, 4), (48, 7), (81, 13)];

/// A larger number gets this many more, and a composite passes each with a chance under a quarter.
const RANDOM_BASES: usize = 24;

/// Gives each prime in turn, until told to stop.
pub fn each(cx: &Context, mut visit: impl FnMut(u64) -> ControlFlow<()>) -> Result<()> {
    if visit(2).is_break() {
        return Ok(());
    }
    let (mut sievers, mut is_prime, mut start) = (Vec::<u64>::new(), Vec::new(), 3);
    while start < SIEVE_LIMIT {
        cx.interrupt.check()?;
        // A segment ends before the square of its start, so the primes that sieve it are known.
        let len = start.min(SEGMENT);
        is_prime.clear();
        is_prime.resize(len as usize, true);
        for &prime in sievers.iter().take_while(|&&prime| prime * prime < start + 2 * len) {
            let multiple = prime * (start.div_ceil(prime) | 1);
            is_prime
                .iter_mut()
                .skip(((multiple - start) / 2) as usize)
                .step_by(prime as usize)
                .for_each(|it| *it = false);
        }
        for prime in (start..).step_by(2).zip(&is_prime).filter_map(|(number, is_prime)| is_prime.then_some(number)) {
            if visit(prime).is_break() {
                return Ok(());
            }
            sievers.extend((prime <= SIEVE_LIMIT / prime).then_some(prime));
        }
        start += 2 * len;
    }
    beyond_the_sieve()
}

pub fn beyond_the_sieve<T>() -> Result<T> {
    bail!(Limit, "primes are counted only up to {SIEVE_LIMIT}")
}

pub fn is_prime(cx: &Context, n: &UBig) -> Result<bool> {
    if let Some(&small) = SMALL.iter().find(|&&small| n % small == 0) {
        return Ok(*n == UBig::from(small));
    }
    if *n < UBig::from(43u16 * 43) {
        return Ok(*n > UBig::ONE);
    }
    let needed = BASES.into_iter().find(|&(bits, _)| n.bit_len() <= bits).map(|(_, bases)| bases);
    let mut rng = fastrand::Rng::with_seed(n % u64::MAX);
    let bases = SMALL.into_iter().map(u64::from).chain(std::iter::repeat_with(|| rng.u64(43..)));
    let (ring, below) = (ConstDivisor::new(n.clone()), n - 1u8);
    let (one, minus_one, twos) = (ring.reduce(1u8), ring.reduce(below.clone()), below.trailing_zeros().unwrap_or(0));
    for base in bases.take(needed.unwrap_or(SMALL.len() + RANDOM_BASES)) {
        // The power is raised bit by bit, so that a huge one can be interrupted.
        let (base, mut power, mut passes) = (ring.reduce(base), one.clone(), false);
        for bit in (1..below.bit_len()).rev() {
            cx.interrupt.check()?;
            power = if below.bit(bit) { power.sqr() * &base } else { power.sqr() };
            passes |= bit <= twos && power == minus_one || bit == twos && power == one;
        }
        if !passes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The prime factors of a positive number, in order.
pub fn factors(cx: &Context, mut n: UBig) -> Result<Vec<UBig>> {
    let mut found = Vec::new();
    for divisor in [2].into_iter().chain((3..1000u32).step_by(2)) {
        if n < UBig::from(divisor * divisor) {
            break;
        }
        while &n % divisor == 0 {
            cx.interrupt.check()?;
            n /= divisor;
            found.push(divisor.into());
        }
    }
    let mut rest = vec![n];
    while let Some(n) = rest.pop() {
        if is_prime(cx, &n)? {
            found.push(n);
        } else if n > UBig::ONE {
            let factor = split(cx, &n)?;
            rest.extend([n / &factor, factor]);
        }
    }
    found.sort();
    Ok(found)
}

/// A proper factor of an odd composite, by Pollard's rho with Brent's search for a cycle.
fn split(cx: &Context, n: &UBig) -> Result<UBig> {
    let root = n.sqrt();
    if root.sqr() == *n {
        return Ok(root);
    }
    let (ring, mut shift, mut batch) = (ConstDivisor::new(n.clone()), 1u64, 64u64);
    loop {
        let (mut runner, mut product, add) = (ring.reduce(2u8), ring.reduce(1u8), ring.reduce(shift));
        let mut marker = runner.clone();
        for step in 1u64.. {
            cx.interrupt.check()?;
            runner = runner.sqr() + &add;
            product *= &runner - &marker;
            if step % batch == 0 {
                match product.residue().gcd(n) {
                    factor if factor == *n => break,
                    factor if factor > UBig::ONE => return Ok(factor),
                    _ => {}
                }
            }
            if step.is_power_of_two() {
                marker = runner.clone();
            }
        }
        // Every factor appeared in one batch.
        (shift, batch) = (shift + 1, batch.div_ceil(4));
    }
}
