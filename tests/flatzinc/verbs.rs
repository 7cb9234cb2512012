//! `ferz solve` and `ferz count` on FlatZinc, which also stands for any optimisation.

mod bounds;
mod models;
#[cfg(target_os = "linux")]
mod tidy;

use serde_json::{Value, json};

use crate::{FERZ, Folder};

const CLIMB: &str = "var 1..3: x :: output_var;
    solve :: int_search([x], input_order, indomain_min, complete) maximize x;";
const NONE: &str = "var 1..3: x :: output_var; constraint int_lt(x, x); solve satisfy;";
const TWO: &str = "var 1..2: x :: output_var; solve satisfy;";

fn models() -> Folder {
    Folder::with(&[("climb.fzn", CLIMB), ("none.fzn", NONE), ("two.fzn", TWO)])
}

fn step(x: i64, optimal: bool) -> Value {
    json!({"objective": x, "optimal": optimal, "bound": 3, "solution": {"x": x}})
}

#[test]
fn text_says_what_is_proved() {
    for (arguments, expected) in [
        ("two.fzn", "x = 1;\n----------\n"),
        ("two.fzn --limit 1", "x = 1;\n----------\n"),
        ("two.fzn --all", "x = 1;\n----------\nx = 2;\n----------\n==========\n"),
        ("none.fzn", "=====UNSATISFIABLE=====\n"),
        ("climb.fzn", "% objective: 3\nx = 3;\n----------\n% proved optimal\n==========\n"),
        (
            "climb.fzn --limit 1",
            "% objective: 1\nx = 1;\n----------\n% bound: 3 (gap 200.0%)\n% not proved optimal\n",
        ),
    ] {
        assert_eq!(models().run(FERZ, &format!("solve {arguments}")).answer(), expected);
    }
}

#[test]
fn json_says_what_is_proved() {
    for (arguments, expected) in [
        ("two.fzn --all", vec![json!({"x": 1}), json!({"x": 2})]),
        ("climb.fzn", vec![step(3, true)]),
        ("climb.fzn --all", vec![step(1, false), step(2, false), step(3, true)]),
        ("climb.fzn --limit 2", vec![step(1, false), step(2, false)]),
        ("climb.fzn --all --value-order max", vec![step(3, true)]),
    ] {
        let print =
            |format| models().run(FERZ, &format!("solve {arguments} --format {format}")).answer();
        assert_eq!(serde_json::from_str::<Vec<Value>>(&print("json")).unwrap(), expected);
        let lines: String = expected.iter().map(|value| format!("{value}\n")).collect();
        assert_eq!(print("jsonl"), lines);
    }
    assert_eq!(models().run(FERZ, "solve none.fzn --format jsonl").answer(), "null\n");
    assert_eq!(models().run(FERZ, "solve none.fzn --format json").answer(), "[]\n");
}

/// Seats `count` pigeons apart, in the fewest holes. Only the proof is slow.
fn pigeons(count: usize) -> String {
    let mut text = format!("var 1..{count}: top :: output_var;\n");
    text.extend((0..count).map(|i| format!("var 1..{count}: p{i};\n")));
    for i in 0..count {
        text += &format!("constraint int_le(p{i}, top);\n");
        text.extend((0..i).map(|j| format!("constraint int_ne(p{i}, p{j});\n")));
    }
    text + "solve minimize top;"
}

#[test]
fn a_time_limit_prints_the_best_so_far() {
    let model = pigeons(20)
        .replace("solve", "solve :: int_search([top], input_order, indomain_max, complete)");
    let folder = Folder::with(&[("hard.fzn", &model)]);
    let stopped = |format| {
        let run = folder
            .run(FERZ, &format!("solve hard.fzn --time-limit 1s --learning off --format {format}"));
        assert!(run.status == 3 && run.err.contains("partial"), "{run:?}");
        run.out
    };
    let text = "% objective: 20\ntop = 20;\n----------\n% bound: 1 (gap 95.0%)\n\
        % partial: the search was stopped\n";
    assert_eq!(stopped("text"), text);
    let best = json!({"objective": 20, "optimal": false, "bound": 1, "solution": {"top": 20}});
    assert_eq!(stopped("jsonl"), format!("{best}\n"));
}

#[test]
fn each_refusal_names_its_cause() {
    for (arguments, cause) in [
        ("count climb.fzn", "asks for the best solution"),
        ("check two.fzn -D n=1", "a parameter of a .mzn model"),
        ("solve two.fzn data.dzn", "takes no data"),
        ("solve absent.fzn", "absent.fzn: cannot read"),
        ("solve absent.mzn", "absent.mzn: cannot read"),
        ("solve data.dzn", "a .mzn or .fzn file"),
        ("solve queens 4 5", "one size or file"),
        ("solve two.fzn --all-different most", "value, bounds, domain"),
        ("minizinc install --dir two.fzn", "two.fzn: cannot write"),
    ] {
        let run = models().run(FERZ, arguments);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn a_model_declares_no_symmetry() {
    for verb in ["count", "solve --all"] {
        let run = models().run(FERZ, &format!("{verb} two.fzn --up-to-symmetry"));
        assert!(run.err.contains("two.fzn: the model declares no symmetry"), "{run:?}");
        assert_eq!(run.answer(), models().run(FERZ, &format!("{verb} two.fzn")).answer());
    }
}

#[test]
fn free_search_sets_the_annotation_aside() {
    let model =
        TWO.replace("solve", "solve :: int_search([x], input_order, indomain_max, complete)");
    let folder = Folder::with(&[("top.fzn", &model)]);
    assert!(folder.run(FERZ, "solve top.fzn").answer().starts_with("x = 2;"));
    assert!(folder.run(FERZ, "solve top.fzn --free-search").answer().starts_with("x = 1;"));
}

#[test]
fn an_optimisation_follows_its_annotation_alone_only_under_fixed_search() {
    let declarations: String = (0..40).map(|at| format!("var 0..8: x{at};\n")).collect();
    let unequal: String =
        (1..40).map(|at| format!("constraint int_ne(x{}, x{at});\n", at - 1)).collect();
    let vars = Vec::from_iter((0..40).map(|at| format!("x{at}"))).join(",");
    let model = format!(
        "{declarations}var 0..999: total :: output_var;\n{unequal}\
         constraint int_lin_eq([{}-1], [{vars},total], 0);
         solve :: int_search([{vars}], input_order, indomain_max, complete) minimize total;",
        "1,".repeat(40)
    );
    let folder = Folder::with(&[("m.fzn", &model)]);
    let mixed = folder.run(FERZ, "solve m.fzn --stats");
    assert!(mixed.out.contains("total = 20;") && mixed.err.contains("worker.tabu"), "{mixed:?}");
    let fixed = folder.run(FERZ, "solve m.fzn --stats --fixed-search --limit 40");
    assert!(fixed.out.contains("total = 300;") && !fixed.err.contains("worker.tabu"), "{fixed:?}");
    assert_eq!(folder.run(FERZ, "solve m.fzn --fixed-search --free-search").status, 2);
}

#[test]
fn a_restart_annotation_yields_to_the_options() {
    let model = pigeons(7).replace(
        "solve",
        "solve :: restart_luby(1) :: int_search([top], input_order, indomain_min, complete)",
    );
    let folder = Folder::with(&[("m.fzn", &model)]);
    let restarts = |options| {
        !folder.run(FERZ, &format!("solve m.fzn --stats {options}")).err.contains("restarts: 0\n")
    };
    assert!(restarts("") && !restarts("--restarts none"));
}

#[test]
fn a_small_pairwise_model_is_counted_by_the_packed_kernel() {
    let mut text: String = (0..8).map(|i| format!("var 1..8: q{i} :: output_var;\n")).collect();
    for (i, j) in (0..8).flat_map(|i| (0..i).map(move |j| (i, j))) {
        for gap in [0, i - j, j - i] {
            text += &format!("constraint int_lin_ne([1, -1], [q{i}, q{j}], {gap});\n");
        }
    }
    let folder = Folder::with(&[("queens.fzn", &(text + "solve satisfy;"))]);
    let run = folder.run(FERZ, "count queens.fzn --stats");
    assert!(run.out == "92\n" && run.err.contains("kernel: packed"), "{run:?}");
}

#[test]
fn no_verb_claims_a_proof_that_rests_on_the_range_of_values() {
    let unbounded = "var int: x :: output_var;\nvar int: y;\nvar int: z;\n";
    let is_large = "constraint set_in_reif(x, -9..9, false);\nsolve satisfy;";
    let product = "constraint int_times(x, x, y);\nconstraint int_pow(y, 12, z);\n";
    let multiple = "constraint int_lin_eq([1000000000, -1], [x, y], 0);\n\
        constraint int_lin_eq([1000000000, -1], [y, z], 0);\n";
    for growth in [product, multiple] {
        let folder = Folder::with(&[("m.fzn", &format!("{unbounded}{growth}{is_large}"))]);
        for command in ["solve m.fzn", "solve m.fzn --all", "count m.fzn"] {
            let run = folder.run(FERZ, command);
            assert!(run.out.is_empty() && run.err.contains("range"), "{run:?}");
        }
    }
}
