//! How time and memory grow on jobs that need no backtracking: `cargo bench --bench growth`.
//!
//! It runs the `ferz` command at two sizes, under GNU `time`, and prints a table of the best of three runs.

use std::fmt::Write;
use std::process::{Command, Stdio};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// A name, the smaller size, the arguments before the file, the file's name, and its text at a size.
type Job = (&'static str, usize, &'static str, &'static str, fn(usize) -> String);

const JOBS: [Job; 17] = [
    ("A chain x1 < x2 < …", 10_000, "solve", "chain.fzn", chain),
    ("0/1 variables that sum to half", 20_000, "solve", "sum.fzn", sum),
    ("`repair queens`, a valid board", 1000, "repair queens", "board.txt", board),
    ("`check queens`", 100_000, "check queens", "board.txt", board),
    ("A first colouring of a sparse graph", 10_000, "solve --limit 1 coloring", "graph.col", graph),
    ("A first schedule of jobs on 10 machines", 100, "solve --limit 1 job-shop", "shop.txt", shop),
    ("x < y < x, over so many values", 100_000_000, "solve", "cycle.fzn", cycle),
    ("One all-different, in input order", 500, "solve --var-order input", "all.fzn", permutation),
    ("One circuit", 200, "solve", "circuit.fzn", circuit),
    ("One machine, with no objective", 1000, "solve", "machine.fzn", machine),
    ("A path of ≠, by `dom-wdeg`", 10_000, "solve --var-order dom-wdeg", "path.fzn", path),
    ("One `global_cardinality` of five values", 500, "solve", "counts.fzn", cardinality),
    ("One `cumulative`", 500, "solve", "resource.fzn", resource),
    ("One `inverse`", 200, "solve", "inverse.fzn", inverse),
    ("Running totals of 0/1 variables", 500, "solve", "totals.fzn", totals),
    ("`check` on a chain of rules that all clash", 1200, "check", "rules.fzn", rules),
    ("Counting the words of a `regular`", 500, "count", "words.fzn", words),
];

fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).fold(String::new(), |text, line| text + &line + "\n")
}

/// A model of `count` variables, in whose constraints `{}` stands for the array of them all.
fn model(count: usize, domain: &str, constraints: &str) -> String {
    let all = Vec::from_iter((0..count).map(|at| format!("x{at}"))).join(",");
    let declarations = lines(count, |at| format!("var {domain}: x{at} :: output_var;"));
    format!("{declarations}{}\nsolve satisfy;", constraints.replace("{}", &format!("[{all}]")))
}

fn chain(size: usize) -> String {
    let links = lines(size - 1, |at| format!("constraint int_lt(x{at}, x{});", at + 1));
    model(size, &format!("1..{}", 2 * size), &links)
}

fn rules(size: usize) -> String {
    let link =
        |at| format!("constraint int_lt(x{at}, x{}) :: mzn_constraint_name(\"r{at}\");", at + 1);
    model(size, &format!("2..{size}"), &lines(size - 1, link))
}

fn path(size: usize) -> String {
    model(size, "1..5", &lines(size - 1, |at| format!("constraint int_ne(x{at}, x{});", at + 1)))
}

fn machine(size: usize) -> String {
    let durations = vec!["3"; size].join(",");
    model(
        size,
        &format!("0..{}", 10 * size),
        &format!("constraint fzn_disjunctive({{}}, [{durations}]);"),
    )
}

fn sum(size: usize) -> String {
    let ones = vec!["1"; size].join(",");
    model(size, "0..1", &format!("constraint int_lin_eq([{ones}], {{}}, {});", size / 2))
}

fn cycle(size: usize) -> String {
    model(2, &format!("1..{size}"), "constraint int_lt(x0, x1); constraint int_lt(x1, x0);")
}

fn permutation(size: usize) -> String {
    model(size, &format!("1..{size}"), "constraint fzn_all_different_int({});")
}

fn circuit(size: usize) -> String {
    model(size, &format!("1..{size}"), "constraint ferz_circuit({}, 1);")
}

fn cardinality(size: usize) -> String {
    let counts = vec![(size / 5).to_string(); 5].join(",");
    model(
        size,
        "1..5",
        &format!("constraint fzn_global_cardinality({{}}, [1,2,3,4,5], [{counts}]);"),
    )
}

fn resource(size: usize) -> String {
    let [durations, demands] = ["3", "1"].map(|it| vec![it; size].join(","));
    let constraint = format!("constraint fzn_cumulative({{}}, [{durations}], [{demands}], 4);");
    model(size, &format!("0..{}", 10 * size), &constraint)
}

fn inverse(size: usize) -> String {
    let half = |from| Vec::from_iter((from..from + size).map(|at| format!("x{at}"))).join(",");
    let constraint = format!("constraint ferz_inverse([{}], 1, [{}], 1);", half(0), half(size));
    model(2 * size, &format!("1..{size}"), &constraint)
}

/// Each total is the last one, or one more.
fn totals(size: usize) -> String {
    let steps = lines(size - 1, |at| format!("var 0..1: step{at};"));
    let sum = |at| format!("constraint int_lin_eq([1,1,-1], [x{at},step{at},x{}], 0);", at + 1);
    steps + &model(size, &format!("0..{size}"), &lines(size - 1, sum))
}

/// Words of 1 and 2 in which no 2 follows another.
fn words(size: usize) -> String {
    model(size, "1..2", "constraint ferz_regular({}, 2, 1, [1,2,1,0], 1, 1..2);")
}

fn board(size: usize) -> String {
    let solved = Command::new(env!("CARGO_BIN_EXE_ferz"))
        .args(["solve", "queens", "--format", "columns"])
        .arg(size.to_string())
        .output();
    String::from_utf8(solved.expect("ferz runs").stdout).expect("it prints text")
}

fn graph(size: usize) -> String {
    let mut random = Random::seed_from_u64(0);
    let edge =
        |at| format!("e {} {}", at % size + 1, (at + random.random_range(1..size)) % size + 1);
    format!("p edge {size} {}\n{}", 3 * size, lines(3 * size, edge))
}

fn shop(jobs: usize) -> String {
    let (mut random, mut machines) = (Random::seed_from_u64(0), Vec::from_iter(0..10));
    let job = |_| {
        machines.shuffle(&mut random);
        machines.iter().fold(String::new(), |mut line, machine| {
            _ = write!(line, "{machine} {} ", random.random_range(1..100));
            line
        })
    };
    format!("{jobs} 10\n{}", lines(jobs, job))
}

/// Seconds and megabytes.
fn measure(arguments: &str, path: &std::path::Path) -> (f64, f64) {
    let mut command = Command::new("time");
    command.args(["-f", "%M", env!("CARGO_BIN_EXE_ferz")]).args(arguments.split(' ')).arg(path);
    let start = std::time::Instant::now();
    let ended = command
        .args(["--threads", "1"])
        .stdout(Stdio::null())
        .output()
        .expect("GNU time is installed");
    let (seconds, report) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&ended.stderr));
    let kilobytes = report.lines().last().and_then(|line| line.parse::<f64>().ok());
    (
        seconds,
        kilobytes.filter(|_| matches!(ended.status.code(), Some(0 | 1))).expect(&report) / 1000.0,
    )
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    println!(
        "| Job | Size | Time | At ten times the size | Ratio | Memory | At ten times | Ratio |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: | --: |");
    for (name, size, arguments, file, text) in JOBS {
        let [(time, memory), (longer, more)] = [size, 10 * size].map(|size| {
            let path = folder.path().join(file);
            std::fs::write(&path, text(size)).expect("the file can be written");
            let runs = (0..3).map(|_| measure(arguments, &path));
            runs.fold((f64::MAX, f64::MAX), |best, run| (best.0.min(run.0), best.1.min(run.1)))
        });
        let (slower, larger) = (longer / time, more / memory);
        println!(
            "| {name} | {size} | {time:.3} s | {longer:.3} s | {slower:.0}× | {memory:.0} MB | {more:.0} MB | {larger:.0}× |"
        );
    }
}
