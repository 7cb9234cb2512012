//! Nonograms, against a checker that only counts runs.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, from_str, from_value};

use super::pictures::texts;
use super::{answer, run};

const FLAG: &str =
    "title \"Flag\"\nwidth 4\nheight 4\n\nrows\n4\n1,2\n0\n1\n\ncolumns\n2,1\n1\n2\n2\n";
const FLAG_SOLVED: &str = "[\"####\",\"#.##\",\"....\",\"#...\"]\n";

/// The clues of the rows, and then of the columns.
type Clues = Vec<Vec<usize>>;

fn clues_of(rows: &[String]) -> Clues {
    let column = |at| rows.iter().map(|row| &row[at..=at]).collect::<String>();
    let lines = rows.iter().cloned().chain((0..rows[0].len()).map(column));
    let runs = |line: String| line.split('.').map(str::len).filter(|&n| n > 0).collect();
    lines.map(runs).collect()
}

fn grid(height: usize, width: usize, mut is_filled: impl FnMut(usize) -> bool) -> Vec<String> {
    let mut cells = (0..).map(|at| if is_filled(at) { '#' } else { '.' });
    (0..height).map(|_| cells.by_ref().take(width).collect()).collect()
}

fn file(clues: &Clues, height: usize) -> String {
    let line = |runs: &Vec<usize>| match &runs[..] {
        [] => "0\n".to_owned(),
        _ => format!("{runs:?}\n").replace(['[', ']'], ""),
    };
    let [rows, columns] =
        [&clues[..height], &clues[height..]].map(|part| String::from_iter(part.iter().map(line)));
    format!("rows\n{rows}columns\n{columns}")
}

#[test]
fn solutions_show_their_clues() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (height, width) in [(1, 1), (1, 9), (7, 1), (10, 15), (20, 20), (4, 90)] {
        let clues = clues_of(&grid(height, width, |_| rng.random_bool(0.7)));
        let out = answer("solve nonogram --format jsonl", &file(&clues, height));
        assert_eq!(clues_of(&from_str::<Vec<String>>(&out).unwrap()), clues);
    }
}

#[test]
fn count_check_and_repair_agree_with_brute_force() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let all: Vec<_> =
        (0..1 << 12).map(|bits| clues_of(&grid(3, 4, |at| bits >> at & 1 == 1))).collect();
    let mut spoilt = |index: usize| {
        let mut clues = all[rng.random_range(0..all.len())].clone();
        for _ in 0..index % 3 {
            let line = rng.random_range(0..7);
            clues[line].clone_from(&all[rng.random_range(0..all.len())][line]);
        }
        clues
    };
    let puzzles: Vec<_> = (0..90).map(&mut spoilt).collect();
    let input: String = puzzles.iter().map(|clues| file(clues, 3)).collect();
    let [counts, checks, repairs] = ["count", "check", "repair"].map(|verb| {
        let out = run(&format!("{verb} nonogram --format jsonl"), &input).out;
        Vec::from_iter(out.lines().map(|line| from_str::<Value>(line).unwrap()))
    });
    let names = ["row 1", "row 2", "row 3", "column 1", "column 2", "column 3", "column 4"];
    for (at, clues) in puzzles.iter().enumerate() {
        let count = all.iter().filter(|other| *other == clues).count();
        assert_eq!(counts[at], count);
        assert_eq!(checks[at]["status"], ["none", "unique", "several"][count.min(2)]);
        if let Some(clash) = checks[at]["clash"].as_array() {
            let holds_without = |skipped: &Value| {
                let is_kept =
                    |&line: &usize| skipped != names[line] && clash.contains(&names[line].into());
                all.iter()
                    .any(|other| (0..7).filter(is_kept).all(|line| other[line] == clues[line]))
            };
            assert!(!holds_without(&Value::Null) && clash.iter().all(holds_without));
        }
        let distance = |other: &Clues| (0..7).filter(|&line| other[line] != clues[line]).count();
        let fewest = all.iter().map(distance).min().unwrap();
        let rows: Vec<String> = from_value(repairs[at]["solutions"][0].clone()).unwrap();
        assert_eq!(distance(&clues_of(&rows)), fewest);
        assert_eq!(repairs[at]["changes"].as_array().unwrap().len(), fewest);
    }
}

#[test]
fn files_read_alike_however_they_are_written() {
    for text in [
        FLAG.into(),
        format!("\u{feff}{}", FLAG.trim_end().replace('\n', " \r\n")),
        FLAG.replace(',', ", ").replace("\n0\n", "\n\n"),
        FLAG.replace(',', " ").replace('\n', "\n\n"),
        FLAG.to_uppercase().replace("ROWS", "# Left\nRows:"),
        format!("by \"É\"\n{FLAG}goal \"0000000000000000\"\n"),
        "columns\n2,1\n1\n2\n2\nrows\n4\n1,2\n0\n1\nwidth 4\nheight 4".into(),
    ] {
        assert_eq!(answer("solve nonogram --format jsonl", &text), FLAG_SOLVED, "{text}");
    }
    let last_is_blank = "width 1\nheight 2\nrows\n1\n\ncolumns\n1\n";
    assert_eq!(answer("solve nonogram", last_is_blank), "#\n.\n");
}

#[test]
fn faults_are_named_with_their_line() {
    for (old, new, message) in [
        ("1,2", "2,2", ":7: this clue needs 5 cells, but a row has 4"),
        ("2,1", "5", ":12: this clue needs 5 cells, but a column has 4"),
        ("1,2", "99999999999999999999999", ":7: this clue needs over"),
        ("1,2", "1a,2b", ":7: this is a colour puzzle"),
        ("width", "color a #ff0000\nwidth", ":2: this is a colour puzzle"),
        ("1,2", "1,-2", ":7: expected the length of a run, not `-2`"),
        ("1,2", "1,0", ":7: `0` stands alone"),
        ("1,2", "1,\"", ":7: a quote is not closed"),
        ("1,2\n", "", ":5: `rows` has 3 clue(s), but the height is 4"),
        ("1,2\n", "1\n1\n", ":5: `rows` has 5 clue(s)"),
        ("width 4", "width 1000000000", ":2: the width must be from 1 to 500"),
        ("width 4", "height 4", ":3: this puzzle already has `height`"),
        ("rows\n", "", ":5: expected a keyword"),
        ("columns\n2,1\n1\n2\n2\n", "", ":1: this puzzle has no `columns`"),
    ] {
        let run = run("solve nonogram", &FLAG.replace(old, new));
        assert!(run.status == 2 && run.err.contains(message), "{new}: {}", run.err);
    }
}

#[test]
fn unequal_totals_are_answered_without_a_search() {
    let mut clues = vec![vec![1]; 80];
    clues[0] = vec![];
    assert_eq!(answer("solve nonogram --format jsonl", &file(&clues, 40)), "null\n");
}

#[test]
fn drawings_show_clues_and_differences() {
    let shown = texts(&answer("solve nonogram --format svg", FLAG)).join(" ");
    assert_eq!(shown, "Flag 4 2 1 0 1 1 2 1 2 2");
    let several = run("check nonogram", "rows\n1\n1\ncolumns\n1\n1\n0\n");
    assert!(several.status == 1 && several.out.ends_with("??.\n??.\n"));
}
