//! `check`, `repair`, `hint` and `generate` on models: what they print, and what they refuse.

mod names;
mod parts;
mod random;
mod verdicts;

use serde_json::{Value, json};

use crate::{FERZ, Folder};

const ORDER: &str = r#"var 1..3: a :: output_var;
var 1..3: b :: output_var;
var bool: on :: output_var;
constraint int_lt(a, b) :: mzn_constraint_name("a is first");
constraint int_le_reif(b, 2, on) :: mzn_constraint_name("on if b is low");
solve maximize a;"#;

const QUEUE: &str = r#"enum Who = {Ann, Bob, Cat};
int: last;
array[Who] of var 1..3: place;
var int: gap = place[Cat] - place[Ann];
constraint forall(a, b in Who where a < b)(place[a] != place[b]);
constraint :: "Ann is before Bob" place[Ann] < place[Bob];
constraint :: "Cat is last" place[Cat] = last;
constraint :: "Ann is not last" place[Ann] != 3;
solve maximize gap;"#;

impl Folder {
    /// The one JSON value that a command prints, and its status.
    #[track_caller]
    pub(crate) fn ask(&self, arguments: &str) -> (Value, i32) {
        let run = self.run(FERZ, &format!("{arguments} --format json"));
        (
            serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{arguments}: {run:?}")),
            run.status,
        )
    }
}

#[test]
fn flatzinc_is_asked_by_the_names_in_it() {
    let folder = Folder::with(&[("m.fzn", ORDER)]);
    for (verb, answer, status, text) in [
        (
            "check",
            "a = 1; b = 2; on = true;",
            0,
            "# valid: this answer is a solution\n# objective: 1\n",
        ),
        ("check", "a = 2;", 1, "# completable: 2 blanks can be filled in\n"),
        (
            "check",
            "a = 3; b = 2; on = true;",
            1,
            "# invalid: this answer breaks 1 rule\n# a is first\n",
        ),
        (
            "check",
            "a = 7;",
            1,
            "# invalid: this answer has 1 value that the declarations rule out\n# a = 7\n",
        ),
        (
            "check",
            "a = -99999999999999999999;",
            1,
            "# invalid: this answer has 1 value that the declarations rule out\n# a = -99999999999999999999\n",
        ),
        (
            "check",
            "b = 1;",
            1,
            "# uncompletable: 1 rule and 1 given value clash, and each is needed\n# a is first\n# b = 1\n",
        ),
        (
            "hint",
            "a = 1; b = 3;",
            0,
            "# hint: on is false, because of 1 rule and 1 given value\n# on if b is low\n# b = 3\n",
        ),
        ("hint", "a = 1;", 0, "# open: each blank can take more than one value\n"),
        ("hint", "a = 1; b = 2; on = true;", 0, "# finished: no blank is left\n"),
        (
            "repair",
            "a = 9; b = 2;",
            0,
            "# repaired: change 1 value; no fewer will do\n# change a from 9 to 1\na = 1;\nb = 2;\non = true;\n----------\n",
        ),
        (
            "repair --moves 1",
            "a = 3; b = 1;",
            0,
            "# unrepairable: it is not enough to change 1 value\n",
        ),
    ] {
        folder.write("a.dzn", answer);
        let run = folder.run(FERZ, &format!("{verb} m.fzn --answer a.dzn"));
        assert_eq!((run.status, &*run.out), (status, text), "{verb} {answer}: {}", run.err);
    }
}

#[test]
fn what_generate_and_repair_print_is_an_answer() {
    let folder = Folder::with(&[("m.fzn", ORDER), ("wrong.dzn", "a = 3; b = 3; on = false;")]);
    for format in ["text", "json"] {
        for (verb, status) in
            [("generate m.fzn", "completable"), ("repair m.fzn --answer wrong.dzn", "valid")]
        {
            folder.write("out", folder.run(FERZ, &format!("{verb} --format {format}")).answer());
            assert_eq!(folder.ask("check m.fzn --answer out").0["status"], status);
        }
    }
}

#[test]
fn generate_says_when_there_are_no_more_puzzles() {
    let run =
        Folder::with(&[("m.fzn", ORDER)]).run(FERZ, "generate m.fzn --count 9 --format jsonl");
    assert!(run.err.contains("only 5 different puzzles, not 9"), "{run:?}");
    let givens = |line| serde_json::from_str::<Value>(line).unwrap()["givens"].to_string();
    let mut puzzles: Vec<_> = run.out.lines().map(givens).collect();
    puzzles.sort();
    assert_eq!(
        puzzles,
        [
            r#"{"a":1,"b":3,"on":null}"#,
            r#"{"a":1,"b":null,"on":false}"#,
            r#"{"a":2,"b":null,"on":null}"#,
            r#"{"a":null,"b":2,"on":null}"#,
            r#"{"a":null,"b":null,"on":true}"#,
        ]
    );
}

#[test]
fn a_bad_answer_is_refused_with_its_line() {
    let folder = Folder::with(&[("m.fzn", ORDER)]);
    for (answer, cause) in [
        (
            "a = 1;\n% onn = 1\nonn = true;\n",
            "a.dzn:3: there is no variable `onn`; a similar name is `on`",
        ),
        ("{\"a\": 1,\r\n \"b\": [2]}", "a.dzn:2: `b` is one value"),
        ("a = 1;\n\nb = ;", "a.dzn:3: in `b`: expected a value"),
        ("[1, 2]", "a.dzn:1: expected values by name"),
        ("=====UNSATISFIABLE=====\n", "a.dzn: it holds no answer"),
        ("", "a.dzn: it holds no answer"),
    ] {
        folder.write("a.dzn", answer);
        for verb in ["check", "repair", "hint"] {
            let run = folder.run(FERZ, &format!("{verb} m.fzn --answer a.dzn"));
            assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
        }
    }
}

#[test]
fn options_without_a_meaning_are_refused() {
    let folder = Folder::with(&[("free.fzn", "var int: x :: output_var; solve satisfy;")]);
    for (arguments, cause) in [
        ("check sudoku --redundant", "--redundant is for"),
        ("check m.mzn --redundant --answer a.dzn", "cannot be used with"),
        ("check m.mzn - --answer -", "standard input cannot hold both"),
        ("solve queens 4 -D n=4", "a parameter of a .mzn model"),
        ("bench queens 4 -D n=4", "a parameter of a .mzn model"),
        ("solve m.mzn -D n", "expected NAME=VALUE"),
        ("solve m.mzn -D n=1;m=2", "expected one value"),
        ("solve m.mzn -D n=1%", "expected one value"),
        ("solve m.mzn -D n=1/*", "expected one value"),
        (r#"solve m.mzn -D n='"';m='"'"#, "expected one value"),
        (r#"solve m.mzn -D n="\("")";m="""#, "expected one value"),
        ("generate free.fzn", "`x` has no bounds"),
    ] {
        let run = folder.run(FERZ, arguments);
        assert!(run.status == 2 && run.err.contains(cause), "{arguments}: {run:?}");
    }
}

#[test]
fn what_generate_remarks_is_a_comment_in_minizinc() {
    let none = "var 1..2: a :: output_var; constraint int_ne(a, a); solve satisfy;";
    let folder = Folder::with(&[("m.fzn", ORDER), ("none.fzn", none)]);
    for (arguments, status, text) in [
        ("none.fzn", 0, "% none: the model has no solution; `check` says why\n"),
        ("m.fzn --instance-time-limit 0s", 3, "% unknown: the search was stopped\n"),
    ] {
        let run = folder.run(FERZ, &format!("generate {arguments}"));
        assert_eq!((run.status, &*run.out), (status, text), "{}", run.err);
    }
}

#[test]
fn a_stop_is_never_a_verdict() {
    let folder = Folder::with(&[("m.fzn", ORDER)]);
    for verb in ["check", "repair", "hint", "generate"] {
        for limit in ["--time-limit", "--instance-time-limit"] {
            assert_eq!(
                folder.ask(&format!("{verb} m.fzn {limit} 0s")),
                (json!({"status": "unknown"}), 3)
            );
        }
    }
}

#[test]
fn nothing_is_proved_of_what_may_lie_out_of_range() {
    let model = "var int: x :: output_var; var int: y; constraint int_times(x, x, y);
        constraint int_le(2000000000, x); solve satisfy;";
    for verb in ["check", "repair", "hint"] {
        let run = Folder::with(&[("m.fzn", model)]).run(FERZ, &format!("{verb} m.fzn"));
        assert!(run.status == 2 && run.err.contains("out of range"), "{verb}: {run:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn domains_are_the_declared_ones_and_definitions_are_no_blanks() {
    let folder = Folder::with(&[("m.mzn", QUEUE)]);
    for (answer, broken) in [
        (
            "place = [3, 1, 1];",
            json!([
                "m.mzn:5 (a = Bob, b = Cat)",
                "Ann is before Bob",
                "Cat is last",
                "Ann is not last"
            ]),
        ),
        ("place = [4, 1, 2];", json!(["Ann is before Bob", "Cat is last", "place[Ann] = 4"])),
        ("place = [1, 2, 3]; gap = 1;", json!(["gap = 1"])),
    ] {
        folder.write("a.dzn", answer);
        let expected = json!({"status": "invalid", "broken": broken});
        assert_eq!(folder.ask("check m.mzn -D last=3 --answer a.dzn"), (expected, 1));
    }
    // The data must outlast the first flattening.
    let run = folder.finish(folder.command(FERZ, "check m.mzn - --redundant"), "last = 3;");
    assert!(run.answer().contains("without this rule\n# Ann is not last\nplace = "));
}

#[test]
#[ignore = "needs minizinc"]
fn a_definition_outside_its_domain_breaks_no_other_rule() {
    let model = r#"array[1..3] of var 1..3: x; var 0..5: n = sum(x);
constraint :: "rising" x[1] < x[2];
constraint :: "high" x[3] = 3;"#;
    let folder = Folder::with(&[("m.mzn", model)]);
    for (answer, broken) in [
        ("x = [3, 3, 3];", json!(["the domain of n", "rising"])),
        ("x = [1, 7, 3];", json!(["x[2] = 7"])),
    ] {
        folder.write("a.dzn", answer);
        assert_eq!(folder.ask("check m.mzn --answer a.dzn").0["broken"], broken);
    }
}

#[test]
#[ignore = "needs minizinc"]
fn errors_name_no_temporary_file() {
    let folder = Folder::with(&[("m.mzn", "int: n;"), ("bom.mzn", "\u{feff}\nconstraint y;")]);
    for (arguments, place) in [("solve m.mzn -D n=m", "n=m;"), ("check bom.mzn", "\nbom.mzn:2")] {
        let run = folder.run(FERZ, arguments);
        assert!(
            run.status == 2 && run.err.contains(place) && !run.err.contains("ferz-"),
            "{run:?}"
        );
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_parameter_is_one_value() {
    let folder = Folder::with(&[("m.mzn", "string: s; int: n; output [s, show(n)];")]);
    let run = folder.run(FERZ, r#"solve m.mzn -D s="a;n=1;%\"" -Dn=2*3;"#);
    assert_eq!(run.answer(), "a;n=1;%\"6\n----------\n");
}

#[test]
#[ignore = "needs minizinc"]
fn sets_and_optional_variables_are_given_whole() {
    let model = "enum Hue = {R, 'sky blue'}; var set of Hue: s; array[0..0] of var opt bool: o;
        constraint card(s) = 1 /\\ (R in s -> absent(o[0]));";
    let folder = Folder::with(&[("m.mzn", model)]);
    let text = folder.run(FERZ, "generate m.mzn --count 9").answer();
    let items = |puzzle: &str| puzzle.split_once('\n').unwrap().1.replace('\n', "");
    let mut puzzles: Vec<_> = text.split("----------\n").map(items).collect();
    puzzles.sort();
    assert_eq!(
        puzzles,
        [
            "o = [0: false];",
            "o = [0: true];",
            "s = {'sky blue'};o = array1d(0..0, [<> | _i in 1..1]);",
            "s = {R};"
        ]
    );
    folder.write("a.dzn", "s = {R}; o = [true];");
    assert_eq!(
        folder.ask("repair m.mzn --answer a.dzn").0["changes"],
        json!([{"variable": "o[0]", "from": true, "to": null}])
    );
    folder.write("n.mzn", "var set of 1..2: s;");
    folder.write("a.dzn", "s = {1, 7};");
    assert_eq!(folder.ask("check n.mzn --answer a.dzn").0["broken"], json!(["(7 in s) = true"]));
    folder.write("a.dzn", "s = 1..9999999999;");
    let run = folder.run(FERZ, "repair n.mzn --answer a.dzn");
    assert!(run.status == 2 && run.err.contains("a.dzn:1: `s` is given over 10000"), "{run:?}");
}

/// Shrinking this clash takes far longer than any of the limits, and its search is slow to wind down.
#[test]
fn a_longer_limit_keeps_a_verdict() {
    let declarations = (0..3000).map(|i| format!("var 0..2998: x{i} :: output_var;\n"));
    let rule =
        |i| format!("constraint int_lt(x{}, x{i}) :: mzn_constraint_name(\"r{i}\");\n", i - 1);
    let model: String = declarations.chain((1..3000).map(rule)).collect();
    let folder = Folder::with(&[("m.fzn", &(model + "solve satisfy;"))]);
    let status =
        |limit| folder.ask(&format!("check m.fzn --time-limit {limit}s")).0["status"].take();
    let statuses = [1, 2, 3].map(status);
    let mut from_verdict = statuses.iter().skip_while(|&status| status == "unknown").peekable();
    assert!(
        from_verdict.peek().is_some() && from_verdict.all(|status| status == "none"),
        "{statuses:?}"
    );
}
