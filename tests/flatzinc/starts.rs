//! `solve --start` on models, and the forms of an answer.

use serde_json::{Value, json};

use crate::{FERZ, Folder, Run};

const FLAT: &str = "var -5..5: a; var -5..5: b; var -5..5: c; var -5..5: d;
    var bool: open :: output_var;
    array[1..4] of var int: g :: output_array([0..1, -1..0]) = [a, b, c, d];
    constraint int_ne(a, b); solve satisfy;";

const KINDS: &str = "enum Paint = {Red, 'sky blue', Green};
    enum Stop = Bay(1..2) ++ Door(Paint);
    enum Van = anon_enum(3);
    int: size = 2;
    array[Paint, 0..1] of var Paint: wall;
    array[1..2, 1..2, 3..4] of var 1..3: cube;
    array[Van] of var bool: used;
    array[1..0] of var 1..2: none;
    var set of Paint: tins; var set of 1..5: days; var opt 1..3: spare;
    var Stop: last; var Van: 'my van';";

fn started(folder: &Folder, arguments: &str, start: &str) -> Run {
    folder.write("plan", start);
    folder.run(FERZ, &format!("solve {arguments} --start plan --format jsonl"))
}

#[test]
fn every_way_to_write_an_array_gives_the_same_values() {
    let folder = Folder::with(&[("m.fzn", FLAT)]);
    for start in [
        "g = [| 1, -2 | 3, 4 |]; open = true",
        "/* mine */ open = 1; % as a number\ng = array2d(0..1, -1..0, [1, -2, 3, 4,]);\n----------\n",
        "g = [| -1: 0: | 0: 1, -2 | 1: 3, 4 |]; open = true;",
        "g = [| 0: -1: | 1: 4, 3 | 0: -2, 1 |]; open = true;",
        "g = [0, 0, 0, 0];\n----------\ng = [1, -2, 3, 4]; open = true;\n----------\n==========\n",
        r#"{"g": [[1, -2], [3, 4.0]], "open": true, "_objective": 3}"#,
        "{\"open\": false}\n{\"g\": [[1, -2], [3, 4]], \"open\": true}\n",
        "[{\"open\": false},\n {\"g\": [[1, -2], [3, 4]], \"open\": true}\n",
        r#"[{"objective": 1, "optimal": true, "solution": {"g": [1, -2, 3, 4], "open": true}}]"#,
    ] {
        let run = started(&folder, "m.fzn", start);
        assert_eq!(
            (&*run.err, &*run.out),
            ("", "{\"open\":true,\"g\":[[1,-2],[3,4]]}\n"),
            "{start}"
        );
    }
}

#[test]
fn blanks_clashes_and_impossible_values_leave_the_rest() {
    let folder = Folder::with(&[("m.fzn", FLAT)]);
    for start in [
        "g = [| 2, _ | <>, 4 |]; open = _;",
        r#"{"g": [[2, null], [null, 4]], "open": null}"#,
        "g = [| 2, 2 | 6, 4 |];",
        "g = [| 2, -99999999999999999999999 | 9223372036854775807, 4 |];",
    ] {
        let found: Value = started(&folder, "m.fzn", start).answer().parse().unwrap();
        assert!(found["g"][0][0] == 2 && found["g"][0][1] != 2 && found["g"][1][1] == 4, "{start}");
    }
}

#[test]
fn each_mistake_in_an_answer_is_named() {
    let folder = Folder::with(&[("m.fzn", FLAT)]);
    for (start, cause) in [
        ("opne = true;", "plan: there is no variable `opne`; a similar name is `open`"),
        ("g = [1, 2, 3];", "`g` is an array of 2 by 2, but it is given a list of 3"),
        ("g = [| 1, 2 | 3 |];", "`g[1,…]` is given a list of 1"),
        ("g = 7;", "it is given `7`"),
        ("g = array2d(1..2, 1..2, [1, 2, 3, 4]);", "index set 1 of `g` is not the model's"),
        ("g = array2d(0..1, 0..9223372036854775807, [1]);", "index set 2 of `g` is not"),
        ("g = [1, 2, 3, 1.5];", "`g[1,0]` has no value `1.5`"),
        ("open = [true];", "`open` is one value"),
        ("open = yes;", "it takes false, true"),
        ("open = true;\nopen = false;", "plan:2: `open` is given twice"),
        ("open = true\ng = 1", "plan:2: after `open`: expected `;`"),
        ("g = [1 + 1];", "in `g`: expected `,` or `]`, but found `+`"),
        (&format!("g = {}", "[".repeat(100_000)), "nested more than"),
        (&"[".repeat(100_000), "bad JSON"),
        ("[1, 2]", "expected values by name"),
    ] {
        let run = started(&folder, "m.fzn", start);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
    assert!(folder.run(FERZ, "solve m.fzn --start absent").err.contains("absent: cannot read"));
}

#[test]
#[ignore = "needs minizinc"]
fn whatever_solve_prints_of_a_model_is_a_start() {
    let fixed = "constraint wall[Green, 0] = 'sky blue' /\\ cube[2, 1, 4] = 3 /\\ used[max(Van)]
        /\\ tins = {Red, Green} /\\ days = {1, 2, 3, 5} /\\ spare = 2 /\\ last = Door('sky blue')
        /\\ 'my van' = max(Van);";
    let folder = Folder::with(&[("free.mzn", KINDS), ("fixed.mzn", &format!("{KINDS}{fixed}"))]);
    let expected = folder.run(FERZ, "solve fixed.mzn --format jsonl").answer();
    let text = folder.run(FERZ, "solve fixed.mzn").answer();
    for start in [&expected, &text] {
        let run = started(&folder, "free.mzn", start);
        assert_eq!((&*run.err, &run.out), ("", &expected), "{start}");
    }

    let start = "size = 2; tins = 'sky blue'..Green; days = 1..2 union {4, 9}; spare = <>;
        cube = [| |_, _|_, 2|, |_, _|_, _| |]; wall = array2d(Paint, 0..1, [_, Green, _, _, _, _]);";
    let run = started(&folder, "free.mzn --value-order max", start);
    assert_eq!(run.err, "");
    let found: Value = run.answer().parse().unwrap();
    assert_eq!(found["tins"], json!({"set": [{"e": "sky blue"}, {"e": "Green"}]}));
    assert_eq!([&found["days"], &found["spare"]], [&json!({"set": [[1, 2], 4]}), &Value::Null]);
    assert!(found["cube"][0][1][1] == 2 && found["wall"][0][1]["e"] == "Green");
    let run = started(&folder, "free.mzn", "wall = [| _, _ | _, Pink | _, _ |];");
    assert!(run.err.contains("`wall[sky blue,1]` has no value `Pink`"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn a_start_reaches_hidden_variables_and_overrides_the_models_own() {
    let model = "array[1..2] of var 1..9: x; var int: total = sum(x); output [show(total)];
        solve :: relax_and_reconstruct(x, 50, [3, 4]) minimize total;";
    let folder = Folder::with(&[("m.mzn", model), ("no.mzn", "var 1..2: x; constraint x > 2;")]);
    folder.write("plan", "x = [8, 9];");
    for (options, first) in [("", 7), ("--free-search", 7), ("--start plan", 17)] {
        let run = folder.run(FERZ, &format!("solve m.mzn --limit 1 {options}"));
        assert!(
            run.err.is_empty() && run.out.starts_with(&format!("% objective: {first}\n")),
            "{run:?}"
        );
    }
    assert_eq!(started(&folder, "no.mzn", "x = 1;").answer(), "null\n");
}
