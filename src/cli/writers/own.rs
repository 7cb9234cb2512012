//! The formats that only one problem has, such as a sudoku on one line. The instance prints the lines.

use super::writer::{Listed, Listing, Report, Writer};
use crate::cli::ending::Cause;
use crate::cli::finding::Finding;
use crate::cli::task::Task;
use crate::puzzle::{Printed, write_line};

pub(super) struct Own;

impl Writer for Own {
    fn solution(&self, task: &Task, listed: &Listed<'_>, out: &mut Vec<u8>) -> Printed {
        task.separate(listed.earlier, out);
        task.instance.write_own(task.format().name(), listed.solution, out);
        Ok(())
    }

    fn close(&self, task: &Task, listing: &Listing, _is_exhausted: bool, out: &mut Vec<u8>) {
        if let Some(line) = task.instance.closing_line(task.format().name(), listing.count) {
            write_line(out, line);
        }
    }

    fn interrupt(&self, task: &Task, listing: &Listing, cause: Cause, out: &mut Vec<u8>) {
        if listing.count == 0 {
            self.keep_place(task, cause, out);
        }
    }

    fn report(&self, report: &Report<'_>, out: &mut Vec<u8>) -> Printed {
        report.with_drawing(|drawing| drawing.write_own(report.task.format().name(), out));
        match report.finding {
            Finding::Generated(generated) if !generated.is_minimal => {
                out.pop();
                write_line(out, " # not minimal");
            }
            Finding::NothingToGenerate { .. } => write_line(out, "no solution"),
            Finding::Unknown(cause) => self.keep_place(report.task, *cause, out),
            _ => {}
        }
        Ok(())
    }
}

impl Own {
    /// Gives a stopped instance its line, if each has one and others follow.
    fn keep_place(&self, task: &Task, cause: Cause, out: &mut Vec<u8>) {
        let has_line = (task.request.subject.about().has_line_for_each)(task.format());
        if has_line && matches!(cause, Cause::InstanceLimit) {
            write_line(out, self.placeholder());
        }
    }
}
