//! From the multipliers of the simplex to what they prove.
//!
//! Floating point only suggests. The multipliers are rounded to integers, and the rows are added up exactly. That sum
//! follows from the model whatever the multipliers are, so a numerical fault costs pruning, and never a solution.

use super::lp::Lp;
use super::simplex::{Entry, power_of_two};
use crate::engine::{Domains, Lemma, Literal};

/// No multiplier is greater as an integer, and no sum has a greater reach.
const MAX_MULTIPLIER: f64 = (1_u64 << 62) as f64;
const MAX_SUM_REACH: f64 = (1_u128 << 120) as f64;

impl Lp {
    /// Whether the reduced costs look set to narrow a column.
    pub fn may_narrow(&self, domains: &Domains) -> bool {
        let Some(ceiling) = self.ceiling(domains) else { return false };
        let gap = ceiling as f64 - self.level();
        let is_dear = |(variable, &column): (usize, &u32)| {
            let [min, max] = self.bounds[column as usize];
            self.reduced_cost(variable).abs() * (max - min) as f64 > gap
                && self.columns[column as usize].var().is_some()
        };
        gap < 0.0 || self.open.iter().enumerate().any(is_dear)
    }

    /// What the bound on the objective leaves to the columns. With `raises`, also the objective's own minimum.
    pub fn prove_bound(&mut self, domains: &Domains, raises: bool) -> Option<Lemma> {
        let (objective, ceiling) = (self.objective?, self.ceiling(domains)?);
        let multiplier = |row: usize| (row as u32, self.reduced_cost(self.open.len() + row));
        let multipliers: Vec<Entry> = (0..self.active.len()).map(multiplier).collect();
        // The costs have a reach of at most 2^55, and the ceiling is within 2^63.
        let scale = self.scale_for(&multipliers).min((1_u64 << 56) as f64);
        if scale < 1.0 {
            return None;
        }
        self.add_up(&multipliers, scale);
        let scale = scale as i128;
        for &column in &self.open {
            self.sum.add_term(column, scale * i128::from(self.costs[column as usize]));
        }
        self.sum.limit += scale * ceiling;
        let (mut lemma, slack) = self.conclude();
        lemma.premises.push(objective.var.le(domains.max(objective.var)));
        let least = (ceiling - slack.max(0) / scale).saturating_mul(objective.unit);
        let least = least.saturating_add(objective.constant);
        if raises && slack >= 0 && least > domains.min(objective.var).into() {
            lemma.conclusions.push((Some(objective.var.ge(least as i64)), 0));
        }
        (!lemma.conclusions.is_empty()).then_some(lemma)
    }

    /// What the ray of an infeasible program shows.
    pub fn prove_infeasible(&mut self) -> Option<Lemma> {
        let ray = self.simplex.ray();
        self.add_up(&ray, self.scale_for(&ray));
        let (lemma, _) = self.conclude();
        (!lemma.conclusions.is_empty()).then_some(lemma)
    }

    /// The greatest power of two by which the multipliers may be scaled. It is 0 if one is no number.
    fn scale_for(&self, multipliers: &[Entry]) -> f64 {
        let (mut largest, mut reach) = (1e-9, 1.0);
        for &(row, multiplier) in multipliers.iter().filter(|entry| entry.1 != 0.0) {
            largest = multiplier.abs().max(largest);
            reach += multiplier.abs() * self.active[row as usize].reach;
        }
        if reach.is_finite() {
            power_of_two((MAX_MULTIPLIER / largest).min(MAX_SUM_REACH / reach))
        } else {
            0.0
        }
    }

    fn add_up(&mut self, multipliers: &[Entry], scale: f64) {
        for &(row, multiplier) in multipliers {
            let (row, times) = (&self.active[row as usize].row, (multiplier * scale) as i64);
            if times > 0 || times < 0 && row.is_equation {
                self.sum.add_row(row, times);
            }
        }
    }

    /// Propagates the sum. Returns what follows, and how far the sum's minimum is below its limit.
    ///
    /// The premises are the bounds that have raised that minimum since the root, least first. A conclusion does without
    /// the first few, as far as it has room to spare.
    fn conclude(&mut self) -> (Lemma, i128) {
        let (terms, mut slack) = self.sum.take();
        let mut raised: Vec<(i128, Literal)> = Vec::new();
        for &(column, factor) in &terms {
            let (at, side) = (column as usize, usize::from(factor < 0));
            let (end, root_end) = (self.bounds[at][side], self.root[at][side]);
            slack -= factor * i128::from(end);
            if end != root_end {
                let own = self.columns[at];
                let bound = if factor > 0 { own.at_least(end) } else { own.at_most(end) };
                raised.extend(bound.map(|bound| (factor * i128::from(end - root_end), bound)));
            }
        }
        raised.sort_by_key(|&(rise, _)| rise);
        let mut total = 0;
        for (rise, _) in &mut raised {
            total += *rise;
            *rise = total;
        }
        let first_needed = |spare: i128| raised.partition_point(|&(total, _)| total <= spare);
        let narrow = |&(column, factor): &(u32, i128)| {
            let ([min, max], own) = (self.bounds[column as usize], self.columns[column as usize]);
            let room =
                (factor.abs() * i128::from(max - min) > slack).then(|| slack / factor.abs())?;
            let bound = match factor > 0 {
                true => own.at_most(min + room as i64),
                false => own.at_least(max - room as i64),
            };
            Some((Some(bound?), first_needed(factor.abs() * (room + 1) - slack - 1)))
        };
        let conclusions = match slack {
            ..0 => vec![(None, first_needed(-slack - 1))],
            _ => terms.iter().filter_map(narrow).collect(),
        };
        self.sum.work += 3 * terms.len() + 16 * (raised.len() + conclusions.len());
        (Lemma { premises: raised.iter().map(|it| it.1).collect(), conclusions }, slack)
    }
}
