//! A hint, or a step of a path, as a person would say it.

use super::wording::citations;
use crate::Pattern;
use crate::cli::finding::NamedStep;
use crate::puzzle::Puzzle;

/// That the blank has its value; and if that is a value's last place, where.
pub(super) fn statement(step: &NamedStep, puzzle: Option<&dyn Puzzle>) -> String {
    let NamedStep { given, name, value, pattern, rule, .. } = step;
    let own = puzzle.and_then(|puzzle| puzzle.statement(*given));
    let statement = own.unwrap_or_else(|| format!("{name} is {value}"));
    let Pattern::LastPlace { rule: position, value: taken } = *pattern else { return statement };
    // The rule may be about a view of the blank, such as `x + 1`.
    match (rule, position, taken == given.value) {
        (Some(rule), _, true) => format!("{statement}, the only place for {value} in {rule}"),
        (Some(rule), _, false) => format!("{statement}, the only way to have {taken} in {rule}"),
        (None, None, true) => format!("{statement}, the only place left for {value}"),
        (None, None, false) => {
            format!("{statement}, the only way to have {taken} among values that must differ")
        }
        (None, Some(_), _) => statement,
    }
}

/// A step of a path. The easiest need no list of the values that they rest on, if a rule says where to look.
pub(super) fn sentence(step: &NamedStep, puzzle: Option<&dyn Puzzle>) -> String {
    let (statement, rules) = (statement(step, puzzle), &step.reason.rules);
    let cited = citations(rules, &step.reason.clues);
    match step.pattern {
        Pattern::LastPlace { .. } => statement,
        Pattern::LastValue if cited.is_empty() => format!("{statement}, the only value left"),
        Pattern::LastValue if rules.is_empty() => {
            format!("{statement}, the only value left by {}", series(&cited))
        }
        Pattern::LastValue => format!("{statement}, the only value left by {}", series(rules)),
        _ if cited.is_empty() => format!("{statement}, whatever the rules"),
        Pattern::Rules => format!("{statement}, because of {}", series(&cited)),
        Pattern::Contradiction => {
            format!("{statement}, or else there is a contradiction with {}", series(&cited))
        }
        Pattern::Search => format!("{statement}, as a search shows from {}", series(&cited)),
    }
}

/// Some names, as in "a, b and c".
pub(super) fn series(names: &[String]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
