//! Learning against plain search, on random models that have a planted solution.
//!
//! In unit tests the engine checks each reason and nogood against that solution, and restarts and
//! deletes nogoods every few conflicts. `FERZ_TEST_SCALE=50` runs 50 times as many models.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::Engine;
use crate::*;

struct Planter {
    random: Xoshiro256PlusPlus,
    model: Model,
    vars: Vec<IntVar>,
    /// The planted value of each of the model's variables.
    planted: Vec<i64>,
}

impl Planter {
    fn new(seed: u64, size: usize) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut planter =
            Self { random, model: Model::new(), vars: Vec::new(), planted: Vec::new() };
        for _ in 0..size {
            let width = *[1, 3, 5, 5, 8].choose(&mut planter.random).unwrap();
            let value = planter.int(0, width);
            let var = planter.var(value, 0, width);
            planter.vars.push(var);
        }
        // Clauses over few variables make it hard; the rest make it varied.
        for _ in 0..size * size / 4 + 5 * size {
            let literals = [(); 4].map(|()| planter.literal());
            let kept = planter.int(3, 4) as usize;
            planter.offer(clause(&literals[..kept]));
        }
        (0..size / 2).for_each(|_| planter.constrain());
        planter
    }

    fn int(&mut self, min: i64, max: i64) -> i64 {
        self.random.random_range(min..=max)
    }

    fn var(&mut self, value: i64, min: i64, max: i64) -> IntVar {
        self.planted.push(value);
        self.model.int_var(min..=max)
    }

    /// A variable with some room around its planted value, and at times a wide range.
    fn result(&mut self, value: i64) -> IntVar {
        let room = *[1, 2, 4, 300].choose(&mut self.random).unwrap();
        let below = self.int(0, room);
        self.var(value, value - below, value + room)
    }

    fn value(&self, var: IntVar) -> i64 {
        var.apply(self.planted[var.index()])
    }

    fn some(&mut self, least: i64, most: i64) -> Vec<IntVar> {
        let count = self.int(least, most);
        (0..count).map(|_| *self.vars.choose(&mut self.random).unwrap()).collect()
    }

    fn literal(&mut self) -> Literal {
        let var = self.some(1, 1)[0];
        let value = self.int(0, self.model.bounds(var).1 - 1);
        let forms = [var.eq(value), var.ne(value), var.le(value), var.gt(value), var.eq(value + 1)];
        *forms.choose(&mut self.random).unwrap()
    }

    /// Posts a constraint if the planted solution satisfies it.
    fn offer(&mut self, constraint: impl Constraint) -> bool {
        let values: Vec<_> = constraint.vars().iter().map(|&var| self.value(var)).collect();
        constraint.holds(&values).then(|| self.model.post(constraint)).is_some()
    }

    fn constrain(&mut self) {
        while !self.try_constraint() {}
    }

    fn try_constraint(&mut self) -> bool {
        let (vars, [a, b, c]) = (self.some(3, 5), [(); 3].map(|()| self.literal()));
        let (x, y, values) =
            (vars[0], vars[1], Vec::from_iter(vars.iter().map(|&it| self.value(it))));
        let shift = self.int(-2, 2);
        let factors: Vec<i64> = vars.iter().map(|_| self.int(-3, 4)).collect();
        let sum: Sum = vars.iter().zip(&factors).map(|(&var, &factor)| factor * var).sum();
        let total: i64 = values.iter().zip(&factors).map(|(value, factor)| value * factor).sum();
        match self.int(0, 21) {
            0 => self.offer(sum.ne(total + shift)),
            1 => {
                let last = self.var(values[0], 0, 9);
                let (forward, backward) = (
                    [0, 1, 2].map(|at| self.var((at + 1) % 3, 0, 2)),
                    [0, 1, 2].map(|at| self.var((at + 2) % 3, 0, 2)),
                );
                self.offer(inverse(forward, backward))
                    && self.offer(element(forward[2], [x, y, y], last))
            }
            2 => {
                let (remainder, three) = (self.result(values[0] % 3), self.var(3, 3, 3));
                self.offer(modulo(x, three, remainder)) && self.offer(remainder.ne(y))
            }
            3 => self.offer(sum.le(total + shift.abs())),
            4 => self.offer(sum.eq(total + shift).iff(a)),
            5 => self.offer((x + shift).le(y).iff(a)),
            6 => self.offer((x + shift).eq(y).iff(a)),
            7 => {
                let consistency = *Consistency::ALL.choose(&mut self.random).unwrap();
                let views = vars.iter().zip(&factors).map(|(&var, &factor)| var + factor / 2);
                self.offer(all_different(views).consistency(consistency))
            }
            8 => self.offer(xor([a, b, c])),
            9 => self.offer(at_least(2, [a, b, c, x.gt(1)])),
            10 => self.offer(lex_less_eq(&vars[..2], &vars[2..])),
            11 => {
                let result = self.result(*values.iter().max().unwrap());
                self.offer(maximum(&vars, result)) && self.offer((result + shift).ne(y))
            }
            12 => {
                let result = self.result(values[0] * values[1]);
                self.offer(times(x, y, result))
                    && self.offer((result - vars[2]).le(values[0] * values[1]))
            }
            13 => self.offer(element(x, &vars[2..], y + shift)),
            14 => {
                let array: Vec<i64> = (0..9).map(|_| 70 * self.int(0, 4)).collect();
                let (result, copy) = (
                    self.result(array[values[0] as usize]),
                    self.result(array[values[0] as usize]),
                );
                self.offer(lookup(x, array, result))
                    && self.offer(result.eq(copy))
                    && self.offer(copy.le(70 * y + 70))
            }
            15 => {
                let arity = self.int(2, 3) as usize;
                let mut rows: Vec<Vec<i64>> =
                    (0..40).map(|_| (0..arity).map(|_| self.int(0, 5)).collect()).collect();
                rows.push(values[..arity].to_vec());
                self.offer(table(&vars[..arity], rows))
            }
            16 => {
                let mut step =
                    |_| (self.int(0, 2) as usize, self.int(0, 5), self.int(0, 2) as usize);
                let transitions: Vec<_> = (0..24).map(&mut step).collect();
                self.offer(regular(&vars, 0, transitions, [0, 1]))
            }
            17 => {
                let lengths: Vec<_> =
                    factors.iter().map(|it| self.var(it.abs() / 2, 0, 2)).collect();
                lengths.iter().for_each(|&it| _ = self.offer(it.eq(self.value(it))));
                self.offer(disjunctive(vars.iter().copied().zip(lengths)))
            }
            18 => {
                let (two, three) = (self.var(2, 2, 2), self.var(3, 3, 3));
                let tasks =
                    vars[1..].iter().map(|&start| (start, two, if start == y { x } else { two }));
                self.offer(cumulative(tasks, three + shift.abs()))
            }
            19 => self.offer(global_cardinality(&vars[2..], [(0, x), (1, y + shift.min(0))])),
            20 => {
                let mut order: Vec<i64> = (0..5).collect();
                order.shuffle(&mut self.random);
                let after =
                    |node| order[(order.iter().position(|&it| it == node).unwrap() + 1) % 5];
                let next: Vec<_> = (0..5).map(|node| self.var(after(node), 0, 4)).collect();
                for (&node, &var) in next.iter().zip(&vars) {
                    self.offer((node + (self.value(var) - self.value(node))).le(var));
                }
                self.offer(circuit(next))
            }
            _ => self.offer(predicate(&vars[..3], |v| (v[0] + v[1] * v[2]) % 3 != 0)),
        }
    }
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FERZ_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

fn solver(model: &Model, learning: Learning) -> Solver<'_> {
    Solver::new(model).options(Options::new().learning(learning).kernel(Kernel::General))
}

#[test]
fn learning_lists_the_same_solutions() {
    let mut effort = Stats::default();
    for seed in seeds(60) {
        let Planter { mut model, vars, planted, .. } = Planter::new(seed, 11);
        model.project(&vars[..if seed % 2 == 0 { 11 } else { 6 }]);
        if seed % 3 == 0 {
            model.branch(Branching::new(vars.iter().rev()).var_order(VarOrder::Dom));
        }
        let shown = model.projection.clone().unwrap();
        let listed = |learning| {
            let mut solutions = solver(&model, learning).solutions().unwrap();
            let checked =
                solutions.by_ref().inspect(|it| assert!(model.is_solution(it), "seed {seed}"));
            let mut all: Vec<_> = checked.map(|solution| solution.values(&shown)).collect();
            all.sort();
            (all, solutions.stats())
        };
        // What is listed at the root is taken out there, the planted solution too.
        Engine::plant(None);
        let ((plain, _), (learnt, stats)) = (listed(Learning::Off), listed(Learning::On));
        assert_eq!(plain, learnt, "seed {seed}");
        assert!(plain.contains(&model.solution(planted).values(&shown)));
        let threads = Solver::new(&model).options(Options::new().learning(Learning::On).threads(2));
        assert_eq!(threads.count().unwrap().complete(), Ok(plain.len() as u128), "seed {seed}");
        effort += stats;
    }
    assert!(effort.nogoods > 300 && effort.restarts > 10, "{effort:?}");
}

#[test]
fn learning_finds_the_same_optimum() {
    let mut effort = Stats::default();
    for seed in seeds(40) {
        let mut planter = Planter::new(seed, 24);
        let factors: Vec<i64> = (0..24).map(|_| planter.int(-9, 9)).collect();
        let cost = planter.model.int_var(..);
        let sum: Sum = planter.vars.iter().zip(factors).map(|(&var, factor)| factor * var).sum();
        planter.model.post(sum.eq(cost));
        planter.model.minimize(cost);
        if seed % 3 == 0 {
            planter.model.branch(Branching::new(&planter.vars).var_order(VarOrder::DomWdeg));
        }
        Engine::plant(None);
        let best =
            solver(&planter.model, Learning::Off).solve().unwrap().complete().unwrap().unwrap();
        for learning in [Learning::On, Learning::Auto] {
            let outcome = solver(&planter.model, learning).solve().unwrap();
            effort += *outcome.stats();
            let learnt = outcome.complete().unwrap().unwrap();
            assert!(planter.model.is_solution(&learnt), "seed {seed}");
            assert_eq!(learnt.value(cost), best.value(cost), "seed {seed}");
        }
        // With the optimum required and planted, no nogood may exclude it.
        Engine::plant(Some(best.values.clone()));
        let mut search = solver(&planter.model, Learning::On).incremental().unwrap();
        let found = search.solve(&[cost.lt(best.value(cost))]).unwrap().complete().unwrap();
        assert_eq!(found, Answer::Core(vec![0]), "seed {seed}");
    }
    assert!(effort.backjumps > 200 && effort.restarts > 100, "{effort:?}");
}

#[test]
fn each_core_clashes_and_each_solution_meets_its_assumptions() {
    let (mut cores, mut solved) = (0, 0);
    for seed in seeds(40) {
        let mut planter = Planter::new(seed, 20);
        let model = planter.model.clone();
        let mut search = solver(&model, Learning::On).incremental().unwrap();
        Engine::plant(Some(planter.planted.clone()));
        for round in 0..12 {
            let assumptions: Vec<_> = (0..=round % 8).map(|_| planter.literal()).collect();
            match search.solve(&assumptions).unwrap().complete().unwrap() {
                Answer::Solution(solution) => {
                    let holds = |it: &Literal| it.accepts(solution.value(it.var));
                    assert!(model.is_solution(&solution) && assumptions.iter().all(holds));
                    solved += 1;
                }
                Answer::Core(core) => {
                    assert!(!core.is_empty() && core.is_sorted(), "seed {seed}");
                    let plain = solver(&model, Learning::Off)
                        .assume(core.iter().map(|&at| assumptions[at]));
                    assert_eq!(plain.solve().unwrap().complete(), Ok(None), "seed {seed}");
                    cores += 1;
                }
                Answer::Unknown => unreachable!(),
            }
        }
    }
    assert!(cores > 40 && solved > 40, "{cores} cores, {solved} solutions");
}

#[test]
fn a_stopped_question_can_be_asked_again() {
    let mut model = Model::new();
    let pigeons = model.int_vars(7, 0..9);
    model.post(all_different(&pigeons));
    let crowded: Vec<_> = pigeons.iter().map(|pigeon| pigeon.le(5)).collect();
    let mut search =
        Solver::new(&model).options(Options::new().failure_limit(20)).incremental().unwrap();
    let mut stops = 0;
    let answer = loop {
        let outcome = search.solve(&crowded).unwrap();
        if outcome.is_complete() {
            break outcome.into_so_far();
        }
        assert_eq!(*outcome.so_far(), Answer::Unknown);
        stops += 1;
    };
    assert_eq!(answer, Answer::Core((0..7).collect()));
    assert!(stops > 0);
    assert!(matches!(search.solve(&crowded[1..]).unwrap().so_far(), Answer::Solution(_)));
}

#[test]
fn a_cycle_of_precedences_fails_without_creeping() {
    let mut model = Model::new();
    let (starts, flags) = (model.int_vars(40, 0..1 << 50), model.int_vars(40, 0..=1));
    for at in 0..40 {
        model.post((starts[at] + 1).le(starts[(at + 1) % 40]).only_if(flags[at]));
    }
    let mut search = Solver::new(&model).incremental().unwrap();
    let all: Vec<_> = flags.iter().map(Literal::from).collect();
    let outcome = search.solve(&all).unwrap();
    assert_eq!(*outcome.so_far(), Answer::Core((0..40).collect()));
    assert!(outcome.stats().propagations < 100_000);
}

#[test]
fn bounds_that_creep_are_learnt_from_or_overflow_the_log() {
    for (width, is_explained) in [(500, true), (50_000, false)] {
        let mut model = Model::new();
        let (gap, x, y) = (model.bool_var(), model.int_var(0..width), model.int_var(0..width));
        model.post((x + gap).le(y));
        model.post((y + gap).le(x));
        model.branch(Branching::new([gap]).var_order(VarOrder::Input).value_order(ValueOrder::Max));
        let learner = solver(&model, Learning::On);
        let outcome = learner.solve().unwrap();
        assert_eq!(outcome.stats().restarts == 0, is_explained);
        assert_eq!(outcome.complete().unwrap().unwrap().value(gap), 0);
        assert_eq!(learner.count().unwrap().complete(), Ok(width as u128));
        let answer = learner.incremental().unwrap().solve(&[gap.eq(1)]).unwrap().complete();
        assert_eq!(answer, Ok(Answer::Core(vec![0])));
    }
}

#[test]
fn a_value_order_is_honoured_on_a_schedule() {
    let mut model = Model::new();
    let (starts, one) = (model.int_vars(3, 0..=100), model.constant(1));
    model.post(disjunctive(starts.iter().map(|&start| (start, one))));
    for &learning in Learning::ALL {
        let options = Options::new().value_order(ValueOrder::Max).learning(learning);
        let found = Solver::new(&model).options(options).solve().unwrap().complete().unwrap();
        assert_eq!(found.unwrap().values(&starts).iter().sum::<i64>(), 100 + 99 + 98);
    }
}
