//! A model as local search sees it: clashes where they fit a table, else rows, else the constraint itself.

use super::clashes::Clashes;
use super::node::{Kind, Node};
use crate::budget::Budget;
use crate::engine::{Domains, Literal, Op};
use crate::model::{Model, Shape};
use crate::solve::portfolio::rows::Writer;

/// Within the root's domains, values that break none of this are a solution, once the aliases are set.
pub(super) struct Compiled {
    pub nodes: Vec<Node>,
    pub clashes: Clashes,
    /// The variables that only stand for a test, and that nothing reads.
    pub aliases: Vec<(usize, Literal)>,
}

impl Compiled {
    /// `None` if the budget has stopped.
    pub fn new(model: &Model, root: &Domains, budget: &mut Budget) -> Option<Self> {
        let (mut writer, mut nodes) = (Writer::new(model, root), Vec::new());
        let count = model.vars().len();
        let (mut clashes, mut is_read) = (Clashes::new(count), vec![false; count]);
        for constraint in model.constraints() {
            let (vars, shape) = (constraint.vars(), constraint.shape());
            budget.pay(4 + vars.len(), 128).then_some(())?;
            let is_tabled = match shape {
                Shape::AllDifferent => clashes.add(vars, root),
                Shape::Linear {
                    factors: [1, -1] | [-1, 1],
                    constant: 0,
                    op: Op::Ne,
                    condition: None,
                    ..
                } => clashes.add(vars, root),
                _ => false,
            };
            if !is_tabled && writer.restate(&**constraint) {
                nodes.extend(writer.rows.drain(..).map(Node::of_row));
                continue;
            }
            writer.rows.clear();
            vars.iter().for_each(|var| is_read[var.index()] = true);
            let kind = match shape {
                _ if is_tabled => continue,
                Shape::Maximum(candidates) => Kind::Maximum { result: vars[0], candidates },
                _ => Kind::Other(constraint.clone()),
            };
            let open = vars.iter().filter(|&&var| !root.is_fixed(var));
            nodes.push(Node::new(kind, open.map(|var| var.index() as u32).collect()));
        }
        model.objective.iter().for_each(|var| is_read[var.index()] = true);
        let mut aliases: Vec<_> =
            writer.aliases.iter().map(|(&index, &test)| (index, test)).collect();
        aliases.sort_unstable_by_key(|alias| alias.0);
        aliases.extract_if(.., |it| is_read[it.0]).for_each(|alias| writer.define(alias.0));
        nodes.extend(writer.rows.drain(..).map(Node::of_row));
        Some(Self { nodes, clashes, aliases })
    }
}
