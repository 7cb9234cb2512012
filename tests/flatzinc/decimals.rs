//! Floats over discrete decisions, against a brute force in exact fractions.

use std::collections::BTreeSet;

use num_rational::Ratio;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::versions::{Version, with_each_version};
use crate::{FERZ, Folder};

type Exact = Ratio<i64>;

/// Each point has `x` and `y`, from 1 to 4.
fn points() -> impl Iterator<Item = [i64; 2]> {
    (0..16).map(|number| [1 + number / 4, 1 + number % 4])
}

/// A random expression, and its value at each point.
fn draw(depth: u32, random: &mut impl Rng) -> (String, Vec<Exact>) {
    let (top, at) = (random.random_range(1..40), random.random_range(0..2));
    let (number, value) = match random.random_range(0..3) {
        0 => (format!("({top} / 7)"), Exact::new(top, 7)),
        1 => (format!("{:?}", top as f64 / 10.0), Exact::new(top, 10)),
        _ => (format!("({:?} - 0.3)", top as f64 / 100.0), Exact::new(top - 30, 100)),
    };
    let name = ["x", "y"][at];
    if depth == 0 {
        return (format!("({number} * {name})"), points().map(|point| value * point[at]).collect());
    }
    let ((left, a), (right, b), kind) =
        (draw(depth - 1, random), draw(depth - 1, random), random.random_range(0..8));
    let text = match kind {
        0 => format!("({left} + {right} + {number})"),
        1 => format!("({left} - {right}) / 3"),
        2 => format!("({left} * {right})"),
        3 => format!("max([{left}, {right}, {number}])"),
        4 => format!("min({left}, {right})"),
        5 => format!("abs({left} - {right})"),
        6 => format!("[{left}, {number}, {right}, 0.25][{name}]"),
        _ => {
            format!("if {name} = 2 then {left} elseif {name} = 3 then {number} else {right} endif")
        }
    };
    let result = |((a, b), point): ((Exact, Exact), [i64; 2])| match kind {
        0 => a + b + value,
        1 => (a - b) / 3,
        2 => a * b,
        3 => a.max(b).max(value),
        4 => a.min(b),
        5 => (a - b).max(b - a),
        6 => [a, value, b, Exact::new(1, 4)][point[at] as usize - 1],
        _ => [b, a, value, b][point[at] as usize - 1],
    };
    (format!("({text})"), a.into_iter().zip(b).zip(points()).map(result).collect())
}

#[test]
#[ignore = "needs minizinc"]
fn optima_and_their_number_are_those_of_exact_fractions() {
    let (mut models, mut expected) = (Vec::new(), Vec::new());
    for seed in 0..24 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let ((side, values), (goal, costs)) =
            (draw(1 + seed as u32 % 2, &mut random), draw(1, &mut random));
        // The limit is a value that the side takes, where rounding would tell. At the ends of its range MiniZinc decides.
        let distinct = Vec::from_iter(BTreeSet::from_iter(values.iter().copied()));
        let [_, inner @ .., _] = &distinct[..] else { continue };
        let Some(&limit) = inner.choose(&mut random) else { continue };
        let sign = ["<=", ">", "!=", "<"][seed as usize % 4];
        models.push(format!(
            "var 1..4: x; var 1..4: y; constraint {side} {sign} {} / {} \\/ x + y = 8; solve minimize {goal};",
            limit.numer(),
            limit.denom()
        ));
        let holds = |value: Exact| {
            [value <= limit, value > limit, value != limit, value < limit][seed as usize % 4]
        };
        let costs =
            Vec::from_iter((0..16).filter(|&at| at == 15 || holds(values[at])).map(|at| costs[at]));
        let best = *costs.iter().min().unwrap();
        expected.push((
            *best.numer() as f64 / *best.denom() as f64,
            costs.iter().filter(|&&cost| cost == best).count(),
        ));
    }
    assert!(models.len() >= 20);
    // The WebAssembly builds between these fail at random on some of the models, in their own flattening.
    for version in [Version::Installed, Version::Wasm("2.10.0")] {
        for ((model, &(best, count)), flat) in
            models.iter().zip(&expected).zip(version.flatten(&models))
        {
            let listing = Folder::with(&[("m.fzn", &flat)])
                .run(FERZ, "solve m.fzn --all-optimal --format json")
                .answer();
            let listing: Vec<Value> = serde_json::from_str(&listing).unwrap();
            let objective = listing[0]["objective"].as_f64().unwrap();
            assert!(
                (objective - best).abs() < 1e-12 && listing.len() == count,
                "{version:?}: {model}: {listing:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_float_may_follow_from_an_equation_or_cases_or_a_list() {
    let models = [
        "var 0.0..9.0: f; constraint 2.0 * f = x + 0.5;",
        r"var 0.0..9.0: f; constraint (x = 1 -> f = 1.5) /\ (x > 1 -> f = 0.7 * x);",
        r"var 0.0..9.0: f; constraint if 0.5 * x > 1.2 then f = 0.1 else f = x / 3 endif;",
        "var {0.5, 1.25}: f; constraint f * x <= 1.5;",
        "var 0.4..0.9: f = x / 3;",
    ];
    let models = models.map(|model| format!("var 1..3: x; {model}"));
    with_each_version(|version| {
        for (flat, count) in
            version.flatten(&models).iter().zip(["3\n", "3\n", "3\n", "4\n", "1\n"])
        {
            assert_eq!(
                Folder::with(&[("m.fzn", flat)]).run(FERZ, "count m.fzn").answer(),
                count,
                "{version:?}: {flat}"
            );
        }
    });
}

#[test]
#[ignore = "needs minizinc"]
fn what_has_no_exact_value_is_refused_by_name() {
    for (model, words) in [
        (
            "\narray[1..2] of var 0.0..5.0: oil; constraint oil[1] = x;",
            &["`oil`", "continuous", "m.mzn:2"][..],
        ),
        ("var 0.0..5.0: fee; constraint x = 1 -> fee = 1.5;", &["`fee`", "m.mzn:1"]),
        ("var 0.0..9.0: last; constraint last >= 0.5 * x; solve minimize last;", &["`last`"]),
        ("var 1..3: y; constraint x / y >= 0.7;", &["division by a variable"]),
        ("constraint sqrt(x) >= 1.2;", &["float_sqrt"]),
        ("var 1..3: y; constraint 1.0e-25 * x + y <= 2.0;", &["1e-25", "overflow"]),
    ] {
        let run =
            Folder::with(&[("m.mzn", &format!("var 1..3: x; {model}"))]).run(FERZ, "solve m.mzn");
        assert!(
            run.status == 2 && words.iter().all(|word| run.err.contains(word)),
            "{model}: {run:?}"
        );
    }
}

#[test]
#[ignore = "needs minizinc"]
fn an_answer_is_judged_by_its_floats_too() {
    let model = r#"var 1..3: x; var {0.5, 1.25}: size; var float: total; constraint total = x * size;
        constraint :: "small" total <= 2.0; solve maximize total;"#;
    let folder = Folder::with(&[("m.mzn", model)]);
    for (answer, verdict) in [
        ("x = 3; size = 0.5; total = 1.5;", r#"{"status":"valid","objective":1.5}"#),
        ("x = 3; size = 0.6; total = 1.5;", r#"{"status":"invalid""#),
        ("x = 3; size = 1.25; total = 3.75;", r#"{"status":"invalid","broken":["small"]}"#),
    ] {
        folder.write("a.dzn", answer);
        let run = folder.run(FERZ, "check m.mzn --answer a.dzn --format json");
        assert!(run.out.starts_with(verdict), "{answer}: {run:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn what_gives_a_float_its_value_makes_no_other_rule_a_law() {
    let listed = r#"var {0.5, 1.25, 2.0}: size; var 1..4: n; var bool: exact;
        constraint :: "fill" exact -> size * n = 2.5; constraint :: "few" n <= 3;"#;
    let cases = r#"var 0..5: n; var bool: b; var bool: promo; var float: fee; var float: total;
        constraint (b -> fee = 1.5) /\ (not b -> fee = 0.1 * n); constraint total = fee + n;
        constraint promo -> total = 2.5; constraint :: "lots" n >= 4; constraint :: "few" n <= 3;"#;
    let folder = Folder::with(&[
        ("listed.mzn", listed),
        ("cases.mzn", cases),
        ("a.dzn", "size = 0.5; n = 4; exact = false;"),
    ]);
    assert_eq!(folder.ask("hint listed.mzn").0["status"], "open");
    assert_eq!(folder.ask("check listed.mzn --answer a.dzn").0["broken"], json!(["few"]));
    assert_eq!(folder.ask("check cases.mzn").0["clash"], json!(["lots", "few"]));
}

#[test]
#[ignore = "needs minizinc"]
fn a_rounded_float_is_no_part_of_an_answer() {
    let model = r#"array[1..4] of var 0..50: x; var float: c; constraint c = sum(i in 1..4)(sqrt(i + 1.5) * x[i]);
        constraint :: "few" sum(x) <= 5; solve maximize c;"#;
    let folder = Folder::with(&[("m.mzn", model), ("many.dzn", "x = [0, 0, 0, 7];")]);
    folder.write("best.json", folder.run(FERZ, "solve m.mzn --format json").answer());
    assert_eq!(folder.ask("check m.mzn --answer best.json").0["status"], "valid");
    assert_eq!(folder.ask("check m.mzn --answer many.dzn").0["broken"], json!(["few"]));
}

#[test]
#[ignore = "needs minizinc"]
fn a_price_may_be_ruled_out() {
    let model =
        "array[1..3] of float: price = [1.5, 2.45, 3.0]; var 1..3: k; constraint price[k] != 2.45;";
    assert_eq!(Folder::with(&[("m.mzn", model)]).run(FERZ, "count m.mzn").answer(), "2\n");
}
