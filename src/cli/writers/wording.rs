//! A finding in sentences, for text and for the notes of a picture.

use super::steps::{self, series};
use super::writer::Report;
use crate::cli::finding::{
    Change, Difference, Finding, Generated, NamedClue, NamedStep, Path, Reason,
};
use crate::cli::request::VerbFlags;
use crate::puzzle::{Puzzle, Status};
use crate::{Datum, Fraction};

pub(in crate::cli) const PARTIAL: &str = "partial: the search was stopped";

const STOPPED: &str = "the search was stopped";
const FEWER_MAY_DO: &str = "the search was stopped, so fewer may do";
const REFUTED: &str = "the declarations leave no solution, whatever the constraints";

/// The most differences that text names. JSON has them all.
const MAX_DIFFERENCES_NAMED: usize = 20;

/// What things are called, which differs between a built-in puzzle and a user's model.
struct Nouns {
    whole: &'static str,
    cell: &'static str,
    /// A clue in a reason, beside rules.
    cited: &'static str,
    /// A clue that is changed.
    changed: &'static str,
}

const PUZZLE: Nouns = Nouns { whole: "puzzle", cell: "place", cited: "clue", changed: "clue" };
const MODEL: Nouns =
    Nouns { whole: "model", cell: "variable", cited: "given value", changed: "value" };

/// The verdict, and then a line for each thing that it names.
pub(super) fn lines(report: &Report<'_>) -> Vec<String> {
    let puzzle = report.task.instance.puzzle();
    let nouns = if puzzle.is_some() { &PUZZLE } else { &MODEL };
    let mut wording =
        Wording { puzzle, nouns, flags: &report.task.request.flags, details: Vec::new() };
    let mut meaning = wording.meaning(report.finding);
    if let names @ [_, ..] = report.narrowed() {
        meaning += &format!(" (on {})", series(names));
    }
    let verdict = match report.finding.status() {
        Some(status) => format!("{}: {meaning}", status.name()),
        None => meaning,
    };
    wording.details.insert(0, verdict);
    wording.details
}

struct Wording<'a> {
    puzzle: Option<&'a dyn Puzzle>,
    nouns: &'static Nouns,
    flags: &'a VerbFlags,
    /// The lines that follow the verdict.
    details: Vec<String>,
}

impl Wording<'_> {
    fn meaning(&mut self, finding: &Finding<'_>) -> String {
        let Nouns { whole, changed, .. } = self.nouns;
        match finding {
            Finding::Unique { redundant, .. } => {
                if let Some(rules) = redundant {
                    self.redundant(rules);
                }
                format!("this {whole} has exactly one solution")
            }
            Finding::Several { differences, .. } => self.several(differences),
            Finding::Unsolvable(clash) | Finding::Uncompletable(clash) => self.clash(clash),
            Finding::Valid(standing) => {
                self.details.extend(standing.has_solution().then(|| standing.objective()));
                self.details.extend(standing.doubts(true));
                "this answer is a solution".into()
            }
            Finding::Invalid { rules, values } => self.invalid(rules, values),
            Finding::Completable { blanks } => {
                format!("{} can be filled in", counted(*blanks, "blank"))
            }
            Finding::RulesDropped { rules, .. } if rules.is_empty() => {
                format!("this {whole} has a solution as it is")
            }
            Finding::RulesDropped { rules, cost, is_optimal, .. } => {
                self.details.extend_from_slice(rules);
                format!(
                    "give up {}{}",
                    counted(rules.len(), "rule"),
                    self.proof(*cost, *is_optimal)
                )
            }
            Finding::CluesChanged { has_several: true, .. } => {
                format!("this {whole} has several solutions as it is")
            }
            Finding::CluesChanged { changes, cost, is_optimal, .. } => {
                self.changes(changes, *cost, *is_optimal)
            }
            Finding::NoRulesToDrop { most: None } | Finding::NoCluesToChange { most: None }
                if !self.flags.priorities.keep.is_empty() =>
            {
                "no repair leaves all that --keep names".into()
            }
            Finding::NoRulesToDrop { most: Some(most) } => {
                format!("it is not enough to give up {}", counted(*most, "rule"))
            }
            Finding::NoRulesToDrop { most: None } => REFUTED.into(),
            Finding::NoCluesToChange { most: Some(most) } => {
                format!("it is not enough to change {}", counted(*most, changed))
            }
            Finding::NoCluesToChange { most: None } if self.puzzle.is_some() => {
                "no change of clues gives a solution".into()
            }
            Finding::NoCluesToChange { most: None } => {
                "the model has no solution; without --answer, `check` says why".into()
            }
            Finding::Hint(step) => self.hint(step),
            Finding::Path(path) => self.path(path),
            Finding::Finished(_) => "no blank is left".into(),
            Finding::Open => "each blank can take more than one value".into(),
            Finding::Generated(generated) => self.generated(generated),
            Finding::NothingToGenerate { has_solutions: false } => {
                format!("the {whole} has no solution; `check` says why")
            }
            Finding::NothingToGenerate { .. } => {
                "each solution shares all its clues with another".into()
            }
            Finding::Judged(judgement) => {
                self.details = judgement.remarks();
                judgement.meaning()
            }
            Finding::Unknown(_) => STOPPED.into(),
        }
    }

    fn redundant(&mut self, rules: &[String]) {
        self.details.push(match rules.len() {
            0 => "no rule is redundant".into(),
            1 => "redundant: it is still unique without this rule".into(),
            count => {
                format!("redundant: it is still unique without any one of these {count} rules")
            }
        });
        self.details.extend_from_slice(rules);
    }

    fn several(&mut self, differences: &[Difference]) -> String {
        let (named, unnamed) = differences.split_at(differences.len().min(MAX_DIFFERENCES_NAMED));
        for Difference { name, values: [one, other] } in named {
            self.details.push(format!("{name} is {one} or {other}"));
        }
        if !unnamed.is_empty() {
            self.details.push(format!("and {} more", unnamed.len()));
        }
        format!("two solutions differ in {}", counted(differences.len(), self.nouns.cell))
    }

    fn clash(&mut self, clash: &Reason) -> String {
        let parts = self.list(clash);
        match (clash.rules.len() + clash.clues.len(), clash.is_minimal) {
            (0, _) if self.puzzle.is_some() => "there is no solution, whatever the clues".into(),
            (0, _) => REFUTED.into(),
            (1, _) => format!("{parts} cannot hold"),
            (_, true) => format!("{parts} clash, and each is needed"),
            (_, false) => format!("{parts} clash; {STOPPED}, so fewer may"),
        }
    }

    /// Gives each part of a reason a line, and counts them, as in "2 rules and 1 clue".
    fn list(&mut self, reason: &Reason) -> String {
        self.details.extend_from_slice(&reason.rules);
        self.details.extend(reason.clues.iter().map(|clue| match clue.is_given {
            true => citation(clue),
            false => format!("{} is {}", clue.name, plain(&clue.value)),
        }));
        let rules = counted(reason.rules.len(), "rule");
        let clues = counted(reason.clues.len(), self.nouns.cited);
        match (reason.rules.len(), reason.clues.len()) {
            (_, 0) => rules,
            (0, _) => clues,
            _ => format!("{rules} and {clues}"),
        }
    }

    fn invalid(&mut self, rules: &[String], values: &[NamedClue]) -> String {
        self.details = citations(rules, values);
        let (breaks, has) = (counted(rules.len(), "rule"), counted(values.len(), "value"));
        match (rules.len(), values.len()) {
            (_, 0) => format!("this answer breaks {breaks}"),
            (0, _) => format!("this answer has {has} that the declarations rule out"),
            _ => {
                format!("this answer breaks {breaks}, and has {has} that the declarations rule out")
            }
        }
    }

    fn changes(&mut self, changes: &[Change], cost: Option<Fraction>, is_optimal: bool) -> String {
        for Change { clue, to } in changes {
            let (from, to) = (plain(&clue.value), plain(to));
            self.details.push(format!("change {} from {from} to {to}", clue.name));
        }
        let count = counted(changes.len(), self.nouns.changed);
        match (self.puzzle, changes.len()) {
            (Some(_), 0) => "this puzzle has a solution as it is".into(),
            (Some(_), _) if is_optimal && cost.is_none() => format!("drop or change {count}"),
            (Some(_), _) => format!("drop or change {count}{}", self.proof(cost, is_optimal)),
            (None, 0) if is_optimal => "no value needs to change".into(),
            (None, 0) => {
                format!("no value needs to change; {STOPPED}, so the blanks may have better values")
            }
            (None, _) if !is_optimal && cost.is_none() => {
                format!("change {count}; {STOPPED}, so fewer may do, or nearer values")
            }
            (None, _) => format!("change {count}{}", self.proof(cost, is_optimal)),
        }
    }

    /// What follows the size of a repair.
    fn proof(&self, cost: Option<Fraction>, is_optimal: bool) -> String {
        match (cost, is_optimal) {
            (None, true) if self.flags.priorities.keep.is_empty() => "; no fewer will do".into(),
            (None, true) => "; no fewer leave all that --keep names".into(),
            (None, false) => format!("; {FEWER_MAY_DO}"),
            (Some(cost), true) => format!(", at a cost of {cost}; no repair costs less"),
            (Some(cost), false) => {
                format!(", at a cost of {cost}; {STOPPED}, so a better repair may exist")
            }
        }
    }

    /// A puzzle's names are short enough for one sentence. A model's rules may be sentences themselves.
    fn hint(&mut self, step: &NamedStep) -> String {
        let (statement, reason) = (steps::statement(step, self.puzzle), &step.reason);
        let why = match (&citations(&reason.rules, &reason.clues)[..], self.puzzle) {
            ([], _) => return format!("{statement}, whatever the rules and {}s", self.nouns.cited),
            (_, None) => self.list(reason),
            (cited, _) => series(cited),
        };
        let doubt = if reason.is_minimal { "" } else { "; fewer may do" };
        format!("{statement}, because of {why}{doubt}")
    }

    fn path(&mut self, Path { steps, status, grade, .. }: &Path) -> String {
        let line = |step: &NamedStep| {
            format!("level {}: {}", step.pattern.level(), steps::sentence(step, self.puzzle))
        };
        self.details = steps.iter().map(line).collect();
        let count = counted(steps.len(), "step");
        match (status, grade) {
            (_, None) => format!("{STOPPED} after {count}"),
            (Status::Finished, Some(grade)) => format!("grade {grade}, in {count}"),
            (_, Some(grade)) => {
                format!("grade {grade}, in {count}; then each blank can take more than one value")
            }
        }
    }

    fn generated(&self, generated: &Generated) -> String {
        let kept = self.puzzle.map_or(0, |puzzle| puzzle.givens().len());
        let (mirrors, added) = (generated.mirrors, generated.givens.len() - generated.mirrors);
        let mut parts = vec![counted(kept, "given")];
        if mirrors > 0 {
            parts.push(format!("{mirrors} for symmetry"));
        }
        let (givens, which) = match (kept, mirrors, added) {
            (0, _, 0) => {
                return format!("no givens: the {} has one solution as it is", self.nouns.whole);
            }
            (_, 0, 0) => return format!("one solution from {}, as it is", series(&parts)),
            (_, _, 0) => return format!("one solution from {}", series(&parts)),
            (0, ..) => (counted(added, "given"), ""),
            _ => {
                parts.push(format!("{added} more"));
                (series(&parts), if mirrors > 0 { " of the last" } else { " of the latter" })
            }
        };
        let each = if self.flags.is_symmetric { "each pair" } else { "each" };
        match (self.flags.grade, generated.is_thinned) {
            (None, true) => format!("one solution from {givens}; {each}{which} is needed"),
            (None, false) => format!("one solution from {givens}; {FEWER_MAY_DO}"),
            (Some(grade), true) => {
                format!("one solution from {givens}, of grade {grade}; {each}{which} is needed")
            }
            (Some(grade), false) => format!(
                "one solution from {givens}, of grade {grade}; {each}{which} is needed to keep it that easy"
            ),
        }
    }
}

/// Rules by their names, and then clues. Rules come first, since they say where to look.
pub(super) fn citations(rules: &[String], clues: &[NamedClue]) -> Vec<String> {
    rules.iter().cloned().chain(clues.iter().map(citation)).collect()
}

/// A given value as `x[1] = 5`, and any other clue by its name.
fn citation(clue: &NamedClue) -> String {
    if clue.is_given { format!("{} = {}", clue.name, clue.value) } else { clue.name.clone() }
}

/// A value as people write it, which for a list is with spaces.
fn plain(value: &Datum) -> String {
    match value {
        Datum::List(items) if items.is_empty() => "empty".into(),
        Datum::List(items) => Vec::from_iter(items.iter().map(plain)).join(" "),
        _ => value.to_string(),
    }
}

/// A number with its noun, such as "1 rule" or "2 rules".
pub(in crate::cli) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
