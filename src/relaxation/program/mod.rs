//! A model as an integer linear program: each solution of the model gives values to its columns that satisfy all rows.

mod columns;
mod constraints;
mod row;
mod ties;
mod unused;

pub(super) use row::{Combination, Row};

use self::columns::Columns;
use self::constraints::Relaxer;
use crate::budget::Budget;
use crate::constraints::{Body, Statement, gcd};
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::Model;

/// The least and the greatest value of a column.
pub(super) type Bounds = [i64; 2];

/// What a column stands for. None is ever negative.
#[derive(Clone, Copy, Debug)]
pub(super) enum Column {
    /// A view of a variable.
    Value(IntVar),
    /// It is 1 if the literal is true, and else 0.
    Test(Literal),
    /// A choice that no variable shows, such as a row of a table. It is 0 or 1.
    Hidden,
}

impl Column {
    #[inline]
    pub(super) fn bounds(self, domains: &Domains) -> Bounds {
        match self {
            Self::Value(var) => [domains.min(var), domains.max(var)],
            Self::Test(literal) => domains.truth(literal).map_or([0, 1], |it| [it.into(); 2]),
            Self::Hidden => [0, 1],
        }
    }

    /// That it is at least `value`, which is above its first minimum and not above its first maximum.
    pub(super) fn at_least(self, value: i64) -> Option<Literal> {
        match self {
            Self::Value(var) => Some(var.ge(value)),
            Self::Test(literal) => Some(literal),
            Self::Hidden => None,
        }
    }

    /// That it is at most `value`, which is below its first maximum.
    pub(super) fn at_most(self, value: i64) -> Option<Literal> {
        self.at_least(value + 1).map(|literal| !literal)
    }

    /// That it is `value`.
    pub(super) fn equal_to(self, value: i64) -> Option<Literal> {
        match self {
            Self::Value(var) => Some(var.eq(value)),
            Self::Test(literal) => Some(if value > 0 { literal } else { !literal }),
            Self::Hidden => None,
        }
    }

    pub(super) fn var(self) -> Option<IntVar> {
        self.at_least(1).map(|literal| literal.var)
    }
}

/// `constant + factor·column`, where the factor is 1, -1 or, for a constant, 0.
#[derive(Clone, Copy)]
pub(super) struct Quantity {
    pub column: u32,
    pub factor: i64,
    pub constant: i64,
}

impl Quantity {
    pub fn value(self, values: &[f64]) -> f64 {
        let own = values.get(self.column as usize).unwrap_or(&0.0);
        self.constant as f64 + self.factor as f64 * own
    }

    pub fn bounds(self, bounds: &[Bounds]) -> Bounds {
        let own = bounds.get(self.column as usize).unwrap_or(&[0; 2]);
        let [a, b] = own.map(|end| self.constant + self.factor * end);
        [a.min(b), a.max(b)]
    }
}

/// The arcs of a circuit. A node whose loop is taken lies outside it.
pub(super) struct Tour {
    /// By node, each possible successor, with what is 1 if that is taken.
    pub arcs: Vec<Vec<(u32, Quantity)>>,
}

pub(super) struct Task {
    pub start: Quantity,
    pub duration: Quantity,
    pub demand: Quantity,
    pub presence: Quantity,
}

pub(super) struct Resource {
    pub tasks: Vec<Task>,
    pub capacity: Quantity,
}

/// The constraints that have more rows than can be written out.
#[derive(Default)]
pub(super) struct Structures {
    pub tours: Vec<Tour>,
    pub resources: Vec<Resource>,
}

/// The view to minimise is `constant + unit·Σ cost·column`.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub var: IntVar,
    pub constant: i128,
    pub unit: i128,
}

pub(super) struct Program {
    pub columns: Vec<Column>,
    pub costs: Vec<i64>,
    pub objective: Option<Objective>,
    pub rows: Vec<Row>,
}

/// Whether nearly all of a model has rows that say what it says, with no large factor to switch them off.
pub(crate) fn is_close(model: &Model) -> bool {
    let has_rows = |statement: &Statement| match &statement.body {
        Body::AtLeast(_) | Body::Member(_) => true,
        body if statement.condition.is_some() => body.as_literal().is_some(),
        Body::Linear(linear) => linear.op != Op::Ne,
        body => {
            matches!(body, Body::Lookup(_) | Body::Element(_) | Body::Maximum(_))
                || matches!(body, Body::AllDifferent(_) | Body::Cardinality(_) | Body::Inverse(_))
                || matches!(body, Body::Circuit(_) | Body::Subcircuit(_) | Body::BinPacking(_))
        }
    };
    let size = |statement: &Statement| statement.scope().len() as i64;
    model.statements.iter().map(|it| size(it) * if has_rows(it) { 1 } else { -16 }).sum::<i64>() > 0
}

impl Program {
    /// It holds within the `root`'s domains. `None` if it is too large, or the budget has stopped.
    pub fn new(
        model: &Model,
        objective: Option<IntVar>,
        root: &Domains,
        budget: &mut Budget,
    ) -> Option<(Self, Structures)> {
        let tuning = &budget.tuning().relaxation;
        let mut relaxer = Relaxer::new(model, root, tuning.max_entries / 4);
        let mut columns = Columns::new(model, root);
        let cost = objective.and_then(|var| relaxer.objective(var));
        let cost = cost.map(|row| columns.translate(&row));
        let is_unused = unused::definitions(model, objective, &columns.indices());
        let (mut rows, mut structures, mut entries) = (Vec::new(), Structures::default(), 0);
        let mut take_rows = |relaxer: &mut Relaxer<'_>, columns: &mut Columns<'_>| {
            let start = rows.len();
            rows.extend(relaxer.writer.rows.drain(..).filter_map(|row| columns.row(&row)));
            let added: usize = rows[start..].iter().map(|row: &Row| 2 + row.terms.len()).sum();
            entries += added;
            (budget.pay(2 + added, 100) && entries <= tuning.max_entries).then_some(())
        };
        for (statement, _) in model.statements.iter().zip(is_unused).filter(|it| !it.1) {
            relaxer.relax(statement);
            relaxer.add_structure(statement, &mut columns, &mut structures);
            take_rows(&mut relaxer, &mut columns)?;
        }
        for terms in columns.terms().chunk_by(|a, b| a.index == b.index) {
            ties::write(model.var(terms[0].index), terms, root, &mut relaxer.writer);
            take_rows(&mut relaxer, &mut columns)?;
        }
        let mut costs = vec![0; columns.all.len()];
        let objective = objective.zip(cost).map(|(var, (terms, limit))| {
            let unit = terms.iter().fold(0, |unit, term| gcd(unit, term.1.abs().into())).max(1);
            terms.iter().for_each(|&(column, cost)| costs[column as usize] = cost / unit as i64);
            Objective { var, constant: (-limit).into(), unit }
        });
        Some((Self { columns: columns.all, costs, objective, rows }, structures))
    }
}
