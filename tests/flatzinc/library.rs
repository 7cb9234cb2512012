//! The solver's MiniZinc library, under every version of MiniZinc.

use std::collections::BTreeSet;

use crate::versions::{install, with_each_version};
use crate::{FZN_FERZ, Folder};

/// An item without the block comment before it.
fn uncommented(item: &str) -> &str {
    let item = item.trim_start();
    item.strip_prefix("/*")
        .and_then(|rest| rest.split_once("*/"))
        .map_or(item, |(_, rest)| rest.trim_start())
}

/// What a file includes, and the name and parameter types of all that it declares.
fn declared(text: &str) -> BTreeSet<String> {
    let code: String =
        text.lines().flat_map(|line| [line.split('%').next().unwrap(), " "]).collect();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let describe = |item: &str| match uncommented(item).split_once(' ')? {
        ("include", name) => Some(name.to_owned()),
        ("predicate" | "function" | "test" | "annotation", rest) => {
            let (name, rest) = rest.split_once('(')?;
            let parameters = squeezed(rest.split_once(')')?.0).replace("[int,int]", "[int;int]");
            let types: Vec<_> =
                parameters.split(',').filter_map(|p| Some(p.split_once(':')?.0)).collect();
            Some(format!("{}({})", squeezed(name), types.join(",")))
        }
        _ => None,
    };
    code.split(';').filter_map(describe).collect()
}

#[test]
#[ignore = "needs minizinc"]
fn each_file_declares_all_that_the_one_it_replaces_does() {
    let mut files = install(&Folder::with(&[]));
    // These hold helpers of the standard decompositions, which no other file calls.
    files.retain(|(name, _)| name != "nosets.mzn" && name != "fzn_table_int_reif.mzn");
    // One file stands in for all of these, which the tests of graphs call.
    files.retain(|(_, text)| !text.starts_with("include \"ferz_graphs.mzn\""));
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    with_each_version(|version| {
        for ((name, own), standard) in files.iter().zip(version.standard_files(&names)) {
            assert_eq!(standard.is_none(), name.starts_with("ferz_"), "{version:?}: {name}");
            let (own, standard) = (declared(own), declared(&standard.unwrap_or_default()));
            assert!(!standard.is_empty() || !name.starts_with("fzn_"), "{version:?}: {name}");
            let missing: Vec<_> = standard.difference(&own).collect();
            assert!(missing.is_empty(), "{version:?}: {name} lacks {missing:?}");
        }
    });
}

/// `late` makes each start of 0 absent, and `none` has a start that is known to be.
const PREAMBLE: &str = "include \"globals.mzn\";
    array[1..1] of opt int: none = [<>, 0][1..1];
    function array[int] of var opt int: late(array[int] of var int: starts) =
        [if start > 0 then start else <> endif | start in starts];\n";

/// A global over `x[1..4]`, each in `0..4`: the call, its propagator if it has one, and its meaning.
type Global = (&'static str, &'static str, fn([i64; 4]) -> bool);

const GLOBALS: &[Global] = &[
    ("all_different(x[1..4])", "fzn_all_different_int", |x| BTreeSet::from(x).len() == 4),
    ("circuit(x[1..4])", "ferz_circuit", |x| {
        is_subcircuit(x, 1) && (1..).zip(x).all(|(i, to)| i != to)
    }),
    ("circuit(array1d(0..3, x[1..4]))", "ferz_circuit", |x| {
        is_subcircuit(x, 0) && (0..).zip(x).all(|(i, to)| i != to)
    }),
    ("circuit([x[1]])", "", |_| false),
    ("subcircuit(x[1..4])", "ferz_subcircuit", |x| is_subcircuit(x, 1)),
    ("subcircuit(array1d(0..3, x[1..4]))", "ferz_subcircuit", |x| is_subcircuit(x, 0)),
    ("cumulative(x[1..3], [2, 2, 3], [1, x[4], 1], 2)", "fzn_cumulative", |[a, b, c, demand]| {
        let tasks = [(a..a + 2, 1), (b..b + 2, demand), (c..c + 3, 1)];
        let load = |time| tasks.iter().filter(|t| t.0.contains(&time)).map(|t| t.1).sum::<i64>();
        (0..8).all(|time| load(time) <= 2)
    }),
    ("disjunctive(x[1..3], [2, 1, x[4]])", "fzn_disjunctive", |[a, b, c, d]| {
        apart(a, 2, b, 1) && (d == 0 || apart(a, 2, c, d) && apart(b, 1, c, d))
    }),
    ("disjunctive_strict(x[1..3], [2, 1, x[4]])", "fzn_disjunctive", |[a, b, c, d]| {
        apart(a, 2, b, 1) && apart(a, 2, c, d) && apart(b, 1, c, d)
    }),
    (
        "cumulative(late(x[1..3]) ++ none, [2, 2, 3, 1], [1, x[4], 1, 3], 2)",
        "ferz_cumulative_opt",
        |x| {
            let tasks = [(x[0], 2, 1), (x[1], 2, x[3]), (x[2], 3, 1)];
            let at =
                |time| tasks.iter().filter(move |t| t.0 > 0 && (t.0..t.0 + t.1).contains(&time));
            (0..8).all(|time| at(time).map(|t| t.2).sum::<i64>() <= 2)
        },
    ),
    ("disjunctive(late(x[1..3]), [2, 1, x[4]])", "ferz_disjunctive_opt", |[a, b, c, d]| {
        late_apart(a, 2, b, 1) && (d == 0 || late_apart(a, 2, c, d) && late_apart(b, 1, c, d))
    }),
    (
        "disjunctive_strict(late(x[1..3]) ++ none, [2, 1, x[4], 0])",
        "ferz_disjunctive_opt",
        |[a, b, c, d]| late_apart(a, 2, b, 1) && late_apart(a, 2, c, d) && late_apart(b, 1, c, d),
    ),
    ("alternative(late([x[1]])[1], x[4], late([x[2], x[3]]), [2, 0])", "ferz_alternative", |x| {
        x == [0; 4] || x[0] > 0 && (x == [x[0], x[0], 0, 2] || x == [x[0], 0, x[0], 0])
    }),
    ("span(late([x[1]])[1], x[4], late([x[2], x[3]]), [2, 1])", "ferz_span", |[a, b, c, d]| {
        let parts = [(b, b + 2), (c, c + 1)].into_iter().filter(|part| part.0 > 0);
        parts.reduce(|p, q| (p.0.min(q.0), p.1.max(q.1))).unwrap_or((0, 0)) == (a, a + d)
    }),
    // The corners in which a decomposition is most likely to differ from its propagator.
    ("global_cardinality(x[1..2], [1, 1], [x[3], x[4]])", "fzn_global_cardinality", |x| {
        x[2..] == [count(&x[..2], 1); 2]
    }),
    (
        "global_cardinality_closed(x[1..2], [1, 1, 2], [x[3], x[4], 1])",
        "fzn_global_cardinality",
        |x| [[1, 2, 1, 1], [2, 1, 1, 1]].contains(&x),
    ),
    ("global_cardinality(x[1..3], [1, 1], [1, 2], [3, 2])", "fzn_global_cardinality", |x| {
        count(&x[..3], 1) == 2
    }),
    (
        "global_cardinality_closed(x[1..3], [1, 1, 2], [2, 2, 0], [3, 3, 1])",
        "fzn_global_cardinality",
        |x| count(&x[..3], 1) >= 2 && count(&x[..3], 1) + count(&x[..3], 2) == 3,
    ),
    ("cumulative([x[1], 3000 * x[2], x[3]], [2, x[4], 1], [1, 2, 1], 2)", "fzn_cumulative", |x| {
        let [a, b, c, d] = x;
        d == 0 || apart(a, 2, 3000 * b, d) && apart(c, 1, 3000 * b, d)
    }),
    (
        "cumulative(late([x[1], 3000 * x[2], x[3]]), [x[4], 1, 2], [2, 1, 1], 2)",
        "ferz_cumulative_opt",
        |[a, _, c, d]| d == 0 || late_apart(a, d, c, 2),
    ),
    ("cumulative(x[1..3], [0, 2, 1], [5, 1, 1], x[4] - 1)", "fzn_cumulative", |[_, b, c, d]| {
        d > 2 || d == 2 && apart(b, 2, c, 1)
    }),
    ("disjunctive(x[1..2], [x[3] - 1, 2])", "", |[a, b, c, _]| {
        c == 1 || c > 1 && apart(a, c - 1, b, 2)
    }),
    ("all_different([x[1], x[1] + x[2], x[3]])", "fzn_all_different_int", |[a, b, c, _]| {
        b != 0 && c != a && c != a + b
    }),
    ("lex_less(x[1..2], [x[3], x[4], 0])", "fzn_lex_less_int", |x| x[..2] <= x[2..]),
    ("lex_lesseq([x[1], x[2], 0], [x[3], x[4]])", "fzn_lex_lesseq_int", |x| x[..2] < x[2..]),
    ("table(array1d(0..1, x[1..2]), array2d(0..1, 0..1, [1, 2, 3, 0]))", "ferz_table_int", |x| {
        [[1, 2], [3, 0]].contains(&[x[0], x[1]])
    }),
    ("table(x[1..4] ++ x[1..2], [|0, 1, 2, 3, 0, 1|4, 4, 4, 4, 4, 3|])", "ferz_table_int", |x| {
        x == [0, 1, 2, 3]
    }),
    ("global_cardinality(x[1..3], [2, 0], [x[4], 1])", "fzn_global_cardinality", |x| {
        count(&x[..3], 2) == x[3] && count(&x[..3], 0) == 1
    }),
    ("global_cardinality_closed(x[1..3], [2, 0], [x[4], 1])", "fzn_global_cardinality", |x| {
        count(&x[..3], 2) == 2 && x[3] == 2 && count(&x[..3], 0) == 1
    }),
    ("global_cardinality(x[1..4], [2, 0], [1, 0], [2, 1])", "fzn_global_cardinality", |x| {
        (1..=2).contains(&count(&x, 2)) && count(&x, 0) <= 1
    }),
    ("global_cardinality_closed(x[1..4], [2, 0], [1, 0], [3, 2])", "fzn_global_cardinality", |x| {
        (2..=3).contains(&count(&x, 2)) && count(&x, 2) + count(&x, 0) == 4
    }),
    ("inverse(x[1..2], array1d(3..4, [x[3], x[4]]))", "ferz_inverse", |x| {
        [[3, 4, 1, 2], [4, 3, 2, 1]].contains(&x)
    }),
    ("lex_less(x[1..2], [x[3], x[4]])", "fzn_lex_less_int", |x| x[..2] < x[2..]),
    ("lex_lesseq(x[1..2], [x[3], x[4]])", "fzn_lex_lesseq_int", |x| x[..2] <= x[2..]),
    ("lex_less([x[1] > 1, x[2] > 1], [x[3] > 1, x[4] > 1])", "fzn_lex_less_bool", |x| {
        [x[0] > 1, x[1] > 1] < [x[2] > 1, x[3] > 1]
    }),
    ("lex_lesseq([x[1] > 1, x[2] > 1], [x[3] > 1, x[4] > 1])", "fzn_lex_lesseq_bool", |x| {
        [x[0] > 1, x[1] > 1] <= [x[2] > 1, x[3] > 1]
    }),
    (
        "mdd_nondet(x[1..2], 3, [1, 2, 2], 4, [1, 1, 2, 3], [{1, 2}, {2, 3}, {1}, {0, 4}], [2, 3, 0, 0])",
        "",
        |[a, b, ..]| matches!((a, b), (1 | 2, 1) | (2 | 3, 0 | 4)),
    ),
    ("sliding_sum(2, 4, 2, array1d(0..3, x[1..4]))", "", |x| {
        x.windows(2).all(|pair| (2..=4).contains(&(pair[0] + pair[1])))
    }),
    ("symmetric_all_different(x[1..3])", "", |[a, b, c, _]| {
        [[1, 2, 3], [2, 1, 3], [3, 2, 1], [1, 3, 2]].contains(&[a, b, c])
    }),
    ("regular(x[1..4], 2, 2, [|1, 2|1, 0|], 1, {1})", "ferz_regular", |x| is_word(x, 1)),
    ("regular(x[1..4], 2, 2..3, array2d(1..2, 2..3, [1, 2, 1, 0]), 1, {1})", "ferz_regular", |x| {
        is_word(x, 2)
    }),
    ("table(x[1..3], [|0, 1, 2|4, 4, 9|3, 1, 0|])", "ferz_table_int", |[a, b, c, _]| {
        [[0, 1, 2], [3, 1, 0]].contains(&[a, b, c])
    }),
    ("table([x[1] > 1, x[2] > 2], [|true, false|false, true|])", "ferz_table_bool", |x| {
        (x[0] > 1) != (x[1] > 2)
    }),
];

fn apart(start: i64, length: i64, other: i64, other_length: i64) -> bool {
    start + length <= other || other + other_length <= start
}

fn late_apart(start: i64, length: i64, other: i64, other_length: i64) -> bool {
    start == 0 || other == 0 || apart(start, length, other, other_length)
}

fn count(values: &[i64], wanted: i64) -> i64 {
    values.iter().filter(|&&value| value == wanted).count() as i64
}

/// Whether this is a permutation of the indices from `first` on, with at most one proper cycle.
fn is_subcircuit(next: [i64; 4], first: i64) -> bool {
    let next = next.map(|node| (node - first) as usize);
    let moved: BTreeSet<_> = (0..4).filter(|&node| next[node] != node).collect();
    let walk = std::iter::successors(moved.first().copied(), |&node| next.get(node).copied());
    BTreeSet::from(next) == (0..4).collect() && moved == walk.take(4).collect()
}

/// Whether the word has only `low` and `low + 1`, and a `low` after each `low + 1`.
fn is_word(word: [i64; 4], low: i64) -> bool {
    (0..4).all(|i| word[i] == low || word[i] == low + 1 && word.get(i + 1) == Some(&low))
}

/// How a call `G` is used with a flag `x[5]`, and which of their truths go together.
type Context = (&'static str, fn(bool, bool) -> bool);

const CONTEXTS: [Context; 3] = [
    ("x[5] = 1 /\\ G", |flag, holds| flag && holds),
    ("x[5] = 1 <-> G", |flag, holds| flag == holds),
    ("x[5] = 1 -> G", |flag, holds| !flag || holds),
];

/// The values of `x` that satisfy a global in a context, in order.
fn solutions((_, _, holds): Global, (_, agree): Context) -> Vec<[i64; 5]> {
    let rows = (0..1250).map(|n| [n / 250, n / 50 % 5, n / 10 % 5, n / 2 % 5, n % 2]);
    rows.filter(|&[a, b, c, d, flag]| agree(flag == 1, holds([a, b, c, d]))).collect()
}

/// One model for all the globals, since flattening is slow. Each has an array of its own.
struct Joint {
    text: String,
    /// Each array's name, its constraint and its solutions.
    parts: Vec<(String, String, Vec<[i64; 5]>)>,
}

impl Joint {
    fn new(context: Context) -> Self {
        let mut joint = Self { text: PREAMBLE.into(), parts: Vec::new() };
        for (number, &global) in GLOBALS.iter().enumerate() {
            let (x, solutions) = (format!("x{number}"), solutions(global, context));
            let constraint = context.0.replace('G', global.0).replace("x[", &format!("{x}["));
            // A global without solutions would take away the others'.
            if !solutions.is_empty() {
                joint.text += &format!(
                    "array[1..5] of var 0..4: {x}; constraint {x}[5] <= 1; constraint {constraint};\n"
                );
                joint.parts.push((x, constraint, solutions));
            }
        }
        joint
    }

    /// The values that `flat` allows the array `x`, in order, with each other array fixed.
    fn list(&self, flat: &str, x: &str) -> Vec<[i64; 5]> {
        let mut text = flat[..flat.rfind("solve").unwrap()].to_owned();
        for (other, _, solutions) in self.parts.iter().filter(|part| part.0 != x) {
            for (index, value) in (1..).zip(solutions[0]) {
                text += &format!("constraint int_eq({other}[{index}], {value});\n");
            }
        }
        let folder = Folder::with(&[("m.fzn", &(text + "solve satisfy;"))]);
        let out = folder.run(FZN_FERZ, "-a m.fzn").answer();
        let prefix = format!("{x} = array1d(1..5, ");
        let rows = out.lines().filter_map(|line| line.strip_prefix(&prefix)?.strip_suffix(");"));
        let mut rows: Vec<_> = rows.map(|row| serde_json::from_str(row).unwrap()).collect();
        rows.sort();
        rows
    }
}

#[test]
#[ignore = "needs minizinc"]
fn each_global_has_its_meaning_alone_and_reified() {
    let joints = CONTEXTS.map(Joint::new);
    with_each_version(|version| {
        let flats = version.flatten(&joints.each_ref().map(|joint| joint.text.clone()));
        for (call, native, _) in GLOBALS {
            assert!(flats[0].contains(&format!("constraint {native}")), "{version:?}: {call}");
        }
        for (joint, flat) in joints.iter().zip(&flats) {
            for (x, constraint, solutions) in &joint.parts {
                assert!(joint.list(flat, x) == *solutions, "{version:?}: {constraint}");
            }
        }
    });
}
