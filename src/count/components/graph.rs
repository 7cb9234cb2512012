//! The unfixed variables and the live constraints at the root, and which names which.

use std::sync::Arc;

use crate::constraints::{Body, Statement};
use crate::engine::{Domains, IntVar, Op};
use crate::lists::Lists;
use crate::model::Model;

/// Stands for a variable that is fixed at the root.
pub(super) const NONE: u32 = u32::MAX;

/// Its variables are numbered in the order in which they are branched on.
pub(crate) struct Graph {
    pub(super) vars: Vec<IntVar>,
    /// By the model's index.
    pub(super) numbers: Vec<u32>,
    /// The first so many variables tell solutions apart, or follow from those that do.
    pub(super) shown: usize,
    /// By variable: whether so little would repeat that the smallest domain should go first.
    pub(super) is_dense: Vec<bool>,
    pub(super) constraints: Vec<Arc<Statement>>,
    pub(super) scopes: Lists,
    pub(super) uses: Lists,
    /// The nodes of a count, as the order's widths estimate them.
    pub nodes: f64,
}

impl Graph {
    pub(super) fn link(model: &Model, vars: Vec<IntVar>, constraints: Vec<Arc<Statement>>) -> Self {
        let (mut numbers, mut scopes) = (vec![NONE; model.vars().len()], Lists::default());
        vars.iter().zip(0..).for_each(|(var, number)| numbers[var.index()] = number);
        for constraint in &constraints {
            let vars = constraint.scope();
            let scope = vars.iter().map(|var| numbers[var.index()]);
            let mut scope: Vec<u32> = scope.filter(|&number| number != NONE).collect();
            scope.sort_unstable();
            scope.dedup();
            scopes.push(scope);
        }
        let uses = scopes.transposed(vars.len());
        Self {
            vars,
            numbers,
            shown: 0,
            is_dense: Vec::new(),
            constraints,
            scopes,
            uses,
            nodes: 0.0,
        }
    }

    /// The variables, in the order in which they are branched on.
    pub fn order(&self) -> &[IntVar] {
        &self.vars
    }

    /// Which variables are projected, or are functions of those. Showing such a one changes no count, and frees the order.
    pub(super) fn determined(&self, model: &Model, root: &Domains) -> Vec<bool> {
        let mut is_known = vec![model.projection.is_none(); self.vars.len()];
        let projected = model.projection.iter().flatten().map(|var| self.numbers[var.index()]);
        let mut found: Vec<u32> = projected.filter(|&number| number != NONE).collect();
        let mut unknown: Vec<usize> = self.scopes.iter().map(<[_]>::len).collect();
        while let Some(var) = found.pop() {
            if std::mem::replace(&mut is_known[var as usize], true) {
                continue;
            }
            for &at in self.uses.get(var) {
                unknown[at as usize] -= 1;
                let scope = self.scopes.get(at).iter().take_while(|_| unknown[at as usize] == 1);
                let constraint = &self.constraints[at as usize];
                let is_new = |&&other: &&u32| {
                    !is_known[other as usize]
                        && defines(constraint, self.vars[other as usize], root)
                };
                found.extend(scope.filter(is_new));
            }
        }
        is_known
    }
}

/// Whether a constraint leaves `var` at most one value, once its other variables are fixed.
fn defines(statement: &Statement, var: IntVar, root: &Domains) -> bool {
    let is_own = |view: IntVar| view.index() == var.index();
    let follows = match (&statement.body, statement.condition) {
        (Body::Linear(equation), None) if equation.op == Op::Eq => {
            equation.terms.iter().any(|&(factor, view)| factor != 0 && is_own(view))
        }
        (_, Some(condition)) => {
            let is_boolean = root.size(var) == 2 && root.truth(condition.literal).is_none();
            is_boolean && statement.defines().is_some_and(is_own)
        }
        (_, None) => statement.defines().is_some_and(is_own),
    };
    follows && statement.scope().names_once(var)
}
