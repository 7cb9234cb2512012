//! `repair`: the fewest rules to give up, or the fewest values of an answer to change.

use serde_json::{Value, json};

use super::Session;
use super::flattening::Flattening;
use crate::cli::ending::Ending;
use crate::cli::report::{Report, STOPPED, counted};
use crate::minizinc::rules::Scope;
use crate::problems::kit::answer::literal;

pub(super) fn answer(session: &mut Session, plain: &Flattening) -> Result<Report, Ending> {
    let most = session.task.request.flags.moves.unwrap_or(usize::MAX);
    match session.task.request.start {
        Some(_) => change_values(session, plain, most),
        None => drop_rules(session, plain, most),
    }
}

fn drop_rules(session: &mut Session, plain: &Flattening, most: usize) -> Result<Report, Ending> {
    if let Some(solution) = session.solve(&plain.model, &[])? {
        let report = Report::new("valid", "this model has a solution as it is");
        let report = report.names("drop", Vec::new()).field("optimal", true);
        return session.with_solutions(report, "solution", plain, &[&solution]);
    }
    let ruled = session.flatten_rules(false)?;
    let mut inquiry = session.inquiry(&ruled.model, &[])?;
    let found = session.so_far(|| inquiry.drop_rules(most))?;
    session.confirm(&ruled, 0)?;
    let Some(found) = found else {
        session.go_on()?;
        return Ok(Report::new(
            "unrepairable",
            match most < ruled.model.rules().len() {
                true => format!("it is not enough to give up {}", counted(most, "rule")),
                false => "the declarations leave no solution, whatever the constraints".into(),
            },
        ));
    };
    let meaning = format!("give up {}; {}", ruled.count(found.dropped()), proof(session));
    let report = Report::new("repaired", meaning).names("drop", ruled.names(found.dropped()));
    let report = report.field("optimal", session.is_complete());
    session.with_solutions(report, "solution", &ruled, &[found.solution()])
}

fn change_values(session: &mut Session, plain: &Flattening, most: usize) -> Result<Report, Ending> {
    if plain.is_refuted {
        // Only a flattening with variables can tell whether the answer has their shapes.
        session.flatten(Scope::Items)?;
    }
    let mut inquiry = session.inquiry(&plain.model, &plain.literals())?;
    let found = session.so_far(|| inquiry.drop_clues(most))?;
    if found.as_ref().is_none_or(|found| !found.dropped().is_empty()) {
        session.confirm(plain, 0)?;
    }
    let Some(found) = found else {
        session.go_on()?;
        return Ok(Report::new(
            "unrepairable",
            match most < plain.clues.len() {
                true => format!("it is not enough to change {}", counted(most, "value")),
                false => "the model has no solution; without --answer, `check` says why".into(),
            },
        ));
    };
    let changed = found.dropped().iter().map(|&at| &plain.clues[at]);
    let changes: Vec<_> =
        changed.map(|it| (&it.name, &it.word, plain.value(&it.name, found.solution()))).collect();
    let report = match changes.len() {
        0 => Report::new("valid", "no value needs to change"),
        count => Report::new(
            "repaired",
            format!("change {}; {}", counted(count, "value"), proof(session)),
        ),
    };
    let entries = changes.iter().map(
        |(name, from, to)| json!({"variable": name, "from": literal(from), "to": literal(to)}),
    );
    let report = report
        .lines(changes.iter().map(|(name, from, to)| format!("change {name} from {from} to {to}")))
        .field("changes", Value::from_iter(entries))
        .field("optimal", session.is_complete());
    session.with_solutions(report, "solution", plain, &[found.solution()])
}

fn proof(session: &Session) -> String {
    if session.is_complete() {
        "no fewer will do".into()
    } else {
        format!("{STOPPED}, so fewer may do")
    }
}
