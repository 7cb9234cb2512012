//! A model as local search sees it: clashes where they fit a table, else rows, else the constraint itself.

use super::clashes::Clashes;
use super::node::{Kind, Node};
use crate::budget::Budget;
use crate::constraints::Body;
use crate::constraints::body::Linear;
use crate::engine::{Domains, Literal, Op};
use crate::model::Model;
use crate::rows::Writer;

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
        let (mut writer, mut nodes) =
            (Writer::new(model, root, budget.tuning().bounds.max_tests), Vec::new());
        let count = model.vars().len();
        let (mut clashes, mut is_read) = (Clashes::new(count), vec![false; count]);
        for statement in &model.statements {
            let vars = statement.scope();
            if !budget.pay(4 + vars.len(), 128) {
                return None;
            }
            let is_disequality = matches!(
                statement.unconditional(),
                Some(Body::Linear(Linear { terms, constant: 0, op: Op::Ne, .. }))
                    if matches!(terms[..], [(1, _), (-1, _)] | [(-1, _), (1, _)])
            );
            let is_tabled = (is_disequality || statement.as_all_different().is_some())
                && clashes.add(&vars, root);
            if !is_tabled && writer.restate(statement) {
                nodes.extend(writer.rows.drain(..).map(Node::of_row));
                continue;
            }
            writer.rows.clear();
            vars.iter().for_each(|var| is_read[var.index()] = true);
            let kind = match statement.unconditional() {
                _ if is_tabled => continue,
                Some(Body::Maximum(maximum)) => Kind::Maximum {
                    result: maximum.result,
                    candidates: maximum.candidates.to_vec(),
                },
                _ => Kind::Other(statement.clone()),
            };
            let open = vars.iter().filter(|&&var| !root.is_fixed(var));
            nodes.push(Node::new(kind, open.map(|var| var.index() as u32).collect()));
        }
        if let Some(objective) = model.objective {
            is_read[objective.index()] = true;
        }
        let mut aliases: Vec<_> =
            writer.aliases.iter().map(|(&index, &test)| (index, test)).collect();
        aliases.sort_unstable_by_key(|alias| alias.0);
        for (index, _) in aliases.extract_if(.., |&mut (index, _)| is_read[index]) {
            writer.define(index);
        }
        nodes.extend(writer.rows.drain(..).map(Node::of_row));
        Some(Self { nodes, clashes, aliases })
    }
}
