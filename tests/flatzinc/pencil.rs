//! Pencil puzzles as MiniZinc models: `--on`, `--clues`, and solving paths.

use serde_json::{Value, json};

use crate::{FERZ, Folder};

#[path = "../cli/singles.rs"]
mod singles;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/pencil");

fn record(folder: &Folder, arguments: &str) -> Value {
    let run = folder.run(FERZ, &format!("{arguments} --format json"));
    run.out.parse().unwrap_or_else(|_| panic!("{arguments}: {run:?}"))
}

/// The number of 3 by 3 Kakuros with these sums, up to two.
fn count_kakuros(across: &[Value], down: &[Value], digits: &mut Vec<i64>) -> usize {
    let at = digits.len();
    let fits = |line: Vec<i64>, sum: &Value| {
        let (last, earlier) = line.split_last().unwrap();
        !earlier.contains(last)
            && (line.len() < 3 || sum.is_null() || *sum == line.iter().sum::<i64>())
    };
    let mut count = usize::from(at == 9);
    for digit in (1..=9).filter(|_| at < 9) {
        digits.push(digit);
        let column = digits[at % 3..].iter().step_by(3).copied().collect();
        if count < 2
            && fits(digits[at / 3 * 3..].to_vec(), &across[at / 3])
            && fits(column, &down[at % 3])
        {
            count += count_kakuros(across, down, digits);
        }
        digits.pop();
    }
    count.min(2)
}

#[test]
#[ignore = "needs minizinc"]
fn a_kakuro_is_given_only_sums_and_needs_each() {
    let model = std::fs::read_to_string(format!("{MODELS}/kakuro-blank.mzn")).unwrap();
    let marked = model
        .replace("across;", "across :: add_to_output;")
        .replace("down;", "down :: add_to_output;");
    let folder = Folder::with(&[("plain.mzn", &model), ("marked.mzn", &marked)]);
    for name in ["plain.mzn", "marked.mzn"] {
        let puzzle = record(&folder, &format!("generate {name} --clues across,down"));
        let givens = puzzle["givens"].as_object().unwrap();
        assert_eq!((Vec::from_iter(givens.keys()).len(), &puzzle["on"]), (2, &json!(["x"])));
        let sums = ["across", "down"].map(|name| givens[name].as_array().unwrap().clone()).concat();
        let count = |sums: &[Value]| count_kakuros(&sums[..3], &sums[3..], &mut Vec::new());
        assert_eq!(count(&sums), 1, "{puzzle}");
        for at in (0..6).filter(|&at| !sums[at].is_null()) {
            let mut fewer = sums.clone();
            fewer[at] = Value::Null;
            assert_eq!(count(&fewer), 2, "{puzzle}");
        }
    }
    // Many grids have these sums.
    folder.write("sums.dzn", "across = [15, 15, 15]; down = [15, 15, 15];");
    let verdict = folder.run(FERZ, "check marked.mzn sums.dzn").answer();
    assert!(
        verdict.starts_with("# unique: this model has exactly one solution (on across and down)\n"),
        "{verdict}"
    );
    assert_eq!(record(&folder, "check marked.mzn sums.dzn --on x")["status"], "several");
}

#[test]
#[ignore = "needs minizinc"]
fn a_generated_slitherlink_is_unique_and_its_path_draws_the_loop() {
    let (folder, model) =
        (Folder::with(&[]), format!("{MODELS}/slitherlink-blank.mzn -D rows=4 -D columns=5"));
    for options in ["", "--symmetric --grade 3"] {
        let puzzle =
            record(&folder, &format!("generate {model} --clues clue --on across,down {options}"));
        let rows = puzzle["givens"]["clue"].as_array().unwrap().iter();
        let clue = rows.map(|row| {
            Vec::from_iter(row.as_array().unwrap().iter().map(|clue| clue.as_i64().unwrap_or(-1)))
        });
        folder.write(
            "p.json",
            json!({"rows": 4, "columns": 5, "clue": Vec::from_iter(clue)}).to_string(),
        );
        let given = format!("{MODELS}/slitherlink.mzn p.json");
        assert_eq!(folder.run(FERZ, &format!("count {given}")).answer(), "1\n");

        let path = record(&folder, &format!("hint {given} --all"));
        assert_eq!(
            (&path["status"], path["steps"].as_array().unwrap().len()),
            (&json!("finished"), 49)
        );
        assert!(options.is_empty() || path["grade"] == 3, "{path}");
        for step in path["steps"].as_array().unwrap() {
            let name: Vec<_> = step["variable"].as_str().unwrap().split(['[', ',', ']']).collect();
            let [row, column] = [1, 2].map(|at| name[at].parse::<usize>().unwrap() - 1);
            assert_eq!(step["value"], puzzle["solution"][name[0]][row][column]);
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn helpers_are_neither_compared_nor_handed_out() {
    let model = "var 1..2: x; var opt 1..2: y; var 1..3: helper; constraint helper >= x;";
    let folder = Folder::with(&[("m.mzn", model), ("x.dzn", "x = 2;")]);
    let answer = |arguments: &str| folder.run(FERZ, arguments).answer();
    assert_eq!(
        ["", "--on x", "--on x,y"].map(|on| answer(&format!("count m.mzn {on}"))),
        ["15\n", "2\n", "6\n"]
    );
    assert_eq!(answer("solve m.mzn --all --on y --format jsonl").lines().count(), 3);
    assert_eq!(record(&folder, "check m.mzn x.dzn --on x")["status"], "unique");
    assert_eq!(record(&folder, "check m.mzn --answer x.dzn --on x")["status"], "valid");
    assert_eq!(record(&folder, "generate m.mzn --on x")["givens"].as_object().unwrap().len(), 1);
    // No value of the helper fixes `y`.
    let barren = answer("generate m.mzn --clues helper --on y");
    assert_eq!(barren, "% none: each solution shares all its clues with another (on y)\n");
    for arguments in ["count m.mzn --on z", "check m.mzn --on x,z", "generate m.mzn --clues z"] {
        let run = folder.run(FERZ, arguments);
        assert!(run.status == 2 && run.err.contains("`z` is no variable"), "{arguments}: {run:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_sudoku_model_has_grade_1_exactly_when_singles_solve_it() {
    let lines = "forall(i in 1..9)(all_different(x[i, ..]) /\\ all_different(x[.., i]))";
    let boxes = "forall(a, b in 0..2)(all_different([x[3 * a + i, 3 * b + j] | i, j in 1..3]))";
    let head = "include \"all_different.mzn\"; array[1..9, 1..9] of var 1..9: x;";
    let folder = Folder::with(&[
        ("unnamed.mzn", &format!("{head} constraint {lines} /\\ {boxes};")),
        ("named.mzn", &format!("{head} constraint :: \"lines\" {lines}; constraint {boxes};")),
    ]);
    for grade in [1, 2, 3] {
        let givens = &record(&folder, &format!("generate sudoku 9 --grade {grade}"))["givens"];
        let cells: Vec<u64> =
            (0..81).map(|at| givens[at / 9][at % 9].as_u64().unwrap_or(0)).collect();
        assert_eq!(singles::are_enough(cells.clone()), grade == 1);
        let rows = cells
            .chunks(9)
            .map(|row| Vec::from_iter(row.iter().map(|&cell| (cell > 0).then_some(cell))));
        folder.write("a.json", json!({"x": Vec::from_iter(rows)}).to_string());
        for model in ["unnamed.mzn", "named.mzn"] {
            assert_eq!(
                record(&folder, &format!("hint {model} --answer a.json --all"))["grade"],
                grade,
                "{model}"
            );
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn connectivity_is_blamed() {
    let folder = Folder::with(&[("p.dzn", "rows = 1; columns = 4; clue = [|4, -1, -1, 4|];")]);
    let verdict = record(&folder, &format!("check {MODELS}/slitherlink.mzn p.dzn"));
    let clash = verdict["clash"].as_array().unwrap();
    assert!(verdict["minimal"] == true && clash.contains(&json!("one loop")), "{verdict}");
}

#[test]
#[ignore = "needs minizinc"]
fn a_last_place_names_the_value_that_its_rule_sees() {
    for (name, term, sentence) in [
        (":: \"differ\"", "b + 1", "b is 2, the only way to have 3 in differ"),
        (":: \"differ\"", "3 - b", "b is 0, the only way to have 3 in differ"),
        ("", "b + 1", "b is 2, the only way to have 3 among values that must differ"),
    ] {
        let model = format!(
            "include \"all_different.mzn\"; var 1..3: a; var 0..2: b; var 1..3: c;
            constraint {name} all_different([a, {term}, c]); constraint :: \"small\" a != 3 /\\ c != 3;"
        );
        let text = Folder::with(&[("m.mzn", &model)]).run(FERZ, "hint m.mzn --all").answer();
        assert!(text.contains(&format!("\n# level 1: {sentence}\n")), "{text}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_finished_path_shows_what_flattening_has_fixed() {
    let model = "include \"all_different.mzn\"; array[1..3] of var 1..3: x;
        constraint all_different(x); constraint x[1] < 2; constraint :: \"order\" x[2] < x[3];";
    let folder = Folder::with(&[("m.mzn", model)]);
    assert_eq!(record(&folder, "hint m.mzn --all")["solutions"], json!([{"x": [1, 2, 3]}]));
    let text = folder.run(FERZ, "hint m.mzn --all").answer();
    assert!(text.ends_with("\nx = [1, 2, 3];\n----------\n"), "{text}");
}

const PIGEONS: &str = "array[1..20] of var 1..19: x; var 0..400: s; constraint s = sum(x);
    constraint forall(i, j in 1..20 where i < j)(x[i] != x[j]);";

#[test]
#[ignore = "needs minizinc"]
fn a_path_that_is_stopped_early_has_no_steps_and_no_grade() {
    let folder = Folder::with(&[("m.mzn", PIGEONS)]);
    for limit in ["1ms", "1s"] {
        let path = record(&folder, &format!("hint m.mzn --all --time-limit {limit}"));
        assert_eq!(path, json!({"status": "unknown", "grade": null, "steps": []}));
    }
}

#[test]
#[ignore = "needs minizinc"]
fn shared_clues_are_blamed_only_once_a_solution_is_found() {
    let loose = "array[1..30] of var 1..9: x; var 0..999999: s; constraint s = sum(i in 2..30)(i * i * i * x[i]);";
    for (model, is_blamed) in [(PIGEONS, false), (loose, true)] {
        let folder = Folder::with(&[("m.mzn", model)]);
        let run = folder.run(FERZ, "generate m.mzn --clues s --time-limit 2s");
        assert_eq!(
            (run.status, run.err.contains("shares all its clues")),
            (3, is_blamed),
            "{run:?}"
        );
    }
}
