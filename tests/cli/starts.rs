//! `solve --start` on the built-in problems.

use std::fs;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{Run, answer, assert_refused, command};

const SHOP: &str = "3 3\n0 3 1 2 2 2\n0 2 2 1 1 4\n1 4 2 3 0 1\n";
const NONOGRAM: &str = "title \"Two ways\"\nwidth 2\nheight 2\nrows\n1\n1\ncolumns\n1\n1\n";

fn started(arguments: &str, input: &str, start: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plan"), start).unwrap();
    let mut command =
        assert_cmd::Command::from_std(command(&format!("solve {arguments} --start plan")));
    command.current_dir(&folder).write_stdin(input).output().unwrap().into()
}

#[test]
fn a_solution_in_any_format_is_found_again() {
    for (problem, input, own) in [
        ("queens", "6\n8\n", "columns"),
        ("sudoku", "1... .... .... ....\n", "line"),
        ("nonogram", NONOGRAM, "text"),
        ("magic-square", "3\n2\n4\n", "text"),
        ("cryptarithm", "A + B = C\nAB + C = DE\n", "text"),
        ("coloring --colors 3", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n", "text"),
    ] {
        let input = input.replace("... ", "...");
        let other = format!("solve {problem} --var-order input --value-order max");
        let expected = answer(&other, &input);
        assert!(
            problem.starts_with("coloring")
                || expected != answer(&format!("solve {problem}"), &input)
        );
        for format in ["text", "json", "jsonl", own] {
            let run =
                started(problem, &input, answer(&format!("{other} --format {format}"), &input));
            assert_eq!((&*run.err, &run.out), ("", &expected), "{problem} {format}");
        }
    }
}

#[test]
fn an_optimisation_starts_from_the_last_solution_of_each_instance() {
    for (problem, input) in [("golomb", "6\n7\n".into()), ("job-shop", SHOP.repeat(2))] {
        let best = answer(&format!("solve {problem} --format jsonl"), &input);
        let objectives = |out: &str| {
            Vec::from_iter(out.lines().map(|it| it.parse::<Value>().unwrap()["objective"].take()))
        };
        for options in ["", "--all", "--all --format json", "--format jsonl"] {
            let plans = answer(&format!("solve {problem} {options}"), &input);
            let first = started(&format!("{problem} --limit 1 --format jsonl"), &input, plans);
            assert_eq!(objectives(&first.answer()), objectives(&best), "{problem} {options}");
        }
    }
}

#[test]
fn a_mirrored_ruler_is_a_start() {
    let first = started("golomb 6 --limit 1", "", "0 5 7 13 16 17").answer();
    assert!(first.starts_with("# objective: 17\n0 1 4 10 12 17\n"), "{first}");
}

#[test]
fn a_colouring_is_a_start_however_its_colours_are_numbered() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..10 {
        let mut palette: Vec<_> = (0..9).collect();
        palette.shuffle(&mut random);
        let colors: Vec<_> = (0..120).map(|_| palette[random.random_range(0..6)]).collect();
        let pairs = (0..120).flat_map(|one| (0..one).map(move |other| (one, other)));
        let edges: Vec<_> = (pairs.filter(|&(one, other)| colors[one] != colors[other]))
            .filter(|&(one, _)| random.random_bool(if one < 100 + 2 * round { 0.25 } else { 0.02 }))
            .map(|(one, other)| format!("e {} {}\n", one + 1, other + 1))
            .collect();
        let graph = format!("p edge 120 {}\n{}", edges.len(), edges.concat());
        let start = json!({ "colors": colors }).to_string();
        let first = started("coloring --limit 1 --format jsonl", &graph, start).answer();
        assert!(first.parse::<Value>().unwrap()["objective"].as_i64().unwrap() <= 6, "{first}");
    }
}

#[test]
fn a_partial_or_infeasible_start_is_used() {
    for (start, warning) in [
        ("_ _ _\n_ _ _\n6 1 _\n", ""),
        ("[[null, null, null], null, [6, 1, null]]", ""),
        ("square = [| _, 99, _ | _, _, _ | 6, 1, 6 |];", "`r1c2` cannot take its value"),
    ] {
        let run = started("magic-square 3", "", start);
        assert!(run.err.contains(warning), "{run:?}");
        assert_eq!(run.answer(), "2 9 4\n7 5 3\n6 1 8\n");
    }
    let run = started("magic-square 3", "", "");
    assert!(run.status == 0 && run.err.contains("plan: it holds no answer"), "{run:?}");
}

#[test]
fn a_start_as_windows_saves_it_is_the_same() {
    let text = "\u{feff}# mine\r\n2 9 4\r\n7 5 3\r\n6 1 8\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &wide, text.replace('\n', "").as_bytes()] {
        assert_eq!(started("magic-square 3", "", saved).answer(), "2 9 4\n7 5 3\n6 1 8\n");
    }
}

#[test]
fn a_start_that_does_not_fit_is_named() {
    for (job, start, cause) in [
        ("golomb 4", "0 1 4", "plan: `marks` is an array of 4, but it is given a list of 3"),
        ("golomb 4", r#"{"mark": [0]}"#, "no variable `mark`; a similar name is `marks`"),
        ("golomb 4", "0 1 four 6", "`mark 3` has no value `four`"),
        ("golomb 4", "\n{\"marks\": [0,, 1]}", "plan:2: bad JSON"),
        ("magic-square 3", "1 2 3\n4 5\n6 7 8", "`square[2,…]` is given a list of 2"),
        ("queens 6", "2 4 1 3", "`columns` is an array of 6"),
        ("cryptarithm A+B=C", "A=1 Z=2", "no variable `Z`"),
        ("cryptarithm A+B=C", "A=1 a=2", "plan:1: `a` is given twice"),
        ("golomb 2", r#"{"marks": [0, 2], "marks": [0, 1]}"#, "`marks` is given twice"),
        ("magic-square 3", "square = array2d(0..2, 1..3, [_]);", "index set 1 of `square`"),
        ("queens 4 --all", "2 4 1 3", "take no start"),
    ] {
        let run = started(job, "", start);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn a_hint_takes_exactly_one_answer_for_each_nonogram() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("puzzle.non"), NONOGRAM).unwrap();
    let hinted = |cells: &str| -> Run {
        let mut command =
            assert_cmd::Command::from_std(command("hint nonogram puzzle.non --answer -"));
        command.current_dir(&folder).write_stdin(cells).output().unwrap().into()
    };
    assert!(hinted(r##"[["#.", ".#"]]"##).answer().starts_with("# finished"));
    for (cells, cause) in [
        ("#.\n.#\n\n##\n##\n", "holds 2 answers"),
        (r###"[["##", "##"], ["#.", ".#"]]"###, "holds 2 answers"),
        ("[[1, 0], [0, 2]]", "`r2c2` cannot take its value"),
        ("", "it holds no answer"),
    ] {
        let run = hinted(cells);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn standard_input_holds_the_instances_or_the_start_but_not_both() {
    for job in ["solve queens --start -", "solve sudoku - --start -", "hint nonogram --answer -"] {
        assert_refused(job, "4\n", "standard input cannot hold both its instances and an answer");
    }
    assert_eq!(
        answer("solve magic-square 3 --start -", "2 9 4\n7 5 3\n6 1 8\n"),
        "2 9 4\n7 5 3\n6 1 8\n"
    );
}
