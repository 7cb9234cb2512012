//! Running a search, and saying what it has shown: for `solve`, `count --all-optimal` and `fzn-ferz`.

use super::ending::Ending;
use super::progress::{Soundness, Standing};
use crate::{Score, Solution, Solutions, Solver, Stats, Stop};

pub(super) struct Searched<'m> {
    /// With an objective, the best.
    pub(super) last: Option<Solution>,
    pub(super) count: u64,
    pub(super) standing: Standing,
    pub(super) stop: Option<Stop>,
    pub(super) stats: Stats,
    /// Whether the model has no other solution, or with an objective no better one.
    pub(super) is_exhausted: bool,
    /// Freeing a large search takes time, which should not hold up its answer.
    _rest: Option<Solutions<'m>>,
}

impl Searched<'_> {
    /// `None` without an objective.
    pub(super) fn best(&self) -> Option<&Solution> {
        self.last.as_ref().filter(|_| self.standing.has_solution())
    }
}

/// Finds any one solution, or the best.
pub(super) fn solve<'m>(solver: &Solver<'m>, sound: &Soundness) -> Result<Searched<'m>, Ending> {
    let outcome = solver.solve()?;
    let (stop, stats) = (outcome.stop(), *outcome.stats());
    let standing = Standing::new(outcome.scores().to_vec(), sound);
    let last = outcome.into_so_far();
    let is_exhausted = stop.is_none() && (last.is_none() || solver.model.optimizes());
    let count = last.is_some().into();
    Ok(Searched { last, count, standing, stop, stats, is_exhausted, _rest: None })
}

/// Hands `each` up to `most` solutions, or improving ones, with where the goals stand at the time.
pub(super) fn list<'m>(
    solver: &Solver<'m>,
    sound: &Soundness,
    most: u64,
    mut each: impl FnMut(&Solution, Vec<Score>) -> Result<(), Ending>,
) -> Result<Searched<'m>, Ending> {
    let (mut solutions, mut last, mut count) = (solver.solutions()?, None, 0);
    while count < most
        && let Some(solution) = solutions.next()
    {
        each(last.insert(solution), solutions.scores())?;
        count += 1;
    }
    let standing = Standing::new(solutions.scores(), sound);
    // Threads search ahead, and may have been stopped after all that was asked for.
    let (stop, stats) = (solutions.stop().filter(|_| count < most), solutions.stats());
    let is_exhausted = stop.is_none() && (count < most || standing.is_optimal());
    Ok(Searched { last, count, standing, stop, stats, is_exhausted, _rest: Some(solutions) })
}
