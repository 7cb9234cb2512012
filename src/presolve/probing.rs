//! Propagates each value of each flag. One that fails is removed, what both imply holds, and two flags
//! that fix each other are merged. It stops once it has long found nothing, and leaves a huge model alone, or one with hardly a flag.

use super::aliases::Equality;
use super::rewrite::Rewrite;
use super::{constants, literals, redundancy, views};
use crate::budget::Budget;
use crate::engine::{Engine, Halt, IntVar, Literal};
use crate::model::Model;

/// It takes at most this much work for each variable that a statement names, and in all.
const WORK_PER_NAME: u64 = 256;
const MAX_WORK: u64 = 1 << 28;
/// It starts with this many times the work of posting the model, and earns this many times that of each probe that finds something.
const CREDIT: u64 = 3;
const REWARD: u64 = 16;
/// With a longer circuit it does not run, since each probe would read every arc.
const MAX_NODES: usize = 64;

/// What a probe leaves of a variable that it changes: its index and its bounds.
type Change = (usize, i64, i64);

pub(super) fn probe(rewrite: &mut Rewrite<'_, '_>) {
    let size: u64 = rewrite.model.statements.iter().map(|it| 32 + it.scope().len() as u64).sum();
    let open = rewrite.model.vars().filter(|&var| rewrite.model.value(var).is_none()).count();
    let flags = rewrite.model.vars().filter(|&var| rewrite.model.is_flag(var)).count();
    // The limits of an unbounded variable are no facts to draw on.
    if 128 * size > MAX_WORK
        || 8 * flags < open
        || rewrite
            .model
            .statements
            .iter()
            .any(|it| it.successors().is_some_and(|next| next.len() > MAX_NODES))
        || rewrite.model.vars().any(|var| rewrite.model.is_unbounded(var))
    {
        return;
    }
    let mut budget = rewrite.budget.trial(MAX_WORK.min(WORK_PER_NAME * size));
    let mut setup = rewrite.model.setup();
    let posted = rewrite.model.post_all(&[], &mut setup, &mut budget);
    // A constraint that is refused is left for the search to report.
    let Ok(engine) = setup.finish() else { return };
    let mut prober = Prober { engine, budget, equalities: Vec::new() };
    match posted.and_then(|()| prober.run(&rewrite.model)) {
        Err(Halt::Failed) => return rewrite.model.to_mut().refute(),
        Ok(()) | Err(Halt::Stopped) => prober.engine.context.backtrack(0),
    }
    let (model, root) = (rewrite.model.to_mut(), &prober.engine.context);
    for var in Vec::from_iter(model.vars()) {
        if model.bounds(var) != (root.min(var), root.max(var)) {
            model.restrict(var, &[(root.min(var), root.max(var))]);
        }
    }
    let equalities = prober.equalities.into_iter().map(|views| Equality { views, origin: 0 });
    model.statements.extend(equalities.map(|equality| equality.statement().into()));
    for pass in
        [constants::fold, views::merge, redundancy::remove, literals::substitute, constants::fold]
    {
        if rewrite.model.has_values() {
            pass(rewrite);
        }
    }
}

struct Prober {
    engine: Engine,
    budget: Budget,
    equalities: Vec<[IntVar; 2]>,
}

impl Prober {
    fn run(&mut self, model: &Model) -> Result<(), Halt> {
        self.engine.propagate(&mut self.budget)?;
        let mut until = CREDIT * self.budget.work();
        let mut is_merged = vec![false; model.vars().len()];
        for var in model.vars() {
            let (min, max) = (self.engine.context.min(var), self.engine.context.max(var));
            if self.engine.context.size(var) != 2 || is_merged[var.index()] {
                continue;
            } else if !self.budget.lasts(until) {
                break;
            }
            let (start, count) = (self.budget.work(), self.equalities.len());
            let facts = match [self.suppose(var.eq(min))?, self.suppose(var.eq(max))?] {
                [None, _] => vec![var.eq(max)],
                [_, None] => vec![var.eq(min)],
                [Some(low), Some(high)] => {
                    self.compare(var - min, max - min == 1, &low, &high, model)
                }
            };
            self.equalities[count..].iter().for_each(|views| is_merged[views[1].index()] = true);
            if !facts.is_empty() || self.equalities.len() > count {
                until += REWARD * (self.budget.work() - start);
            }
            facts.into_iter().try_for_each(|fact| self.engine.context.enforce(fact))?;
            self.engine.propagate(&mut self.budget)?;
        }
        Ok(())
    }

    /// The changes that a literal makes to the model's variables, in order. `None` if it fails.
    fn suppose(&mut self, literal: Literal) -> Result<Option<Vec<Change>>, Halt> {
        let engine = &mut self.engine;
        engine.context.push_level();
        engine.context.enforce(literal)?;
        let changes = match engine.propagate(&mut self.budget) {
            Err(Halt::Stopped) => return Err(Halt::Stopped),
            Err(Halt::Failed) => None,
            Ok(()) => {
                let (context, var) = (&engine.context, |index| IntVar::new(0, index));
                let changed = context.changed().filter(|&index| index < context.stated());
                let change = |index| (index, context.min(var(index)), context.max(var(index)));
                let mut changes: Vec<Change> = changed.map(change).collect();
                changes.sort_unstable();
                changes.dedup();
                Some(changes)
            }
        };
        self.budget.burn(engine.take_cost().saturating_mul(3).saturating_add(128));
        engine.context.backtrack(0);
        Ok(changes)
    }

    /// The bounds that hold under both values of a flag. It notes the variables that follow the flag.
    fn compare(
        &mut self,
        flag: IntVar,
        is_flag: bool,
        low: &[Change],
        high: &[Change],
        model: &Model,
    ) -> Vec<Literal> {
        let mut facts = Vec::new();
        for &(index, min, max) in low.iter().filter(|change| change.0 != flag.index()) {
            let Ok(at) = high.binary_search_by_key(&index, |change| change.0) else { continue };
            let (var, (_, least, most)) = (model.var(index), high[at]);
            facts.extend([var.ge(min.min(least)), var.le(max.max(most))]);
            if is_flag && (min, least) == (max, most) && min.abs_diff(least) == 1 {
                self.equalities.push([flag, if least > min { var - min } else { min - var }]);
            }
        }
        facts.retain(|&fact| self.engine.context.truth(fact).is_none());
        facts
    }
}
