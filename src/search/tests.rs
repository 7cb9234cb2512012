//! Learning against plain search, on random models that have a planted solution.
//!
//! In unit tests the engine checks each reason and nogood against that solution, and restarts and
//! deletes nogoods every few conflicts.

use super::planter::{Planter, seeds};
use crate::engine::Engine;
use crate::*;

fn solver(model: &Model, learning: Learning) -> Solver<'_> {
    Solver::new(model).options(Options::small().learning(learning).kernel(Kernel::General))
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
        let threads =
            Solver::new(&model).options(Options::small().learning(Learning::On).threads(2));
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
        let cost = planter.minimize();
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
        Solver::new(&model).options(Options::small().failure_limit(20)).incremental().unwrap();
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
    let mut search = Solver::new(&model).options(Options::small()).incremental().unwrap();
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
        let options = Options::small().value_order(ValueOrder::Max).learning(learning);
        let found = Solver::new(&model).options(options).solve().unwrap().complete().unwrap();
        assert_eq!(found.unwrap().values(&starts).iter().sum::<i64>(), 100 + 99 + 98);
    }
}
