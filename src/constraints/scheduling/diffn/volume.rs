//! The boxes must fit, by volume, in the smallest box that holds all their possible places. No size is negative.

use super::{Diffn, Task};
use crate::engine::{Context, Domains, Event, Fail, Priority, Propagator, Reason, Setup, Status};

struct Volume(Diffn);

pub(super) fn post(diffn: &Diffn, setup: &mut Setup) {
    let vars = diffn.sides.iter().flat_map(Task::vars);
    setup.add(Volume(diffn.clone()), Priority::Slow).on(Event::Bounds, vars).costs(
        u32::try_from(6 * diffn.sides.len()).unwrap_or(u32::MAX),
        0,
        u32::try_from(diffn.sides.len()).unwrap_or(u32::MAX),
    );
}

/// The length from the earliest start to the latest end.
pub(super) fn extent<'a>(sides: impl Iterator<Item = &'a Task>, domains: &Domains) -> i128 {
    let (from, until) = sides.fold((i64::MAX, i64::MIN), |(from, until), side| {
        let end = domains.max(side.start) + domains.max(side.duration);
        (from.min(domains.min(side.start)), until.max(end))
    });
    i128::from(until) - i128::from(from)
}

impl Volume {
    /// The sides along an axis.
    fn along(&self, axis: usize) -> impl Iterator<Item = &Task> + Clone {
        self.0.sides[axis..].iter().step_by(self.0.axes)
    }
}

impl Propagator for Volume {
    /// Each box counts with its least sizes, since shrinking boxes keeps them apart.
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let length = |axis| {
            let ends =
                self.along(axis).map(|side| context.max(side.start) + context.min(side.duration));
            let starts = self.along(axis).map(|side| context.min(side.start));
            i128::from(ends.max().unwrap_or(0)) - i128::from(starts.min().unwrap_or(0))
        };
        let room = (0..self.0.axes).map(length).fold(1, i128::saturating_mul);
        let volume = |sides: &[Task]| {
            sides.iter().map(|side| context.min(side.duration).into()).fold(1, i128::saturating_mul)
        };
        let needed = self.0.sides.chunks(self.0.axes).map(volume).fold(0, i128::saturating_add);
        if needed > room { Err(Fail) } else { Ok(Status::Fixpoint) }
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        for axis in 0..self.0.axes {
            let ends =
                self.along(axis).map(|side| reason.max(side.start) + reason.min(side.duration));
            let until = ends.max().unwrap_or(0);
            let from = self.along(axis).map(|side| reason.min(side.start)).min().unwrap_or(0);
            for side in self.along(axis) {
                let size = reason.min(side.duration);
                reason.add_each([
                    side.start.ge(from),
                    side.start.le(until - size),
                    side.duration.ge(size),
                ]);
            }
        }
    }
}
