//! The disjunctive graph: a node for each variable, and an edge for each precedence and each
//! pair of neighbours in a machine's queue. A node's head is its earliest value, and its tail the
//! longest path from it to the objective.

use rand::Rng;

use super::recognise::ShopModel;
use super::side::{Edge, Side};
use crate::engine::IntVar;

/// A head or tail of `-FAR` stands for none.
const FAR: i64 = 1 << 60;
/// In a larger shop, pairs share their numbers, and so what is tabu.
const MAX_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy)]
struct Operation {
    node: u32,
    /// Its start is its node's value plus this.
    offset: i64,
    duration: i64,
    /// The places of its machine's edges, in and out.
    slots: [u32; 2],
    machine: u32,
    place: u32,
    /// Where its pairs with the other tasks of its machine start, less the number of the machine's first task.
    pairs: usize,
}

pub(super) struct DisjunctiveGraph {
    heads: Side,
    tails: Side,
    tasks: Vec<Operation>,
    pub queues: Vec<Vec<u32>>,
    /// How many numbers [`Self::pair`] gives.
    pub pairs: usize,
    /// For each edge into a node, the task whose machine it belongs to.
    task_at: Vec<Option<u32>>,
    /// The nodes in topological order, each one's rank, and the ranks whose heads and tails are stale.
    order: Vec<u32>,
    ranks: Vec<u32>,
    stale: (usize, usize),
    /// Room for the nodes that a shift puts later in that order.
    is_late: Vec<bool>,
    late: Vec<u32>,
    objective: IntVar,
    ceilings: Vec<i64>,
    /// The results of maxima, each with its candidates.
    maxima: Vec<(IntVar, Vec<IntVar>)>,
    pub cost: usize,
}

impl DisjunctiveGraph {
    /// `None` if there is nothing to order, or too much.
    pub fn new(reading: ShopModel) -> Option<Self> {
        let ShopModel { precedences, machines, maxima, objective, floors, ceilings } = reading;
        // One more node stands before the first task of each queue, and after the last.
        let none = floors.len();
        let (mut into, mut out) = (vec![Vec::new(); none + 1], vec![Vec::new(); none + 1]);
        for (from, to, weight) in precedences {
            into[to as usize].push(Edge { node: from, weight });
            out[from as usize].push(Edge { node: to, weight });
        }
        let (mut tasks, mut queues, mut pairs) = (Vec::new(), Vec::new(), 0);
        for (machine, members) in (0..).zip(&machines) {
            let first = tasks.len();
            for (place, &(node, offset, duration)) in (0..).zip(members) {
                let slots = [&mut into, &mut out].map(|lists| {
                    lists[node as usize].push(Edge { node: none as u32, weight: 0 });
                    lists[node as usize].len() as u32 - 1
                });
                tasks.push(Operation {
                    node,
                    offset,
                    duration,
                    slots,
                    machine,
                    place,
                    pairs: pairs - first,
                });
                pairs += members.len();
            }
            queues.push(Vec::from_iter(first as u32..tasks.len() as u32));
        }
        if pairs == 0 {
            return None;
        }
        // Without an objective, no tail matters.
        let objective = objective.unwrap_or(IntVar::new(0, 0));
        let mut ends = vec![-FAR; none + 1];
        ends[objective.index()] = objective.apply(0);
        let (heads, tails) = (Side::new(into, [floors, vec![-FAR]].concat()), Side::new(out, ends));
        let mut task_at = vec![None; heads.edges.len()];
        for (number, task) in (0..).zip(&mut tasks) {
            task.slots[0] += heads.starts[task.node as usize];
            task.slots[1] += tails.starts[task.node as usize];
            task_at[task.slots[0] as usize] = Some(number);
        }
        Some(Self {
            heads,
            tails,
            tasks,
            queues,
            pairs: pairs.min(MAX_PAIRS),
            task_at,
            order: Vec::new(),
            ranks: vec![0; none + 1],
            stale: (0, 0),
            is_late: vec![false; none + 1],
            late: Vec::new(),
            objective,
            ceilings,
            maxima,
            cost: 0,
        })
    }

    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    pub fn makespan(&self) -> i64 {
        self.objective.read(&self.heads.lengths)
    }

    /// The earliest values, if they keep the deadlines, and the maxima exactly.
    pub fn solution(&mut self) -> Option<Vec<i64>> {
        let values = &self.heads.lengths[..self.ceilings.len()];
        self.cost += 2 * values.len();
        let is_exact = |(result, candidates): &(IntVar, Vec<IntVar>)| {
            candidates.iter().any(|var| var.read(values) == result.read(values))
        };
        let is_early = values.iter().zip(&self.ceilings).all(|(value, ceiling)| value <= ceiling);
        (is_early && self.maxima.iter().all(is_exact)).then(|| values.to_vec())
    }

    #[inline]
    fn task(&self, machine: usize, place: usize) -> &Operation {
        &self.tasks[self.queues[machine][place] as usize]
    }

    /// The number of the order "the task at `a` goes before that at `b`".
    #[inline]
    pub fn pair(&self, machine: usize, a: usize, b: usize) -> usize {
        (self.task(machine, a).pairs + self.queues[machine][b] as usize) % MAX_PAIRS
    }

    #[inline]
    pub fn end(&self, machine: usize, place: usize) -> i64 {
        let task = self.task(machine, place);
        self.heads.lengths[task.node as usize] + task.offset + task.duration
    }

    /// The longest path from the start of the task at a place, if there is one.
    #[inline]
    pub fn tail(&self, machine: usize, place: usize) -> i64 {
        let task = self.queues[machine].get(place).map(|&task| &self.tasks[task as usize]);
        task.map_or(-FAR, |task| self.tails.lengths[task.node as usize] - task.offset)
    }

    /// A task's duration, and its start and tail without its machine.
    #[inline]
    pub fn alone(&self, machine: usize, place: usize) -> [i64; 3] {
        let Operation { node, offset, duration, slots, .. } = *self.task(machine, place);
        [
            duration,
            self.heads.without(node, slots[0]) + offset,
            self.tails.without(node, slots[1]) - offset,
        ]
    }

    /// The runs of two or more tasks of one machine on a random longest path, as a machine and two places.
    pub fn critical_blocks(
        &mut self,
        blocks: &mut Vec<(usize, usize, usize)>,
        random: &mut impl Rng,
    ) {
        blocks.clear();
        let (heads, mut node) = (&self.heads, self.objective.index() as u32);
        loop {
            let (mut tight, mut count) = (None, 0_u32);
            let length = heads.lengths[node as usize];
            for at in heads.places(node).filter(|&at| heads.via(&heads.edges[at]) == length) {
                count += 1;
                if count == 1 || random.random_range(0..count) == 0 {
                    tight = Some(at);
                }
            }
            let Some(at) = tight else { return };
            (node, self.cost) = (heads.edges[at].node, self.cost + 24);
            let Some(task) = self.task_at[at].map(|task| &self.tasks[task as usize]) else {
                continue;
            };
            let (machine, place) = (task.machine as usize, task.place as usize);
            match blocks.last_mut() {
                Some(block) if (block.0, block.1) == (machine, place) => block.1 -= 1,
                _ => blocks.push((machine, place - 1, place)),
            }
        }
    }

    /// The queues by these values of the variables, or else by their least.
    pub fn queues_by(&self, values: Option<&[i64]>) -> Vec<Vec<u32>> {
        let start = |task: &u32| {
            let Operation { node, offset, .. } = self.tasks[*task as usize];
            (values.unwrap_or(&self.heads.floors)[node as usize] + offset, node)
        };
        let mut queues = self.queues.clone();
        queues.iter_mut().for_each(|queue| queue.sort_by_key(start));
        queues
    }

    /// Takes other queues. Returns false if the graph then has a cycle.
    pub fn arrange(&mut self, queues: Vec<Vec<u32>>) -> bool {
        self.queues = queues;
        (0..self.queues.len())
            .for_each(|machine| self.link(machine, 0, self.queues[machine].len() - 1));
        let none = self.ceilings.len() as u32;
        let count = |node| {
            self.heads.edges[self.heads.places(node)]
                .iter()
                .filter(|edge| edge.node != none)
                .count()
        };
        let mut waiting: Vec<usize> = (0..none).map(count).collect();
        let has_edges = |&node: &u32| !self.tails.places(node).is_empty();
        self.order =
            (0..none).filter(|&node| waiting[node as usize] == 0).filter(has_edges).collect();
        let mut rank = 0;
        while let Some(&node) = self.order.get(rank) {
            self.ranks[node as usize] = rank as u32;
            for edge in
                self.tails.edges[self.tails.places(node)].iter().filter(|edge| edge.node != none)
            {
                waiting[edge.node as usize] -= 1;
                if waiting[edge.node as usize] == 0 {
                    self.order.push(edge.node);
                }
            }
            rank += 1;
        }
        self.stale = (0, self.order.len());
        self.evaluate();
        waiting.iter().all(|&count| count == 0)
    }

    /// Moves a task within its queue. Returns false, and changes nothing, if that would make a cycle.
    pub fn shift(&mut self, machine: usize, from: usize, to: usize) -> bool {
        let (low, high) = (from.min(to), from.max(to));
        let (first, last) = (self.task(machine, low).node, self.task(machine, high).node);
        self.rotate(machine, from, to);
        // Only the edge from `last` to `first` runs against the order, so all that `first` reaches goes after `last`.
        let ranks = self.ranks[first as usize] as usize..self.ranks[last as usize] as usize + 1;
        self.cost += 64 + 10 * ranks.len();
        for &node in &self.order[ranks.clone()] {
            let edges = &self.heads.edges[self.heads.places(node)];
            self.is_late[node as usize] =
                node == first || edges.iter().any(|edge| self.is_late[edge.node as usize]);
        }
        let is_cyclic = self.is_late[last as usize];
        let mut kept = ranks.start;
        for rank in ranks.clone() {
            let node = self.order[rank];
            if std::mem::take(&mut self.is_late[node as usize]) && !is_cyclic {
                self.late.push(node);
            } else {
                (self.order[kept], self.ranks[node as usize], kept) = (node, kept as u32, kept + 1);
            }
        }
        for (rank, node) in (kept..).zip(self.late.drain(..)) {
            (self.order[rank], self.ranks[node as usize]) = (node, rank as u32);
        }
        self.stale = (self.stale.0.min(ranks.start), self.stale.1.max(ranks.end));
        if is_cyclic {
            self.rotate(machine, to, from);
        }
        !is_cyclic
    }

    /// Brings the heads and tails up to date.
    pub fn evaluate(&mut self) {
        let (first, end) = std::mem::replace(&mut self.stale, (self.order.len(), 0));
        self.order[first..].iter().for_each(|&node| self.heads.update(node));
        self.order[..end].iter().rev().for_each(|&node| self.tails.update(node));
        self.cost += 4 * (self.order.len() - first + end);
    }

    fn rotate(&mut self, machine: usize, from: usize, to: usize) {
        let queue = &mut self.queues[machine];
        if from < to {
            queue[from..=to].rotate_left(1)
        } else {
            queue[to..=from].rotate_right(1)
        }
        self.link(machine, from.min(to), from.max(to));
    }

    /// Rewrites the edges of the tasks from one place to another.
    fn link(&mut self, machine: usize, low: usize, high: usize) {
        let (queue, none) = (&self.queues[machine], self.ceilings.len() as u32);
        (low..=high).for_each(|place| self.tasks[queue[place] as usize].place = place as u32);
        for place in low..=high + 1 {
            let task = |place: usize| queue.get(place).map(|&task| self.tasks[task as usize]);
            let (a, b) = (task(place.wrapping_sub(1)), task(place));
            let weight = a.zip(b).map_or(0, |(a, b)| a.offset + a.duration - b.offset);
            let edge = |task: Option<Operation>| Edge {
                node: task.map_or(none, |task| task.node),
                weight,
            };
            a.into_iter().for_each(|a| self.tails.edges[a.slots[1] as usize] = edge(b));
            b.into_iter().for_each(|b| self.heads.edges[b.slots[0] as usize] = edge(a));
        }
    }
}
