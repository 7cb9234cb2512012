//! Boards with their attacks and moves, as pictures and in a terminal's colours.

use std::borrow::Cow;

use ferz::puzzle::{Anchor, Cells, Color, Drawing, Picture, Printed, write_line};

use super::check::attacks;
use super::{Board, Move, Square, print};

/// The widest board that shows its squares. On a wider one a queen is a dot.
const MAX_CHECKERED: usize = 64;

const MAX_ATTACKS_DRAWN: usize = 1000;
const MAX_NOTES: usize = 9;

/// The space for the numbers of rows and columns.
const GUTTER: f64 = 22.0;

const CROWN: &str = "M28 68L18 34L35 52L34 25L45 49L50 20L55 49L66 25L65 52L82 34L72 68Z\
    M28 72H72L75 82H25ZM13 32a5 5 0 1 1 0 .1ZM29 23a5 5 0 1 1 0 .1ZM45 18a5 5 0 1 1 0 .1Z\
    M61 23a5 5 0 1 1 0 .1ZM77 32a5 5 0 1 1 0 .1Z";

/// A board, with what is marked on it.
pub(super) struct MarkedBoard<'a> {
    pub(super) board: Cow<'a, Board>,
    /// The board whose attacks are drawn: this one, or the one before the moves.
    pub(super) attacked: Option<&'a Board>,
    /// The moves that led to the board.
    pub(super) moves: &'a [Move],
    /// Further squares to tint.
    pub(super) tinted: Vec<(Square, Color)>,
    /// The lines that the online judge's format has above a repaired board, or in place of any other.
    pub(super) verdict: &'static str,
    pub(super) is_colored: bool,
}

impl Drawing for MarkedBoard<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        if self.is_colored && print::is_drawn(self.board.size()) {
            self.terminal(out);
        } else {
            print::text(&self.board, out);
        }
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        Ok(serde_json::to_writer(out, &self.board.rows())?)
    }

    fn write_own(&self, _verdict: &str, out: &mut Vec<u8>) {
        out.extend_from_slice(self.verdict.as_bytes());
        if !self.moves.is_empty() {
            print::grid(self.board.size(), self.board.queens().iter().copied(), b"0X", out);
        }
    }
}

impl<'a> MarkedBoard<'a> {
    /// A board on which nothing is marked.
    pub(super) fn of(board: Cow<'a, Board>, is_colored: bool) -> Self {
        Self { board, attacked: None, moves: &[], tinted: Vec::new(), verdict: "", is_colored }
    }

    fn attacks(&self) -> Vec<[Square; 2]> {
        self.attacked.map_or_else(Vec::new, attacks)
    }

    /// Its characters are those of a board that reads back.
    fn terminal(&self, out: &mut Vec<u8>) {
        let size = self.board.size();
        let mut grounds: Vec<_> = (0..size * size).map(|at| shade(at / size, at % size)).collect();
        for (square, tint) in self.tints(&self.attacks()) {
            grounds[square.row * size + square.column] = tint;
        }
        let indent = if size <= 26 { " " } else { "" };
        for (row, grounds) in grounds.chunks(size).enumerate() {
            let square = |(column, &ground): (usize, &Color)| match self
                .board
                .queens()
                .binary_search(&Square { row, column })
            {
                Ok(_) => Color::INK.paint(format_args!("{indent}♛ "), Some(ground)),
                Err(_) => ground.paint(format_args!("{indent}· "), Some(ground)),
            };
            write_line(out, grounds.iter().enumerate().map(square).collect::<String>());
        }
    }

    /// The squares at fault and those moved to. Of two tints for a square, the later holds.
    fn tints(&self, attacks: &[[Square; 2]]) -> impl Iterator<Item = (Square, Color)> {
        let attacking = attacks.iter().flatten().copied().filter(|_| self.moves.is_empty());
        let faults = attacking.chain(self.moves.iter().map(|step| step.from));
        let arrivals = self.moves.iter().map(|step| (step.to, Color::CHANGE_TINT));
        faults
            .map(|square| (square, Color::FAULT_TINT))
            .chain(arrivals)
            .chain(self.tinted.iter().copied())
    }

    pub(super) fn picture(&self, notes: &[String]) -> Picture {
        let attacks = self.attacks();
        let size = self.board.size();
        let side = match size {
            ..=MAX_CHECKERED => (640 / size).clamp(16, 48) as f64,
            _ => 1024.0 / size as f64,
        };
        let (origin, width) = ((GUTTER, GUTTER), side * size as f64);
        let grid = Cells::new(origin, side);
        let mut picture = Picture::new(format!("{size}-queens"), (GUTTER + width, GUTTER + width));
        for note in notes.iter().take(MAX_NOTES) {
            picture.note(note);
        }
        if notes.len() > MAX_NOTES {
            picture.note("…");
        }
        picture.rectangle(origin, (width, width), Color::LIGHT_SQUARE);
        if size <= MAX_CHECKERED {
            checker(&mut picture, grid, size);
            for (Square { row, column }, tint) in self.tints(&attacks) {
                picture.cell(grid, row, column, tint);
            }
        }
        let center = |square: Square| grid.center(square.row, square.column);
        let pen = (side / 12.0).max(1.5);
        for &[from, to] in attacks.iter().take(MAX_ATTACKS_DRAWN) {
            picture.line(center(from), center(to), 0.6 * pen, Color::FAULT);
        }
        if attacks.len() > MAX_ATTACKS_DRAWN {
            picture.note(format_args!("only {MAX_ATTACKS_DRAWN} attacks are drawn"));
        }
        let left = self.moves.iter().map(|step| (step.from, Color::MUTED));
        let standing = self.board.queens().iter().map(|&queen| (queen, Color::INK));
        for (square, color) in left.chain(standing) {
            if size <= MAX_CHECKERED {
                picture.figure(grid, square.row, square.column, CROWN, color);
            } else {
                let (dot, (x, y)) = (side.max(2.0), center(square));
                picture.rectangle((x - dot / 2.0, y - dot / 2.0), (dot, dot), color);
            }
        }
        for step in self.moves {
            let (from, to) = (center(step.from), center(step.to));
            picture.arrow(from, to, 0.3 * side, pen, Color::CHANGE);
        }
        picture
    }
}

fn shade(row: usize, column: usize) -> Color {
    [Color::LIGHT_SQUARE, Color::DARK_SQUARE][(row + column) % 2]
}

/// Adds the dark squares, and the numbers of the rows and columns.
fn checker(picture: &mut Picture, grid: Cells, size: usize) {
    for line in 0..size {
        for column in (0..size).filter(|&column| shade(line, column) == Color::DARK_SQUARE) {
            picture.cell(grid, line, column, Color::DARK_SQUARE);
        }
        let (middle, _) = grid.center(line, line);
        let height = (0.6 * grid.side()).min(12.0);
        for at in [(middle, GUTTER / 2.0), (GUTTER / 2.0, middle)] {
            picture.label(at, line + 1, height, Anchor::Middle, Color::MUTED);
        }
    }
}
