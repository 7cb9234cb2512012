//! A cardinality constraint on so many variables that it must not read them all after each change.

use super::Counting;
use super::flow::Flow;
use crate::engine::{Context, Fail, Propagator, Reversible, Status};

/// After a run it rests for as many changes as cannot break a count, or fix an eighth of the open variables.
pub(super) struct Paced {
    pub counting: Counting,
    pub flow: Option<Flow>,
    pub rest: Reversible,
}

impl Propagator for Paced {
    fn notify(&mut self, _: usize, context: &mut Context) -> Result<bool, Fail> {
        let rest = context.get(self.rest);
        context.set(self.rest, (rest - 1).max(0));
        Ok(rest == 0)
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        self.counting.propagate(context)?;
        if let Some(flow) = &mut self.flow {
            flow.propagate(context)?;
        }
        let Counting { open, counts, sure, possible, .. } = &self.counting;
        let open = context.get(*open);
        let slack = |at: usize| {
            let (sure, count) = (context.get(sure[at]), counts[at]);
            (context.max(count) - sure).min(sure + possible[at] - context.min(count))
        };
        let slacks = (0..counts.len()).filter(|&at| possible[at] > 0).map(slack);
        let is_long = open as usize > context.tuning.propagators.long_cardinality;
        let rest = if is_long { slacks.fold(open / 8, i64::min) - 1 } else { 0 };
        context.set(self.rest, rest.max(0));
        Ok(Status::Again)
    }
}
