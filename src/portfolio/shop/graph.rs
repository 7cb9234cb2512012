//! The disjunctive graph: a node for each variable, and an edge for each precedence and each
//! pair of neighbours in a machine's queue. A node's head is its earliest value, and its tail the
//! longest path from it to the objective.

use rand::Rng;

use crate::budget::Budget;
use crate::engine::{IntVar, Op};
use crate::model::Shape;
use crate::portfolio::worker::Brief;

/// No value or weight reaches further, so no path overflows. A head or tail of `-FAR` stands for none.
const MAX_VALUE: i64 = 1 << 32;
const FAR: i64 = 1 << 60;
const MAX_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy)]
struct Edge {
    node: u32,
    weight: i64,
}

/// The edges into each node, or out of it, and the longest paths over them.
struct Side {
    starts: Vec<u32>,
    edges: Vec<Edge>,
    /// For each node, its length without any edge, and with them.
    floors: Vec<i64>,
    lengths: Vec<i64>,
}

impl Side {
    fn new(lists: Vec<Vec<Edge>>, floors: Vec<i64>) -> Self {
        let ends = lists.iter().scan(0, |end, list| {
            *end += list.len() as u32;
            Some(*end)
        });
        Self {
            starts: [0].into_iter().chain(ends).collect(),
            edges: lists.concat(),
            lengths: floors.clone(),
            floors,
        }
    }

    #[inline]
    fn places(&self, node: u32) -> std::ops::Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    #[inline]
    fn via(&self, edge: &Edge) -> i64 {
        self.lengths[edge.node as usize] + edge.weight
    }

    #[inline]
    fn update(&mut self, node: u32) {
        let edges = self.edges[self.places(node)].iter();
        self.lengths[node as usize] =
            edges.fold(self.floors[node as usize], |most, it| most.max(self.via(it)));
    }

    /// The length of a task's node without the edge of its machine.
    #[inline]
    fn without(&self, node: u32, slot: u32) -> i64 {
        let others = self.places(node).filter(|&at| at != slot as usize);
        others.fold(self.floors[node as usize], |most, at| most.max(self.via(&self.edges[at])))
    }
}

#[derive(Clone, Copy)]
struct Task {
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

pub(super) struct Graph {
    heads: Side,
    tails: Side,
    tasks: Vec<Task>,
    pub queues: Vec<Vec<u32>>,
    pub pairs: usize,
    /// For each edge into a node, the task whose machine it belongs to.
    task_at: Vec<Option<u32>>,
    /// The nodes in topological order, each one's rank, and the ranks whose heads and tails are stale.
    order: Vec<u32>,
    ranks: Vec<u32>,
    stale: (usize, usize),
    is_late: Vec<bool>,
    late: Vec<u32>,
    objective: IntVar,
    ceilings: Vec<i64>,
    /// The results of maxima, each with its candidates.
    maxima: Vec<(IntVar, Vec<IntVar>)>,
    pub cost: usize,
}

impl Graph {
    /// `None` if the model is anything more.
    pub fn new(brief: &Brief<'_>, budget: &mut Budget) -> Option<Self> {
        let (model, objective) = (brief.model, brief.first.objective.filter(|_| brief.schedules)?);
        let is_plain = |shape| {
            matches!(
                shape,
                Shape::Linear { .. }
                    | Shape::Maximum(_)
                    | Shape::Resource(..)
                    | Shape::AtLeast(..)
                    | Shape::Redundant
            )
        };
        model.constraints().iter().all(|it| is_plain(it.shape())).then_some(())?;
        let root = brief.root(i64::MAX, budget)?;
        let (root, none) = (root.domains(), model.vars().len());
        let node = |var: IntVar| {
            let is_small = [var.apply(0), root.min(var)].iter().all(|it| it.abs() <= MAX_VALUE);
            let is_whole = root.size(var) == (root.max(var) - root.min(var)) as u64 + 1;
            (var.sign() == 0 && is_small && is_whole).then_some(var.index() as u32)
        };
        let (mut into, mut out) = (vec![Vec::new(); none + 1], vec![Vec::new(); none + 1]);
        let (mut machines, mut maxima) = (Vec::new(), Vec::new());
        let mut precede = |x: IntVar, y: IntVar, gap: i128| {
            if i128::from(root.max(x)) + gap > root.min(y).into() && !root.is_fixed(y) {
                let weight = (gap.abs() <= MAX_VALUE.into())
                    .then(|| gap as i64 + x.apply(0) - y.apply(0))?;
                into[node(y)? as usize].push(Edge { node: node(x)?, weight });
                out[node(x)? as usize].push(Edge { node: node(y)?, weight });
            }
            Some(())
        };
        for constraint in model.constraints() {
            let vars = constraint.vars();
            budget.pay(vars.len(), 32);
            match constraint.shape() {
                Shape::Redundant => {}
                Shape::AtLeast(1, literals)
                    if literals.iter().any(|&it| root.truth(it) == Some(true)) => {}
                Shape::Linear {
                    factors,
                    constant,
                    op: op @ (Op::Le | Op::Ge),
                    condition: None,
                    ..
                } => {
                    let (sign, mut gap, mut sides) =
                        (if op == Op::Le { 1 } else { -1 }, constant, [None; 2]);
                    for (&factor, &var) in factors.iter().zip(vars) {
                        match (root.value(var), sign * i128::from(factor)) {
                            (Some(value), _) => {
                                gap = gap.checked_add(i128::from(factor) * i128::from(value))?
                            }
                            (_, unit @ (1 | -1)) => {
                                let view = if var.sign() == 0 { var } else { -var };
                                let side = &mut sides[usize::from((unit < 0) == (var.sign() == 0))];
                                side.replace(view).is_none().then_some(())?;
                            }
                            _ => return None,
                        }
                    }
                    // The root's bounds keep one that has a single variable.
                    if let [Some(x), Some(y)] = sides {
                        precede(x, y, gap.checked_mul(sign)?)?;
                    }
                }
                Shape::Maximum(candidates) => {
                    candidates.iter().try_for_each(|&var| precede(var, vars[0], 0))?;
                    maxima.push((vars[0], candidates));
                }
                Shape::Resource(tasks, capacity)
                    if capacity.is_none_or(|it| root.value(it) == Some(1)) =>
                {
                    let task = |it: &crate::model::Usage| {
                        let is_unit = it.presence.is_none()
                            && it.demand.is_none_or(|it| root.value(it) == Some(1));
                        let duration =
                            root.value(it.duration).filter(|&it| is_unit && it <= MAX_VALUE)?;
                        Some((node(it.start)?, it.start.apply(0), duration))
                    };
                    let mut tasks: Vec<_> = tasks.iter().map(task).collect::<Option<_>>()?;
                    tasks.retain(|task| task.2 > 0);
                    machines.extend((tasks.len() > 1).then_some(tasks));
                }
                _ => return None,
            }
        }
        let (mut tasks, mut queues, mut pairs) = (Vec::new(), Vec::new(), 0);
        for (machine, members) in (0..).zip(&machines) {
            let first = tasks.len();
            for (place, &(node, offset, duration)) in (0..).zip(members) {
                let slots = [&mut into, &mut out].map(|lists| {
                    lists[node as usize].push(Edge { node: none as u32, weight: 0 });
                    lists[node as usize].len() as u32 - 1
                });
                tasks.push(Task {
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
        (1..=MAX_PAIRS).contains(&pairs).then_some(())?;
        let mut floors = vec![-FAR; none + 1];
        floors[node(objective)? as usize] = objective.apply(0);
        let tails = Side::new(out, floors);
        let heads = Side::new(into, model.vars().map(|var| root.min(var)).chain([-FAR]).collect());
        let mut task_at = vec![None; heads.edges.len()];
        for (number, task) in (0..).zip(&mut tasks) {
            task.slots[0] += heads.starts[task.node as usize];
            task.slots[1] += tails.starts[task.node as usize];
            task_at[task.slots[0] as usize] = Some(number);
        }
        let ceilings = model.vars().map(|var| root.max(var)).collect();
        let (ranks, is_late, (order, late)) =
            (vec![0; none + 1], vec![false; none + 1], Default::default());
        let (stale, cost) = ((0, 0), 0);
        Some(Self {
            heads,
            tails,
            tasks,
            queues,
            pairs,
            task_at,
            order,
            ranks,
            stale,
            is_late,
            late,
            objective,
            ceilings,
            maxima,
            cost,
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
    fn task(&self, machine: usize, place: usize) -> &Task {
        &self.tasks[self.queues[machine][place] as usize]
    }

    /// The number of the order "the task at `a` goes before that at `b`".
    #[inline]
    pub fn pair(&self, machine: usize, a: usize, b: usize) -> usize {
        self.task(machine, a).pairs + self.queues[machine][b] as usize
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
        let Task { node, offset, duration, slots, .. } = *self.task(machine, place);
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
            for at in heads
                .places(node)
                .filter(|&at| heads.via(&heads.edges[at]) == heads.lengths[node as usize])
            {
                count += 1;
                tight =
                    if count == 1 || random.random_range(0..count) == 0 { Some(at) } else { tight };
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
            let Task { node, offset, .. } = self.tasks[*task as usize];
            (values.unwrap_or(&self.heads.floors)[node as usize] + offset, node)
        };
        let mut queues = self.queues.clone();
        queues.iter_mut().for_each(|queue| queue.sort_by_key(start));
        queues
    }

    /// Takes other queues. Returns false if the graph then has a cycle.
    pub fn arrange(&mut self, queues: Vec<Vec<u32>>) -> bool {
        self.queues = queues;
        (0..self.queues.len()).for_each(|it| self.link(it, 0, self.queues[it].len() - 1));
        let none = self.ceilings.len() as u32;
        let count = |node| {
            self.heads.edges[self.heads.places(node)].iter().filter(|it| it.node != none).count()
        };
        let mut waiting: Vec<usize> = (0..none).map(count).collect();
        let has_edges = |&node: &u32| !self.tails.places(node).is_empty();
        self.order =
            (0..none).filter(|&node| waiting[node as usize] == 0).filter(has_edges).collect();
        let mut rank = 0;
        while let Some(&node) = self.order.get(rank) {
            self.ranks[node as usize] = rank as u32;
            for edge in
                self.tails.edges[self.tails.places(node)].iter().filter(|it| it.node != none)
            {
                waiting[edge.node as usize] -= 1;
                self.order.extend((waiting[edge.node as usize] == 0).then_some(edge.node));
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
                node == first || edges.iter().any(|it| self.is_late[it.node as usize]);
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
            let edge = |task: Option<Task>| Edge { node: task.map_or(none, |it| it.node), weight };
            a.into_iter().for_each(|a| self.tails.edges[a.slots[1] as usize] = edge(b));
            b.into_iter().for_each(|b| self.heads.edges[b.slots[0] as usize] = edge(a));
        }
    }
}
