//! What a program that embeds the verbs reads: a line of JSON for each thing that happens, as it happens.
//!
//! A search gives lines with a `solution` or a `progress`, and then one with its `status`.
//! A finding and a count are as in `jsonl`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::Sketch;
use super::json::{Json, write_best};
use super::writer::{Listed, Listing, Report, Writer};
use crate::Score;
use crate::cli::ending::Cause;
use crate::cli::progress::Step;
use crate::cli::task::Task;
use crate::puzzle::{Printed, write_line};

pub(in crate::cli) struct Events;

impl Writer for Events {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        if let Some(standing) = listed.standing {
            write_best(task.instance, listed, standing, out)?;
        } else {
            out.extend_from_slice(br#"{"solution":"#);
            task.instance.write_json(listed.solution, out)?;
            out.push(b'}');
        }
        out.push(b'\n');
        Ok(())
    }

    fn close(&self, _task: &Task, listing: &Listing<'_>, is_exhausted: bool, out: &mut Vec<u8>) {
        let status = match listing.proof {
            Some(proof) if proof.is_optimal => "optimal",
            _ if listing.count > 0 => "feasible",
            _ if is_exhausted => "infeasible",
            _ => "unknown",
        };
        let mut line = json!({ "status": status });
        if let Some(proof) = listing.proof {
            line["bound"] = proof.standing.each(Score::bound);
            line["proved"] = proof.standing.each(Score::is_proved);
        }
        write_line(out, line);
    }

    fn interrupt(&self, task: &Task, listing: &Listing<'_>, _cause: Cause, out: &mut Vec<u8>) {
        self.close(task, listing, false, out);
    }

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        report.task.spool.keep(Sketch::of(report)?, Arc::new(report.instance().model().clone()));
        Json { is_lines: true }.report(report, out)
    }
}

pub(in crate::cli) fn progress(Step(goal, score): Step, started: Instant, out: &mut Vec<u8>) {
    let (seconds, objective, bound) =
        (started.elapsed().as_secs_f64(), score.objective(), score.bound());
    let fields = json!({"seconds": seconds, "goal": goal, "objective": objective, "bound": bound});
    write_line(out, json!({ "progress": fields }));
}
