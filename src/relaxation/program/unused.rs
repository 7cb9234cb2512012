//! The definitions that the program can do without, since no other row names what they define.

use crate::constraints::{Body, Statement};
use crate::engine::IntVar;
use crate::lists::Lists;
use crate::model::Model;

/// By statement, whether it is one. The variables at the indices `costly` make up the `objective`.
pub(super) fn definitions(model: &Model, objective: Option<IntVar>, costly: &[usize]) -> Vec<bool> {
    let (statements, mut scopes) = (&model.statements, Lists::default());
    for statement in statements {
        scopes.push(statement.scope().iter().map(|var| var.index() as u32));
    }
    let users = scopes.transposed(model.vars().len());
    let mut uses: Vec<usize> = users.iter().map(<[u32]>::len).collect();
    costly.iter().for_each(|&index| uses[index] += 1);
    let mut is_unused = vec![false; statements.len()];
    let mut open: Vec<u32> = (0..).zip(&uses).filter(|it| *it.1 == 1).map(|it| it.0).collect();
    while let Some(index) = open.pop() {
        let Some(&at) = users.get(index).iter().find(|&&at| !is_unused[at as usize]) else {
            continue;
        };
        let is_objective = objective.is_some_and(|var| var.index() == index as usize);
        if only_defines(&statements[at as usize], index as usize, is_objective, model) {
            is_unused[at as usize] = true;
            for &other in scopes.get(at) {
                uses[other as usize] -= 1;
                open.extend((uses[other as usize] == 1).then_some(other));
            }
        }
    }
    is_unused
}

/// Whether all that a statement's rows say is what one variable's value is. The bounds of the objective need no row.
fn only_defines(statement: &Statement, index: usize, is_objective: bool, model: &Model) -> bool {
    match statement.unconditional() {
        Some(Body::Lookup(lookup)) => lookup.result.index() == index,
        Some(Body::Linear(linear)) => linear.defined_term().is_some_and(|(_, result)| {
            result.index() == index
                && (is_objective || linear.has_room(|var| model.bounds(var)) == Some(true))
        }),
        _ => false,
    }
}
