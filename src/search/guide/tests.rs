use crate::engine::Engine;
use crate::search::planter::{Planter, seeds};
use crate::*;

fn options(learning: Learning) -> Options {
    Options::small().learning(learning).kernel(Kernel::General)
}

#[test]
fn a_guided_search_finds_the_same_solutions_in_the_same_order() {
    let mut conflicts = 0;
    Engine::plant(None);
    for seed in seeds(30) {
        let Planter { mut model, vars, .. } = Planter::new(seed, 12);
        model.project(&vars[..if seed % 2 == 0 { 12 } else { 7 }]);
        if seed % 3 == 0 {
            model.branch(Branching::new(vars.iter().rev()).var_order(VarOrder::Dom));
        }
        let plain = Solver::new(&model).options(options(Learning::Off));
        let expected: Vec<_> = plain.solutions().unwrap().collect();
        for threads in [1, 2] {
            let guided = Solver::new(&model).options(options(Learning::Auto).threads(threads));
            let mut listing = guided.solutions().unwrap();
            assert!(listing.by_ref().eq(expected.iter().cloned()), "seed {seed}");
            conflicts += listing.stats().conflicts;
            assert_eq!(
                guided.count().unwrap().complete(),
                Ok(expected.len() as u128),
                "seed {seed}"
            );
        }
    }
    assert!(conflicts > 30, "{conflicts}");
}

/// Behind many loose variables, pigeons fit their holes only if a switch is on.
fn trap(loose: usize) -> Model {
    let mut model = Model::new();
    let (switch, bits) = (model.bool_var(), model.int_vars(loose, 0..=1));
    let pigeons = model.int_vars(4, 0..4);
    model.post(all_different(&pigeons));
    model.post(all_of(pigeons.iter().map(|pigeon| pigeon.lt(3))).only_if(!switch));
    model.post(all_of(bits.iter().map(|bit| bit.eq(0))).only_if(switch));
    model
}

#[test]
fn a_listing_is_led_past_a_subtree_that_it_could_never_exhaust() {
    let model = trap(60);
    let solver = Solver::new(&model).options(Options::new().failure_limit(1_000_000));
    let mut listing = solver.solutions().unwrap();
    assert_eq!((listing.by_ref().count(), listing.stop()), (24, None));
}
