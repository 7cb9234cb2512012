//! `check --answer`: whether an answer is a solution or can become one; and if not, what it breaks.

use std::collections::HashSet;

use super::check::blame;
use super::frame::{Clue, Frame, laws};
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::Finding;
use crate::cli::progress::Standing;
use crate::minizinc::rules::Scope;
use crate::{Diagnosis, Literal, Model};

pub(super) fn answer(session: &mut Session, plain: &Frame) -> Result<Finding<'static>, Ending> {
    let (blanks, fits) = (plain.blanks().len(), !plain.clues.iter().any(Clue::is_outside));
    if fits && session.solve(plain.model(), &plain.literals())?.is_some() {
        return if blanks == 0 {
            valid(session, plain)
        } else {
            Ok(Finding::Completable { blanks })
        };
    }
    // Constraints tighten domains, unless all of them are guarded.
    if blanks == 0 || !fits {
        let items = session.flatten(Scope::Items)?;
        let is_full = !items.instance().interface().is_refuted && items.blanks().is_empty();
        if is_full || items.clues.iter().any(Clue::is_outside) {
            return invalid(session, &items);
        }
    }
    Ok(Finding::Uncompletable(blame(session)?))
}

/// A full answer may leave helpers open, so its objective is the best that it allows.
fn valid(session: &mut Session, plain: &Frame) -> Result<Finding<'static>, Ending> {
    let (model, mut standing) = (plain.with_goals(), Standing::default());
    if model.optimizes() {
        let outcome = session.solver(&model).assume(plain.literals()).solve()?;
        standing = Standing(outcome.scores().to_vec());
        session.record(outcome)?;
        standing.0.retain(|_| session.is_complete());
    }
    Ok(Finding::Valid(standing))
}

/// Names the values that the declarations rule out, and the rules that the other values break.
fn invalid(session: &mut Session, items: &Frame) -> Result<Finding<'static>, Ending> {
    let Some(split) = split_values(session, items, Clue::is_outside)? else {
        return Ok(Finding::Uncompletable(blame(session)?));
    };
    if split.wrong.is_empty() {
        return broken(session, items, split);
    }
    // A definition's domain would blame the values that it depends on, and the rules that hold them.
    let loose = session.flatten(Scope::Domains)?;
    let outside = items.clues.iter().filter(|clue| clue.is_outside());
    let outside: HashSet<_> = outside.map(|clue| items.describe(clue).name).collect();
    let is_outside =
        |clue: &Clue| clue.is_outside() || outside.contains(&loose.describe(clue).name);
    let split = split_values(session, &loose, is_outside)?.ok_or_else(|| session.missing())?;
    broken(session, &loose, split)
}

/// The given values that the declarations rule out, and the others.
struct Split<'f> {
    wrong: Vec<&'f Clue>,
    kept: Vec<&'f Clue>,
}

fn literals(clues: &[&Clue]) -> Vec<Literal> {
    clues.iter().map(|clue| clue.literal).collect()
}

/// `None` if the declarations leave no solution at all.
fn split_values<'f>(
    session: &mut Session,
    items: &'f Frame,
    is_outside: impl Fn(&Clue) -> bool,
) -> Result<Option<Split<'f>>, Ending> {
    let (mut wrong, mut kept): (Vec<_>, Vec<_>) =
        items.clues.iter().partition(|clue| is_outside(clue));
    let declarations = laws(items.model());
    while let Diagnosis::Clash(mut clash) =
        session.complete(session.inquiry(&declarations, &literals(&kept))?.diagnose())?
    {
        items.confirm(0)?;
        if clash.is_empty() {
            return Ok(None);
        }
        // A value that differs from its variable's definition is to blame by itself.
        let is_defined = |at: &usize| !items.gives_cell(kept[*at]);
        if clash.iter().any(is_defined) {
            clash.retain(is_defined);
        }
        let first = wrong.len();
        for &at in clash.iter().rev() {
            wrong.insert(first, kept.remove(at));
        }
    }
    Ok(Some(Split { wrong, kept }))
}

fn broken(session: &mut Session, items: &Frame, split: Split) -> Result<Finding<'static>, Ending> {
    let Split { wrong, kept } = split;
    let clues = literals(&kept);
    let broken = session.complete(session.inquiry(items.model(), &clues)?.broken())?;
    let mut broken: Vec<_> = broken.into_iter().flatten().map(|at| at - clues.len()).collect();
    if !wrong.is_empty() {
        broken = broken_alone(session, items.model(), &clues, broken)?;
    } else if broken.is_empty() {
        return Err(session.missing());
    }
    let values = wrong.into_iter().map(|clue| items.describe(clue)).collect();
    Ok(Finding::Invalid { rules: items.rule_names(&broken), values })
}

/// Those of some rules that cannot hold with the clues, however the other variables are filled in.
fn broken_alone(
    session: &mut Session,
    model: &Model,
    clues: &[Literal],
    suspects: Vec<usize>,
) -> Result<Vec<usize>, Ending> {
    let (mut laws, mut broken) = (model.clone(), Vec::new());
    let rules = laws.take_rules();
    for &clue in clues {
        laws.post(clue);
    }
    for suspect in suspects {
        let mut model = laws.clone();
        model.restore(&rules[suspect]);
        if session.solve(&model, &[])?.is_none() {
            broken.push(suspect);
        }
    }
    Ok(broken)
}
