//! The part that a cell plays in a drawing, and its colours.

use ferz::puzzle::Color;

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
    /// The role of each cell in a grid of clues, in which 0 is a blank.
    pub(super) fn of_cells(clues: &[u8]) -> Vec<Self> {
        clues.iter().map(|&value| if value > 0 { Self::Clue } else { Self::Solved }).collect()
    }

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

    pub(super) fn legend(self) -> &'static str {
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
