//! `hint`: a blank whose value is forced, and what forces it.

use std::collections::HashSet;

use super::check::blame;
use super::frame::{Cell, Frame};
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::Finding;
use crate::puzzle::Given;
use crate::{Hint, Sum};

pub(super) fn answer(session: &mut Session, frame: &Frame) -> Result<Finding<'static>, Ending> {
    if !session.hides_rules() {
        return among_all(session, frame);
    }
    // These two verdicts are quicker to reach without the rules.
    if session.solve(frame.model(), &frame.literals())?.is_none() {
        return Ok(Finding::Unsolvable(blame(session)?));
    }
    if frame.blanks().is_empty() {
        return Ok(Finding::Finished(None));
    }
    let ruled = session.flatten_rules(true)?;
    match among_all(session, &ruled)? {
        finding @ (Finding::Hint { .. } | Finding::Open) => Ok(finding),
        _ => Err(session.missing()),
    }
}

/// A value that the model states outright is no news, so it comes last.
fn among_all(session: &mut Session, frame: &Frame) -> Result<Finding<'static>, Ending> {
    let (fixed, open): (Vec<_>, Vec<_>) = frame.blanks().into_iter().partition(|cell| {
        let (min, max) = frame.model().bounds(cell.var);
        min == max
    });
    if open.is_empty() {
        return among(session, frame, &fixed);
    }
    match among(session, frame, &open)? {
        Finding::Open if !fixed.is_empty() => among(session, frame, &fixed),
        finding => Ok(finding),
    }
}

fn among(
    session: &mut Session,
    frame: &Frame,
    blanks: &[Cell],
) -> Result<Finding<'static>, Ending> {
    let (mut model, clues) = (frame.model().clone(), frame.literals());
    let given: HashSet<_> = clues.iter().map(|clue| clue.var).collect();
    let mut vars: Vec<_> = blanks.iter().map(|cell| cell.var).collect();
    // Flattening may have made a blank the same variable as one that is given.
    for var in vars.iter_mut().filter(|var| given.contains(var)) {
        let (min, max) = model.bounds(*var);
        let copy = model.int_var(min..=max);
        model.post(Sum::from(copy).eq(*var));
        *var = copy;
    }
    model.project(&vars);
    let mut inquiry = session.inquiry(&model, &clues)?;
    Ok(match session.so_far(|| inquiry.hint())? {
        Hint::Forced { var, value, reason } => {
            frame.confirm(1)?;
            let blank = vars.iter().position(|&blank| blank == var).expect("it is projected");
            let cell = blanks[blank].position;
            Finding::Hint {
                given: Given { cell, value },
                name: frame.name(cell),
                value: frame.datum(cell, value),
                reason: frame.reason(&reason, session.is_complete()),
            }
        }
        Hint::Open => {
            session.go_on()?;
            Finding::Open
        }
        Hint::Finished(solution) => Finding::Finished(Some(solution)),
        Hint::Clash(clash) => Finding::Unsolvable(frame.reason(&clash, session.is_complete())),
        Hint::Unknown => return Err(session.missing()),
    })
}
