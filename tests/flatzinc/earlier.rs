//! Checkpoints of `.mzn` models that an earlier release began. The samples were flattened by MiniZinc 2.6.4.

use serde_json::Value;

use crate::stored::{TOUR, TOURS, tour_folder};
use crate::{FERZ, Folder};

/// The model has 12,576 solutions, by brute force.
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

/// The parts name the old reader's variables, of which the outputs are negated and shifted views.
#[test]
#[ignore = "needs minizinc"]
fn the_second_releases_checkpoints_resume() {
    let folder = tour_folder();
    folder.write("whole.json", include_str!("../stored/tour-v1.checkpoint.json"));
    folder.write("shard.json", include_str!("../stored/tour-v1-shard-1.checkpoint.json"));
    let count = |arguments: &str| folder.run(FERZ, &format!("count {TOUR} {arguments}")).answer();
    assert_eq!(count("--checkpoint whole.json"), TOURS);
    assert!(folder.read("whole.json").contains(r#""version":3"#));

    let second = include_str!("../stored/tour-v1-shard-2.json");
    let merge = |first: String| folder.finish(folder.command(FERZ, "merge"), &(first + second));
    // The second round opens what the first saved.
    for _ in 0..2 {
        assert_eq!(merge(count("--shard 1/2 --checkpoint shard.json")).answer(), TOURS);
    }
    let mixed = merge(count("--shard 1/2"));
    assert!(mixed.status == 2 && mixed.err.contains("an earlier release began one"), "{mixed:?}");
}

/// Each sample has a model, its number of solutions, and the finished checkpoint and the count that a release made of it.
#[test]
#[ignore = "needs minizinc"]
fn a_count_that_may_be_wrong_starts_again_and_any_other_goes_on() {
    for line in include_str!("../stored/flattenings.jsonl").lines() {
        let sample: Value = line.parse().unwrap();
        let (model, saved) = (sample["model"].as_str().unwrap(), sample["checkpoint"].to_string());
        let folder = Folder::with(&[("m.mzn", model), ("saved.json", &saved)]);
        for starts_again in [sample["counted"] != sample["solutions"], false] {
            let run = folder.run(FERZ, "count m.mzn --checkpoint saved.json");
            assert_eq!(run.out, format!("{}\n", sample["solutions"]), "{model}");
            assert_eq!(run.err.contains("starts again"), starts_again, "{model}");
        }
    }
}
