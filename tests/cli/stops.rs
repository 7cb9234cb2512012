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
fn an_instance_that_runs_out_of_time_keeps_its_place() {
    let slow = "solve queens --var-order input";
    for (job, expected) in [
        ("count queens", "2\nunknown\n4\n".into()),
        ("count queens --format jsonl --threads 1", format!("2\n{UNKNOWN}4\n")),
        (&format!("{slow} --format columns"), "2 4 1 3\n2 4 6 1 3 5\n".into()),
        (&format!("{slow} --format jsonl"), format!("[…]\n{UNKNOWN}[…]\n")),
        (&format!("{slow} --format json"), format!("[…]\n{UNKNOWN}[…]\n")),
    ] {
        let run = run(&format!("{job} --instance-time-limit 300ms"), "4\n60\n6\n");
        let brief = |line: &str| format!("{}\n", if line.starts_with('[') { "[…]" } else { line });
        assert_eq!((run.status, run.out.lines().map(brief).collect()), (3, expected), "{job}");
        assert!(run.err.contains("<stdin>:2: the time limit for an instance"), "{run:?}");
    }
    assert_eq!(answer("count queens --instance-time-limit 1h", "4\n6\n"), "2\n4\n");
}

#[test]
fn an_instance_that_runs_out_of_time_closes_its_answer() {
    let values = |job: &str, input| {
        let run = run(&format!("solve {job} --format json --instance-time-limit 300ms"), input);
        assert_eq!(run.status, 3);
        let values = serde_json::Deserializer::from_str(&run.out).into_iter();
        values.collect::<Result<Vec<Vec<serde_json::Value>>, _>>().unwrap()
    };
    let boards = values("queens --all --kernel general", "16\n4\n");
    assert!(boards[0].last().unwrap()["status"] == "unknown" && boards[1].len() == 2);
    let rulers = values("golomb", "14\n4\n");
    let (stopped, next) = (&rulers[0][0], &rulers[1][0]);
    assert!(stopped["optimal"] == false && stopped["bound"].as_i64().unwrap() <= 127);
    assert!(next["optimal"] == true && next["bound"] == 6);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_where_a_long_search_stands() {
    use std::io::Read;

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

    crate::finished::unignore_signals();
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let child = (command("solve golomb 14 --threads 1 --time-limit 30s").env("TERM", "xterm"))
        .stdout(Stdio::piped())
        .stderr(ioctl_tiocgptpeer(&screen, flags).unwrap())
        .spawn()
        .unwrap();
    let (mut screen, mut shown, mut byte) = (std::fs::File::from(screen), Vec::new(), [0]);
    while !shown.ends_with(b"%)") {
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    // A terminal that nobody has open ends in an error.
    let _ = screen.read_to_end(&mut Vec::new());
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains(" s: objective ") && !shown.contains('\n'), "{shown}");
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 130 && run.out.contains("\n# bound: "), "{run:?}");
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
