use ferz::{Error, Kernel, Model, Options, Solver, Stop, Sum, all_different};

use crate::random::Random;

fn local() -> Options {
    Options::new().kernel(Kernel::Local)
}

#[test]
fn it_finds_true_solutions_and_never_claims_that_there_is_none() {
    let (mut solvable, mut solved) = (0, 0);
    for seed in 0..150 {
        let case = Random::new(seed, false);
        let expected: Vec<_> = case.solutions.iter().filter(|v| v[0] == 0 && v[1] >= 0).collect();
        let solver = Solver::new(&case.model).assume([case.vars[0].eq(0), case.vars[1].ge(0)]);
        let outcome = solver.options(local().failure_limit(3000)).solve().unwrap();
        match outcome.so_far() {
            Some(solution) => assert!(expected.contains(&&solution.values(&case.vars))),
            None => assert!(!outcome.is_complete()),
        }
        solvable += usize::from(!expected.is_empty());
        solved += usize::from(outcome.is_complete());
    }
    assert!(solvable > 50 && solved + 2 >= solvable, "{solved} of {solvable}");
}

/// Seats in a row, where no guest is next to one whose number is near their own.
#[test]
fn a_huge_loose_permutation_is_given_to_it() {
    let mut model = Model::new();
    let guests = model.int_vars(3000, 0..3000);
    model.post(all_different(&guests));
    for pair in guests.windows(2) {
        model.post(ferz::predicate(pair, |v| (v[0] - v[1]).abs() > 300));
    }
    let outcome = Solver::new(&model).assume([guests[7].eq(1500)]).solve().unwrap();
    assert_eq!(outcome.stats().kernel, Kernel::Local);
    let mut seated = outcome.complete().unwrap().unwrap().values(&guests);
    assert!(seated[7] == 1500 && seated.windows(2).all(|v| (v[0] - v[1]).abs() > 300));
    seated.sort_unstable();
    assert_eq!(seated, Vec::from_iter(0..3000));
}

#[test]
fn it_follows_the_distance_of_a_sum() {
    let mut model = Model::new();
    let vars = model.int_vars(40, 0..50);
    model.post(vars.iter().sum::<Sum>().eq(1900));
    let found = Solver::new(&model).options(local()).solve().unwrap().complete().unwrap();
    assert_eq!(found.unwrap().values(&vars).iter().sum::<i64>(), 1900);
}

#[test]
fn on_giving_up_it_hands_over_or_says_so() {
    let mut model = Model::new();
    let vars = model.int_vars(200, 0..200);
    model.post(all_different(&vars));
    let solver = Solver::new(&model).assume([vars[0].le(0), vars[1].le(0)]);
    let outcome = solver.solve().unwrap();
    assert!(outcome.stats().nodes > 200);
    assert_eq!((outcome.stats().kernel, outcome.complete()), (Kernel::General, Ok(None)));
    let solver = solver.options(local());
    assert_eq!(solver.solve().unwrap().stop(), Some(Stop::GaveUp));
    assert!(matches!(solver.count(), Err(Error::Unsupported(_))));
    assert!(matches!(solver.solutions(), Err(Error::Unsupported(_))));
}
