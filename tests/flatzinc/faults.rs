//! Bad FlatZinc: a message with the line, a failing status, and no answer.

use crate::{FERZ, FZN_FERZ, Folder, listed};

/// Puts each item on line 3 of a sound model. The message must mention the cause beside it.
fn assert_refused(faults: &[(&str, &str)]) {
    let folder = Folder::with(&[]);
    for (item, cause) in faults {
        let start = "var 1..3: x :: output_var;\nvar bool: b;\n";
        let end = if item.starts_with("solve") { "" } else { "solve satisfy;\n" };
        folder.write("bad.fzn", format!("{start}{item}\n{end}"));
        for (program, arguments) in [(FZN_FERZ, "bad.fzn"), (FERZ, "count bad.fzn")] {
            let run = folder.run(program, arguments);
            assert!(matches!(run.status, 1 | 2), "{item:.80}: {run:?}");
            assert!(["", "=====ERROR=====\n"].contains(&&*run.out), "{item:.80}: {run:?}");
            assert!(
                run.err.contains("bad.fzn:3: ") && run.err.contains(cause),
                "{item:.80}: {run:?}"
            );
        }
    }
}

#[test]
fn syntax_errors() {
    assert_refused(&[
        ("constraint int_eq(x 1);", "expected"),
        ("constraint int_eq(x, 1));", "expected"),
        ("var 1..: y;", "expected"),
        ("var 1..3 y;", "expected"),
        ("constraint int_eq(x, $);", "$"),
        ("solve maximise x;", "expected"),
        ("solve satisfy; solve satisfy;", "solve"),
    ]);
}

#[test]
fn unknown_constraints_and_names() {
    assert_refused(&[
        ("constraint int_similar(x, 1);", "int_similar"),
        ("constraint int_eq(x, ghost);", "ghost"),
        ("array [1..1] of var int: a = [ghost];", "ghost"),
        ("solve minimize ghost;", "ghost"),
        ("var 1..2: x;", "`x`"),
    ]);
}

#[test]
fn wrong_arguments() {
    assert_refused(&[
        ("constraint int_eq(x);", "int_eq"),
        ("constraint int_eq(x, 1, 2);", "int_eq"),
        ("constraint int_eq([x], 1);", "int_eq"),
        ("constraint int_lin_le([1, 2], [x], 3);", "int_lin_le"),
        ("constraint int_lin_le([x], [x], 3);", "int_lin_le"),
        ("constraint bool_clause([x], []);", "bool_clause"),
        ("constraint int_eq_reif(x, 1, x);", "int_eq_reif"),
        ("constraint set_in(x, 2);", "set_in"),
        ("array [1..3] of int: a = [1, 2];", "3"),
    ]);
}

#[test]
fn floats() {
    assert_refused(&[
        ("var float: f;", "continuous"),
        ("var 0.0..1.5: f;", "continuous"),
        ("constraint int_le(x, 1.5);", "must be an integer"),
        ("constraint float_sin(1.0, 2e3);", "not supported"),
    ]);
}

#[test]
fn deep_nesting() {
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
    assert_refused(&[
        (&format!("solve :: {} satisfy;", nested("seq_search([", "])")), "nest"),
        (&format!("var bool: c :: {};", nested("f(", ")")), "nest"),
        (&format!("constraint int_eq(x, {});", nested("[", "]")), ""),
    ]);
}

#[test]
fn numbers_past_the_range() {
    assert_refused(&[
        ("constraint int_le(x, 99999999999999999999);", "range"),
        ("constraint int_le(x, 18446744073709551617);", "range"),
        ("constraint int_le(x, 0xFFFFFFFFFFFFFFFFF);", "range"),
        ("var 0..9223372036854775807: y;", "range"),
        ("var -9223372036854775808..0: y;", "range"),
        ("var {1, 4611686018427387904}: y;", "range"),
    ]);
}

/// Each model has a solution past the range, so "unsatisfiable" would be a wrong answer.
#[test]
fn a_result_past_the_range_is_refused() {
    let folder = Folder::with(&[]);
    for constraint in
        ["int_times(x, x, z)", "int_pow(x, 3, z)", "int_lin_eq([4294967296, -1], [x, z], 0)"]
    {
        let declarations = "var 4294967296..4294967297: x; var int: z :: output_var;";
        folder.write("wide.fzn", format!("{declarations} constraint {constraint}; solve satisfy;"));
        let run = folder.run(FZN_FERZ, "wide.fzn");
        assert!(run.status != 0 && run.err.contains("range"), "{constraint}: {run:?}");
    }
}

#[test]
fn files_read_alike_however_they_are_saved() {
    let clean = "% caf\u{e9}\nvar 1..2: x :: output_var;\nsolve satisfy;\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = clean.chars().map(|letter| letter as u8).collect();
    let folder = Folder::with(&[]);
    for saved in [marked.clone().into_bytes(), utf16, latin1] {
        folder.write("saved.fzn", saved);
        for (program, arguments) in [(FZN_FERZ, "-a saved.fzn"), (FERZ, "solve saved.fzn --all")] {
            assert_eq!(listed(&folder.run(program, arguments).answer(), &["x"]), [[1], [2]]);
        }
    }
}
