//! Bad usage, bad input and failed writes: status 2, and a message with the cause.

use crate::run;

#[test]
fn each_refusal_names_its_cause() {
    for (arguments, input, cause) in [
        ("count queens 0", "", "from 1 to 10000"),
        ("count queens -4", "", "from 1 to 10000"),
        ("count queens 99999999999999999999999", "", "from 1 to 10000"),
        (
            "count queens",
            "19999999\n",
            "<stdin>:1: a board to count, list or repair is from 1 to 10000",
        ),
        ("count queens 500 --kernel packed", "", "packed"),
        ("count kings 8", "", "queens"),
        ("solve queens 8 --var-order best", "", "dom-wdeg"),
        ("solve queens 8 --format verdict", "", "text, json, jsonl, columns, listing"),
        ("solve queens 8 --limit 0", "", "--limit"),
        ("count queens 8 --threads 0", "", "--threads"),
        ("count queens 8 --time-limit soon", "", "--time-limit"),
        ("check queens missing.txt", "", "missing.txt: cannot open"),
        ("check queens", "\n", "there is no instance"),
        ("repair queens", ".Q..\n....\nQ...\n....\n", "<stdin>:1: repair needs exactly 4 queens"),
    ] {
        let run = run(arguments, input);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{arguments}");
        assert!(run.err.contains(cause), "{arguments}: {}", run.err);
    }
}

#[test]
fn answers_before_bad_input_stay_printed_and_none_follow() {
    let good = "2 4 1 3\n".repeat(500);
    for bad in ["\n.Q..\n...Q\nQ..\n..Q.\n\n", "\n\n\n.Q..\n....\nQ...\n....\n\n"] {
        let run = run("repair queens --format verdict --threads 3", &format!("{good}{bad}{good}"));
        assert_eq!((run.status, run.out), (2, ["YES\n"; 500].join("\n")));
        assert!(run.err.starts_with("error: <stdin>:504: "), "{}", run.err);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["solve queens 8", "solve queens 18 --all", "problems"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = crate::Run::from(crate::command(arguments).stdout(full).output().unwrap());
        assert_eq!(run.status, 2, "{arguments}");
        assert!(run.err.contains("cannot write the output"), "{}", run.err);
    }
}
