//! FlatZinc and MiniZinc models, through the binaries. Tests that need MiniZinc are ignored:
//! they run `minizinc`, and the builds that `npm ci` installs in `wasm/`.

mod answers;
mod bench;
mod builtins;
mod cases;
mod decimals;
mod decompositions;
mod earlier;
mod expressions;
mod faults;
#[path = "../cli/finished.rs"]
mod finished;
mod graphs;
mod inquiries;
mod library;
mod measured;
mod minizinc;
mod packing;
mod pencil;
mod plans;
mod random;
mod starts;
mod stored;
mod verbs;
mod versions;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use self::finished::Run;

const FERZ: &str = env!("CARGO_BIN_EXE_ferz");
const FZN_FERZ: &str = env!("CARGO_BIN_EXE_fzn-ferz");
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/flatzinc/cases");

/// The text of a file in `cases/`.
fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{name}")).unwrap()
}

/// A folder to run commands in, which is also their home and holds their temporary files.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::fs::create_dir(folder.path("tmp")).unwrap();
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// A folder with a copy of one file from `cases/`.
    fn with_case(name: &str) -> Self {
        Self::with(&[(name, &case(name))])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("HOME", self.0.path()).env("TMPDIR", self.path("tmp"));
        command
    }

    fn run(&self, program: &str, arguments: &str) -> Run {
        self.finish(self.command(program, arguments), "")
    }

    fn finish(&self, command: Command, input: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(command);
        command.timeout(Duration::from_secs(60)).write_stdin(input);
        let run = command.output().unwrap().into();
        self.assert_tidy();
        run
    }

    fn assert_tidy(&self) {
        let left: Vec<_> = self.path("tmp").read_dir().unwrap().collect();
        assert!(left.is_empty(), "temporary files are left: {left:?}");
    }
}

/// The values of `names` in each solution of a complete listing, sorted. Booleans are 0 and 1.
#[track_caller]
fn listed(output: &str, names: &[impl AsRef<str>]) -> Vec<Vec<i64>> {
    let mut blocks: Vec<_> = output.split("----------\n").collect();
    let end = blocks.pop().unwrap();
    let expected = if blocks.is_empty() { "=====UNSATISFIABLE=====\n" } else { "==========\n" };
    assert!(end.ends_with(expected), "the listing ends in {end:?}");
    let row = |block| names.iter().map(|name| value(block, name.as_ref())).collect();
    let mut rows: Vec<_> = blocks.into_iter().map(row).collect();
    rows.sort();
    rows
}

/// The last value that `output` gives to `name`.
fn value(output: &str, name: &str) -> i64 {
    let prefix = format!("{name} = ");
    let found = output.lines().rev().find_map(|line| line.strip_prefix(&prefix)?.strip_suffix(';'));
    match found.unwrap_or_else(|| panic!("no {name} in {output:?}")) {
        "true" => 1,
        "false" => 0,
        number => number.parse().unwrap(),
    }
}
