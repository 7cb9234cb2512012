//! Putting back what a flattening took apart.
//!
//! FlatZinc has to give `x + 1` and `x = 3` a variable each, and states some domains as constraints. The model that
//! its author wrote had a view, a literal and a domain. So these passes run when it is read, even if presolve is off.

use std::borrow::Cow;

use super::rewrite::{Question, Rewrite, Undo};
use super::{Aliases, Keeps, PASSES, tied_literal};
use crate::engine::IntVar;
use crate::model::Model;

/// Takes a model, and the laws that were set aside from it.
/// Returns the model without the variables that it no longer needs, and for each old variable its view there,
/// unless a literal has taken its place. Every variable of the projection has one.
///
/// The error is the origin of a statement that takes an unbounded variable past the range.
pub(crate) fn unflatten(
    mut model: Model,
    aliases: Aliases,
) -> Result<(Model, Vec<Option<IntVar>>), u32> {
    let count = model.vars().len();
    model.is_unflattened = true;
    let mut rewrite = Rewrite::new(Cow::Owned(model), count, Question::Any, &[]);
    rewrite.aliases = aliases;
    for pass in PASSES.iter().filter(|pass| pass.keeps == Keeps::StatedModel) {
        (pass.run)(&mut rewrite);
        if let Some(origin) = rewrite.excess {
            return Err(origin);
        }
    }
    let (model, mut undo) = rewrite.finish();
    let mut is_removed = vec![false; count];
    for step in &undo {
        is_removed[step.index()] = true;
    }
    undo.retain(|step| matches!(step, Undo::View { .. }));
    undo.shrink_to_fit();
    let mut model = model.into_owned();
    // A flag that is tied to a literal follows from it, so a search does well to come to it last.
    let mut is_tied = vec![false; count];
    for (flag, _) in model.statements.iter().filter_map(|statement| tied_literal(statement, &model))
    {
        is_tied[flag.index()] = true;
    }
    let mut kept: Vec<usize> = (0..count).filter(|&index| !is_removed[index]).collect();
    kept.sort_by_key(|&index| is_tied[index]);
    let mut images = model.renumber(&kept);
    for step in undo.iter().rev() {
        if let Undo::View { index, view } = *step {
            images[index] = images[view.index()].map(|image| view.of(image));
        }
    }
    model.statements.shrink_to_fit();
    Ok((model, images))
}
