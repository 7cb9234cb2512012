//! What `--answer` accepts and refuses, and that what `generate` prints reads back.

use crate::{FERZ, Folder, Run};

const FLAT: &str = "var 1..9: x :: output_var; constraint int_le(x, 3);";

const DATA: &str = r#"enum Day = {Mon, 'day off', Wed}; enum Van = anon_enum(2);
    int: n = 2; set of int: Rows = 1..n; set of Day: open = {Mon, 'day off'};
    float: rate = 0.25; string: title = "a \"b\""; opt int: spare = 4; Day: first = Mon;
    array[Day, 0..1] of int: need = array2d(Day, 0..1, [1, 2, 3, 4, 5, 6]);
    float: third = 1 / 3; set of float: band = 0.5..1.5;
    array[Rows] of var 1..2: x;"#;

fn judged(folder: &Folder, arguments: &str, answer: &str) -> Run {
    folder.write("a.dzn", answer);
    folder.run(FERZ, &format!("{arguments} --answer a.dzn"))
}

#[track_caller]
fn assert_valid(folder: &Folder, model: &str, answer: &str) {
    let run = judged(folder, &format!("check {model}"), answer);
    assert!(run.out.starts_with("# valid") && run.err.is_empty(), "{answer}: {run:?}");
}

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, answer: &str, cause: &str) {
    let run = judged(folder, arguments, answer);
    assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{answer}: {run:?}");
}

/// Whether the installed MiniZinc has records, tuples and arrays of arrays.
fn has_nested_types() -> bool {
    let folder = Folder::with(&[("m.mzn", "array[1..1] of array[1..1] of var bool: x;")]);
    folder.run(FERZ, "solve m.mzn").status == 0
}

#[test]
fn several_answers_are_refused_unless_they_improve_on_each_other() {
    let (any, best) = (format!("{FLAT} solve satisfy;"), format!("{FLAT} solve maximize x;"));
    let folder = Folder::with(&[("any.fzn", &any), ("best.fzn", &best)]);
    let closed = "x = 5;\n----------\nx = 3;\n----------\n";
    for verb in ["check", "repair", "hint"] {
        assert_refused(&folder, &format!("{verb} any.fzn"), closed, "a.dzn: it holds 2 answers");
    }
    assert_valid(&folder, "best.fzn", closed);
    for model in ["any.fzn", "best.fzn"] {
        for answer in [
            "x = 5;\n----------\nx = 3;\n",
            r#"[{"x":5},{"x":3}]"#,
            "{\"x\":5}\n{\"x\":3}\n----------\n",
            "% objective: 3\nx = 5;\n----------\n% objective: 3\nx = 3;\n----------\n",
        ] {
            assert_refused(&folder, &format!("check {model}"), answer, "it holds 2 answers");
        }
    }
    assert_refused(&folder, "check any.fzn", r#"[[{"x":5}],{"x":3}]"#, "values by name");
    for format in ["text", "json", "jsonl"] {
        let printed = |job: &str| folder.run(FERZ, &format!("{job} --format {format}")).answer();
        assert_valid(&folder, "best.fzn", &printed("solve best.fzn --all --value-order min"));
        assert_refused(&folder, "check any.fzn", &printed("solve any.fzn --all"), "3 answers");
        let puzzles = printed("generate best.fzn --count 2");
        assert_refused(&folder, "check best.fzn", &puzzles, "2 answers");
    }
}

#[test]
fn nothing_may_be_given_twice() {
    let model = "var 1..2: a; var 1..2: b; var 1..2: x :: output_var;
        array[1..2] of var int: g :: output_array([1..1, 1..2]) = [a, b]; solve satisfy;";
    let folder = Folder::with(&[("m.fzn", model)]);
    for (answer, cause) in [
        ("{\"x\": 5,\n \"x\": 1}", "a.dzn:2: bad JSON in column 4: `x` is given twice"),
        (r#"{"x": 5, "\u0078": 1}"#, "`x` is given twice"),
        (r#"{"g": [{"1": 5, "2": 1, "1": 1}]}"#, "`1` is given twice"),
        (r#"[{"optimal": true, "solution": {"x": 5, "x": 1}}"#, "`x` is given twice"),
        (r#"{"optimal": true, "solution": {"x": 1}, "x": 5}"#, "no variable `optimal`"),
        ("x = 5; 'x' = 1;", "`x` is given twice"),
        ("g = [[2: 5, 1: 1, 1]];", "the index `2` is given twice"),
        ("g = [| 2: 1: | 1: 2: | 1, 2 |];", "only the first may be a heading"),
        ("g = [| 1: 2: 3: | 1, 2 |];", "for each index of the heading"),
        (
            "g = let { array[1..1] of var int: b :: promise_total; } in [b[1], b[1]];",
            "stands for two values",
        ),
    ] {
        assert_refused(&folder, "check m.fzn", answer, cause);
    }
}

#[test]
fn variables_named_as_the_fields_of_a_result_are_judged() {
    let model =
        "var 1..2: objective :: output_var; var bool: optimal :: output_var; solve satisfy;";
    let folder = Folder::with(&[("m.fzn", model)]);
    assert_valid(&folder, "m.fzn", r#"{"objective": 2, "optimal": true}"#);
    let run = judged(&folder, "check m.fzn", r#"{"objective": 7, "optimal": true}"#);
    assert!(run.out.starts_with("# invalid"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn parameters_in_an_answer_must_be_the_models() {
    let folder = Folder::with(&[("m.mzn", DATA)]);
    for answer in [
        r#"Day = {Mon, 'day off', Wed}; Van = anon_enum(2); n = 2; Rows = 1..n; open = Mon..'day off';
        rate = 2.5e-1; title = "a \"b\""; spare = 4; first = Mon; need = [| 1, 2 | 3, 4 | 5, 6 |];
        x = [1, 2];"#,
        r#"{"Day": ["Mon", "day off", {"e": "Wed"}], "Rows": {"set": [2, 1]}, "n": 2.0,
        "third": 0.33333333333333331, "x": [1, 2]}"#,
    ] {
        assert_valid(&folder, "m.mzn", answer);
    }
    for (data, cause) in [
        ("n = 3", "a.dzn:2: the parameter `n` is `3`, but the model has `2`"),
        ("Day = {Wed, 'day off', Mon}", "`Day` is not as the model has it"),
        ("Van = anon_enum(3)", "`Van` is not as"),
        ("Rows = 1..3", "`Rows` is not as"),
        ("open = {Mon, Wed}", "`open` is not as"),
        ("rate = 0.5", "`rate` is `0.5`"),
        (r#"title = "a""#, "`title` is `a`"),
        ("spare = <>", "`spare` is `<>`"),
        ("need = [| 1, 2 | 3, 4 | 5, 7 |]", "`need[Wed,1]` is `7`"),
        ("need = [| 1, 2 | 3, 4 |]", "leave `need` out"),
        ("band = 0.5..1.5", "`band` cannot be compared"),
    ] {
        assert_refused(&folder, "check m.mzn", &format!("x = [1, 2];\n{data};"), cause);
    }
    // A start for other data is still a start.
    folder.write("plan", "n = 3; x = [2, 2];");
    let run = folder.run(FERZ, "solve m.mzn --start plan");
    assert!(run.out.starts_with("x = [2, 2];") && run.err.contains("`n` is `3`"), "{run:?}");
    // MiniZinc itself refutes this model, so only a later flattening has its parameters.
    folder.write("none.mzn", "int: n = 3; var 1..2: x; constraint x = n;");
    for verb in ["check", "repair", "hint"] {
        assert_refused(&folder, &format!("{verb} none.mzn"), "n = 2; x = 2;", "`n` is `2`");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn what_solve_prints_of_parameters_is_an_answer() {
    let model = "var 1..2: x :: add_to_output; int: n :: add_to_output = 2;
        int: next :: output_only :: add_to_output = fix(x) + 1;
        array[1..1] of int: copy :: output_only :: add_to_output = [fix(x)];";
    let folder = Folder::with(&[("m.mzn", model)]);
    assert_valid(&folder, "m.mzn", &folder.run(FERZ, "solve m.mzn --format json").answer());
}

#[test]
#[ignore = "needs minizinc"]
fn index_sets_must_be_the_models() {
    let model = "enum R = {A, B}; enum C = {P, Q}; int: n = 2; set of int: Low = 0..1;
        array[R, C] of var 1..4: g; array[1..n] of var 1..4: h;";
    let folder = Folder::with(&[("m.mzn", model)]);
    assert_valid(
        &folder,
        "m.mzn",
        "g = array2d(R, P..Q, [1, 2, 3, 4]); h = array1d(1..n, [1, 2]);",
    );
    for (answer, cause) in [
        ("g = array2d(C, R, [1, 2, 3, 4]);", "index set 1 of `g` is not the model's"),
        ("g = array2d(A..B, A..B, [1, 2, 3, 4]);", "index set 2 of `g` is not"),
        ("g = array2d(1..2, 1..2, [1, 2, 3, 4]);", "index set 1 of `g` is not"),
        ("g = array1d(1..4, [1, 2, 3, 4]);", "`g` takes `array2d`"),
        ("g = [| A: B: | P: 1, 2 | Q: 3, 4 |];", "`g` has no index `P`"),
        ("g = [A: [1, 2], 1: [3, 4]];", "`g` has no index `1`"),
        ("h = array1d(Low, [1, 2]);", "index set 1 of `h` is not"),
        ("h = array1d(Days, [1, 2]);", "index set 1 of `h` cannot be compared"),
    ] {
        assert_refused(&folder, "check m.mzn", answer, cause);
    }
}

/// Asserts that each of a model's first puzzles leaves one solution, both as data and as an answer.
fn assert_puzzles_read_back(model: &str) {
    let folder = Folder::with(&[("m.mzn", model)]);
    let text = folder.run(FERZ, "generate m.mzn --count 2").answer();
    let json = folder.run(FERZ, "generate m.mzn --count 2 --format jsonl").answer();
    for (text, json) in text.split("----------\n").zip(json.lines()) {
        folder.write("out.dzn", text);
        let count = folder.run(FERZ, "count m.mzn out.dzn");
        assert_eq!((&*count.out, &*count.err), ("1\n", ""), "{text}");
        let solution = &json.parse::<serde_json::Value>().unwrap()["solution"];
        for answer in [text, json] {
            let repair = judged(&folder, "repair m.mzn --format json", answer).answer();
            let repair: serde_json::Value = repair.parse().unwrap();
            assert!(repair["status"] == "valid" && repair["solution"] == *solution, "{answer}");
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn givens_are_data_and_an_answer() {
    assert_puzzles_read_back(
        "enum E = {A, 'not set', 'type'}; enum Stop = Door(E);
        array[1..2] of var opt 0..2: o; constraint absent(o[1]) /\\ occurs(o[2]);
        array[E] of var opt E: e; constraint absent(e[A]);
        array[0..1] of var opt bool: b; constraint absent(b[0]) /\\ occurs(b[1]);
        array[E, 1..2] of var opt 1..1: none; constraint forall(x in none)(absent(x)) \\/ o[2] = 3
            \\/ forall(x in none)(occurs(x) /\\ x > o[2] + 1);
        array[1..2] of var set of E: s; constraint s[1] = {A};
        array[1..12] of var set of 3..4: t; constraint card(t[1]) = 2;
        array[Stop, 1..1, -1..0] of var Stop: 'my stops';
        constraint 'my stops'[Door(A), 1, 0] = Door(A);",
    );
    assert_puzzles_read_back(
        "var 1..9: x :: add_to_output; var int: double :: add_to_output = 2 * x;
        var int: triple :: add_to_output; triple = 3 * x;",
    );

    // One of the two puzzles gives only absent values.
    let folder = Folder::with(&[("m.mzn", "enum E = {A}; array[E, 0..0] of var opt 1..1: x;")]);
    let text = folder.run(FERZ, "generate m.mzn --count 2").answer();
    let absent = text.split("----------\n").find(|puzzle| puzzle.contains("<>")).unwrap();
    assert_valid(&folder, "m.mzn", absent);
    assert_eq!(folder.run(FERZ, "count m.mzn a.dzn").answer(), "1\n");

    folder.write("out.json", folder.run(FERZ, "generate m.mzn --format json").answer());
    let run = folder.run(FERZ, "count m.mzn out.json");
    assert!(run.status == 2 && run.err.contains("out.json: MiniZinc's JSON has no"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn givens_in_records_and_inner_arrays_are_data_and_an_answer() {
    if !has_nested_types() {
        return;
    }
    assert_puzzles_read_back(
        "enum E = {A, B};
        record(var 1..2: a, var opt E: 'b c', array[0..1] of var bool: d): r;
        constraint r.a = 1 /\\ r.d[0] /\\ r.d[1];
        array[E] of tuple(var 1..2, var set of E): t; constraint t[A].1 = 2 /\\ t[A].2 = {B};
        array[1..2] of array[E] of var 1..2: inner; constraint sum(inner[1]) = 2;
        array[1..1] of tuple(array[1..2] of var 1..2): boxed; constraint boxed[1].1[1] = 2;",
    );
}

#[test]
#[ignore = "needs minizinc"]
fn a_model_may_use_the_names_of_the_labels() {
    let model = "enum ferz_value = {A, B}; array[1..2] of var set of ferz_value: ferz_index0;
        var set of 1..2: ferz_member; var opt 1..2: ferz_once; int: ferz_is_var = 1;";
    let answer = "ferz_index0 = [{A}, {}]; ferz_member = {2}; ferz_once = <>; ferz_is_var = 1;";
    assert_valid(&Folder::with(&[("m.mzn", model)]), "m.mzn", answer);
}
