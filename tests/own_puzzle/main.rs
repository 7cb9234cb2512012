//! Programs with puzzles of their own, which are run as a user runs them.
//!
//! Under the name of such a program this binary is that program. Otherwise it runs the tests.

#[path = "../cli/examples.rs"]
mod examples;
#[path = "../cli/finished.rs"]
#[expect(dead_code, reason = "no command is stopped here")]
mod finished;
mod sampler;
mod slitherlink;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use self::finished::Run;

mod pencil {
    include!("../../docs/pencil.rs");

    pub(super) const MAIN: fn() -> std::process::ExitCode = main;
}

fn main() -> ExitCode {
    let path = PathBuf::from(env::args_os().next().unwrap());
    match path.file_stem().unwrap().to_str() {
        Some("pencil") => return (pencil::MAIN)(),
        Some("sampler") => return sampler::main(),
        _ => {}
    }
    slitherlink::test(&Program::named("pencil"));
    sampler::test(&Program::named("sampler"));
    ExitCode::SUCCESS
}

/// This binary under another name, in a folder of its own.
struct Program {
    path: PathBuf,
    folder: TempDir,
}

impl Program {
    fn named(name: &str) -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let path = folder.path().join(format!("{name}{}", env::consts::EXE_SUFFIX));
        fs::hard_link(env::current_exe().unwrap(), &path).unwrap();
        Self { path, folder }
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn run(&self, arguments: &str, input: &str) -> Run {
        let mut command = assert_cmd::Command::new(&self.path);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.timeout(Duration::from_secs(60)).write_stdin(input).output().unwrap().into()
    }

    #[track_caller]
    fn answer(&self, arguments: &str, input: &str) -> String {
        self.run(arguments, input).answer()
    }

    /// What a command prints in `jsonl`.
    fn records(&self, arguments: &str, input: &str) -> Vec<Value> {
        let Run { status, out, err } = self.run(&format!("{arguments} --format jsonl"), input);
        assert!(status < 2, "{arguments}: {err}");
        out.lines().map(|line| line.parse().unwrap()).collect()
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, input: &str, cause: &str) {
        let Run { status, err, .. } = self.run(arguments, input);
        assert!(status == 2 && err.contains(cause), "{arguments}: {err}");
    }
}
