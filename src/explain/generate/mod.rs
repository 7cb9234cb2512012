//! Making puzzles: clues that leave one solution, and more without any one of them.
//!
//! A [`draw`] is a random solution with all its clues, which are then thinned out. Where even all the clues leave other
//! solutions, a [`walk`] first moves to one that they fix. Once the draws only repeat themselves there are likely to be few
//! puzzles, so the rest are [`enumerate`]d, which also proves when there are no more.

mod draw;
mod enumerate;
mod recipe;
#[cfg(test)]
mod tests;
mod walk;

use std::fmt;

use rustc_hash::FxHashSet;

use self::enumerate::Enumeration;
use self::recipe::Group;
pub(crate) use self::recipe::Need;
pub use self::recipe::Recipe;
use self::walk::Walk;
use super::Inquiry;
use super::path::Book;
use crate::engine::{IntVar, Literal};
use crate::error::{Error, Stop};
use crate::model::Solution;
use crate::solve::Outcome;

/// A puzzle with one solution, from [`Inquiry::generate`] or a [`Setter`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    givens: Vec<IntVar>,
    /// The positions of their groups in the recipe.
    pub(crate) groups: Vec<usize>,
    solution: Solution,
    /// Whether each group is needed, apart from those that are always given.
    pub(crate) is_thinned: bool,
    /// Whether those are known to be needed too.
    needs_imposed: bool,
}

impl Generated {
    /// The variables whose values are to be given, in the order of the recipe, or else of the projection.
    pub fn givens(&self) -> &[IntVar] {
        &self.givens
    }

    /// The only solution with those values.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// Whether there would be more solutions without any one given, or group of them.
    /// That is so unless the search was stopped, or the puzzle needs more to be easy enough for its grade.
    pub fn is_minimal(&self) -> bool {
        self.is_thinned && self.needs_imposed
    }
}

/// Makes different puzzles from one model, by a [`Recipe`].
///
/// ```
/// use ferz::{Model, Recipe, Solver, all_different};
///
/// // Two digits, of which a solver is told the sum, the difference or both.
/// let mut model = Model::new();
/// let digits = model.int_vars(2, 1..=9);
/// let clues = [model.define(digits[0] + digits[1]), model.define(digits[0] - digits[1])];
/// model.post(all_different(&digits));
/// model.project(&digits);
///
/// let mut setter = Solver::new(&model).inquiry(&[])?.setter(Recipe::new().clues(clues))?;
/// let puzzle = setter.generate()?.complete()?.expect("the two clues fix any digits");
/// let told = puzzle.givens().iter().map(|&clue| clue.eq(puzzle.solution().value(clue)));
/// assert_eq!(Solver::new(&model).assume(told).count()?.complete()?, 1);
/// # Ok::<(), ferz::Error>(())
/// ```
#[must_use]
pub struct Setter<'a> {
    inquiry: Inquiry<'a>,
    maker: Maker,
}

/// All that a setter keeps besides its inquiry.
struct Maker {
    groups: Vec<Group>,
    grade: Option<u8>,
    prizes_few: bool,
    /// Whether some projected variable is in no group, so that even all the clues may leave several solutions.
    hides_solution: bool,
    /// Whether the clues are just the projected variables, so that a solution that differs in a clue is a rival.
    hands_solution: bool,
    /// The givens and their values in each puzzle so far.
    made: FxHashSet<(Vec<usize>, Vec<i64>)>,
    /// Each of these is made when it is first needed.
    walk: Option<Walk>,
    book: Option<Book>,
    enumeration: Option<Enumeration>,
}

impl<'a> Inquiry<'a> {
    /// Values of projected variables that leave one solution, along with the clues and rules. If the search was
    /// complete, each of them is needed. `None` if there is no solution. Each call draws anew, from the seed.
    pub fn generate(&mut self) -> Result<Outcome<Option<Generated>>, Error> {
        let mut maker = Maker::new(Recipe::new(), &self.shown());
        self.run(None, |inquiry, generated| maker.draw(None, inquiry, generated))
    }

    /// Prepares to make puzzles that keep the inquiry's clues.
    pub fn setter(mut self, recipe: Recipe) -> Result<Setter<'a>, Error> {
        if let Some(grade) = recipe.grade.filter(|grade| !(1..=4).contains(grade)) {
            return Err(Error::Invalid(format!("there is no grade {grade}; they go from 1 to 4")));
        }
        let maker = Maker::new(recipe, &self.shown());
        self.model.validate(maker.vars(0..maker.groups.len()))?;
        if maker.prizes_few || maker.grade.is_some() {
            // The number of draws depends on their effort, which repeats only on one thread.
            self.options = self.options.threads(1);
        }
        let handed: Vec<IntVar> = maker.vars(0..maker.groups.len()).collect();
        self.oracle = self.oracle.observing(&handed, self.options.clone())?;
        Ok(Setter { inquiry: self, maker })
    }
}

impl Setter<'_> {
    /// A puzzle that it has not made before, or `None` if there is no other. The limits apply to each call.
    ///
    /// It ends with [`Stop::GaveUp`] if very many solutions all share their clues with others, or if many draws
    /// bring no new puzzle of the grade.
    pub fn generate(&mut self) -> Result<Outcome<Option<Generated>>, Error> {
        let maker = &mut self.maker;
        let outcome = self.inquiry.run(None, |inquiry, found| {
            maker.make(inquiry, found)?;
            if let Some(puzzle) = found {
                puzzle.needs_imposed = maker.needs_imposed(puzzle, inquiry)?;
            }
            Ok(())
        })?;
        maker.made.extend(outcome.so_far().as_ref().map(Generated::key));
        Ok(outcome)
    }

    /// Whether its last draw has tried solutions, and found each to share its clues with another.
    #[cfg(feature = "cli")]
    pub(crate) fn has_only_rivals(&self) -> bool {
        self.maker.walk.as_ref().is_some_and(|walk| walk.has_only_rivals)
    }
}

impl Generated {
    /// What tells it from all other puzzles.
    fn key(&self) -> (Vec<usize>, Vec<i64>) {
        (self.groups.clone(), self.solution.values(&self.givens))
    }
}

impl Maker {
    fn new(recipe: Recipe, shown: &[IntVar]) -> Self {
        let Recipe { groups, grade, prizes_few } = recipe;
        let alone = |&var: &IntVar| Group { vars: vec![var], need: Need::IfNeeded };
        let groups = groups.unwrap_or_else(|| shown.iter().map(alone).collect());
        let handed: FxHashSet<usize> =
            groups.iter().flat_map(|group| &group.vars).map(|var| var.index()).collect();
        let shown: FxHashSet<usize> = shown.iter().map(|var| var.index()).collect();
        Self {
            hides_solution: !shown.is_subset(&handed),
            hands_solution: shown == handed,
            groups,
            grade,
            prizes_few,
            made: FxHashSet::default(),
            walk: None,
            book: None,
            enumeration: None,
        }
    }

    fn vars(&self, groups: impl IntoIterator<Item = usize>) -> impl Iterator<Item = IntVar> {
        groups.into_iter().flat_map(|group| &self.groups[group].vars).copied()
    }

    /// That some groups have the values that they have in a solution.
    fn values(&self, groups: &[usize], solution: &Solution) -> Vec<Literal> {
        self.vars(groups.iter().copied()).map(|var| var.eq(solution.value(var))).collect()
    }

    /// Those of some groups that are given whether they are needed or not.
    fn imposed(&self, groups: &[usize]) -> impl Iterator<Item = usize> {
        groups.iter().copied().filter(|&group| self.groups[group].need == Need::Always)
    }

    fn puzzle(&self, groups: Vec<usize>, solution: Solution, is_thinned: bool) -> Generated {
        let needs_imposed = self.imposed(&groups).next().is_none();
        Generated {
            givens: self.vars(groups.iter().copied()).collect(),
            needs_imposed,
            groups,
            solution,
            is_thinned,
        }
    }

    /// Leaves a new puzzle in `found`, unless there is none.
    fn make(
        &mut self,
        inquiry: &mut Inquiry<'_>,
        found: &mut Option<Generated>,
    ) -> Result<(), Error> {
        if let Some(grade) = self.grade {
            return self.make_graded(grade, inquiry, found);
        }
        let tuning = &inquiry.options.limits.tuning.explain;
        let mut draws = 0;
        while self.enumeration.is_none() {
            let mut drawn = None;
            let ended = self.draw(None, inquiry, &mut drawn);
            let Some(drawn) = drawn else { return ended };
            let is_better =
                |best: &Generated| drawn.is_thinned && drawn.groups.len() < best.groups.len();
            if !self.made.contains(&drawn.key()) && found.as_ref().is_none_or(is_better) {
                *found = Some(drawn);
            }
            ended?;
            draws += 1;
            let is_spent = draws >= tuning.draws || inquiry.oracle.stats.nodes >= tuning.draw_nodes;
            match found {
                // One given is the fewest, unless every draw has none.
                Some(best) if self.prizes_few && best.groups.len() > 1 && !is_spent => {}
                Some(_) => return Ok(()),
                None if draws >= tuning.repeats => self.enumeration = Some(Enumeration::default()),
                None => {}
            }
        }
        self.enumerate(inquiry, found)
    }

    /// It draws minimal puzzles until one has the grade. If none has, it thins puzzles only while they stay that easy.
    fn make_graded(
        &mut self,
        grade: u8,
        inquiry: &mut Inquiry<'_>,
        found: &mut Option<Generated>,
    ) -> Result<(), Error> {
        let tuning = &inquiry.options.limits.tuning.explain;
        for (easy_as, nodes) in [(None, tuning.draw_nodes), (Some(grade), 64 * tuning.draw_nodes)] {
            for _ in 0..tuning.draws {
                let mut drawn = None;
                self.draw(easy_as.filter(|&grade| grade < 4), inquiry, &mut drawn)?;
                let Some(drawn) = drawn else { return Ok(()) };
                let own = self.grade_of(&drawn.groups, &drawn.solution, grade, inquiry)?;
                if own == Some(grade) && !self.made.contains(&drawn.key()) {
                    *found = Some(drawn);
                    return Ok(());
                } else if inquiry.oracle.stats.nodes >= nodes {
                    break;
                }
            }
        }
        Err(Error::Stopped(Stop::GaveUp))
    }

    /// The grade of a puzzle with one solution, if that is at most `most`.
    fn grade_of(
        &mut self,
        groups: &[usize],
        solution: &Solution,
        most: u8,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<u8>, Error> {
        let givens = self.values(groups, solution);
        let book = match self.book.take() {
            Some(book) => book,
            None => inquiry.book(&Vec::from_iter(self.vars(0..self.groups.len())))?,
        };
        inquiry.grade(&givens, solution, most, self.book.insert(book))
    }
}

impl fmt::Debug for Setter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setter").field("inquiry", &self.inquiry).finish_non_exhaustive()
    }
}
