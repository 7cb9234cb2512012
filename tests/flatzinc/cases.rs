//! The models in `cases/`, each a kind of fault that solvers are known to have had.

use std::collections::BTreeMap;

use serde_json::{Value, from_value, json};

use crate::versions::{Version, with_each_version};
use crate::{FERZ, FZN_FERZ, Folder, case, listed};

/// Checks the cases with this extension, and says how many there are.
fn check_answers(extension: &str, list: impl Fn(&Folder, &str) -> String) -> usize {
    let mut answers: BTreeMap<String, Value> =
        serde_json::from_str(include_str!("cases/answers.json")).unwrap();
    answers.retain(|name, _| name.ends_with(extension));
    for (name, answer) in &answers {
        let names: Vec<String> = from_value(answer["variables"].clone()).unwrap();
        let expected: Vec<Vec<i64>> = from_value(answer["solutions"].clone()).unwrap();
        let folder = Folder::with_case(name);
        assert_eq!(listed(&list(&folder, name), &names), expected, "{name}");
        let own = folder.run(FERZ, &format!("solve {name} --all")).answer();
        assert_eq!(listed(&own, &names), expected, "{name}");
        let count = folder.run(FERZ, &format!("count {name}")).answer();
        assert_eq!(count, format!("{}\n", expected.len()), "{name}");
    }
    answers.len()
}

#[test]
fn flatzinc_cases_have_their_answers() {
    let list = |folder: &Folder, name: &str| folder.run(FZN_FERZ, &format!("-a {name}")).answer();
    assert_eq!(check_answers(".fzn", list), 10);
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_cases_have_their_answers() {
    let list = |folder: &Folder, name: &str| {
        folder.run(FERZ, "minizinc install").answer();
        folder.run("minizinc", &format!("--solver ferz -a {name}")).answer()
    };
    assert_eq!(check_answers(".mzn", list), 4);
}

/// The cases with this extension whose answer is a count or an optimum.
fn counts(extension: &str) -> BTreeMap<String, Value> {
    let mut counts: BTreeMap<String, Value> =
        serde_json::from_str(include_str!("cases/counts.json")).unwrap();
    counts.retain(|name, _| name.ends_with(extension));
    assert!(!counts.is_empty());
    counts
}

/// Checks a case's count or optimum through ferz's verbs, and through `solver`'s listing.
#[track_caller]
fn check_count(folder: &Folder, file: &str, solver: (&str, &str), expected: &Value, case: &str) {
    if expected["count"] == "infinite" || expected["optimum"] == "infinite" {
        for (program, arguments) in [solver, (FERZ, "solve")] {
            let out = folder.run(program, &format!("{arguments} {file}")).out;
            assert!(out.contains("----------\n") && !out.contains("=========="), "{case}: {out}");
        }
        return;
    }
    let out = folder.run(solver.0, &format!("{} -a -s {file}", solver.1)).answer();
    let has_line = |wanted| out.lines().any(|line| line == wanted);
    assert!(has_line("==========") || has_line("=====UNSATISFIABLE====="), "{case}: {out}");
    let own = |verb| -> Value {
        serde_json::from_str(&folder.run(FERZ, &format!("{verb} {file}")).answer()).unwrap()
    };
    if let Some(optimum) = expected.get("optimum") {
        let last = out.lines().rev().find_map(|line| line.strip_prefix("%%%mzn-stat: objective="));
        assert_eq!(last, Some(&*optimum.to_string()), "{case}");
        let best = own("solve --format jsonl");
        assert_eq!([&best["objective"], &best["optimal"]], [optimum, &json!(true)], "{case}");
    } else {
        assert_eq!(out.matches("----------\n").count(), expected["count"], "{case}");
        assert_eq!(own("count"), expected["count"], "{case}");
    }
}

#[test]
fn flatzinc_cases_have_their_counts() {
    for (name, expected) in counts(".fzn") {
        check_count(&Folder::with_case(&name), &name, (FZN_FERZ, ""), &expected, &name);
    }
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_cases_have_their_counts_under_every_version() {
    let counts = counts(".mzn");
    let models: Vec<_> = counts.keys().map(|name| case(name)).collect();
    with_each_version(|version| {
        // The installed version is tested as users run it, which a WebAssembly build cannot be.
        let (texts, file, solver) = match version {
            Version::Installed => (models.clone(), "m.mzn", ("minizinc", "--solver ferz")),
            Version::Wasm(_) => (version.flatten(&models), "m.fzn", (FZN_FERZ, "")),
        };
        let folder = Folder::with(&[]);
        folder.run(FERZ, "minizinc install").answer();
        for ((name, expected), text) in counts.iter().zip(texts) {
            folder.write(file, text);
            check_count(&folder, file, solver, expected, &format!("{version:?}: {name}"));
        }
    });
}

#[test]
fn a_constant_objective_has_one_optimal_solution() {
    let folder = Folder::with_case("const_objective.fzn");
    for (program, arguments) in [(FZN_FERZ, ""), (FZN_FERZ, "-a"), (FERZ, "solve --all")] {
        let out = folder.run(program, &format!("{arguments} const_objective.fzn")).answer();
        assert_eq!(listed(&out, &["x"]).len(), 1);
    }
}

#[test]
fn a_missing_solve_item_is_an_error_with_a_line() {
    let run = Folder::with_case("no_solve_item.fzn").run(FZN_FERZ, "no_solve_item.fzn");
    assert_ne!(run.status, 0);
    assert!([".fzn:1:", ".fzn:2:"].iter().any(|line| run.err.contains(line)), "{run:?}");
}

#[test]
fn a_slow_fixpoint_obeys_the_time_limit() {
    let out =
        Folder::with_case("slow_fixpoint.fzn").run(FZN_FERZ, "-t 500 slow_fixpoint.fzn").answer();
    assert!(["=====UNSATISFIABLE=====\n", "=====UNKNOWN=====\n"].contains(&&*out), "{out}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs minizinc"]
fn a_signal_prints_the_best_solution() {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    crate::finished::unignore_signals();
    let folder = Folder::with_case("interrupt_best.mzn");
    folder.run(FERZ, "minizinc install").answer();
    folder.run("minizinc", "--solver ferz -c interrupt_best.mzn").answer();
    let mut children = Vec::new();
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        for (program, arguments) in
            [(FERZ, "solve interrupt_best.mzn"), (FZN_FERZ, "interrupt_best.fzn")]
        {
            let mut command = folder.command(program, arguments);
            command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
            children.push((command.spawn().unwrap(), signal, (program == FERZ).then_some(status)));
        }
    }
    std::thread::sleep(std::time::Duration::from_secs(3));
    // The whole group gets the signal, as from a terminal.
    for (child, signal, _) in &children {
        let kill = format!("kill -{signal} -{}", child.id());
        folder.command("sh", "-c").arg(kill).status().unwrap();
    }
    for (child, _, status) in children {
        let run = crate::Run::from(child.wait_with_output().unwrap());
        assert_eq!(crate::value(&run.out, "clashes"), 1);
        assert!(!run.out.contains("====="), "{run:?}");
        assert!(status.is_none_or(|status| run.status == status), "{run:?}");
    }
    folder.assert_tidy();
}
