//! The queens library calls, against published counts and direct scans of the board.

use std::time::Duration;

use ferz::problems::queens::{self, Board, Check, Error, Queens, Repair, Square};
use ferz::{Options, Solver, ValueOrder, VarOrder};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// OEIS A000170 and A002562, from size 1.
const COUNTS: [u128; 11] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680];
const CLASSES: [u128; 11] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341];

fn count(size: usize, options: Options) -> u128 {
    queens::count(size, options).unwrap().complete().unwrap()
}

fn solutions(size: usize) -> Vec<Board> {
    let listed = queens::solutions(size, Options::new()).unwrap();
    let boards = listed.into_iter().map(|rows| Board::from_rows(&rows));
    boards.map(Result::unwrap).collect()
}

fn aligned(a: Square, b: Square) -> bool {
    a.row == b.row || a.column == b.column || a.row.abs_diff(b.row) == a.column.abs_diff(b.column)
}

fn peaceful(queens: &[Square]) -> bool {
    (0..queens.len()).all(|i| queens[..i].iter().all(|&other| !aligned(queens[i], other)))
}

/// Tries every legal move of every queen, in reading order.
fn scan_for_repair(board: &Board) -> Option<(Square, Square)> {
    let size = board.size();
    board.queens().iter().find_map(|&from| {
        let mut others = board.queens().to_vec();
        others.retain(|&queen| queen != from);
        let mut squares = (0..size * size).map(|at| square(at / size, at % size));
        let fits = |&to: &Square| aligned(from, to) && others.iter().all(|&q| !aligned(q, to));
        let to = peaceful(&others).then(|| squares.find(fits)).flatten()?;
        Some((from, to))
    })
}

fn square(row: usize, column: usize) -> Square {
    Square { row, column }
}

fn random_solution(size: usize, random: &mut Random) -> Vec<Square> {
    let queens = Queens::new(size);
    let options = Options::new()
        .var_order(VarOrder::Dom)
        .value_order(ValueOrder::Random)
        .seed(random.random());
    let outcome = Solver::new(queens.model()).options(options).solve().unwrap();
    let columns = outcome.complete().unwrap().unwrap().values(queens.columns());
    let place = |(row, column)| square(row, column as usize);
    columns.into_iter().enumerate().map(place).collect()
}

/// An empty square; along one of the lines through `from`, if given and if one is found soon.
fn empty_square(
    size: usize,
    taken: &[Square],
    from: Option<Square>,
    random: &mut Random,
) -> Square {
    let mut tries = 0;
    loop {
        let to = square(random.random_range(0..size), random.random_range(0..size));
        tries += 1;
        if !taken.contains(&to) && (tries > 200 || from.is_none_or(|from| aligned(from, to))) {
            return to;
        }
    }
}

/// Asserts that the engine and the scan agree, and gives 0, 1, 2 for valid, repaired, unrepairable.
fn assert_repair_agrees(board: &Board, options: Options) -> usize {
    let found = queens::repair(board, 1, options).unwrap().complete().unwrap();
    let rows = board.rows();
    match found {
        Repair::Valid => {
            assert!(peaceful(board.queens()), "{rows:?}");
            0
        }
        Repair::Repaired { moves, board: after, .. } => {
            assert!(!peaceful(board.queens()), "{rows:?}");
            let (from, to) = scan_for_repair(board).expect("the scan finds a repair too");
            let moves: Vec<_> = moves.iter().map(|step| (step.from, step.to)).collect();
            assert_eq!(moves, [(from, to)], "{rows:?}");
            let played = board.queens().iter().map(|&q| if q == from { to } else { q });
            assert_eq!(after, Board::new(board.size(), played).unwrap());
            1
        }
        Repair::Unrepairable => {
            assert_eq!(scan_for_repair(board), None, "{rows:?}");
            2
        }
        other => panic!("{other:?} for {rows:?}"),
    }
}

#[test]
fn counts_match_the_oeis() {
    for (size, expected) in (1..).zip(COUNTS) {
        assert_eq!(count(size, Options::new()), expected, "size {size}");
        assert_eq!(count(size, Options::new().symmetry(false)), expected);
        assert_eq!(count(size, Options::new().threads(3)), expected);
    }
}

#[test]
fn counts_up_to_symmetry_match_the_oeis() {
    for (size, expected) in (1..).zip(CLASSES) {
        let options = Options::new().up_to_symmetry(true);
        assert_eq!(count(size, options), expected, "size {size}");
    }
}

#[test]
fn solutions_are_all_there_valid_and_in_order() {
    for (size, expected) in (1..=9).zip(COUNTS) {
        let boards = solutions(size);
        assert_eq!(boards.len() as u128, expected);
        let solved = |board: &Board| board.queens().len() == size && peaceful(board.queens());
        assert!(boards.iter().all(solved));
        assert!(boards.is_sorted_by(|a, b| a.queens() < b.queens()));
    }
}

#[test]
fn a_stopped_search_says_so() {
    let brief = || Options::new().time_limit(Duration::from_millis(10));
    assert!(queens::count(24, brief()).unwrap().complete().is_err());
    let listing = queens::solutions(24, brief());
    assert!(matches!(listing, Err(Error::Solver(ferz::Error::Stopped(_)))));
}

#[test]
fn impossible_requests_are_errors() {
    for size in [0, 10_001, usize::MAX] {
        let refusal = queens::count(size, Options::new());
        assert!(matches!(refusal, Err(Error::Size(_))));
    }
    let refusal = queens::repair(&Board::empty(4).unwrap(), 1, Options::new());
    assert!(matches!(refusal, Err(Error::QueenCount { queens: 0, size: 4, .. })));
}

#[test]
fn check_agrees_with_the_list_of_solutions() {
    let mut random = Random::seed_from_u64(1);
    let mut seen = [0; 4];
    for size in 1..=7 {
        let all = solutions(size);
        let scattered = (0..150).map(|_| {
            let mut placed = Vec::new();
            for _ in 0..random.random_range(0..=(size + 1).min(size * size)) {
                placed.push(empty_square(size, &placed, None, &mut random));
            }
            Board::new(size, placed).unwrap()
        });
        for board in scattered.chain(all.iter().cloned()) {
            let placed = board.queens();
            let extends = |full: &Board| placed.iter().all(|q| full.queens().contains(q));
            let found = queens::check(&board, Options::new()).unwrap();
            let (kind, holds) = match found.complete().unwrap() {
                Check::Valid => (0, all.contains(&board)),
                Check::Completable => (1, placed.len() < size && all.iter().any(extends)),
                Check::Uncompletable => (2, peaceful(placed) && !all.iter().any(extends)),
                Check::Attacks(pairs) => {
                    let attacked = |&q: &Square| placed.iter().any(|&p| p != q && aligned(p, q));
                    let named = |q: &Square| pairs.iter().any(|pair| pair.contains(q));
                    let real =
                        !pairs.is_empty() && pairs.iter().all(|&[a, b]| a < b && aligned(a, b));
                    (3, real && placed.iter().all(|q| attacked(q) == named(q)))
                }
                other => panic!("{other:?}"),
            };
            assert!(holds, "kind {kind} for {:?}", board.rows());
            seen[kind] += 1;
        }
    }
    assert!(seen.iter().all(|&times| times > 20), "{seen:?}");
}

#[test]
fn repair_agrees_with_a_scan_on_random_boards() {
    let mut random = Random::seed_from_u64(2);
    let mut seen = [0; 3];
    for size in 4..=30 {
        let solution = random_solution(size, &mut random);
        for moved in [0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 2 * size] {
            let mut placed = solution.clone();
            for _ in 0..moved {
                let queen = random.random_range(0..size);
                let from = random.random_bool(0.5).then_some(placed[queen]);
                placed[queen] = empty_square(size, &placed, from, &mut random);
            }
            seen[assert_repair_agrees(&Board::new(size, placed).unwrap(), Options::new())] += 1;
        }
    }
    assert!(seen.iter().all(|&times| times > 20), "{seen:?}");
}

#[test]
fn repair_agrees_with_a_scan_on_every_tiny_board() {
    for size in 1..=4 {
        for set in (0..1_u32 << (size * size)).filter(|set| set.count_ones() as usize == size) {
            let taken = (0..size * size).filter(|at| set >> at & 1 == 1);
            let board = Board::new(size, taken.map(|at| square(at / size, at % size)));
            assert_repair_agrees(&board.unwrap(), Options::new());
        }
    }
}

#[test]
fn of_two_repairs_every_heuristic_moves_the_first_queen() {
    let rows = [".Q.....", "....Q..", "Q.....Q", "...Q...", ".......", "..Q....", ".....Q."];
    let board = Board::from_rows(&rows).unwrap();
    for &variables in VarOrder::ALL {
        for &values in ValueOrder::ALL {
            let options = Options::new().var_order(variables).value_order(values);
            assert_eq!(assert_repair_agrees(&board, options), 1);
        }
    }
}

/// The fewest moves to any of `goals`, by playing every legal sequence that ends on one.
fn play_for_repair(board: &Board, goals: &[Board]) -> Option<usize> {
    fn reaches(unmoved: &[Square], moved: &[Square], goal: &[Square], left: usize) -> bool {
        let is_empty = |to: &&Square| !unmoved.contains(to) && !moved.contains(to);
        let empty: Vec<_> = goal.iter().filter(is_empty).collect();
        let Some(&&to) = empty.first().filter(|_| empty.len() <= left) else {
            return empty.is_empty();
        };
        // Some queen must come to this square, and nothing is lost if it comes now.
        unmoved.iter().any(|&from| {
            let rest: Vec<_> = unmoved.iter().copied().filter(|&q| q != from).collect();
            aligned(from, to) && reaches(&rest, &[moved, &[to]].concat(), goal, left - 1)
        })
    }
    let is_enough = |moves, goal: &Board| reaches(board.queens(), &[], goal.queens(), moves);
    (0..=board.size()).find(|&moves| goals.iter().any(|goal| is_enough(moves, goal)))
}

/// Asserts that a repair can be played and ends in a solution, and gives its length.
fn replay(board: &Board, repair: &Repair) -> Option<usize> {
    let (moves, after) = match repair {
        Repair::Valid => (&[][..], board),
        Repair::Repaired { moves, board, .. } => (&moves[..], board),
        Repair::Unrepairable => return None,
        other => panic!("{other:?}"),
    };
    let mut placed = board.queens().to_vec();
    for step in moves {
        let queen = board.queens().binary_search(&step.from).unwrap();
        assert_eq!(placed[queen], step.from, "a queen moves once");
        assert!(aligned(step.from, step.to) && !placed.contains(&step.to));
        placed[queen] = step.to;
    }
    assert!(peaceful(&placed));
    assert_eq!(*after, Board::new(board.size(), placed).unwrap());
    Some(moves.len())
}

fn repaired(board: &Board, most_moves: usize) -> Repair {
    let outcome = queens::repair(board, most_moves, Options::new());
    outcome.unwrap().complete().unwrap()
}

fn scattered(size: usize, random: &mut Random) -> Board {
    let mut placed = Vec::new();
    while placed.len() < size {
        placed.push(empty_square(size, &placed, None, random));
    }
    Board::new(size, placed).unwrap()
}

#[test]
fn many_moves_agree_with_playing_them_out() {
    let mut random = Random::seed_from_u64(3);
    let mut seen = [0; 8];
    for size in 1..=8 {
        let goals = solutions(size);
        for _ in 0..if size <= 6 { 300 } else { 60 } {
            let board = scattered(size, &mut random);
            let (fewest, rows) = (play_for_repair(&board, &goals), board.rows());
            let repair = repaired(&board, usize::MAX);
            assert_eq!(replay(&board, &repair), fewest, "{rows:?}");
            let most = random.random_range(0..=size);
            let within = replay(&board, &repaired(&board, most));
            assert_eq!(within, fewest.filter(|&it| it <= most), "{rows:?}");
            if fewest == Some(1) {
                assert_eq!(repair, repaired(&board, 1), "{rows:?}");
            }
            seen[fewest.unwrap_or(7).min(7)] += 1;
        }
    }
    assert!(seen.iter().all(|&times| times > 0), "{seen:?}");
}

#[test]
fn moved_queens_on_a_wide_board_are_moved_back() {
    let mut random = Random::seed_from_u64(4);
    for moved in [1, 2, 3, 3, 3, 4] {
        let mut placed = random_solution(30, &mut random);
        for part in 0..moved {
            let queen = 7 * part + random.random_range(0..7);
            placed[queen] = empty_square(30, &placed, Some(placed[queen]), &mut random);
        }
        let board = Board::new(30, placed).unwrap();
        let fewest = replay(&board, &repaired(&board, usize::MAX)).unwrap();
        assert!((1..=moved).contains(&fewest));
        assert_eq!(repaired(&board, fewest - 1), Repair::Unrepairable);
    }
}

#[test]
fn a_stopped_repair_gives_the_best_so_far() {
    let board = scattered(40, &mut Random::seed_from_u64(5));
    let outcome = queens::repair(&board, usize::MAX, Options::new().failure_limit(1000)).unwrap();
    assert!(!outcome.is_complete());
    assert!(replay(&board, outcome.so_far()).is_some());
}
