//! Sudoku, judged by a plain backtracker that knows nothing of the engine.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::Value;

use crate::{answer, run};

/// Cells in reading order, 0 for a blank, in boxes of `height` by `width`.
#[derive(Clone, Debug, PartialEq)]
struct Grid {
    height: usize,
    width: usize,
    cells: Vec<usize>,
}

impl Grid {
    /// A solved grid, relabelled at random, with only `clues` cells left.
    fn generate(height: usize, width: usize, clues: usize, random: &mut Random) -> Self {
        let size = height * width;
        let mut labels: Vec<usize> = (1..=size).collect();
        labels.shuffle(random);
        let shift = |row: usize| row % height * width + row / height;
        let value = |at: usize| labels[(shift(at / size) + at % size) % size];
        let mut cells: Vec<usize> = (0..size * size).map(value).collect();
        let mut order: Vec<usize> = (0..size * size).collect();
        order.shuffle(random);
        order[clues..].iter().for_each(|&at| cells[at] = 0);
        Self { height, width, cells }
    }

    fn size(&self) -> usize {
        self.height * self.width
    }

    fn allows(&self, at: usize, value: usize) -> bool {
        let size = self.size();
        let block = |at: usize| (at / size / self.height, at % size / self.width);
        let sees =
            |to: usize| to / size == at / size || to % size == at % size || block(to) == block(at);
        (0..size * size).all(|to| self.cells[to] != value || to == at || !sees(to))
    }

    fn clues(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.cells[at] > 0).collect()
    }

    fn is_consistent(&self) -> bool {
        self.clues().iter().all(|&at| self.allows(at, self.cells[at]))
    }

    /// The number of solutions, up to `most`.
    fn count(&self, most: usize) -> usize {
        fn extend(grid: &mut Grid, most: usize) -> usize {
            let options = |at| -> Vec<_> {
                (1..=grid.size()).filter(|&value| grid.allows(at, value)).collect()
            };
            let blanks = (0..grid.cells.len()).filter(|&at| grid.cells[at] == 0);
            let Some((at, values)) =
                blanks.map(|at| (at, options(at))).min_by_key(|choice| choice.1.len())
            else {
                return 1;
            };
            let mut found = 0;
            for value in values {
                if found < most {
                    grid.cells[at] = value;
                    found += extend(grid, most - found);
                }
            }
            grid.cells[at] = 0;
            found
        }
        if self.is_consistent() { extend(&mut self.clone(), most) } else { 0 }
    }

    fn keeping(&self, keep: impl Fn(usize) -> bool) -> Self {
        let cell = |at| if keep(at) { self.cells[at] } else { 0 };
        let cells = (0..self.cells.len()).map(cell).collect();
        Self { cells, ..*self }
    }

    /// A grid of this shape, from JSON rows.
    fn like(&self, rows: &Value) -> Self {
        let rows: Vec<Vec<usize>> = serde_json::from_value(rows.clone()).unwrap();
        Self { cells: rows.concat(), ..*self }
    }

    fn assert_solved_by(&self, rows: &Value) {
        let solved = self.like(rows);
        assert_eq!(solved.keeping(|at| self.cells[at] > 0), *self);
        assert!(solved.cells.iter().all(|value| (1..=self.size()).contains(value)));
        assert!(solved.is_consistent(), "{solved:?}");
    }

    fn index(&self, name: &Value) -> usize {
        let (row, column) = name.as_str().unwrap()[1..].split_once('c').unwrap();
        (row.parse::<usize>().unwrap() - 1) * self.size() + column.parse::<usize>().unwrap() - 1
    }

    fn written(&self, symbol: impl Fn(usize) -> String, between: &str, row_end: &str) -> String {
        let row = |row: &[usize]| {
            row.iter().map(|&value| symbol(value)).collect::<Vec<_>>().join(between) + row_end
        };
        self.cells.chunks(self.size()).map(row).collect()
    }

    fn spelled(&self, alphabet: &str, between: &str, row_end: &str) -> String {
        self.written(|value| alphabet[value..=value].trim().into(), between, row_end)
    }

    fn line(&self) -> String {
        self.spelled(SYMBOLS, "", "") + "\n"
    }
}

const SYMBOLS: &str = ".123456789ABCDEFGHIJKLMNOP";

fn values(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The clues of each puzzle, as ferz has read them.
fn read(input: &str) -> Vec<Value> {
    let run = run("check sudoku --format jsonl", input);
    assert!(run.status < 2, "{}\n{input}", run.err);
    values(&run.out).iter().map(|report| report["puzzle"].clone()).collect()
}

/// Small puzzles, some of them spoilt by wrong clues, and a file of them.
fn mixed_puzzles() -> (Vec<Grid>, String) {
    let mut random = Random::seed_from_u64(1);
    let puzzle = |number: usize| {
        let (width, clues) = if number.is_multiple_of(3) { (2, 5) } else { (3, 13) };
        let mut grid = Grid::generate(2, width, clues, &mut random);
        for _ in 0..number % 4 {
            let (at, value) =
                (random.random_range(0..grid.cells.len()), random.random_range(1..=grid.size()));
            if number.is_multiple_of(5) || grid.allows(at, value) {
                grid.cells[at] = value;
            }
        }
        grid
    };
    let grids: Vec<Grid> = (0..120).map(puzzle).collect();
    let file = grids.iter().map(Grid::line).collect();
    (grids, file)
}

#[test]
fn every_shape_is_solved() {
    let mut random = Random::seed_from_u64(2);
    for (height, width) in [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4), (4, 4), (4, 5), (5, 5)]
    {
        let size = height * width;
        let grid = Grid::generate(height, width, size * size * 3 / 5, &mut random);
        grid.assert_solved_by(&values(&answer("solve sudoku --format jsonl", &grid.line()))[0]);
        let empty = answer(&format!("solve sudoku {size} --format jsonl"), "");
        grid.keeping(|_| false).assert_solved_by(&values(&empty)[0]);
    }
}

#[test]
fn counts_agree_with_backtracking() {
    let (grids, file) = mixed_puzzles();
    let counts: String = grids.iter().map(|grid| format!("{}\n", grid.count(usize::MAX))).collect();
    assert_eq!(answer("count sudoku", &file), counts);
    assert_eq!(answer("count sudoku 4", ""), "288\n");
}

#[test]
fn check_finds_differences_and_minimal_clashes() {
    let (grids, file) = mixed_puzzles();
    let reports = values(&run("check sudoku --format jsonl", &file).out);
    assert_eq!(reports.len(), grids.len());
    let mut seen = [0; 3];
    for (grid, report) in grids.iter().zip(&reports) {
        let count = grid.count(2);
        assert_eq!(report["status"], ["none", "unique", "several"][count]);
        let solutions = report["solutions"].as_array().unwrap();
        assert_eq!(solutions.len(), count);
        solutions.iter().for_each(|rows| grid.assert_solved_by(rows));
        if count == 0 {
            let clash: Vec<_> =
                report["clash"].as_array().unwrap().iter().map(|name| grid.index(name)).collect();
            assert_eq!(grid.keeping(|at| clash.contains(&at)).count(1), 0);
            for spared in &clash {
                assert_eq!(grid.keeping(|at| at != *spared && clash.contains(&at)).count(1), 1);
            }
        } else if count == 2 {
            let (one, other) = (grid.like(&solutions[0]).cells, grid.like(&solutions[1]).cells);
            let named = report["differences"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entry| grid.index(&entry["place"]));
            assert!(named.eq((0..one.len()).filter(|&at| one[at] != other[at])));
            assert_ne!(one, other);
        }
        if seen[count] == 0 {
            assert_eq!(run("check sudoku", &grid.line()).status, i32::from(count != 1));
        }
        seen[count] += 1;
    }
    assert!(seen.iter().all(|&times| times >= 5), "{seen:?}");
}

#[test]
fn repair_changes_the_fewest_clues() {
    fn can_mend(grid: &Grid, drops: usize, from: usize) -> bool {
        let mends =
            |&at: &usize| at >= from && can_mend(&grid.keeping(|other| other != at), drops - 1, at);
        if drops == 0 { grid.count(1) == 1 } else { grid.clues().iter().any(mends) }
    }
    let (grids, file) = mixed_puzzles();
    let reports = values(&answer("repair sudoku --format jsonl", &file));
    assert_eq!(reports.len(), grids.len());
    let mut most = 0;
    for (grid, report) in grids.iter().zip(&reports) {
        let (changes, mut mended) = (report["changes"].as_array().unwrap(), grid.clone());
        for change in changes {
            let at = grid.index(&change["clue"]);
            assert_eq!(change["from"], grid.cells[at]);
            mended.cells[at] = change["to"].as_u64().unwrap() as usize;
        }
        assert_eq!(grid.like(&report["puzzle"]), mended);
        mended.assert_solved_by(&report["solutions"][0]);
        assert_eq!(report["status"], if changes.is_empty() { "valid" } else { "repaired" });
        assert!(changes.is_empty() || !can_mend(grid, changes.len() - 1, 0));
        most = most.max(changes.len());
    }
    assert!(most >= 2);
}

#[test]
fn every_form_reads_alike() {
    let mut random = Random::seed_from_u64(3);
    for (height, width) in [(2, 2), (2, 3), (3, 3), (3, 4), (4, 4), (5, 5)] {
        let size = height * width;
        let mut grid = Grid::generate(height, width, size * size * 4 / 5, &mut random);
        grid.cells[size..2 * size].fill(0);
        let blank_as = |blank: &str| SYMBOLS.replace('.', blank);
        let (line, rows) = (grid.spelled(SYMBOLS, "", ""), grid.spelled(SYMBOLS, "", "\n"));
        let solved = answer("solve sudoku --format line", &line);
        let mut forms = vec![
            format!("\u{feff}Grid 01\r\n{}", grid.spelled(&blank_as("0"), "", "\r\n")),
            format!("#A someone\n[Puzzle]\n{rows}\n"),
            format!("{size}\n{}", grid.spelled(&blank_as("_"), " ", " \n\n")),
            format!("id,puzzle,solution\n7,\"{line}\",{solved}"),
            format!("{line}:1:{solved},,\n"),
            rows.replacen('\n', "\n \n", 1),
            format!("00af31c07be2 {line}  7.2 # hard"),
            grid.spelled(&blank_as("X"), "\t", "\n"),
            grid.spelled(&blank_as("-"), " ", "\n"),
            grid.spelled(&blank_as(" "), ";", "\n"),
            grid.spelled(".ABCDEFGHIJKLMNOPQRSTUVWXY", "", "\n"),
            grid.written(|value| value.to_string(), ",", ",\n"),
            grid.written(|value| format!("{value:2}"), " ", "\n"),
            run("check sudoku", &line).out,
            run("check sudoku --format json", &line).out,
            answer("repair sudoku", &line),
        ];
        forms.push(serde_json::to_string_pretty(&read(&line)[0]).unwrap());
        for form in forms {
            let grids: Vec<_> = read(&form).iter().map(|rows| grid.like(rows)).collect();
            assert_eq!(grids, [grid.clone()], "{form}");
        }
    }
}

#[test]
fn solutions_read_back_in_every_format() {
    let mut random = Random::seed_from_u64(4);
    let hexadecimal = Grid::generate(4, 4, 200, &mut random).spelled(".0123456789ABCDEF", "", "\n");
    let first = answer("solve sudoku --format line", &hexadecimal);
    assert!(
        hexadecimal
            .replace('\n', "")
            .chars()
            .zip(first.chars())
            .all(|(clue, cell)| clue == '.' || clue == cell)
    );
    let unsolvable = "11..............\n";
    for input in [
        &hexadecimal,
        &".".repeat(16),
        &".".repeat(144),
        &format!("{unsolvable}1...............\n"),
    ] {
        let solve =
            |format: &str| answer(&format!("solve sudoku --limit 20 --format {format}"), input);
        let expected = solve("jsonl").replace("null\n", "");
        for format in ["text", "line", "json", "jsonl"] {
            assert_eq!(answer("solve sudoku --format jsonl", &solve(format)), expected, "{format}");
        }
    }
}

#[test]
fn bars_give_the_shape_of_the_boxes() {
    let grid = Grid::generate(3, 2, 20, &mut Random::seed_from_u64(5));
    let rows = grid.spelled(SYMBOLS, "", "\n");
    let barred: String =
        rows.lines().map(|row| format!("{}|{}|{}\n", &row[..2], &row[2..4], &row[4..])).collect();
    let text = answer("solve sudoku", &barred);
    grid.assert_solved_by(&values(&answer("solve sudoku --format jsonl", &text))[0]);
}

#[test]
fn faults_are_named_with_their_line() {
    let (dots, row) = (".".repeat(80), ".........\n");
    let faults = [
        ("12..\n...\n....\n....\n".into(), ":2: this row has 3 cells"),
        ("12..\n..5.\n....\n....\n".into(), ":2: r2c3 is `5`"),
        ("12..\n....\n.ab.\n....\n".into(), ":3: r3c2 is `A`"),
        (format!("# note\n{dots}\n"), ":2: this line has 80 cells"),
        (format!("{dots},{}\n", "123456789".repeat(9)), ":1: this line has 80 cells"),
        (format!("{dots}@\n"), ":1: r9c9 is `@`"),
        (format!("{dots}0\n"), "could be a blank or a value"),
        (format!("{dots}1 {dots}2\n"), "several puzzles"),
        (row.repeat(8), ":1: this grid ends after 8 row(s)"),
        (format!("{}\n{}", row.repeat(8), row.repeat(9)), ":1: this grid ends after 8 row(s)"),
        (row.repeat(10), ":1: this grid has 10 rows"),
        (".......\n".repeat(7), ":1: this row has 7 cells"),
        ("1..2............\n".repeat(16), "sixteen 4 by 4 puzzles"),
        ("Hello there\n".into(), ":1: no puzzle follows"),
        ("[[1, 2\n".into(), "never closed"),
    ];
    for (input, cause) in faults {
        let run = run("solve sudoku", &input);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{input}");
        assert!(run.err.contains(cause), "{input}: {}", run.err);
    }
}

#[test]
fn a_picture_marks_the_clash() {
    let picture = run("check sudoku --format svg", "1..1..........2.\n").out;
    assert!(picture.contains("2 clues clash"));
    let fills = |color: &str| picture.matches(&format!("fill=\"{color}\"")).count();
    assert_eq!(fills("#cf2e2e"), 2);
}
