//! Counting without listing, as #SAT solvers do.
//!
//! After each decision the unfixed variables fall into components, which no live constraint connects. Their counts
//! multiply, and each is kept in a [`cache`] under a key of what is left of it, the [`residual`]. Decisions follow
//! an [`order`] that keeps few things in mind at once, so that on a grid this is the transfer-matrix method.

mod cache;
mod graph;
mod order;
mod residual;
#[cfg(test)]
pub(crate) mod tests;
mod widths;

use num_bigint::{BigRng09, BigUint};
use rand::Rng;

pub(crate) use self::cache::Cache;
pub(crate) use self::graph::Graph;
use self::residual::{Component, Mark, Residual};
use crate::budget::Budget;
use crate::engine::{Domains, Engine, Halt, IntVar, Literal, Op};

/// A domain of more values than this is cut in the middle, rather than a value at a time.
const BISECT_ABOVE: u64 = 64;
/// The work of a node, beyond propagation and hashing.
const NODE_COST: u32 = 96;

/// A component that is being counted. The lowest frame only multiplies those that it was given.
struct Frame {
    /// The component, and the variable that it branches on.
    choice: Option<(Component, IntVar)>,
    is_hidden: bool,
    /// The branch in hand, and the count of those before it.
    branch: Option<Literal>,
    sum: BigUint,
    /// Where the branch's components start, which one is next, and the product of those before it.
    first: usize,
    next: usize,
    product: BigUint,
    /// The state in which it was opened.
    mark: Mark,
    depth: usize,
    work: u64,
}

/// One thread's means of counting by components. Its engine must not learn.
pub(crate) struct Components<'a> {
    residual: Residual<'a>,
    cache: &'a Cache,
    /// Any count that reaches this is as good as another, so it is not finished.
    enough: Option<BigUint>,
    /// Whether values are tried from the largest. Threads that differ in this repeat less of each other's work.
    descends: bool,
    frames: Vec<Frame>,
    pending: Vec<Component>,
}

impl<'a> Components<'a> {
    /// All who share a cache must agree on what is `enough`.
    pub fn new(graph: &'a Graph, cache: &'a Cache, enough: Option<u128>, descends: bool) -> Self {
        let (residual, enough) = (Residual::new(graph), enough.map(BigUint::from));
        Self { residual, cache, enough, descends, frames: Vec::new(), pending: Vec::new() }
    }

    /// The solutions below the engine's node, or if it is stopped, a lower bound.
    pub fn count(&mut self, engine: &mut Engine, budget: &mut Budget) -> BigUint {
        self.start(engine, budget);
        self.resume(engine, u64::MAX, budget).unwrap_or_else(|| self.found(true))
    }

    /// Prepares to count below the engine's node.
    pub fn start(&mut self, engine: &Engine, budget: &mut Budget) {
        self.frames.clear();
        self.pending.clear();
        self.residual.start(&engine.context, &mut self.pending);
        self.open(None, 0, engine, budget);
    }

    /// The count, unless the budget is stopped or reaches `work` first.
    pub fn resume(
        &mut self,
        engine: &mut Engine,
        work: u64,
        budget: &mut Budget,
    ) -> Option<BigUint> {
        while budget.lasts(work) {
            let frame = self.frames.last_mut()?;
            if frame.next < self.pending.len() && frame.product != BigUint::ZERO {
                frame.next += 1;
                let component = self.pending[frame.next - 1];
                self.multiply(component, engine, budget);
                continue;
            }
            frame.sum += std::mem::take(&mut frame.product);
            self.pending.truncate(frame.first);
            self.residual.undo(frame.mark);
            engine.context.backtrack(frame.depth);
            let is_enough = frame.is_hidden && frame.sum != BigUint::ZERO
                || self.enough.as_ref().is_some_and(|enough| frame.sum >= *enough);
            let choice = frame.choice.filter(|_| !is_enough);
            frame.branch = choice.and_then(|(_, var)| branch(var, frame.branch, &engine.context));
            if let Some(((component, _), literal)) = choice.zip(frame.branch) {
                frame.next = frame.first;
                let is_open = self.descend(component, literal, engine, budget);
                self.frames.last_mut()?.product = BigUint::from(is_open);
                continue;
            }
            let Frame { choice, sum, work, .. } = self.frames.pop()?;
            let Some((component, _)) = choice else { return Some(sum) };
            self.cache.insert(component.key, &sum, budget.work() - work);
            budget.pay(sum.bits() as usize / 64, 8);
            self.frames.last_mut()?.product *= sum;
        }
        None
    }

    /// The solutions found so far. Unless it `is_sure`, it supposes that each component yet to be counted has one.
    pub fn found(&self, is_sure: bool) -> BigUint {
        let (mut found, mut end) = (BigUint::from(1_u8), self.pending.len());
        for frame in self.frames.iter().rev() {
            let is_last = !is_sure || frame.next >= end;
            found = if is_last { &frame.sum + found * &frame.product } else { frame.sum.clone() };
            end = frame.first;
        }
        found
    }

    /// Draws a solution below the engine's node, each with the same chance. `None` if there is none, or it is stopped.
    pub fn sample(
        &mut self,
        engine: &mut Engine,
        random: &mut impl Rng,
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        self.start(engine, budget);
        let mut open = self.pending.clone();
        self.resume(engine, u64::MAX, budget).filter(|count| *count != BigUint::ZERO)?;
        let mut free = Vec::new();
        while let Some(mut component) = open.pop() {
            let number = self.residual.first(&mut component);
            let (var, domains) = (self.residual.graph.vars[number as usize], &engine.context);
            if self.residual.is_free(component, number) {
                free.push((var, domains.nth(var, random.random_range(0..domains.size(var)))));
                continue;
            }
            let mut rank =
                random.random_biguint_below(&self.product(&[component], engine, budget)?);
            let (var, mut literal) = (self.choose(component, number, &engine.context), None);
            let (mark, depth, first) = (self.residual.mark(), engine.context.depth(), open.len());
            loop {
                literal = branch(var, literal, &engine.context);
                if self.descend(component, literal?, engine, budget) {
                    open.append(&mut self.pending);
                    let count = self.product(&open[first..], engine, budget)?;
                    if rank < count {
                        break;
                    }
                    rank -= count;
                }
                open.truncate(first);
                self.residual.undo(mark);
                engine.context.backtrack(depth);
            }
        }
        let mut values: Vec<i64> = engine.context.assignment().collect();
        free.into_iter().for_each(|(var, value)| values[var.index()] = value);
        self.residual.complete(&mut values, &engine.context)?;
        budget.stop().is_none().then_some(values)
    }

    fn product(
        &mut self,
        components: &[Component],
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Option<BigUint> {
        self.pending.extend(components);
        self.open(None, 0, engine, budget);
        self.resume(engine, u64::MAX, budget)
    }

    /// Multiplies the top frame's product by a component's count, or opens a frame that will.
    fn multiply(&mut self, mut component: Component, engine: &Engine, budget: &mut Budget) {
        let Some(Frame { product, .. }) = self.frames.last_mut() else { return };
        let (graph, number) = (self.residual.graph, self.residual.first(&mut component));
        if self.residual.is_free(component, number) {
            let is_shown = (number as usize) < graph.shown;
            *product *= if is_shown { engine.context.size(graph.vars[number as usize]) } else { 1 };
        } else if !self.cache.multiply(product, component.key) {
            let var = self.choose(component, number, &engine.context);
            self.open(Some((component, var)), self.pending.len(), engine, budget);
        }
    }

    fn open(
        &mut self,
        choice: Option<(Component, IntVar)>,
        first: usize,
        engine: &Engine,
        budget: &mut Budget,
    ) {
        let graph = self.residual.graph;
        self.frames.push(Frame {
            choice,
            is_hidden: choice
                .is_some_and(|(_, var)| graph.numbers[var.index()] as usize >= graph.shown),
            branch: None,
            sum: BigUint::ZERO,
            first,
            next: first,
            product: BigUint::from(choice.is_none()),
            mark: self.residual.mark(),
            depth: engine.context.depth(),
            work: budget.work(),
        });
        budget.stats.peak_depth = budget.stats.peak_depth.max(self.frames.len() as u64 - 1);
    }

    /// The variable to branch on, given the component's first. Hidden ones wait for all that are shown.
    fn choose(&mut self, component: Component, first: u32, domains: &Domains) -> IntVar {
        let graph = self.residual.graph;
        let (mut best, is_hidden) = (graph.vars[first as usize], first as usize >= graph.shown);
        if graph.is_dense[first as usize] {
            let vars = self.residual.vars(component).map(|number| number as usize);
            let (mut read, vars) =
                (0, vars.take_while(|&number| is_hidden || number < graph.shown));
            let vars = vars.map(|number| graph.vars[number]).inspect(|_| read += 1);
            best = vars.min_by_key(|&var| domains.size(var)).unwrap_or(best);
            self.residual.cost += 2 * read;
        }
        if self.descends { -best } else { best }
    }

    /// Opens a level where `literal` holds, and unless that fails, appends what the component has become.
    fn descend(
        &mut self,
        component: Component,
        literal: Literal,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> bool {
        engine.context.push_level();
        let applied = engine.context.enforce(literal).map_err(Halt::from);
        let result = applied.and_then(|()| engine.propagate(budget));
        let context = &engine.context;
        match result {
            Ok(()) => self.residual.split(component, context, context.changed(), &mut self.pending),
            Err(Halt::Failed) => budget.fail(),
            Err(Halt::Stopped) => {}
        }
        budget.stats.nodes += 1;
        budget.burn(NODE_COST.saturating_add(engine.take_cost()));
        budget.pay(std::mem::take(&mut self.residual.cost), 1);
        result.is_ok()
    }
}

/// The branch on `var` that follows the `last`.
fn branch(var: IntVar, last: Option<Literal>, domains: &Domains) -> Option<Literal> {
    let (min, max) = (domains.min(var), domains.max(var));
    match last {
        None if domains.size(var) > BISECT_ABOVE => {
            Some(Literal::new(var, Op::Le, min.midpoint(max - 1)))
        }
        None => Some(Literal::new(var, Op::Eq, min)),
        Some(Literal { op: Op::Eq, value, .. }) => {
            domains.value_from(var, value + 1).map(|next| Literal::new(var, Op::Eq, next))
        }
        Some(half) => (half.op == Op::Le).then_some(!half),
    }
}
