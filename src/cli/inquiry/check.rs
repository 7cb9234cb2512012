//! `check`: whether a model has exactly one solution, or an answer is one; and if not, why.

use std::collections::HashSet;

use super::flattening::{Clue, Flattening};
use super::{Session, laws};
use crate::cli::ending::Ending;
use crate::cli::report::{Report, STOPPED, counted};
use crate::minizinc::rules::Scope;
use crate::{Diagnosis, Literal, Model, Solution};

pub(super) fn answer(session: &mut Session, plain: &Flattening) -> Result<Report, Ending> {
    if session.task.request.start.is_some() {
        return judge(session, plain);
    }
    match session.complete(session.inquiry(&plain.model, &[])?.diagnose())? {
        Diagnosis::Unique(solution) => unique(session, plain, &solution),
        Diagnosis::Several(first, second) => several(session, plain, [&first, &second]),
        _ => blame(session, "none"),
    }
}

fn unique(
    session: &mut Session,
    plain: &Flattening,
    solution: &Solution,
) -> Result<Report, Ending> {
    session.confirm(plain, 1)?;
    let report = Report::new("unique", "this model has exactly one solution");
    let report = session.with_solutions(report, "solutions", plain, &[solution])?;
    if !session.task.request.flags.seeks_redundant {
        return Ok(report);
    }
    let ruled = session.flatten_rules(true)?;
    let values = plain.own.iter().map(|it| (it, solution.value(plain.var(it))));
    // Absence is a different number in each flattening.
    let known =
        values.filter(|it| !plain.is_optional(it.0) && ruled.form.places.contains_key(it.0));
    let known: Vec<_> = known.map(|(name, value)| ruled.var(name).eq(value)).collect();
    let solution = session.solve(&ruled.model, &known)?.ok_or_else(|| session.missing())?;
    let redundant = session.complete(session.inquiry(&ruled.model, &[])?.redundant(&solution))?;
    if !redundant.is_empty() {
        session.confirm(&ruled, 1)?;
    }
    let line = match redundant.len() {
        0 => "no rule is redundant".into(),
        1 => "redundant: it is still unique without this rule".into(),
        count => format!("redundant: it is still unique without any one of these {count} rules"),
    };
    Ok(report.lines([line]).names("redundant", ruled.names(&redundant)))
}

fn several(
    session: &Session,
    plain: &Flattening,
    solutions: [&Solution; 2],
) -> Result<Report, Ending> {
    let values = plain.own.iter().map(|name| (name, solutions.map(|it| plain.value(name, it))));
    let differences: Vec<_> = values.filter(|(_, [one, other])| one != other).collect();
    let count = differences.len();
    let lines =
        differences.iter().map(|(name, [one, other])| format!("{name} is {one} or {other}"));
    let meaning = format!("two solutions differ in {}", counted(count, "variable"));
    let report = Report::new("several", meaning).differences(lines);
    let report = session.with_solutions(report, "solutions", plain, &solutions)?;
    Ok(report.field("differences", Vec::from_iter(differences.iter().map(|it| &**it.0))))
}

/// Finds a clash of rules and given values, which are known to leave no solution.
pub(super) fn blame(session: &mut Session, status: &'static str) -> Result<Report, Ending> {
    let ruled = session.flatten_rules(false)?;
    let mut inquiry = session.inquiry(&ruled.model, &ruled.literals())?;
    let diagnosis = session.so_far(|| inquiry.diagnose())?;
    let Diagnosis::Clash(clash) = diagnosis else { return Err(session.missing()) };
    session.confirm(&ruled, 0)?;
    let count = ruled.count(&clash);
    let meaning = match (clash.len(), session.is_complete()) {
        (0, _) => "the declarations leave no solution, whatever the constraints".into(),
        (1, _) => format!("{count} cannot hold"),
        (_, true) => format!("{count} clash, and each is needed"),
        (_, false) => format!("{count} clash; {STOPPED}, so fewer may"),
    };
    let report = Report::new(status, meaning).names("clash", ruled.names(&clash));
    Ok(report.field("minimal", session.is_complete()))
}

fn judge(session: &mut Session, plain: &Flattening) -> Result<Report, Ending> {
    let (blanks, fits) = (plain.blanks().len(), plain.clues.iter().all(|it| !it.is_outside));
    if fits && session.solve(&plain.model, &plain.literals())?.is_some() {
        return Ok(match blanks {
            0 => Report::new("valid", "this answer is a solution"),
            _ => {
                Report::new("completable", format!("{} can be filled in", counted(blanks, "blank")))
            }
        });
    }
    // Constraints tighten domains, unless all of them are guarded.
    if blanks == 0 || !fits {
        let items = session.flatten(Scope::Items)?;
        let is_full = !items.is_refuted && items.blanks().is_empty();
        if is_full || items.clues.iter().any(|it| it.is_outside) {
            return invalid(session, &items);
        }
    }
    blame(session, "uncompletable")
}

/// Names the values that the declarations rule out, and the rules that the other values break.
fn invalid(session: &mut Session, items: &Flattening) -> Result<Report, Ending> {
    let Some(split) = split_values(session, items, |clue| clue.is_outside)? else {
        return blame(session, "uncompletable");
    };
    if split.wrong.is_empty() {
        return broken(session, items, split);
    }
    // A definition's domain would blame the values that it depends on, and the rules that hold them.
    let loose = session.flatten(Scope::Domains)?;
    let outside: HashSet<_> =
        items.clues.iter().filter(|it| it.is_outside).map(|it| &it.name).collect();
    let split =
        split_values(session, &loose, |clue| clue.is_outside || outside.contains(&clue.name))?;
    let split = split.ok_or_else(|| session.missing())?;
    broken(session, &loose, split)
}

/// The given values that the declarations rule out, and the others.
struct Split<'p> {
    wrong: Vec<&'p Clue>,
    kept: Vec<&'p Clue>,
}

fn literals(clues: &[&Clue]) -> Vec<Literal> {
    clues.iter().map(|clue| clue.literal).collect()
}

/// `None` if the declarations leave no solution at all.
fn split_values<'p>(
    session: &mut Session,
    items: &'p Flattening,
    is_outside: impl Fn(&Clue) -> bool,
) -> Result<Option<Split<'p>>, Ending> {
    let (mut wrong, mut kept): (Vec<_>, Vec<_>) = items.clues.iter().partition(|it| is_outside(it));
    let declarations = laws(&items.model);
    while let Diagnosis::Clash(mut clash) =
        session.complete(session.inquiry(&declarations, &literals(&kept))?.diagnose())?
    {
        session.confirm(items, 0)?;
        if clash.is_empty() {
            return Ok(None);
        }
        // A value that differs from its variable's definition is to blame by itself.
        let is_defined = |at: &usize| !items.own.contains(&kept[*at].name);
        if clash.iter().any(is_defined) {
            clash.retain(is_defined);
        }
        let first = wrong.len();
        clash.iter().rev().for_each(|&at| wrong.insert(first, kept.remove(at)));
    }
    Ok(Some(Split { wrong, kept }))
}

fn broken(session: &mut Session, items: &Flattening, split: Split) -> Result<Report, Ending> {
    let Split { wrong, kept } = split;
    let clues = literals(&kept);
    let broken = session.complete(session.inquiry(&items.model, &clues)?.broken())?;
    let mut broken: Vec<_> = broken.into_iter().flatten().map(|at| at - clues.len()).collect();
    if !wrong.is_empty() {
        broken = broken_alone(session, &items.model, &kept, broken)?;
    }
    let rules: Vec<_> = broken.iter().map(|&at| items.model.rules()[at].clone()).collect();
    let [breaks, has] = [counted(rules.len(), "rule"), counted(wrong.len(), "value")];
    let meaning = match (rules.len(), wrong.len()) {
        (0, 0) => return Err(session.missing()),
        (_, 0) => format!("this answer breaks {breaks}"),
        (0, _) => format!("this answer has {has} that the declarations rule out"),
        _ => format!("this answer breaks {breaks}, and has {has} that the declarations rule out"),
    };
    let names = rules.into_iter().chain(wrong.into_iter().map(Clue::text));
    Ok(Report::new("invalid", meaning).names("broken", names.collect()))
}

/// Those of some rules that cannot hold with the clues, however the other variables are filled in.
fn broken_alone(
    session: &mut Session,
    model: &Model,
    clues: &[&Clue],
    suspects: Vec<usize>,
) -> Result<Vec<usize>, Ending> {
    let (mut laws, mut broken) = (model.clone(), Vec::new());
    let rules = laws.take_rules();
    clues.iter().for_each(|clue| laws.post(clue.literal));
    for at in suspects {
        let mut model = laws.clone();
        model.restore(&rules[at]);
        broken.extend(session.solve(&model, &[])?.is_none().then_some(at));
    }
    Ok(broken)
}
