//! Cuts: rows that every solution satisfies, and that the program's solution breaks.
//!
//! Each is made in integers from the root's bounds, and so holds at every node. Floating point only chooses among them.

mod cliques;
mod covers;
mod energy;
mod implications;
mod rounding;
mod subtours;

use self::implications::Prober;
use super::lp::Lp;
use super::program::{Column, Row, Structures};
use super::{Effort, Settings, Step};
use crate::budget::Budget;
use crate::engine::{Domains, Engine, Lemma};
use crate::parts::Part;

/// A cut must move the solution at least this far.
const LEAST_DEPTH: f64 = 1e-4;
/// A smaller rise of the objective may be due to the perturbation of the costs.
const LEAST_GAIN: f64 = 0.02;

pub(super) struct Cutter {
    structures: Structures,
    prober: Prober,
    settings: Settings,
    /// The levels that count as the root.
    assumed: usize,
    /// The objective before each round there.
    levels: Vec<f64>,
}

impl Cutter {
    pub fn new(
        structures: Structures,
        columns: &[Column],
        root: &Domains,
        settings: Settings,
    ) -> Self {
        let prober = Prober::new(columns, root.stated());
        Self { structures, prober, settings, assumed: 0, levels: Vec::new() }
    }

    pub fn assume(&mut self, count: usize) {
        self.levels.clear();
        self.assumed = count;
    }

    /// Adds a round of cuts to the program, or finds by probing that the root can be narrowed.
    /// Subtours are cut at every node. The other kinds come after them, at the root, while they gain.
    pub fn separate(&mut self, lp: &mut Lp, engine: &mut Engine, budget: &mut Budget) -> Step {
        let (mut cuts, depth) = (Vec::new(), engine.context.depth());
        if self.settings.parts.has(Part::Subtours) {
            self.structures.tours.iter().for_each(|tour| subtours::separate(tour, lp, &mut cuts));
        }
        if cuts.is_empty() && depth <= self.assumed && self.gains(lp, &engine.context) {
            self.levels.push(lp.objective_level());
            let refuted =
                if depth == 0 { self.prober.probe(lp, engine, budget) } else { Vec::new() };
            if !refuted.is_empty() {
                return Step::Lemma(Lemma::of_facts(refuted.into_iter().map(|literal| !literal)));
            }
            self.separate_at_root(lp, &mut cuts);
        }
        let cuts = select(cuts, lp);
        if lp.add_cuts(cuts) { Step::Again } else { Step::Done }
    }

    fn separate_at_root(&self, lp: &mut Lp, cuts: &mut Vec<Row>) {
        let implied = self.prober.implications(lp);
        for &part in Part::ALL.iter().filter(|&&part| self.settings.parts.has(part)) {
            match part {
                Part::Implications => implications::separate(&implied, lp, cuts),
                Part::Cliques => cliques::separate(&implied, lp, cuts),
                Part::Covers => covers::separate(lp, cuts),
                Part::Rounding => rounding::separate(&implied, lp, cuts),
                Part::Energy => {
                    for_a_while(&self.structures.resources, lp, |it, lp| {
                        energy::separate(it, lp, cuts)
                    });
                }
                _ => {}
            }
        }
    }

    /// Whether the last few rounds have gained enough for another, of what is left of the gap or of what all have gained.
    fn gains(&self, lp: &Lp, domains: &Domains) -> bool {
        let (tuning, rounds) = (lp.tuning, self.levels.len());
        if self.settings.effort == Effort::Dive {
            return rounds < tuning.dive_rounds;
        }
        let Some(earlier) = rounds.checked_sub(tuning.round_window) else { return true };
        let now = lp.objective_level();
        let gap = lp.objective.map_or(0.0, |objective| domains.max(objective.var) as f64 - now);
        let needed = LEAST_GAIN + tuning.round_gain * gap.min(now - self.levels[0]);
        now - self.levels[earlier] > needed && rounds < tuning.rounds
    }
}

/// Visits items, for as long as one kind of cut may take in a round.
fn for_a_while<T>(
    items: impl IntoIterator<Item = T>,
    lp: &mut Lp,
    mut each: impl FnMut(T, &mut Lp),
) {
    let until = lp.work_done() + lp.tuning.cut_work;
    for item in items {
        if lp.work_done() > until {
            break;
        }
        each(item, lp);
    }
}

/// Moves the sum of a program into the cuts, if that says anything.
fn offer(lp: &mut Lp, cuts: &mut Vec<Row>) {
    cuts.extend(lp.sum.take_cut(&lp.root, &lp.values));
}

/// How far a row would move the program's solution.
fn depth(row: &Row, lp: &Lp) -> f64 {
    -row.slack(&lp.values) / row.norm().max(1.0)
}

/// The deepest cuts that point in different directions.
fn select(cuts: Vec<Row>, lp: &mut Lp) -> Vec<Row> {
    let cuts = cuts.into_iter().map(|row| (depth(&row, lp), row));
    let mut cuts: Vec<(f64, Row)> = cuts.filter(|cut| cut.0 > LEAST_DEPTH).collect();
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut chosen, mut direction) = (Vec::<(f64, Row)>::new(), Vec::new());
    for (_, row) in cuts {
        if chosen.len() >= lp.tuning.round_cuts {
            break;
        }
        let norm = row.norm();
        direction.resize(lp.values.len(), 0.0);
        row.terms.iter().for_each(|&(column, factor)| direction[column as usize] = factor as f64);
        let is_parallel = |(own, other): &(f64, Row)| {
            lp.sum.work += other.terms.len() / 3;
            other.limit as f64 - other.slack(&direction) > lp.tuning.parallel * norm * own
        };
        let is_new = !chosen.iter().any(is_parallel);
        row.terms.iter().for_each(|&(column, _)| direction[column as usize] = 0.0);
        chosen.extend(is_new.then_some((norm, row)));
    }
    chosen.into_iter().map(|(_, row)| row).collect()
}
