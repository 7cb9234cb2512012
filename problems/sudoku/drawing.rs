//! A grid in which each cell has a part to play, in each format.

use ferz::puzzle::{Anchor, Cells, Color, Drawing, Picture, Printed};

use super::grid::Grid;
use super::print;
use super::role::Role;

/// The side of a cell, and the room for the numbers of rows and columns, in pixels.
const SIDE: f64 = 44.0;
const GUTTER: f64 = 20.0;

pub(super) struct MarkedGrid<'a> {
    /// It gives the shape and the symbols.
    pub(super) grid: &'a Grid,
    /// Text and JSON hold these alone, so that they read back as the puzzle.
    pub(super) clues: Vec<u8>,
    /// The values that a picture shows, if there is a solution.
    pub(super) solved: Option<Vec<u8>>,
    pub(super) roles: Vec<Role>,
    pub(super) is_colored: bool,
}

impl Drawing for MarkedGrid<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        print::text(self.grid, &self.clues, self.is_colored.then_some(&self.roles), out);
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        Ok(print::json(self.grid, &self.clues, out)?)
    }

    fn write_own(&self, _line: &str, out: &mut Vec<u8>) {
        print::line(self.grid, &self.clues, out);
    }
}

pub(super) fn picture(marked: &MarkedGrid<'_>, title: &str) -> Picture {
    let MarkedGrid { grid, roles, .. } = marked;
    let cells = marked.solved.as_ref().unwrap_or(&marked.clues);
    let extent = GUTTER + SIDE * grid.size as f64;
    let mut picture = Picture::new(title, (extent, extent));
    let frame = Cells::new((GUTTER, GUTTER), SIDE);
    for at in 0..grid.size {
        let (middle, _) = frame.center(at, at);
        for place in [(middle, GUTTER / 2.0), (GUTTER / 2.0 - 2.0, middle)] {
            picture.label(place, at + 1, 11.0, Anchor::Middle, Color::MUTED);
        }
    }
    let mut legends = Vec::new();
    for (index, (&value, &role)) in cells.iter().zip(roles).enumerate() {
        let (row, column) = (index / grid.size, index % grid.size);
        let (ink, tint) = role.colors();
        if let Some(tint) = tint {
            picture.cell(frame, row, column, tint);
        }
        if value == 0 {
            continue;
        }
        picture.label(frame.center(row, column), grid.symbol(value), 22.0, Anchor::Middle, ink);
        if let Role::Changed(other) | Role::Differing(other) = role {
            let (x, y) = frame.corner(row, column);
            picture.label((x + 3.0, y + 8.0), grid.symbol(other), 11.0, Anchor::Start, Color::INK);
        }
        legends.push(role.legend());
    }
    picture.rule(frame, (grid.size, grid.size), (grid.box_height, grid.box_width()));
    legends.sort_unstable();
    legends.dedup();
    for legend in legends {
        picture.note(legend);
    }
    picture
}
