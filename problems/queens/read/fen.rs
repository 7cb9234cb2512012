//! Positions in Forsyth-Edwards notation, such as `1Q2/3Q/Q3/2Q1 w - - 0 1`.

use super::super::board::{Board, Square};
use crate::problems::kit::lexer::Gaps;

/// A position may be a field of a CSV record.
const GAPS: Gaps = Gaps::new(&[',']);

/// The board of a line that is a position, or the inside of a PGN tag that holds one.
pub(super) fn board(line: &str) -> Option<Result<Board, String>> {
    let is_tag = |word: &&str| word.trim_end_matches(':').eq_ignore_ascii_case("fen");
    let position = GAPS.words(line).find(|word| !is_tag(word))?;
    let is_fen = |symbol: char| symbol.is_ascii_digit() || "/KQRBNPkqrbnp".contains(symbol);
    let size = position.split('/').count();
    (size > 3 && position.chars().all(is_fen)).then(|| ranks(position, size))
}

fn ranks(position: &str, size: usize) -> Result<Board, String> {
    let mut queens = Vec::new();
    for (row, rank) in position.split('/').enumerate() {
        let mut column: usize = 0;
        // Each run is a number of empty squares and then a piece, and either may be missing.
        for run in rank.split_inclusive(char::is_alphabetic) {
            let (empty, piece) = run.split_at(run.trim_end_matches(char::is_alphabetic).len());
            if !empty.is_empty() {
                column = column.saturating_add(empty.parse().unwrap_or(usize::MAX));
            }
            match piece {
                "Q" | "q" => queens.push(Square { row, column }),
                "" => {}
                _ => return Err(format!("this FEN has a `{piece}`, but only queens are read")),
            }
            column = column.saturating_add(piece.len());
        }
        if column != size {
            return Err(format!("this FEN has {size} ranks, but `{rank}` is {column} wide"));
        }
    }
    Board::new(size, queens).map_err(|why| why.to_string())
}
