//! What each pass makes of a model in Rust. `tests/solver/expressions.rs` checks that answers stay the same.

use super::{Presolved, Question};
use crate::constraints::Body;
use crate::search::planter::{Planter, seeds};
use crate::{IntVar, Kernel, Model, Options, Solver, Sum, all_different};

fn presolved(model: &Model, question: Question) -> Presolved<'_> {
    Presolved::new(model, question, &[], Some(Default::default()), Default::default()).unwrap()
}

fn printed(model: &Model) -> Vec<String> {
    model.statements.iter().map(ToString::to_string).collect()
}

#[test]
fn shifted_copies_become_views_and_reach_the_packed_kernel() {
    let mut model = Model::new();
    let queens = model.int_vars(8, 0..8);
    model.post(all_different(&queens));
    for slope in [-1, 1] {
        let copies = model.int_vars(8, ..);
        for ((copy, &queen), row) in copies.iter().zip(&queens).zip(0..) {
            model.post(copy.eq(queen + slope * row));
        }
        model.post(all_different(copies));
    }
    let outcome = Solver::new(&model).count().unwrap();
    assert_eq!((*outcome.so_far(), outcome.stats().kernel), (92, Kernel::Packed));
}

#[test]
fn a_boolean_that_stands_for_a_literal_goes() {
    let mut model = Model::new();
    let (x, y, flag) = (model.int_var(0..9), model.int_var(0..9), model.bool_var());
    model.post(x.eq(3).iff(flag));
    model.post(x.lt(y).only_if(!flag));
    assert_eq!(printed(&presolved(&model, Question::Count)), ["x0 != 3 -> x0 - x1 <= -1"]);
    assert_eq!(
        presolved(&model, Question::List).statements.len(),
        2,
        "it has a place in the order"
    );
}

#[test]
fn a_reification_is_halved_only_where_no_count_would_change() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.int_var(0..9));
    model.post(x.lt(y) | (y + x).lt(z));
    let wholes = |question| printed(&presolved(&model, question)).join("\n").matches("<->").count();
    assert_eq!([Question::Solve, Question::Explain, Question::Count].map(wholes), [0, 0, 2]);
}

#[test]
fn tasks_that_exclude_each_other_in_pairs_become_a_resource() {
    let mut model = Model::new();
    let starts = model.int_vars(4, 0..20);
    for (at, &a) in starts.iter().enumerate() {
        starts[..at].iter().for_each(|&b| model.post((a + 3).le(b) | (b + 3).le(a)));
    }
    model.minimize(starts.iter().sum::<Sum>());
    let solved = presolved(&model, Question::Solve);
    assert!(
        matches!(&solved.statements[..], [_, last] if matches!(last.body, Body::Disjunctive(_)))
    );
    assert_eq!(Solver::new(&model).solve().unwrap().bound(), Some(3 + 6 + 9));
}

#[test]
fn rectangles_that_move_along_one_axis_become_resources() {
    let mut model = Model::new();
    let (floors, top) = (model.int_vars(5, 0..20), model.int_var(0..30));
    let spans = [(0, 3, 2), (1, 3, 3), (2, 2, 1), (4, 2, 5), (3, 2, 2)];
    let mut rectangles = Vec::new();
    for (&floor, sizes) in floors.iter().zip(spans) {
        let [x, width, height] = <[i64; 3]>::from(sizes).map(|size| model.constant(size));
        rectangles.push([(x, width), (floor, height)]);
        model.post((floor + sizes.2).le(top));
    }
    model.post(crate::diffn(rectangles));
    model.minimize(top);
    let solved = presolved(&model, Question::Solve);
    let has = |test: fn(&Body) -> bool| solved.statements.iter().any(|law| test(&law.body));
    assert!(has(|body| matches!(body, Body::Disjunctive(_))));
    assert!(!has(|body| matches!(body, Body::Diffn(_))));
    assert_eq!(Solver::new(&model).solve().unwrap().bound(), Some(5 + 2));
}

#[test]
fn an_open_range_gets_the_bounds_that_its_laws_imply() {
    let mut model = Model::new();
    let (x, total) = (model.int_var(0..9), model.int_var(..));
    model.post((3 * x - total).eq(1));
    model.minimize(total);
    let solved = presolved(&model, Question::Solve);
    assert_eq!(solved.bounds(total), (-1, 23));
    assert_eq!(solved.statements[0].defines().map(IntVar::index), Some(total.index()));
}

#[test]
fn a_rule_is_not_drawn_on_where_it_may_be_dropped() {
    let mut model = Model::new();
    let x = model.int_var(0..9);
    model.rule("small", x.le(3));
    let most = |question| presolved(&model, question).bounds(x).1;
    assert_eq!([Question::Solve, Question::Explain].map(most), [3, 8]);
}

#[test]
fn a_chain_of_functions_becomes_one_lookup() {
    let mut model = Model::new();
    let (x, at, price) = (model.int_var(0..4), model.int_var(0..8), model.int_var(0..99));
    model.post(at.eq(3 * x + 1));
    model.post(crate::lookup(at, [9, 8, 7, 6, 5, 4, 3, 2], price));
    model.minimize(price);
    let solved = presolved(&model, Question::Solve);
    assert_eq!(printed(&solved), ["lookup(x0, x2)"]);
    let best = Solver::new(&model).solve().unwrap().complete().unwrap().unwrap();
    assert_eq!(best.values(&[x, at, price]), [2, 7, 2]);
}

#[test]
fn probing_fixes_and_merges_flags() {
    let mut model = Model::new();
    let [a, b, c, d] = [(); 4].map(|()| model.bool_var());
    for pair in [
        [a.eq(0), b.eq(1)],
        [b.eq(0), c.eq(1)],
        [c.eq(0), a.eq(1)],
        [a.eq(1), d.eq(1)],
        [c.eq(0), d.eq(1)],
    ] {
        model.post(crate::clause(pair));
    }
    model.maximize(a + b + c - d);
    let solved = presolved(&model, Question::Solve);
    assert_eq!((solved.statements.len(), solved.value(d)), (1, Some(1)));
    assert_eq!(Solver::new(&model).solve().unwrap().bound(), Some(2));
}

#[test]
fn a_law_stays_if_it_has_only_made_a_hole() {
    let mut model = Model::new();
    let (x, y, [p, q]) =
        (model.int_var(0..=9), model.int_var(1..=5), [(); 2].map(|()| model.bool_var()));
    let distance = model.int_var(0..=9);
    model.post((3 * x + p + q).eq(7));
    model.post(crate::member(x, [1..=1, 5..=5, 7..=7]).iff(y.eq(3)));
    model.post(crate::abs(y - 3, distance));
    model.minimize(distance);
    let outcome = Solver::new(&model).solve().unwrap();
    assert_eq!((outcome.stop(), outcome.bound()), (None, Some(1)));
}

#[test]
fn the_passes_for_an_objective_keep_the_optimum() {
    for seed in seeds(120) {
        let mut planter = Planter::loose(seed, 7, 4);
        let mut cost = Sum::default();
        for at in 0..4 {
            let (x, factor) = (planter.vars[at], planter.int(-3, 3));
            let [scaled, rest, size] = [(); 3].map(|()| planter.model.int_var(-9..=12));
            let ([a, b], model) = ([(); 2].map(|()| planter.literal()), &mut planter.model);
            let (three, [one, other]) = (model.constant(3), [(); 2].map(|()| model.bool_var()));
            model.post(scaled.eq(factor * x + 2));
            model.post(crate::modulo(scaled, three, rest));
            model.post(crate::abs(rest - 1, size));
            model.post((a | b).iff(one));
            model.post((!b & !a).iff(other));
            // Only propagation, and no bound, tells that the set is out of reach.
            model.post(crate::member(size, [13..=14]).iff(x.eq(2)));
            model.post(crate::xor([one.eq(1), other.eq(0)]).iff(x.eq(at as i64)));
            cost += factor * size + one - 2 * other + x;
        }
        planter.model.minimize(cost);
        let [on, off] = [true, false].map(|is_on| {
            let outcome = Solver::new(&planter.model)
                .options(Options::new().presolve(is_on))
                .solve()
                .unwrap();
            (outcome.bound(), outcome.stop())
        });
        assert_eq!(on, off, "seed {seed}");
    }
}
