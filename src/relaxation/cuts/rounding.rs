//! Mixed-integer rounding. Rows are added up in integers, with their slacks; each column is measured from its
//! nearer bound, so that nothing is negative; the sum is divided and rounded; and the slacks are substituted back.
//!
//! The rows are a path, in which each cancels a wide column of those before it.

use super::for_a_while;
use super::implications::Implication;
use crate::constraints::gcd;
use crate::lists::Lists;
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::Row;

/// No row is taken more often than this. With the limit on a row's reach, that keeps all sums within 128 bits.
const MAX_TIMES: i64 = 1 << 44;
/// A path has at most this many rows.
const MAX_PATH: usize = 6;

/// What is never negative.
#[derive(Clone, Copy)]
enum Gap {
    /// How far a column is above its minimum, or below its maximum.
    Above(u32),
    Below(u32),
    /// That of a row in the simplex, or of an implication for a column.
    Slack(usize),
    Implied(u32, Implication),
}

#[derive(Clone, Copy)]
struct Term {
    gap: Gap,
    factor: i128,
    value: f64,
}

/// `Σ terms = limit`.
struct Equation {
    terms: Vec<Term>,
    limit: i128,
}

impl Equation {
    /// The sum of multiples of rows in the simplex. A wide column is measured from an implied bound, if that is nearer than its own.
    fn new(rows: &[(usize, i64)], implied: &Lists<Implication>, lp: &mut Lp) -> Self {
        let mut terms = Vec::new();
        for &(at, times) in rows {
            let row = &lp.active[at].row;
            lp.sum.add_row(row, times);
            let value = lp.simplex.value(lp.open.len() + at);
            terms.extend((!row.is_equation).then_some(Term {
                gap: Gap::Slack(at),
                factor: times.into(),
                value,
            }));
        }
        let mut wide = Vec::from_iter(lp.sum.terms().filter(|it| it.1 != 0 && !lp.is_flag(it.0)));
        wide.sort_unstable();
        wide.dedup();
        for (column, factor) in wide {
            let slack = |it: &&Implication| it.slack(column, lp).abs();
            let bounds = implied.get(column).iter();
            if let Some(bound) = bounds.min_by(|a, b| slack(a).total_cmp(&slack(b)))
                && slack(&bound) < lp.distance(column) - EPSILON
                && factor.abs() <= MAX_TIMES.into()
            {
                let (row, value) = (bound.row(column, lp), bound.slack(column, lp));
                let times = -factor as i64 * row.terms[0].1;
                lp.sum.add_row(&row, times);
                terms.push(Term { gap: Gap::Implied(column, *bound), factor: times.into(), value });
            }
        }
        let (columns, mut limit) = lp.sum.take();
        for (column, factor) in columns {
            let ([min, max], value) = (lp.root[column as usize], lp.values[column as usize]);
            let is_high = 2.0 * value > (min + max) as f64;
            limit -= factor * i128::from(if is_high { max } else { min });
            terms.extend((min < max).then_some(match is_high {
                true => {
                    Term { gap: Gap::Below(column), factor: -factor, value: max as f64 - value }
                }
                false => Term { gap: Gap::Above(column), factor, value: value - min as f64 },
            }));
        }
        lp.sum.work += 4 * terms.len();
        Self { terms, limit }
    }

    fn negate(&mut self) {
        self.terms.iter_mut().for_each(|term| term.factor = -term.factor);
        self.limit = -self.limit;
    }

    /// The divisor that looks best, and the depth of its cut among the terms that are not 0.
    fn best_divisor(&self, lp: &mut Lp) -> Option<(f64, i128)> {
        let busy: Vec<&Term> = self.terms.iter().filter(|term| term.value > EPSILON).collect();
        let numbers: Vec<(f64, f64)> = busy.iter().map(|it| (it.factor as f64, it.value)).collect();
        let columns = busy.iter().filter(|term| matches!(term.gap, Gap::Above(_) | Gap::Below(_)));
        let mut divisors: Vec<i128> = columns.map(|term| term.factor.abs()).collect();
        divisors.sort_unstable_by_key(|&divisor| -divisor);
        divisors.dedup();
        divisors.truncate(8);
        lp.sum.work += 2 * (divisors.len() + 3) * numbers.len() + self.terms.len();
        let deepest = |divisors: &[i128]| {
            let depths =
                divisors.iter().filter_map(|&it| Some((depth(&numbers, self.limit, it)?, it)));
            depths.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (_, best) = deepest(&divisors)?;
        deepest(&[8, 4, 2, 1].map(|parts| (best + parts - 1) / parts))
    }

    /// Rounds it by a divisor, into a cut.
    fn round(&self, divisor: i128, lp: &mut Lp) -> Option<Row> {
        let rest = self.limit.rem_euclid(divisor);
        let round = |number: i128| {
            let quotient = number.div_euclid(divisor);
            quotient * (divisor - rest) + (number - quotient * divisor - rest).max(0)
        };
        lp.sum.limit += round(self.limit);
        for &Term { gap, factor, .. } in &self.terms {
            let factor = round(factor);
            match gap {
                _ if factor == 0 => {}
                Gap::Above(column) => {
                    lp.sum.add_term(column, factor);
                    lp.sum.limit += factor * i128::from(lp.root[column as usize][0]);
                }
                Gap::Below(column) => {
                    lp.sum.add_term(column, -factor);
                    lp.sum.limit -= factor * i128::from(lp.root[column as usize][1]);
                }
                // Rounding makes no factor larger.
                Gap::Slack(at) => lp.sum.add_row(&lp.active[at].row, -factor as i64),
                Gap::Implied(column, bound) => {
                    lp.sum.add_row(&bound.row(column, lp), -factor as i64)
                }
            }
        }
        lp.sum.work += 6 * self.terms.len();
        lp.sum.take_cut(&lp.root, &lp.values)
    }
}

/// The depth of the rounded equation, from the factors and values of its terms. `None` if it is not broken.
fn depth(terms: &[(f64, f64)], limit: i128, divisor: i128) -> Option<f64> {
    let (whole, divisor) = (limit.div_euclid(divisor) as f64, divisor as f64);
    let rest = Some(limit as f64 / divisor - whole).filter(|rest| (0.001..0.999).contains(rest))?;
    let (mut breach, mut squares) = (-whole, 0.0);
    for &(factor, value) in terms {
        let whole = (factor / divisor).floor();
        let rounded = whole + (factor / divisor - whole - rest).max(0.0) / (1.0 - rest);
        (breach, squares) = (breach + rounded * value, squares + rounded * rounded);
    }
    (breach > 10.0 * EPSILON).then(|| breach / squares.sqrt())
}

/// A cut from each row that is tight or nearly so, or else from a path that starts there.
pub(super) fn separate(implied: &Lists<Implication>, lp: &mut Lp, cuts: &mut Vec<Row>) {
    let is_tight = |&at: &usize| {
        let pooled = &lp.active[at];
        !pooled.is_cut && lp.simplex.value(lp.open.len() + at) < 0.1 * pooled.row.norm()
    };
    let tight: Vec<usize> = (0..lp.active.len()).filter(is_tight).collect();
    let entries =
        |&at: &usize| lp.active[at].row.terms.iter().map(move |it| (it.0 as usize, (at, it.1)));
    let wide = tight.iter().flat_map(entries).filter(|entry| !lp.is_flag(entry.0 as u32));
    let users: Lists<(usize, i64)> = Lists::grouped(lp.root.len(), wide);
    for_a_while(tight.iter().copied(), lp, |start, lp| {
        let mut path = vec![(start, 1)];
        loop {
            let mut equation = Equation::new(&path, implied, lp);
            let count = cuts.len();
            for _ in 0..2 {
                if let Some((_, divisor)) = equation.best_divisor(lp) {
                    cuts.extend(equation.round(divisor, lp));
                }
                equation.negate();
            }
            if cuts.len() > count
                || path.len() == MAX_PATH
                || extend(&mut path, &equation, &users, lp).is_none()
            {
                break;
            }
        }
    });
}

/// Adds to a path a row that cancels the wide column that is furthest from its bounds.
fn extend(
    path: &mut Vec<(usize, i64)>,
    equation: &Equation,
    users: &Lists<(usize, i64)>,
    lp: &Lp,
) -> Option<()> {
    let next = |term: &Term| {
        let (column, factor) = match term.gap {
            Gap::Above(column) => (column, term.factor),
            Gap::Below(column) => (column, -term.factor),
            _ => return None,
        };
        let fresh =
            users.get(column).iter().filter(|user| path.iter().all(|step| step.0 != user.0));
        let cost = |user: &&(usize, i64)| {
            let row = &lp.active[user.0].row;
            (!row.is_equation, row.terms.len())
        };
        Some((term.value, factor, *fresh.min_by_key(cost)?))
    };
    let candidates = equation.terms.iter().filter(|term| term.value > EPSILON).filter_map(next);
    let (_, factor, (row, own)) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let common = gcd(factor.abs(), own.abs().into());
    let fit =
        |times: i128| i64::try_from(times).ok().filter(|times| times.abs() <= MAX_TIMES >> 14);
    for step in path.iter_mut() {
        step.1 = fit(i128::from(step.1) * i128::from(own) / common)?;
    }
    path.push((row, fit(-factor / common)?));
    Some(())
}
