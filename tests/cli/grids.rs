//! The picture that any model gets, read back as a person would: by the headings of rows and columns.

use std::fs;

use roxmltree::{Document, Node};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::pictures::texts;
use super::{Run, answer, run};

const BLACK: &str = "#22272e";
const BLUE: &str = "#1f66c1";
const GREY: &str = "#6a737d";
const GREEN: &str = "#b4e0bf";
const RED: &str = "#f7b9b2";
const YELLOW: &str = "#f8d85a";

/// A Latin square of two rows and three columns, whose columns count from 0.
const SQUARE: &str = r#"
    var 1..3: a; var 1..3: b; var 1..3: c; var 1..3: d; var 1..3: e; var 1..3: f;
    array [1..6] of var int: x :: output_array([1..2, 0..2]) = [a, b, c, d, e, f];
    constraint fzn_all_different_int([a, b, c]) :: mzn_constraint_name("top <row> & co");
    constraint fzn_all_different_int([d, e, f]) :: mzn_constraint_name("bottom row");
    constraint int_ne(a, d); constraint int_ne(b, e); constraint int_ne(c, f);
    solve satisfy;"#;

/// Runs a verb on a model, with an answer unless that is empty.
fn ask(verb: &str, (name, model): (&str, &str), given: &str, format: &str) -> Run {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, model).unwrap();
    let option = if given.is_empty() { "" } else { "--answer -" };
    run(&format!("{verb} {} {option} --format {format}", path.display()), given)
}

fn square(verb: &str, given: &str) -> (String, Value) {
    let [picture, record] =
        ["svg", "jsonl"].map(|format| ask(verb, ("m.fzn", SQUARE), given, format));
    assert_eq!(picture.status, record.status, "{}", picture.err);
    (picture.out, record.out.parse().unwrap())
}

fn number(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

/// Each value or rectangle of a colour, as `row,column` and any value after `=`. The picture has one grid.
fn cells(svg: &str, color: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let drawing = document.descendants().find(|node| node.has_tag_name("g")).unwrap();
    let heading = |anchor, axis, at: f64| {
        let is_heading = |node: &Node| {
            node.attribute("fill") == Some(GREY) && node.attribute("text-anchor") == Some(anchor)
        };
        let distance = |node: &Node| (number(*node, axis) - at).abs();
        let headings = drawing.children().filter(is_heading);
        let nearest = headings.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        nearest.unwrap().text().unwrap().trim()
    };
    let mut found = Vec::new();
    for node in drawing.children().filter(|node| node.attribute("fill") == Some(color)) {
        let (mut x, mut y, mut value) = (number(node, "x"), number(node, "y"), String::new());
        if node.has_tag_name("rect") {
            (x, y) = (x + number(node, "width") / 2.0, y + number(node, "height") / 2.0);
            value += if number(node, "width") < 5.0 { "=dot" } else { "" };
        } else if node.attribute("text-anchor") == Some("middle") {
            value = format!("={}", node.text().unwrap().trim());
        } else {
            continue;
        }
        found.push(format!("{},{}{value}", heading("end", "y", y), heading("middle", "x", x)));
    }
    found
}

/// The values of the square's rows in JSON, as [`cells`] gives them.
fn placed(rows: &Value) -> Vec<String> {
    let place = |at: usize| {
        let value = rows[at / 3][at % 3].as_i64()?;
        Some(format!("{},{}={value}", at / 3 + 1, at % 3))
    };
    (0..6).filter_map(place).collect()
}

fn shows(svg: &str, text: &str) -> bool {
    texts(svg).iter().any(|shown| shown == text)
}

#[test]
fn a_solution_and_new_givens_stand_under_their_headings() {
    let (picture, solution) = square("solve", "");
    assert_eq!(cells(&picture, BLUE), placed(&solution["x"]));
    assert_eq!(cells(&picture, BLUE).len(), 6);
    let (picture, puzzle) = square("generate --seed 3", "");
    assert_eq!(cells(&picture, BLACK), placed(&puzzle["givens"]["x"]));
    assert!(!cells(&picture, BLACK).is_empty() && cells(&picture, BLUE).is_empty());
}

#[test]
fn differences_are_marked() {
    let (picture, record) = square("check", "");
    let [one, other] = [0, 1].map(|which| placed(&record["solutions"][which]["x"]));
    let unlike = one.iter().filter(|cell| !other.contains(cell)).map(|cell| &cell[..3]);
    assert_eq!(cells(&picture, GREEN), Vec::from_iter(unlike));
    assert!(texts(&picture)[0].starts_with("several: "));
}

#[test]
fn a_clash_a_change_and_a_hint_are_marked() {
    let (picture, _) = square("check", "x = [| 1, _, 1 | _, 3, _ |];");
    assert_eq!(cells(&picture, RED), ["1,0", "1,2"]);
    assert_eq!(cells(&picture, BLACK), ["2,1=3"]);
    assert!(shows(&picture, "top <row> & co"));

    let (picture, _) = square("check", "x = [| 1, _, _ | _, 7, _ |];");
    assert_eq!(cells(&picture, RED), ["2,1"]);

    let (picture, record) = square("repair", "x = [| 1, 2, 3 | 2, 3, 3 |];");
    assert_eq!(record["changes"], json!([{"variable": "x[2,2]", "from": 3, "to": 1}]));
    assert_eq!(cells(&picture, GREEN), ["2,2"]);
    assert_eq!(cells(&picture, BLACK), ["1,0=1", "1,1=2", "1,2=3", "2,0=2", "2,1=3"]);

    let (picture, _) = square("hint", "x = [| 1, _, 3 | _, _, _ |];");
    assert_eq!(cells(&picture, GREEN), ["1,1"]);
    assert_eq!(cells(&picture, YELLOW), ["1,0", "1,2"]);
    assert!(texts(&picture)[0].starts_with("hint: x[1,1] is 2"));

    let (picture, _) = square("hint --all", "x = [| 1, _, 3 | 2, _, _ |];");
    assert_eq!(cells(&picture, BLUE), ["1,1=2", "2,1=3", "2,2=1"]);
}

#[test]
fn a_true_cell_is_filled_and_a_false_one_has_a_dot() {
    let model = "var bool: p; array [1..4] of var bool: on :: output_array([1..2, 1..2]) =
        [p, false, false, true]; constraint bool_eq(p, true); solve satisfy;";
    let picture = ask("solve", ("m.fzn", model), "", "svg").answer();
    assert_eq!(cells(&picture, BLUE), ["1,1", "1,2=dot", "2,1=dot", "2,2"]);
}

#[test]
fn an_array_that_does_not_fit_is_named() {
    let array = |name, count: usize| {
        let sevens = vec!["7"; count].join(",");
        format!("array [1..{count}] of var int: {name} :: output_array([1..{count}]) = [{sevens}];")
    };
    let model = [array("huge", 10_001), array("large", 10_000), array("none", 0)].concat();
    let picture = ask("solve", ("m.fzn", &(model + "solve satisfy;")), "", "svg").answer();
    assert!(shows(&picture, "A picture holds 10000 cells, so it leaves out huge"));
    // One more is a heading.
    assert_eq!(texts(&picture).iter().filter(|text| *text == "7").count(), 10_001);
}

#[test]
fn a_problem_without_a_picture_of_its_own_has_grids() {
    let picture = answer("solve magic-square --format svg", "2 7 .\n. . .\n. . .\n");
    assert_eq!(cells(&picture, BLACK), ["1,1=2", "1,2=7"]);
    let rest = ["1,3=6", "2,1=9", "2,2=5", "2,3=1", "3,1=4", "3,2=3", "3,3=8"];
    assert_eq!(cells(&picture, BLUE), rest);
    assert!(shows(&answer("solve golomb 4 --format svg", ""), "objective: 6"));
}

#[test]
#[ignore = "needs minizinc"]
fn enums_sets_and_optional_values_are_in_the_models_words() {
    let declared = |kind| {
        format!(
            "enum Who = {{Ann, '<b>'}}; enum Day = {{Mon, Tue}}; enum Shift = {{Early, Late}};
            array[Who, Day] of var {kind}: x; constraint x[Ann, Mon] = x['<b>', Tue];"
        )
    };
    for (kind, one, other) in
        [("Shift", "Late", "Early"), ("opt Shift", "<>", "Late"), ("set of Shift", "{Late}", "{}")]
    {
        let model = declared(kind);
        let draw = |verb, given: String| ask(verb, ("m.mzn", &model), &given, "svg").out;
        let picture = draw("check", format!("x = [| {one}, {other} | _, {other} |];"));
        assert_eq!(cells(&picture, RED), ["Ann,Mon", "<b>,Tue"], "{kind}");
        assert_eq!(cells(&picture, BLACK), [format!("Ann,Tue={other}")]);
        let picture = draw("hint", format!("x = [| {one}, {other} | {other}, _ |];"));
        assert_eq!(cells(&picture, GREEN), ["<b>,Tue"], "{kind}");
        assert_eq!(cells(&picture, YELLOW), ["Ann,Mon"], "{kind}");
        assert_eq!(cells(&draw("solve", String::new()), BLUE).len(), 4);
    }
}

#[test]
#[ignore = "needs minizinc"]
fn three_dimensions_are_a_grid_for_each_first_index() {
    let model = "array[0..1, 1..1, 1..2] of var 0..999: x; var int: total = sum(x);
        constraint forall(i in 0..1, k in 1..2)(x[i, 1, k] = 500 + 10 * i + k);";
    let picture = ask("solve", ("m.mzn", model), "", "svg").answer();
    let slices = "x[0,..,..] 1 1 2 501 502 x[1,..,..] 1 1 2 511 512";
    assert_eq!(texts(&picture).join(" "), format!("solved {slices} total 2026"));
}
