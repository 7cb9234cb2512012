//! Building an engine: constraints register their propagators, watches and clauses here.

use std::ops::{Deref, DerefMut, Range};

use super::clauses::Clauses;
use super::context::Context;
use super::domains::{Fail, Slot};
use super::fact::Fact;
use super::fixpoint::{Engine, Entry};
use super::holes::Holes;
use super::log::DIFFERENCES;
use super::precedences::{Precedence, Precedences};
use super::propagator::{Event, Propagator};
use super::queue::{ON_DOMAIN, ON_FIXED, ON_MAX, ON_MIN, Priority, Subscriber, UNTAGGED};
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

/// The most literals that learning adds to a model in place of propagators.
const MAX_ENCODING: usize = 1 << 23;

/// Where a [`Constraint`](crate::Constraint) posts its propagators.
///
/// It reads and prunes like a [`Context`]; what is removed here is removed for good.
pub struct Setup {
    engine: Engine,
    /// Each subscriber with its list: four times the variable's index, plus the event's position.
    subscriptions: Vec<(u32, Subscriber)>,
    /// The clauses end to end, and the length of each.
    facts: Vec<Fact>,
    lengths: Vec<u32>,
    precedences: Vec<Precedence>,
    /// While learning, the place in the engine's `named` of the constraint that is posting.
    named: Range<u32>,
    /// For each variable, the last constraint that named it.
    named_by: Vec<u32>,
    constraint: u32,
    aliased: bool,
    refusal: Option<Error>,
    /// The strength that the options impose on every all-different.
    pub(crate) all_different: Option<Consistency>,
    /// The starts of tasks, which free search does well to fix in order of time.
    pub(crate) starts: Vec<IntVar>,
    /// Whether the engine is to learn, which some constraints post differently for.
    pub(crate) learns: bool,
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
        let mut engine = Engine::new(Context::new(bounds));
        // A small model would spend much of its time in growing these.
        let room = 4 * count.min(256);
        engine.scopes.reserve(room);
        engine.entries.reserve(room / 8);
        Self {
            engine,
            subscriptions: Vec::with_capacity(room),
            facts: Vec::new(),
            lengths: Vec::new(),
            precedences: Vec::new(),
            named: 0..0,
            starts: Vec::new(),
            learns: false,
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
        if self.learns {
            let Engine { named, entries, .. } = &mut self.engine;
            named.truncate(entries.last().map_or(0, |entry| entry.named.end as usize));
            self.named = named.len() as u32..(named.len() + vars.len()) as u32;
            named.extend(vars.iter().map(|var| var.index() as u32));
        }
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
            named: self.named.clone(),
            cost: 8 * weight,
            notice_cost: 16,
            reason_cost: self.named.len() as u32,
            aliased: self.aliased,
        });
        Watches { setup: self, weight, next_tag: 0 }
    }

    /// Requires one of the literals to be true.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<(), Fail> {
        if let Some(open) = Clauses::simplify(literals.into_iter().map(Into::into), self)? {
            self.facts.extend_from_slice(&open);
            self.lengths.push(open.len() as u32);
        }
        Ok(())
    }

    /// Requires `x ≤ y` whenever `condition` holds, as edges of one graph. The variables differ.
    pub(crate) fn add_precedence(&mut self, x: IntVar, y: IntVar, condition: Option<Literal>) {
        self.precedences.push((x, y, condition));
    }

    /// Whether the engine learns, and has room for an encoding of so many literals. It takes the room.
    pub(crate) fn encodes(&mut self, literals: usize) -> bool {
        let fits = literals <= MAX_ENCODING - self.engine.encoded;
        self.engine.encoded += if fits { literals } else { 0 };
        fits && self.learns
    }

    /// A variable of the engine's own, for an encoding. No solution shows it, and it need not be fixed:
    /// propagation alone must reject each assignment of the model's variables that is no solution.
    pub(crate) fn auxiliary(&mut self, min: i64, max: i64) -> IntVar {
        let domains = &mut self.engine.context.domains;
        domains.slots.push(Slot::new(min, max));
        domains.holes.push(Holes::new(min, max));
        self.engine.degrees.push(0);
        IntVar::new(0, domains.slots.len() - 1)
    }

    pub(crate) fn boolean(&mut self) -> Literal {
        self.auxiliary(0, 1).into()
    }

    /// Requires `vars` to differ, at value strength, if the engine's own store can take them.
    pub(crate) fn try_add_differences(&mut self, vars: &[IntVar]) -> bool {
        self.engine.differences.add(vars, &self.engine.context)
    }

    /// A new reversible number.
    pub fn reversible(&mut self, value: i64) -> Reversible {
        self.trail.add_cell(value)
    }

    /// Makes the solver answer `error` instead of searching. Return the result from `post`.
    pub fn refuse(&mut self, error: Error) -> Result<(), Fail> {
        self.refusal.get_or_insert(error);
        Err(Fail)
    }

    pub(crate) fn finish(mut self) -> Result<Engine, Error> {
        if let Some(error) = self.refusal {
            return Err(error);
        }
        self.begin(&[]);
        self.engine.schedules = !self.starts.is_empty();
        // In order, so that each atom joins the end of its variable's list.
        let is_open = |fact: &Fact| self.truth((*fact).into()).is_none();
        let conditions = self.precedences.iter().filter_map(|it| it.2.map(Fact::from));
        let mut open: Vec<Fact> = (self.facts.iter().copied().chain(conditions))
            .filter(|fact| !self.slots[fact.index()].is_boolean && is_open(fact))
            .map(|fact| fact.min(!fact))
            .collect();
        open.sort_unstable();
        open.dedup();
        open.into_iter().for_each(|fact| _ = self.intern(fact));
        let conditional = self.precedences.iter().filter_map(|&(x, y, it)| Some((x, y, it?)));
        self.engine.conditional = conditional.collect();
        if let Some(graph) = Precedences::new(std::mem::take(&mut self.precedences), &mut self) {
            let ((views, conditions), degree) = (graph.watched(), graph.degree());
            (self.add(graph, Priority::Fast))
                .tagged(Event::Min, views)
                .tagged_on_true(conditions.into_iter())
                .costs(16, 16 + 4 * degree, 3);
        }
        self.lay_out_subscribers();
        let Engine { context, clauses, is_refuted, .. } = &mut self.engine;
        let mut rest = &self.facts[..];
        *is_refuted = self.lengths.iter().any(|&length| {
            let facts = rest.split_off(..length as usize).unwrap_or_default();
            clauses.add(facts.iter().copied(), context).is_err()
        });
        clauses.seal(context);
        if self.learns {
            context.start_log();
        }
        Ok(self.engine)
    }

    /// Groups the subscribers by variable and event, with a counting sort.
    fn lay_out_subscribers(&mut self) {
        let Engine { context, differences, .. } = &mut self.engine;
        differences.link(context);
        let for_differences = differences
            .vars()
            .map(|tag| (4 * tag + ON_FIXED as u32, Subscriber { propagator: DIFFERENCES, tag }));
        for (list, subscriber) in for_differences.clone() {
            if context.slots[list as usize / 4].domain.size == 1 {
                context.queue.add_notice(subscriber);
            }
        }
        let all = for_differences.chain(self.subscriptions.iter().copied());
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
        literals.into_iter().for_each(|literal| _ = self.on(event_of(literal), [literal.var]));
        self
    }

    /// Like [`Self::on_true`], with tags.
    pub(super) fn tagged_on_true(&mut self, literals: impl Iterator<Item = Literal>) -> &mut Self {
        literals.for_each(|literal| _ = self.tagged(event_of(literal), [literal.var]));
        self
    }

    /// States the price of a run, a notice and a reason, where the number of variables says little.
    pub(crate) fn costs(&mut self, run: u32, notice: u32, reason: u32) {
        if let Some(entry) = self.setup.engine.entries.last_mut() {
            (entry.cost, entry.notice_cost, entry.reason_cost) = (run, notice, reason);
        }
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
        let Setup { engine, subscriptions, learns, .. } = &mut *self.setup;
        let (index, propagator) = (var.index() as u32, engine.entries.len() - 1);
        let subscriber = Subscriber { propagator: propagator as u32, tag };
        subscriptions.extend(lists.iter().map(|&list| (4 * index + list as u32, subscriber)));
        engine.scopes.push(index);
        let entry = &mut engine.entries[propagator];
        entry.scope.end += 1;
        if *learns {
            entry.reason_cost = entry.named.len().min(entry.scope.len() + 1) as u32;
        }
        entry.cost = entry.cost.saturating_add(self.weight);
        entry.notice_cost = 16 + entry.cost / 32;
    }
}

/// The event that can make a literal true.
fn event_of(literal: Literal) -> Event {
    [Event::Fixed, Event::Domain, Event::Max, Event::Min][literal.op as usize]
}
