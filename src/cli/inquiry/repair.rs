//! `repair`: the fewest rules to give up, or the fewest values of an answer to change.

use serde_json::{Value, json};

use super::Asker;
use super::puzzle::Puzzle;
use crate::cli::ending::Ending;
use crate::cli::minizinc::Scope;
use crate::cli::report::{Report, STOPPED, counted};
use crate::problems::answer::literal;

pub(super) fn answer(asker: &mut Asker, plain: &Puzzle) -> Result<Report, Ending> {
    match asker.task.request.start {
        Some(_) => change_values(asker, plain),
        None => drop_rules(asker, plain),
    }
}

fn drop_rules(asker: &mut Asker, plain: &Puzzle) -> Result<Report, Ending> {
    if let Some(solution) = asker.solve(&plain.model, &[])? {
        let report = Report::new("valid", "this model has a solution as it is");
        let report = report.names("drop", Vec::new()).field("optimal", true);
        return asker.with_solutions(report, "solution", plain, &[&solution]);
    }
    let (instance, most) = (asker.open_rules(false)?, most(asker));
    let ruled = asker.puzzle(&*instance)?;
    let found = asker.so_far(asker.inquiry(&ruled.model, &[])?.drop_rules(most))?;
    asker.confirm(&ruled, 0)?;
    let Some(found) = found else {
        asker.go_on()?;
        return Ok(Report::new(
            "unrepairable",
            match most < ruled.model.rules().len() {
                true => format!("it is not enough to give up {}", counted(most, "rule")),
                false => "the declarations leave no solution, whatever the constraints".into(),
            },
        ));
    };
    let meaning = format!("give up {}; {}", ruled.count(found.dropped()), proof(asker));
    let report = Report::new("repaired", meaning).names("drop", ruled.names(found.dropped()));
    let report = report.field("optimal", asker.is_complete());
    asker.with_solutions(report, "solution", &ruled, &[found.solution()])
}

fn change_values(asker: &mut Asker, plain: &Puzzle) -> Result<Report, Ending> {
    if plain.is_refuted {
        // Only a flattening with variables can tell whether the answer has their shapes.
        asker.puzzle(&*asker.open(Scope::Items)?)?;
    }
    let most = most(asker);
    let found = asker.so_far(asker.inquiry(&plain.model, &plain.literals())?.drop_clues(most))?;
    if found.as_ref().is_none_or(|found| !found.dropped().is_empty()) {
        asker.confirm(plain, 0)?;
    }
    let Some(found) = found else {
        asker.go_on()?;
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
        count => {
            Report::new("repaired", format!("change {}; {}", counted(count, "value"), proof(asker)))
        }
    };
    let entries = changes.iter().map(
        |(name, from, to)| json!({"variable": name, "from": literal(from), "to": literal(to)}),
    );
    let report = report
        .lines(changes.iter().map(|(name, from, to)| format!("change {name} from {from} to {to}")))
        .field("changes", Value::from_iter(entries))
        .field("optimal", asker.is_complete());
    asker.with_solutions(report, "solution", plain, &[found.solution()])
}

fn most(asker: &Asker) -> usize {
    asker.task.request.moves.unwrap_or(usize::MAX)
}

fn proof(asker: &Asker) -> String {
    if asker.is_complete() {
        "no fewer will do".into()
    } else {
        format!("{STOPPED}, so fewer may do")
    }
}
