//! One instance of a problem, and what more it has if it is a puzzle with clues.

use std::any::Any;

use super::drawing::{Drawing, Given, Marks, Printed, Refusal};
use super::picture::Picture;
use super::plain::{Entries, Givens};
use super::question::{Format, Verb};
use super::scene::Scene;
use crate::{Datum, Literal, Model, Options, Outcome, Solution};

/// A model, which many instances may share, and how its solutions are printed.
///
/// The model's schema names the variables for traces, answers, verdicts and JSON.
pub trait Instance: Any + Send {
    /// The variables, their names and the constraints. A puzzle leaves out its givens.
    fn model(&self) -> &Model;

    /// Appends a solution as whole lines. By default, if the [entries that make a solution](Puzzle::solution_names) are
    /// one list or grid, that is rows of values, and otherwise it is assignments as in a `.dzn` file.
    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let names = self.puzzle().map(Puzzle::solution_names).unwrap_or_default();
        Entries::named(self.model(), names).write_solution(solution, out);
        Ok(())
    }

    /// Appends a solution as one JSON value, without a line break. In an optimisation it must be an
    /// object. By default it has the value of each entry that makes a solution.
    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let mut values = self.model().schema().values(solution);
        if let Some(Datum::Record(fields)) = &mut values
            && let Some(names @ [_, ..]) = self.puzzle().map(Puzzle::solution_names)
        {
            fields.retain(|(name, _)| names.contains(&name.as_str()));
        }
        Ok(serde_json::to_writer(out, &values)?)
    }

    /// A picture of a solution or a verdict. By default each entry of the schema is a grid, below a chart of any tasks.
    fn picture(&self, scene: &Scene<'_>) -> Picture {
        scene.grids()
    }

    /// Appends a solution as whole lines, in one of the problem's own formats.
    fn write_own(&self, _format: &str, _solution: &Solution, _out: &mut Vec<u8>) {}

    /// The line that follows so many solutions in such a format, unless the search was stopped.
    fn closing_line(&self, _format: &str, _count: u64) -> Option<String> {
        None
    }

    /// What stands between two answers, or two solutions.
    fn separator(&self, format: Format) -> &'static str {
        if format == Format::Text { "\n" } else { "" }
    }

    /// An instance that implements [`Puzzle`] returns `Some(self)`.
    fn puzzle(&self) -> Option<&dyn Puzzle> {
        None
    }

    /// What the instance assumes in its model: a puzzle's givens, and then its other clues.
    fn assumptions(&self) -> Vec<Literal> {
        let Some(puzzle) = self.puzzle() else { return Vec::new() };
        let schema = self.model().schema();
        let literal = |Given { cell, value }| {
            schema.var(cell).expect("a puzzle's cells are in its schema").eq(value)
        };
        puzzle.givens().into_iter().map(literal).chain(puzzle.clues()).collect()
    }

    /// An answer in the shape of the schema, if it comes in another, as this instance may print it.
    /// A string of JSON is a [`Datum::Label`], and `null` is [`Datum::Absent`].
    fn reshape(&self, _answer: &Datum) -> Result<Option<Datum>, Refusal> {
        Ok(None)
    }

    /// Turns the values of an answer into those of the same answer in this model, which may have
    /// only one of several symmetric solutions.
    fn adapt(&self, values: Vec<Given>) -> Vec<Given> {
        values
    }

    /// An instance that has, once each, all solutions with this objective, if the model of this one does not.
    /// Where that has no objective, it has no other solutions.
    fn with_all_optima(&self, _optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        None
    }

    /// What tells this instance's constraints from those of another with the same domains and
    /// assumptions. Stored counts are recognised by it, so its form must never change.
    fn identity(&self) -> String {
        String::new()
    }

    /// Roughly the bytes that this instance holds, which bounds how far reading runs ahead.
    fn footprint(&self) -> usize {
        1 << 16
    }
}

/// An instance with cells to fill, which are the variables of its model's schema.
///
/// Its clues are left out of the model, so that a verb can blame or drop them.
/// The model's [rules](Model::rule) are named in the reason for a hint.
pub trait Puzzle: Instance {
    /// The puzzle as it is printed beside a verdict, and by `generate`. By default that is the givens of
    /// the [entries for clues](Self::clue_names), as [`Instance::write_text`] has them, with `.` for a blank in rows.
    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        Box::new(Givens::new(self, marks))
    }

    /// The cells that are given, with their values. A cell that is not a position in the schema is a bug, and panics.
    fn givens(&self) -> Vec<Given> {
        Vec::new()
    }

    /// The entries of the schema that make a solution, unless `--on` names others. If there are none, all do.
    fn solution_names(&self) -> &[&str] {
        &[]
    }

    /// The entries of the schema that `generate` hands out, unless `--clues` names others. If there are
    /// none, it hands out those of a solution.
    fn clue_names(&self) -> &[&str] {
        &[]
    }

    /// For each clue that is not the value of a cell, the literal that says that it holds.
    fn clues(&self) -> Vec<Literal> {
        Vec::new()
    }

    /// The name of one of [`Self::clues`], and what it says. With a solution, what it would have
    /// to say to agree with that.
    fn describe_clue(&self, clue: usize, solution: Option<&Solution>) -> (String, Datum) {
        (format!("clue {}", clue + 1), Datum::Boolean(solution.is_none()))
    }

    /// That a cell has a value, if there is a better sentence than `r1c3 is 4`.
    fn statement(&self, _given: Given) -> Option<String> {
        None
    }

    /// Whether `repair` looks for a second solution to a puzzle that it leaves as it is.
    fn seeks_second(&self) -> bool {
        true
    }

    /// Whether `generate` looks for the puzzle with the fewest givens.
    fn prizes_few(&self) -> bool {
        false
    }

    /// The result of `check` or `repair`, if it means something else for this puzzle than a question
    /// about its clues. `moves` is the value of `--moves`.
    fn judge(
        &self,
        _verb: Verb,
        _moves: Option<usize>,
        _options: Options,
    ) -> Result<Option<Judged<'_>>, Refusal> {
        Ok(None)
    }
}

/// A search that has ended in a [`Judgement`].
pub type Judged<'a> = Outcome<Box<dyn Judgement + 'a>>;

/// A verdict in a puzzle's own terms. The writer of each format asks only for what it prints.
pub trait Judgement {
    /// The verdict in one word.
    fn status(&self) -> Status;

    /// The verdict as a sentence.
    fn meaning(&self) -> String;

    /// The lines that follow it in text.
    fn remarks(&self) -> Vec<String>;

    /// What JSON has between the status and the drawing, which it calls `board`.
    fn fields(&self) -> Vec<(&'static str, Datum)>;

    /// The puzzle as it is printed beside the verdict.
    fn draw(&self) -> Box<dyn Drawing + '_>;

    /// The same as a picture. The `scene` has the verdict, but no marks.
    fn picture(&self, scene: &Scene<'_>) -> Picture {
        scene.grids()
    }
}

/// A verdict in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is exactly one solution.
    Unique,
    /// There is more than one solution.
    Several,
    /// There is no solution.
    None,
    /// It is a solution, or needs no repair.
    Valid,
    /// It is filled in wrongly.
    Invalid,
    /// Its blanks can be filled in.
    Completable,
    /// Its blanks cannot be filled in.
    Uncompletable,
    /// Some changes lead to a solution.
    Repaired,
    /// No changes that are allowed lead to a solution.
    Unrepairable,
    /// A blank is forced.
    Hint,
    /// No blank is left.
    Finished,
    /// No blank is forced.
    Open,
    /// The search was stopped.
    Unknown,
}

impl Status {
    /// The word, as it is printed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Several => "several",
            Self::None => "none",
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Completable => "completable",
            Self::Uncompletable => "uncompletable",
            Self::Repaired => "repaired",
            Self::Unrepairable => "unrepairable",
            Self::Hint => "hint",
            Self::Finished => "finished",
            Self::Open => "open",
            Self::Unknown => "unknown",
        }
    }

    /// Whether `check` passes an instance with this verdict.
    pub(crate) fn passes(self) -> bool {
        matches!(self, Self::Unique | Self::Valid)
    }
}
