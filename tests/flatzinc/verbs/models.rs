//! What tells a `.mzn` model's solutions apart, and what its variables and values are called.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{FERZ, Folder};

fn records(folder: &Folder, arguments: &str) -> Vec<Value> {
    let out = folder.run(FERZ, &format!("solve {arguments} --format jsonl")).answer();
    out.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs minizinc"]
fn every_format_lists_as_many_solutions_as_are_counted() {
    let variables = "enum E = {A, B}; var 1..3: i; var 1..2: 'my var'; var opt E: o;
        array[0..1, E] of var bool: g; var set of 1..2: s; var 1..3: same; var int: total = i + same;
        constraint same = i /\\ g[0, A] /\\ g[1, A];";
    for (output, count) in [
        ("", 288),
        (r#"output ["nothing"];"#, 1),
        (r#"output ["\(same) \('my var')"];"#, 6),
        (r#"output ["\(o) \(s)"];"#, 12),
        (r#"output ["\(total mod 2)"];"#, 3),
        (r#"output ["int: s; \(g[i, B])" | i in 0..1];"#, 4),
    ] {
        let folder = Folder::with(&[("m.mzn", &format!("{variables}{output}"))]);
        assert_eq!(folder.run(FERZ, "count m.mzn").answer(), format!("{count}\n"));
        let text = folder.run(FERZ, "solve m.mzn --all").answer();
        assert_eq!(text.matches("----------\n").count(), count, "{output}");
        let records = records(&folder, "m.mzn --all");
        assert_eq!(records.len(), count, "{output}");
        for record in records {
            let fields: Vec<_> = record.as_object().unwrap().keys().take(6).collect();
            assert_eq!(fields, ["i", "my var", "o", "g", "s", "same"]);
            assert_eq!(record["i"], record["same"]);
            assert_eq!(record.get("total").is_some(), output.contains("total"));
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_hidden_variable_keeps_its_field() {
    let model = "var 1..3: x; var 1..3: y; constraint x < y; output [show(x)];
        solve :: int_search([y, x], input_order, indomain_max) satisfy;";
    let folder = Folder::with(&[("m.mzn", model)]);
    let expected = json!([{"x": 2, "y": 3}, {"x": 1, "y": 3}]);
    for options in ["--all", "--limit 3", "--all --tree t.svg"] {
        let out = folder.run(FERZ, &format!("solve m.mzn --format json {options}")).answer();
        assert_eq!(out.parse::<Value>().unwrap(), expected);
    }
}

/// The labels of the decisions and their opposites in the tree of all solutions.
fn branches(model: &str) -> BTreeSet<String> {
    let folder = Folder::with(&[("m.mzn", model)]);
    let listing = |options| {
        let out = folder.run(FERZ, &format!("solve m.mzn --all {options}")).answer();
        let mut lines: Vec<_> = out.lines().map(String::from).collect();
        lines.sort();
        lines
    };
    assert_eq!(listing("--tree t.svg"), listing(""));
    let picture = std::fs::read_to_string(folder.path("t.svg")).unwrap();
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let texts = picture.descendants().filter_map(|node| node.text());
    texts.filter(|text| text.contains(['=', '≠', '≤', '≥'])).map(|it| it.trim().into()).collect()
}

#[test]
#[ignore = "needs minizinc"]
fn a_tree_uses_the_models_own_words() {
    let enums = "enum State = {WA, 'New South'}; enum Color = {Red, 'a<b'};
        enum Coat = Plain(Color) ++ {Bare};";
    for (model, expected) in [
        (
            "array[2..2, 0..1] of var 1..2: g; array[State] of var Color: col; var bool: 'my var';",
            &[
                "g[2,0] = 1",
                "g[2,1] ≠ 1",
                "col[WA] = Red",
                "col['New South'] ≠ Red",
                "'my var' = false",
            ][..],
        ),
        (
            "var Coat: c; var set of Color: s; var opt 1..2: o; constraint c != Plain(Red);
            array[5..7] of var opt 1..2: some = array1d(5..7, [1, _, <>]);",
            &["c = Plain('a<b')", "(Red in s) = false", "('a<b' in s) = false", "o = <>"],
        ),
        // Hidden and defined variables, beside parameters that cannot be labelled.
        (
            "var 1..3: x; var 1..3: y; var int: total = x + y; float: f = 1.5;
            array[1..1] of int: late :: output_only = [fix(x)]; output [show(late)];
            solve :: int_search([total, y], input_order, indomain_max) satisfy;",
            &["total = 6", "y = 3"],
        ),
    ] {
        let found = branches(&format!("{enums}{model}"));
        assert!(expected.iter().all(|label| found.contains(*label)), "{found:?}");
        assert!(!found.iter().any(|it| it.contains("X_") || it.contains('#')), "{found:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_checker_reports_whether_or_not_it_is_compiled() {
    let folder = Folder::with(&[
        ("m.mzn", "var 1..2: x;"),
        ("m.mzc.mzn", r#"int: x; output [if x > 1 then "right" else "wrong" endif];"#),
    ]);
    folder.run("minizinc", "--compile-solution-checker m.mzc.mzn").answer();
    for checker in ["m.mzc", "m.mzc.mzn"] {
        let text = folder.run(FERZ, &format!("solve m.mzn {checker} --all")).answer();
        assert!(text.contains("% wrong\nx = 1;") && text.contains("% right\nx = 2;"), "{text}");
        let expected =
            [json!({"x": 1, "_checker": "wrong\n"}), json!({"x": 2, "_checker": "right\n"})];
        assert_eq!(records(&folder, &format!("m.mzn {checker} --all")), expected);
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_run_that_comes_first_passes_on_its_errors() {
    let folder = Folder::with(&[("bad.mzn", "var 1..3: x;\nconstraint x > ghost;")]);
    for options in ["--tree t.svg", "--all --format json"] {
        let run = folder.run(FERZ, &format!("solve bad.mzn {options}"));
        assert!(run.status == 2 && run.err.matches("bad.mzn:2").count() == 1, "{run:?}");
    }
}
