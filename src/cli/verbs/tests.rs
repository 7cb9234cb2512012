//! The verbs on a puzzle that is not built in, under a limit that stops them at a known point.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;

use crate::cli::args::Command;
use crate::cli::ending::Ending;
use crate::cli::program::Program;
use crate::cli::progress::Recorder;
use crate::cli::spool::Contents;
use crate::cli::task::Task;
use crate::cli::watch::Watch;
use crate::puzzle::{Drawing, Given, Instance, Marks, Printed, Puzzle};
use crate::{Entry, Model, Solution, clause};

const CELLS: usize = 402;

/// Every cell is given as 0, but two of every three must be 1. Proving it takes a failure for each three.
struct Zeros(Model);

impl Zeros {
    fn new() -> Self {
        let mut model = Model::new();
        let cells = model.int_vars(CELLS, 0..=1);
        for three in cells.chunks(3) {
            for at in 0..3 {
                model.post(clause([three[at].eq(1), three[(at + 1) % 3].eq(1)]));
            }
        }
        model.declare(Entry::list("cells", "cell", cells));
        Self(model)
    }
}

impl Instance for Zeros {
    fn model(&self) -> &Model {
        &self.0
    }

    fn write_text(&self, _solution: &Solution, _out: &mut Vec<u8>) -> Printed {
        Ok(())
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for Zeros {
    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        Box::new(Changed(marks.changed.givens.len()))
    }

    fn givens(&self) -> Vec<Given> {
        (0..CELLS).map(|cell| Given { cell, value: 0 }).collect()
    }
}

/// The number of cells that are marked as changed.
struct Changed(usize);

impl Drawing for Changed {
    fn write_text(&self, _out: &mut Vec<u8>) {}

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        Ok(serde_json::to_writer(out, &self.0)?)
    }
}

fn stopped_repair(format: &str) -> String {
    let arguments = Program::new(crate::problems::ALL)
        .parse(["ferz", "repair", "sudoku", "--format", format])
        .unwrap();
    let Command::Verb(command) = arguments.command else { unreachable!() };
    let mut request = crate::cli::request(*command).ok().unwrap();
    request.options = request.options.failure_limit(4);
    let zeros = Zeros::new();
    let task = Task {
        request: &request,
        watch: &Watch::new(Instant::now(), None),
        instance: &zeros,
        model: zeros.model(),
        line: None,
        index: 0,
        threads: 1,
        deadline: None,
        spool: &Arc::default(),
        recorder: &Recorder::default(),
        totals: &RefCell::default(),
    };
    assert!(matches!(super::answer(&task), Err(Ending::Stopped(_))));
    let mut contents = Contents::default();
    task.spool.swap(&mut contents);
    String::from_utf8(contents.bytes).unwrap()
}

#[test]
fn a_stopped_repair_says_that_fewer_may_do() {
    let text = stopped_repair("text");
    assert!(
        text.contains(" clues; the search was stopped, so fewer may do\n# change cell "),
        "{text}"
    );
    let record: Value = stopped_repair("json").parse().unwrap();
    assert_eq!(record["optimal"], false);
    let ones = record["solutions"][0]["cells"].as_array().unwrap().iter().filter(|&cell| cell == 1);
    assert_eq!(record["puzzle"], ones.count());
}
