//! `generate`: givens that leave one solution, and more without any one of them.

use std::collections::HashSet;

use super::cells::Cell;
use super::frame::Frame;
use super::session::Session;
use crate::cli::ending::{Cause, Ending};
use crate::cli::finding::{Finding, Generated};
use crate::cli::writers::counted;
use crate::explain::Need;
use crate::model::schema::layout::Layout;
use crate::puzzle::Given;
use crate::{IntVar, Recipe};

/// Cells that are given together or not at all.
struct Handout<'a> {
    /// A single value, an optional one or a set; or two of those, for symmetry.
    leaves: Vec<&'a [Cell]>,
    need: Need,
}

/// Prints the puzzles, and gives the verdict that is to follow them, if any.
pub(super) fn answer(
    session: &mut Session,
    plain: &Frame,
) -> Result<Option<Finding<'static>>, Ending> {
    // A grade depends on what the rules are.
    let is_graded = session.task.request.flags.grade.is_some() && session.hides_rules();
    if is_graded && session.solve(plain.model(), &plain.literals())?.is_some() {
        let ruled = session.flatten_rules(true)?;
        return generate(session, &ruled);
    }
    generate(session, plain)
}

fn generate(session: &mut Session, frame: &Frame) -> Result<Option<Finding<'static>>, Ending> {
    let (task, flags) = (session.task, &session.task.request.flags);
    let handed = frame.handed(&session.focus);
    let is_unbounded = |cell: &&Cell| frame.model().unbounded.contains(&cell.var.index());
    if let Some(cell) = frame.cells.iter().chain(&handed).find(is_unbounded) {
        let name = frame.name(cell.position);
        let why = format!("`{name}` has no bounds to draw a value from; give it a domain");
        return Err(Ending::Failed(task.request.locate(None, &why)));
    }
    let handouts = handouts(session, frame, &handed)?;
    let inquiry = session.inquiry(frame.model(), &frame.literals())?;
    let mut setter = inquiry.setter(recipe(&handouts, flags.grade, frame))?;
    let mut made = 0;
    while made < flags.puzzles {
        session.go_on()?;
        let Some(puzzle) = session.so_far(|| setter.generate())? else { break };
        frame.confirm(1)?;
        let leaves = puzzle.groups.iter().flat_map(|&group| &handouts[group].leaves);
        let given = |leaf: &&[Cell]| Given {
            cell: leaf[0].position,
            value: puzzle.solution().value(leaf[0].var),
        };
        let mut givens: Vec<Given> = leaves.map(given).collect();
        givens.sort_by_key(|given| given.cell);
        session.print(&Finding::Generated(Generated {
            givens,
            mirrors: handouts.iter().filter(|handout| handout.need == Need::Always).count(),
            is_thinned: puzzle.is_thinned,
            solution: puzzle.solution().clone(),
            is_minimal: puzzle.is_minimal(),
            earlier: made,
            flattening: frame.reopened.as_deref(),
        }))?;
        made += 1;
    }
    if made == flags.puzzles {
        return Ok(None);
    }
    explain_stop(session, made, setter.has_only_rivals());
    session.go_on()?;
    if made == 0 {
        frame.confirm(0)?;
        let has_solutions = session.solve(frame.model(), &frame.literals())?.is_some();
        return Ok(Some(Finding::NothingToGenerate { has_solutions }));
    }
    frame.confirm(made.into())?;
    let found = counted(made as usize, "different puzzle");
    let why = format!("found only {found}, not {}; there is no other", flags.puzzles);
    task.spool.note(format!("warning: {}", task.locate(why)));
    Ok(None)
}

/// Says what was still being looked for, where that is more than a solution.
fn explain_stop(session: &mut Session, made: u64, has_only_rivals: bool) {
    let task = session.task;
    let sought = match (session.stop, task.request.flags.grade) {
        (None, _) => return,
        (_, Some(grade)) => format!("no new puzzle of grade {grade} was found"),
        _ if has_only_rivals => {
            let since = if made > 0 { " since the last puzzle" } else { "" };
            format!("each solution that was tried{since} shares all its clues with another")
        }
        _ => return,
    };
    task.spool.note(task.locate(sought));
    if let Some(cause @ Cause::GaveUp) = &mut session.stop {
        *cause = Cause::OutOfDraws;
    }
}

fn recipe(handouts: &[Handout<'_>], grade: Option<u8>, frame: &Frame) -> Recipe {
    let none: [IntVar; 0] = [];
    let mut recipe = Recipe::new().clues(none);
    for Handout { leaves, need } in handouts {
        recipe = recipe.with_group(leaves.concat().iter().map(|cell| cell.var).collect(), *need);
    }
    if frame.instance().puzzle().is_some_and(|puzzle| puzzle.prizes_few()) {
        recipe = recipe.few_givens();
    }
    match grade {
        Some(grade) => recipe.grade(grade),
        None => recipe,
    }
}

/// The `handed` cells that are not given already.
fn handouts<'a>(
    session: &Session,
    frame: &Frame,
    handed: &'a [Cell],
) -> Result<Vec<Handout<'a>>, Ending> {
    let (flags, given): (_, HashSet<usize>) = (&session.task.request.flags, frame.given());
    let (mut handouts, mut has_grid) = (Vec::new(), false);
    for entry in frame.schema().parts() {
        let [start, end] = [entry.range().start, entry.range().end]
            .map(|position| handed.partition_point(|cell| cell.position < position));
        let leaves: Vec<&[Cell]> =
            handed[start..end].chunk_by(|one, other| one.group == other.group).collect();
        let is_grid = matches!(entry.layout, Layout::Array(array) if array.dimensions.len() == 2 && array.len() == leaves.len());
        let is_paired = flags.is_symmetric && is_grid;
        has_grid |= is_paired;
        for (at, &leaf) in leaves.iter().enumerate() {
            let opposite = if is_paired { leaves.len() - 1 - at } else { at };
            let mut pair = vec![leaf];
            pair.extend((at < opposite).then(|| leaves[opposite]));
            let count = pair.len();
            pair.retain(|leaf| !given.contains(&leaf[0].position));
            let need = match pair.len() {
                _ if at > opposite => continue,
                0 => continue,
                // Its opposite is given.
                blank if blank < count => Need::Always,
                // A data file cannot assign it.
                _ if leaf[0].is_defined && flags.clues.is_empty() => Need::LastResort,
                _ => Need::IfNeeded,
            };
            handouts.push(Handout { leaves: pair, need });
        }
    }
    if flags.is_symmetric && !has_grid && !frame.instance().interface().is_refuted {
        return Err(Ending::refused(
            "--symmetric needs clues that are a grid, an array of two dimensions",
        ));
    }
    Ok(handouts)
}
