//! `svg`: a picture for each solution or finding. The output sets them on one sheet, with any lines
//! of text at its foot, and marks it if the run was stopped.

use super::wording;
use super::writer::{Listed, Listing, Report, Writer};
use crate::cli::ending::Cause;
use crate::cli::finding::Finding;
use crate::cli::task::Task;
use crate::puzzle::{Picture, Printed, write_line};

const NO_PICTURE: &str = "there is no picture of this instance";

pub(super) struct Svg;

impl Writer for Svg {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        task.instance.picture(Some(listed.solution)).ok_or(NO_PICTURE)?.write(out);
        Ok(())
    }

    fn close(&self, task: &Task, listing: &Listing, _is_exhausted: bool, out: &mut Vec<u8>) {
        if let Some(proof) = listing.proof {
            write_line(out, proof.sentence());
        }
        if listing.count == 0 {
            task.instance.picture(None).unwrap_or_else(no_solution).write(out);
        }
    }

    fn interrupt(&self, _task: &Task, _listing: &Listing, _cause: Cause, _out: &mut Vec<u8>) {}

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        let notes = wording::lines(report);
        match (report.with_drawing(|drawing| drawing.picture(&notes)), report.finding) {
            (Some(picture), _) => picture.ok_or(NO_PICTURE)?.write(out),
            (None, Finding::NothingToGenerate) => no_solution().write(out),
            (None, _) => {}
        }
        Ok(())
    }
}

fn no_solution() -> Picture {
    Picture::new("No solution", (0.0, 0.0))
}
