//! Goals in order. Each is the objective of a search in which those before it are held at their values.
//!
//! The *main* search is on the first goal that is not settled. Under a time limit it pauses once it has had its share, and
//! *scouts* improve the later goals from the best solution so far. If they leave time, it goes on. No main search hears of
//! a scout's solutions, so a run that finishes ends as one without a limit does.

use std::time::Instant;

use super::plan::Question;
use super::stream::Stream;
use super::{Progress, Score, Solver};
use crate::budget::{Budget, Stats, Stop};
use crate::error::Error;
use crate::model::Solution;
use crate::presolve::Presolved;

/// A goal gets this share of the time that is left, unless it is the last.
const SHARE: f64 = 2.0 / 3.0;

pub(super) struct Goals<'a> {
    solver: Solver<'a>,
    main: Stage<'a>,
    scout: Option<Stage<'a>>,
    /// The best solution, and its costs.
    best: Option<(Solution, Vec<i64>)>,
    /// Whether the scouts have been through the later goals since the main search improved on that.
    is_scouted: bool,
    /// For each goal, the bound that its last search has given, and the costs of the goals before it under which that holds.
    bounds: Vec<Option<(i64, Vec<i64>)>>,
    /// Whether a goal has been left at its gap.
    has_gap: bool,
    stop: Option<Stop>,
    has_ended: bool,
    /// The effort of the searches that have been dropped.
    spent: Stats,
    began: Instant,
}

/// The search for one goal.
struct Stage<'a> {
    stream: Stream<'a>,
    /// The costs at which the goals before it are held.
    held: Vec<i64>,
    last: Option<Solution>,
    pause: Option<Instant>,
}

impl<'a> Goals<'a> {
    pub fn new(solver: &Solver<'a>) -> Result<Self, Error> {
        let (mut solver, began) = (solver.clone(), Instant::now());
        (solver.options.limits, solver.options.time_limit) = (solver.options.limits(began), None);
        let (stream, model) = (Stream::new(&solver, Question::Solve)?, solver.model);
        // An iterator has no room for an error, so a later goal that is out of range is refused now.
        for goal in model.goals[1..].iter().filter(|goal| goal.view().is_none()) {
            let mut alone = model.clone();
            alone.drop_objective();
            alone.add_goal(goal.clone());
            Presolved::new(&alone, Question::Solve, &[], None, Budget::default())?;
        }
        let mut goals = Self {
            main: Stage { stream, held: Vec::new(), last: None, pause: None },
            scout: None,
            best: None,
            is_scouted: false,
            bounds: vec![None; model.goals.len()],
            has_gap: false,
            stop: None,
            has_ended: false,
            spent: Stats::default(),
            began,
            solver,
        };
        goals.main.pause = goals.pause(0);
        Ok(goals)
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.spent;
        self.scout.iter().chain([&self.main]).for_each(|stage| stats += stage.stream.stats());
        Stats { elapsed: self.began.elapsed(), ..stats }
    }

    pub fn scores(&self) -> Vec<Score> {
        let (mut scores, costs) =
            (Vec::<Score>::new(), self.best.as_ref().map_or(&[][..], |best| &best.1));
        for (at, (goal, bound)) in self.solver.model.goals.iter().zip(&self.bounds).enumerate() {
            let holds = |(_, held): &&(i64, Vec<i64>)| {
                held.iter().zip(costs).all(|(held, cost)| held >= cost)
            };
            let value = costs.get(at).map(|&cost| goal.directed(cost));
            let mut score =
                Score::new(goal, value, bound.as_ref().filter(holds).map(|bound| bound.0));
            score.follows_proofs = scores.last().is_none_or(Score::is_proved);
            scores.push(score);
        }
        scores
    }

    /// When a search for a goal that starts now has had its share of the time.
    fn pause(&self, goal: usize) -> Option<Instant> {
        let (now, is_last) = (Instant::now(), goal + 1 == self.bounds.len());
        let deadline = self.solver.options.limits.deadline.filter(|_| !is_last)?;
        Some(now + deadline.saturating_duration_since(now).mul_f64(SHARE))
    }

    /// The search for a goal, from a solution. If it cannot be made, the whole search ends.
    fn stage(&mut self, goal: usize, from: &Solution) -> Option<Stage<'a>> {
        let (mut solver, model) = (self.solver.clone(), self.solver.model);
        let held = model.costs(&from.values)?[..goal].to_vec();
        solver.held =
            model.goals.iter().zip(&held).map(|(goal, &cost)| goal.directed(cost)).collect();
        // A textbook's search takes no start.
        solver.start =
            if solver.options.is_textbook() { Vec::new() } else { model.start_from(&from.values) };
        let (limits, spent) = (&mut solver.options.limits, self.stats());
        limits.failures = limits.failures.map(|most| most.saturating_sub(spent.failures));
        if let Some(report) = solver.options.progress.take() {
            let later = move |now: Progress| {
                report.0(Progress { elapsed: spent.elapsed + now.elapsed, ..now })
            };
            solver.options = solver.options.progress(later);
        }
        let Ok(stream) = Stream::new(&solver, Question::Solve) else {
            (self.stop, self.has_ended) = (Some(Stop::GaveUp), true);
            return None;
        };
        Some(Stage { stream, held, last: Some(from.clone()), pause: self.pause(goal) })
    }

    /// Sends a scout to a goal, or past the last goal returns to the main search.
    fn scout(&mut self, goal: usize) {
        if let Some(scout) = self.scout.take() {
            self.spent += scout.stream.stats();
        }
        match self.best.clone().filter(|_| goal < self.bounds.len()) {
            Some((best, _)) => self.scout = self.stage(goal, &best),
            None => (self.is_scouted, self.main.pause) = (true, self.pause(self.main.held.len())),
        }
    }

    /// Takes a solution if it is better than the best, and returns whether it is.
    fn offer(&mut self, solution: &Solution) -> bool {
        let Some(costs) = self.solver.model.costs(&solution.values) else {
            (self.stop, self.has_ended) = (Some(Stop::WrongSolution), true);
            return false;
        };
        let is_better = self.best.as_ref().is_none_or(|(_, best)| costs < *best);
        if is_better {
            let overtaken = self.scout.as_ref().filter(|scout| !costs.starts_with(&scout.held));
            let overtaken = overtaken.map(|scout| scout.held.len());
            (self.best, self.is_scouted) = (Some((solution.clone(), costs)), false);
            // A scout that has improved an earlier goal must hold that there.
            overtaken.into_iter().for_each(|goal| self.scout(goal));
        }
        is_better
    }

    /// Goes on from a main search that has ended. After the last, it gives that one's solution if a scout's was only as good.
    fn settle(&mut self) -> Option<Solution> {
        let goal = self.main.held.len() + 1;
        let last = self.main.last.clone();
        if let Some(from) = last.as_ref().filter(|_| goal < self.bounds.len()) {
            let next = self.stage(goal, from)?;
            self.spent += std::mem::replace(&mut self.main, next).stream.stats();
            return None;
        }
        let is_proved = self.scores().last().is_some_and(Score::is_proved);
        (self.stop, self.has_ended) = ((self.has_gap && !is_proved).then_some(Stop::Gap), true);
        let (best, costs) = self.best.as_ref()?;
        last.filter(|last| {
            last != best && self.solver.model.costs(&last.values).as_ref() == Some(costs)
        })
    }

    pub fn next(&mut self) -> Option<Solution> {
        while !self.has_ended {
            let (is_main, waits) = (self.scout.is_none(), self.best.is_none() || self.is_scouted);
            let stage = self.scout.as_mut().unwrap_or(&mut self.main);
            let is_ready =
                stage.stream.is_ready_by(u64::MAX, stage.pause.filter(|_| !(is_main && waits)));
            let found = if is_ready { stage.stream.next() } else { None };
            let (goal, stop) = (stage.held.len(), stage.stream.stop());
            self.bounds[goal] =
                stage.stream.score().and_then(|score| Some((score.limit?, stage.held.clone())));
            if let Some(solution) = found {
                stage.last = Some(solution.clone());
                if self.offer(&solution) {
                    return Some(solution);
                }
            } else if stop.is_some_and(|stop| stop != Stop::Gap) {
                (self.stop, self.has_ended) = (stop, true);
            } else if is_main && is_ready {
                self.has_gap |= stop.is_some();
                if let Some(last) = self.settle() {
                    return Some(last);
                }
            } else {
                self.scout(goal + 1);
            }
        }
        None
    }
}
