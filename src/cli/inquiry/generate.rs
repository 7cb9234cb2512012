//! `generate`: answers that leave one solution, and more without any one of their values.
//!
//! Puzzles are drawn at random. Once the draws only repeat themselves there are likely to be few, so
//! the rest are enumerated, which also proves when there are no more.

use std::collections::HashSet;

use serde_json::Value;

use super::Session;
use super::flattening::Flattening;
use crate::cli::ending::Ending;
use crate::cli::report::{Report, STOPPED, counted};
use crate::flatzinc::SOLUTION_END;
use crate::problems::kit::answer::{Values, assignment};
use crate::problems::kit::problem::{Format, write_line};
use crate::{Diagnosis, IntVar, Literal, Model, Solution, Solver, clause};

/// The draws in a row that give nothing new, after which the puzzles are enumerated.
const MAX_REPEATS: usize = 32;

pub(super) fn answer(session: &mut Session, plain: &Flattening) -> Result<Report, Ending> {
    let is_unbounded = |name: &&String| plain.model.unbounded.contains(&plain.var(name).index());
    if let Some(name) = plain.own.iter().find(is_unbounded) {
        let why = format!("`{name}` has no bounds to draw a value from; give it a domain");
        return Err(Ending::Failed(session.task.request.locate(None, &why)));
    }
    let (mut groups, mut assignable) = (Vec::new(), Vec::new());
    for (name, shape) in &plain.shapes {
        let first = groups.len();
        groups.extend(shape.groups());
        if !plain.form.defined.contains(name) {
            assignable.extend(first..groups.len());
        }
    }
    let vars =
        groups.iter().map(|group| group.iter().map(|name| plain.var(name)).collect()).collect();
    let mut generator =
        Generator { session, plain, groups, vars, assignable, made: HashSet::new() };
    generator.draw()?;
    if generator.made.is_empty() {
        generator.session.confirm(plain, 0)?;
        return Ok(Report::new("none", "the model has no solution; `check` says why"));
    }
    if generator.wants_more() {
        generator.enumerate()?;
    }
    if generator.wants_more() {
        let (count, request) =
            (counted(generator.made.len(), "different puzzle"), session.task.request);
        let why = format!("the model has only {count}, not {}", request.flags.puzzles);
        session.task.spool.note(format!("warning: {}", request.locate(None, &why)));
    }
    Ok(Report::default())
}

/// A puzzle's *givens* are positions in `groups`, in order.
struct Generator<'a, 't> {
    session: &'a mut Session<'t>,
    plain: &'a Flattening,
    /// The names of the variables that are given together, and those variables.
    groups: Vec<Vec<&'a str>>,
    vars: Vec<Vec<IntVar>>,
    /// The groups that a data file can assign, since their variables have no definition.
    assignable: Vec<usize>,
    /// The givens and values of each puzzle that is printed.
    made: HashSet<(Vec<usize>, Vec<i64>)>,
}

impl Generator<'_, '_> {
    fn wants_more(&self) -> bool {
        self.session.is_complete()
            && (self.made.len() as u64) < self.session.task.request.flags.puzzles
    }

    fn draw(&mut self) -> Result<(), Ending> {
        let (mut inquiry, mut repeats) = (self.session.inquiry(&self.plain.model, &[])?, 0);
        while self.wants_more() && repeats < MAX_REPEATS {
            let Some(drawn) = self.session.so_far(|| inquiry.generate())? else {
                return self.session.go_on();
            };
            self.session.confirm(self.plain, 1)?;
            let mut left: HashSet<IntVar> = drawn.givens().iter().copied().collect();
            let is_given =
                |at: &usize| self.vars[*at].iter().filter(|var| left.remove(var)).count() > 0;
            let mut givens: Vec<_> = (0..self.vars.len()).filter(is_given).collect();
            let eligible = self.eligible(drawn.solution())?;
            if givens.iter().any(|at| eligible.binary_search(at).is_err()) {
                givens = eligible;
                self.minimise(&mut givens, drawn.solution())?;
            } else if givens.iter().any(|&at| self.vars[at].len() > 1) {
                // A whole set says more than the members that were drawn.
                self.minimise(&mut givens, drawn.solution())?;
            }
            repeats = if self.print(givens, drawn.solution())? { 0 } else { repeats + 1 };
        }
        Ok(())
    }

    fn enumerate(&mut self) -> Result<(), Ending> {
        let (task, mut count) = (self.session.task, 0);
        let mut rest = self.plain.model.clone();
        while let Some(solution) = self.session.solve(&rest, &[])? {
            // Its solutions are the givens that are neither known to be too few, nor to hold a puzzle.
            let mut untried = Model::new();
            let flags = untried.int_vars(self.vars.len(), 0..=1);
            let eligible = self.eligible(&solution)?;
            for at in (0..flags.len()).filter(|at| eligible.binary_search(at).is_err()) {
                untried.post(flags[at].eq(0));
            }
            while let Some(choice) =
                self.session.complete(Solver::new(&untried).options(task.options()).solve())?
            {
                let mut givens: Vec<_> =
                    (0..flags.len()).filter(|&at| choice.value(flags[at]) == 1).collect();
                let rival = self.rival(&givens, &solution)?;
                self.session.go_on()?;
                if let Some(rival) = rival {
                    let differs = |at: &usize| {
                        rival.values(&self.vars[*at]) != solution.values(&self.vars[*at])
                    };
                    untried
                        .post(clause((0..flags.len()).filter(differs).map(|at| flags[at].eq(1))));
                    continue;
                }
                self.minimise(&mut givens, &solution)?;
                self.session.go_on()?;
                untried.post(clause(givens.iter().map(|&at| flags[at].eq(0))));
                self.print(givens, &solution)?;
                if !self.wants_more() {
                    return Ok(());
                }
            }
            rest.post(clause(self.vars.iter().flatten().map(|&var| var.ne(solution.value(var)))));
            count += 1;
        }
        self.session.confirm(self.plain, count)
    }

    /// The groups to choose a solution's givens from: the assignable ones, unless they do not determine it.
    fn eligible(&mut self, solution: &Solution) -> Result<Vec<usize>, Ending> {
        let (assignable, all) = (self.assignable.clone(), Vec::from_iter(0..self.vars.len()));
        let suffice = assignable == all
            || self.rival(&assignable, solution)?.is_none() && self.session.is_complete();
        Ok(if suffice { assignable } else { all })
    }

    /// Another solution with these givens. If the search is stopped, there may be one all the same.
    fn rival(&mut self, givens: &[usize], solution: &Solution) -> Result<Option<Solution>, Ending> {
        let vars = givens.iter().flat_map(|&at| &self.vars[at]);
        let clues: Vec<Literal> = vars.map(|&var| var.eq(solution.value(var))).collect();
        let mut inquiry = self.session.inquiry(&self.plain.model, &clues)?;
        Ok(match self.session.so_far(|| inquiry.diagnose())? {
            Diagnosis::Several(one, other) => {
                [one, other].into_iter().find(|it| !inquiry.differences(it, solution).is_empty())
            }
            _ => None,
        })
    }

    /// Leaves out givens until each is needed, or the search is stopped.
    fn minimise(&mut self, givens: &mut Vec<usize>, solution: &Solution) -> Result<(), Ending> {
        for at in (0..givens.len()).rev() {
            let rest = [&givens[..at], &givens[at + 1..]].concat();
            if self.session.is_complete()
                && self.rival(&rest, solution)?.is_none()
                && self.session.is_complete()
            {
                *givens = rest;
            }
        }
        Ok(())
    }

    /// Prints a puzzle if it is new, and says whether it was.
    fn print(&mut self, givens: Vec<usize>, solution: &Solution) -> Result<bool, Ending> {
        let (plain, task, count) = (self.plain, self.session.task, givens.len());
        let names = givens.iter().flat_map(|&at| &self.groups[at]);
        let values: Values = names.map(|&name| (name, plain.value(name, solution))).collect();
        let numbers = givens.iter().flat_map(|&at| solution.values(&self.vars[at])).collect();
        if !self.made.insert((givens, numbers)) {
            return self.session.go_on().map(|()| false);
        }
        let (mut text, is_minimal) = (Vec::new(), self.session.is_complete());
        if task.format() == Format::Text {
            if self.made.len() > 1 {
                write_line(&mut text, SOLUTION_END);
            }
            let proof = if is_minimal {
                "each is needed".into()
            } else {
                format!("{STOPPED}, so fewer may do")
            };
            write_line(
                &mut text,
                match count {
                    0 => "% no givens: the model has one solution as it is".into(),
                    _ => format!("% one solution from {}; {proof}", counted(count, "given")),
                },
            );
            // MiniZinc cannot tell the type of a value that is all blanks.
            for (name, shape) in plain.shapes.iter().filter(|it| !it.1.is_blank(&values)) {
                write_line(&mut text, assignment(name, shape, &values, &plain.form));
            }
        } else {
            let shapes = plain.shapes.iter().filter(|it| !it.1.groups().is_empty());
            let givens = shapes.map(|(name, shape)| (name.clone(), shape.json(&values)));
            let report = Report::default().field("givens", Value::from_iter(givens));
            let report = self.session.with_solutions(report, "solution", plain, &[solution])?;
            text = report.field("minimal", is_minimal).write(task.format());
        }
        task.print(&text);
        Ok(true)
    }
}
