//! `hint`: a blank whose value is forced, and what forces it.

use std::collections::HashSet;

use super::flattening::Flattening;
use super::{Session, check};
use crate::cli::ending::Ending;
use crate::cli::report::{Report, STOPPED};
use crate::problems::kit::answer::literal;
use crate::{Hint, Sum};

pub(super) fn answer(session: &mut Session, plain: &Flattening) -> Result<Report, Ending> {
    if session.solve(&plain.model, &plain.literals())?.is_none() {
        return check::blame(session, "none");
    } else if plain.blanks().is_empty() {
        return Ok(Report::new("finished", "no blank is left"));
    }
    let ruled = session.flatten_rules(true)?;
    // A value that the model states outright is no news, so it comes last.
    let (fixed, open) = ruled.blanks().into_iter().partition(|name| {
        let (min, max) = ruled.model.bounds(ruled.var(name));
        min == max
    });
    for blanks in [open, fixed] {
        if let Some(report) = forced(session, &ruled, blanks)? {
            return Ok(report);
        }
    }
    Ok(Report::new("open", "each blank can take more than one value"))
}

fn forced(
    session: &mut Session,
    ruled: &Flattening,
    blanks: Vec<&str>,
) -> Result<Option<Report>, Ending> {
    if blanks.is_empty() {
        return Ok(None);
    }
    let (mut model, clues) = (ruled.model.clone(), ruled.literals());
    let given: HashSet<_> = clues.iter().map(|clue| clue.var).collect();
    let mut vars: Vec<_> = blanks.iter().map(|name| ruled.var(name)).collect();
    // Flattening may have made a blank the same variable as one that is given.
    for var in vars.iter_mut().filter(|var| given.contains(var)) {
        let (min, max) = model.bounds(*var);
        let copy = model.int_var(min..=max);
        model.post(Sum::from(copy).eq(std::mem::replace(var, copy)));
    }
    model.project(&vars);
    let mut inquiry = session.inquiry(&model, &clues)?;
    let (var, value, because) = match session.so_far(|| inquiry.hint())? {
        Hint::Forced { var, value, reason } => (var, value, reason),
        Hint::Open => return session.go_on().map(|()| None),
        _ => return Err(session.missing()),
    };
    session.confirm(ruled, 1)?;
    let name = blanks[vars.iter().position(|&it| it == var).expect("it is projected")];
    let word = ruled.word(name, value);
    let why = match (because.len(), session.is_complete()) {
        (0, _) => "whatever the rules and given values".into(),
        (_, true) => format!("because of {}", ruled.count(&because)),
        (_, false) => format!("because of {}; {STOPPED}, so fewer may do", ruled.count(&because)),
    };
    let report = Report::new("hint", format!("{name} is {word}, {why}"))
        .field("variable", name)
        .field("value", literal(&word))
        .names("because", ruled.names(&because));
    Ok(Some(report.field("minimal", session.is_complete())))
}
