//! `repair`: the cheapest clues or values of an answer to change, or the cheapest rules to give up.

use super::frame::Frame;
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::{Change, Finding};
use crate::minizinc::rules::Scope;
use crate::{Fraction, Relaxation, Solution, clause};

pub(super) fn answer(session: &mut Session, frame: &Frame) -> Result<Finding<'static>, Ending> {
    let task = session.task;
    let most = task.request.flags.moves.unwrap_or(usize::MAX);
    if task.instance.puzzle().is_some() || task.request.start.is_some() {
        change_clues(session, frame, most)
    } else {
        drop_rules(session, frame, most)
    }
}

fn drop_rules(
    session: &mut Session,
    plain: &Frame,
    most: usize,
) -> Result<Finding<'static>, Ending> {
    let priorities = &session.task.request.flags.priorities;
    // Where it is hard to tell whether all rules can hold, a repair is better than waiting for that.
    // Patterns need the rules' names in any case.
    if !priorities.are_given()
        && let Some(outcome) = session.solver(plain.model()).solve_if_easy()?
        && let Some(solution) = session.complete(Ok(outcome))?
    {
        let (rules, cost) = (Vec::new(), None);
        return Ok(Finding::RulesDropped {
            rules,
            cost,
            solution,
            is_optimal: true,
            flattening: None,
        });
    }
    let ruled = session.flatten_rules(false)?;
    let mut inquiry = session.inquiry(ruled.model(), &[])?;
    priorities.apply(&mut inquiry, ruled.model().rules(), &[], "rule")?;
    let found = session.so_far(|| inquiry.drop_rules(most))?;
    drop(inquiry);
    ruled.confirm(0)?;
    let Some(found) = found else {
        session.go_on()?;
        let most = (most < ruled.model().rules().len()).then_some(most);
        return Ok(Finding::NoRulesToDrop { most });
    };
    Ok(Finding::RulesDropped {
        rules: ruled.rule_names(found.dropped()),
        cost: cost(session, &found),
        solution: found.solution().clone(),
        is_optimal: session.is_complete(),
        flattening: ruled.reopened,
    })
}

fn change_clues(
    session: &mut Session,
    frame: &Frame,
    most: usize,
) -> Result<Finding<'static>, Ending> {
    if frame.instance().interface().is_refuted {
        // Only a flattening with variables can tell whether the answer has their shapes.
        session.flatten(Scope::Items)?;
    }
    let (is_puzzle, model) = (frame.instance().puzzle().is_some(), frame.with_goals());
    let mut inquiry = session.inquiry(&model, &frame.literals())?;
    let priorities = &session.task.request.flags.priorities;
    if priorities.are_given() {
        let names = Vec::from_iter(frame.clues.iter().map(|clue| frame.describe(clue).name));
        let blanks = Vec::from_iter(frame.blanks().iter().map(|cell| frame.name(cell.position)));
        priorities.apply(
            &mut inquiry,
            &names,
            &blanks,
            if is_puzzle { "clue" } else { "value of the answer" },
        )?;
    }
    let found = match is_puzzle {
        true => session.so_far(|| inquiry.drop_clues(most))?,
        false => session.so_far(|| inquiry.repair_near(most, &frame.numbers()))?,
    };
    drop(inquiry);
    if found.as_ref().is_none_or(|found| !found.dropped().is_empty()) {
        frame.confirm(0)?;
    }
    let Some(found) = found else {
        session.go_on()?;
        return Ok(Finding::NoCluesToChange { most: (most < frame.clues.len()).then_some(most) });
    };
    let solution = found.solution().clone();
    let mut changes = Vec::new();
    for clue in found.dropped().iter().map(|&at| &frame.clues[at]) {
        changes.push(Change { clue: frame.describe(clue), to: frame.corrected(clue, &solution) });
    }
    let is_optimal = session.is_complete();
    let seeks_second = frame.instance().puzzle().is_some_and(|puzzle| puzzle.seeks_second());
    let has_several = changes.is_empty() && seeks_second && has_second(session, frame, &solution)?;
    let selection = frame.selection(found.dropped());
    Ok(Finding::CluesChanged {
        changes,
        cost: cost(session, &found),
        selection,
        solution,
        is_optimal,
        has_several,
    })
}

fn cost(session: &Session, found: &Relaxation) -> Option<Fraction> {
    (!session.task.request.flags.priorities.weight.is_empty()).then(|| found.cost())
}

/// Whether another solution is found. A stopped search may miss one.
fn has_second(session: &mut Session, frame: &Frame, first: &Solution) -> Result<bool, Ending> {
    let mut model = frame.model().clone();
    model.post(clause(frame.cells.iter().map(|cell| cell.var.ne(first.value(cell.var)))));
    let solver = session.solver(&model).assume(frame.literals());
    Ok(session.so_far(|| solver.solve())?.is_some())
}
