//! `--all-optimal`: once the optimum is proved, the solutions that reach it are those of a model without an objective.

use super::task::Task;
use crate::{Restarts, Solver};

/// Lets `answer` list or count the solutions whose objective is `optimum`.
pub(super) fn at_optimum<T>(
    task: &Task,
    optimum: i64,
    answer: impl FnOnce(&Task, &Solver<'_>) -> T,
) -> T {
    let whole = task.instance.with_all_optima(optimum, task.request.up_to_symmetry);
    let instance = whole.as_deref().unwrap_or(task.instance);
    let mut model = instance.model().clone();
    model.objective = None;
    // Restarts were for the search for the optimum.
    let solver = Solver::new(&model).options(task.options().restarts(Restarts::None));
    let reached = instance.objective().map(|objective| objective.eq(optimum));
    answer(&Task { instance, ..*task }, &solver.assume(instance.assumptions()).assume(reached))
}
