//! Showing that linear rows have no solution in integers, by eliminating their unknowns (Pugh's Omega test, without its dark shadows).
//!
//! Equations go first, by Euclid's algorithm, and then inequalities, by Fourier and Motzkin's.
//! A row whose numbers would overflow is dropped, which can only hide a contradiction.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::engine::Fail;

/// Unknowns in increasing order, each with a factor that is not 0.
type Terms = Vec<(usize, i128)>;

/// Says that its terms and its constant add up to 0, or to at most 0.
#[derive(Clone)]
pub(super) struct Row {
    terms: Terms,
    constant: i128,
    is_equation: bool,
}

impl Row {
    /// The terms may be in any order. `None` if a number is too large.
    pub fn new(mut given: Terms, constant: i128, is_equation: bool) -> Option<Self> {
        given.sort_by_key(|term| term.0);
        let mut terms = Terms::with_capacity(given.len());
        for same in given.chunk_by(|a, b| a.0 == b.0) {
            let factor = same.iter().try_fold(0_i128, |sum, term| sum.checked_add(term.1))?;
            terms.extend((factor != 0).then_some((same[0].0, factor)));
        }
        let mut numbers = terms.iter().map(|term| term.1).chain([constant]);
        numbers.all(|number| number != i128::MIN).then_some(Self { terms, constant, is_equation })
    }

    pub fn unknown(unknown: usize) -> Self {
        Self { terms: vec![(unknown, 1)], constant: 0, is_equation: false }
    }

    pub fn unknowns(&self) -> impl Iterator<Item = usize> + '_ {
        self.terms.iter().map(|term| term.0)
    }

    /// This row and a multiple of another.
    pub fn plus(&self, times: i128, other: &Self) -> Option<Self> {
        self.combined(1, times, other)
    }

    fn combined(&self, own: i128, times: i128, other: &Self) -> Option<Self> {
        let (mut terms, mut constant) = (Terms::new(), 0_i128);
        for (scale, row) in [(own, self), (times, other)] {
            for &(unknown, factor) in &row.terms {
                terms.push((unknown, factor.checked_mul(scale)?));
            }
            constant = constant.checked_add(row.constant.checked_mul(scale)?)?;
        }
        Self::new(terms, constant, self.is_equation)
    }

    fn factor(&self, unknown: usize) -> i128 {
        self.terms.binary_search_by_key(&unknown, |term| term.0).map_or(0, |at| self.terms[at].1)
    }

    /// Divides it by the common divisor of its factors. `None` if it always holds.
    fn reduced(mut self) -> Result<Option<Self>, Fail> {
        let divisor = self.terms.iter().fold(0, |divisor, term| term.1.gcd(&divisor));
        if self.is_equation && !Integer::is_multiple_of(&self.constant, &divisor) {
            return Err(Fail);
        } else if divisor == 0 {
            return if self.constant > 0 { Err(Fail) } else { Ok(None) };
        }
        self.terms.iter_mut().for_each(|term| term.1 /= divisor);
        self.constant = Integer::div_ceil(&self.constant, &divisor);
        Ok(Some(self))
    }
}

/// Whether some rows and perhaps one more are shown to have no solution before the `steps` run out.
pub(super) fn has_no_solution(rows: &[Row], more: Option<&Row>, steps: &mut usize) -> bool {
    if *steps == 0 {
        return false;
    }
    let mut system = System { steps: *steps, ..System::default() };
    let added = rows.iter().chain(more).try_for_each(|row| system.add(Some(row.clone())));
    let result = added.and_then(|()| system.solve_equations()).and_then(|()| system.project());
    *steps = system.steps;
    result.is_err()
}

#[derive(Default)]
struct System {
    /// Those that are used up leave a gap.
    rows: Vec<Option<Row>>,
    /// The positions of the rows that name each unknown, and of the strongest inequality on some terms.
    uses: FxHashMap<usize, Vec<usize>>,
    strongest: FxHashMap<Terms, usize>,
    steps: usize,
}

impl System {
    fn add(&mut self, row: Option<Row>) -> Result<(), Fail> {
        self.steps = self.steps.saturating_sub(1 + row.as_ref().map_or(0, |row| row.terms.len()));
        let Some(row) = row.map(Row::reduced).transpose()?.flatten() else { return Ok(()) };
        if !row.is_equation {
            let rival = self.strongest.get(&row.terms).and_then(|&at| self.rows[at].as_mut());
            if let Some(rival) = rival {
                rival.constant = rival.constant.max(row.constant);
                return Ok(());
            }
            self.strongest.insert(row.terms.clone(), self.rows.len());
        }
        row.unknowns()
            .for_each(|unknown| self.uses.entry(unknown).or_default().push(self.rows.len()));
        self.rows.push(Some(row));
        Ok(())
    }

    /// Takes out the rows that name an unknown.
    fn take(&mut self, unknown: usize) -> Vec<Row> {
        let uses = self.uses.remove(&unknown).unwrap_or_default();
        uses.into_iter().filter_map(|at| self.rows[at].take()).collect()
    }

    /// Shifts the unknown with an equation's smallest factor by the others, which leaves them their remainders.
    /// Once that factor is 1, the equation gives the unknown's value.
    fn solve_equations(&mut self) -> Result<(), Fail> {
        let mut at = 0;
        while at < self.rows.len() && self.steps > 0 {
            let Some(equation) = self.rows[at].clone().filter(|row| row.is_equation) else {
                at += 1;
                continue;
            };
            let least = equation.terms.iter().min_by_key(|term| term.1.abs());
            let &(unknown, factor) = least.expect("a row without terms is not kept");
            let is_unit = factor.abs() == 1;
            let others = equation.terms.iter().filter(|term| is_unit || term.0 != unknown);
            let terms = others.map(|&(other, own)| (other, own / factor)).collect();
            let shift = Row::new(terms, equation.constant / factor, false);
            for row in self.take(unknown) {
                self.add(shift.as_ref().and_then(|shift| row.plus(-row.factor(unknown), shift)))?;
            }
        }
        Ok(())
    }

    /// Replaces the inequalities on each unknown by the sums in which it cancels. The least used go first.
    fn project(&mut self) -> Result<(), Fail> {
        let mut order =
            Vec::from_iter(self.uses.iter().map(|(&unknown, uses)| (uses.len(), unknown)));
        order.sort_unstable();
        for (_, unknown) in order {
            let (upper, lower): (Vec<Row>, Vec<Row>) =
                self.take(unknown).into_iter().partition(|row| row.factor(unknown) > 0);
            for (upper, lower) in upper.iter().flat_map(|a| lower.iter().map(move |b| (a, b))) {
                // Any equation that is left has outlasted the steps.
                if self.steps == 0 {
                    return Ok(());
                }
                self.add(upper.combined(-lower.factor(unknown), upper.factor(unknown), lower))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus as Random;

    use super::*;

    #[test]
    fn only_rows_without_a_solution_are_refuted() {
        let (mut random, mut unsolvable, mut refuted) = (Random::seed_from_u64(0), 0, 0);
        for round in 0..4000 {
            let scale = if round % 8 == 0 { 1 << 61 } else { 1 };
            let mut rows = Vec::new();
            for _ in 0..random.random_range(1..5) {
                let mut number = || random.random_range(-6..=6) * scale + random.random_range(0..2);
                let (terms, constant) =
                    ((0..3).map(|unknown| (unknown, number())).collect(), number());
                rows.extend(Row::new(terms, constant, random.random_ratio(1, 3)));
            }
            for (unknown, sign) in (0..3).flat_map(|unknown| [(unknown, 1), (unknown, -1)]) {
                rows.extend(Row::new(vec![(unknown, sign)], -3, false));
            }
            let holds = |row: &Row, point: i128| {
                let term =
                    |&(at, factor): &(usize, i128)| factor * (point / [1, 7, 49][at] % 7 - 3);
                let sum = row.constant + row.terms.iter().map(term).sum::<i128>();
                sum == 0 || sum < 0 && !row.is_equation
            };
            let is_solvable = (0..343).any(|point| rows.iter().all(|row| holds(row, point)));
            let is_refuted =
                has_no_solution(&rows, None, &mut [10_000, 60][usize::from(round % 16 == 1)]);
            assert!(!(is_solvable && is_refuted), "{round}");
            unsolvable += u32::from(!is_solvable);
            refuted += u32::from(is_refuted);
        }
        assert!(4 * refuted > 3 * unsolvable, "{refuted} of {unsolvable}");
    }
}
