//! The verbs, for one instance of any problem.

use super::ending::Ending;
use super::subject::Subject;
use super::task::Task;
use super::{clues, count, inquiry, solve};
use crate::problems::kit::problem::Verb;

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    match (task.request.question.verb, &task.request.subject) {
        (Verb::Solve, _) => solve::answer(task),
        (Verb::Count, _) => count::answer(task),
        (_, Subject::Model(_)) => inquiry::answer(task),
        (_, Subject::Builtin(_)) => clues::answer(task),
    }
}
