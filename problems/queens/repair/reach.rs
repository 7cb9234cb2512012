//! The constraint that a solution is at most so many moves away from a given board.
//!
//! No two squares of a solution are in line, so a queen that starts on one cannot move to another.
//! It stays, and no queen lands where another has stood. The moves are thus a matching of the other
//! queens with the other squares, and can be played in any order.

use std::sync::Arc;

use ferz::{Constraint, Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};

use super::{Move, Square};

pub(super) fn is_in_line(from: Square, to: Square) -> bool {
    let (down, across) = (from.row.abs_diff(to.row), from.column.abs_diff(to.column));
    down == 0 || across == 0 || down == across
}

/// The moves that take the queens from `start` to the solution `columns`, in reading order.
pub(super) fn moves(start: &[Square], columns: &[i64]) -> Option<Vec<Move>> {
    let (_, queens) = matching(start, |row, column| columns[row] == column)?;
    let arrival = |(row, queen): (usize, usize)| {
        let (from, column) = (start[queen], columns[row] as usize);
        let to = Square { row, column };
        (from != to).then_some(Move { from, to })
    };
    let mut moves: Vec<_> = queens.into_iter().enumerate().filter_map(arrival).collect();
    moves.sort_unstable_by_key(|step| step.from);
    Some(moves)
}

#[derive(Clone)]
pub(super) struct Reach {
    start: Arc<[Square]>,
    /// The column of each row's queen, and then the most moves.
    vars: Vec<IntVar>,
}

impl Reach {
    pub(super) fn new(start: &[Square], columns: &[IntVar], moves: IntVar) -> Self {
        Self { start: start.into(), vars: [columns, &[moves]].concat() }
    }
}

impl Constraint for Reach {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        matching(&self.start, |row, column| values[row] == column)
            .is_some_and(|(fewest, _)| fewest <= values[self.start.len()])
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.add(self.clone(), Priority::Slow).on(Event::Fixed, &self.vars[..self.start.len()]);
        Ok(())
    }
}

impl Propagator for Reach {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let size = self.start.len();
        let (columns, moves) = (&self.vars[..size], self.vars[size]);
        // One move settles the board so soon that a bound on the way does not pay.
        if context.max(moves) <= 1 && !columns.iter().all(|&column| context.is_fixed(column)) {
            return Ok(Status::Fixpoint);
        }
        let is_open = |row: usize, column| context.contains(columns[row], column);
        let (fewest, _) = matching(&self.start, is_open).ok_or(Fail)?;
        context.set_min(moves, fewest)?;
        Ok(Status::Fixpoint)
    }
}

/// The number of rows in which no queen can stay, and for each row a queen of its own that can reach
/// an open square of it. Augmenting paths are sought breadth first, from the queens that can stay.
fn matching(start: &[Square], is_open: impl Fn(usize, i64) -> bool) -> Option<(i64, Vec<usize>)> {
    let size = start.len();
    let reaches = |from: Square, row: usize| {
        let (column, down) = (from.column as i64, from.row.abs_diff(row) as i64);
        down == 0 || [0, -down, down].iter().any(|by| is_open(row, column + by))
    };
    let (mut queen_of, mut unmatched) = (vec![None; size], Vec::new());
    for (queen, from) in start.iter().enumerate() {
        match queen_of[from.row] {
            None if is_open(from.row, from.column as i64) => queen_of[from.row] = Some(queen),
            _ => unmatched.push(queen),
        }
    }
    let (mut is_seen, mut came_from, mut queue) = (vec![false; size], vec![None; size], Vec::new());
    for &first in &unmatched {
        is_seen.fill(false);
        queue.clear();
        let (mut queen, mut last, mut next) = (first, None, 0);
        let mut row = 'path: loop {
            for row in 0..size {
                if !is_seen[row] && reaches(start[queen], row) {
                    (is_seen[row], came_from[row]) = (true, last);
                    match queen_of[row] {
                        Some(holder) => queue.push((holder, Some(row))),
                        None => break 'path row,
                    }
                }
            }
            (queen, last) = *queue.get(next)?;
            next += 1;
        };
        while let Some(before) = came_from[row] {
            queen_of[row] = queen_of[before];
            row = before;
        }
        queen_of[row] = Some(first);
    }
    Some((unmatched.len() as i64, queen_of.into_iter().flatten().collect()))
}
