//! What each verb prints in each format.

use serde_json::{Value, json};

use crate::{answer, run};

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn solutions_come_in_every_format() {
    let all = |format| answer(&format!("solve queens --all --format {format}"), "4\n");
    let first = json!([".Q..", "...Q", "Q...", "..Q."]);
    let second = json!(["..Q.", "Q...", "...Q", ".Q.."]);
    assert_eq!(all("text"), ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
    assert_eq!(all("columns"), "2 4 1 3\n3 1 4 2\n");
    assert_eq!(all("listing"), "2 4 1 3\n3 1 4 2\n2 solution(s) for the 4-Queen problem.\n");
    assert_eq!(all("jsonl"), format!("{first}\n{second}\n"));
    assert_eq!(parsed(&all("json")), json!([first, second]));
}

#[test]
fn no_solution_is_an_answer() {
    let none = |format| answer(&format!("solve queens 3 --format {format}"), "");
    assert_eq!(none("text"), "# no solution\n");
    assert_eq!(none("json"), "[]\n");
    assert_eq!(none("listing"), "0 solution(s) for the 3-Queen problem.\n");
    assert_eq!(none("columns"), "");
    assert_eq!(answer("solve queens --format jsonl", "2\n1\n3\n"), "null\n[\"Q\"]\nnull\n");
    assert_eq!(answer("solve magic-square 2 --format jsonl", ""), "null\n");
    assert_eq!(run("solve queens 2 --format columns", "").err, "no solution\n");
}

#[test]
fn a_limit_gives_the_first_solutions() {
    let listed = answer("solve queens 10 --limit 2 --format columns", "");
    assert_eq!(listed, "1 3 6 8 10 5 9 2 4 7\n1 3 6 9 7 10 4 2 5 8\n");
}

#[test]
fn counts_are_bare_numbers_in_order() {
    assert_eq!(answer("count queens", "8\n1\n2\n3\n10\n"), "92\n1\n0\n0\n724\n");
    assert_eq!(answer("count queens 8 --up-to-symmetry", ""), "12\n");
    let classes = answer("solve queens 8 --all --up-to-symmetry --format columns", "");
    assert_eq!(classes.lines().count(), 12);
}

#[test]
fn a_partly_filled_board_is_completed() {
    let board = "....\n....\n...Q\n....\n";
    assert_eq!(answer("solve queens", board), "..Q.\nQ...\n...Q\n.Q..\n");
    assert_eq!(answer("count queens", board), "1\n");
}

#[test]
fn wide_boards_are_given_as_columns() {
    assert_eq!(answer("solve queens 64", "").lines().count(), 64);
    let wide = answer("solve queens 120", "");
    assert_eq!((wide.lines().count(), wide.split(' ').count()), (1, 120));
    assert!(answer("check queens", &wide).starts_with("# valid"));
}

#[test]
fn check_says_why_a_board_does_not_pass() {
    for (board, finding) in [
        ("2 4 1 4", "# r2c4 and r4c4 share a column\n"),
        ("Q...\n.Q..\n....\n....", "# r1c1 and r2c2 share a diagonal\n"),
        ("Q..Q\n....\n....\n....", "# r1c1 and r1c4 share a row\n"),
        (".Q..\n....\n....\n....", "# completable: "),
        ("Q...\n....\n....\n....", "# uncompletable: "),
    ] {
        let run = run("check queens", &format!("{board}\n\n2 4 1 3\n"));
        assert_eq!(run.status, 1, "{board}: {}", run.err);
        assert!(run.out.contains(finding) && run.out.contains("# valid"), "{}", run.out);
    }
    let report = parsed(&run("check queens --format json", "2 4 1 4").out);
    assert_eq!(report["attacks"], json!([[[2, 4], [4, 4]]]));
}

#[test]
fn check_takes_huge_boards_and_bounds_its_findings() {
    // Even columns and then odd ones are a solution unless the size is 2 or 3 modulo 6.
    let size = 60_000;
    let line = |columns: Vec<usize>| columns.iter().map(|c| format!("{c} ")).collect::<String>();
    let valid = (2..=size).step_by(2).chain((1..size).step_by(2)).collect();
    assert!(answer("check queens", &line(valid)).starts_with("# valid"));
    let run = run("check queens", &line((1..=size).collect()));
    assert_eq!((run.status, run.out.lines().count()), (1, 103));
    assert!(run.out.contains("# and 59899 more\n"));
}

#[test]
fn verdicts_match_to_the_byte() {
    for name in ["sample", "tie-and-illegal-move"] {
        let path = format!("tests/data/queens/{name}");
        let expected = std::fs::read_to_string(format!("{path}.out")).unwrap();
        assert_eq!(answer(&format!("repair queens {path}.in --format verdict"), ""), expected);
    }
    assert_eq!(answer("repair queens --format verdict", ""), "");
}

#[test]
fn a_repair_lists_its_move() {
    let expected = r#"{"status":"repaired","moves":[{"from":[1,2],"to":[1,3]}],"board":["..Q..","Q....","...Q.",".Q...","....Q"]}"#;
    assert_eq!(answer("repair queens --format jsonl", "2 1 4 2 5"), format!("{expected}\n"));
    assert!(answer("repair queens", "2 1 4 2 5").contains("# move r1c2 to r1c3\n"));
}

#[test]
fn stats_go_to_standard_error() {
    let run = run("count queens 8 --stats --kernel general", "");
    assert_eq!(run.out, "92\n");
    assert!(run.err.starts_with("kernel: general\n"), "{}", run.err);
    for name in ["nodes: ", "failures: ", "seconds: "] {
        let value = run.err.lines().find_map(|line| line.strip_prefix(name));
        assert!(value.unwrap().parse::<f64>().unwrap() > 0.0, "{name}");
    }
}

#[test]
fn problems_are_listed_with_their_formats() {
    let list = answer("problems", "");
    assert!(list.starts_with("queens: ") && list.contains("verdict"));
}

#[test]
fn whatever_is_printed_reads_back() {
    let boards = |text: &str| -> Vec<Value> {
        let run = run("check queens --format jsonl", text);
        assert!(run.status < 2, "{text}{}", run.err);
        let board = |line| parsed(line)["board"].take();
        run.out.lines().map(board).collect()
    };
    let sizes = "4\n3\n1\n6\n";
    let expected = answer("solve queens --all --format jsonl", sizes);
    let expected: Vec<_> = expected.lines().filter(|&line| line != "null").map(parsed).collect();
    for format in ["text", "columns", "listing", "json", "jsonl"] {
        let printed = answer(&format!("solve queens --all --format {format}"), sizes);
        assert_eq!(boards(&printed), expected, "{format}");
    }
    let wide = answer("solve queens 70", "");
    let given = format!("2 4 1 3\n2 4 1 4\n1 2\n1 2 3 4 5\n{wide}");
    let repaired = format!("2 4 1 3\n2 4 1 3\n1 2\n1 2 3 4 5\n{wide}");
    for format in ["text", "json", "jsonl"] {
        let printed = |verb| run(&format!("{verb} queens --format {format}"), &given).out;
        assert_eq!(boards(&printed("check")), boards(&given), "{format}");
        assert_eq!(boards(&printed("repair")), boards(&repaired), "{format}");
    }
}
