//! Goals in order, plans that are matched by name, and repairs with priorities, from the command line.

use serde_json::{Value, json};

use crate::versions::with_each_version;
use crate::{FERZ, FZN_FERZ, Folder};

const ROTA: &str = r#"enum Nurse; enum Ward;
    array[Nurse, 1..2] of var 1..9: day; array[Ward] of var Nurse: head; array[Nurse] of int: free;
    var int: total = sum(day);
    constraint forall(n in Nurse)((free[n] <= day[n, 1] /\ day[n, 1] < day[n, 2]) :: "\(n) is free");
    solve minimize total;
    output ["total \(total)"];"#;

const LATE: &str = r#"array[1..3] of var 0..20: start;
    constraint :: "order" start[3] + 9 <= start[1] /\ start[3] + 9 <= start[2];
    constraint forall(t in 1..2)((start[t] <= 5) :: "due [\(t)]");"#;

fn parsed(folder: &Folder, arguments: &str) -> (Value, String) {
    let run = folder.run(FERZ, &format!("{arguments} --format jsonl"));
    (serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}")), run.err)
}

#[test]
#[ignore = "needs minizinc"]
fn a_printed_plan_is_matched_to_other_data_by_name() {
    let folder = Folder::with(&[
        ("m.mzn", ROTA),
        ("old.dzn", "Nurse = {Ann, 'Bo b', Cat}; Ward = {East}; free = [1, 4, 6];"),
        ("sorted.dzn", "Nurse = {Cat, Ann, 'Bo b'}; Ward = {East}; free = [6, 1, 4];"),
        ("new.dzn", "Nurse = {Dan, Cat, 'Bo b'}; Ward = {East}; free = [2, 7, 1];"),
    ]);
    let (mut plan, _) = parsed(&folder, "solve m.mzn old.dzn");
    assert_eq!((&plan["objective"], &plan["solution"]["total"]), (&json!(25), &json!(25)));
    plan["solution"]["head"][0] = json!({"e": "Ann"});
    folder.write("plan.json", plan.to_string());
    assert_eq!(
        parsed(&folder, "check m.mzn sorted.dzn --answer plan.json").0,
        json!({"status": "valid", "objective": 25})
    );

    let (repair, warnings) = parsed(&folder, "repair m.mzn new.dzn --answer plan.json");
    let changed = Vec::from_iter(
        repair["changes"].as_array().unwrap().iter().map(|change| &change["variable"]),
    );
    assert_eq!(changed, ["day[Cat,1]", "day[Cat,2]", "head[East]"]);
    assert_eq!(repair["solution"]["day"], json!([[2, 3], [7, 8], [4, 5]]));
    assert!(
        warnings.contains("`day` has no index `Ann`") && warnings.lines().count() == 1,
        "{warnings}"
    );

    plan["solution"]["day"].as_array_mut().unwrap().pop();
    folder.write("plan.json", plan.to_string());
    let run = folder.run(FERZ, "check m.mzn old.dzn --answer plan.json");
    assert!(run.status == 2 && run.err.contains("`_indices`"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn patterns_keep_and_weigh_rules() {
    let folder = Folder::with(&[("m.mzn", LATE)]);
    let both = json!(["due [1]", "due [2]"]);
    for (options, dropped, cost) in [
        ("", json!(["order"]), Value::Null),
        ("--keep ord*", both.clone(), Value::Null),
        ("--weight order=2.5", both.clone(), json!(2)),
        ("--weight *=0.25 --weight order=0.4", json!(["order"]), json!(0.4)),
        ("--weight order=9 --keep *[2]", json!(["order"]), json!(9)),
        ("--weight order=9 --moves 1", json!(["order"]), json!(9)),
        ("--keep *", Value::Null, Value::Null),
    ] {
        let (repair, _) = parsed(&folder, &format!("repair m.mzn {options}"));
        assert_eq!((&repair["drop"], &repair["cost"]), (&dropped, &cost), "{options}");
    }
    for (options, word) in [
        ("--keep orders", "`orders`"),
        ("--weight order=-1", "-1 is negative"),
        ("--weight order", "order*=5"),
    ] {
        let run = folder.run(FERZ, &format!("repair m.mzn {options}"));
        assert!(run.status == 2 && run.err.contains(word), "{run:?}");
    }
    assert!(folder.run(FERZ, "solve m.mzn").err.contains("ferz check"));
}

#[test]
#[ignore = "needs minizinc"]
fn goals_are_pursued_in_order() {
    let model = r#"include "experimental.mzn"; var 0..9: a; var 0..9: b; constraint a + b <= 12;
        solve :: goal_hierarchy([sat_goal(a < 8), max_goal(0.5 * a), max_goal(b)]) satisfy;"#;
    with_each_version(|version| {
        let folder = Folder::with(&[("m.fzn", &version.flatten(&[model.into()])[0])]);
        let (best, _) = parsed(&folder, "solve m.fzn");
        assert_eq!(
            (&best["objective"], &best["bound"]),
            (&json!([1, 3.5, 5]), &json!([1, 3.5, 5]))
        );
        assert_eq!(best["proved"], json!([true, true, true]));
        assert_eq!(
            folder.run(FZN_FERZ, "m.fzn").answer(),
            "a = 7;\nb = 5;\n----------\n==========\n"
        );
        assert_eq!(folder.run(FERZ, "count m.fzn --all-optimal").answer(), "1\n");
        folder.write("all.json", folder.run(FERZ, "solve m.fzn --all --format json").answer());
        assert_eq!(
            parsed(&folder, "check m.fzn --answer all.json").0["objective"],
            best["objective"]
        );
    });
}

#[test]
fn a_gap_is_an_answer_but_no_proof() {
    let folder = Folder::with(&[]);
    let run = folder.run(FERZ, "solve golomb 13 --gap 60% --format jsonl");
    assert!(run.status == 0 && run.out.contains(r#""optimal":false"#), "{run:?}");
    assert!(folder.run(FERZ, "solve golomb 13 --gap 0.6").err.contains("2%"));
}

#[test]
fn tasks_are_drawn_as_bars() {
    let model = "var 0..9: mix :: output_var; var 0..9: bake :: output_var;
        constraint fzn_disjunctive([mix, bake], [2, 6]); constraint int_lt(mix, bake); solve minimize bake;";
    let svg = Folder::with(&[("m.fzn", model)]).run(FERZ, "solve m.fzn --format svg").answer();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let bars = document
        .descendants()
        .filter(|node| node.has_tag_name("rect") && node.attribute("height") == Some("24"));
    let widths = Vec::from_iter(bars.filter_map(|bar| bar.attribute("width")));
    // The axis of 900 pixels spans 8 hours, and a pixel parts the bars.
    assert!(widths.starts_with(&["224", "674"]), "{widths:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn a_plan_outlives_a_member_of_a_set_and_an_assigned_total() {
    let model = "enum W; int: rate; var set of W: crew; var int: wages; wages = rate * card(crew);
        constraint card(crew) = 2;";
    let folder = Folder::with(&[
        ("m.mzn", model),
        ("old.dzn", "W = {Ann, Bob}; rate = 3;"),
        ("new.dzn", "W = {Ann, Cy}; rate = 4;"),
    ]);
    folder.write("plan.json", folder.run(FERZ, "solve m.mzn old.dzn --format json").answer());
    let repair = folder.ask("repair m.mzn new.dzn --answer plan.json").0;
    let changed = Vec::from_iter(
        repair["changes"].as_array().unwrap().iter().map(|change| &change["variable"]),
    );
    assert_eq!(changed, ["(Cy in crew)", "(Bob in crew)"]);
}

#[test]
#[ignore = "needs minizinc"]
fn a_long_cumulative_may_be_negated() {
    let model = "include \"cumulative.mzn\"; array[1..2] of var 0..14: x; var bool: fits;
        constraint fits <-> cumulative(x ++ [i | i in 0..11], [1 | i in 1..14], [2, 2] ++ [1 | i in 0..11], 3);";
    let listing = Folder::with(&[("m.mzn", model)]).run(FERZ, "solve m.mzn --all").answer();
    assert_eq!(["true", "false"].map(|fits| listing.matches(fits).count()), [15 * 14, 15]);
}
