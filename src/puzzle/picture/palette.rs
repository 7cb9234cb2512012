//! The colours of every picture and terminal board.

use std::fmt::Display;

use anstyle::{Ansi256Color, Style};

/// A colour for SVG, and the nearest of a terminal's 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub(super) &'static str, u8);

impl Color {
    /// The background.
    pub const PAPER: Self = Self("#ffffff", 231);
    /// Text, pieces and clues.
    pub const INK: Self = Self("#22272e", 16);
    /// Notes and axes.
    pub const MUTED: Self = Self("#6a737d", 244);
    /// Thin lines.
    pub const RULE: Self = Self("#c9ced4", 251);
    /// The light squares of a chessboard.
    pub const LIGHT_SQUARE: Self = Self("#f3ead7", 223);
    /// The dark squares of a chessboard.
    pub const DARK_SQUARE: Self = Self("#cdb28c", 180);
    /// What the search filled in.
    pub const SOLVED: Self = Self("#1f66c1", 33);
    /// Attacks and clashes.
    pub const FAULT: Self = Self("#cf2e2e", 160);
    /// The ground behind attacks and clashes.
    pub const FAULT_TINT: Self = Self("#f7b9b2", 217);
    /// Moves, repairs and differences.
    pub const CHANGE: Self = Self("#14794a", 28);
    /// The ground behind moves, repairs and differences.
    pub const CHANGE_TINT: Self = Self("#b4e0bf", 151);
    /// The ground behind the clues that force a hint.
    pub const REASON_TINT: Self = Self("#f8d85a", 221);
    /// The ground behind the places that a hint's rules are about.
    pub const FAINT_TINT: Self = Self("#fdf5d3", 230);

    /// Colours that tell things apart, all light enough to write on in ink. They repeat after 12.
    pub fn series(index: usize) -> Self {
        const SERIES: [Color; 12] = [
            Color("#8ab8e6", 110),
            Color("#f5b36b", 215),
            Color("#93d09a", 114),
            Color("#ef9a9a", 210),
            Color("#c3a6e0", 183),
            Color("#f0dc78", 222),
            Color("#7fd1cf", 116),
            Color("#f2b2d6", 218),
            Color("#c7a98b", 180),
            Color("#c6dc7c", 150),
            Color("#b9c0c8", 250),
            Color("#cfe3fa", 189),
        ];
        SERIES[index % SERIES.len()]
    }

    /// The number of colours before [`Self::pen`] repeats.
    pub(crate) const PENS: usize = 10;

    /// Colours that tell things apart, all dark enough for a thin line on paper.
    pub(crate) fn pen(index: usize) -> Self {
        const PENS: [Color; Color::PENS] = [
            Color::SOLVED,
            Color("#e07b00", 172),
            Color::CHANGE,
            Color::FAULT,
            Color("#8250c4", 98),
            Color("#12a5b8", 37),
            Color("#8a5a3c", 95),
            Color("#e060b0", 169),
            Color("#96a012", 106),
            Color::INK,
        ];
        PENS[index % Self::PENS]
    }

    /// `text` in this colour on a terminal, over `background` or else the terminal's own.
    pub fn paint(self, text: impl Display, background: Option<Self>) -> String {
        let ansi = |color: Self| Ansi256Color(color.1).into();
        let style = Style::new().fg_color(Some(ansi(self)));
        let style = style.bg_color(background.map(ansi));
        format!("{style}{text}{style:#}")
    }
}
