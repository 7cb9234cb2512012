//! Recognising a model that is only precedences, maxima and machines. A node is a variable's index.

use crate::budget::Budget;
use crate::engine::{Domains, IntVar, Op};
use crate::model::{Shape, Task};
use crate::solve::portfolio::worker::Config;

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
        let (model, objective) =
            (config.schedules.then_some(config.model)?, config.first.objective);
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
        for constraint in model.constraints() {
            budget.pay(constraint.vars().len(), 32);
            reading.add(constraint.shape(), constraint.vars(), root)?;
        }
        objective.is_none_or(|it| node(it, root).is_some()).then_some(reading)
    }

    fn add(&mut self, shape: Shape<'_>, vars: &[IntVar], root: &Domains) -> Option<()> {
        let is_one = |var: Option<IntVar>| var.is_none_or(|var| root.value(var) == Some(1));
        match shape {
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
                let sign = if op == Op::Le { 1 } else { -1 };
                let (mut gap, mut sides) = (constant, [None; 2]);
                for (&factor, &var) in factors.iter().zip(vars) {
                    match (root.value(var), sign * i128::from(factor)) {
                        (Some(value), _) => {
                            gap = gap.checked_add(i128::from(factor) * i128::from(value))?;
                        }
                        (_, unit @ (1 | -1)) => {
                            let view = if var.sign() == 0 { var } else { -var };
                            let side = &mut sides[usize::from((unit < 0) == (var.sign() == 0))];
                            side.replace(view).is_none().then_some(())?;
                        }
                        _ => return None,
                    }
                }
                if let [Some(x), Some(y)] = sides {
                    self.precede(x, y, gap.checked_mul(sign)?, root)?;
                }
            }
            Shape::Maximum(candidates) => {
                candidates.iter().try_for_each(|&var| self.precede(var, vars[0], 0, root))?;
                self.maxima.push((vars[0], candidates));
            }
            Shape::Resource(tasks, capacity) if is_one(capacity) => {
                let task = |(it, demand): (Task, _)| {
                    let is_unit = it.presence.is_none() && is_one(demand);
                    let duration =
                        root.value(it.duration).filter(|&it| is_unit && it <= MAX_VALUE)?;
                    Some((node(it.start, root)?, it.start.apply(0), duration))
                };
                let mut tasks: Vec<_> = tasks.into_iter().map(task).collect::<Option<_>>()?;
                tasks.retain(|task| task.2 > 0);
                self.machines.extend((tasks.len() > 1).then_some(tasks));
            }
            _ => return None,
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
    let is_small = [var.apply(0), root.min(var)].iter().all(|it| it.abs() <= MAX_VALUE);
    let is_whole = root.size(var) == (root.max(var) - root.min(var)) as u64 + 1;
    (var.sign() == 0 && is_small && is_whole).then_some(var.index() as u32)
}
