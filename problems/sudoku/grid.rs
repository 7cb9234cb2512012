//! A grid of values, and the symbols in which it was written.

pub(super) const MAX_SIZE: usize = 25;

/// The sizes that [`box_height`] accepts, for messages.
pub(super) const SIZES: &str = "a sudoku is 4 to 25 cells wide, and not a prime number of them";

/// The height of the boxes that are nearest to square and no taller than wide, if `size` has boxes.
pub(super) fn box_height(size: usize) -> Option<usize> {
    (2..=size.isqrt()).rev().find(|&height| size <= MAX_SIZE && size.is_multiple_of(height))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbols {
    /// `9`, `10`, `11`
    Numbers,
    /// `9`, `A`, `B`
    DigitsThenLetters,
    /// `A`, `B`, `C`
    Letters,
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub(super) size: usize,
    pub(super) box_height: usize,
    pub(super) symbols: Symbols,
    /// Whether the lowest value is written `0`.
    pub(super) is_from_zero: bool,
    /// In reading order: a value from 1, or 0 for a blank.
    pub(super) cells: Vec<u8>,
}

impl Grid {
    pub(super) fn empty(size: usize) -> Option<Self> {
        Some(Self {
            size,
            box_height: box_height(size)?,
            symbols: Symbols::Numbers,
            is_from_zero: false,
            cells: vec![0; size * size],
        })
    }

    pub(super) fn box_width(&self) -> usize {
        self.size / self.box_height
    }

    /// A value as a number, counted as the puzzle counts.
    pub(super) fn number(&self, value: u8) -> u8 {
        value - u8::from(self.is_from_zero)
    }

    /// A cell as one ASCII character.
    pub(super) fn character(&self, value: u8) -> u8 {
        match (value, self.symbols) {
            (0, _) => b'.',
            (_, Symbols::Letters) => b'A' + value - 1,
            _ => match self.number(value) {
                digit @ 0..=9 => b'0' + digit,
                number => b'A' + number - 10,
            },
        }
    }

    /// A cell as the puzzle writes it.
    pub(super) fn symbol(&self, value: u8) -> String {
        match self.symbols {
            Symbols::Numbers if value > 0 => self.number(value).to_string(),
            _ => char::from(self.character(value)).into(),
        }
    }
}
