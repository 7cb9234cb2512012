//! The manual's scripts for long counts, run again and again in one folder.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use crate::Run;

/// Stands in for Slurm: it runs an array's tasks at once, and the next job if all succeeded.
const SBATCH: &str = r#"#!/bin/sh
for argument; do
    case $argument in --array=1-*) tasks=${argument#*1-} ;; --dependency=afterok:failed) exit ;; esac
done
[ -n "$tasks" ] || exec sh -c "$argument"
script=$(cat) job=succeeded
for task in $(seq "$tasks"); do
    SLURM_ARRAY_TASK_ID=$task sh -c "$script" || job=failed
done
echo "$job;cluster"
"#;

fn script(page: &str) -> &str {
    page.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0
}

fn shell(script: &str, folder: &Path) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_ferz")).parent().unwrap();
    let path = format!("{}:{}:{}", folder.display(), binaries.display(), env::var("PATH").unwrap());
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", script]).current_dir(folder).env("HOME", folder).env("PATH", path);
    shell.timeout(Duration::from_secs(120)).output().unwrap().into()
}

#[test]
#[ignore = "needs parallel"]
fn gnu_parallel_prints_the_count_that_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = script(include_str!("../../docs/long-counts.md"));
    let sized = |size| recipe.replace("size=18", &format!("size={size}"));
    assert_eq!(shell(&sized(8), folder.path()).answer(), "92\n");
    assert_eq!(shell(&sized(10), folder.path()).answer(), "724\n");

    fs::remove_file(folder.path().join("queens-8-7.json")).unwrap();
    assert_eq!(shell(&sized(8), folder.path()).answer(), "92\n");

    let other = shell(&sized(8).replace("queens $size", "queens 9"), folder.path());
    assert!(other.status == 2 && other.out.is_empty() && other.err.contains("another count"));
}

#[test]
fn slurm_leaves_no_total_of_an_earlier_count() {
    let folder = tempfile::tempdir().unwrap();
    let sbatch = folder.path().join("sbatch");
    fs::write(&sbatch, SBATCH).unwrap();
    fs::set_permissions(&sbatch, PermissionsExt::from_mode(0o755)).unwrap();
    let total = |recipe: &str, size: u32, shards: u32| {
        shell(&format!("SIZE={size} SHARDS={shards}\n{recipe}"), folder.path()).answer();
        fs::read_to_string(folder.path().join(format!("queens-{size}-in-{shards}/total.txt"))).ok()
    };
    let recipe = script(include_str!("../../docs/slurm.md"));
    for (size, shards, count) in
        [(8, 3, "92\n"), (10, 3, "724\n"), (10, 2, "724\n"), (8, 3, "92\n")]
    {
        assert_eq!(total(recipe, size, shards).as_deref(), Some(count));
    }
    assert_eq!(total(&recipe.replace("queens \"$SIZE\"", "queens 9"), 8, 3), None);
}
