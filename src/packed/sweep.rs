//! Forward checking, smallest domain first, over batches of nodes.
//!
//! Each depth has a level that gathers nodes. When a level is full it is swept: its dead nodes are
//! dropped, and the children of the others go to the next level. The tree is that of a depth-first
//! search, but the processor has no branch to guess for each node.

use std::ops::ControlFlow::{self, Break, Continue};

use super::batch::Cpu;
use super::frame::{Choice, Frame};
use super::lanes::{Item, Lanes, Narrow, Node, SLACK, Wide};
use crate::budget::Budget;

/// Nodes and visited solutions between two reports to the budget.
const REPORT_EVERY: u64 = 1 << 13;
/// One sweep of a level in this many also empties the levels below it, so that a rare solution
/// does not wait for a batch to fill.
const DRAIN_EVERY: usize = 64;
/// A wide node is worth re-indexing when its open lanes times its smallest domain reach this.
const WORTH_NARROWING: usize = 48;

/// What to do with the solutions.
pub(super) enum Goal<'a> {
    /// Add each to the entry for its number of marked pairs.
    Tally(&'a mut [u128]),
    Visit(&'a mut dyn FnMut(&Choice) -> ControlFlow<()>),
}

/// The buffers of one thread. They grow as a search first needs them.
pub(super) struct Sweeper {
    cpu: Cpu,
    wide: Vec<Level<Wide>>,
    narrow: NarrowBuffers,
}

#[derive(Default)]
struct NarrowBuffers {
    levels: Vec<Level<Narrow>>,
    rows: Vec<Narrow>,
}

impl Sweeper {
    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, wide: Vec::new(), narrow: NarrowBuffers::default() }
    }

    /// Searches within `domains`. Breaks if the goal or the budget cut the search short.
    pub fn search(
        &mut self,
        frame: &Frame<Wide>,
        domains: Wide,
        goal: Goal,
        budget: &mut Budget,
    ) -> ControlFlow<()> {
        let mut sweep = Sweep { cpu: self.cpu, goal, budget, nodes: 0, failures: 0, visited: 0 };
        sweep.report()?;
        let flow = sweep.search(frame, domains, &mut self.wide, Some(&mut self.narrow));
        // The answer stands even if the budget runs out just now.
        let _ = sweep.report();
        flow
    }
}

/// The waiting nodes of one depth.
#[derive(Default)]
struct Level<L> {
    nodes: Vec<Node<L>>,
    len: usize,
    items: Vec<Item>,
    sweeps: usize,
}

impl<L: Lanes> Level<L> {
    fn grow_to(&mut self, len: usize) {
        self.len = len;
        if self.nodes.len() < len + SLACK {
            self.nodes.resize(len + SLACK, Node::default());
            self.items.resize(len * L::WIDTH + SLACK, Item::default());
        }
    }
}

/// One search, with the effort that the budget has not yet been told of.
struct Sweep<'a, 'g> {
    cpu: Cpu,
    goal: Goal<'g>,
    budget: &'a mut Budget,
    nodes: u64,
    failures: u64,
    visited: u64,
}

impl Sweep<'_, '_> {
    fn search<L: Lanes>(
        &mut self,
        frame: &Frame<L>,
        domains: L,
        levels: &mut Vec<Level<L>>,
        narrow: Option<&mut NarrowBuffers>,
    ) -> ControlFlow<()> {
        if frame.lanes == 0 {
            match &mut self.goal {
                Goal::Tally(tally) => tally[frame.marked] += 1,
                Goal::Visit(found) => found(&frame.settled)?,
            }
            return Continue(());
        }
        if levels.len() < frame.lanes {
            levels.resize_with(frame.lanes, Level::default);
        }
        let levels = &mut levels[..frame.lanes];
        for level in levels.iter_mut() {
            (level.len, level.sweeps) = (0, 0);
        }
        levels[0].grow_to(1);
        levels[0].nodes[0] = Node::new(domains, frame.lanes);
        self.sweep(frame, frame.cover(&domains), levels, narrow, true)
    }

    /// Empties `levels[0]`, whose nodes have `levels.len()` open lanes, and with `drain` the rest.
    fn sweep<L: Lanes>(
        &mut self,
        frame: &Frame<L>,
        cover: u32,
        levels: &mut [Level<L>],
        mut narrow: Option<&mut NarrowBuffers>,
        drain: bool,
    ) -> ControlFlow<()> {
        let open = levels.len();
        let [level, below @ ..] = levels else {
            return Continue(());
        };
        let drain = drain || level.sweeps % DRAIN_EVERY == 0;
        level.sweeps += 1;

        let len = std::mem::take(&mut level.len);
        let mut alive = self.cpu.screen(&level.nodes, len, cover, &mut level.items);
        self.failures += (len - alive) as u64;
        if self.nodes + self.visited >= REPORT_EVERY {
            self.report()?;
        }
        if open == 1 {
            return self.leaves(frame, &level.nodes, &level.items[..alive]);
        }
        if let Some(buffers) = narrow.as_deref_mut().filter(|_| open <= Narrow::WIDTH) {
            alive = self.hand_over(frame, level, alive, open, buffers)?;
        }

        let branches = self.cpu.repeat(&mut level.items, alive);
        let mut waiting = &level.items[..branches];
        while !waiting.is_empty() {
            let next = &mut below[0];
            let start = next.len;
            let items;
            (items, waiting) = waiting.split_at(waiting.len().min(L::BATCH - start));
            next.grow_to(start + items.len());
            let children = &mut next.nodes[start..];
            // SAFETY: `screen` and `repeat` made the items from these nodes, each is used once,
            // and a frame has a row for every value of its lanes.
            unsafe { self.cpu.branch(frame.rows, &mut level.nodes, items, children) };
            self.nodes += items.len() as u64;
            if next.len == L::BATCH {
                self.sweep(frame, cover, below, narrow.as_deref_mut(), false)?;
            }
        }
        if drain {
            self.sweep(frame, cover, below, narrow, true)?;
        }
        Continue(())
    }

    /// Searches in the narrow layout below those of the first `alive` items that are worth it, and
    /// drops them. Returns how many items remain.
    fn hand_over<L: Lanes>(
        &mut self,
        frame: &Frame<L>,
        level: &mut Level<L>,
        alive: usize,
        open: usize,
        NarrowBuffers { levels, rows }: &mut NarrowBuffers,
    ) -> ControlFlow<(), usize> {
        let mut kept = 0;
        for index in 0..alive {
            let item = level.items[index];
            if item.size() * open >= WORTH_NARROWING {
                let (node, rows) = (item.node(&level.nodes), &mut *rows);
                let narrowed = self.cpu.run(
                    #[inline(always)]
                    move || frame.narrowed(node, rows),
                );
                if let Some((frame, domains)) = narrowed {
                    self.search(&frame, domains, levels, None)?;
                    continue;
                }
            }
            level.items[kept] = item;
            kept += 1;
        }
        Continue(kept)
    }

    /// Takes nodes with one open lane, each of whose values is a solution.
    fn leaves<L: Lanes>(
        &mut self,
        frame: &Frame<L>,
        nodes: &[Node<L>],
        items: &[Item],
    ) -> ControlFlow<()> {
        match &mut self.goal {
            Goal::Tally(tally) => self.cpu.run(
                #[inline(always)]
                || {
                    for item in items {
                        let hits = item.node(nodes).domains.and(&frame.marks);
                        let last = hits.get(item.lane()).count_ones() as usize;
                        let most = frame.marked + hits.occupied();
                        tally[most] += last as u128;
                        tally[most - last.min(1)] += (item.size() - last) as u128;
                    }
                },
            ),
            Goal::Visit(found) => {
                for item in items {
                    let mut domains = item.node(nodes).domains;
                    for _ in 0..item.size() {
                        if found(&frame.choice(&domains)).is_break() {
                            return Break(());
                        }
                        let values = domains.get(item.lane());
                        domains.set(item.lane(), values & (values - 1));
                    }
                    self.visited += item.size() as u64;
                }
            }
        }
        Continue(())
    }

    fn report(&mut self) -> ControlFlow<()> {
        let go_on = self.budget.spend(self.nodes, self.failures);
        (self.nodes, self.failures, self.visited) = (0, 0, 0);
        if go_on { Continue(()) } else { Break(()) }
    }
}
