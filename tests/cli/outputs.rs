//! The files that options name as outputs, which must never destroy another.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Run, command};

const PUZZLE: &str = "1...............\n";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn run_in(folder: &TempDir, command: &mut Command) -> Run {
    command.current_dir(folder).output().unwrap().into()
}

/// The name and the bytes of each file in a folder.
fn contents(folder: &Path) -> Vec<(String, Option<Vec<u8>>)> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files =
        Vec::from_iter(paths.map(|path| (path.display().to_string(), fs::read(path).ok())));
    files.sort();
    files
}

#[track_caller]
fn assert_harmless(folder: &TempDir, command: &mut Command, cause: &str) {
    let before = contents(folder.path());
    let run = run_in(folder, command);
    assert!(
        run.status == 2 && run.out.is_empty() && run.err.contains(cause),
        "{command:?}: {run:?}"
    );
    assert_eq!(contents(folder.path()), before, "{command:?}");
}

#[test]
fn a_file_of_another_kind_is_not_replaced() {
    let files = ["easy.txt", "hard.txt", "board.svg", "ferz.msc"].map(|name| (name, PUZZLE));
    let folder = folder_with(&files);
    fs::write(folder.path().join("included.mzn"), "").unwrap();
    for (arguments, cause) in [
        (
            "bench sudoku --plot easy.txt hard.txt",
            "easy.txt: this file exists and is not a picture",
        ),
        ("bench sudoku --report easy.txt hard.txt", "give --report a path of its own"),
        ("bench queens 4 --report included.mzn", "named as a model"),
        ("solve sudoku hard.txt --tree board.svg", "is not a picture"),
        ("count sudoku --checkpoint easy.txt hard.txt", "left as it is"),
        ("minizinc install --dir .", "is not a solver configuration"),
    ] {
        assert_harmless(&folder, &mut command(arguments), cause);
    }
}

#[cfg(unix)]
#[test]
fn no_name_of_an_input_or_of_another_output_is_written() {
    let folder = folder_with(&[("plan.svg", "")]);
    let path = |name: &str| folder.path().join(name);
    fs::hard_link(path("plan.svg"), path("hard.svg")).unwrap();
    std::os::unix::fs::symlink("plan.svg", path("soft.svg")).unwrap();
    std::os::unix::fs::symlink("new.svg", path("dangling.svg")).unwrap();
    for (arguments, cause) in [
        ("solve queens 4 --start plan.svg --tree hard.svg", "the command reads this file"),
        ("solve queens 4 --start soft.svg --tree plan.svg", "the command reads this file"),
        ("bench queens 4 plan.svg --plot soft.svg", "the command reads this file"),
        ("bench queens 4 --plot plan.svg --report hard.svg", "--plot writes this file"),
        ("bench queens 4 --plot ./new.svg --report dangling.svg", "--plot writes this file"),
    ] {
        assert_harmless(&folder, &mut command(arguments), cause);
    }
    let plot = || command("bench queens 4 --plot hard.svg");
    assert_harmless(&folder, plot().stdin(fs::File::open(path("plan.svg")).unwrap()), "reads this");
    assert_harmless(
        &folder,
        plot().stdout(fs::File::create(path("plan.svg")).unwrap()),
        "redirected",
    );
}

#[test]
fn an_earlier_output_is_replaced_only_by_a_run_that_does_not_fail() {
    let folder = folder_with(&[("two.txt", "4\n5\n"), ("p.svg", "")]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let write_all = |size: &str| {
        let bench = format!("bench queens 4 {size} --plot p.svg --report r.html");
        run_in(&folder, &mut command(&bench)).answer();
        run_in(&folder, &mut command(&format!("solve queens {size} --tree t.svg"))).answer();
        ["p.svg", "r.html", "t.svg"].map(read)
    };
    let (first, second) = (write_all("5"), write_all("6"));
    assert!(first.iter().zip(&second).all(|(first, second)| first != second));
    for (arguments, cause) in [
        ("bench queens 4 missing.txt --plot p.svg --report r.html", "cannot open"),
        ("bench queens 4 --plot r.html --report p.svg", "is not a picture"),
        ("solve queens two.txt --tree t.svg", "two.txt:2: --tree draws the search of one instance"),
    ] {
        assert_harmless(&folder, &mut command(arguments), cause);
    }
    #[cfg(target_os = "linux")]
    {
        let mut bench = command("bench queens 7 --format csv --plot p.svg");
        bench.stdout(fs::File::create("/dev/full").unwrap());
        assert_harmless(&folder, &mut bench, "cannot write the output");
    }
}

#[cfg(unix)]
#[test]
fn a_plot_may_follow_the_table_on_standard_output() {
    let folder = folder_with(&[("log", "kept\n")]);
    let plot = || command("bench queens 4 --plot /dev/stdout --report /dev/null");
    assert!(run_in(&folder, &mut plot()).answer().ends_with("</svg>\n"));
    let log = folder.path().join("log");
    run_in(&folder, plot().stdout(fs::File::options().append(true).open(&log).unwrap())).answer();
    let log = fs::read_to_string(log).unwrap();
    assert!(
        log.starts_with("kept\n") && log.contains("seed 0") && log.ends_with("</svg>\n"),
        "{log}"
    );
}
