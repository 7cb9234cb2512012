//! What guides a new user: help, suggestions and shell completions.

use std::io;
use std::process::Command;

use crate::{Run, answer, assert_refused, command};

/// Checks the help of `ferz {verbs}` and of every verb below it, and counts them.
fn assert_examples(verbs: &str) -> usize {
    let help = answer(&format!("{verbs} --help"), "");
    let (_, examples) = help.split_once("\nExample").expect(verbs);
    assert!(
        examples.contains(&format!("ferz{verbs} ")) || examples.contains(&format!("ferz{verbs}\n"))
    );
    let below = (help.lines().skip_while(|line| *line != "Commands:").skip(1))
        .map_while(|line| line.split_whitespace().next())
        .filter(|verb| *verb != "help");
    1 + below.map(|verb| assert_examples(&format!("{verbs} {verb}"))).sum::<usize>()
}

#[test]
fn every_help_has_an_example() {
    assert!(assert_examples("") >= 11);
    let help = Command::new(env!("CARGO_BIN_EXE_fzn-ferz")).arg("--help").output();
    assert!(Run::from(help.unwrap()).answer().contains("Example:\n  fzn-ferz "));
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    for (arguments, meant) in [
        ("slove queens 8", "solve"),
        ("solve queen 8", "queens"),
        ("bench colouring", "coloring"),
        ("solve queens 8 --format colums", "columns"),
        ("bench queens 8 --format markdwon", "markdown"),
        ("solve queens 8 --var-order activty", "activity"),
        ("solve queens 8 --value-order midle", "middle"),
        ("bench queens 8 --restarts none,lubi", "luby"),
        ("count queens 8 --kernel pakced", "packed"),
        ("count queens 8 --treads 2", "--threads"),
        ("completions bsah", "bash"),
    ] {
        assert_refused(arguments, "", "similar");
        assert_refused(arguments, "", &format!("'{meant}'"));
    }
    assert_refused("solve model.txt", "", ".mzn or .fzn");
}

#[test]
fn completions_know_the_verbs_flags_and_problems() {
    for shell in ["bash", "zsh", "fish"] {
        let script = answer(&format!("completions {shell}"), "");
        for word in ["repair", "var-order", "dom-wdeg", "magic-square"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_problem() {
    let typed = "COMP_WORDS=(ferz solve sud); COMP_CWORD=2; _ferz ferz sud solve; echo $COMPREPLY";
    let script = answer("completions bash", "") + typed;
    let output = assert_cmd::Command::new("bash").write_stdin(script).output();
    assert_eq!(Run::from(output.unwrap()).answer(), "sudoku\n");
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in ["completions zsh", "--help", "problems"] {
        let (_, closed) = io::pipe().unwrap();
        let run = Run::from(command(arguments).stdout(closed).output().unwrap());
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{arguments}");
    }
}
