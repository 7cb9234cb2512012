//! `--all-optimal` and `count --limit`, against enumeration.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{answer, assert_refused, records, run};

/// Of all lists of `length` numbers below `base`, those with the least cost.
fn best(length: u32, base: i64, cost: impl Fn(&[i64]) -> Option<i64>) -> BTreeSet<Vec<i64>> {
    let list = |code: i64| (0..length).map(|at| code / base.pow(at) % base).collect::<Vec<_>>();
    let all = (0..base.pow(length)).map(list);
    let all: Vec<_> = all.filter_map(|list| Some((cost(&list)?, list))).collect();
    let least = all.iter().map(|it| it.0).min();
    all.into_iter().filter(|it| Some(it.0) == least).map(|it| it.1).collect()
}

fn numbers(value: &Value) -> Vec<i64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => vec![value.as_i64().unwrap()],
    }
}

#[track_caller]
fn assert_optimal(problem: &str, input: &str, field: &str, expected: BTreeSet<Vec<i64>>) {
    let mut listed = records(&format!("solve {problem} --all-optimal"), input);
    listed.retain(|it| !it.is_null());
    assert!(listed.iter().all(|it| it["optimal"] == true && it["bound"] == it["objective"]));
    let mut listed: Vec<_> = listed.iter().map(|it| numbers(it.pointer(field).unwrap())).collect();
    listed.sort();
    assert_eq!(listed, Vec::from_iter(expected), "{input}");
    let count = answer(&format!("count {problem} --all-optimal"), input);
    assert_eq!(count, format!("{}\n", listed.len()), "{input}");
}

#[test]
fn rulers_come_with_their_mirror_images() {
    for marks in 1..=4 {
        let length = |ruler: &[i64]| {
            let gaps = (0..ruler.len()).flat_map(|b| (0..b).map(move |a| ruler[b] - ruler[a]));
            let gaps: BTreeSet<_> = gaps.filter(|&gap| gap > 0).collect();
            (ruler[0] == 0 && gaps.len() as u32 == marks * (marks - 1) / 2)
                .then(|| ruler[ruler.len() - 1])
        };
        assert_optimal("golomb", &marks.to_string(), "/marks", best(marks, 8, length));
    }
    assert_eq!(answer("count golomb 6 --all-optimal --up-to-symmetry --restarts luby", ""), "4\n");
    assert_eq!(answer("count golomb 6 --all-optimal --limit 3", ""), "at least 3\n");
    assert_eq!(records("solve golomb 6 --all-optimal --limit 3", "").len(), 3);
}

#[test]
fn colourings_schedules_and_models_equal_enumeration() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let file = tempfile::Builder::new().suffix(".fzn").tempfile().unwrap();
    for _ in 0..8 {
        let pairs = (0..5).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges: Vec<(usize, usize)> = pairs.filter(|_| random.random_bool(0.5)).collect();
        let lines: String = edges.iter().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
        let used = |it: &[i64]| {
            let is_proper = edges.iter().all(|&(a, b)| it[a] != it[b]) && !it.contains(&0);
            it.iter().copied().max().filter(|_| is_proper)
        };
        let graph = format!("p edge 5 {}\n{lines}", edges.len());
        assert_optimal("coloring", &graph, "/colors", best(5, 6, used));

        let [a, b, c, d] = [(); 4].map(|()| random.random_range(0..3));
        let makespan = |it: &[i64]| {
            let ends = [it[0] + a, it[1] + b, it[2] + c, it[3] + d];
            let is_apart = |x: usize, y: usize| ends[x] <= it[y] || ends[y] <= it[x];
            (ends[0] <= it[1] && ends[2] <= it[3] && is_apart(0, 2) && is_apart(1, 3))
                .then(|| ends[1].max(ends[3]))
        };
        let shop = format!("2 2\n0 {a} 1 {b}\n0 {c} 1 {d}\n");
        assert_optimal("job-shop", &shop, "/starts", best(4, 8, makespan));

        let most = random.random_range(-2..8);
        let model = format!(
            "var 0..3: x; var 0..3: y; var 0..3: z; var 0..6: sum; var 0..1: hidden;
            array [1..3] of var int: v :: output_array([1..3]) = [x, y, z];
            constraint int_lin_le([{a}, {b}, {c}], [x, y, z], {most});
            constraint int_plus(x, y, sum); solve maximize sum;"
        );
        std::fs::write(&file, model).unwrap();
        let loss = |v: &[i64]| (a * v[0] + b * v[1] + c * v[2] <= most).then(|| -v[0] - v[1]);
        assert_optimal(file.path().to_str().unwrap(), "", "/solution/v", best(3, 4, loss));
    }
}

#[test]
fn a_stop_never_looks_like_every_optimal_solution() {
    let early = run("solve golomb 30 --all-optimal --time-limit 200ms --format jsonl", "");
    assert!(early.status == 3 && !early.out.contains("true"), "{}", early.out);
    let uncounted = run("count golomb 30 --all-optimal --time-limit 100ms", "");
    assert_eq!((uncounted.status, &*uncounted.out), (3, ""));
    let graph = "p edge 60 1\ne 1 2\n";
    let late = run("solve coloring --all-optimal --time-limit 200ms --format json", graph);
    assert!(late.status == 3 && !late.out.trim_end().ends_with(']'));
}

#[test]
fn a_count_stops_at_its_limit() {
    let counts = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680];
    let sizes: String = (1..=counts.len()).map(|size| format!("{size}\n")).collect();
    for options in ["--threads 1", "--threads 3", "--kernel general", "--no-symmetry"] {
        for limit in [1, 10, 93, 2680, 2681] {
            let line = |count: u32| match count < limit {
                true => format!("{count}\n"),
                false => format!("at least {limit}\n"),
            };
            let printed = answer(&format!("count queens --limit {limit} {options}"), &sizes);
            assert_eq!(printed, counts.map(line).concat(), "{options}");
        }
    }
    assert_eq!(answer("count queens --up-to-symmetry --limit 13", "8\n9\n"), "12\nat least 13\n");
    for endless in ["queens 24", "sudoku 9"] {
        let printed = records(&format!("count {endless} --limit 1500 --threads 2"), "");
        assert_eq!(printed, [json!({"status": "at least", "count": 1500})]);
    }
    let vast = answer("count coloring --colors 9 --limit 5", "p edge 99 0\n");
    assert_eq!(vast, "at least 5\n");
    assert_refused("count queens 8 --limit 5 --shard 1/2", "", "cannot be used with");
}
