//! What is printed by a run that is stopped before it has found anything.

use std::process::Stdio;
use std::thread;

use crate::{Run, answer, command, run};

const PARTIAL: &str = "# partial: the search was stopped\n";
const UNKNOWN: &str = "{\"status\":\"unknown\"}\n";

#[track_caller]
fn assert_unanswered(run: &Run, verb: &str, format: &str) {
    assert_eq!(run.status, 3, "{verb} {format}: {run:?}");
    let expected = match (verb, format) {
        ("count", _) | ("solve", "jsonl") => "",
        (_, "text") => PARTIAL,
        (_, "json" | "jsonl") => UNKNOWN,
        (_, "svg") => {
            roxmltree::Document::parse(&run.out).unwrap();
            return assert!(run.out.contains("partial"));
        }
        _ => "",
    };
    assert_eq!(run.out, expected, "{verb} {format}");
}

#[test]
fn every_puzzle_verb_and_format_shows_a_stop_while_reading() {
    let (catalog, mut problem, mut runs) = (answer("problems", ""), "", Vec::new());
    for line in catalog.lines().take_while(|line| !line.starts_with("FILE")) {
        let Some((about, formats)) = line.split_once("; formats: ") else {
            problem = line.split(':').next().unwrap();
            continue;
        };
        let verb = about.split_whitespace().next().unwrap();
        let colors = if problem == "coloring" { "--colors 3" } else { "" };
        for format in formats.split(", ") {
            let arguments =
                format!("{verb} {problem} {colors} --format {format} --time-limit 50ms");
            let mut command = command(&arguments);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            runs.push((command.spawn().unwrap(), verb, format));
        }
    }
    assert!(runs.len() > 60);
    for (mut child, verb, format) in runs {
        let _open = child.stdin.take();
        assert_unanswered(&child.wait_with_output().unwrap().into(), verb, format);
    }
}

#[test]
fn a_stop_is_shown_once_whether_in_set_up_or_in_search() {
    thread::scope(|scope| {
        for job in [
            "queens 3000000 --time-limit 30ms",
            "golomb 80 --time-limit 30ms",
            "queens 60 --var-order input --time-limit 100ms",
            "queens 60 --all --time-limit 100ms",
            "queens 3 --kernel local",
        ] {
            scope.spawn(move || {
                let is_huge = job.contains("3000000");
                for format in
                    ["text", "json", "jsonl"].into_iter().take(if is_huge { 1 } else { 3 })
                {
                    let run = run(&format!("solve {job} --format {format}"), "");
                    assert_unanswered(&run, "solve", format);
                }
            });
        }
    });
}

#[test]
fn a_stop_is_shown_after_the_earlier_answers() {
    let arguments = "solve queens --var-order input --time-limit 500ms --format json";
    assert_eq!(run(arguments, "3\n60\n4\n").out, format!("[]\n{UNKNOWN}"));
}

#[test]
fn a_stopped_repair_has_one_verdict() {
    let run = run("repair sudoku --time-limit 300ms --format json", &"1".repeat(81));
    let verdict: serde_json::Value = run.out.parse().unwrap();
    assert_eq!((run.status, &verdict["status"]), (3, &"unknown".into()));
}

#[cfg(unix)]
#[test]
fn a_benchmark_that_is_interrupted_while_reading_is_partial() {
    use std::io::Write;

    for (format, mark) in [
        ("text", "partial: no run"),
        ("markdown", "partial: no run"),
        ("json", r#""partial":true"#),
    ] {
        let mut bench = command(&format!("bench golomb - --format {format}"));
        let mut child = bench.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so ferz is reading once this is written.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&b"\n".repeat(1 << 18)).unwrap();
        let kill = format!("kill -TERM {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(run.status == 143 && run.out.contains(mark), "{run:?}");
        assert!(format != "json" || run.out.parse::<serde_json::Value>().is_ok());
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_model_shows_a_stop_while_it_is_flattened_or_read() {
    let folder = tempfile::tempdir().unwrap();
    let slow = "var 1..9: x; constraint forall(i, j in 1..9999)(i + j > 0 \\/ x > 1);".into();
    let long: String = (0..200_000).map(|i| format!("var 1..9: x{i};\n")).collect();
    for (name, model) in [("slow.mzn", slow), ("long.fzn", long + "solve satisfy;")] {
        let path = folder.path().join(name);
        std::fs::write(&path, model).unwrap();
        for (format, expected) in [("text", &*PARTIAL.replace('#', "%")), ("json", UNKNOWN)] {
            let run =
                run(&format!("solve {} --format {format} --time-limit 5ms", path.display()), "");
            assert_eq!((run.status, &*run.out), (3, expected), "{name}");
        }
    }
}
