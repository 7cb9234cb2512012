//! Counts too large to list, and samples.

use num_bigint::BigUint;

use crate::{answer, assert_refused, records, run};

/// A cycle, and then some lone vertices.
fn graph(cycle: u32, lone: u32) -> String {
    let edges = (1..=cycle).map(|at| format!("e {at} {}\n", at % cycle + 1));
    format!("p edge {} {cycle}\n{}", cycle + lone, edges.collect::<String>())
}

#[test]
fn a_huge_count_is_the_same_however_it_is_run() {
    let big = |base: u8, power| BigUint::from(base).pow(power);
    let (graph, total) = (graph(90, 40), format!("{}\n", (big(2, 90) + 2_u8) * big(3, 40)));
    let count = |options: &str| answer(&format!("count coloring --colors 3 {options}"), &graph);
    for options in
        ["", "--format json --threads 3", "--no-symmetry --memory 100kB", "--kernel general"]
    {
        assert_eq!(count(options), total, "{options}");
    }
    assert_eq!(
        answer("merge", &(count("--shard 1/2") + &count("--shard 2/2 --kernel general"))),
        total
    );
    assert_eq!(count("--limit 1000000000000"), "at least 1000000000000\n");
    let folder = tempfile::tempdir().unwrap();
    let option = format!("--checkpoint {}", folder.path().join("count.json").display());
    assert_eq!([count(&option), count(&option)], [&*total; 2]);
}

#[test]
fn a_count_without_a_cache_is_stopped_as_partial() {
    let stopped = run("count coloring --colors 3 --memory 0 --time-limit 200ms", &graph(200, 0));
    assert!(stopped.status == 3 && stopped.out.is_empty() && stopped.err.contains("partial"));
}

#[test]
fn samples_are_drawn_by_the_seed_from_what_would_be_counted() {
    let sample = |options: &str| {
        answer(&format!("solve queens 10 --sample 4 --format columns {options}"), "")
    };
    assert_eq!(answer("repair queens --format verdict", &sample("")), ["YES\n"; 4].join("\n"));
    assert_eq!(sample("--seed 5 --threads 1"), sample("--seed 5 --threads 3"));
    assert_ne!(sample("--seed 5"), sample("--seed 6"));
    for job in ["queens 7 --up-to-symmetry", "golomb 5 --all-optimal", "queens 3"] {
        let [drawn, all] = ["--sample 200", "--all"].map(|option| {
            let lines = records(&format!("solve {job} {option}"), "");
            std::collections::BTreeSet::from_iter(lines.iter().map(ToString::to_string))
        });
        assert_eq!(drawn, all, "{job}");
    }
    assert_refused("solve golomb 5 --sample 2", "", "--all-optimal");
    assert_refused("solve queens 8 --sample 99999999999", "", "at most");
}
