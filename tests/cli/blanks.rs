//! `hint` and `generate` for the built-in puzzles, against plain backtracking.

use std::collections::{BTreeSet, HashSet};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{answer, assert_refused, records, run};

/// A puzzle is a list of numbers from 1, with 0 for a blank. Its `cells` are rows for queens.
#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    size: usize,
}

const SUDOKU: Kind = Kind { name: "sudoku", size: 4 };
const QUEENS: Kind = Kind { name: "queens", size: 7 };
const MAGIC: Kind = Kind { name: "magic-square", size: 3 };

impl Kind {
    /// Whether the value at `at` fits the others, under the named rules or else all.
    fn fits(self, cells: &[usize], at: usize, rules: Option<&[&str]>) -> bool {
        let n = self.size;
        let holds = |name: &str| rules.is_none_or(|rules| rules.contains(&name));
        let mut others = (0..cells.len()).filter(|&it| it != at && cells[it] > 0);
        if self.name == "queens" {
            return others.all(|it| ![0, it.abs_diff(at)].contains(&cells[it].abs_diff(cells[at])));
        }
        let mut twins = others.filter(|&it| cells[it] == cells[at]);
        let side = n.isqrt();
        let units = |at: usize| [at / n, at % n, at / n / side * side + at % n / side];
        let is_ruled = |kind: usize| {
            rules.is_none()
                || holds(&format!("{} {}", ["row", "column", "box"][kind], units(at)[kind] + 1))
        };
        if self.name == "sudoku" {
            return twins.all(|it| (0..3).all(|k| units(it)[k] != units(at)[k] || !is_ruled(k)));
        }
        let is_magic = |first: usize, step: usize| {
            let line = (0..n).map(|it| cells[first + it * step]);
            line.clone().any(|it| it == 0) || 2 * line.sum::<usize>() == n * (n * n + 1)
        };
        twins.next().is_none()
            && (is_magic(at / n * n, 1) || !is_ruled(0))
            && (is_magic(at % n, n) || !is_ruled(1))
            && (is_magic(0, n + 1) || !holds("the falling diagonal"))
            && (is_magic(n - 1, n - 1) || !holds("the rising diagonal"))
    }

    fn values(self) -> std::ops::RangeInclusive<usize> {
        1..=self.size.pow(if self.name == "magic-square" { 2 } else { 1 })
    }

    /// At most `most` solutions, in which the value at `barred.0` is not `barred.1`.
    fn solutions(
        self,
        cells: &[usize],
        rules: Option<&[&str]>,
        barred: (usize, usize),
        most: usize,
    ) -> Vec<Vec<usize>> {
        if (0..cells.len()).any(|at| cells[at] > 0 && !self.fits(cells, at, rules)) {
            return Vec::new();
        }
        let (mut open, mut found) = (vec![cells.to_vec()], Vec::new());
        while let Some(mut cells) = open.pop().filter(|_| found.len() < most) {
            let blanks: Vec<_> = (0..cells.len()).filter(|&at| cells[at] == 0).collect();
            let mut choices = |at: usize| {
                let fits = |&value: &usize| {
                    cells[at] = value;
                    (at, value) != barred && self.fits(&cells, at, rules)
                };
                let values: Vec<_> = self.values().filter(fits).collect();
                cells[at] = 0;
                (at, values)
            };
            match blanks.into_iter().map(&mut choices).min_by_key(|it| it.1.len()) {
                None => found.push(cells),
                Some((at, values)) => open.extend(values.into_iter().map(|value| {
                    cells[at] = value;
                    cells.clone()
                })),
            }
        }
        found
    }

    fn read(self, grid: &Value) -> Vec<usize> {
        let row = |row: &Value| match row {
            Value::String(row) => vec![row.find('Q').map_or(0, |column| column + 1)],
            _ => {
                row.as_array().unwrap().iter().map(|it| it.as_u64().unwrap_or(0) as usize).collect()
            }
        };
        grid.as_array().unwrap().iter().flat_map(row).collect()
    }

    fn write(self, cells: &[usize]) -> String {
        let row = |&queen: &usize| {
            String::from_iter(self.values().map(|it| if it == queen { 'Q' } else { '.' }))
        };
        match self.name {
            "queens" => format!("{}\n", Value::from_iter(cells.iter().map(row))),
            _ => format!("{}\n", Value::from_iter(cells.chunks(self.size))),
        }
    }

    /// The position of `r2c3`, or of the queen of `row 2`.
    fn position(self, name: &str) -> usize {
        let numbers = name.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<usize>);
        numbers.fold(0, |at, number| at * self.size + number - 1)
    }

    /// Asserts that these rules and given values leave no solution, and that each is needed.
    fn assert_minimal(self, puzzle: &[usize], reason: &Value, barred: (usize, usize)) {
        let reason: Vec<_> = reason.as_array().unwrap().iter().flat_map(Value::as_str).collect();
        for left_out in 0..=reason.len() {
            let mut kept = reason.clone();
            kept.retain(|it| Some(it) != reason.get(left_out));
            let mut cells = vec![0; puzzle.len()];
            for (name, value) in kept.iter().filter_map(|it| it.split_once(" = ")) {
                let at = self.position(name);
                assert_eq!(puzzle[at].to_string(), value);
                cells[at] = puzzle[at];
            }
            let found = self.solutions(&cells, Some(&kept), barred, 1);
            assert_eq!(found.is_empty(), left_out == reason.len(), "{puzzle:?} {reason:?}");
        }
    }
}

#[test]
fn generated_puzzles_are_different_unique_and_minimal() {
    for (kind, count) in [(SUDOKU, 40), (QUEENS, 3), (MAGIC, 20)] {
        let command = format!("generate {} {} --count {count}", kind.name, kind.size);
        let made = records(&command, "");
        assert_eq!(
            HashSet::<_>::from_iter(made.iter().map(|it| it["givens"].to_string())).len(),
            count
        );
        for record in &made {
            let givens = kind.read(&record["givens"]);
            assert_eq!(kind.solutions(&givens, None, (0, 0), 2), [kind.read(&record["solution"])]);
            assert_eq!(record["minimal"], true);
            for at in (0..givens.len()).filter(|&at| givens[at] > 0) {
                let mut fewer = givens.clone();
                fewer[at] = 0;
                assert_eq!(kind.solutions(&fewer, None, (at, givens[at]), 1).len(), 1, "{record}");
            }
        }
    }
}

#[test]
fn generated_puzzles_follow_the_seed_and_read_back() {
    for Kind { name, size } in [SUDOKU, Kind { size: 6, ..QUEENS }, MAGIC] {
        let command = format!("generate {name} {size} --count 3");
        let made = records(&format!("{command} --threads 1"), "");
        assert_eq!(records(&format!("{command} --threads 3"), ""), made);
        assert_ne!(records(&format!("{command} --seed 1"), ""), made);
        let solutions: Vec<_> = made.iter().map(|it| it["solution"].clone()).collect();
        for format in
            ["text", "json", "jsonl"].into_iter().chain((name == "sudoku").then_some("line"))
        {
            let printed = answer(&format!("{command} --format {format}"), "");
            assert_eq!(records(&format!("solve {name} --all"), &printed), solutions, "{printed}");
            assert!(
                records(&format!("hint {name}"), &printed).iter().all(|it| it["status"] == "hint")
            );
            let checked = run(&format!("check {name}"), &printed).out;
            let status = if name == "queens" { "# completable" } else { "# unique" };
            assert_eq!(checked.matches(status).count(), 3);
        }
    }
}

#[test]
fn generate_keeps_clues_and_says_what_it_cannot_make() {
    let made = records("generate sudoku 12.............. --count 5", "");
    assert!(made.iter().all(|it| SUDOKU.read(&it["givens"]).starts_with(&[1, 2])));
    // Any one queen of the two solutions settles the rest.
    let few = run("generate queens 4 --count 9", "");
    assert_eq!(few.out.matches('Q').count(), 8);
    assert!(few.err.contains("only 8 different puzzles, not 9"), "{}", few.err);
    assert_eq!(records("generate queens 3", ""), [json!({"status": "none"})]);
    assert_refused("generate nonogram", "", "follow from a picture");

    let stopped = run("generate sudoku 25 --time-limit 300ms --format jsonl", "");
    let record: Value = stopped.out.parse().unwrap();
    assert!(stopped.status == 3 && (record["status"] == "unknown" || record["minimal"] == false));
}

#[test]
fn hints_are_forced_and_each_reason_is_needed() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for kind in [SUDOKU, QUEENS, MAGIC] {
        let length = kind.size.pow(if kind.name == "queens" { 1 } else { 2 });
        let all = kind.solutions(&vec![0; length], None, (0, 0), usize::MAX);
        let draft = |round: u32| {
            let mut cells = all[random.random_range(0..all.len())].clone();
            if round % 7 == 3 {
                cells[random.random_range(0..length)] = random.random_range(kind.values());
            }
            cells.iter().map(|&it| it * usize::from(random.random_ratio(round % 6, 5))).collect()
        };
        let mut drafts: Vec<Vec<usize>> = (0..42).map(draft).collect();
        drafts.push((0..length).map(|at| all[0][at] * usize::from(at == length / 2)).collect());
        let input: String = drafts.iter().map(|it| kind.write(it)).collect();
        let mut statuses = BTreeSet::new();
        for (draft, hint) in drafts.iter().zip(records(&format!("hint {}", kind.name), &input)) {
            let left = kind.solutions(draft, None, (0, 0), usize::MAX);
            let is_forced =
                |at: usize| draft[at] == 0 && left.iter().all(|it| it[at] == left[0][at]);
            let status = if left.is_empty() {
                kind.assert_minimal(draft, &hint["clash"], (0, 0));
                "none"
            } else if (0..length).any(is_forced) {
                let at = kind.position(hint["variable"].as_str().unwrap());
                assert!(is_forced(at) && hint["value"] == left[0][at], "{hint}");
                kind.assert_minimal(draft, &hint["because"], (at, left[0][at]));
                "hint"
            } else if draft.contains(&0) {
                "open"
            } else {
                "finished"
            };
            assert_eq!(hint["status"], status, "{draft:?}");
            statuses.insert(status);
        }
        assert_eq!(statuses.len(), 4, "{}", kind.name);
    }
}

#[test]
fn a_nonograms_hints_lead_to_its_picture() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("flag.non");
    std::fs::write(&file, "rows\n3\n1,1\n0\ncolumns\n2\n1\n2\n").unwrap();
    let command = format!("hint nonogram {} --answer -", file.display());
    let mut draft = "???\n???\n???\n".to_owned();
    for blanks in (0..9).rev() {
        draft = answer(&command, &draft);
        assert!(draft.starts_with("# hint: ") && draft.matches('?').count() == blanks, "{draft}");
    }
    assert!(draft.ends_with("\n###\n#.#\n...\n"), "{draft}");
    assert_eq!(records(&command, &draft)[0]["status"], "finished");
    let clash = &records(&command, "???\n???\n?#?\n")[0]["clash"];
    assert_eq!(*clash, json!(["r3c2 = #", "row 3"]));
}

#[test]
fn pictures_show_the_hint() {
    for (command, input, shown) in [
        ("hint sudoku", "123.............", "r1c4 is 4"),
        ("hint queens", ".Q..\n....\n....\n....\n", "the queen of row"),
        ("hint nonogram", "rows\n0\ncolumns\n0\n", "×"),
        ("generate sudoku 4 --count 2", "", "each is needed"),
        ("generate queens 4", "", "1 given"),
    ] {
        let picture = answer(&format!("{command} --format svg"), input);
        assert!(
            roxmltree::Document::parse(&picture).is_ok() && picture.contains(shown),
            "{command}"
        );
    }
}

#[test]
fn repair_says_when_a_sudoku_has_several_solutions() {
    for puzzle in ["1234341221434321", "123434122.4.4.2.", "1..............."] {
        let cells: Vec<_> =
            puzzle.chars().map(|it| it.to_digit(10).unwrap_or(0) as usize).collect();
        let has_several = SUDOKU.solutions(&cells, None, (0, 0), 2).len() > 1;
        let record = &records("repair sudoku", puzzle)[0];
        assert_eq!(record["status"], "valid");
        assert_eq!(record["several"] == true, has_several);
        assert_eq!(answer("repair sudoku", puzzle).contains("several solutions"), has_several);
    }
}

#[test]
fn partly_filled_magic_squares_are_read_or_refused() {
    for text in ["2 7 .\n. . .\n_ 0 ?\n", "2,7,\r\n,,\r\n,,\r\n", "2\t7\t\n\t\t\n\t\t\n"] {
        assert_eq!(answer("solve magic-square --all", text), "2 7 6\n9 5 1\n4 3 8\n");
    }
    assert_refused("solve magic-square", "2 7 .\n. .\n", ":2: this row has 2 cells");
    assert_refused("solve magic-square", "2 7 .\n", ":1: this square is 3 wide, but ends");
    assert_refused("solve magic-square", "2 7 10\n", "from 1 to 9");
}
