//! Choosing the next decision, and learning from failures which variables matter.

mod assignment;
mod heap;
mod phases;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use self::heap::Heap;
use self::phases::Phases;
use crate::engine::{Atom, Context, Domains, Engine, IntVar, Literal, Op, Reversible, Setup};
use crate::model::{Branching, Model, ValueOrder, VarOrder};
use crate::textbook::Checker;
use crate::tuning::Tuning;

/// A value past this is taken to come from the range's limit, if its variable is unbounded.
const FAR: u64 = 1 << 31;
/// Up to so many unbounded variables first try the values that are no further from zero than the next.
const MAX_KEPT_NEAR: usize = 16;
const NEAR: i64 = 1 << 11;

pub(super) struct Brancher {
    steps: Vec<Branching>,
    /// The first step with an unfixed variable, and that variable's position in it.
    first_step: Reversible,
    first_var: Reversible,
    random: Xoshiro256PlusPlus,
    /// For each variable, the failures that it took part in. Empty if no step reads them.
    weights: Vec<f64>,
    /// For each variable, how often it was pruned. Later prunings add more, which decays the rest.
    activity: Vec<f64>,
    activity_step: f64,
    /// The step that made the last decision, and the variable of the last one that failed.
    last_step: usize,
    last_conflict: Option<(usize, IntVar)>,
    /// The cheap free decisions since the last failure.
    streak: u64,
    has_failed: bool,
    pub phases: Phases,
    /// The identity that the model's variables carry.
    model: u32,
    unbounded: Vec<usize>,
    learns: bool,
    /// Whether the first step is to be dropped at a restart.
    schedules_once: bool,
    /// Whether a step asks for the weights by name.
    is_weighted: bool,
    heap: Heap,
    /// Present if a step asks for the least constraining value.
    checker: Option<Box<Checker>>,
    /// The variables read since [`Self::take_cost`].
    cost: usize,
    tuning: &'static Tuning,
}

impl Brancher {
    pub fn new(steps: Vec<Branching>, seed: u64, model: &Model, setup: &mut Setup) -> Self {
        let count = model.vars().len();
        let scores = |used: &dyn Fn(Option<VarOrder>) -> bool| {
            vec![0.0; if steps.iter().any(|step| used(step.var_order)) { count } else { 0 }]
        };
        Self {
            first_step: setup.reversible(0),
            first_var: setup.reversible(0),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            weights: scores(&|order| matches!(order, None | Some(VarOrder::DomWdeg))),
            activity: scores(&|order| order == Some(VarOrder::Activity)),
            activity_step: 1.0,
            last_step: 0,
            last_conflict: None,
            streak: 0,
            has_failed: false,
            phases: Phases::new(setup),
            learns: setup.learns,
            is_weighted: steps.iter().any(|step| step.var_order == Some(VarOrder::DomWdeg)),
            schedules_once: false,
            heap: Heap::default(),
            checker: None,
            cost: 0,
            tuning: setup.tuning,
            model: model.var(0).model(),
            unbounded: model.unbounded.clone(),
            steps,
        }
    }

    /// Hears that the model is posted.
    pub fn prepare(&mut self, model: &Model, root: &Domains) {
        let is_asked = self.steps.iter().any(|step| step.value_order == Some(ValueOrder::Lcv));
        self.checker = is_asked.then(|| Box::new(Checker::new(model, root)));
    }

    /// Makes the search schedule these starts first, the earliest first. That finds schedules but proves
    /// little, so without learning it lasts for one run.
    pub fn schedule_first(&mut self, mut starts: Vec<IntVar>) {
        starts.sort_unstable_by_key(|var| (var.index(), var.sign()));
        starts.dedup_by_key(|var| var.index());
        self.steps.insert(0, Branching::new(starts).heuristic(earliest));
        self.schedules_once = !self.learns;
    }

    /// The next decision, or `None` when every variable is fixed.
    pub fn decide(&mut self, engine: &mut Engine) -> Option<Literal> {
        let context = &mut engine.context;
        let first_step = context.get(self.first_step) as usize;
        let mut skip = context.get(self.first_var) as usize;
        let mut is_first = true;
        for at in first_step..self.steps.len() {
            let (step, context) = (&self.steps[at], &mut engine.context);
            let from = std::mem::take(&mut skip).min(step.vars.len());
            let Some(open) = step.vars[from..].iter().position(|&var| !context.is_fixed(var))
            else {
                continue;
            };
            if std::mem::take(&mut is_first) && (at, open) != (first_step, 0) {
                context.set(self.first_step, at as i64);
                context.set(self.first_var, (from + open) as i64);
            }
            self.last_step = at;
            self.cost += open;
            let Some(heuristic) = &step.heuristic else {
                let var = self.choose_open_var(at, from + open, engine)?;
                let decision = self.choose_value(at, var, &engine.context);
                return match self.is_unbounded(decision, &engine.context) {
                    true => outwards_from_zero(&[var], &engine.context),
                    false => Some(decision),
                };
            };
            self.cost += step.vars.len();
            let decision = heuristic.decide(&step.vars, context);
            if let Some(decision) = decision
                && decision.var.model() == self.model
                && decision.var.index() < context.stated()
                && context.truth(decision).is_none()
            {
                return Some(decision);
            }
        }
        None
    }

    /// Whether a decision heads for the far end of a variable that has no bound there.
    #[inline]
    fn is_unbounded(&self, Literal { var, op, value }: Literal, domains: &Domains) -> bool {
        let reach = if op == Op::Eq { value.unsigned_abs() } else { domains.size(var) };
        reach > FAR && self.unbounded.binary_search(&var.index()).is_ok()
    }

    /// The commonest orders take a short way.
    #[inline]
    fn choose_open_var(&mut self, step: usize, from: usize, engine: &Engine) -> Option<IntVar> {
        let vars = &self.steps[step].vars[from..];
        match self.steps[step].var_order {
            Some(VarOrder::Input) => Some(vars[0]),
            Some(VarOrder::Dom | VarOrder::Mrv) if vars.len() < self.tuning.search.heap_vars => {
                self.cost += 2 * vars.len();
                smallest_domain(vars, &engine.context)
            }
            _ => self.choose_var::<false>(step, from, engine),
        }
    }

    /// With `ALL`, a variable that is fixed can be chosen too.
    #[inline(never)]
    fn choose_var<const ALL: bool>(
        &mut self,
        step: usize,
        from: usize,
        engine: &Engine,
    ) -> Option<IntVar> {
        let (domains, degrees): (&Domains, _) = (&engine.context, &engine.degrees);
        let vars = &self.steps[step].vars[from..];
        let mut open = vars.iter().copied().filter(|&var| ALL || !domains.is_fixed(var));
        let degree = |var: &IntVar| degrees[var.index()];
        let weight = |var: &IntVar| f64::from(degree(var)) + self.weights[var.index()];
        let Some(order) = self.steps[step].var_order else {
            return match self.last_conflict {
                Some((at, var)) if at == step && !domains.is_fixed(var) => Some(var),
                _ => {
                    self.last_conflict = None;
                    if let Some(var) = self.amid_wave(&engine.context) {
                        return Some(var);
                    }
                    // After a decision that changed many variables, reading them all is no dearer.
                    self.streak +=
                        u64::from(16 * engine.context.changed().size_hint().0 < vars.len());
                    let tuning = &self.tuning.search;
                    let long_streak =
                        || tuning.easy_streak.min(tuning.streak_reads / vars.len() as u64);
                    let is_easy = self.learns || self.streak > long_streak();
                    let window = if is_easy { tuning.easy_window } else { usize::MAX };
                    self.cost += 2 * window.min(vars.len());
                    let near = vars.iter().copied().take(window);
                    best_per_value(near.filter(|&var| !domains.is_fixed(var)), domains, weight)
                }
            };
        };
        let size = |var: IntVar| i128::from(domains.size(var));
        // A score is not negative, so its bits are in its order.
        let per_value =
            |score: f64, var| -i128::from((score / domains.size(var) as i64 as f64).to_bits());
        let key = |var: IntVar| match order {
            VarOrder::Input | VarOrder::Random => 0,
            VarOrder::Dom | VarOrder::Mrv => size(var),
            VarOrder::DomDeg => per_value(degree(&var).into(), var),
            VarOrder::DomWdeg => per_value(weight(&var), var),
            VarOrder::Activity => per_value(self.activity[var.index()], var),
            VarOrder::MaxDom => -size(var),
            VarOrder::Deg => -i128::from(degree(&var)),
            VarOrder::DomThenDeg => (size(var) << 32) - i128::from(degree(&var)),
            VarOrder::Smallest => domains.min(var).into(),
            VarOrder::Largest => domains.min(-var).into(),
            VarOrder::MaxRegret => (domains.min(var) - domains.nth(var, 1)).into(),
        };
        let are_many = !ALL && vars.len() >= self.tuning.search.heap_vars;
        if order == VarOrder::Input {
            return open.next();
        } else if are_many && order == VarOrder::Random {
            let draws = std::iter::repeat_with(|| {
                vars[self.random.random_range(0..vars.len() as u64) as usize]
            });
            return draws.inspect(|_| self.cost += 8).find(|&var| !domains.is_fixed(var));
        } else if are_many && self.heap.pays(step, from + vars.len(), &engine.context) {
            let (var, read) =
                self.heap.choose((step, &self.steps[step].vars), &engine.context, key)?;
            self.cost += 2 * read;
            return Some(var);
        }
        self.cost += 2 * vars.len();
        match order {
            VarOrder::Dom | VarOrder::Mrv if !ALL => smallest_domain(vars, domains),
            // Among many it rounds as the heap does, so that a listing's order does not depend on its cuts.
            VarOrder::DomDeg if !are_many => {
                best_per_value(open, domains, |var| degree(var).into())
            }
            VarOrder::DomWdeg => best_per_value(open, domains, weight),
            VarOrder::Activity => best_per_value(open, domains, |var| self.activity[var.index()]),
            VarOrder::Random => {
                let rank = self.random.random_range(0..open.clone().count() as u64);
                open.nth(rank as usize)
            }
            _ => open.min_by_key(|&var| key(var)),
        }
    }

    /// A wide variable in the middle of the many that the last decision changed. Deciding there cuts a chain in two,
    /// where deciding from one end would send a wave through all of it each time.
    fn amid_wave(&self, context: &Context) -> Option<IntVar> {
        let changed = context.changed().size_hint().0;
        if self.has_failed || self.learns || changed <= self.tuning.search.wave {
            return None;
        }
        let later = context.changed().skip(changed / 2).filter(|&index| index < context.stated());
        later.map(|index| IntVar::new(self.model, index)).find(|&var| context.size(var) > 64)
    }

    #[inline]
    fn choose_value(&mut self, step: usize, var: IntVar, domains: &Domains) -> Literal {
        match self.steps[step].value_order {
            Some(ValueOrder::Min) => Literal::new(var, Op::Eq, domains.min(var)),
            order => self.choose_value_by(order, var, domains),
        }
    }

    #[inline(never)]
    fn choose_value_by(
        &mut self,
        order: Option<ValueOrder>,
        var: IntVar,
        domains: &Domains,
    ) -> Literal {
        let (min, max, size) = (domains.min(var), domains.max(var), domains.size(var));
        let mean = min + (max - min) / 2;
        let Some(order) = order else {
            return match self.phases.of(var) {
                Some(best) if domains.contains(var, best) => Literal::new(var, Op::Eq, best),
                _ if size > self.tuning.search.split_above => Literal::new(var, Op::Le, mean),
                _ => Literal::new(var, Op::Eq, min),
            };
        };
        let value = match order {
            ValueOrder::Split => return Literal::new(var, Op::Le, mean),
            ValueOrder::ReverseSplit => return Literal::new(var, Op::Ge, mean + 1),
            ValueOrder::Min => min,
            ValueOrder::Max => max,
            ValueOrder::Median => domains.nth(var, (size - 1) / 2),
            ValueOrder::Random => domains.nth(var, self.random.random_range(0..size)),
            ValueOrder::Lcv => self.checker.as_mut().map_or(min, |checker| {
                checker.adopt(domains);
                let value = checker.least_constraining(var, domains);
                self.cost += std::mem::take(&mut checker.cost);
                value
            }),
            ValueOrder::Middle => {
                let below = domains.value_from(-var, -mean).map_or(min, |value| -value);
                let above = domains.value_from(var, mean + 1).unwrap_or(max);
                if below - min >= max - above { below } else { above }
            }
        };
        Literal::new(var, Op::Eq, value)
    }

    /// Learns from the propagation of a decision or its refutation.
    #[inline]
    pub fn observe(&mut self, engine: &Engine, literal: Literal, failed: bool) {
        if !self.activity.is_empty() {
            self.add_activity(&engine.context);
        }
        if failed && !self.weights.is_empty() && !self.learns {
            self.weigh_failure(engine, literal.var);
        }
    }

    #[inline(never)]
    fn add_activity(&mut self, context: &Context) {
        let changed = context.changed().filter(|&index| index < context.stated());
        changed.for_each(|index| self.activity[index] += self.activity_step);
        self.activity_step /= self.tuning.search.activity_decay;
        if self.activity_step > 1e100 {
            self.activity.iter_mut().for_each(|score| *score /= self.activity_step);
            self.activity_step = 1.0;
        }
    }

    /// Adds weight to the variables of the constraint that failed after a decision on `var`.
    #[inline(never)]
    fn weigh_failure(&mut self, engine: &Engine, var: IntVar) {
        (self.streak, self.has_failed) = (0, true);
        engine.for_each_in_conflict(|index| self.weights[index] += 1.0);
        self.last_conflict.get_or_insert((self.last_step, var));
    }

    /// Adds weight to the variables at some indices.
    pub fn weigh(&mut self, indices: impl Iterator<Item = usize>) {
        for index in indices {
            if let Some(weight) = self.weights.get_mut(index) {
                *weight += 1.0;
            }
        }
    }

    /// Adds weight to the variables that a conflict's analysis met.
    pub fn weigh_conflict(&mut self, involved: &[Atom], engine: &Engine) {
        if self.is_weighted {
            self.weigh(involved.iter().map(|&atom| engine.index_of(atom)));
        }
    }

    /// The work of the decisions since the last call, in the budget's units.
    #[inline]
    pub fn take_cost(&mut self) -> u32 {
        std::mem::take(&mut self.cost).min(1 << 30) as u32
    }

    /// Shakes the weights a little, so that the next run breaks ties another way.
    pub fn restart(&mut self) {
        self.last_conflict = None;
        self.phases.end_suggestions();
        if std::mem::take(&mut self.schedules_once) {
            self.steps[0].vars.clear();
        }
        if self.is_weighted || !self.learns {
            for weight in self.weights.iter_mut() {
                *weight += self.random.random::<f64>() / 1024.0;
            }
        }
    }
}

/// Searches variables without bounds outwards from zero, in ranges that double. A few are first all kept near zero,
/// since one value of the first may leave the others an endless search in vain.
pub(crate) fn outwards_from_zero(vars: &[IntVar], domains: &Domains) -> Option<Literal> {
    let var = *vars.iter().find(|&&var| !domains.is_fixed(var))?;
    let few = if (2..=MAX_KEPT_NEAR).contains(&vars.len()) { vars } else { &[] };
    let sides = few.iter().flat_map(|&var| [var, -var]);
    let open = sides.filter(|side| domains.truth(side.le(NEAR)).is_none());
    // The furthest goes first, as it tends to bound the others.
    if let Some(side) = open.max_by_key(|&side| domains.max(side)) {
        return Some(side.le(NEAR));
    }
    let var = if domains.max(var) < 0 { -var } else { var };
    let (min, max) = (domains.min(var), domains.max(var));
    Some(match min < 0 {
        true => var.ge(0),
        false => var.le((2 * min).min(min.midpoint(max))),
    })
}

/// Starts the task that can start first, and among equals the most urgent.
fn earliest(starts: &[IntVar], domains: &Domains) -> Option<Literal> {
    let open = starts.iter().filter(|&&start| !domains.is_fixed(start));
    let next = open.min_by_key(|&&start| (domains.min(start), domains.max(start)))?;
    Some(next.eq(domains.min(*next)))
}

/// The smallest value of the unfixed variable with the fewest.
pub(super) fn first_fail(vars: &[IntVar], domains: &Domains) -> Option<Literal> {
    let var = smallest_domain(vars, domains).filter(|&var| !domains.is_fixed(var))?;
    Some(var.eq(domains.min(var)))
}

/// The first unfixed variable with the fewest values.
#[inline]
fn smallest_domain(vars: &[IntVar], domains: &Domains) -> Option<IntVar> {
    let (mut best, mut least) = (0, u64::MAX);
    for (at, &var) in vars.iter().enumerate() {
        // A fixed variable's size of 1 turns into the largest key, without a branch.
        let key = (domains.size(var) as i64 - 2) as u64;
        best = if key < least { at } else { best };
        least = least.min(key);
        if least == 0 {
            break;
        }
    }
    vars.get(best).copied()
}

/// The first variable with the highest score for each of its values.
#[inline]
fn best_per_value(
    vars: impl Iterator<Item = IntVar>,
    domains: &Domains,
    score: impl Fn(&IntVar) -> f64,
) -> Option<IntVar> {
    let scored = vars.map(|var| (var, score(&var), domains.size(var) as i64 as f64));
    let best =
        scored.reduce(|best, next| if next.1 * best.2 > best.1 * next.2 { next } else { best });
    best.map(|(var, ..)| var)
}
