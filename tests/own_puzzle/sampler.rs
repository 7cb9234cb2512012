//! A program with a built-in problem and two of its own, which rely on every default.

use std::process::ExitCode;

use ferz::puzzle::{Instance, Problem, Puzzle, Verb};
use ferz::{Entry, IndexSet, Model};

use super::Program;

/// Free variables under odd names, whose values the option bounds. It is no puzzle.
const SHAPES: Problem = Problem::new("shapes", "any values", |_, _| Box::new(std::iter::empty()))
    .option("most", "the highest value")
    .examples(&["solve shapes any --most 3"])
    .parse(|_, question| {
        let mut model = Model::new();
        let vars = model.int_vars(8, -1..=question.option.unwrap_or(0).into());
        let (pair, one) = (IndexSet::counting(1, 2), IndexSet::labels(["only"]));
        model.declare(Entry::array("cube", [pair.clone(), one, pair], &vars[..4]));
        model.declare(Entry::list("two words", "word", &vars[4..7]).labels(-1, ["a b", "#", "c"]));
        model.declare(Entry::variable("last", vars[7] + 1).booleans());
        Some(Ok(Box::new(Bare { model, is_puzzle: false })))
    });

/// Two lamps, of which the second is the opposite of the first, and a helper that is no part of a solution.
const LAMPS: Problem = Problem::new("lamps", "two lamps", |_, _| Box::new(std::iter::empty()))
    .verbs(&[Verb::Solve, Verb::Hint])
    .hints_from_answer()
    .parse(|_, _| {
        let mut model = Model::new();
        let lamps = model.int_vars(2, 0..=1);
        model.declare(Entry::variable("helper", lamps[0] + 5));
        model.declare(Entry::list("lamps", "lamp", &lamps[..]).labels(0, ["off", "on"]));
        model.rule("opposites", lamps[0].ne(lamps[1]));
        Some(Ok(Box::new(Bare { model, is_puzzle: true })))
    });

struct Bare {
    model: Model,
    is_puzzle: bool,
}

impl Instance for Bare {
    fn model(&self) -> &Model {
        &self.model
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        self.is_puzzle.then_some(self)
    }
}

impl Puzzle for Bare {
    fn solution_names(&self) -> &[&str] {
        &["lamps"]
    }
}

pub(super) fn main() -> ExitCode {
    ferz::cli::run(&[ferz::problems::ALL, &[&SHAPES, &LAMPS]].concat())
}

pub(super) fn test(sampler: &Program) {
    assert_eq!(sampler.answer("count queens 6", ""), "4\n");
    an_option_belongs_to_its_problem(sampler);
    default_text_reads_back(sampler);
    sampler.assert_refused("repair shapes any", "", "cannot repair: there are no moves");
    sampler.assert_refused("check lamps any", "", "cannot check lamps: ");
}

fn an_option_belongs_to_its_problem(sampler: &Program) {
    assert_eq!(sampler.answer("count shapes any", ""), format!("{}\n", 2_u32.pow(8)));
    assert_eq!(sampler.answer("count shapes any --most 1", ""), format!("{}\n", 3_u32.pow(8)));
    sampler.assert_refused("count queens 6 --most 1", "", "queens: it has no use for --most");
    sampler.assert_refused("bench shapes any --colors 2", "", "it has no use for --colors");
    let help = sampler.answer("solve --help", "");
    assert!(help.contains("For shapes: the highest value"), "{help}");
    assert!(help.contains("\n  sampler solve shapes any --most 3\n"), "{help}");
}

fn default_text_reads_back(sampler: &Program) {
    let text = "cube = [[[1, -1]], [[0, 1]]];\n\"two words\" = [\"#\", c, \"a b\"];\nlast = 1;\n";
    assert_eq!(sampler.answer("solve shapes any --most 1 --start -", text), text);
    for text in ["on off\n", "off on\n"] {
        assert_eq!(sampler.answer("solve lamps any --start -", text), text);
    }
    let hint = sampler.answer("hint lamps any --answer -", ". on\n");
    assert!(hint.contains("because of opposites and lamp 2 = on\n"), "{hint}");
}
