//! `hint --all`, and `generate` by grade and by symmetry, on the built-in puzzles.

use serde_json::Value;

use crate::{answer, assert_refused, records, run, singles};

fn cells(grid: &Value) -> Vec<u64> {
    let rows = grid.as_array().unwrap().iter();
    rows.flat_map(|row| row.as_array().unwrap()).map(|cell| cell.as_u64().unwrap_or(0)).collect()
}

fn line(cells: &[u64]) -> String {
    cells.iter().map(u64::to_string).collect::<String>() + "\n"
}

#[test]
fn a_sudoku_has_grade_1_exactly_when_singles_solve_it() {
    let puzzles = records("generate sudoku 9 --count 16", "");
    let text: String = puzzles.iter().map(|puzzle| line(&cells(&puzzle["givens"]))).collect();
    let mut easy = 0;
    for (puzzle, path) in puzzles.iter().zip(records("hint sudoku --all", &text)) {
        let (mut grid, steps) = (cells(&puzzle["givens"]), path["steps"].as_array().unwrap());
        assert_eq!(path["grade"] == 1, singles::are_enough(grid.clone()), "{}", line(&grid));
        assert_eq!(
            path["grade"].as_u64(),
            steps.iter().filter_map(|step| step["level"].as_u64()).max()
        );
        easy += usize::from(path["grade"] == 1);
        let place = |name: &str| {
            9 * usize::from(name.as_bytes()[1] - b'1') + usize::from(name.as_bytes()[3] - b'1')
        };
        for step in steps {
            let because = step["because"].as_array().unwrap().iter();
            for (name, value) in because.filter_map(|cited| cited.as_str()?.split_once(" = ")) {
                assert_eq!(grid[place(name)].to_string(), value, "only earlier values are cited");
            }
            grid[place(step["variable"].as_str().unwrap())] = step["value"].as_u64().unwrap();
        }
        assert_eq!((grid, &path["status"]), (cells(&puzzle["solution"]), &"finished".into()));
    }
    assert!((2..15).contains(&easy), "{easy}");
}

#[test]
fn easy_steps_read_as_a_person_would_say_them() {
    let text = answer("hint sudoku --all", "1...\n..1.\n.1..\n....\n");
    assert!(
        text.starts_with(
            "# open: grade 1, in 1 step; then each blank can take more than one value\n"
        ),
        "{text}"
    );
    assert!(text.contains("\n# level 1: r4c4 is 1, the only place for 1 in "), "{text}");
    let text = answer("hint sudoku --all", "123.\n....\n....\n....\n");
    assert!(text.contains("\n# level 1: r1c4 is 4, the only value left by row 1\n"), "{text}");
    let text = answer("hint sudoku --all", "1..4.4...1..2...\n");
    let grid = text.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(grid.flat_map(str::chars).filter(char::is_ascii_digit).count(), 16, "{text}");
    assert_eq!(records("hint sudoku --all", "11..\n....\n....\n....\n")[0]["status"], "none");
}

#[test]
fn generated_sudokus_have_the_grade_that_is_asked_for() {
    for grade in 1..=3 {
        let puzzle = &records(&format!("generate sudoku 9 --grade {grade}"), "")[0];
        let path = &records("hint sudoku --all", &line(&cells(&puzzle["givens"])))[0];
        assert_eq!((&path["grade"], &path["status"]), (&grade.into(), &"finished".into()));
        assert_eq!((&puzzle["grade"], &puzzle["minimal"]), (&grade.into(), &true.into()));
    }
    let hopeless = run("generate sudoku 4 --grade 4 --format line", "");
    assert_eq!((hopeless.status, &*hopeless.out), (3, ""));
    assert!(hopeless.err.contains("no new puzzle of grade 4"), "{}", hopeless.err);
    assert_refused("generate sudoku 9 --grade 5", "", "--grade");
}

#[test]
fn symmetric_givens_are_needed_in_pairs() {
    let kept = format!("7{}\n", "0".repeat(80));
    for input in [&"0".repeat(81), &kept] {
        let givens = cells(&records("generate sudoku --symmetric", input)[0]["givens"]);
        assert!((0..81).all(|cell| (givens[cell] == 0) == (givens[80 - cell] == 0)), "{givens:?}");
        let mut text = line(&givens);
        for cell in (1..=40).filter(|&cell| givens[cell] != 0) {
            let mut fewer = givens.clone();
            (fewer[cell], fewer[80 - cell]) = (0, 0);
            text += &line(&fewer);
        }
        let counts = answer("count sudoku --limit 2", &text);
        assert_eq!(counts, format!("1\n{}", "at least 2\n".repeat(text.lines().count() - 1)));
    }
    assert_refused("generate queens 8 --symmetric", "", "an array of two dimensions");
}

#[test]
fn givens_for_symmetry_are_not_called_needed() {
    let full = "123434122143....\n";
    let text = answer("generate sudoku --symmetric", full);
    assert!(text.starts_with("# one solution from 12 givens and 4 for symmetry\n"), "{text}");
    assert_eq!(records("generate sudoku --symmetric", full)[0]["minimal"], false);

    let (sparse, mut verdicts) = ("1...............\n", Vec::new());
    let text = answer("generate sudoku --symmetric", sparse);
    assert!(text.starts_with("# one solution from 1 given, 1 for symmetry and "), "{text}");
    assert!(text.contains(" more; each pair of the last is needed\n"), "{text}");
    for puzzle in records("generate sudoku --symmetric --count 40", sparse) {
        let mut fewer = cells(&puzzle["givens"]);
        fewer[15] = 0;
        let is_needed = answer("count sudoku", &line(&fewer)) != "1\n";
        assert_eq!(puzzle["minimal"], is_needed, "{puzzle}");
        verdicts.push(is_needed);
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn an_unknown_name_is_named() {
    assert_refused(
        "check sudoku 4 --on grud",
        "",
        "--on: `grud` is no variable of the model, which has grid",
    );
    assert_refused("generate sudoku 4 --clues sums", "", "--clues: `sums`");
    assert_refused("count sudoku 4 --on grid --shard 1/2", "", "takes no --on");
}
