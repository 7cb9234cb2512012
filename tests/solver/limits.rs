use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use ferz::{
    Cancel, Constraint, Domains, Error, Fail, IntVar, Kernel, Model, Options, Setup, Solver, Stop,
    all_different,
};

use crate::random::pigeons;

#[test]
fn a_stopped_search_says_so() {
    let (model, cancelled) = (pigeons(20), Cancel::new());
    cancelled.cancel();
    for (kernel, threads) in
        [(Kernel::General, 1), (Kernel::General, 2), (Kernel::Packed, 1), (Kernel::Packed, 2)]
    {
        let options = Options::new().kernel(kernel).threads(threads);
        for (options, stop) in [
            (options.clone().time_limit(Duration::ZERO), Stop::TimeLimit),
            (options.clone().time_limit(Duration::from_millis(15)), Stop::TimeLimit),
            (options.clone().failure_limit(500), Stop::FailureLimit),
            (options.cancel(cancelled.clone()), Stop::Cancelled),
        ] {
            let solver = Solver::new(&model).options(options);
            assert_eq!(solver.count().unwrap().complete(), Err(Error::Stopped(stop)));
            assert_eq!(solver.solve().unwrap().complete(), Err(Error::Stopped(stop)));
            let mut solutions = solver.solutions().unwrap();
            assert_eq!((solutions.next(), solutions.stop()), (None, Some(stop)));
        }
    }
}

#[test]
fn the_failure_limit_is_met_exactly() {
    let outcome =
        Solver::new(&pigeons(20)).options(Options::new().failure_limit(77)).solve().unwrap();
    assert_eq!(outcome.stats().failures, 77);
}

#[test]
fn a_slow_fixpoint_is_stopped_and_not_taken_for_a_failure() {
    let mut model = Model::new();
    let [x, y] = [(); 2].map(|()| model.int_var(1..1 << 29));
    // No linear reasoning refutes these, so their bounds creep.
    model.post(x.lt(y));
    model.post((x * x + 1).eq(y * y));
    let solver = Solver::new(&model).options(Options::new().time_limit(Duration::from_millis(10)));
    assert_eq!(solver.solve().unwrap().stop(), Some(Stop::TimeLimit));
    assert_eq!(solver.count().unwrap().stop(), Some(Stop::TimeLimit));
}

#[test]
fn a_vast_listing_starts_at_once_and_can_be_dropped_or_cancelled() {
    let mut model = Model::new();
    let vars = model.int_vars(25, 0..25);
    model.post(all_different(&vars));
    for kernel in [Kernel::General, Kernel::Packed] {
        let cancel = Cancel::new();
        let solver = Solver::new(&model)
            .options(Options::new().kernel(kernel).threads(2).cancel(cancel.clone()));
        assert_eq!(
            solver.solutions().unwrap().next().unwrap().values(&vars),
            Vec::from_iter(0..25)
        );
        let mut solutions = solver.solutions().unwrap();
        solutions.nth(100);
        cancel.cancel();
        assert!(solutions.by_ref().count() < 10_000);
        assert_eq!(solutions.stop(), Some(Stop::Cancelled));
    }
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller() {
    // A listing meets the first of these while it cuts, and the second within a part.
    for fixed in [2, 10] {
        let mut model = Model::new();
        let vars = model.int_vars(12, 0..4);
        model.post(all_different(&vars[8..]));
        let heuristic = move |vars: &[IntVar], domains: &Domains| {
            let open = vars.iter().position(|&var| !domains.is_fixed(var))?;
            if open == fixed {
                resume_unwind(Box::new(fixed));
            }
            Some(vars[open].eq(domains.min(vars[open])))
        };
        let solver = Solver::new(&model).options(Options::new().heuristic(heuristic).threads(2));
        let mut solutions = solver.solutions().unwrap();
        let listed = catch_unwind(AssertUnwindSafe(|| solutions.by_ref().count()));
        assert_eq!(listed.unwrap_err().downcast_ref(), Some(&fixed));
        assert!(solutions.next().is_none() && solutions.stop().is_some());
        let counted = catch_unwind(AssertUnwindSafe(|| solver.count()));
        assert_eq!(counted.unwrap_err().downcast_ref(), Some(&fixed));
    }
}

#[test]
fn a_large_model_checks_its_limits_at_every_node() {
    let (mut model, cancel) = (Model::new(), Cancel::new());
    model.int_vars(100_000, 0..3);
    let options = Options::new().cancel(cancel.clone());
    let options = options.heuristic(move |_: &[IntVar], _: &Domains| {
        cancel.cancel();
        None
    });
    let outcome = Solver::new(&model).options(options).solve().unwrap();
    assert_eq!((outcome.stop(), outcome.stats().nodes), (Some(Stop::Cancelled), 2));
}

#[test]
fn set_up_checks_its_limits_after_every_large_constraint() {
    struct CancelsOnPost(Vec<IntVar>, Cancel);

    impl Constraint for CancelsOnPost {
        fn vars(&self) -> &[IntVar] {
            &self.0
        }

        fn holds(&self, _: &[i64]) -> bool {
            true
        }

        fn post(&self, _: &mut Setup) -> Result<(), Fail> {
            assert!(!self.1.is_cancelled(), "set-up went on after the stop");
            self.1.cancel();
            Ok(())
        }
    }

    let (mut model, cancel) = (Model::new(), Cancel::new());
    let vars = model.int_vars(10_000, 0..3);
    model.post(vars[0].ge(1));
    model.post(CancelsOnPost(vars.clone(), cancel.clone()));
    model.post(CancelsOnPost(vars, cancel.clone()));
    let solver = Solver::new(&model).options(Options::new().cancel(cancel));
    assert_eq!(solver.solve().unwrap().stop(), Some(Stop::Cancelled));
}

#[test]
fn a_very_long_clause_is_followed_to_its_last_literal() {
    let mut model = Model::new();
    let vars = model.int_vars(200_000, 0..=1);
    model.post(ferz::clause(&vars));
    let first = Solver::new(&model).solutions().unwrap().next().unwrap();
    let position = vars.iter().position(|&var| first.value(var) == 1);
    assert_eq!(position, Some(vars.len() - 1));
}
