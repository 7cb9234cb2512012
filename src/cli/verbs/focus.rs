//! Which of a model's entries make a solution, and which `generate` hands out: `--on` and `--clues`, or their defaults.

use crate::cli::choices;
use crate::cli::ending::Ending;
use crate::cli::request::VerbFlags;
use crate::model::schema::layout::Layout;
use crate::puzzle::{Instance, Puzzle};

/// A refusal lists at most this many of the names that would do.
const MAX_LISTED: usize = 12;

pub(in crate::cli) struct Focus {
    /// The entries that make a solution. Without any, they are those that a full answer gives.
    pub(in crate::cli) solution: Vec<String>,
    /// Those that are handed out. Without any, they are those of a solution.
    pub(in crate::cli) clues: Vec<String>,
}

impl Focus {
    pub(in crate::cli) fn new(flags: &VerbFlags, instance: &dyn Instance) -> Result<Self, Ending> {
        let or_default = |given: &[String], default: fn(&dyn Puzzle) -> &[&str]| match given {
            [] => {
                instance.puzzle().map_or(&[][..], default).iter().map(|&name| name.into()).collect()
            }
            _ => given.to_vec(),
        };
        let mut solution: Vec<String> = or_default(&flags.on, |puzzle| puzzle.solution_names());
        let clues: Vec<String> = or_default(&flags.clues, |puzzle| puzzle.clue_names());
        check_names("--on", &solution, instance)?;
        check_names("--clues", &clues, instance)?;
        if let Some(own) = instance.puzzle().map(|puzzle| puzzle.clue_names())
            && let Some(name) =
                clues.iter().find(|name| !own.is_empty() && !own.contains(&name.as_str()))
        {
            let own = own.join(", ");
            return Err(Ending::refused(format_args!(
                "--clues: this puzzle's clues are {own}, and not `{name}`"
            )));
        }
        let interface = instance.interface();
        let others = || variables(instance).filter(|name| !clues.iter().any(|clue| clue == name));
        if solution.is_empty() && !clues.is_empty() {
            solution.extend(others().filter(|name| interface.seeks(name)).map(String::from));
        }
        // A model may mark only its clues as outputs.
        if solution.is_empty() && !clues.is_empty() {
            solution.extend(others().filter(|name| !interface.defines(name)).map(String::from));
        }
        if solution.is_empty() {
            solution.clone_from(&clues);
        }
        if solution.is_empty() && interface.hides_variables {
            solution
                .extend(variables(instance).filter(|name| interface.seeks(name)).map(String::from));
        }
        Ok(Self { solution, clues })
    }

    pub(in crate::cli) fn is_solution(&self, entry: &str, instance: &dyn Instance) -> bool {
        match &self.solution[..] {
            [] => instance.interface().seeks(entry),
            names => names.iter().any(|name| name == entry),
        }
    }

    pub(in crate::cli) fn is_clue(&self, entry: &str, instance: &dyn Instance) -> bool {
        match &self.clues[..] {
            [] => self.is_solution(entry, instance),
            names => names.iter().any(|name| name == entry),
        }
    }
}

/// The names of the entries that are no parameters.
fn variables(instance: &dyn Instance) -> impl Iterator<Item = &str> {
    let entries = instance.model().schema().entries().iter();
    // Flattening leaves no variable of a model that it refutes.
    let is_refuted = instance.interface().is_refuted;
    entries
        .filter(move |entry| is_refuted || entry.layout != Layout::Constant)
        .map(|entry| entry.name())
}

fn check_names(option: &str, names: &[String], instance: &dyn Instance) -> Result<(), Ending> {
    let Some(unknown) = names.iter().find(|name| variables(instance).all(|known| known != *name))
    else {
        return Ok(());
    };
    let mut known: Vec<&str> = variables(instance).take(MAX_LISTED + 1).collect();
    if let Some(surplus) = known.get_mut(MAX_LISTED) {
        *surplus = "…";
    }
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    let tip = choices::tip(unknown, variables(instance));
    Err(Ending::refused(format_args!(
        "{option}: `{unknown}` is no variable of the model, which has {known}{tip}"
    )))
}
