//! Recognising a model that is only precedences, maxima and machines. A node is a variable's index.

use crate::budget::Budget;
use crate::constraints::body::Linear;
use crate::constraints::{Body, Statement, Task};
use crate::engine::{Domains, IntVar, Op};
use crate::solve::workers::contract::Config;

/// No least value, offset, gap or duration is larger, so no path overflows.
const MAX_VALUE: i64 = 1 << 32;

pub(super) struct ShopModel {
    /// The second node is at least the first plus the weight.
    pub precedences: Vec<(u32, u32, i64)>,
    /// For each machine, two or more tasks: a node, what its start adds to that, and a positive duration.
    pub machines: Vec<Vec<(u32, i64, i64)>>,
    /// The results of maxima, each with its candidates.
    pub maxima: Vec<(IntVar, Vec<IntVar>)>,
    pub objective: Option<IntVar>,
    /// Each variable's bounds at the root. They keep whatever is left out here.
    pub floors: Vec<i64>,
    pub ceilings: Vec<i64>,
}

impl ShopModel {
    /// `None` if the model is anything more.
    pub fn new(config: &Config<'_>, budget: &mut Budget) -> Option<Self> {
        let (model, objective) = (&config.model, config.first.objective);
        let may_suit = |statement: &Statement| match &statement.body {
            Body::Linear(_) | Body::Maximum(_) | Body::AtLeast(_) => true,
            Body::Disjunctive(machine) => machine.tasks.iter().all(|task| task.presence.is_none()),
            Body::Cumulative(resource) => model.bounds(resource.capacity).0 <= 1,
            _ => false,
        };
        if !config.schedules || !model.statements.iter().all(|statement| may_suit(statement)) {
            return None;
        }
        let root = config.root(i64::MAX, budget)?;
        let root = root.domains();
        let mut reading = Self {
            precedences: Vec::new(),
            machines: Vec::new(),
            maxima: Vec::new(),
            objective,
            floors: model.vars().map(|var| root.min(var)).collect(),
            ceilings: model.vars().map(|var| root.max(var)).collect(),
        };
        for statement in &model.statements {
            budget.pay(statement.scope().len(), 32);
            reading.add(statement, root)?;
        }
        objective.is_none_or(|objective| node(objective, root).is_some()).then_some(reading)
    }

    /// `None` if the statement is neither a precedence, a maximum nor a machine, and may fail at the root.
    fn add(&mut self, statement: &Statement, root: &Domains) -> Option<()> {
        let is_one = |var: &IntVar| root.value(*var) == Some(1);
        match statement.unconditional() {
            Some(Body::Linear(linear)) => self.add_inequality(linear, root),
            Some(Body::Maximum(maximum)) => {
                for &var in &maximum.candidates {
                    self.precede(var, maximum.result, 0, root)?;
                }
                self.maxima.push((maximum.result, maximum.candidates.to_vec()));
                Some(())
            }
            Some(Body::Disjunctive(machine)) => self.add_machine(&machine.tasks, root),
            Some(Body::Cumulative(resource))
                if is_one(&resource.capacity) && resource.demands.iter().all(is_one) =>
            {
                self.add_machine(&resource.tasks, root)
            }
            _ if matches!(statement.body, Body::AtLeast(_))
                && !statement.residue(root, &mut Vec::new()) =>
            {
                Some(())
            }
            _ => None,
        }
    }

    fn add_inequality(&mut self, linear: &Linear, root: &Domains) -> Option<()> {
        let sign = match linear.op {
            Op::Le => 1,
            Op::Ge => -1,
            Op::Eq | Op::Ne => return None,
        };
        let (mut gap, mut sides) = (linear.constant, [None; 2]);
        for &(factor, var) in &linear.terms {
            match (root.value(var), sign * i128::from(factor)) {
                (Some(value), _) => {
                    gap = gap.checked_add(i128::from(factor) * i128::from(value))?
                }
                (_, unit @ (1 | -1)) => {
                    let view = if var.sign() == 0 { var } else { -var };
                    let side = &mut sides[usize::from((unit < 0) == (var.sign() == 0))];
                    if side.replace(view).is_some() {
                        return None;
                    }
                }
                _ => return None,
            }
        }
        match sides {
            [Some(x), Some(y)] => self.precede(x, y, gap.checked_mul(sign)?, root),
            // The root's bounds keep an inequality on one variable.
            _ => Some(()),
        }
    }

    fn add_machine(&mut self, tasks: &[Task], root: &Domains) -> Option<()> {
        let mut machine = Vec::new();
        for task in tasks {
            let duration = root.value(task.duration).filter(|&duration| duration <= MAX_VALUE)?;
            let start = node(task.start, root).filter(|_| task.presence.is_none())?;
            if duration > 0 {
                machine.push((start, task.start.apply(0), duration));
            }
        }
        if machine.len() > 1 {
            self.machines.push(machine);
        }
        Some(())
    }

    /// Adds `x + gap ≤ y`, unless the root's bounds keep that.
    fn precede(&mut self, x: IntVar, y: IntVar, gap: i128, root: &Domains) -> Option<()> {
        if i128::from(root.max(x)) + gap > root.min(y).into() && !root.is_fixed(y) {
            let gap = (gap.abs() <= MAX_VALUE.into()).then_some(gap as i64)?;
            self.precedences.push((node(x, root)?, node(y, root)?, gap + x.apply(0) - y.apply(0)));
        }
        Some(())
    }
}

/// `None` if the view is negated, has holes, or lies too far out.
fn node(var: IntVar, root: &Domains) -> Option<u32> {
    let is_small = [var.apply(0), root.min(var)].iter().all(|value| value.abs() <= MAX_VALUE);
    let is_whole = root.size(var) == (root.max(var) - root.min(var)) as u64 + 1;
    (var.sign() == 0 && is_small && is_whole).then_some(var.index() as u32)
}
