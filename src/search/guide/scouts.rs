//! Free searches that list a subtree for a guide: one that learns, and a plain one if the guided search is not free itself.

use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::model::Model;
use crate::search::{Payoff, Search, Strategy, Trees, odds};

/// What a search has spent and found so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub payoff: Payoff,
    pub work: u64,
    pub found: u64,
}

impl Record {
    /// Its solutions for each unit of work. The next is taken to be close.
    fn rate(self) -> f64 {
        (self.found + 1) as f64 / self.work.max(1) as f64
    }
}

/// How far the scouts have come with their subtree.
pub(super) enum Survey {
    Paused,
    /// By the budget, after which they must start again.
    Stopped,
    TooMany,
    /// The values of the shown variables in each solution.
    Complete(Vec<Box<[i64]>>),
}

pub(super) struct Scouts {
    model: Model,
    shown: Vec<IntVar>,
    subtree: Vec<Literal>,
    /// The plain one comes first.
    members: Vec<Scout>,
}

struct Scout {
    strategy: Strategy,
    /// It is made when it is first given work.
    search: Option<Search>,
    /// Its solutions in the subtree, once it has entered that.
    solutions: Option<Vec<Box<[i64]>>>,
    record: Record,
    /// The work that it is owed.
    credit: f64,
}

impl Scouts {
    pub fn new(model: &Model, strategies: &[Strategy]) -> Self {
        let scout = |strategy: &Strategy| Scout {
            strategy: strategy.clone(),
            search: None,
            solutions: None,
            record: Record::default(),
            credit: 0.0,
        };
        Self {
            shown: model.projection.clone().unwrap_or_else(|| model.vars().collect()),
            model: model.clone(),
            subtree: Vec::new(),
            members: strategies.iter().map(scout).collect(),
        }
    }

    pub fn shown(&self) -> &[IntVar] {
        &self.shown
    }

    /// Sends them to another subtree. What was learnt is kept.
    pub fn start(&mut self, subtree: &[Literal]) {
        self.subtree = subtree.to_vec();
        for scout in &mut self.members {
            scout.solutions = None;
        }
    }

    /// Gives each its share of the `work` that the `guided` search has spent in vain. They keep at most `most` solutions.
    pub fn survey(
        &mut self,
        guided: Record,
        work: u64,
        most: usize,
        budget: &mut Budget,
    ) -> Survey {
        let tuning = budget.tuning();
        let (mut plain, mut share) = (guided, 1.0);
        for scout in &mut self.members {
            if scout.strategy.learns {
                let (own, trees) = (scout.record, Trees::Free(self.model.vars().len()));
                share *= odds(
                    (plain.payoff, plain.work),
                    (own.payoff, own.work),
                    trees,
                    &tuning.portfolio,
                );
            } else {
                // All must find the same solutions, so the one that finds them faster is likely to end sooner.
                // An order that the model states is given the benefit of the doubt.
                let bias = tuning.search.scout_bias;
                let needed = if self.model.branchings.is_empty() { 1.0 / bias } else { bias };
                let is_ahead = scout.record.rate() > needed * guided.rate();
                (plain, share) = (scout.record, if is_ahead { 2.0 * bias } else { 0.5 / bias });
            }
            scout.credit += share * work as f64;
            if scout.credit <= 0.0 {
                continue;
            }
            let start = budget.work();
            let survey = scout.survey(&self.model, &self.subtree, &self.shown, most, budget);
            scout.record.work += budget.work() - start;
            scout.credit = (scout.credit - (budget.work() - start) as f64).min(0.0);
            if !matches!(survey, Survey::Paused) {
                return survey;
            }
        }
        Survey::Paused
    }
}

impl Scout {
    fn survey(
        &mut self,
        model: &Model,
        subtree: &[Literal],
        shown: &[IntVar],
        most: usize,
        budget: &mut Budget,
    ) -> Survey {
        let until = budget.work().saturating_add(self.credit as u64);
        if self.search.is_none() {
            // A search that is stopped at its root looks refuted. One that is refused has no more turns.
            match Search::new(model, &self.strategy, budget) {
                _ if budget.stop().is_some() => return Survey::Stopped,
                Ok(search) => self.search = Some(search),
                Err(_) => self.credit = f64::NEG_INFINITY,
            }
        }
        let Some(search) = &mut self.search else { return Survey::Paused };
        let solutions = self.solutions.get_or_insert_with(|| {
            search.enter([subtree], budget);
            Vec::new()
        });
        while solutions.len() <= most && search.next_until(until, budget) {
            solutions.push(shown.iter().map(|&var| search.domains().min(var)).collect());
            self.record.found += 1;
        }
        self.record.payoff = search.payoff;
        if budget.stop().is_some() {
            Survey::Stopped
        } else if solutions.len() > most {
            Survey::TooMany
        } else if search.is_done() {
            Survey::Complete(std::mem::take(solutions))
        } else {
            Survey::Paused
        }
    }
}
