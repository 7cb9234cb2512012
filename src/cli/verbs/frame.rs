//! A model made ready for questions: the cells that tell its solutions apart, and the clues about them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::cells::{Cell, IN_SCHEMA, cells, join_optionals, var_at};
use super::focus::Focus;
use crate::cli::answer::{Filled, Stated, Stray, fits};
use crate::cli::ending::Ending;
use crate::cli::finding::{NamedClue, Reason};
use crate::model::schema::layout::Layout;
use crate::model::schema::values::ValueType;
use crate::puzzle::{Given, Instance, Puzzle, Selection};
use crate::{Datum, IntVar, Literal, Model, Schema, Solution};

/// Two flattenings of one model have nothing in common but names.
pub(super) struct Frame<'a> {
    own: &'a dyn Instance,
    /// Another flattening of that instance, which takes its place.
    pub(super) reopened: Option<Box<dyn Instance>>,
    /// A copy of the instance's model, if that had to be changed.
    changed: Option<Model>,
    /// For each optional value, by the position of its first variable, one variable that stands for
    /// both. Its least value means that it is absent.
    joined: HashMap<usize, IntVar>,
    /// In the schema's order. Some may be one [`IntVar`].
    pub(super) cells: Vec<Cell>,
    pub(super) clues: Vec<Clue>,
}

pub(super) struct Clue {
    pub(super) literal: Literal,
    source: Source,
}

enum Source {
    Given(Given),
    /// A value that this flattening has no room for, so that the literal is false.
    Outside(Box<Stray>),
    /// The position in [`Puzzle::clues`].
    Other(usize),
}

impl Clue {
    pub(super) fn is_outside(&self) -> bool {
        matches!(self.source, Source::Outside(_))
    }

    /// The position of the variable that it gives a value.
    fn position(&self) -> Option<usize> {
        match &self.source {
            Source::Given(given) => Some(given.cell),
            Source::Outside(stray) => stray.position,
            Source::Other(_) => None,
        }
    }
}

impl<'a> Frame<'a> {
    /// The givens come before the other clues, so that a reason leans on them first.
    pub(super) fn of_puzzle(puzzle: &'a dyn Puzzle, focus: &Focus, added: &[Given]) -> Self {
        let mut frame = Self::new(puzzle, None, focus);
        for &given in puzzle.givens().iter().chain(added) {
            frame.give(given);
        }
        for (number, literal) in puzzle.clues().into_iter().enumerate() {
            frame.clues.push(Clue { literal, source: Source::Other(number) });
        }
        frame
    }

    /// The clues are the values of an `answer`.
    pub(super) fn of_model(
        own: &'a dyn Instance,
        reopened: Option<Box<dyn Instance>>,
        focus: &Focus,
        answer: Filled,
    ) -> Self {
        let mut frame = Self::new(own, reopened, focus);
        for stated in answer.values {
            frame.take(stated);
        }
        for stray in answer.strays {
            frame.give_outside(stray);
        }
        frame
    }

    fn new(own: &'a dyn Instance, reopened: Option<Box<dyn Instance>>, focus: &Focus) -> Self {
        let instance = reopened.as_deref().unwrap_or(own);
        let (stated, mut changed) = (instance.model(), None);
        let joined = join_optionals(stated, &mut changed);
        let cells = cells(instance, &joined, |entry| focus.is_solution(entry, instance));
        // Copying the model would cost a file of small puzzles more than it need.
        let vars = cells.iter().map(|cell| cell.var);
        let serves =
            !stated.optimizes() && stated.projection.is_none() && stated.vars().eq(vars.clone());
        if !serves {
            let model = changed.get_or_insert_with(|| stated.clone());
            model.drop_objective();
            model.project(vars);
        }
        Self { own, reopened, changed, joined, cells, clues: Vec::new() }
    }

    /// The cells that `generate` may hand out, whether they are given or not.
    pub(super) fn handed(&self, focus: &Focus) -> Vec<Cell> {
        cells(self.instance(), &self.joined, |entry| focus.is_clue(entry, self.instance()))
    }

    /// Makes a clue of a value in an answer, which has two for an optional value that occurs.
    fn take(&mut self, Stated { given, huge }: Stated) {
        let is_inside = fits(given, self.instance().model());
        let Given { mut cell, mut value } = given;
        let mut written = None;
        if let Some(&joined) = self.joined.get(&cell) {
            if value == 1 {
                return;
            }
            (value, _) = self.model().bounds(joined);
        } else if let Some(leaf) = self.schema().leaf(cell)
            && let Layout::Optional { values, .. } = leaf.layout
        {
            // Outside the domain, this number may be the one that stands for absence.
            written = Some(values.datum(value));
            cell = leaf.first;
        }
        if is_inside {
            return self.give(Given { cell, value });
        }
        let value = huge.map(Datum::Label).or(written).unwrap_or_else(|| self.datum(cell, value));
        self.give_outside(Stray { name: self.name(cell), value, position: Some(cell) });
    }

    fn give(&mut self, given: Given) {
        let literal = self.var(given.cell).eq(given.value);
        self.clues.push(Clue { literal, source: Source::Given(given) });
    }

    fn give_outside(&mut self, stray: Stray) {
        let mut model = self.changed.take().unwrap_or_else(|| self.model().clone());
        let literal = model.constant(0).eq(1);
        self.changed = Some(model);
        self.clues.push(Clue { literal, source: Source::Outside(Box::new(stray)) });
    }

    pub(super) fn instance(&self) -> &dyn Instance {
        self.reopened.as_deref().unwrap_or(self.own)
    }

    /// It has no objective, and tells solutions apart by the cells.
    pub(super) fn model(&self) -> &Model {
        self.changed.as_ref().unwrap_or_else(|| self.instance().model())
    }

    /// The same with the instance's goals.
    pub(super) fn with_goals(&self) -> Cow<'_, Model> {
        let mut model = Cow::Borrowed(self.model());
        self.instance().model().goals.iter().for_each(|goal| model.to_mut().add_goal(goal.clone()));
        model
    }

    /// Each integer that a clue gives, with its variable. Truths and labels are no nearer to one value than to another.
    pub(super) fn numbers(&self) -> Vec<(IntVar, i64)> {
        let number = |clue: &Clue| {
            let position = clue.position()?;
            let (Layout::Single(ValueType::Integer)
            | Layout::Optional { values: ValueType::Integer, .. }) =
                self.schema().leaf(position)?.layout
            else {
                return None;
            };
            let Datum::Integer(value) = self.describe(clue).value else { return None };
            Some((self.var(position), value))
        };
        self.clues.iter().filter_map(number).collect()
    }

    pub(super) fn schema(&self) -> &Schema {
        self.instance().model().schema()
    }

    /// Checks that unbounded variables leave it proved that there are only `count` solutions.
    pub(super) fn confirm(&self, count: u128) -> Result<(), Ending> {
        Ok(self.instance().confirm_exhausted(None, count)?)
    }

    fn is_optional(&self, position: usize) -> bool {
        self.joined.contains_key(&position)
    }

    fn var(&self, position: usize) -> IntVar {
        self.joined.get(&position).copied().unwrap_or_else(|| var_at(self.schema(), position))
    }

    pub(super) fn name(&self, position: usize) -> String {
        let name = match self.is_optional(position) {
            true => self.schema().leaf(position).map(|leaf| leaf.name),
            false => self.schema().name(position),
        };
        name.expect(IN_SCHEMA)
    }

    /// A value of the cell at a position, as the model writes it.
    pub(super) fn datum(&self, position: usize, value: i64) -> Datum {
        let Some(&joined) = self.joined.get(&position) else {
            return self.schema().value(position, value).expect(IN_SCHEMA);
        };
        let (absent, _) = self.model().bounds(joined);
        match self.schema().leaf(position).map(|leaf| leaf.layout) {
            Some(Layout::Optional { values, .. }) if value != absent => values.datum(value),
            _ => Datum::Absent,
        }
    }

    pub(super) fn literals(&self) -> Vec<Literal> {
        self.clues.iter().map(|clue| clue.literal).collect()
    }

    /// That the cells have the values that they have in a solution of another flattening.
    pub(super) fn carry(&self, solution: &Solution, from: &Frame) -> Vec<Literal> {
        let vars: HashMap<_, _> =
            self.cells.iter().map(|cell| (self.name(cell.position), cell.var)).collect();
        // Absence is a different number in each flattening.
        let plain = from.cells.iter().filter(|cell| !from.is_optional(cell.position));
        let carried = |cell: &Cell| {
            Some((*vars.get(&from.name(cell.position))?).eq(solution.value(cell.var)))
        };
        plain.filter_map(carried).collect()
    }

    /// The positions that a clue gives a value.
    pub(super) fn given(&self) -> HashSet<usize> {
        self.clues.iter().filter_map(Clue::position).collect()
    }

    /// The cells that no clue gives a value.
    pub(super) fn blanks(&self) -> Vec<Cell> {
        let given = self.given();
        self.cells.iter().filter(|cell| !given.contains(&cell.position)).copied().collect()
    }

    /// Whether a clue gives a value to one of the cells, and not to a variable that they define.
    pub(super) fn gives_cell(&self, clue: &Clue) -> bool {
        let is_cell = |position| self.cells.binary_search_by_key(&position, |cell| cell.position);
        clue.position().is_some_and(|position| is_cell(position).is_ok())
    }

    pub(super) fn describe(&self, clue: &Clue) -> NamedClue {
        let (name, value) = match &clue.source {
            Source::Given(Given { cell, value }) => (self.name(*cell), self.datum(*cell, *value)),
            Source::Outside(stray) => (stray.name.clone(), stray.value.clone()),
            Source::Other(number) => self.puzzle().describe_clue(*number, None),
        };
        NamedClue { name, value, is_given: !matches!(clue.source, Source::Other(_)) }
    }

    /// What a clue would have to say to agree with a solution.
    pub(super) fn corrected(&self, clue: &Clue, solution: &Solution) -> Datum {
        match (&clue.source, clue.position()) {
            (Source::Other(number), _) => self.puzzle().describe_clue(*number, Some(solution)).1,
            (_, Some(position)) => self.datum(position, solution.value(self.var(position))),
            // What a set cannot hold, it does not.
            (_, None) => Datum::Boolean(false),
        }
    }

    fn puzzle(&self) -> &dyn Puzzle {
        self.own.puzzle().expect("only a puzzle has other clues than values")
    }

    /// The clues and rules at these positions of an inquiry about all the clues.
    pub(super) fn selection(&self, positions: &[usize]) -> Selection {
        let mut selection = Selection::default();
        for &position in positions {
            match self.clues.get(position).map(|clue| &clue.source) {
                Some(Source::Given(given)) => selection.givens.push(*given),
                Some(Source::Other(number)) => selection.clues.push(*number),
                Some(Source::Outside(_)) => {}
                None => selection.rules.push(position - self.clues.len()),
            }
        }
        selection
    }

    /// The names of the rules with these numbers.
    pub(super) fn rule_names(&self, rules: &[usize]) -> Vec<String> {
        rules.iter().map(|&rule| self.model().rules()[rule].clone()).collect()
    }

    /// [`Self::selection`], with names.
    pub(super) fn reason(&self, positions: &[usize], is_minimal: bool) -> Reason {
        let selection = self.selection(positions);
        let clues = positions.iter().filter_map(|&position| self.clues.get(position));
        let clues = clues.map(|clue| self.describe(clue)).collect();
        Reason { rules: self.rule_names(&selection.rules), clues, selection, is_minimal }
    }
}

/// The model without its rules.
pub(super) fn laws(model: &Model) -> Model {
    let mut laws = model.clone();
    laws.take_rules();
    laws.drop_objective();
    laws
}
