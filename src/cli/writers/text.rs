//! `text`: solutions and puzzles as they read back, and all else in comments.
//!
//! A user's model follows MiniZinc: a line of dashes ends each solution, and in data `%` starts a comment.

use std::fmt::Display;

use super::dzn;
use super::givens::Givens;
use super::wording::{self, PARTIAL};
use super::writer::{Listed, Listing, Proof, Report, Writer};
use crate::Solution;
use crate::cli::ending::Cause;
use crate::cli::finding::Finding;
use crate::cli::request::Request;
use crate::cli::task::Task;
use crate::flatzinc::{self, SOLUTION_END};
use crate::puzzle::{Instance, Printed, Verb, write_line};

pub(super) struct Text;

impl Writer for Text {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        task.separate(listed.earlier, out);
        if let Some(standing) = listed.standing {
            comment(task.request, standing.objective(), out);
        }
        write_solution(task.request, task.instance, listed.solution, out)
    }

    fn close(&self, task: &Task, listing: &Listing, is_exhausted: bool, out: &mut Vec<u8>) {
        if let Some(proof) = listing.proof {
            comment_on_bound(task.request, listing, out);
            comment(task.request, proof.sentence(), out);
        }
        if !is_minizinc(task.request) {
            if listing.count == 0 && is_exhausted {
                comment(task.request, "no solution", out);
            }
        } else if let Some(line) = flatzinc::closing(is_exhausted, listing.count) {
            write_line(out, line);
        }
    }

    fn interrupt(&self, task: &Task, listing: &Listing, _cause: Cause, out: &mut Vec<u8>) {
        comment_on_bound(task.request, listing, out);
        task.separate(listing.count, out);
        comment(task.request, PARTIAL, out);
    }

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        let (request, instance) = (report.task.request, report.instance());
        let generated = match report.finding {
            Finding::Generated(generated) => Some(generated),
            _ => None,
        };
        if is_minizinc(request) && generated.is_some_and(|generated| generated.earlier > 0) {
            write_line(out, SOLUTION_END);
        }
        for line in wording::lines(report) {
            comment(request, line.replace(char::is_control, " "), out);
        }
        if report.is_of_puzzle() {
            report.with_drawing(|drawing| drawing.write_text(out));
        } else if let Some(generated) = generated {
            dzn::write(&Givens::new(report, generated), out);
        } else {
            for solution in report.finding.solutions() {
                write_solution(request, instance, solution, out)?;
            }
        }
        Ok(())
    }

    fn unanswered(&self, request: &Request) -> String {
        format!("{} {PARTIAL}\n", comment_mark(request))
    }
}

fn is_minizinc(request: &Request) -> bool {
    request.subject.is_model()
}

fn write_solution(
    request: &Request,
    instance: &dyn Instance,
    solution: &Solution,
    out: &mut Vec<u8>,
) -> Printed {
    instance.write_text(solution, out)?;
    if is_minizinc(request) {
        write_line(out, SOLUTION_END);
    }
    Ok(())
}

/// What `solve` and `generate` print for a model is its data.
fn comment_mark(request: &Request) -> char {
    let is_data = matches!(request.question.verb, Verb::Solve | Verb::Generate);
    if is_data && is_minizinc(request) { '%' } else { '#' }
}

fn comment(request: &Request, remark: impl Display, out: &mut Vec<u8>) {
    write_line(out, format_args!("{} {remark}", comment_mark(request)));
}

/// Says how far the last solution may be from the optimum, unless it is known to be optimal.
fn comment_on_bound(request: &Request, listing: &Listing, out: &mut Vec<u8>) {
    if let Some(Proof { standing, is_optimal }) = listing.proof {
        standing.doubts(is_optimal).into_iter().for_each(|line| comment(request, line, out));
    }
}
