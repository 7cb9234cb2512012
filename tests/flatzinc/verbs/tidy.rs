//! The process and the temporary folder that a `.mzn` model needs.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::finished::Run;
use crate::{FERZ, Folder};

#[test]
#[ignore = "needs minizinc"]
fn the_temporary_folder_may_have_a_long_path() {
    let folder = Folder::with(&[("m.mzn", "var 3..3: x;")]);
    let long = folder.path(&"t".repeat(200));
    fs::create_dir(&long).unwrap();
    let mut command = folder.command(FERZ, "solve m.mzn");
    command.env("TMPDIR", &long);
    assert_eq!(folder.finish(command, "").answer(), "x = 3;\n----------\n");
    assert_eq!(long.read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs minizinc"]
fn a_signal_during_flattening_leaves_nothing_behind() {
    crate::finished::unignore_signals();
    let model = "constraint forall(i, j, k in 1..9999 where i + j + k < 0)(false);";
    let folder = Folder::with(&[("slow.mzn", model)]);
    for (signal, status, options) in
        [("HUP", 129, ""), ("HUP", 129, "--all --format json"), ("TERM", 143, "")]
    {
        let command = folder.command(FERZ, &format!("solve slow.mzn --time-limit 30s {options}"));
        let ferz = { command }.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let children = format!("/proc/{0}/task/{0}/children", ferz.id());
        let minizinc = (0..3000).find_map(|_| {
            thread::sleep(Duration::from_millis(10));
            fs::read_to_string(&children).unwrap().trim().parse::<u32>().ok()
        });
        let kill = format!("kill -{signal} {}", ferz.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let run = Run::from(ferz.wait_with_output().unwrap());
        assert_eq!(run.status, status, "{run:?}");
        assert!(!fs::exists(format!("/proc/{}", minizinc.unwrap())).unwrap());
        folder.assert_tidy();
    }
}
