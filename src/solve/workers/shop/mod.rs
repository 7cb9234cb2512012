//! Tabu search on the orders of tasks, for a model that is only precedences and disjunctives.
//!
//! Only a change on a longest path can shorten it. A move takes a task of a critical block to one of the
//! block's ends, or an end into it (the N7 of Zhang, Li, Guan and Rao). Its gain is estimated from
//! heads and tails (Balas and Vazacopoulos), and the orders that it reverses may not return for a while.

mod graph;
mod recognise;
mod side;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use graph::DisjunctiveGraph;
use recognise::ShopModel;

/// The task at one place in a machine's queue goes to another.
#[derive(Clone, Copy)]
struct Move {
    machine: usize,
    from: usize,
    to: usize,
}

/// A makespan, and for each machine its tasks in order.
type Schedule = (i64, Vec<Vec<u32>>);

pub(super) struct Shop {
    graph: DisjunctiveGraph,
    /// For each two tasks of a machine, the step until which the first may not go before the second.
    tabu: Vec<u64>,
    /// Whether all the orders that a move reverses become tabu, which long blocks need, or only that of its ends.
    is_strict: bool,
    steps: u64,
    /// The best schedule of this run, and the step that found it.
    record: Schedule,
    record_at: u64,
    /// The best of earlier runs.
    elite: Vec<Schedule>,
    /// The runs since it found a better schedule.
    runs: u64,
    /// The best value that it has heard of.
    value: i64,
    random: Xoshiro256PlusPlus,
    blocks: Vec<(usize, usize, usize)>,
    /// For each task of a block: its duration, and its head and tail without the machine.
    block: Vec<[i64; 3]>,
    heads: Vec<i64>,
}

impl Shop {
    pub fn new(variant: u64, round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let mut graph = DisjunctiveGraph::new(ShopModel::new(round.config, budget)?)?;
        if !graph.arrange(graph.queues_by(round.best)) {
            return None;
        }
        Some(Self {
            tabu: vec![0; graph.pairs],
            graph,
            is_strict: variant == 0,
            steps: 0,
            record: (i64::MAX, Vec::new()),
            record_at: 0,
            elite: Vec::new(),
            runs: 0,
            value: i64::MAX,
            random: Xoshiro256PlusPlus::seed_from_u64(round.config.first.seed ^ variant << 32),
            blocks: Vec::new(),
            block: Vec::new(),
            heads: Vec::new(),
        })
    }

    /// The best move that is not tabu or would set a record, or else any.
    fn choose(&mut self) -> Option<Move> {
        self.graph.critical_blocks(&mut self.blocks, &mut self.random);
        let (mut best, mut least, mut ties) = (None, i64::MAX, 0_u32);
        let (mut any, mut count) = (None, 0_u32);
        for at in 0..self.blocks.len() {
            let (machine, first, last) = self.blocks[at];
            self.block.clear();
            self.block.extend((first..=last).map(|place| self.graph.alone(machine, place)));
            let inner = (first + 1..last)
                .flat_map(|inner| [(inner, last), (inner, first), (first, inner), (last, inner)]);
            for (from, to) in inner.chain([(first, last), (last, first)]) {
                let step = Move { machine, from, to };
                if from == to + 1 || !self.is_safe(step, first) {
                    continue;
                }
                count += 1;
                any = if self.random.random_range(0..count) == 0 { Some(step) } else { any };
                let estimate = self.estimate(step, first);
                if estimate <= least && (estimate < self.record.0 || !self.is_tabu(step)) {
                    (ties, least) = (if estimate < least { 1 } else { ties + 1 }, estimate);
                    best = if self.random.random_range(0..ties) == 0 { Some(step) } else { best };
                }
            }
        }
        best.or(any)
    }

    /// Whether heads and tails show that a move makes no cycle.
    fn is_safe(&self, Move { machine, from, to }: Move, first: usize) -> bool {
        let ([duration, head, tail], graph) = (self.block[from - first], &self.graph);
        from.abs_diff(to) == 1
            || if from < to {
                graph.tail(machine, to) >= tail - duration
            } else {
                graph.end(machine, to) >= head
            }
    }

    /// The longest path through the tasks that a move shifts.
    fn estimate(&mut self, Move { machine, from, to }: Move, first: usize) -> i64 {
        let (low, high) = (from.min(to), from.max(to));
        let task = |place: usize| match place {
            _ if place == to => self.block[from - first],
            _ if from < to => self.block[place + 1 - first],
            _ => self.block[place - 1 - first],
        };
        let mut end = if low > 0 { self.graph.end(machine, low - 1) } else { i64::MIN };
        self.heads.clear();
        for [duration, head, _] in (low..=high).map(task) {
            self.heads.push(end.max(head));
            end = end.max(head) + duration;
        }
        let (mut after, mut longest) = (self.graph.tail(machine, high + 1), i64::MIN);
        for ([duration, _, tail], head) in (low..high + 1).map(task).zip(&self.heads).rev() {
            after = tail.max(after + duration);
            longest = longest.max(head + after);
        }
        self.graph.cost += 24 + 6 * (high - low);
        longest
    }

    /// The orders that a move makes, as pairs of places before it.
    fn orders(Move { from, to, .. }: Move) -> impl Iterator<Item = (usize, usize)> {
        let passed = (from.min(to)..=from.max(to)).filter(move |&place| place != from);
        passed.map(move |place| if from < to { (place, from) } else { (from, place) })
    }

    fn is_tabu(&self, step: Move) -> bool {
        Self::orders(step).any(|(a, b)| self.tabu[self.graph.pair(step.machine, a, b)] > self.steps)
    }

    fn step(&mut self, budget: &mut Budget) {
        self.steps += 1;
        let Some(step) = self.choose() else { return self.start_again(budget) };
        let until = self.steps + self.random.random_range(budget.tuning().shop.tenure.clone());
        let Move { machine, from, to } = step;
        for (a, b) in Self::orders(step).filter(|&(a, b)| self.is_strict || a == to || b == to) {
            self.tabu[self.graph.pair(machine, b, a)] = until;
        }
        self.graph.shift(machine, from, to);
        self.graph.evaluate();
        let patience = (budget.tuning().shop.patience + self.runs.min(64) / 4)
            * self.graph.task_count() as u64;
        if self.steps - self.record_at > patience {
            self.start_again(budget);
        }
    }

    /// Keeps the run's best, and goes from one kept schedule halfway to another (path relinking).
    fn start_again(&mut self, budget: &mut Budget) {
        let record = std::mem::replace(&mut self.record, (i64::MAX, Vec::new()));
        if record.0 < i64::MAX && !self.elite.contains(&record) {
            self.elite.push(record);
            self.elite.sort_by_key(|schedule| schedule.0);
            self.elite.truncate(budget.tuning().shop.elite);
        }
        self.runs += 1;
        let mut parents = self.elite.choose_multiple(&mut self.random, 2);
        let (Some(from), guide) = (parents.next(), parents.next()) else { return };
        self.graph.arrange(from.1.clone());
        let mut ranks = vec![0; self.graph.task_count()];
        for queue in &guide.unwrap_or(from).1 {
            (0..).zip(queue).for_each(|(rank, &task)| ranks[task as usize] = rank);
        }
        let inverted = |queue: &Vec<u32>, a: usize, b: usize| {
            ranks[queue[a] as usize] > ranks[queue[b] as usize]
        };
        let inversions = |queue: &Vec<u32>| {
            (0..queue.len())
                .map(|b| (0..b).filter(|&a| inverted(queue, a, b)).count())
                .sum::<usize>()
        };
        let halfway = from.1.iter().map(inversions).sum::<usize>() / 2;
        // Until there are enough to choose from, and between two that are alike, it wanders.
        let (wanders, mut left) = match ranks.len() {
            tasks if self.elite.len() < budget.tuning().shop.elite => (true, tasks),
            tasks if halfway <= tasks / 16 => (true, tasks / 4),
            _ => (false, halfway),
        };
        for _ in 0..64 * left {
            let machine = self.random.random_range(0..from.1.len() as u32) as usize;
            let queue = &self.graph.queues[machine];
            let place = self.random.random_range(1..queue.len() as u32) as usize;
            if left > 0 && (wanders || inverted(queue, place - 1, place)) {
                left -= usize::from(self.graph.shift(machine, place - 1, place));
            }
            if !budget.pay(std::mem::take(&mut self.graph.cost), 1) {
                break;
            }
        }
        self.graph.cost += self.graph.pairs + 1024 * left;
        self.graph.evaluate();
        self.record_at = self.steps;
    }
}

impl Work for Shop {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        if round.config.first.objective.is_none() {
            // There is no path to shorten, so it offers only its first schedule.
            return Report { solution: self.graph.solution(), ..Report::retirement() };
        }
        let mut report = Report::default();
        self.value = self.value.min(round.value);
        while self.value > round.bound {
            let makespan = self.graph.makespan();
            if makespan < self.record.0 {
                self.graph.cost += 4 * self.graph.task_count();
                (self.record.0, self.record_at) = (makespan, self.steps);
                self.record.1.clone_from(&self.graph.queues);
            }
            if let Some(values) = (makespan < self.value).then(|| self.graph.solution()).flatten() {
                (self.value, self.runs, report.solution) = (makespan, 0, Some(values));
            }
            if !budget.pay(std::mem::take(&mut self.graph.cost), 1) || !budget.lasts(until) {
                break;
            }
            self.step(budget);
        }
        let is_hopeless = !round.config.proves && self.runs > budget.tuning().shop.runs;
        let waits_below = is_hopeless.then_some(self.value);
        Report { has_advanced: report.solution.is_some(), waits_below, ..report }
    }
}
