//! What `check`, `repair`, `hint` and `generate` find, before it is put into any format.

use super::ending::Cause;
use super::progress::Standing;
use crate::puzzle::{Given, Instance, Judgement, Marks, Selection, Status};
use crate::{Datum, Fraction, Pattern, Solution};

pub(super) enum Finding<'a> {
    /// `redundant` has the rules that are not needed for that, if they were asked for.
    Unique {
        solution: Solution,
        redundant: Option<Vec<String>>,
    },
    Several {
        solutions: [Solution; 2],
        differences: Vec<Difference>,
    },
    /// There is no solution, because of this clash.
    Unsolvable(Reason),
    /// The answer is a solution, with these values of any goals.
    Valid(Standing),
    /// The answer breaks these rules, and has these values that the declarations rule out.
    Invalid {
        rules: Vec<String>,
        values: Vec<NamedClue>,
    },
    Completable {
        blanks: usize,
    },
    /// No solution has the answer's values, because of this clash.
    Uncompletable(Reason),
    /// Without these rules there is a solution. There may be none to drop.
    RulesDropped {
        rules: Vec<String>,
        /// The sum of their weights, if any were given.
        cost: Option<Fraction>,
        solution: Solution,
        is_optimal: bool,
        /// The flattening that the solution is of, unless that is the instance itself.
        flattening: Option<Box<dyn Instance>>,
    },
    /// With these changes there is a solution. There may be none to make.
    CluesChanged {
        changes: Vec<Change>,
        cost: Option<Fraction>,
        selection: Selection,
        solution: Solution,
        is_optimal: bool,
        /// Whether a puzzle that needs no change is known to have another solution.
        has_several: bool,
    },
    /// Dropping rules leads to no solution; `most` is the bound on their number, if that mattered.
    NoRulesToDrop {
        most: Option<usize>,
    },
    /// The same for changing clues.
    NoCluesToChange {
        most: Option<usize>,
    },
    /// A blank is forced.
    Hint(NamedStep),
    Path(Path),
    /// No blank is left. A puzzle also has its solution.
    Finished(Option<Solution>),
    /// No blank is forced.
    Open,
    Generated(Generated<'a>),
    /// There is no solution to make a puzzle of, or none that its clues fix.
    NothingToGenerate {
        has_solutions: bool,
    },
    /// A verdict in a puzzle's own terms.
    Judged(Box<dyn Judgement + 'a>),
    Unknown(Cause),
}

/// A variable that has other values in two solutions.
pub(super) struct Difference {
    pub(super) name: String,
    pub(super) values: [Datum; 2],
}

/// A given value, or another clue of a puzzle, with what it says.
pub(super) struct NamedClue {
    pub(super) name: String,
    pub(super) value: Datum,
    /// Whether it is a given value, and so has the name of its variable.
    pub(super) is_given: bool,
}

/// A clue, and what it is to say in place of its own value.
pub(super) struct Change {
    pub(super) clue: NamedClue,
    pub(super) to: Datum,
}

/// Rules and clues that clash, or that force a value.
pub(super) struct Reason {
    pub(super) rules: Vec<String>,
    pub(super) clues: Vec<NamedClue>,
    /// The same, as a puzzle knows them.
    pub(super) selection: Selection,
    /// Whether each is needed, which a stopped search may not have shown.
    pub(super) is_minimal: bool,
}

/// A blank with the value that it must have.
pub(super) struct NamedStep {
    pub(super) given: Given,
    pub(super) name: String,
    pub(super) value: Datum,
    pub(super) pattern: Pattern,
    /// The rule in which this is a value's last place.
    pub(super) rule: Option<String>,
    /// Earlier steps are among its clues.
    pub(super) reason: Reason,
}

/// The forced values, in the order in which they are easiest to find.
pub(super) struct Path {
    pub(super) steps: Vec<NamedStep>,
    /// `Finished`, `Open` or `Unknown`.
    pub(super) status: Status,
    /// A stopped path has none.
    pub(super) grade: Option<u8>,
    /// That of a path that is finished.
    pub(super) solution: Option<Solution>,
    /// The values of the answer and of the steps.
    pub(super) filled: Vec<Given>,
}

/// Givens that leave one solution.
pub(super) struct Generated<'a> {
    /// In the schema's order. A set or an optional value is given whole, and listed by its first variable.
    pub(super) givens: Vec<Given>,
    /// How many of them only mirror one that the puzzle had before.
    pub(super) mirrors: usize,
    pub(super) solution: Solution,
    /// Whether each is needed, apart from those.
    pub(super) is_thinned: bool,
    /// Whether those are needed too.
    pub(super) is_minimal: bool,
    /// How many puzzles were made before it.
    pub(super) earlier: u64,
    /// The flattening that it is of, unless that is the instance itself.
    pub(super) flattening: Option<&'a dyn Instance>,
}

impl Finding<'_> {
    /// A generated puzzle has none.
    pub(super) fn status(&self) -> Option<Status> {
        Some(match self {
            Self::Unique { .. } => Status::Unique,
            Self::Several { .. } => Status::Several,
            Self::Unsolvable(_) | Self::NothingToGenerate { .. } => Status::None,
            Self::Valid(_) => Status::Valid,
            Self::Invalid { .. } => Status::Invalid,
            Self::Completable { .. } => Status::Completable,
            Self::Uncompletable(_) => Status::Uncompletable,
            Self::RulesDropped { rules, .. } if rules.is_empty() => Status::Valid,
            Self::CluesChanged { changes, .. } if changes.is_empty() => Status::Valid,
            Self::RulesDropped { .. } | Self::CluesChanged { .. } => Status::Repaired,
            Self::NoRulesToDrop { .. } | Self::NoCluesToChange { .. } => Status::Unrepairable,
            Self::Hint(_) => Status::Hint,
            Self::Path(path) => path.status,
            Self::Finished(_) => Status::Finished,
            Self::Open => Status::Open,
            Self::Generated(_) => return None,
            Self::Judged(judgement) => judgement.status(),
            Self::Unknown(_) => Status::Unknown,
        })
    }

    /// The solutions that go with the verdict.
    pub(super) fn solutions(&self) -> &[Solution] {
        match self {
            Self::Unique { solution, .. }
            | Self::RulesDropped { solution, .. }
            | Self::CluesChanged { solution, .. } => std::slice::from_ref(solution),
            Self::Several { solutions, .. } => solutions,
            Self::Finished(solution) | Self::Path(Path { solution, .. }) => solution.as_slice(),
            _ => &[],
        }
    }

    /// What to mark in a drawing of the puzzle, to which an `answer` has added these givens.
    pub(super) fn marks<'a>(&'a self, answer: &'a [Given]) -> Marks<'a> {
        let (solution, other) = (self.solutions().first(), self.solutions().get(1));
        let mut marks = Marks { added: answer, solution, other, ..Marks::default() };
        match self {
            Self::Unsolvable(clash) => marks.clash = clash.selection.clone(),
            Self::CluesChanged { selection, .. } => marks.changed = selection.clone(),
            Self::Path(path) => marks.added = &path.filled,
            Self::Hint(NamedStep { given, reason, .. }) => {
                marks.hint = Some(*given);
                marks.reason = reason.selection.clone();
            }
            Self::Generated(generated) => marks.added = &generated.givens,
            _ => {}
        }
        marks
    }
}
