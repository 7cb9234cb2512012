//! Order under threads, prompt output, and the ways in which a run is stopped.

use std::io::{BufRead, BufReader, Write};
#[cfg(unix)]
use std::process::Command;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use crate::{Run, answer, command, run};

/// Starts ferz, feeds it `input` without closing the pipe, and waits for its first line.
fn start(arguments: &str, input: &str) -> (Child, String) {
    let mut command = command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line)
}

/// Waits for the end, with standard input still open.
fn finish(mut child: Child) -> Run {
    let _open = child.stdin.take();
    child.wait_with_output().unwrap().into()
}

#[test]
fn output_does_not_depend_on_threads() {
    let sizes: String = (0..600).map(|i| format!("{}\n", 1 + i * 5 % 8)).collect();
    for (arguments, input) in [
        ("solve queens --all", "11\n11\n4\n10\n"),
        ("solve queens 11 --all --format json", ""),
        ("solve queens --all --format listing", &sizes),
        ("solve queens", &sizes),
        ("count queens", &sizes),
    ] {
        let with = |threads| answer(&format!("{arguments} --threads {threads}"), input);
        assert!(with(1) == with(4), "{arguments}");
    }
}

#[test]
fn an_instance_is_answered_before_the_next_arrives() {
    let (child, line) = start("repair queens --format verdict", "4\n0X00\n000X\nX000\n00X0\n");
    assert_eq!(line, "YES\n");
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (mut child, line) = start("solve queens 18 --all", "");
    assert_eq!(line, "Q.................\n");
    drop(child.stdout.take());
    let run = finish(child);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
}

#[test]
fn a_stopped_answer_never_looks_whole() {
    let stopped = |arguments| {
        let run = run(&format!("{arguments} --time-limit 100ms"), "");
        assert_eq!(run.status, 3, "{arguments}");
        assert!(run.err.contains("partial"), "{}", run.err);
        run.out
    };
    assert_eq!(stopped("count queens 24"), "");
    assert!(!stopped("solve queens 18 --all --format listing").contains("solution"));
    let json = stopped("solve queens 18 --all --format json");
    assert!(serde_json::from_str::<Vec<serde_json::Value>>(&json).is_err());
    assert!(stopped("solve queens 18 --all").ends_with("# partial: the search was stopped\n"));
}

#[test]
fn the_time_limit_covers_waiting_for_input() {
    let (child, _) = start("count queens --time-limit 100ms", "");
    assert_eq!(finish(child).status, 3);
}

#[test]
fn the_time_limit_covers_output_that_nobody_reads() {
    let (_unread, shared) = std::io::pipe().unwrap();
    let mut both = command("solve queens 18 --all --time-limit 500ms");
    let mut both = both.stdout(shared.try_clone().unwrap()).stderr(shared).spawn().unwrap();
    let (mut alone, _) = start("solve queens 18 --all --time-limit 500ms", "");
    for child in [&mut both, &mut alone] {
        let status = (0..1000).find_map(|_| {
            thread::sleep(Duration::from_millis(10));
            child.try_wait().unwrap()
        });
        assert_eq!(status.and_then(|status| status.code()), Some(3));
    }
    assert!(finish(alone).err.contains("the time limit was reached"));
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let script = "trap '' INT HUP; exec \"$0\" check queens --format jsonl --time-limit 30s";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ferz")]);
    let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for signal in ["INT", "HUP", "INT"] {
        child.stdin.as_mut().unwrap().write_all(b"2 4 1 3\n").unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(r#"{"status":"valid""#));
        send(signal, &child);
    }
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn signals_stop_a_search_and_a_wait_for_input() {
    crate::finished::unignore_signals();
    let hangup = cfg!(target_os = "linux").then_some(("HUP", 129));
    for (signal, status) in [("INT", 130), ("TERM", 143)].into_iter().chain(hangup) {
        for (arguments, input) in
            [("solve queens 18 --all --format listing", ""), ("check queens", "2 4 1 3\n")]
        {
            let (child, _) = start(arguments, input);
            send(signal, &child);
            let run = finish(child);
            assert_eq!(run.status, status, "{arguments}");
            assert!(run.err.contains("partial") && !run.out.contains("solution(s)"));
        }
    }
}
