//! Two boxes that can be apart in only one way are so.

use super::{Diffn, Task};
use crate::engine::{Context, Event, Fail, Priority, Propagator, Reason, Setup, Status};

struct Pairs {
    diffn: Diffn,
    /// The boxes that have changed since they were last compared with the others, and for each, whether it is one.
    /// After a failure some may be left, which costs only time.
    changed: Vec<usize>,
    is_changed: Vec<bool>,
}

pub(super) fn post(diffn: &Diffn, setup: &mut Setup) {
    let count = diffn.count;
    let pairs = Pairs {
        diffn: diffn.clone(),
        changed: (0..count).collect(),
        is_changed: vec![true; count],
    };
    let cost = u32::try_from(3 * diffn.sides.len()).unwrap_or(u32::MAX);
    (setup.add(pairs, Priority::Medium))
        .tagged(Event::Bounds, diffn.sides.iter().map(|side| side.start))
        .tagged(Event::Domain, diffn.sides.iter().map(|side| side.duration))
        .costs(32, cost, 12);
}

impl Pairs {
    #[inline]
    fn separate(&self, a: usize, b: usize, context: &mut Context) -> Result<(), Fail> {
        let (mut only, mut count) = (None, 0);
        let (ones, others) = (self.diffn.sides_of(a), self.diffn.sides_of(b));
        for axis in 0..self.diffn.axes {
            let (one, other) = (&ones[axis], &others[axis]);
            for (first, next) in [(one, other), (other, one)] {
                if context.min(first.start) + context.min(first.duration) <= context.max(next.start)
                {
                    if context.max(first.start) + context.max(first.duration)
                        <= context.min(next.start)
                    {
                        return Ok(());
                    }
                    (only, count) = (Some((first, next)), count + 1);
                }
            }
            if count > 1 {
                return Ok(());
            }
        }
        if self.diffn.excuses(a, b).any(|excuse| context.truth(excuse) != Some(false)) {
            return Ok(());
        }
        context.note(a * self.diffn.count + b);
        let (&Task { start, duration, .. }, next) = only.ok_or(Fail)?;
        context.set_min(next.start, context.min(start) + context.min(duration))?;
        context.set_max(start, context.max(next.start) - context.min(duration))?;
        context.set_max(duration, context.max(next.start) - context.min(start))
    }
}

impl Propagator for Pairs {
    fn notify(&mut self, tag: usize, _: &mut Context) -> Result<bool, Fail> {
        let at = tag % self.diffn.sides.len() / self.diffn.axes;
        if !std::mem::replace(&mut self.is_changed[at], true) {
            self.changed.push(at);
        }
        Ok(true)
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        while let Some(a) = self.changed.pop() {
            self.is_changed[a] = false;
            for b in (0..self.diffn.count).filter(|&b| !self.is_changed[b] && b != a) {
                self.separate(a, b, context)?;
            }
        }
        Ok(Status::Again)
    }

    /// The note names two boxes. No separation of them is left, and no excuse.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (a, b) = (reason.note() / self.diffn.count, reason.note() % self.diffn.count);
        reason.add_each(self.diffn.excuses(a, b).map(|excuse| !excuse));
        for (first, next) in self.diffn.separations(a, b) {
            let (size, latest) = (reason.min(first.duration), reason.max(next.start));
            reason.add(first.duration.ge(size));
            if reason.is_focus(first.start) {
                let earliest = reason.min(first.start);
                reason.add_each([first.start.ge(earliest), next.start.lt(earliest + size)]);
            } else {
                reason.add_each([first.start.gt(latest - size), next.start.le(latest)]);
            }
        }
    }
}
