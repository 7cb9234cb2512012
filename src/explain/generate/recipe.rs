//! What kind of puzzle to make.

use crate::engine::IntVar;

/// What a [`Setter`](super::Setter) may hand out, and how hard its puzzles are to be.
///
/// By default the clues are the values of the [projected](crate::Model::project) variables, which also make the solution.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Recipe {
    pub(super) groups: Option<Vec<Group>>,
    pub(super) grade: Option<u8>,
    pub(super) prizes_few: bool,
}

/// Variables whose values are given together or not at all.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub vars: Vec<IntVar>,
    pub need: Need,
}

/// When a group is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// Only if all the others together do not leave one solution.
    LastResort,
    IfNeeded,
    Always,
}

impl Recipe {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Hands out values of these variables, each by itself, as well as any named before.
    /// The projected variables are then only the solution.
    pub fn clues(self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        let recipe = Self { groups: Some(self.groups.unwrap_or_default()), ..self };
        vars.into_iter().fold(recipe, |recipe, var| recipe.group([var]))
    }

    /// Like [`Self::clues`], but all of these values are given or none is. Pairs of cells make a puzzle symmetric.
    pub fn group(self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        self.with_group(vars.into_iter().map(Into::into).collect(), Need::IfNeeded)
    }

    pub(crate) fn with_group(mut self, vars: Vec<IntVar>, need: Need) -> Self {
        self.groups.get_or_insert_default().push(Group { vars, need });
        self
    }

    /// Makes only puzzles of this [grade](crate::SolvingPath::grade), from 1 to 4.
    pub fn grade(self, grade: u8) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// Makes each puzzle the one with the fewest givens in some hundred draws.
    pub fn few_givens(self) -> Self {
        Self { prizes_few: true, ..self }
    }
}
