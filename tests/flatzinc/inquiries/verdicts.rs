//! Verdicts that depend on how a model is written: search aids, promises, partial definitions and syntax.

use serde_json::{Value, json};

use crate::{FERZ, Folder};

/// The names in a field of a verb's verdict, sorted.
#[track_caller]
fn named(model: &str, verb: &str, field: &str) -> String {
    let (verdict, _) = Folder::with(&[("m.mzn", model)]).ask(&format!("{verb} m.mzn"));
    let mut names: Vec<String> = serde_json::from_value(verdict[field].clone()).expect(model);
    names.sort();
    names.join(",")
}

#[test]
#[ignore = "needs minizinc"]
fn search_aids_are_no_part_of_the_problem() {
    for setting in ["", "mzn_ignore_symmetry_breaking_constraints = false;"] {
        let model = format!(
            r#"var 1..2: a; var 1..2: b; constraint :: "differ" a != b; {setting}
            predicate ordered() = symmetry_breaking_constraint(a < b); constraint ordered();"#
        );
        let folder = Folder::with(&[("m.mzn", &model), ("a.dzn", "a = 2; b = 1;")]);
        assert_eq!(folder.run(FERZ, "count m.mzn").answer(), "1\n");
        for (verb, status) in [
            ("check", "several"),
            ("hint", "open"),
            ("check --answer a.dzn", "valid"),
            ("repair --answer a.dzn", "valid"),
        ] {
            assert_eq!(folder.ask(&format!("{verb} m.mzn")).0["status"], status, "{verb}");
        }
        let givens = &folder.ask("generate m.mzn").0["givens"];
        assert_ne!(givens, &json!({"a": null, "b": null}));
    }
    let bounds = r#"var 1..9: x; constraint :: "at least 5" x >= 5;
        constraint :: "at most 3" x <= 3; constraint :: "at most 2" x <= 2;
        constraint redundant_constraint(x >= 4); constraint implied_constraint((x > 3) :: "aid");"#;
    assert_eq!(named(bounds, "repair", "drop"), "at least 5");
    let unique = r#"var 1..3: x; constraint :: "two" x = 2; constraint :: "aid" redundant_constraint(x > 1);"#;
    assert_eq!(named(unique, "check --redundant", "redundant"), "");
    let twice = Folder::with(&[("m.mzn", "int: n = 1; n = 2;")]).run(FERZ, "check m.mzn");
    assert!(twice.status == 2 && twice.err.contains("multiple assignment"), "{twice:?}");
}

/// In each model two rules want `x = 3`, which "outer" forbids in a way that outlasts a guard.
#[test]
#[ignore = "needs minizinc"]
fn a_dropped_rule_does_not_hold() {
    let head = r#"include "global_cardinality_closed_fn.mzn"; var 1..3: x; array[1..2] of int: a = [1, 2];
        function var int: low(var int: v) :: promise_total = let { var 1..2: r; constraint r = v } in r;
        function var int: through(var int: v) = low(v);
        function var int: free(var int: v) = let { var 1..2: r; constraint r = v } in r;
        predicate positive(var int: v) = (v > 0) :: "inner";
        predicate small(var 1..2: v) = (v > 0) :: "inner";
        predicate lookup(var int: i) = let { var int: v = a[i] } in (v > 0) :: "inner";
        constraint :: "three" x = 3; constraint :: "high" x > 2;"#;
    for outer in [
        "global_cardinality_closed([x], [1, 2])[1] >= 0",
        "low(x) > 0",
        "through(x) > 0",
        r#"let { var int: v = low(x) } in (v > 0) :: "inner""#,
        r#"let { var int: v = a[x] } in (v > 0) :: "inner""#,
        r#"let { int: k = 1, var int: v = k div (3 - x), var 0..1: w } in (v >= w) :: "inner \(k)""#,
        r#"let { var int: v = free(x) } in (v > 0) :: "inner""#,
        r#"let { int: k = a[3] } in (x >= k) :: "inner""#,
        r#"low(x) = 1 -> (x = 1) :: "inner""#,
        r#"if low(x) = 1 then (x = 1) :: "inner" else true endif"#,
        "positive(a[x])",
        "forall(i in 1..2)(positive(a[x]))",
        "positive(free(x))",
        "small(x)",
        "lookup(x)",
    ] {
        let model = format!(r#"{head} constraint :: "outer" {outer};"#);
        assert_eq!(named(&model, "repair", "drop"), "outer", "{outer}");
    }
}

/// Each model clashes in the rules "one" and "two".
#[test]
#[ignore = "needs minizinc"]
fn rules_are_read_as_minizinc_reads_them() {
    for one in [
        r#"constraint :: "one" x = 1; /**/ constraint :: "ghost" false; /* */ var 1..2: y;"#,
        r#"constraint ∀(i in 1..1)((x = i) :: "one") ∧ ¬(x ≥ 3);"#,
        r#"string: s = "\(if 1 /* 5" ) */ > 0 then "" else ";" endif)"; constraint :: "one" x = 1;"#,
        r#"int: 'a"b' = 1; string: s = "\('a"b')"; constraint :: "one" x = 1;"#,
        r#"constraint :: "outer" if x > 1 then forall(i in 1..1)(let { int: k = i } in (x = k) :: "one")
            else true endif;"#,
        r#"predicate from(int: i) = i < 2 -> ((x = i) :: "one" /\ from(i + 1)); constraint :: "all" from(1);"#,
        r#"function var int: far(var int: v) :: promise_total = abs(v - 3);
            constraint :: "outer" let { var int: d = far(x) } in (d = 2) :: "one";"#,
        r#"constraint forall([1: (x = 1) :: "one", 2: true]);"#,
        r#"constraint assert(true, "", (x = 1) :: "one", );"#,
        r#"array[1..1] of var bool: is; predicate is(int: k) = (x = k) :: "one";
            constraint is[1]; constraint :: "outer" is(1);"#,
        r#"include "all_different.mzn"; predicate all_different(var int: a, var int: b) = (a != b) :: "pair";
            constraint :: "one" all_different([x, 2]); constraint all_different(x, 3);"#,
        r#"include "all_different.mzn"; predicate all_different(array[int] of var float: a) = true :: "no";
            constraint :: "one" all_different([x, 2]);"#,
        r#"test odd(int: k) = k mod 2 = 1; predicate odd(var int: v) = (v = 1) :: "one";
            constraint :: "three" odd(3); constraint odd(x);"#,
        r#"var 1..1: ferz_on; int: ferz_caller = 1; int: ferz_rule_0 = 0; var 1..1: ferz_name_3;
            predicate ferz_guard(string: s) = (x = ferz_on * ferz_caller + ferz_rule_0) :: "one";
            constraint :: "outer" ferz_guard("");"#,
    ] {
        let model = format!("var 1..2: x; constraint :: \"two\" x = 2;\n{one}");
        assert_eq!(named(&model, "check", "clash"), "one,two", "{one}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn an_assignment_is_a_definition() {
    let folder = Folder::with(&[
        (
            "m.mzn",
            r#"include "sum.mzn"; array[1..2] of var 1..3: x; var 0..4: n; constraint :: "r" x[1] < 9;"#,
        ),
        ("sum.mzn", "n = sum(x);"),
    ]);
    let verdict = |answer: &str| -> Value {
        folder.write("a.dzn", answer);
        folder.ask("check m.mzn --answer a.dzn").0
    };
    assert_eq!(verdict("x = [1, 3];"), json!({"status": "valid"}));
    assert_eq!(verdict("x = [3, 3];"), json!({"status": "invalid", "broken": ["the domain of n"]}));
}

#[test]
#[ignore = "needs minizinc"]
fn a_checker_is_no_part_of_the_model() {
    let model = r#"var 1..3: x; constraint :: "high" x > 1; constraint :: "low" x < 2;"#;
    let folder = Folder::with(&[("m.mzn", model), ("m.mzc.mzn", r#"int: x; output ["ok"];"#)]);
    assert_eq!(folder.ask("check m.mzn m.mzc.mzn").0["clash"], json!(["high", "low"]));
}
