//! The simplex against `microlp`, on random programs that change between solves.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Entry, Outcome, Simplex};
use crate::search::planter::seeds;

struct Program {
    costs: Vec<f64>,
    widths: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    rows: Vec<(Vec<Entry>, f64, bool)>,
    simplex: Simplex,
    random: Xoshiro256PlusPlus,
    /// Small numbers make ties, and so degenerate bases.
    most: i32,
    point: Vec<f64>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (count, most) = (random.random_range(1..60), [1, 1, 9, 500][seed as usize % 4]);
        let costs =
            Vec::from_iter((0..count).map(|_| f64::from(random.random_range(-most..=most))));
        let widths =
            Vec::from_iter((0..count).map(|_| [1.0, 1.0, 4.0, 900.0][random.random_range(0..4)]));
        let point =
            widths.iter().map(|&it| f64::from(random.random_range(0..=it as i32))).collect();
        let simplex = Simplex::new(costs.iter().copied().zip(widths.iter().copied()));
        let bounds = widths.iter().map(|&width| [0.0, width]).collect();
        Self { costs, widths, bounds, rows: Vec::new(), simplex, random, most, point }
    }

    /// A row that the point satisfies, and as a rule tightly; or a copy of another.
    fn add_row(&mut self) {
        let density = self.random.random_range(0.05..0.6);
        let mut entries = Vec::new();
        for column in 0..self.costs.len() as u32 {
            let factor = f64::from(self.random.random_range(-self.most..=self.most));
            entries.extend(
                (factor != 0.0 && self.random.random_bool(density)).then_some((column, factor)),
            );
        }
        if let Some(last) = self.rows.last().filter(|_| self.random.random_bool(0.1)) {
            entries = last.0.clone();
        }
        let is_equation = self.random.random_bool(0.2);
        let slack = if is_equation || self.random.random_bool(0.6) { 0.0 } else { 2.0 };
        let limit =
            slack + entries.iter().map(|&(at, it)| it * self.point[at as usize]).sum::<f64>();
        let least: f64 =
            entries.iter().map(|&(at, it)| it.min(0.0) * self.widths[at as usize]).sum();
        if !entries.is_empty() {
            let room = if is_equation { 0.0 } else { limit - least };
            self.simplex.add_row(entries.iter().copied(), limit, room);
            self.rows.push((entries, limit, is_equation));
        }
    }

    fn random_bounds(&mut self) -> (usize, [f64; 2]) {
        let column = self.random.random_range(0..self.costs.len());
        let [a, b] =
            [(); 2].map(|()| f64::from(self.random.random_range(0..=self.widths[column] as i32)));
        (
            column,
            if self.random.random_bool(0.5) {
                [0.0, self.widths[column]]
            } else {
                [a.min(b), a.max(b)]
            },
        )
    }

    fn drop_slack_rows(&mut self) {
        let count = self.costs.len();
        let is_kept = Vec::from_iter(
            (0..count + self.rows.len())
                .map(|at| at < count || !self.simplex.is_basic(at) || at % 2 == 0),
        );
        self.simplex.retain(&is_kept);
        super::keep(&mut self.rows, &is_kept[count..]);
    }

    fn optimum(&self) -> Option<f64> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let vars = Vec::from_iter(
            self.costs
                .iter()
                .zip(&self.bounds)
                .map(|(&cost, it)| problem.add_var(cost, (it[0], it[1]))),
        );
        for (entries, limit, is_equation) in &self.rows {
            let terms =
                Vec::from_iter(entries.iter().map(|&(at, factor)| (vars[at as usize], factor)));
            problem.add_constraint(
                terms,
                if *is_equation { ComparisonOp::Eq } else { ComparisonOp::Le },
                *limit,
            );
        }
        match problem.solve() {
            Err(microlp::Error::Infeasible) => None,
            solved => Some(solved.unwrap().into_solution().unwrap().objective()),
        }
    }

    /// The bound that multipliers prove, on the costs or on nothing.
    fn proven(&self, multipliers: Vec<Entry>, weight: f64) -> f64 {
        let (mut factors, mut bound) =
            (Vec::from_iter(self.costs.iter().map(|it| it * weight)), 0.0);
        for (row, times) in multipliers {
            let (entries, limit, is_equation) = &self.rows[row as usize];
            let times = if *is_equation { times } else { times.max(0.0) };
            entries.iter().for_each(|&(at, factor)| factors[at as usize] += times * factor);
            bound -= times * limit;
        }
        bound
            + factors
                .iter()
                .zip(&self.bounds)
                .map(|(it, ends)| (it * ends[0]).min(it * ends[1]))
                .sum::<f64>()
    }
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-4 + 1e-6 * a.abs()
}

#[test]
fn it_agrees_with_an_independent_simplex() {
    let (mut optimal, mut infeasible) = (0, 0);
    for seed in seeds(120) {
        let mut program = Program::new(seed);
        let count = program.costs.len();
        for step in 0..10 {
            (0..program.random.random_range(0..8)).for_each(|_| program.add_row());
            for _ in 0..step % 4 {
                let (column, bounds) = program.random_bounds();
                program.simplex.set_bounds(column, bounds[0], bounds[1]);
                program.bounds[column] = bounds;
            }
            let outcome = program.simplex.solve(f64::INFINITY, 1 << 30);
            let Some(optimum) = program.optimum() else {
                assert_eq!(outcome, Outcome::Infeasible, "seed {seed}");
                assert!(program.proven(program.simplex.ray(), 0.0) > 0.0, "seed {seed}");
                infeasible += 1;
                continue;
            };
            optimal += 1;
            let simplex = &program.simplex;
            assert_eq!(outcome, Outcome::Optimal, "seed {seed}");
            let cost = (0..count).map(|at| program.costs[at] * simplex.value(at)).sum();
            let duals =
                (0..program.rows.len()).map(|row| (row as u32, simplex.reduced_cost(count + row)));
            for found in [simplex.objective(), cost, program.proven(duals.collect(), 1.0)] {
                assert!(is_close(optimum, found), "seed {seed}: {found} for {optimum}");
            }
            let (column, bounds) = program.random_bounds();
            let (rise, fails) = program.simplex.try_bounds(column, bounds, f64::INFINITY, 500);
            let own = std::mem::replace(&mut program.bounds[column], bounds);
            let expected = program.optimum();
            assert!(
                expected.map_or(fails, |it| !fails && is_close(it, optimum + rise)),
                "seed {seed}"
            );
            program.bounds[column] = own;
            if step % 3 == 2 {
                program.drop_slack_rows();
            }
        }
    }
    assert!(optimal > 400 && infeasible > 100, "{optimal} {infeasible}");
}
