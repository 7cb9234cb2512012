//! `.mzn` models in the verbs, and ferz as MiniZinc's solver.

use serde_json::{Value, json};

use crate::{FERZ, FZN_FERZ, Folder};

const PICK: &str = r#"
    enum Fruit = {Apple, Pear, Plum}; Fruit: banned; int: n;
    var Fruit: pick; var opt 1..n: extra;
    constraint pick != banned /\ absent(extra);
    output ["\(pick) \(extra)\n----------\nof \(n)"];"#;

#[test]
fn a_missing_minizinc_gets_advice() {
    let folder = Folder::with(&[("model.mzn", "var bool: b;")]);
    let mut command = folder.command(FERZ, "solve model.mzn");
    command.env("PATH", folder.path("tmp"));
    let run = folder.finish(command, "");
    assert!(run.status == 2 && run.err.contains("apt-get install minizinc"), "{run:?}");
}

#[test]
fn install_writes_strict_json_and_the_library() {
    let folder = Folder::with(&[]);
    let place = folder.path(r#"a "quoted\ name"#);
    for _ in 0..2 {
        let mut command = folder.command(FERZ, "minizinc install --dir");
        command.arg(&place);
        folder.finish(command, "").answer();
    }
    let configuration: Value =
        serde_json::from_slice(&std::fs::read(place.join("ferz.msc")).unwrap()).unwrap();
    let path = |key: &str| place.join(configuration[key].as_str().unwrap());
    assert_eq!(path("executable"), std::fs::canonicalize(FZN_FERZ).unwrap());
    assert!(path("mznlib").join("redefinitions.mzn").is_file());
}

#[test]
#[ignore = "needs minizinc"]
fn the_output_item_is_honoured_with_data_from_anywhere() {
    let folder = Folder::with(&[
        ("pick.mzn", PICK),
        ("-a$(x);'.mzn", PICK),
        ("banned.dzn", "banned = Pear;"),
        ("--help.json", r#"{"n": 2}"#),
        ("n.txt", "n = 2;"),
        ("marked.dzn", "\u{feff}n = 2;\r\n"),
        ("joined.dzn", "\u{feff}% both\n\u{feff}n = 2;\u{feff}banned = Pear;"),
        ("marked.mzn", "\u{feff}include \"pick.mzn\";\r\n"),
        ("UPPER.MZN", PICK),
    ]);
    let expected = "Apple <>\n----------\nof 2\n----------\nPlum <>\n----------\nof 2\n----------\n==========\n";
    for files in [
        "pick.mzn banned.dzn n.txt",
        "pick.mzn - banned.dzn",
        "marked.mzn marked.dzn banned.dzn",
        "pick.mzn joined.dzn",
        "UPPER.MZN n.txt banned.dzn",
        "-- -a$(x);'.mzn banned.dzn --help.json",
    ] {
        let run = |verb| folder.finish(folder.command(FERZ, &format!("{verb} {files}")), "n = 2;");
        assert_eq!(run("solve --all").answer(), expected);
        assert_eq!(run("count").answer(), "2\n");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn json_holds_the_models_own_variables() {
    let model = "array[1..2, 1..2] of var 0..1: a; var set of 1..2: s; var 7..7: k;
        solve maximize sum(a) + card(s); output [\"ignored\"];";
    let out = Folder::with(&[("m.mzn", model)]).run(FERZ, "solve m.mzn --format jsonl").answer();
    let solution = json!({"a": [[1, 1], [1, 1]], "s": {"set": [[1, 2]]}, "k": 7});
    let expected = json!({"objective": 6, "optimal": true, "bound": 6, "solution": solution});
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap(), expected);
}

#[test]
#[ignore = "needs minizinc"]
fn models_that_flattening_decides_are_answered() {
    let folder = Folder::with(&[("no.mzn", "constraint false;"), ("yes.mzn", "output [\"hi\"];")]);
    assert_eq!(folder.run(FERZ, "solve no.mzn").answer(), "=====UNSATISFIABLE=====\n");
    assert_eq!(folder.run(FERZ, "count no.mzn").answer(), "0\n");
    assert_eq!(folder.run(FERZ, "solve yes.mzn").answer(), "hi\n----------\n");
}

#[test]
#[ignore = "needs minizinc"]
fn minizincs_errors_are_passed_on() {
    for (model, cause) in [
        ("var 1..3: x;\nconstraint x > ghost;", "bad.mzn:2"),
        ("int: size; var 1..size: x;", "size"),
        ("var 0.0..1.0: f;", "continuous"),
        ("var 1..2: x; output [assert(fix(x) > 2, \"too small\", \"\")];", "too small"),
    ] {
        let run = Folder::with(&[("bad.mzn", model)]).run(FERZ, "solve bad.mzn");
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn the_time_limit_covers_flattening() {
    let model = "constraint forall(i, j, k in 1..9999 where i + j + k < 0)(false);";
    let run = Folder::with(&[("slow.mzn", model)]).run(FERZ, "count slow.mzn --time-limit 300ms");
    assert!(run.status == 3 && run.out.is_empty(), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn the_strength_of_all_different_is_as_asked() {
    let model =
        "include \"globals.mzn\"; array[1..4] of var {1, 3, 5}: x; constraint all_different(x);";
    let folder = Folder::with(&[("m.mzn", model)]);
    let nodes = |strength| {
        let run = folder
            .run(FERZ, &format!("solve m.mzn --stats --kernel general --all-different {strength}"));
        assert_eq!(run.out, "=====UNSATISFIABLE=====\n");
        let nodes = run.err.lines().find_map(|line| line.strip_prefix("nodes: "));
        nodes.unwrap().parse::<u64>().unwrap()
    };
    assert!(nodes("domain") < nodes("value"));
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_the_copies_of_a_model() {
    use std::os::unix::fs::PermissionsExt;

    // This stands in for MiniZinc, and lists the folder that it is given for temporary files.
    let lister = "#!/bin/sh\nls -ld \"$TMPDIR\" >&2\n";
    let folder = Folder::with(&[("m.mzn", "int: n; var 1..n: x;"), ("minizinc", lister)]);
    std::fs::set_permissions(folder.path("minizinc"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = folder.command("sh", "-c");
    command.args([r#"umask 0; PATH="$PWD:$PATH" exec "$0" count m.mzn -"#, FERZ]);
    let run = folder.finish(command, "n = 3;");
    assert!(run.err.starts_with("drwx------"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn solutions_differ_only_in_what_is_printed() {
    let folder =
        Folder::with(&[("m.mzn", "var opt 1..3: x;"), ("d.dzn", "mzn_absent_zero = false;")]);
    assert_eq!(folder.run(FERZ, "count m.mzn d.dzn").answer(), "4\n");
    let sets = "var set of 1..2: s; var set of 1..2: t; var set of 1..2: z;";
    for (model, count) in [
        ("array[1..2] of var opt bool: x;".into(), 9),
        ("var 0..3: x; var {0, 3}: y :: no_output; var 0..3: z; constraint x <= y /\\ y <= z;".into(), 7),
        ("var opt 1..2: x; mzn_absent_zero = false;".into(), 3),
        ("var bool: p; var bool: q; var opt 1..1: z; constraint occurs(z) = (p /\\ q); output [show(z)];".into(), 2),
        (format!("{sets} constraint z = s intersect t; output [show(z)];"), 4),
        (format!("{sets} var 1..2: i; constraint z = [s, t][i]; output [show(z)];"), 4),
        (format!("{sets} constraint t = t union s; output [show(s), show(t)];"), 9),
    ] {
        let folder = Folder::with(&[("m.mzn", &model)]);
        let answer = |arguments| folder.run(FERZ, arguments).answer();
        assert_eq!(answer("count m.mzn"), format!("{count}\n"), "{model}");
        assert_eq!(answer("solve m.mzn --all").matches("----------").count(), count, "{model}");
        assert_eq!(answer("solve m.mzn --all --format jsonl").lines().count(), count, "{model}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_call_that_comes_twice_under_conditions_may_have_undefined_arguments() {
    let model = "predicate p(var int: y) = y > 1; var bool: b; var bool: c; var 0..2: i;";
    // Where `i` is 0, `b` and `c` are false. Elsewhere they are free if `p` holds.
    for (declarations, argument, count) in [
        ("array[1..2] of var 1..2: a;", "a[i]", 4 + 2 * (2 * 4 + 2)),
        ("array[1..2] of int: a = [0, 1];", "a[i] + 1", 1 + 1 + 4),
        ("array[1..2, 1..2] of int: a = [|1, 5|5, 2|];", "a[i, i]", 1 + 1 + 4),
        ("array[1..2] of set of int: a = [{1}, {1, 2}];", "card(a[i])", 1 + 1 + 4),
        ("", "2 div i", 1 + 4 + 1),
        ("", "3 mod i + 1", 1 + 1 + 4),
    ] {
        let calls = format!("constraint b -> p({argument}); constraint c -> p({argument});");
        let folder = Folder::with(&[("m.mzn", &format!("{model} {declarations} {calls}"))]);
        assert_eq!(folder.run(FERZ, "count m.mzn").answer(), format!("{count}\n"), "{argument}");
    }
}

/// Each model gets its count, or a refusal that names the version that it needs.
#[test]
#[ignore = "needs minizinc"]
fn what_an_older_minizinc_flattens_wrongly_is_mended_or_refused() {
    let starts = r#"include "globals.mzn"; array[1..2] of var opt 0..2: s;"#;
    // Each has its count, whether the `ferz` command may refuse it, and whether `fzn-ferz` may.
    for (constraints, count, may_refuse, solver_may_refuse) in [
        ("constraint occurs(s[1]); constraint disjunctive(s, [2, 2]);", 5, false, Some(true)),
        ("constraint occurs(s[1]); constraint deopt(s[1]) = 2;", 4, false, Some(true)),
        ("constraint occurs(s[1]); constraint s[1] >= 1;", 8, false, Some(true)),
        ("constraint occurs(s[1]);", 12, false, Some(false)),
        ("constraint alternative(s[1], 1, [s[2]], [1]);", 3, false, Some(false)),
        ("constraint s[1] in {0, 2};", 8, true, None),
        ("constraint (s[1]) ∈ {0, 2};", 8, true, None),
        ("constraint forall(v in s)(v in {0, 2});", 4, true, None),
        ("constraint forall(i in 1..2)(occurs(s[i]) -> s[i] in {0, 2});", 9, false, None),
        (
            "predicate p(var opt int: x) = occurs(x); var 1..3: x; constraint x in {1, 3};",
            32,
            false,
            None,
        ),
        ("var 0..2: i; constraint i > 0 -> absent(s[i]);", 24, true, None),
        ("var 1..2: i; constraint i > 1 -> absent(s[i]);", 20, false, None),
        ("var 0..2: i; constraint s[i] = 1;", 8, false, None),
        (
            "var bool: b; constraint (let { constraint occurs(s[1]) } in occurs(s[2])) -> b;",
            23,
            false,
            None,
        ),
        ("constraint forall(i in 1..2)(occurs(s[i]) /\\ deopt(s[i]) in {0, 2});", 4, false, None),
        ("constraint not (let { constraint occurs(s[1]) } in occurs(s[2]));", 7, true, None),
    ] {
        let folder = Folder::with(&[("m.mzn", &format!("{starts}\n{constraints}"))]);
        let is_refused =
            |run: &crate::Run| run.status != 0 && run.err.contains("needs MiniZinc 2.");
        let run = folder.run(FERZ, "count m.mzn");
        assert!(
            run.out == format!("{count}\n") || may_refuse && is_refused(&run),
            "{constraints}: {run:?}"
        );
        if let Some(may_refuse) = solver_may_refuse {
            folder.run(FERZ, "minizinc install").answer();
            let run = folder.run("minizinc", "--solver ferz -a m.mzn");
            let listed = run.out.matches("----------").count();
            assert!(listed == count || may_refuse && is_refused(&run), "{constraints}: {run:?}");
        }
    }
}
