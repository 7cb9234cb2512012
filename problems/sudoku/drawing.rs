//! A grid in which each cell has a part to play, as a picture or in colour on a terminal.

use super::grid::Grid;
use crate::problems::kit::picture::{self, Anchor, Color, Picture};

/// The side of a cell, and the room for the numbers of rows and columns, in pixels.
const SIDE: f64 = 44.0;
const GUTTER: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Clue,
    Solved,
    Clashing,
    /// A clue that had this value.
    Changed(u8),
    /// A cell that has this value in another solution.
    Differing(u8),
    Hinted,
    /// A clue in a hint's reason.
    Cited,
    /// Any other cell of a row, column or box in that reason.
    Ruled,
}

impl Role {
    /// The colour of the value, and of the cell behind it if that is tinted.
    pub(super) fn colors(self) -> (Color, Option<Color>) {
        match self {
            Self::Clue => (Color::INK, None),
            Self::Solved => (Color::SOLVED, None),
            Self::Clashing => (Color::FAULT, Some(Color::FAULT_TINT)),
            Self::Changed(_) | Self::Differing(_) | Self::Hinted => {
                (Color::CHANGE, Some(Color::CHANGE_TINT))
            }
            Self::Cited => (Color::INK, Some(Color::REASON_TINT)),
            Self::Ruled => (Color::INK, Some(Color::FAINT_TINT)),
        }
    }

    fn legend(self) -> &'static str {
        match self {
            Self::Clue => "Black: clues.",
            Self::Solved => "Blue: solved cells.",
            Self::Clashing => "Red: clues that clash.",
            Self::Changed(_) => "Green: changed clues, with the old value in the corner.",
            Self::Differing(_) => "Green: differences, with the other value in the corner.",
            Self::Hinted => "Green: the hint.",
            Self::Cited | Self::Ruled => "Yellow: what forces it.",
        }
    }
}

pub(super) fn svg(grid: &Grid, cells: &[u8], roles: &[Role], title: &str, out: &mut Vec<u8>) {
    let extent = GUTTER + SIDE * grid.size as f64;
    let mut picture = Picture::new(title, (extent, extent));
    let frame = picture::Cells { origin: (GUTTER, GUTTER), side: SIDE };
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
    legends.into_iter().for_each(|legend| picture.note(legend));
    picture.write(out);
}
