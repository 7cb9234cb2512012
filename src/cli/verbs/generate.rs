//! `generate`: givens that leave one solution, and more without any one of them.
//!
//! Puzzles are drawn at random. Once the draws only repeat themselves there are likely to be few, so
//! the rest are enumerated, which also proves when there are no more.

use std::collections::HashSet;

use super::frame::{Cell, Frame};
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::{Finding, Generated};
use crate::cli::writers::counted;
use crate::puzzle::Given;
use crate::{Diagnosis, Inquiry, IntVar, Model, Solution, clause};

/// The draws in a row that give nothing new, after which the puzzles are enumerated.
const MAX_REPEATS: usize = 32;

/// Where few givens are prized, a puzzle is the best of at most this many draws.
const MAX_DRAWS: usize = 300;

/// No further draw is begun for such a puzzle once they have taken this many nodes of search.
const MAX_NODES: u64 = 150_000;

/// Prints the puzzles, and gives the verdict that is to follow them, if any.
pub(super) fn answer(
    session: &mut Session,
    frame: &Frame,
) -> Result<Option<Finding<'static>>, Ending> {
    let task = session.task;
    let is_unbounded = |cell: &&Cell| frame.model().unbounded.contains(&cell.var.index());
    if let Some(cell) = frame.cells.iter().find(is_unbounded) {
        let name = frame.name(cell.position);
        let why = format!("`{name}` has no bounds to draw a value from; give it a domain");
        return Err(Ending::Failed(task.request.locate(None, &why)));
    }
    let blanks = frame.blanks();
    let groups = blanks.chunk_by(|one, other| one.group == other.group).collect();
    let prizes_few = frame.instance().puzzle().is_some_and(|puzzle| puzzle.prizes_few());
    let mut generator = Generator { session, frame, groups, prizes_few, made: HashSet::new() };
    generator.draw_all()?;
    if generator.made.is_empty() {
        frame.confirm(0)?;
        return Ok(Some(Finding::NothingToGenerate));
    }
    if generator.wants_more()? {
        generator.enumerate()?;
    }
    if generator.wants_more()? {
        let found = counted(generator.made.len(), "different puzzle");
        let why =
            format!("found only {found}, not {}; there is no other", task.request.flags.puzzles);
        task.spool.note(format!("warning: {}", task.locate(why)));
    }
    Ok(None)
}

struct Generator<'a, 't> {
    session: &'a mut Session<'t>,
    frame: &'a Frame<'a>,
    /// The blanks, in groups that are given whole or not at all.
    groups: Vec<&'a [Cell]>,
    prizes_few: bool,
    /// The givens and their values in each puzzle that is printed.
    made: HashSet<(Vec<usize>, Vec<i64>)>,
}

/// A puzzle that is not yet printed.
struct Draft {
    /// Positions in [`Generator::groups`], in order.
    givens: Vec<usize>,
    solution: Solution,
    is_minimal: bool,
}

impl Generator<'_, '_> {
    /// Whether too few puzzles are printed. If so, and a search was stopped, that ends the verb.
    fn wants_more(&self) -> Result<bool, Ending> {
        if self.made.len() as u64 >= self.session.task.request.flags.puzzles {
            return Ok(false);
        }
        self.session.go_on().map(|()| true)
    }

    fn vars(&self, group: usize) -> impl Iterator<Item = IntVar> {
        self.groups[group].iter().map(|cell| cell.var)
    }

    fn draw_all(&mut self) -> Result<(), Ending> {
        let mut options = self.session.task.options();
        if self.prizes_few {
            // The number of draws depends on their effort, which repeats only on one thread.
            options = options.threads(1);
        }
        let solver = self.session.solver(self.frame.model()).options(options);
        let mut inquiry = solver.inquiry(&self.frame.literals())?;
        while self.wants_more()? {
            let Some(draft) = self.draw_new(&mut inquiry)? else { return self.session.go_on() };
            self.print(draft)?;
        }
        Ok(())
    }

    /// A puzzle that was not made before, unless there is no solution, the search is stopped, or the draws repeat.
    fn draw_new(&mut self, inquiry: &mut Inquiry<'_>) -> Result<Option<Draft>, Ending> {
        let totals = self.session.task.totals;
        let nodes_before = totals.borrow().stats.nodes;
        let mut best: Option<Draft> = None;
        for draws in 1.. {
            let Some(draft) = self.draw(inquiry)? else { break };
            let is_better =
                |best: &Draft| draft.is_minimal && draft.givens.len() < best.givens.len();
            if !self.made.contains(&self.key(&draft)) && best.as_ref().is_none_or(is_better) {
                best = Some(draft);
            }
            let is_done = match &best {
                // One given is the fewest, unless every draw has none.
                Some(best) if self.prizes_few && best.givens.len() > 1 => {
                    draws >= MAX_DRAWS || totals.borrow().stats.nodes - nodes_before >= MAX_NODES
                }
                Some(_) => true,
                None => draws >= MAX_REPEATS,
            };
            if is_done || !self.session.is_complete() {
                break;
            }
        }
        Ok(best)
    }

    fn draw(&mut self, inquiry: &mut Inquiry<'_>) -> Result<Option<Draft>, Ending> {
        let Some(drawn) = self.session.so_far(|| inquiry.generate())? else { return Ok(None) };
        self.frame.confirm(1)?;
        let solution = drawn.solution().clone();
        // Of two cells that are one variable, the first is given.
        let mut left: HashSet<IntVar> = drawn.givens().iter().copied().collect();
        let is_given = |group: &usize| self.vars(*group).filter(|var| left.remove(var)).count() > 0;
        let mut givens: Vec<_> = (0..self.groups.len()).filter(is_given).collect();
        let eligible = self.eligible(&solution)?;
        if givens.iter().any(|group| eligible.binary_search(group).is_err()) {
            givens = eligible;
            self.minimise(&mut givens, &solution)?;
        } else if givens.iter().any(|&group| self.groups[group].len() > 1) {
            // A whole set says more than the members that were drawn.
            self.minimise(&mut givens, &solution)?;
        }
        Ok(Some(Draft { givens, solution, is_minimal: self.session.is_complete() }))
    }

    /// Prints the puzzles of each solution in turn, until there are enough.
    fn enumerate(&mut self) -> Result<(), Ending> {
        let (mut rest, clues, mut count) = (self.frame.model().clone(), self.frame.literals(), 0);
        while let Some(solution) = self.session.solve(&rest, &clues)? {
            self.enumerate_for(&solution)?;
            if !self.wants_more()? {
                return Ok(());
            }
            let vars = self.frame.cells.iter().map(|cell| cell.var);
            rest.post(clause(vars.map(|var| var.ne(solution.value(var)))));
            count += 1;
        }
        self.frame.confirm(count)
    }

    fn enumerate_for(&mut self, solution: &Solution) -> Result<(), Ending> {
        // Its solutions are the givens that are neither known to be too few, nor to hold a puzzle.
        let mut untried = Model::new();
        let flags = untried.int_vars(self.groups.len(), 0..=1);
        let eligible = self.eligible(solution)?;
        for group in (0..flags.len()).filter(|group| eligible.binary_search(group).is_err()) {
            untried.post(flags[group].eq(0));
        }
        while self.wants_more()?
            && let Some(choice) = self.session.solve(&untried, &[])?
        {
            let mut givens: Vec<_> =
                (0..flags.len()).filter(|&group| choice.value(flags[group]) == 1).collect();
            let rival = self.rival(&givens, solution)?;
            self.session.go_on()?;
            if let Some(rival) = rival {
                let differs = |group: &usize| {
                    self.vars(*group).any(|var| rival.value(var) != solution.value(var))
                };
                let telling = (0..flags.len()).filter(differs);
                untried.post(clause(telling.map(|group| flags[group].eq(1))));
                continue;
            }
            self.minimise(&mut givens, solution)?;
            self.session.go_on()?;
            untried.post(clause(givens.iter().map(|&group| flags[group].eq(0))));
            self.print(Draft { givens, solution: solution.clone(), is_minimal: true })?;
        }
        Ok(())
    }

    /// The groups to choose a solution's givens from: those that a data file can assign, unless
    /// they do not determine it.
    fn eligible(&mut self, solution: &Solution) -> Result<Vec<usize>, Ending> {
        let all = Vec::from_iter(0..self.groups.len());
        let mut assignable = all.clone();
        assignable.retain(|&group| !self.groups[group][0].is_defined);
        let suffice = assignable == all
            || self.rival(&assignable, solution)?.is_none() && self.session.is_complete();
        Ok(if suffice { assignable } else { all })
    }

    /// Another solution with these givens. If the search is stopped, there may be one all the same.
    fn rival(&mut self, givens: &[usize], solution: &Solution) -> Result<Option<Solution>, Ending> {
        let mut clues = self.frame.literals();
        let vars = givens.iter().flat_map(|&group| self.vars(group));
        clues.extend(vars.map(|var| var.eq(solution.value(var))));
        let mut inquiry = self.session.inquiry(self.frame.model(), &clues)?;
        let Diagnosis::Several(one, other) = self.session.so_far(|| inquiry.diagnose())? else {
            return Ok(None);
        };
        Ok([one, other].into_iter().find(|rival| !inquiry.differences(rival, solution).is_empty()))
    }

    /// Leaves out givens until each is needed, or the search is stopped.
    fn minimise(&mut self, givens: &mut Vec<usize>, solution: &Solution) -> Result<(), Ending> {
        for at in (0..givens.len()).rev() {
            let rest = [&givens[..at], &givens[at + 1..]].concat();
            if self.session.is_complete()
                && self.rival(&rest, solution)?.is_none()
                && self.session.is_complete()
            {
                *givens = rest;
            }
        }
        Ok(())
    }

    /// What tells a puzzle from all others.
    fn key(&self, draft: &Draft) -> (Vec<usize>, Vec<i64>) {
        let vars = draft.givens.iter().flat_map(|&group| self.vars(group));
        (draft.givens.clone(), vars.map(|var| draft.solution.value(var)).collect())
    }

    /// Prints a puzzle if it is new.
    fn print(&mut self, draft: Draft) -> Result<(), Ending> {
        let earlier = self.made.len() as u64;
        if !self.made.insert(self.key(&draft)) {
            return Ok(());
        }
        let Draft { givens, solution, is_minimal } = draft;
        let given = |group: usize| {
            let first = self.groups[group][0];
            Given { cell: first.position, value: solution.value(first.var) }
        };
        let givens = givens.into_iter().map(given).collect();
        self.session.print(&Finding::Generated(Generated { givens, solution, is_minimal, earlier }))
    }
}
