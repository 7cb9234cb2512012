//! `--presolve`, `--workers` and `--without`.

use super::{answer, assert_refused, run};

/// The workers that `--stats` names, and the last line of the answer.
fn workers(arguments: &str) -> (Vec<String>, String) {
    let run = run(&format!("solve {arguments} --stats --threads 1"), "");
    assert_eq!(run.status, 0, "{run:?}");
    let name = |line: &str| Some(line.strip_prefix("worker.")?.split_once(':')?.0.to_owned());
    let objective =
        run.err.lines().find(|line| line.starts_with("objective: ")).unwrap_or_default();
    (run.err.lines().filter_map(name).collect(), objective.to_owned())
}

#[test]
fn each_complete_worker_alone_proves_the_optimum() {
    for worker in ["plain", "learning", "prober"] {
        let ran = workers(&format!("golomb 7 --workers {worker}"));
        assert_eq!(ran, (vec![worker.to_owned()], "objective: 25".into()));
    }
}

#[test]
fn a_worker_that_is_left_out_does_not_run() {
    let (ran, objective) = workers("golomb 8 --free-search --without plain,tabu");
    assert!(
        ran.contains(&"learning".into())
            && !ran.contains(&"plain".into())
            && !ran.contains(&"tabu".into())
    );
    assert_eq!(objective, "objective: 34");
    assert_eq!(workers("queens 200").0, ["min-conflicts"]);
    assert_eq!(workers("queens 200 --without min-conflicts").0[0], "plain");
    assert_eq!(workers("queens 8 --var-order dom --without plain").0, ["learning"]);
}

#[test]
fn workers_that_prove_nothing_never_look_complete() {
    let run = run("solve queens 3 --workers min-conflicts", "");
    assert!(run.status > 2 && run.err.contains("gave up"), "{run:?}");
}

#[test]
fn the_relaxation_proves_an_optimum_alone_and_without_any_part() {
    for without in ["dives", "probing,substitution", "covers,cliques,rounding,trials"] {
        let arguments = format!("solve golomb 6 --workers relaxation --without {without}");
        let run = run(&arguments, "");
        assert!(run.status == 0 && run.out.contains("objective: 17"), "{run:?}");
    }
}

#[test]
fn workers_that_cannot_serve_are_refused() {
    assert_refused("solve queens 8 --workers cores", "", "the model has no objective");
    assert_refused("solve queens 8 --workers evaluation", "", "does not suit this model");
    assert_refused("solve golomb 6 --workers dives", "", "needs `relaxation`");
    assert_refused("solve golomb 6 --workers neighbourhoods", "", "needs a first solution");
    assert_refused("solve golomb 6 --workers learning --learning off", "", "learning is off");
    assert_refused("solve golomb 6 --var-order dom --without plain,learning", "", "no worker");
    assert_refused("count queens 8 --workers tabu", "", "`plain` or `learning`");
    assert_refused("solve queens 8 --workers tabo", "", "tabu");
}

#[test]
fn presolve_and_workers_are_axes_of_a_benchmark() {
    let table = answer("bench golomb 6 --presolve on,off --without none,plain --format jsonl", "");
    let rows: Vec<serde_json::Value> = table.lines().map(|line| line.parse().unwrap()).collect();
    let settings: Vec<_> = rows.iter().map(|row| [&row["presolve"], &row["without"]]).collect();
    assert_eq!(settings, [["on", "none"], ["on", "plain"], ["off", "none"], ["off", "plain"]]);
    assert!(rows.iter().all(|row| row["objective"] == 17));
}
