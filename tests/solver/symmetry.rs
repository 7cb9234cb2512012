use std::collections::BTreeSet;

use ferz::{Error, IntVar, Kernel, Model, Options, Solver, predicate};

use crate::random::assignments;

/// Beads on a ring whose neighbours' colours differ by none of the `banned` amounts, modulo the
/// number of colours. It can be turned and flipped, and its colours can be rotated.
fn ring(beads: usize, colours: i64, banned: u64) -> (Model, Vec<IntVar>, Vec<Vec<i64>>) {
    let fits = move |a: i64, b: i64| {
        banned >> (a - b).rem_euclid(colours).min((b - a).rem_euclid(colours)) & 1 == 0
    };
    let mut model = Model::new();
    let vars = model.int_vars(beads, 0..colours);
    for at in 0..beads {
        model.post(predicate([vars[at], vars[(at + 1) % beads]], move |v| fits(v[0], v[1])));
    }
    model.symmetry(&vars, move |at, colour| ((at + 1) % beads, colour));
    model.symmetry(&vars, move |at, colour| (beads - 1 - at, colour));
    model.symmetry(&vars, move |at, colour| (at, (colour + 1) % colours));
    let mut solutions = assignments(&vec![(0..colours).collect(); beads]);
    solutions.retain(|v| (0..beads).all(|at| fits(v[at], v[(at + 1) % beads])));
    (model, vars, solutions)
}

fn class(solution: &[i64], colours: i64) -> BTreeSet<Vec<i64>> {
    let mut class = BTreeSet::new();
    for (turn, shift) in
        (0..solution.len()).flat_map(|turn| (0..colours).map(move |shift| (turn, shift)))
    {
        let mut image: Vec<i64> =
            solution.iter().map(|colour| (colour + shift) % colours).collect();
        image.rotate_left(turn);
        class.extend([image.iter().rev().copied().collect(), image]);
    }
    class
}

#[test]
fn counts_and_classes_agree_with_brute_force() {
    for (beads, colours, banned) in
        (3..=5).flat_map(|n| (2..=5).flat_map(move |k| (0..6).map(move |b| (n, k, b))))
    {
        let (model, vars, mut solutions) = ring(beads, colours, banned);
        let assumptions = [vec![], vec![vars[0].ne(0), vars[beads - 1].ne(0)], vec![vars[1].eq(1)]];
        let assumed = &assumptions[(beads + banned as usize) % 3];
        solutions.retain(|v| {
            [true, v[0] != 0 && v[beads - 1] != 0, v[1] == 1][(beads + banned as usize) % 3]
        });
        let is_least = |v: &&Vec<i64>| {
            class(v, colours).iter().find(|image| solutions.binary_search(image).is_ok()) == Some(v)
        };
        let least: Vec<_> = solutions.iter().filter(is_least).cloned().collect();
        for (kernel, threads, symmetry) in [
            (Kernel::General, 1, true),
            (Kernel::Packed, 1, true),
            (Kernel::Auto, 2, true),
            (Kernel::Auto, 1, false),
        ] {
            let options = Options::new().kernel(kernel).threads(threads).symmetry(symmetry);
            let solver = Solver::new(&model).assume(assumed).options(options.clone());
            assert_eq!(solver.count().unwrap().complete(), Ok(solutions.len() as u128));
            let solver = solver.options(options.up_to_symmetry(true));
            assert_eq!(solver.count().unwrap().complete(), Ok(least.len() as u128));
            assert_eq!(
                solver.solutions().unwrap().map(|s| s.values(&vars)).collect::<Vec<_>>(),
                least
            );
        }
    }
}

#[test]
fn symmetry_shortens_the_search() {
    let (model, ..) = ring(7, 5, 1);
    let nodes = |symmetry| {
        Solver::new(&model)
            .options(Options::new().kernel(Kernel::Packed).symmetry(symmetry))
            .count()
            .unwrap()
            .stats()
            .nodes
    };
    assert!(2 * nodes(true) < nodes(false));
}

#[test]
fn a_false_symmetry_is_caught() {
    let (model, vars, _) = ring(4, 3, 1);
    assert!(Solver::new(&model).verify_symmetries().unwrap().is_complete());
    let swap_two = |at, colour| ([1, 0, 2, 3][at], colour);
    let not_one_to_one = |_, colour| (0, colour);
    let out_of_range = |at, colour| (at + 1, colour + i64::MAX - 3);
    for image in [swap_two, not_one_to_one, out_of_range] as [fn(usize, i64) -> (usize, i64); 3] {
        let mut model = model.clone();
        model.symmetry(&vars, image);
        assert_eq!(Solver::new(&model).count(), Err(Error::FalseSymmetry));
        assert_eq!(Solver::new(&model).verify_symmetries(), Err(Error::FalseSymmetry));
    }
}

#[test]
fn verification_does_not_rely_on_the_symmetry_that_it_tests() {
    let mut model = Model::new();
    let x = model.int_var(0..3);
    model.post(x.le(1));
    model.symmetry(&[x], |at, value| (at, (value + 1) % 3));
    let solver = Solver::new(&model).options(Options::new().up_to_symmetry(true));
    assert_eq!(solver.verify_symmetries(), Err(Error::FalseSymmetry));
}
