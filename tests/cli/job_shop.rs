//! `job-shop`, against brute force.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, from_value};

use crate::{answer, assert_refused, records};

/// For each job, its machines and durations.
type Shop = Vec<Vec<(usize, i64)>>;

/// A job may return to a machine, and an operation may take no time.
fn random_shop(seed: u64, jobs: usize, machines: usize) -> Shop {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut step = || (random.random_range(0..machines), random.random_range(0..12));
    (0..jobs).map(|_| (0..machines).map(|_| step()).collect()).collect()
}

fn text(shop: &Shop) -> String {
    let (jobs, machines) = (shop.len(), shop[0].len());
    let mut text =
        format!(" +++\n\n instance <a&b>\n +++\n A 3x3 shop (no. 1)\n {jobs} {machines}\n");
    for job in shop {
        text.extend(job.iter().map(|(machine, time)| format!(" {machine} {time}")));
        text.push('\n');
    }
    text
}

/// The best makespan over every order of starting the operations. A job's state is its next
/// operation and the end of its last.
fn shortest(shop: &Shop, jobs: &[(usize, i64)], machines: &[i64]) -> i64 {
    let options = jobs.iter().enumerate().filter_map(|(job, &(next, ready))| {
        let &(machine, duration) = shop[job].get(next)?;
        let (mut jobs, mut machines) = (jobs.to_vec(), machines.to_vec());
        machines[machine] = ready.max(machines[machine]) + duration;
        jobs[job] = (next + 1, machines[machine]);
        Some(shortest(shop, &jobs, &machines))
    });
    options.min().unwrap_or(*machines.iter().max().unwrap())
}

/// Checks a schedule, and returns its makespan.
fn makespan(shop: &Shop, record: &Value) -> i64 {
    let starts: Vec<Vec<i64>> = from_value(record["starts"].clone()).unwrap();
    let mut spans = Vec::new();
    for (job, steps) in shop.iter().enumerate() {
        let mut ready = 0;
        for (at, &(machine, duration)) in steps.iter().enumerate() {
            assert!(starts[job][at] >= ready);
            ready = starts[job][at] + duration;
            spans.push((machine, starts[job][at], ready));
        }
    }
    spans.sort_unstable();
    assert!(spans.is_sorted_by(|a, b| a.0 != b.0 || a.2 <= b.1));
    let end = spans.iter().map(|span| span.2).max().unwrap();
    assert_eq!(record["objective"], end);
    end
}

#[test]
fn optima_match_brute_force() {
    let sizes = [(1, 1), (1, 3), (3, 1), (3, 3), (4, 2), (2, 5)].repeat(25);
    let shops: Vec<_> = (0..)
        .zip(sizes)
        .map(|(seed, (jobs, machines))| random_shop(seed, jobs, machines))
        .collect();
    let found = records("solve job-shop", &shops.iter().map(text).collect::<String>());
    for (at, shop) in shops.iter().enumerate() {
        let best = shortest(shop, &vec![(0, 0); shop.len()], &vec![0; shop[0].len()]);
        assert_eq!(makespan(shop, &found[at]), best, "{shop:?}");
        assert_eq!(found[at]["optimal"], true);
    }
}

#[test]
fn a_large_shops_first_schedule_is_near_its_busiest_machine() {
    for (jobs, machines) in [(30, 10), (100, 10)] {
        let shop = random_shop(0, jobs, machines);
        let mut loads = vec![0; machines];
        shop.iter().flatten().for_each(|step| loads[step.0] += step.1);
        let first = &records("solve job-shop --limit 1", &text(&shop))[0];
        assert!(makespan(&shop, first) <= loads.iter().max().unwrap() * 5 / 4);
    }
}

#[test]
fn a_charts_title_stays_text() {
    let chart = answer("solve job-shop --format svg", &text(&vec![vec![(0, 7)]]));
    assert!(chart.contains("&lt;a&amp;b&gt;: makespan 7"), "{chart}");
}

#[test]
fn faults_are_named_with_their_line() {
    for (input, cause) in [
        ("2 2\n0 1 1 1\n0 1 1", ":3: this job has 3 entries"),
        ("1 2\n0 1 2 1", ":2: a machine must be a whole number from 0 to 1"),
        ("1 1\n0 -1", ":2: a duration must be"),
        ("1 1\n0 1.5", ":2: a duration must be"),
        ("1 1\n0 1\"", ":2: a quote is not closed"),
        ("# two\n2 1\n0 1", ":2: the header promises 2 jobs, but only 1"),
        ("1 2\n0 1 1 1\n0 1 1 1", ":3: expected a shop's header"),
        ("0 3", ":1: expected a shop's header"),
        ("1000000000 1000000000000", ":1: this shop is over the limit"),
    ] {
        assert_refused("solve job-shop", input, cause);
    }
    assert_refused("count job-shop", "1 1\n0 1", "optimisation");
}

#[test]
fn learning_changes_the_effort_and_not_the_optimum() {
    let row = |job: usize| {
        (0..6).map(move |at| {
            format!("{} {} ", (at * 5 + job * job) % 6, 1 + (job * 7 + at * at * 3) % 11)
        })
    };
    let shop: String = (0..6).map(|job| row(job).collect::<String>() + "\n").collect();
    let [on, off] = ["on", "off"].map(|learning| {
        let arguments = format!("solve job-shop --format jsonl --stats --learning {learning}");
        let run = crate::run(&arguments, &format!("6 6\n{shop}"));
        assert_eq!(run.err.contains("conflicts: 0\n"), learning == "off", "{run:?}");
        run.out.parse::<serde_json::Value>().unwrap()
    });
    assert!(on["optimal"] == true && on["objective"] == off["objective"], "{on} {off}");
    crate::assert_refused("solve queens 8 --learning on --kernel packed", "", "does not learn");
}
