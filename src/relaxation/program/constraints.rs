//! The rows of each kind of constraint.

use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::{Resource, Structures, Task, Tour};
use crate::constraints::body::{
    Arithmetic, AtLeast, Element, Linear, Lookup, Member, Regular, Table,
};
use crate::constraints::{self, Body, Function, Statement};
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::Model;
use crate::presolve::tied_literal;
use crate::rows::{Costs, Row, Term, Test, Total, Writer};

/// Variables of at most this many values are compared value by value.
const FEW: u64 = 16;
/// A column of a table with more values than this is tied to its rows by its mean alone.
const MANY: u64 = 64;
/// A bin packing with more pairs of an item and a bin gives only its total load, which is most of its bound.
const MAX_PLACEMENTS: usize = 1 << 12;

pub(super) struct Relaxer<'a> {
    pub writer: Writer<'a>,
    model: &'a Model,
    root: &'a Domains,
    /// The tests and choices that are left for spelling constraints out.
    room: u64,
    /// The index of the next hidden choice.
    hidden: usize,
}

impl<'a> Relaxer<'a> {
    pub fn new(model: &'a Model, root: &'a Domains, room: usize) -> Self {
        let writer = Writer::new(model, root, room);
        Self { writer, model, root, room: room as u64, hidden: model.vars().len() }
    }

    /// The objective as the left side of a row less its limit, read through sums and lookups.
    pub fn objective(&mut self, objective: IntVar) -> Option<Row> {
        let mut lookups = FxHashMap::default();
        for statement in &self.model.statements {
            if let Some(Body::Lookup(lookup)) = statement.unconditional() {
                lookups.insert(lookup.result.index(), lookup);
            }
        }
        let Costs { terms, constant } = Costs::new(self.model, objective);
        let mut total = Total::default().plus(constant.into());
        for (weight, var) in terms {
            total += match lookups.get(&var.index()) {
                Some(lookup) if self.spells([lookup.index]) => {
                    self.entry(lookup, |it| var.apply(lookup.result.unapply(it))).times(weight)
                }
                _ => self.writer.values([(weight, var)]),
            };
        }
        self.writer.row(total, Op::Le)
    }

    /// Takes room for a test of each value of some variables, if there is enough.
    fn spells(&mut self, vars: impl IntoIterator<Item = IntVar>) -> bool {
        self.takes(vars.into_iter().map(|var| self.root.size(var)).fold(0, u64::saturating_add))
    }

    fn takes(&mut self, room: u64) -> bool {
        self.room.checked_sub(room).map(|left| self.room = left).is_some()
    }

    fn choice(&mut self) -> Term {
        self.hidden += 1;
        Term { index: self.hidden - 1, test: Test::Is(1) }
    }

    fn require(&mut self, total: Total, op: Op) {
        self.writer.write(total, op, None);
    }

    /// A function of the entry that a lookup takes, by a test of each position.
    fn entry(&self, lookup: &Lookup, function: impl Fn(i64) -> i64) -> Total {
        let entry = |at| Some((*lookup.array.get(usize::try_from(at).ok()?)?, at));
        let entries = self.root.values(lookup.index).filter_map(entry);
        let (min, max) = (self.root.min(lookup.result), self.root.max(lookup.result));
        // An entry outside the result's bounds is never taken, and might be out of any view's range.
        self.writer
            .tests(entries.map(|(it, at)| (function(it.clamp(min, max)), lookup.index.eq(at))))
    }

    /// Writes rows that follow from a statement.
    pub fn relax(&mut self, statement: &Statement) {
        let alias = tied_literal(statement, self.model).map(|(flag, test)| (flag.index(), test));
        if let Some(vars) = statement.as_all_different() {
            return self.all_different(vars);
        } else if alias.is_some_and(|(index, test)| {
            self.writer.aliases.get(&index).is_some_and(|&own| own == test || own == !test)
        }) {
            return;
        } else if let Some(literal) = statement.body.as_literal() {
            let body = AtLeast { count: 1, literals: [literal].into_iter().collect() }.into();
            self.writer.restate(&Statement { body, ..*statement });
            return;
        }
        match (&statement.body, statement.condition) {
            (Body::Linear(linear), condition) if linear.op != Op::Le && linear.op != Op::Ge => {
                self.compare_values(linear, condition);
                self.writer.restate(statement);
            }
            (Body::Lookup(lookup), None) if self.spells([lookup.index]) => {
                let total = self.entry(lookup, |entry| entry);
                self.require(total + self.writer.values([(-1, lookup.result)]), Op::Eq);
            }
            (Body::Element(element), None) if self.spells([element.index; 4]) => {
                self.element(element);
            }
            (Body::Member(member), condition) => self.member(member, condition),
            (Body::Maximum(maximum), None) => self.maximum(maximum.result, &maximum.candidates),
            (Body::Arithmetic(arithmetic), None) => self.arithmetic(arithmetic),
            (Body::BinPacking(packing), None) => {
                let loads = self.writer.values(packing.loads.iter().map(|&load| (1, load)));
                self.require(loads.plus(-packing.total()), Op::Eq);
                if packing.items.len() * packing.loads.len() <= MAX_PLACEMENTS {
                    self.writer.restate(statement);
                }
            }
            (Body::Table(table), None) => self.table(table),
            (Body::Regular(regular), None) => self.regular(regular),
            (Body::Circuit(circuit), None) => self.all_different(&circuit.successors),
            (Body::Subcircuit(circuit), None) => self.all_different(&circuit.successors),
            (Body::Inverse(inverse), None) if self.spells(statement.scope().iter().copied()) => {
                for (forward, backward) in inverse.pairs() {
                    self.require(self.writer.tests([(1, forward), (-1, backward)]), Op::Eq);
                }
            }
            _ => _ = self.writer.restate(statement),
        }
    }

    /// Notes the circuit or the resource of a statement, for its cuts.
    pub fn add_structure(
        &mut self,
        statement: &Statement,
        columns: &mut Columns<'_>,
        structures: &mut Structures,
    ) {
        let one = || Total::default().plus(1);
        match statement.unconditional() {
            Some(Body::Circuit(_) | Body::Subcircuit(_)) => {
                structures.tours.extend(self.tour(&statement.scope(), columns));
            }
            Some(Body::Disjunctive(machine)) => {
                let tasks = machine.tasks.iter().map(|task| (task, one()));
                structures.resources.extend(self.resource(tasks, one(), columns));
            }
            Some(Body::Cumulative(resource)) => {
                let value = |&var: &IntVar| self.writer.values([(1, var)]);
                let tasks = resource.tasks.iter().zip(resource.demands.iter().map(value));
                structures.resources.extend(self.resource(
                    tasks,
                    value(&resource.capacity),
                    columns,
                ));
            }
            _ => {}
        }
    }

    fn tour(&mut self, successors: &[IntVar], columns: &mut Columns<'_>) -> Option<Tour> {
        self.spells(successors.iter().copied()).then_some(())?;
        let arcs = |&var: &IntVar| {
            let mut arc = |head| {
                let row = self.writer.row(self.writer.tests([(1, var.eq(head))]), Op::Le)?;
                Some((head as u32, columns.quantity(&row)))
            };
            self.root.values(var).map(&mut arc).collect()
        };
        Some(Tour { arcs: successors.iter().map(arcs).collect::<Option<_>>()? })
    }

    fn resource<'t>(
        &self,
        tasks: impl Iterator<Item = (&'t constraints::Task, Total)>,
        capacity: Total,
        columns: &mut Columns<'_>,
    ) -> Option<Resource> {
        let writer = &self.writer;
        let mut quantity = |total| Some(columns.quantity(&writer.row(total, Op::Le)?));
        let capacity = quantity(capacity)?;
        let task = |(task, demand): (&constraints::Task, Total)| {
            let presence = task.presence.map(|literal| writer.tests([(1, literal)]));
            Some(Task {
                start: quantity(writer.values([(1, task.start)]))?,
                duration: quantity(writer.values([(1, task.duration)]))?,
                demand: quantity(demand)?,
                presence: quantity(presence.unwrap_or_else(|| Total::default().plus(1)))?,
            })
        };
        Some(Resource { tasks: tasks.map(task).collect::<Option<_>>()?, capacity })
    }

    /// Each value is taken at most once, or in a permutation, once.
    fn all_different(&mut self, vars: &[IntVar]) {
        let root = self.root;
        let is_narrow = |&var: &IntVar| root.size(var) <= FEW.max(4 * vars.len() as u64);
        let vars: Vec<IntVar> = vars.iter().copied().filter(is_narrow).collect();
        if self.spells(vars.iter().copied()) {
            let pairs = |&var: &IntVar| root.values(var).map(move |value| (value, var));
            let mut pairs: Vec<_> = vars.iter().flat_map(pairs).collect();
            pairs.sort_by_key(|&(value, _)| value);
            let groups = Vec::from_iter(pairs.chunk_by(|a, b| a.0 == b.0));
            let op = if groups.len() == vars.len() { Op::Eq } else { Op::Le };
            for takers in groups {
                let total =
                    self.writer.tests(takers.iter().map(|&(value, var)| (1, var.eq(value))));
                self.require(total.plus(-1), op);
            }
        }
    }

    /// For `x = y` or `x ≠ y` over few values, what that says of each value.
    fn compare_values(&mut self, linear: &Linear, condition: Option<constraints::Condition>) {
        let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)]) = &linear.terms[..] else { return };
        let Ok(shift) = i32::try_from(linear.constant) else { return };
        let sizes = [x, y].map(|var| self.root.size(var));
        if sizes.iter().any(|size| !(3..=FEW).contains(size)) || !self.spells([x, y, x, y]) {
            return;
        }
        let opposite = condition.filter(|it| it.is_equivalence).map(|it| Some(!it.literal));
        let own = Some(condition.map(|condition| condition.literal));
        let (equal, unequal) = if linear.op == Op::Eq { (own, opposite) } else { (opposite, own) };
        for (x, y, shift) in [(x, y, i64::from(shift)), (y, x, -i64::from(shift))] {
            for value in self.root.values(x) {
                let (own, other) = (x.eq(value), y.eq(value + shift));
                for (condition, needed) in
                    [(equal, other), (unequal.filter(|_| x.index() < y.index()), !other)]
                {
                    if let Some(condition) = condition {
                        let total = self.writer.tests([(1, own), (-1, needed)]);
                        self.writer.write(total, Op::Le, condition);
                    }
                }
            }
        }
    }

    /// A variable of few values is in a set by the tests of those, and a wider one by the tests of each run's ends.
    fn member(&mut self, Member { var, runs }: &Member, condition: Option<constraints::Condition>) {
        let Some(condition) = condition.filter(|_| self.takes(FEW + runs.len() as u64)) else {
            return;
        };
        let is_in = |value: &i64| runs.iter().any(|run| (run.0..=run.1).contains(value));
        let total = match self.root.size(*var) {
            ..=FEW => {
                self.writer.tests(self.root.values(*var).filter(is_in).map(|it| (1, var.eq(it))))
            }
            _ => self
                .writer
                .tests(runs.iter().flat_map(|run| [(1, var.le(run.1)), (-1, var.lt(run.0))])),
        };
        let op = if condition.is_equivalence { Op::Eq } else { Op::Ge };
        self.require(total + self.writer.tests([(-1, condition.literal)]), op);
    }

    fn element(&mut self, element: &Element) {
        let Element { index, array, result } = element;
        let choice = |at| Some((index.eq(at), *array.get(usize::try_from(at).ok()?)?));
        let choices: Vec<(Literal, IntVar)> = self.root.values(*index).filter_map(choice).collect();
        for sign in [1, -1] {
            let least = |var: IntVar| self.root.min(if sign == 1 { var } else { -var });
            let total = self.writer.tests(choices.iter().map(|&(test, var)| (least(var), test)));
            self.require(total + self.writer.values([(-sign, *result)]), Op::Le);
        }
        for &(test, var) in choices.iter().filter(|choice| !self.root.is_fixed(choice.1)) {
            self.writer.write(self.writer.values([(1, var), (-1, *result)]), Op::Eq, Some(test));
        }
    }

    /// The result is above each candidate, and above the greatest minimum by no more than they all are.
    fn maximum(&mut self, result: IntVar, candidates: &[IntVar]) {
        let Some(floor) = candidates.iter().map(|&var| self.root.min(var)).max() else { return };
        let mut total = self.writer.values([(1, result)]).plus((-floor).into());
        for &var in candidates {
            self.require(self.writer.values([(1, var), (-1, result)]), Op::Le);
            if self.root.max(var) > floor {
                total += self.writer.values([(-1, var)]).plus(self.root.min(var).into());
            }
        }
        self.require(total, Op::Le);
    }

    /// A product lies within its four planes (McCormick), and a quotient by a constant between two.
    fn arithmetic(&mut self, &Arithmetic { function, x, y, result }: &Arithmetic) {
        let root = self.root;
        match (function, root.value(y)) {
            (Function::Times, _) => {
                for (x_end, y_end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let (a, b) =
                        ([root.min(x), root.max(x)][x_end], [root.min(y), root.max(y)][y_end]);
                    let total = self.writer.values([(1, result), (-b, x), (-a, y)]);
                    let op = if x_end == y_end { Op::Ge } else { Op::Le };
                    self.require(total.plus(i128::from(a) * i128::from(b)), op);
                }
            }
            (Function::Div, Some(divisor @ 1..)) if root.min(x) >= 0 => {
                let rest = self.writer.values([(1, x), (-divisor, result)]);
                self.require(rest.clone(), Op::Ge);
                self.require(rest.plus((1 - divisor).into()), Op::Le);
            }
            _ => {}
        }
    }

    /// Says that a variable has the value of the choice that is made, where exactly one is.
    fn follow(&mut self, var: IntVar, mut choices: Vec<(i64, Term)>) {
        if self.root.size(var) > MANY {
            return self.require(Total::of(choices) + self.writer.values([(-1, var)]), Op::Eq);
        }
        choices.sort_unstable();
        for value in self.root.values(var) {
            let first = choices.partition_point(|choice| choice.0 < value);
            let own = choices[first..].iter().take_while(|choice| choice.0 == value);
            let total = Total::of(own.map(|&(_, choice)| (1, choice)));
            self.require(total + self.writer.tests([(-1, var.eq(value))]), Op::Eq);
        }
    }

    /// One row is chosen.
    fn table(&mut self, table: &Table) {
        let root = self.root;
        let fits =
            |row: &&[i64]| table.vars.iter().zip(*row).all(|(&var, &it)| root.contains(var, it));
        let rows: Vec<&[i64]> = table.rows().filter(fits).collect();
        if self.takes(4 * (rows.len() * table.vars.len()) as u64) {
            let choices: Vec<Term> = rows.iter().map(|_| self.choice()).collect();
            self.require(Total::of(choices.iter().map(|&choice| (1, choice))).plus(-1), Op::Eq);
            for (at, &var) in table.vars.iter().enumerate() {
                self.follow(
                    var,
                    rows.iter().map(|row| row[at]).zip(choices.iter().copied()).collect(),
                );
            }
        }
    }

    /// A unit of flow runs through the automaton's steps.
    fn regular(&mut self, regular: &Regular) {
        let Some(steps) = regular.unroll(self.root, self.room as usize / 16) else { return };
        self.room -= 16 * steps.iter().map(|step| step.len() as u64).sum::<u64>();
        let mut arriving: Vec<(usize, i64, Term)> = Vec::new();
        for (at, (step, &var)) in steps.iter().zip(&regular.vars).enumerate() {
            let choices: Vec<Term> = step.iter().map(|_| self.choice()).collect();
            arriving.extend(step.iter().zip(&choices).map(|(edge, &choice)| (edge.0, -1, choice)));
            arriving.sort_unstable();
            for state in arriving.chunk_by(|a, b| a.0 == b.0) {
                let total = Total::of(state.iter().map(|&(_, sign, choice)| (sign, choice)));
                self.require(total.plus((at == 0).into()), Op::Eq);
            }
            arriving =
                step.iter().zip(&choices).map(|(edge, &choice)| (edge.1, 1, choice)).collect();
            self.follow(var, step.iter().map(|edge| edge.2).zip(choices).collect());
        }
    }
}
