//! Rows, cuts and reasons against all the solutions of small models, which plain search lists.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Effort;
use super::program::Column;
use crate::budget::Budget;
use crate::engine::{Engine, Op};
use crate::search::Search;
use crate::search::planter::{Planter, seeds};
use crate::solve::plan::{Plan, Question};
use crate::*;

struct Maker {
    model: Model,
    random: Xoshiro256PlusPlus,
    /// The largest factor.
    scale: i64,
    cost: Sum,
}

impl Maker {
    fn int(&mut self, min: i64, max: i64) -> i64 {
        self.random.random_range(min..=max)
    }

    fn factor(&mut self) -> i64 {
        self.int(self.scale / 4, self.scale)
    }

    fn flags(&mut self, count: usize) -> Vec<IntVar> {
        self.model.int_vars(count, 0..=1)
    }

    fn charge(&mut self, var: IntVar, sign: i64) {
        let cost = self.factor();
        self.cost += sign * cost * var;
    }
}

fn knapsacks(maker: &mut Maker) {
    let mut items = maker.flags(8);
    items.push(maker.model.int_var(-2..=1));
    for _ in 0..3 {
        let signs = Vec::from_iter(items.iter().map(|_| if maker.int(0, 5) == 0 { -1 } else { 1 }));
        let load: Sum =
            items.iter().zip(signs).map(|(&item, sign)| sign * maker.factor() * item).sum();
        let room = maker.factor() + maker.factor();
        maker.model.post(load.le(room));
    }
    items.into_iter().for_each(|item| maker.charge(item, -1));
}

fn rivals(maker: &mut Maker) {
    let flags = maker.flags(10);
    for _ in 0..22 {
        let [a, b] = [(); 2].map(|()| *flags.choose(&mut maker.random).unwrap());
        maker.model.post(clause([a.eq(0), b.eq(0)]));
    }
    flags.into_iter().for_each(|flag| maker.charge(flag, -1));
}

fn sites(maker: &mut Maker) {
    let (open, places) = (maker.flags(3), maker.model.int_vars(5, 0..3));
    let (yes, demands) = (maker.model.constant(1), [(); 5].map(|()| maker.factor()));
    for (site, &flag) in (0..).zip(&open) {
        let load: Sum =
            places.iter().zip(demands).map(|(place, it)| it * Sum::from(place.eq(site))).sum();
        maker.model.post(load.le(2 * maker.scale));
        maker.charge(flag, 3);
    }
    for place in places {
        let (price, prices) =
            (maker.model.int_var(0..=maker.scale), [(); 3].map(|()| maker.factor()));
        maker.model.post(element(place, &open, yes));
        maker.model.post(lookup(place, prices, price));
        maker.cost += price;
    }
}

fn lots(maker: &mut Maker) {
    let mut stock = maker.model.constant(0);
    for flag in maker.flags(4) {
        let (made, left) = (maker.model.int_var(0..=5), maker.model.int_var(0..=4));
        let demand = maker.int(1, 3);
        maker.model.post((stock + made).eq(left + demand));
        maker.model.post(Sum::from(made).le(7 * flag));
        maker.charge(flag, 3);
        maker.charge(left, 1);
        stock = left;
    }
}

fn tours(maker: &mut Maker) {
    let next = maker.model.int_vars(6, 0..6);
    match maker.int(0, 1) {
        0 => maker.model.post(circuit(&next)),
        _ => maker.model.post(subcircuit(&next)),
    }
    for (node, successor) in (0..).zip(next) {
        // Two clusters, and a high price for staying out.
        let price = |to: i64| maker.factor() / if to / 3 == node / 3 && to != node { 4 } else { 1 };
        let (prices, price) =
            (Vec::from_iter((0..6).map(price)), maker.model.int_var(0..=maker.scale));
        maker.model.post(lookup(successor, prices, price));
        maker.cost += price;
    }
}

fn tasks(maker: &mut Maker) {
    let mut tasks = Vec::new();
    for at in 0..4 {
        let (first, length, demand) = (maker.int(0, 1), maker.int(1, 3), maker.int(1, 2));
        let start = maker.model.int_var(first..=4);
        let length = maker.model.int_var(length..=length + i64::from(at == 0));
        let (demand, is_there) = (maker.model.constant(demand), maker.model.bool_var());
        tasks.push((
            if at == 3 {
                Task::optional(start, length, is_there)
            } else {
                Task::new(start, length)
            },
            demand,
        ));
        maker.model.post(is_there.ge(i64::from(at < 3)));
        let sign = if maker.scale % 3 == 0 { -1 } else { 1 };
        maker.charge(start, sign);
        maker.charge(is_there, -4);
    }
    let capacity = maker.model.int_var(1..=2);
    maker.charge(capacity, 1);
    match maker.int(0, 2) {
        0 => maker.model.post(optional_disjunctive(tasks.into_iter().map(|task| task.0))),
        _ => maker.model.post(optional_cumulative(tasks, capacity)),
    }
}

fn made(make: fn(&mut Maker), seed: u64) -> Model {
    let scale = [8, 30, 1000, 1 << 30, 1 << 44, 1 << 50][seed as usize % 6];
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut maker = Maker { model: Model::new(), random, scale, cost: Sum::default() };
    make(&mut maker);
    maker.model.minimize(maker.cost);
    maker.model
}

/// Searches a model to the end. At each pause, every row must hold in every solution that is still wanted, and
/// no reason may exclude the best. Returns whether there were cuts.
fn audit(model: &Model, options: Options, effort: Effort) -> bool {
    Engine::plant(None);
    let solver = Solver::new(model).options(options.presolve(false));
    let plan = Plan::new(&solver, Question::Solve).unwrap();
    let (model, strategy) = (&**plan.model, plan.strategy(true).unwrap());
    let (mut budget, objective) = (Budget::small(), strategy.objective.unwrap());
    let plain = search::Strategy {
        objective: None,
        enumerates: true,
        restarts: model::RestartPolicy::Never,
        ..plan.strategy(false).unwrap()
    };
    let mut lister = Search::new(model, &plain, &mut budget).unwrap();
    let next = || lister.next(&mut budget).then(|| Vec::from_iter(lister.domains().assignment()));
    let mut wanted: Vec<Vec<i64>> = std::iter::from_fn(next).collect();
    wanted.sort_by_key(|values| objective.read(values));
    wanted.truncate(60);
    let mut search = Search::new(model, &strategy, &mut budget).unwrap();
    search.add_relaxation(model, &strategy, effort, &mut budget);
    let mut has_cuts = false;
    while !search.is_done() {
        Engine::plant(wanted.first().cloned());
        if search.next_until(budget.work() + (1 << 14), &mut budget) {
            let found = Vec::from_iter(search.domains().assignment());
            assert!(model.accepts(&found));
            wanted.retain(|values| objective.read(values) < objective.read(&found));
        }
        let Some(relaxation) = &search.relaxation else { continue };
        let lp = &relaxation.lp;
        for (pooled, values) in lp
            .active
            .iter()
            .chain(&lp.pool)
            .flat_map(|it| wanted.iter().map(move |values| (it, values)))
        {
            let term = |&(column, factor): &(u32, i64)| match lp.columns[column as usize] {
                Column::Value(var) => Some(i128::from(factor) * i128::from(var.read(values))),
                Column::Test(literal) => {
                    Some(i128::from(factor) * i128::from(literal.holds_in(values)))
                }
                Column::Hidden => None,
            };
            let (row, op) = (&pooled.row, if pooled.row.is_equation { Op::Eq } else { Op::Le });
            let sum: Option<i128> = row.terms.iter().map(term).sum();
            assert!(
                sum.is_none_or(|sum| op.holds(sum, row.limit.into())),
                "{row:?} excludes {values:?}"
            );
            has_cuts |= pooled.is_cut;
        }
    }
    Engine::plant(None);
    assert!(wanted.is_empty(), "it has missed {:?}", wanted[0]);
    has_cuts
}

type Kind = (Part, fn(&mut Maker));

const KINDS: [Kind; 6] = [
    (Part::Covers, knapsacks),
    (Part::Cliques, rivals),
    (Part::Implications, sites),
    (Part::Rounding, lots),
    (Part::Subtours, tours),
    (Part::Energy, tasks),
];

#[test]
fn each_kind_of_cut_is_found_and_excludes_no_solution() {
    for (part, make) in KINDS {
        let others = || Part::ALL.iter().copied().filter(move |&other| other != part);
        let cuts = |&seed: &u64| {
            audit(&made(make, seed), Options::small().without_parts(others()), Effort::Proof)
        };
        assert!(seeds(18).filter(cuts).count() >= 3, "{part}");
    }
}

#[test]
fn all_together_exclude_no_solution() {
    for seed in seeds(84) {
        let effort = [Effort::Proof, Effort::Proof, Effort::Dive, Effort::Bound][seed as usize % 4];
        audit(&made(KINDS[seed as usize / 4 % KINDS.len()].1, seed), Options::small(), effort);
    }
}

#[test]
fn the_rows_of_every_constraint_exclude_no_solution() {
    for seed in seeds(150) {
        let mut planter = Planter::loose(seed, 5, 3);
        let (x, y, [a, b]) =
            (planter.vars[0], planter.vars[1], [(); 2].map(|()| planter.literal()));
        planter.model.post(member(x, [1..=2, 4..=4]).iff(a));
        planter.model.post(member(3 - y, [-2..=-2, 0..=1, 3..=9]).only_if(b));
        planter.minimize();
        let size = planter
            .model
            .vars()
            .map(|var| planter.model.bounds(var))
            .map(|(min, max)| ((max - min + 1).min(9) as f64).log2());
        if size.sum::<f64>() < 26.0 {
            audit(&planter.model, Options::small(), Effort::Proof);
        }
    }
}

/// The bound at the root, without cuts but for those of the `kept` parts.
fn root_level(model: &Model, kept: &[Part]) -> f64 {
    let others = Part::ALL.iter().copied().filter(|part| !kept.contains(part));
    let solver = Solver::new(model).options(Options::new().without_parts(others));
    let plan = Plan::new(&solver, Question::Solve).unwrap();
    let (strategy, mut budget) = (plan.strategy(true).unwrap(), Budget::default());
    let mut search = Search::new(&plan.model, &strategy, &mut budget).unwrap();
    search.add_relaxation(&plan.model, &strategy, Effort::Bound, &mut budget);
    search.next_within(u64::MAX, 1, &mut budget);
    search.relaxation.unwrap().root_level.unwrap()
}

#[test]
fn a_variable_for_each_choice_gives_the_bound_of_a_flag_for_each_value() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let table = [(); 2].map(|()| [(); 12].map(|()| [(); 3].map(|()| random.random_range(5..40))));
    let ([mut by_index, mut by_flags], [prices, hours]) = ([(); 2].map(|()| Model::new()), table);
    let (places, flags) =
        (by_index.int_vars(12, 0..3), [(); 12].map(|()| by_flags.int_vars(3, 0..=1)));
    let (mut indexed, mut flagged) = (Sum::default(), Sum::default());
    for job in 0..12 {
        // A row of one flat table, as a flattener leaves it.
        let (at, price) = (by_index.int_var(0..36), by_index.int_var(0..40));
        by_index.post(at.eq(12 * places[job] + job as i64));
        by_index.post(lookup(at, (0..36).map(|at| prices[at % 12][at / 12]), price));
        indexed += price;
        by_flags.post(flags[job].iter().sum::<Sum>().eq(1));
        flagged +=
            flags[job].iter().zip(prices[job]).map(|(&flag, price)| price * flag).sum::<Sum>();
    }
    for place in 0..3 {
        let load = |taken: &dyn Fn(usize) -> Sum| {
            (0..12).map(|job| hours[job][place] * taken(job)).sum::<Sum>()
        };
        by_index.post(load(&|job| places[job].eq(place as i64).into()).le(70));
        by_flags.post(load(&|job| flags[job][place].into()).le(70));
    }
    by_index.minimize(indexed);
    by_flags.minimize(flagged);
    let [indexed, flagged] =
        [by_index, by_flags].map(|model| root_level(&model, &[Part::Substitution]));
    let cheapest: i64 = prices.iter().map(|row| row.iter().min().unwrap()).sum();
    assert!(
        (indexed - flagged).abs() < 0.01 && flagged > cheapest as f64 + 1.0,
        "{indexed} {flagged}"
    );
}
