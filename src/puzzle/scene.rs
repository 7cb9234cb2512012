//! What a picture is to show: the value of each variable, and the part that it plays in the verdict.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::drawing::Marks;
use super::grids;
use super::instance::Instance;
use super::picture::{Cells, Color, Picture, Point, title_breadth};
use super::question::Verb;
use crate::{IntVar, Model, Schema};

/// The most lines under a picture that name rules and values.
const MAX_NOTES: usize = 24;

/// The characters in a title, and in a line of notes, beyond which they are broken.
const TITLE_LENGTH: usize = 56;
const NOTE_LENGTH: usize = 90;

/// An instance with a solution or a verdict, for [`Instance::picture`] to draw.
///
/// [`Self::grids`] is the whole default picture. For another, start from [`Self::picture`], and ask for each
/// variable's [value](Self::value), [ink](Self::ink) and [tint](Self::tint).
pub struct Scene<'a> {
    pub(super) model: &'a Model,
    pub(super) schema: &'a Schema,
    verb: Verb,
    marks: Marks<'a>,
    notes: &'a [String],
    /// The values of the givens and of the hint, by position.
    givens: FxHashMap<usize, i64>,
    /// The part of each position that is given or marked.
    roles: FxHashMap<usize, Role>,
    /// The positions of entries that only hold clues. Where they are blank, a solution leaves them so.
    clue_ranges: Vec<Range<usize>>,
    positions: OnceCell<FxHashMap<IntVar, usize>>,
}

/// The part that a variable plays. A cell of several variables is drawn as the last of their roles in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Solved,
    Given,
    Cited,
    Hinted,
    Changed,
    Differing,
    Clashing,
}

impl Role {
    pub(super) fn ink(self) -> Color {
        match self {
            Self::Solved => Color::SOLVED,
            Self::Given | Self::Cited => Color::INK,
            Self::Hinted | Self::Changed | Self::Differing => Color::CHANGE,
            Self::Clashing => Color::FAULT,
        }
    }

    pub(super) fn tint(self) -> Option<Color> {
        match self {
            Self::Solved | Self::Given => None,
            Self::Cited => Some(Color::REASON_TINT),
            Self::Hinted | Self::Changed | Self::Differing => Some(Color::CHANGE_TINT),
            Self::Clashing => Some(Color::FAULT_TINT),
        }
    }

    fn legend(self) -> &'static str {
        match self {
            Self::Solved => "Blue: solved.",
            Self::Given => "Black: given.",
            Self::Cited => "Yellow: the values that force the hint.",
            Self::Hinted => "Green: the hint.",
            Self::Changed => "Green: changes. A small value is the old one.",
            Self::Differing => "Green: differences. A small value is the other solution's.",
            Self::Clashing => "Red: values at fault.",
        }
    }
}

impl<'a> Scene<'a> {
    /// `differing` has the positions in which the two solutions of the `marks` are said to differ.
    pub(crate) fn new(
        instance: &'a dyn Instance,
        verb: Verb,
        marks: Marks<'a>,
        differing: &[usize],
        notes: &'a [String],
    ) -> Self {
        let (schema, puzzle) = (instance.model().schema(), instance.puzzle());
        let own = puzzle.map(|puzzle| puzzle.givens()).unwrap_or_default();
        let (mut givens, mut roles) = (FxHashMap::default(), FxHashMap::default());
        for given in own.iter().chain(marks.added).chain(&marks.hint) {
            givens.insert(given.cell, given.value);
            roles.insert(given.cell, Role::Given);
        }
        for (marked, role) in [
            (&marks.reason.givens[..], Role::Cited),
            (marks.hint.as_slice(), Role::Hinted),
            (&marks.changed.givens[..], Role::Changed),
            (&marks.clash.givens[..], Role::Clashing),
        ] {
            roles.extend(marked.iter().map(|given| (given.cell, role)));
        }
        roles.extend(differing.iter().map(|&position| (position, Role::Differing)));
        let mut clue_ranges = Vec::new();
        if let Some(puzzle) = puzzle.filter(|puzzle| !puzzle.solution_names().is_empty()) {
            let names = puzzle.clue_names().iter();
            let names = names.filter(|name| !puzzle.solution_names().contains(name));
            clue_ranges.extend(names.filter_map(|name| schema.part(name)).map(|part| part.range()));
        }
        Self {
            model: instance.model(),
            schema,
            verb,
            marks,
            notes,
            givens,
            roles,
            clue_ranges,
            positions: OnceCell::new(),
        }
    }

    /// Shows the values at these positions as solved, though they are among the givens.
    pub(crate) fn derive(&mut self, positions: impl IntoIterator<Item = usize>) {
        self.roles.extend(positions.into_iter().map(|position| (position, Role::Solved)));
    }

    /// The verb that is answered.
    pub fn verb(&self) -> Verb {
        self.verb
    }

    /// The solutions, and the clues and rules that are marked.
    pub fn marks(&self) -> &Marks<'a> {
        &self.marks
    }

    /// The verdict, and then a line for each thing that it names. A solution of `solve` has only its objective, if any.
    pub fn notes(&self) -> &[String] {
        self.notes
    }

    /// The value to show for a variable of the schema, unless it is blank.
    pub fn value(&self, var: IntVar) -> Option<i64> {
        self.shown(self.position(var)?)
    }

    /// The colour in which to draw a variable's value.
    pub fn ink(&self, var: IntVar) -> Color {
        self.position(var).map_or(Color::INK, |position| self.role(position).ink())
    }

    /// The colour to put behind a variable, if it is marked: as a difference, a change, a hint, a reason or a fault.
    pub fn tint(&self, var: IntVar) -> Option<Color> {
        self.role(self.position(var)?).tint()
    }

    /// Draws a variable of the schema in a cell, with its marks, as [`Self::grids`] does.
    pub fn draw(
        &self,
        picture: &mut Picture,
        cells: Cells,
        row: usize,
        column: usize,
        var: IntVar,
    ) {
        if let Some(leaf) = self.position(var).and_then(|position| self.schema.leaf(position)) {
            let size = (cells.side(), cells.side());
            grids::Cell::new(self, &leaf).draw(picture, cells.corner(row, column), size);
        }
    }

    /// The default picture, in which each entry of the schema is a grid, below a Gantt chart of any tasks.
    pub fn grids(&self) -> Picture {
        grids::picture(self)
    }

    /// A picture with room for a drawing of this width and height. It has the verdict as its title, and
    /// the other notes and the meaning of the colours below.
    pub fn picture(&self, size: Point) -> Picture {
        let verdict = self.notes.first().map_or("solved", String::as_str);
        let (title, rest) = split_title(verdict);
        let mut picture = Picture::new(title, (size.0.max(title_breadth(title)), size.1));
        let notes = rest.into_iter().chain(self.notes.iter().skip(1).map(String::as_str));
        let lines: Vec<_> = notes.flat_map(wrap).collect();
        for line in lines.iter().take(MAX_NOTES) {
            picture.note(line);
        }
        if lines.len() > MAX_NOTES {
            picture.note("… the text format has the rest");
        }
        let mut roles: Vec<_> = self.roles.values().copied().collect();
        // Where all values are solved or all are given, their colour says nothing.
        let has_solved = self.marks.solution.is_some() || roles.contains(&Role::Solved);
        if has_solved && roles.contains(&Role::Given) {
            roles.push(Role::Solved);
        } else {
            roles.retain(|&role| role > Role::Given);
        }
        roles.sort_unstable();
        roles.dedup();
        if !roles.is_empty() {
            picture.note(Vec::from_iter(roles.into_iter().map(Role::legend)).join(" "));
        }
        picture
    }

    fn position(&self, var: IntVar) -> Option<usize> {
        let positions = self.positions.get_or_init(|| self.schema.vars().zip(0..).collect());
        positions.get(&var).copied()
    }

    pub(super) fn role(&self, position: usize) -> Role {
        self.roles.get(&position).copied().unwrap_or(Role::Solved)
    }

    pub(super) fn given(&self, position: usize) -> Option<i64> {
        self.givens.get(&position).copied()
    }

    /// The value in the solution, or else as it is given.
    pub(super) fn shown(&self, position: usize) -> Option<i64> {
        let is_clue = self.clue_ranges.iter().any(|range| range.contains(&position));
        match self.marks.solution {
            Some(_) if is_clue && self.role(position) == Role::Solved => None,
            Some(solution) => solution.get(self.schema.var(position)?),
            None => self.given(position),
        }
    }

    /// The value in the second solution.
    pub(super) fn other(&self, position: usize) -> Option<i64> {
        self.marks.other?.get(self.schema.var(position)?)
    }
}

/// A long verdict leaves its reason to the notes.
fn split_title(verdict: &str) -> (&str, Option<&str>) {
    let pause = [", because ", "; "].into_iter().filter_map(|pause| verdict.find(pause)).min();
    match pause {
        Some(at) if verdict.len() > TITLE_LENGTH => (&verdict[..at], Some(&verdict[at + 2..])),
        _ => (verdict, None),
    }
}

/// Breaks a note between its words, but not around a `=`.
fn wrap(note: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in note.split(' ') {
        match lines.last_mut() {
            Some(line)
                if line.len() + word.len() < NOTE_LENGTH || word == "=" || line.ends_with('=') =>
            {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
