//! Every reader on damaged and endless files, and every verb on output that fails.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Run, answer, assert_refused, command, run};

const MODEL: &str = "array [1..2] of int: c = [1,-1];\nvar 1..9: x :: output_var;\n\
    var {1,3}: y;\nvar bool: b;\nconstraint int_lin_le_reif(c,[x,y],-1,b);\n\
    solve :: int_search([x,y],first_fail,indomain_min,complete) maximize x;\n";

/// A command that lacks only its file, and a file that it answers.
const READERS: [(&str, &str); 12] = [
    ("check queens", "4\n.Q..\n...Q\nQ...\n..Q.\n\n2 4 1 3\n"),
    ("repair queens", "| |Q|\n|-|-|\n|Q| |\n\n0,1,0\n1,0,0\n0,0,1\n"),
    ("solve queens", "[{\"board\":[\"Q.\",\"..\"]},\n[[0,1],[1,0]],[2,4,1,3]]"),
    ("check sudoku", "1.|.4\n.4|1.\n--+--\n2.|.3\n.3|2.\n"),
    ("repair sudoku", "1..1.34..42.21..\n[[1,0,0,0],[0,0,1,0],[0,1,0,0],[0,0,0,1]]"),
    ("check nonogram", "width 3\nheight 2\nrows\n1,1\n3\ncolumns\n2\n1\n2\n"),
    ("solve coloring", "c path\np edge 3 2\ne 1 2\ne 2 3\n"),
    ("solve job-shop", "# instance tiny\n2 2\n0 3 1 2\n1 4 0 3\n"),
    ("count cryptarithm", "TO + GO = OUT\nA * B == C - 1\n"),
    ("solve golomb", "3\n4 # marks\n"),
    ("count magic-square", "1\n3\n"),
    ("solve", MODEL),
];

/// Runs a command on a file. Its name suits FlatZinc, and the other readers take any.
fn run_on(arguments: &str, bytes: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.fzn");
    fs::write(&path, bytes).unwrap();
    let mut command = assert_cmd::Command::from_std(command(arguments));
    command.arg(path).timeout(Duration::from_secs(60));
    command.output().unwrap().into()
}

fn mutate(bytes: &mut Vec<u8>, random: &mut impl Rng) {
    const PIECES: [&str; 14] = [
        "\n",
        "\r",
        " ",
        ",",
        "-",
        "0",
        "[",
        "]",
        "\"",
        "|",
        "♛",
        "\u{feff}",
        "4294967296",
        "9223372036854775807",
    ];
    let start = random.random_range(0..=bytes.len());
    let end = random.random_range(start..=bytes.len().min(start + 12));
    let (end, piece) = match random.random_range(0..5) {
        0 => (bytes.len(), Vec::new()),
        1 => (end, Vec::new()),
        2 => (start, bytes[start..end].to_vec()),
        3 => (start, vec![random.random()]),
        _ => (start, PIECES.choose(random).unwrap().as_bytes().to_vec()),
    };
    bytes.splice(start..end, piece);
}

#[test]
fn a_damaged_file_is_answered_or_refused_by_name() {
    let scale = std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    for (arguments, sample) in READERS {
        assert_eq!(run_on(arguments, sample.as_bytes()).status, 0, "{sample}");
        for _ in 0..15 * scale {
            let mut bytes = sample.as_bytes().to_vec();
            for _ in 0..random.random_range(1..=3) {
                mutate(&mut bytes, &mut random);
            }
            let Run { status, err, .. } = run_on(&format!("{arguments} --time-limit 50ms"), &bytes);
            let is_orderly =
                matches!(status, 0 | 1 | 3) || status == 2 && err.contains("input.fzn");
            let has_bug = err.contains("panicked") || err.contains("internal error");
            let input = bytes.escape_ascii();
            assert!(is_orderly && !has_bug, "{arguments} on {input}: {err}");
        }
    }
}

#[test]
fn utf16_with_crlf_changes_no_answer_and_an_empty_file_is_refused() {
    for (arguments, sample) in READERS {
        let saved = format!("\u{feff}{}", sample.replace('\n', "\r\n"));
        let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let [plain, saved, empty] =
            [sample.as_bytes(), &saved, b""].map(|it| run_on(arguments, it));
        assert_eq!((saved.status, saved.out), (0, plain.out), "{arguments}");
        assert_eq!((empty.status, &*empty.out), (2, ""), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn endless_zeros_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [flat, model] = ["zero.fzn", "zero.mzn"].map(|name| {
        let path = folder.path().join(name);
        std::os::unix::fs::symlink("/dev/zero", &path).unwrap();
        path.display().to_string()
    });
    for (arguments, _) in READERS {
        assert_refused(&format!("{arguments} {flat}"), "", "NUL byte");
    }
    assert_refused(&format!("solve {model}"), "", "NUL byte");
    let solver = std::process::Command::new(env!("CARGO_BIN_EXE_fzn-ferz")).arg(flat).output();
    let Run { status, err, .. } = solver.unwrap().into();
    assert!(status == 2 && err.contains("NUL byte"), "{err}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in [
        "solve queens 18 --all",
        "solve queens 8 --format svg",
        "count queens 8",
        "check sudoku 4",
        "repair sudoku 4",
        "bench queens 4",
        "problems",
    ] {
        let full = fs::File::create("/dev/full").unwrap();
        let Run { status, err, .. } = command(arguments).stdout(full).output().unwrap().into();
        assert!(status == 2 && err.contains("cannot write"), "{arguments}: {err}");
    }
}

#[test]
fn the_tree_is_drawn_though_the_pipe_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.svg");
    let mut command = command("solve queens 18 --all --tree");
    command.arg(&path).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let Run { status, err, .. } = child.wait_with_output().unwrap().into();
    assert_eq!((status, &*err), (0, ""));
    assert!(fs::read_to_string(path).unwrap().contains("stopped search"));
}

#[test]
fn json_that_would_fill_memory_or_the_stack_is_refused() {
    let deep = "[".repeat(50_000) + &"]".repeat(50_000);
    assert_refused("check queens", &deep, "lists lie over 16 deep");
    let many = format!("{{\"board\":[{}[]]}}", "[],".repeat(2_000_000));
    assert_refused("check queens", &many, "there is no instance");
    let spread = answer("check queens", "{\"board\": [\n2,\n4, 1,\t3\n]}");
    assert_eq!(spread, answer("check queens", "2 4 1 3"));
}

#[test]
fn a_surplus_row_fails_the_run() {
    let Run { status, err, .. } = run("check queens", "4\n.Q..\n...Q\nQ...\n..Q.\nQ...\n");
    assert!(status == 2 && err.contains(":6: this row is one too many"));
}

#[test]
fn a_heuristic_that_stands_in_for_another_is_named() {
    for (own, asked, other) in [
        ("first_fail", "impact", "activity"),
        ("indomain_min", "indomain_interval", "indomain_split"),
        ("indomain_min", "outdomain_min", "indomain_max"),
        ("indomain_min", "outdomain_max", "indomain_min"),
        ("indomain_min", "outdomain_random", "indomain_random"),
    ] {
        let [asking, naming] =
            [asked, other].map(|name| run_on("solve --all", MODEL.replace(own, name).as_bytes()));
        let warning = format!("`{asked}` is not supported; `{other}` runs");
        assert!(asking.err.contains(&warning), "{}", asking.err);
        assert_eq!((asking.out, &*naming.err), (naming.out, ""));
    }
}

#[test]
fn dividing_a_variable_by_its_neighbour_does_not_creep() {
    type Operation = fn(i64, i64) -> Option<i64>;
    for (name, apply) in [("mod", i64::checked_rem as Operation), ("div", i64::checked_div)] {
        for (sign, gap) in [(1, 1), (1, -3), (-1, 2)] {
            for result in [-5, 2, 5] {
                let model = format!(
                    "var -1000000000000..1000000000000: x :: output_var; var int: y;\n\
                     constraint int_lin_eq([1,{}],[y,x],{gap});\n\
                     constraint int_{name}(x,y,{result}); solve satisfy;",
                    -sign
                );
                let holds = |&x: &i64| apply(x, sign * x + gap) == Some(result);
                if holds(&1000) || holds(&-1000) {
                    continue;
                }
                let run = run_on("count --time-limit 10s", model.as_bytes());
                let count = (-100..=100).filter(holds).count();
                assert_eq!(run.out, format!("{count}\n"), "{model}");
            }
        }
    }
}

#[test]
fn json_indented_with_tabs_reads_as_compact_json_does() {
    let cases = [
        ("check queens", "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]"),
        ("check queens", r#"{"board":[".Q..","...Q","Q...","..Q."]}"#),
        ("check sudoku", "[[1,0,0,0],[0,0,1,0],[0,3,0,0],[0,0,0,2]]"),
        ("check sudoku", r#"{"puzzle":["1...","..1.",".3..","...2"]}"#),
    ];
    for (command, compact) in cases {
        let indented = compact.replace(',', ",\n\t\t").replace('[', "[\n\t").replace(']', "\n\t]");
        assert_eq!(answer(command, &indented), answer(command, compact));
    }
}
