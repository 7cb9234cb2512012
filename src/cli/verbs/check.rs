//! `check`: whether there is no solution, one or several; and if none, why.

use super::frame::Frame;
use super::session::Session;
use crate::cli::ending::Ending;
use crate::cli::finding::{Difference, Finding, Reason};
use crate::{Diagnosis, Solution};

pub(super) fn answer(session: &mut Session, frame: &Frame) -> Result<Finding<'static>, Ending> {
    let mut inquiry = session.inquiry(frame.model(), &frame.literals())?;
    let diagnosis = match session.hides_rules() {
        true => session.complete(inquiry.diagnose())?,
        false => session.so_far(|| inquiry.diagnose())?,
    };
    drop(inquiry);
    Ok(match diagnosis {
        Diagnosis::Unique(solution) => {
            frame.confirm(1)?;
            let mut redundant = None;
            if session.task.request.flags.seeks_redundant {
                redundant = Some(redundant_rules(session, frame, &solution)?);
            }
            Finding::Unique { solution, redundant }
        }
        Diagnosis::Several(first, second) => several(frame, [first, second]),
        Diagnosis::Clash(_) if session.hides_rules() => Finding::Unsolvable(blame(session)?),
        Diagnosis::Clash(clash) => Finding::Unsolvable(frame.reason(&clash, session.is_complete())),
        Diagnosis::Unknown => return Err(session.missing()),
    })
}

/// Finds a clash among the rules and given values of a model, which are known to leave no solution.
pub(super) fn blame(session: &mut Session) -> Result<Reason, Ending> {
    let ruled = session.flatten_rules(false)?;
    let mut inquiry = session.inquiry(ruled.model(), &ruled.literals())?;
    let diagnosis = session.so_far(|| inquiry.diagnose())?;
    let Diagnosis::Clash(clash) = diagnosis else { return Err(session.missing()) };
    ruled.confirm(0)?;
    Ok(ruled.reason(&clash, session.is_complete()))
}

fn several(frame: &Frame, solutions: [Solution; 2]) -> Finding<'static> {
    let mut differences = Vec::new();
    for cell in &frame.cells {
        let [one, other] = solutions.each_ref().map(|solution| solution.value(cell.var));
        if one != other {
            let values = [one, other].map(|value| frame.datum(cell.position, value));
            differences.push(Difference { name: frame.name(cell.position), values });
        }
    }
    Finding::Several { solutions, differences }
}

/// The rules without any one of which a model's only solution would still be its only one.
fn redundant_rules(
    session: &mut Session,
    plain: &Frame,
    solution: &Solution,
) -> Result<Vec<String>, Ending> {
    let ruled = session.flatten_rules(true)?;
    let known = ruled.carry(solution, plain);
    let solution = session.solve(ruled.model(), &known)?.ok_or_else(|| session.missing())?;
    let redundant = session.complete(session.inquiry(ruled.model(), &[])?.redundant(&solution))?;
    if !redundant.is_empty() {
        ruled.confirm(1)?;
    }
    Ok(ruled.rule_names(&redundant))
}
