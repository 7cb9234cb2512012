//! Checkpoints of `.mzn` models that an earlier release began.

use std::fs;

use serde_json::json;

use crate::{FERZ, FZN_FERZ, Folder};

/// The samples were flattened by MiniZinc 2.6.4. The model has 12,576 solutions, by brute force.
#[test]
#[ignore = "needs minizinc"]
fn the_first_releases_checkpoints_resume() {
    let (model, whole) =
        (include_str!("../stored/rota.mzn"), include_str!("../stored/rota.checkpoint.json"));
    let folder = Folder::with(&[
        ("rota.mzn", model),
        ("other.mzn", &model.replace("<= 2", "<= 1")),
        ("whole.json", whole),
        ("shard.json", include_str!("../stored/rota-shard-1.checkpoint.json")),
    ]);
    let run = folder.run(FERZ, "count other.mzn --checkpoint whole.json");
    assert!(run.status == 2 && run.err.contains("another count"), "{run:?}");
    assert_eq!(folder.read("whole.json"), whole);

    let count = |arguments: &str| {
        let run = folder.run(FERZ, &format!("count {arguments}"));
        assert_eq!((run.status, &*run.err), (0, ""));
        run.out
    };
    // The second round opens what the first saved.
    for _ in 0..2 {
        assert_eq!(count("rota.mzn --checkpoint whole.json"), "12576\n");
        assert_eq!(count("rota.mzn --checkpoint new.json"), "12576\n");
    }
    let shards = count("rota.mzn --shard 1/2 --checkpoint shard.json")
        + include_str!("../stored/rota-shard-2.json");
    assert_eq!(folder.finish(folder.command(FERZ, "merge"), &shards).answer(), "12576\n");
}

/// A released library, and the flags that went with it.
type Release = (&'static str, &'static str);

const FIRST: Release = (include_str!("../../src/cli/minizinc/earlier/format-1.txt"), "");
const SECOND: Release =
    (include_str!("../../src/cli/minizinc/earlier/format-2.txt"), "--no-half-reifications");

/// Counts `m.mzn` into `saved.json` as a release did, and gives what that printed.
fn count_as(folder: &Folder, (library, flags): Release) -> String {
    fs::create_dir(folder.path("library")).unwrap();
    for (name, text) in library.split("\n%% ").skip(1).filter_map(|file| file.split_once('\n')) {
        folder.write(&format!("library/{name}"), text);
    }
    let solver = json!({"id": "a.b", "name": "b", "version": "1", "executable": FZN_FERZ, "mznlib": "library"});
    folder.write("old.msc", solver.to_string());
    folder.run("minizinc", &format!("--solver ./old.msc -c m.mzn {flags}")).answer();
    folder.run(FERZ, "count m.fzn --checkpoint saved.json").answer()
}

#[test]
#[ignore = "needs minizinc"]
fn a_count_that_may_be_wrong_starts_again_and_any_other_goes_on() {
    let starts = r#"include "disjunctive_opt.mzn"; array[1..2] of var opt 0..2: s;"#;
    for (release, model, count, is_sound) in [
        (FIRST, include_str!("cases/half_reified_index.mzn"), 18, false),
        (FIRST, include_str!("cases/half_reified_clause.mzn"), 48, false),
        (FIRST, include_str!("cases/negated_xor.mzn"), 0, false),
        (FIRST, "var 1..3: x; var 1..3: y; constraint x < y \\/ x = 3;", 6, true),
        (
            SECOND,
            &format!("{starts} constraint occurs(s[1]) /\\ disjunctive(s, [2, 2]);"),
            5,
            false,
        ),
        (SECOND, include_str!("cases/set_comprehension.mzn"), 1, false),
        (SECOND, "array[1..2] of var opt bool: x;", 9, false),
        (SECOND, "var set of 1..2: s; var set of 1..2: t; constraint t = t union s;", 9, false),
        (
            SECOND,
            "var set of 1..3: s; var set of 1..3: t; constraint card(s intersect t) = 1;",
            27,
            true,
        ),
        (SECOND, &format!("{starts} constraint disjunctive(s, [2, 2]);"), 9, true),
    ] {
        let (folder, count) = (Folder::with(&[("m.mzn", model)]), format!("{count}\n"));
        assert_eq!(count_as(&folder, release) == count, is_sound, "{model}");
        for starts_again in [!is_sound, false] {
            let run = folder.run(FERZ, "count m.mzn --checkpoint saved.json");
            assert_eq!(
                (&run.out, run.err.contains("starts again")),
                (&count, starts_again),
                "{model}"
            );
        }
    }
}
