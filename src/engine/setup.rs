//! Building an engine: constraints register their propagators, watches and clauses here.

use std::ops::{Deref, DerefMut};

use super::clauses::EVENT_OF_FORM;
use super::context::Context;
use super::fixpoint::{Engine, Entry};
use super::propagator::{Event, Fail, Priority, Propagator};
use super::queue::{
    CLAUSES, DIFFERENCES, ON_DOMAIN, ON_FIXED, ON_MAX, ON_MIN, Subscriber, UNTAGGED,
};
use super::trail::Reversible;
use super::var::{IntVar, Literal};
use crate::error::Error;
use crate::named::named_enum;

named_enum! {
    /// How much a propagator removes. Stronger levels cost more at each node and save nodes.
    pub enum Consistency {
        /// Reacts only to variables that are fixed.
        Value = "value",
        /// Also finds support for each variable's minimum and maximum.
        Bounds = "bounds",
        /// Finds support for every value.
        Domain = "domain",
    }
}

/// Where a [`Constraint`](crate::Constraint) posts its propagators.
///
/// It reads and prunes like a [`Context`]; what is removed here is removed for good.
pub struct Setup {
    engine: Engine,
    /// Each subscriber with its list: four times the variable's index, plus the event's position.
    subscriptions: Vec<(u32, Subscriber)>,
    /// For each variable, a bit for each form of atom that the clauses hold.
    clause_forms: Vec<u8>,
    /// For each variable, the last constraint that named it.
    named_by: Vec<u32>,
    constraint: u32,
    aliased: bool,
    refusal: Option<Error>,
    /// The strength that the options impose on every all-different.
    pub(crate) all_different: Option<Consistency>,
}

impl Deref for Setup {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.engine.context
    }
}

impl DerefMut for Setup {
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.engine.context
    }
}

impl Setup {
    /// Starts from the bounds of each variable.
    pub(crate) fn new(bounds: impl ExactSizeIterator<Item = (i64, i64)>) -> Self {
        let count = bounds.len();
        Self {
            engine: Engine::new(Context::new(bounds)),
            subscriptions: Vec::new(),
            clause_forms: vec![0; count],
            named_by: vec![0; count],
            constraint: 0,
            aliased: false,
            refusal: None,
            all_different: None,
        }
    }

    /// Announces the constraint that posts next.
    pub(crate) fn begin(&mut self, vars: &[IntVar]) {
        self.constraint += 1;
        self.aliased = false;
        for &var in vars {
            let last = std::mem::replace(&mut self.named_by[var.index()], self.constraint);
            if !self.is_fixed(var) {
                self.aliased |= last == self.constraint;
                self.engine.degrees[var.index()] += u32::from(last != self.constraint);
            }
        }
    }

    /// Whether the constraint that is posting names an unfixed variable twice.
    pub(crate) fn is_aliased(&self) -> bool {
        self.aliased
    }

    /// Adds a propagator, which runs once at the root. The result says what wakes it afterwards.
    pub fn add(
        &mut self,
        propagator: impl Propagator + 'static,
        priority: Priority,
    ) -> Watches<'_> {
        let scope = self.engine.scopes.len() as u32;
        let weight = [2, 8, 64][priority as usize];
        self.engine.context.queue.add(priority);
        self.engine.entries.push(Entry {
            propagator: Box::new(propagator),
            scope: scope..scope,
            cost: 8 * weight,
            aliased: self.aliased,
        });
        Watches { setup: self, weight, next_tag: 0 }
    }

    /// Requires one of the literals to be true.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<(), Fail> {
        let Engine { clauses, context, .. } = &mut self.engine;
        clauses
            .add(literals, context, |list| self.clause_forms[list as usize / 4] |= 1 << (list % 4))
    }

    /// Requires `vars` to differ, at value strength, if the engine's own store can take them.
    pub(crate) fn try_add_differences(&mut self, vars: &[IntVar]) -> bool {
        self.engine.differences.add(vars, &self.engine.context)
    }

    /// A new reversible number.
    pub fn reversible(&mut self, value: i64) -> Reversible {
        self.add_cell(value)
    }

    /// Makes the solver answer `error` instead of searching. Return the result from `post`.
    pub fn refuse(&mut self, error: Error) -> Result<(), Fail> {
        self.refusal.get_or_insert(error);
        Err(Fail)
    }

    /// Lets clauses over any variable be added later, at the root.
    pub(crate) fn allow_nogoods(&mut self) {
        self.clause_forms.fill(0b1111);
    }

    /// Lays the subscribers out by variable and event, with a counting sort.
    pub(crate) fn finish(mut self) -> Result<Engine, Error> {
        if let Some(error) = self.refusal {
            return Err(error);
        }
        let Engine { context, clauses, differences, .. } = &mut self.engine;
        differences.link(context);
        let for_differences = differences
            .vars()
            .map(|tag| (4 * tag + ON_FIXED as u32, Subscriber { propagator: DIFFERENCES, tag }));
        for (list, subscriber) in for_differences.clone() {
            if context.slots[list as usize / 4].domain.size == 1 {
                context.queue.add_notice(subscriber);
            }
        }
        let for_clauses = (0..4 * self.clause_forms.len() as u32)
            .filter(|tag| self.clause_forms[*tag as usize / 4] >> (tag % 4) & 1 == 1)
            .map(|tag| {
                let list = tag / 4 * 4 + EVENT_OF_FORM[tag as usize % 4];
                (list, Subscriber { propagator: CLAUSES, tag })
            });
        let all = for_differences.chain(for_clauses).chain(self.subscriptions.iter().copied());
        let slots = &mut context.domains.slots;
        for (list, _) in all.clone() {
            slots[list as usize / 4].subscribers[list as usize % 4] += 1;
        }
        let mut total = 0;
        for end in slots.iter_mut().flat_map(|slot| &mut slot.subscribers) {
            total += *end;
            *end = total;
        }
        context.queue.subscribers = vec![Subscriber::default(); total as usize];
        for (list, subscriber) in all.rev() {
            let start = &mut slots[list as usize / 4].subscribers[list as usize % 4];
            *start -= 1;
            context.queue.subscribers[*start as usize] = subscriber;
        }
        clauses.wake_all(context);
        Ok(self.engine)
    }
}

/// The events that wake the propagator just added.
pub struct Watches<'a> {
    setup: &'a mut Setup,
    weight: u32,
    next_tag: u32,
}

impl Watches<'_> {
    /// Runs the propagator after `event` on any of `vars`.
    pub fn on(
        &mut self,
        event: Event,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> &mut Self {
        for var in vars {
            self.subscribe(var.into(), event, UNTAGGED);
        }
        self
    }

    /// Calls [`Propagator::notify`] after `event` on any of `vars`, with its position as the tag.
    /// Positions run on from one call to the next. One change may be told more than once.
    pub fn tagged(
        &mut self,
        event: Event,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> &mut Self {
        for var in vars {
            self.subscribe(var.into(), event, self.next_tag);
            self.next_tag += 1;
        }
        self
    }

    /// Runs the propagator when any of `literals` may have become true.
    pub(crate) fn on_true(&mut self, literals: impl IntoIterator<Item = Literal>) -> &mut Self {
        for Literal { var, op, .. } in literals {
            self.on([Event::Fixed, Event::Domain, Event::Max, Event::Min][op as usize], [var]);
        }
        self
    }

    fn subscribe(&mut self, var: IntVar, event: Event, tag: u32) {
        if self.setup.is_fixed(var) {
            return;
        }
        let (min, max) = if var.sign() == 0 { (ON_MIN, ON_MAX) } else { (ON_MAX, ON_MIN) };
        let lists: &[usize] = match event {
            Event::Min => &[min],
            Event::Max => &[max],
            Event::Bounds => &[min, max],
            Event::Domain => &[ON_DOMAIN],
            Event::Fixed => &[ON_FIXED],
        };
        let Setup { engine, subscriptions, .. } = &mut *self.setup;
        let (index, propagator) = (var.index() as u32, engine.entries.len() - 1);
        let subscriber = Subscriber { propagator: propagator as u32, tag };
        subscriptions.extend(lists.iter().map(|&list| (4 * index + list as u32, subscriber)));
        engine.scopes.push(index);
        let entry = &mut engine.entries[propagator];
        entry.scope.end += 1;
        entry.cost = entry.cost.saturating_add(self.weight);
    }
}
