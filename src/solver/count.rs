//! Counting: the tree is cut into parts, threads count them, and their tallies are added up.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Outcome;
use super::orbits::{self, Branch};
use super::plan::Run;
use super::symmetry::Group;
use crate::budget::{Budget, Cancel};
use crate::error::Error;
use crate::packed::Packed;
use crate::search::{Cut, Search};

/// Enough parts that the last one to finish leaves the other threads little to wait for.
const PARTS_PER_THREAD: usize = 96;

/// A subproblem, in one branch of a count by orbits or in the whole tree.
struct Part<'a> {
    branch: Option<&'a Branch>,
    cut: Cut,
}

/// A sum of fractions, as a numerator for each denominator, so that it stays in integers.
#[derive(Default)]
struct Tally(BTreeMap<u128, u128>);

impl Tally {
    fn add(&mut self, numerator: Option<u128>, denominator: u128) -> Result<(), Error> {
        let sum = self.0.entry(denominator).or_default();
        *sum = numerator
            .and_then(|n| sum.checked_add(n))
            .ok_or_else(Error::count_overflow)?;
        Ok(())
    }

    /// In a complete count each fraction is whole, unless a symmetry is false.
    fn total(&self, is_complete: bool) -> Result<u128, Error> {
        if is_complete && self.0.iter().any(|(k, sum)| sum % k != 0) {
            return Err(Error::FalseSymmetry);
        }
        let total = self
            .0
            .iter()
            .try_fold(0u128, |total, (k, sum)| total.checked_add(sum / k));
        total.ok_or_else(Error::count_overflow)
    }
}

pub(super) fn count(mut run: Run<'_>) -> Result<Outcome<u128>, Error> {
    let group = run.symmetries()?;
    let classes = group.as_ref().filter(|_| run.options.up_to_symmetry);
    let branches = group
        .as_ref()
        .filter(|group| run.options.symmetry && (classes.is_none() || group.all_survive()))
        .and_then(|group| orbits::branches(&run, group));
    let threads = run.options.thread_count();
    let parts = split(
        &mut run,
        branches.as_deref(),
        (threads - 1) * PARTS_PER_THREAD * 2,
    );

    let (next, abort) = (AtomicUsize::new(0), Cancel::new());
    let Run {
        model,
        strategy,
        search,
        table,
        budget,
        ..
    } = &mut run;
    let work = |search: &mut Search, budget: &mut Budget| {
        let mut counter = Counter {
            search,
            packed: table.clone().map(Packed::new),
            classes,
            tally: Tally::default(),
        };
        while let Some(part) = parts.get(next.fetch_add(1, Ordering::Relaxed)) {
            counter
                .count(part, budget)
                .inspect_err(|_| abort.cancel())?;
            if !budget.spend(0, 0) {
                break;
            }
        }
        Ok::<_, Error>(counter.tally)
    };
    let mut total = Tally::default();
    std::thread::scope(|scope| {
        // A thread that the system refuses only leaves more parts for the others.
        let others: Vec<_> = (1..threads.min(parts.len()))
            .filter_map(|_| {
                let mut budget = budget.fork(&abort);
                let (work, model, strategy) = (&work, &**model, &*strategy);
                let job = move || {
                    let search = Search::new(model, strategy, &mut budget);
                    budget.stats.nodes = 0;
                    (
                        search.and_then(|mut search| work(&mut search, &mut budget)),
                        budget,
                    )
                };
                std::thread::Builder::new().spawn_scoped(scope, job).ok()
            })
            .collect();
        let mut own = budget.fork(&abort);
        own.stats.failures = std::mem::take(&mut budget.stats.failures);
        let first = (work(search, &mut own), own);
        let rest = others.into_iter().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        std::iter::once(first)
            .chain(rest)
            .try_for_each(|(tally, spent)| {
                budget.join(&spent);
                tally?
                    .0
                    .into_iter()
                    .try_for_each(|(k, sum)| total.add(Some(sum), k))
            })
    })?;
    Ok(run.outcome(total.total(run.budget.stop().is_none())?))
}

/// Halves the largest part until there are `target` of them. They are returned largest first.
fn split<'a>(run: &mut Run<'_>, branches: Option<&'a [Branch]>, target: usize) -> Vec<Part<'a>> {
    let Run { search, budget, .. } = run;
    let roots = branches.map_or_else(
        || vec![None],
        |branches| branches.iter().map(Some).collect(),
    );
    let mut parts = BTreeMap::new();
    let mut serial = (0..).map(std::cmp::Reverse::<usize>);
    let mut add = |parts: &mut BTreeMap<_, _>, branch, cut: Cut| {
        parts.insert(
            (cut.can_halve(), cut.size, serial.next()),
            Part { branch, cut },
        );
    };
    for branch in roots {
        let literals = branch.map_or_else(Vec::new, |branch| branch.literals.clone());
        Cut::new(search, literals, budget)
            .into_iter()
            .for_each(|cut| add(&mut parts, branch, cut));
    }
    // Halves may fail, so the attempts are bounded as well as the parts.
    for _ in 0..4 * target {
        let is_short = parts.len() < target && budget.stop().is_none();
        let Some(largest) = parts
            .last_entry()
            .filter(|largest| is_short && largest.key().0)
        else {
            break;
        };
        let Part { branch, cut } = largest.remove();
        cut.halves(search, budget)
            .into_iter()
            .for_each(|half| add(&mut parts, branch, half));
    }
    parts.into_values().rev().collect()
}

/// One thread's means of counting parts.
struct Counter<'a> {
    search: &'a mut Search,
    packed: Option<Packed>,
    /// The whole group, if classes are counted in place of solutions.
    classes: Option<&'a Group>,
    tally: Tally,
}

impl Counter<'_> {
    fn count(&mut self, part: &Part<'_>, budget: &mut Budget) -> Result<(), Error> {
        if !self.search.enter(&part.cut.literals, budget) {
            return Ok(());
        }
        if let Some(group) = self.classes {
            let (anchor, mut scratch, mut least) =
                (part.branch.map(|branch| branch.anchor), Vec::new(), 0);
            self.visit(budget, &mut |values| {
                least += u128::from(group.is_least(values, anchor, &mut scratch))
            });
            return self.tally.add(Some(least), 1);
        }
        let orbit = part.branch.map_or(&[][..], |branch| &branch.orbit);
        // The number of solutions that hold each number of the orbit's pairs.
        let mut found = vec![0u128; orbit.len() + 1];
        if let Some(packed) = &mut self.packed {
            packed.count(self.search.domains(), orbit, budget, &mut found);
        } else if orbit.is_empty() {
            while let Some(block) = self.search.next_block(budget) {
                found[0] = found[0]
                    .checked_add(block?)
                    .ok_or_else(Error::count_overflow)?;
            }
        } else {
            self.visit(budget, &mut |values| {
                found[orbit
                    .iter()
                    .filter(|&&(index, value)| values[index] == value)
                    .count()] += 1;
            });
        }
        let weight = orbit.len().max(1) as u128;
        let mut found = (0u128..).zip(found).filter(|(_, solutions)| *solutions > 0);
        found.try_for_each(|(k, solutions)| self.tally.add(solutions.checked_mul(weight), k.max(1)))
    }

    /// Passes on the raw values of each solution of the part just entered.
    fn visit(&mut self, budget: &mut Budget, found: &mut dyn FnMut(&[i64])) {
        if let Some(packed) = &mut self.packed {
            return packed.visit(self.search.domains(), budget, &mut |values| {
                found(values);
                ControlFlow::Continue(())
            });
        }
        let mut values = Vec::new();
        while self.search.next(budget) {
            values.clear();
            values.extend(self.search.domains().assignment());
            found(&values);
        }
    }
}
