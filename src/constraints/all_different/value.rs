//! Value consistency: a fixed variable's value is removed from the others.

use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible, Setup, Status,
};

/// A sparse set of the variables whose value has not been removed from the rest.
struct ByValue {
    /// Each variable with its tag. The first `open` are in the set.
    vars: Vec<(IntVar, u32)>,
    /// For each tag, its place in `vars`.
    places: Vec<u32>,
    open: Reversible,
}

pub(super) fn post(vars: &[IntVar], setup: &mut Setup) {
    if vars.len() > 1 && !setup.try_add_differences(vars) {
        let propagator = ByValue {
            vars: vars.iter().copied().zip(0..).collect(),
            places: (0..vars.len() as u32).collect(),
            open: setup.reversible(vars.len() as i64),
        };
        setup.add(propagator, Priority::Fast).tagged(Event::Fixed, vars).costs(
            16,
            16 + 4 * vars.len() as u32,
            2,
        );
    }
}

impl Propagator for ByValue {
    /// Only the first run comes here, for variables that were fixed during set-up.
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for tag in 0..self.places.len() {
            if context.is_fixed(self.vars[self.places[tag] as usize].0) {
                self.notify(tag, context)?;
            }
        }
        Ok(Status::Fixpoint)
    }

    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        let (place, open) = (self.places[tag] as usize, context.get(self.open) as usize);
        if place >= open {
            return Ok(false);
        }
        let last = open - 1;
        let value = context.min(self.vars[place].0);
        self.vars.swap(place, last);
        self.places.swap(tag, self.vars[place].1 as usize);
        context.set(self.open, last as i64);
        context.note(tag);
        self.vars[..last].iter().try_for_each(|&(var, _)| context.remove(var, value))?;
        Ok(false)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let place = self.places[reason.note()] as usize;
        let (fixed, value) = (self.vars[place].0, reason.min(self.vars[place].0));
        let others = self.vars.iter().enumerate().filter(|&(at, _)| at != place).map(|it| it.1.0);
        let clashes = |&var: &IntVar| reason.value(var) == Some(value);
        let mut suspects = others.clone().filter(|&var| reason.is_focus(var)).chain(others);
        match suspects.find(clashes) {
            Some(other) => [fixed, other].into_iter().for_each(|var| reason.add(var.eq(value))),
            None => reason.add_all(),
        }
    }
}
