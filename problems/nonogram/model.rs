//! The model: a Boolean for each cell, and an automaton for each row and column.

use ferz::{
    Branching, Constraint, Entry, Grid, IntVar, Literal, Model, ValueOrder, VarOrder, clause,
    regular,
};

use super::Clues;

pub(super) struct Nonogram {
    pub(super) model: Model,
    /// The cells of each row, and then of each column.
    pub(super) lines: Vec<Vec<IntVar>>,
    /// For each line, that it follows its clue.
    pub(super) follows: Vec<Literal>,
}

impl Nonogram {
    pub(super) fn new(clues: &Clues) -> Self {
        let (width, height) = (clues.columns.len(), clues.rows.len());
        let mut model = Model::new();
        let cells = Grid::from_fn(height, width, |_, _| model.bool_var());
        model.declare(Entry::cells("cells", &cells).labels(0, [".", "#"]));
        let lines: Vec<_> = cells.rows().chain(cells.columns()).collect();
        let mut follows = Vec::new();
        for (line, runs) in lines.iter().zip(clues.lines()) {
            let selector = model.bool_var();
            model.post(spells(selector, line, runs));
            follows.push(selector.eq(1));
        }
        // Implied, but no single line sees it, and a search could take for ever to.
        if !clues.is_balanced() {
            model.post(clause(follows.iter().map(|&literal| !literal)));
        }
        let search = Branching::new(&cells).var_order(VarOrder::DomWdeg);
        model.branch(search.value_order(ValueOrder::Min));
        Self { model, lines, follows }
    }
}

/// If `selector` is 1, the line has these runs. State `k` has read `k` symbols of the shortest such
/// line, and may read more blanks wherever it is not within a run.
fn spells(selector: IntVar, line: &[IntVar], runs: &[usize]) -> impl Constraint + use<> {
    let blocks: Vec<_> = runs.iter().map(|&length| vec![1; length]).collect();
    let shortest: Vec<i64> = blocks.join(&0);
    let end = shortest.len();
    let (start, free) = (end + 1, end + 2);
    let mut moves = vec![(start, 1, 0), (0, 0, 0), (end, 0, end)];
    moves.extend([(start, 0, free), (free, 0, free), (free, 1, free)]);
    for (state, &symbol) in shortest.iter().enumerate() {
        moves.push((state, symbol, state + 1));
        if symbol == 0 {
            moves.push((state + 1, 0, state + 1));
        }
    }
    regular([&[selector], line].concat(), start, moves, [end, free])
}
