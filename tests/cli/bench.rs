//! `ferz bench`.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use super::{answer, command, run};

type Row = HashMap<String, String>;

fn parse(csv: &[u8]) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv);
    reader.deserialize().map(Result::unwrap).collect()
}

fn rows(arguments: &str, input: &str) -> Vec<Row> {
    parse(answer(&format!("bench {arguments} --format csv"), input).as_bytes())
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &*row[name]).collect()
}

#[test]
fn twenty_queens_fail_as_often_as_in_gecode() {
    let rows = rows("queens 20 --var-order input,dom --value-order min --time-limit 1m", "");
    assert_eq!(column(&rows, "failures"), ["37320", "33"]);
}

#[test]
fn a_readers_warning_is_passed_on() {
    let looped = "p edge 3 3\ne 1 2\ne 2 3\ne 3 3\n";
    let [solve, bench] = ["solve", "bench"].map(|verb| run(&format!("{verb} coloring -"), looped));
    let warning = solve.err.lines().next().unwrap();
    assert!(warning.starts_with("warning: ") && warning.contains("self-loop"), "{warning}");
    assert_eq!((bench.status, bench.err.lines().next()), (0, Some(warning)));
}

#[test]
fn lists_are_crossed_and_runs_repeat() {
    let arguments = "queens 3..6 --var-order dom,random --value-order min,max --seeds 3 --seed 7";
    let (first, again) = (rows(arguments, ""), rows(arguments, ""));
    let cells = first.iter().map(|row| ["instance", "setting", "seed"].map(|name| &row[name]));
    assert_eq!(std::collections::HashSet::<_>::from_iter(cells).len(), 48);
    assert_eq!(column(&first, "nodes"), column(&again, "nodes"));
    for row in &first {
        assert_eq!(row["status"] == "unsatisfiable", row["instance"] == "3");
        assert!(["7", "8", "9"].contains(&&*row["seed"]));
    }
}

#[test]
fn a_run_is_the_search_that_solve_makes() {
    for instance in ["queens 14", "golomb 6", "magic-square 4", "sudoku 9"] {
        for options in ["--free-search", "--var-order random --seed 3", "--restarts luby"] {
            let row = &rows(&format!("{instance} {options}"), "")[0];
            let stats = run(&format!("solve {instance} {options} --stats"), "").err;
            let effort = format!("nodes: {}\nfailures: {}\n", row["nodes"], row["failures"]);
            assert!(stats.contains(&effort), "{instance} {options}: {stats}");
        }
    }
}

#[test]
fn a_cell_that_a_kernel_cannot_honour_is_skipped_with_its_reason() {
    let run = run(
        "bench queens 8 --task count --var-order default,dom --kernel general,packed --format csv",
        "",
    );
    let rows = parse(run.out.as_bytes());
    assert_eq!(column(&rows, "kernel"), ["general", "packed", "general", "packed"]);
    assert_eq!(column(&rows, "solutions"), ["92", "92", "92", ""]);
    assert_eq!(column(&rows, "status"), ["solved", "solved", "solved", "skipped"]);
    assert!(rows[3]["reason"].contains("order of its own"));
    assert!(run.err.contains("skipping `dom kernel=packed`: the packed kernel"));
}

#[test]
fn a_run_that_cannot_be_made_is_marked_in_every_format_and_the_rest_go_on() {
    for format in ["text", "markdown", "csv", "jsonl", "json"] {
        let run = run(&format!("bench queens 40 6 --kernel packed --format {format}"), "");
        let has =
            |words: [&str; 2]| run.out.lines().any(|it| words.iter().all(|word| it.contains(word)));
        assert!(has(["skipped", "40 unfixed variables"]) && has(["solved", "6"]), "{run:?}");
        assert!(run.status == 0 && run.err.contains("`default kernel=packed` on 40"), "{run:?}");
    }
    let run = run("bench queens 40 6 --kernel packed,local --format json", "");
    let ranking = &run.out.parse::<Value>().unwrap()["ranking"];
    let figures = ["runs", "solved", "skipped"].map(|name| &ranking[1][name]);
    assert_eq!(figures, [2, 1, 1]);
    assert_eq!(ranking[1]["setting"], "default kernel=packed");
}

#[test]
fn released_columns_keep_their_places() {
    let released = "problem,instance,var_order,value_order,restarts,seed,status,solutions,nodes,\
        failures,seconds,objective,all_different,free_search,kernel,setting,task,version,processor,";
    assert!(answer("bench queens 4 --format csv", "").starts_with(released));
}

#[test]
fn each_choice_of_an_axis_is_the_option_of_solve() {
    for (axis, names) in [("learning", "on,off,auto"), ("propagation", "none,forward,arc,default")]
    {
        let rows = rows(&format!("queens 8 --{axis} {names} --time-limit 1m"), "");
        assert_eq!(column(&rows, axis).join(","), names);
        assert_ne!(rows[0]["nodes"], rows[1]["nodes"]);
        for row in &rows {
            let stats = run(&format!("solve queens 8 --{axis} {} --stats", row[axis]), "").err;
            let effort = format!("nodes: {}\nfailures: {}\n", row["nodes"], row["failures"]);
            assert!(stats.contains(&effort), "{row:?}: {stats}");
        }
    }
}

#[test]
fn textbook_searches_take_the_input_order_unless_told() {
    let rows =
        rows("queens 8 --task count --no-symmetry --propagation none,forward --time-limit 1m", "");
    assert_eq!(column(&rows, "failures"), ["13664", "560"]);
}

#[test]
fn an_optimisation_has_its_objective_bound_and_times() {
    let names = ["objective", "bound", "seconds_to_first", "seconds_to_best", "seconds"];
    let stats = run("solve golomb 6 --stats", "").err;
    let lines = stats.lines().filter_map(|line| line.split_once(": "));
    let stats: Row = lines.map(|(name, value)| (name.into(), value.into())).collect();
    for row in rows("golomb 6 --learning on,off", "").iter().chain([&stats]) {
        let [objective, bound, first, best, all] = names.map(|it| row[it].parse::<f64>().unwrap());
        assert_eq!((objective, bound), (17.0, 17.0));
        assert!(0.0 < first && first < best && best <= all, "{row:?}");
    }
    let stopped = &rows("golomb 14 --var-order input --time-limit 50ms", "")[0];
    assert!(stopped["status"] == "timeout" && stopped["bound"].parse::<i64>().unwrap() < 127);
    assert!(!run("solve queens 4 --stats", "").err.contains("objective"));

    let folder = tempfile::tempdir().unwrap();
    let mut bench = command("bench golomb 6 --var-order input --plot p.svg");
    let text = String::from_utf8(bench.current_dir(&folder).output().unwrap().stdout).unwrap();
    let row = text.lines().find(|line| line.starts_with("6 ")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace())[1..5], ["input", "solved", "17", "17"]);
    let plot = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(plot.contains("objective on 6") && plot.contains("seconds (log scale)"));
}

#[test]
fn a_time_out_is_marked_and_has_no_figures_in_the_ranking() {
    let arguments = "bench queens 40 --var-order input --time-limit 20ms --format json";
    let json: Value = serde_json::from_str(&answer(arguments, "")).unwrap();
    assert_eq!(json["runs"][0]["status"], "timeout");
    assert_eq!(json["ranking"][0]["solved"], 0);
    assert_eq!(json["ranking"][0]["nodes"], Value::Null);
    assert_eq!(json["partial"], false);
}

#[test]
fn every_instance_of_a_file_is_run_with_its_options() {
    let sizes = rows("queens - --var-order dom --task count", "4\n5\n6\n");
    assert_eq!(column(&sizes, "instance"), ["<stdin>:1", "<stdin>:2", "<stdin>:3"]);
    assert_eq!(column(&sizes, "solutions"), ["2", "10", "4"]);
    let triangle = "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n";
    assert_eq!(rows("coloring", triangle)[0]["objective"], "3");
    assert_eq!(rows("coloring --colors 2", triangle)[0]["status"], "unsatisfiable");
}

#[test]
fn mistakes_are_refused_before_any_run() {
    for (arguments, cause) in [
        ("queens 8 --var-order dom,best", "dom-wdeg"),
        ("queens 9..8", "empty"),
        ("queens 8..", "both ends"),
        ("queens 1..99999999999999999999", "at most 1000"),
        ("queens 0..8", "at 0"),
        ("queens 8 missing.txt", "cannot open"),
        ("queens 8 --seeds 99999999999", "runs"),
        ("queens 8 --time-limit 0s", "some time"),
        ("queens 8 --plot missing/plot.svg", "cannot write"),
        ("queens 8 --report .", "cannot write"),
        ("queens 8 --kernel packed --var-order dom", "packed kernel"),
        ("queens 8 --kernel packed --free-search", "packed kernel"),
        ("queens 8 --kernel local --free-search", "local kernel"),
        ("queens 400 500 --kernel packed", "400 unfixed"),
        ("queens 8 --task count --restarts luby", "do not restart"),
        ("queens 8 --colors 3", "--colors"),
        ("golomb 5 --task count", "optimisation"),
        ("nonogram 5..6", "no sizes"),
    ] {
        let run = run(&format!("bench {arguments} --format csv"), "");
        assert_eq!((run.status, &*run.out), (2, ""), "{arguments}");
        assert!(run.err.contains(cause), "{arguments}: {}", run.err);
    }
}

#[cfg(unix)]
#[test]
fn names_of_models_stay_text_and_inputs_are_not_overwritten() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=a,<b>*.fzn");
    let model = "var 1..5: x :: output_var;\nsolve maximize x;\n";
    for name in [name, "other.fzn"] {
        fs::write(folder.path().join(name), model).unwrap();
    }
    let bench = |options: &str| {
        let mut command = command(&format!("bench {name} other.fzn --var-order dom {options}"));
        command.current_dir(&folder).output().unwrap()
    };
    let rows = parse(&bench("--format csv --plot p.svg --report r.html").stdout);
    assert_eq!(column(&rows, "instance"), ["'=a,<b>*.fzn", "other.fzn"]);
    assert_eq!(column(&rows, "objective"), ["5", "5"]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    roxmltree::Document::parse(&read("p.svg")).unwrap();
    assert!(read("r.html").contains("&lt;b") && !read("r.html").contains("<b>*"));
    let markdown = String::from_utf8(bench("--format markdown").stdout).unwrap();
    assert!(markdown.contains(r"\<b\>\*.fzn") && markdown.contains("| 1 | dom |"));
    // A single model's name is also in the title of each plot.
    let hostile = "<script>&amp;\"'--]]>.fzn";
    fs::write(folder.path().join(hostile), model).unwrap();
    let mut alone = command(&format!("bench {hostile} --plot p.svg --report r.html"));
    assert!(alone.current_dir(&folder).output().unwrap().status.success());
    for file in ["p.svg", "r.html"] {
        let (text, options) =
            (read(file), roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() });
        let document = roxmltree::Document::parse_with_options(&text, options).unwrap();
        let mut texts = document.descendants().filter_map(|node| node.text());
        assert!(texts.any(|text| text.contains("<script>&amp;")), "{file}");
    }
    assert_eq!(bench("--report other.fzn").status.code(), Some(2));
    assert_eq!(read("other.fzn"), model);
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_rows_and_writes_the_files() {
    use std::io::Read;
    use std::process::{Command, Stdio};

    crate::finished::unignore_signals();
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        "bench queens 8 60 --var-order input --time-limit 1m --format json --report r.html";
    let mut bench = command(arguments);
    let mut child = bench.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let (mut out, mut text) = (child.stdout.take().unwrap(), vec![0; 50]);
    out.read_exact(&mut text).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    out.read_to_end(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let json: Value = serde_json::from_slice(&text).unwrap();
    assert_eq!(json["runs"].as_array().unwrap().len(), 1);
    assert_eq!(json["partial"], true);
    let report = fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(report.contains("1 of 2 runs"));
}
