//! How constraints without a name are split into rules, and what those are called.

use serde_json::json;

use crate::Folder;

/// It takes two lines, so a constraint after it starts on the third.
const HEAD: &str = r#"include "cost_regular.mzn"; enum Hue = {Red, Blue}; array[1..2] of int: a = [1, 2];
array[1..3] of var 1..3: x; var 1..3: p; var 1..3: q; var Hue: hue;
"#;

const ANSWER: &str = "x = [1, 1, 3]; p = 1; q = 3; hue = Red;";

/// That `v` is `cost`, in a way that MiniZinc cannot reify.
const RIGID: &str = "predicate costs(var int: v, var int: cost) =
    cost_regular([v], 1, 3, [|1, 1, 1|], 1, {1}, [|1, 2, 3|], cost);";

/// Checks which rules of each model the answer breaks. They are given without `m.mzn:`, in the order of their names.
#[track_caller]
fn assert_broken(rest: &str, cases: &[(&str, &str)]) {
    let folder = Folder::with(&[("a.dzn", ANSWER)]);
    for (constraint, expected) in cases {
        folder.write("m.mzn", format!("{HEAD}constraint {constraint};\n{rest}"));
        let (verdict, _) = folder.ask("check m.mzn --answer a.dzn");
        let mut broken: Vec<String> =
            serde_json::from_value(verdict["broken"].clone()).expect(constraint);
        broken.sort();
        assert_eq!(broken.join("; ").replace("m.mzn:", ""), *expected, "{constraint}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn each_conjunct_that_is_required_is_a_rule() {
    assert_broken(
        "",
        &[
            ("\n p = 2", "3"),
            ("p = 2\n /\\ q = 3\n /\\ (\n q = 1)", "3; 6"),
            (r"p = 2 /\ q = 3 /\ q = 1", "3:12; 3:30"),
            ("p = 1 -> (\n q = 1 /\\\n p = 2)", "4; 5"),
            ("p = 2 \\/ (\n q = 1 /\\\n p = 2)", "3"),
            ("if p = 1 then\n q = 1 /\\\n p = 2 else\n q = 2 endif", "4; 5"),
            ("let { var int: s = p + q } in\n s = 2", "3"),
            ("let {\n var 0..2: s = p + q;\n constraint s = 3 } in\n s = 4 /\\\n s = 2", "4; 5; 7"),
            ("let { var int: v = a[q] } in\n v = 1 /\\\n v = 2", "3"),
            ("(p = 2 /\\\n q = 1) :: \"both\" /\\\n q = 2", "both; 5"),
        ],
    );
}

#[test]
#[ignore = "needs minizinc"]
fn each_turn_is_called_by_its_loop_variables() {
    assert_broken(
        "",
        &[
            ("forall(i, j in 1..3 where i < j)(\n x[i] != x[j])", "4 (i = 1, j = 2)"),
            ("forall(h in Hue)(forall(i in 2..3)(hue = h \\/ x[i] = 1))", "3 (h = Blue, i = 3)"),
            ("forall([x[i] = 1 | _ in 1..2, i in 1..3]) /\\ p = 2", "3; 3 (i = 3)"),
            ("forall(i in 1..2, k = i + 1 where x[k] > 2)(x[i] = 2)", "3 (i = 2)"),
            (
                "forall(i in 2..2)(forall(i in i..3)(let { int: i = 1 } in x[i] = 2 /\\\n true))",
                "3 (i = 2, i = 2); 3 (i = 2, i = 3)",
            ),
            ("forall(v in x)(v = 3)", "3 (v = #1); 3 (v = #2)"),
            (
                "forall(s in [{1, 2}, {3}, {2 * i | i in 1..30}])(q in s)",
                "3 (s = #3); 3 (s = 1..2)",
            ),
            (r#"forall(s in ["a\"b"])(p = 2)"#, r#"3 (s = "a\"b")"#),
            ("forall(i in 2..3)(forall(j in 2..a[i])(p = j))", "3 (i = 2, j = 2); 3 (i = 3)"),
            ("forall(i in 2..3)(let { var opt bool: o = (x[i] = 1) } in o)", "3 (i = 3)"),
        ],
    );
}

#[test]
#[ignore = "needs minizinc"]
fn a_predicate_with_one_call_is_split_like_an_item() {
    let predicates = "predicate puzzle(array[int] of var int: x) = forall(i in 2..3)(x[i] = 1) /\\
        low(x[3]);\npredicate low(var 1..2: v) = v < 3 /\\\n v < 2;";
    assert_broken(
        predicates,
        &[
            ("puzzle(x)", "4 (i = 3); 5"),
            ("puzzle([1, 1, 2])", "4 (i = 3); 7"),
            ("puzzle(x) /\\ puzzle([p, p, p])", "3:12"),
            ("forall(k in 1..1)(puzzle(x))", "3 (k = 1)"),
        ],
    );
    // The call is meant for the standard library's overload.
    let overload = "predicate increasing(array[int] of var float: v) = true /\\ true;";
    assert_broken(
        &format!("include \"increasing.mzn\"; {overload}"),
        &[("increasing([q, p])", "3")],
    );
}

#[test]
#[ignore = "needs minizinc"]
fn what_cannot_be_reified_is_split_as_far_as_is_safe_and_quick() {
    assert_broken(
        RIGID,
        &[
            ("forall(i in 1..3)(costs(x[i], 1)) /\\ p = 2", "3; 3 (i = 3)"),
            ("forall(v in x)(costs(v, 1))", "3"),
            ("forall(i in 2..3, j in 1..20)(costs(x[i], 1))", "3 (i = 3)"),
            ("forall(i in 2..3)(let { var 0..9: c } in costs(x[i], c) /\\ c = 1)", "3 (i = 3)"),
            ("let { var int: v = a[p] } in\n costs(v, 2) /\\\n q = 1", "3"),
        ],
    );
}

#[test]
#[ignore = "needs minizinc"]
fn long_loops_lose_their_last_variables() {
    assert_broken(
        "",
        &[
            (
                "forall(i in 2..3, j in 1..1100)(x[i] * j != 3)\n /\\ forall(k in 1..9)(q + k != 5)",
                "3 (i = 2); 3 (i = 3); 4 (k = 2)",
            ),
            // Turns that require nothing do not count.
            ("forall(j in 1..3000)(j = 7 -> p = 2)", "3 (j = 7)"),
        ],
    );
}

#[test]
#[ignore = "needs minizinc"]
fn a_turn_that_requires_nothing_is_no_rule() {
    let model = "array[1..2] of var 1..2: x; array[1..2] of int: clue = [2, 0];
        constraint forall(i in 1..2)(if clue[i] > 0 then x[i] = clue[i] else true endif)
        /\\ x[1] != x[2]\n /\\ x[1] + x[2] = 3;";
    let (verdict, _) = Folder::with(&[("m.mzn", model)]).ask("check m.mzn --redundant");
    assert_eq!(verdict["redundant"], json!(["m.mzn:3", "m.mzn:4"]));
}
