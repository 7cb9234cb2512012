//! A sudoku solver that knows only naked and hidden singles.

/// Whether singles solve a 9 by 9 sudoku, which has 0 for a blank.
pub(crate) fn are_enough(mut cells: Vec<u64>) -> bool {
    let units: Vec<Vec<usize>> = (0..9)
        .flat_map(|unit| {
            let of = |cell: fn(usize, usize) -> usize| (0..9).map(|at| cell(unit, at)).collect();
            [
                of(|u, at| 9 * u + at),
                of(|u, at| 9 * at + u),
                of(|u, at| u / 3 * 27 + u % 3 * 3 + at / 3 * 9 + at % 3),
            ]
        })
        .collect();
    loop {
        let fits = |cell: usize, value: u64| {
            let mut own = units.iter().filter(|unit| unit.contains(&cell));
            cells[cell] == 0 && own.all(|unit| unit.iter().all(|&other| cells[other] != value))
        };
        let naked = (0..81).map(|cell| Vec::from_iter((1..=9).map(|value| (cell, value))));
        let hidden = units.iter().flat_map(|unit| {
            (1..=9).map(|value| Vec::from_iter(unit.iter().map(|&cell| (cell, value))))
        });
        let single = naked.chain(hidden).find_map(|mut choices| {
            choices.retain(|&(cell, value)| fits(cell, value));
            (choices.len() == 1).then(|| choices[0])
        });
        match single {
            Some((cell, value)) => cells[cell] = value,
            None => return !cells.contains(&0),
        }
    }
}
