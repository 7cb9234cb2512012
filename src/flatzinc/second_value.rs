//! A fault of MiniZinc before 2.8: an optional integer can get a second value, which its constraints use
//! while solutions show the first. The library marks each, and a model that uses one is refused.

use super::lexer::Fault;
use super::post::Poster;
use super::value::Value;
use crate::model::Goal;
use crate::runs::Run;

const REFUSAL: &str = "this model needs MiniZinc 2.8 or later: earlier versions lose the value of \
    an optional integer that is known to occur; or run it with `ferz solve`, which mends that";

pub(super) struct SecondValue {
    pub value: Value,
    /// The set that the value was declared in.
    pub domain: Vec<Run>,
    pub at: usize,
}

/// Refuses a second value that is narrowed, shown or constrained. The model is as the file states it.
pub(super) fn refuse_used(
    seconds: &[SecondValue],
    Poster { model, aliases, .. }: &Poster,
) -> Result<(), Fault> {
    if seconds.is_empty() {
        return Ok(());
    }
    let mut is_used = vec![false; model.vars().len()];
    for statement in &model.statements {
        statement.scope().iter().for_each(|var| is_used[var.index()] = true);
    }
    let goals = model.goals.iter().filter_map(Goal::view);
    for var in model.projection.iter().flatten().copied().chain(goals).chain(aliases.vars()) {
        is_used[var.index()] = true;
    }
    for SecondValue { value, domain, at } in seconds {
        let is_lost = match (value.var(), value.constant()) {
            (Some(index), _) => is_used[index as usize] || model.domain(index as usize) != *domain,
            (_, constant) => constant.is_none_or(|constant| *domain != [(constant, constant)]),
        };
        if is_lost {
            return Err(Fault::new(*at, REFUSAL));
        }
    }
    Ok(())
}
