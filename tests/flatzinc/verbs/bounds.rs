//! Bounds and progress, from `ferz solve` and from `fzn-ferz`.

use serde_json::{Value, json};

use super::{CLIMB, models, pigeons};
use crate::{FERZ, FZN_FERZ, Folder};

/// The objective and the bound in each line of progress that has both.
fn progress(err: &str) -> Vec<(i64, i64)> {
    let standing = |line: &str| {
        let (seconds, rest) = line.split_once(" s: objective ")?;
        seconds.parse::<f64>().unwrap();
        let (objective, rest) = rest.split_once(", bound ")?;
        Some((objective.parse().ok()?, rest.split(' ').next()?.parse().ok()?))
    };
    err.lines().filter_map(standing).collect()
}

#[test]
fn progress_has_a_line_for_each_better_solution() {
    for (program, arguments) in [(FERZ, "solve climb.fzn --progress"), (FZN_FERZ, "-v climb.fzn")] {
        let run = models().run(program, arguments);
        assert_eq!(progress(&run.err), [(1, 3), (2, 3), (3, 3)], "{run:?}");
    }
    let (plain, shown) = ("solve climb.fzn", "solve climb.fzn --progress");
    let plain = models().run(FERZ, plain);
    assert_eq!((&*plain.err, plain.out), ("", models().run(FERZ, shown).out));
}

#[test]
fn statistics_have_the_bound() {
    let out = models().run(FZN_FERZ, "-s -p 2 climb.fzn").answer();
    assert!(out.contains("objective=3\n%%%mzn-stat: objectiveBound=3\n"), "{out}");
    for name in ["two.fzn", "none.fzn"] {
        assert!(!models().run(FZN_FERZ, &format!("-s {name}")).answer().contains("objective"));
    }
}

#[test]
fn a_stopped_solver_tells_its_bound() {
    let search = "solve :: int_search([top], input_order, indomain_max, complete)";
    let folder = Folder::with(&[("hard.fzn", &pigeons(20).replace("solve", search))]);
    let run = folder.run(FZN_FERZ, "-s -t 500 --learning off hard.fzn");
    assert!(run.out.starts_with("top = 20;\n----------\n%"), "{run:?}");
    let bound = run.out.lines().find_map(|line| line.strip_prefix("%%%mzn-stat: objectiveBound="));
    assert!(run.err.contains(&format!("objective 20, bound {} (gap ", bound.unwrap())), "{run:?}");
}

#[test]
fn a_limit_that_ends_at_the_bound_has_the_optimum() {
    let folder = Folder::with(&[("m.fzn", CLIMB)]);
    let out = folder.run(FERZ, "solve m.fzn --limit 3").answer();
    assert!(out.ends_with("x = 3;\n----------\n% proved optimal\n==========\n"), "{out}");
}

/// Within ±2^60, x is at most 2^30. Over the integers, only its domain bounds it.
#[test]
fn no_bound_rests_on_the_range_of_values() {
    for (domain, bound) in
        [("int", Value::Null), ("0..1000000000000", json!(1_000_000_000_000_i64))]
    {
        let model = format!(
            "var {domain}: x :: output_var; var int: y; var int: z;
            constraint int_le(x, y); constraint int_times(y, y, z); solve maximize x;"
        );
        let folder = Folder::with(&[("m.fzn", &model)]);
        let run = folder.run(FERZ, "solve m.fzn --limit 1 --format jsonl --progress");
        let best: Value = run.out.parse().unwrap();
        assert_eq!([&best["optimal"], &best["bound"]], [&json!(false), &bound], "{run:?}");
        assert_eq!(run.err.contains("bound none"), bound.is_null(), "{run:?}");
        assert!(progress(&run.err).iter().all(|standing| bound == standing.1), "{run:?}");
    }
}
