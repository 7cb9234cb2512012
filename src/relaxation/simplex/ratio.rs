//! Which variable enters: the ratio test with long steps, which flips variables to their other bound while that is not yet enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Basis, Entry, TOLERANCE};

/// A smaller entry is never a pivot.
const LEAST_PIVOT: f64 = 1e-8;

/// A variable whose reduced cost the step takes towards 0.
#[derive(Clone, Copy)]
struct Candidate {
    variable: u32,
    entry: f64,
    /// The step at which it gets there.
    ratio: f64,
    /// How much of the excess flipping it takes away.
    relief: f64,
}

impl Candidate {
    /// The step at which it is wrong by the tolerance (Harris).
    fn loose_ratio(self) -> f64 {
        self.ratio + TOLERANCE / self.entry.abs()
    }
}

#[derive(Default)]
pub(super) struct RatioTest {
    candidates: Vec<Candidate>,
    passed: Vec<Candidate>,
    /// The variables that the last test wants at their other bound.
    pub flipped: Vec<usize>,
}

impl RatioTest {
    /// The variable that enters, and its entry in the `row`. `None` if all together cannot take away the `excess`.
    pub fn run(
        &mut self,
        row: &[Entry],
        excess: f64,
        basis: &Basis,
        bounds: &[[f64; 2]],
    ) -> Option<(usize, f64)> {
        let (sign, mut excess) = (excess.signum(), excess.abs() - TOLERANCE);
        // No step goes past a variable that takes away all of the excess.
        let mut longest = f64::INFINITY;
        self.candidates.clear();
        for &(variable, entry) in row {
            let direction = basis.directions[variable as usize];
            let (size, cost) =
                (sign * direction * entry, direction * basis.reduced[variable as usize]);
            if (size > LEAST_PIVOT) & (cost <= longest * size) {
                let [min, max] = bounds[variable as usize];
                let ratio = if cost > 0.0 { cost / size } else { 0.0 };
                let candidate = Candidate { variable, entry, ratio, relief: size * (max - min) };
                if candidate.relief >= excess {
                    longest = longest.min(candidate.loose_ratio());
                }
                self.candidates.push(candidate);
            }
        }
        self.candidates.retain(|candidate| candidate.ratio <= longest);
        // The bits of numbers that are not negative are in the same order as they.
        let keys =
            self.candidates.iter().zip(0..).map(|(it, at)| Reverse((it.ratio.to_bits(), at)));
        let mut heap: BinaryHeap<Reverse<(u64, u32)>> = keys.collect();
        let mut in_order = std::iter::from_fn(|| Some(self.candidates[heap.pop()?.0.1 as usize]));
        self.passed.clear();
        let mut best = loop {
            let next = in_order.next()?;
            excess -= next.relief;
            if excess <= 0.0 {
                break next;
            }
            self.passed.push(next);
        };
        // Among those that tie within the tolerance, the largest entry is the safest pivot.
        let mut reach = best.loose_ratio();
        for next in in_order {
            if next.ratio > reach {
                break;
            }
            reach = reach.min(next.loose_ratio());
            best = if next.entry.abs() > best.entry.abs() { next } else { best };
        }
        // A shorter step is better than a pivot that is far smaller than others.
        let largest = self.passed.iter().fold(0.0, |most, it| it.entry.abs().max(most)).min(1.0);
        while best.entry.abs() < 0.1 * largest
            && let Some(earlier) = self.passed.pop()
        {
            best = earlier;
        }
        self.flipped.clear();
        self.flipped.extend(self.passed.iter().map(|candidate| candidate.variable as usize));
        Some((best.variable as usize, best.entry))
    }
}
