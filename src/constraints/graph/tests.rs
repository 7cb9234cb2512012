use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::constraints::harness::{Case, Strength, check};
use crate::{Error, Learning, Model, Options, Solver};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Connected,
    Reachable,
    Tree,
    Path,
}

const SHAPES: [Shape; 4] = [Shape::Connected, Shape::Reachable, Shape::Tree, Shape::Path];

type Edges = Vec<(usize, usize, Literal)>;

fn state(
    shape: Shape,
    is_directed: bool,
    [source, target]: [IntVar; 2],
    nodes: Vec<Literal>,
    edges: Edges,
) -> Relation {
    match (shape, is_directed) {
        (Shape::Connected, false) => connected(nodes, edges),
        (Shape::Connected, true) => directed_connected(nodes, edges),
        (Shape::Reachable, false) => reachable(source, nodes, edges),
        (Shape::Reachable, true) => directed_reachable(source, nodes, edges),
        (Shape::Tree, false) => tree(source, nodes, edges),
        (Shape::Tree, true) => directed_tree(source, nodes, edges),
        (Shape::Path, false) => path(source, target, nodes, edges),
        (Shape::Path, true) => directed_path(source, target, nodes, edges),
    }
}

/// The meaning, by shortest distances. `arcs` are the edges that are on.
fn holds(
    shape: Shape,
    is_directed: bool,
    [source, target]: [i64; 2],
    is_on: &[bool],
    arcs: &[(usize, usize)],
) -> bool {
    let on: Vec<usize> = (0..is_on.len()).filter(|&node| is_on[node]).collect();
    let distances = |root: usize| {
        let mut distances = vec![99; is_on.len()];
        distances[root] = 0;
        for &(from, to) in arcs.iter().cycle().take(arcs.len() * is_on.len()) {
            distances[to] = distances[to].min(distances[from] + 1);
            if !is_directed {
                distances[from] = distances[from].min(distances[to] + 1);
            }
        }
        distances
    };
    let serves = |&root: &usize| {
        let distances = distances(root);
        let is_rooted = root as i64 == source;
        let is_tree = is_rooted && arcs.len() + 1 == on.len();
        let ends = |&node: &usize| node as i64 == target && distances[node] == arcs.len();
        on.iter().all(|&node| distances[node] < 99)
            && match shape {
                Shape::Connected => true,
                Shape::Reachable => is_rooted,
                Shape::Tree => is_tree,
                Shape::Path => is_tree && on.iter().any(ends),
            }
    };
    arcs.iter().all(|&(from, to)| is_on[from] && is_on[to]) && on.iter().any(serves)
}

/// Posts a graph of a few nodes, each of whose literals is most likely on a Boolean.
fn post_random(case: &mut Case, shape: Shape, is_directed: bool) {
    let node_count = case.int(0..=4);
    let edge_count = if node_count == 0 { 0 } else { case.int(0..=5) };
    let (mut vars, mut literals) = (Vec::new(), Vec::new());
    for _ in 0..node_count + edge_count {
        let is_wide = case.int(0..=7) == 0;
        let var = case.var_in(0..=1 + i64::from(is_wide));
        vars.push(var);
        literals.push(match case.int(0..=2) {
            _ if !is_wide => var.ge(1),
            0 => var.eq(1),
            1 => var.ne(0),
            _ => var.le(1),
        });
    }
    let root = case.var_in(-1..=node_count);
    let mut end = || case.int(0..=node_count - 1) as usize;
    let nodes = literals[..node_count as usize].to_vec();
    let edges: Edges = literals[nodes.len()..].iter().map(|&on| (end(), end(), on)).collect();
    let relation = state(shape, is_directed, [root; 2], nodes.clone(), edges.clone());
    vars.push(root);
    case.post(relation, &vars, move |values| {
        let is_on: Vec<bool> = nodes.iter().zip(values).map(|(on, &v)| on.accepts(v)).collect();
        let used = edges.iter().zip(&values[nodes.len()..]).filter(|(edge, v)| edge.2.accepts(**v));
        let arcs: Vec<_> = used.map(|(edge, _)| (edge.0, edge.1)).collect();
        holds(shape, is_directed, [values[values.len() - 1]; 2], &is_on, &arcs)
    });
}

#[test]
fn each_graph_constraint_has_its_meaning_and_valid_reasons() {
    for shape in [Shape::Connected, Shape::Reachable, Shape::Tree] {
        check(Strength::Checked, |case| post_random(case, shape, false));
    }
    for shape in [Shape::Connected, Shape::Reachable] {
        check(Strength::Checked, |case| post_random(case, shape, true));
    }
}

#[test]
fn one_piece_of_booleans_is_domain_consistent() {
    check(Strength::Domain, |case| {
        let nodes: Vec<_> = (0..case.int(2..=4)).map(|_| case.var_in(0..=1)).collect();
        let mut end = || case.int(0..=nodes.len() as i64 - 1) as usize;
        let ends: Vec<_> = (0..4).map(|_| (end(), end())).collect();
        let edges: Vec<_> = ends.iter().map(|_| case.var_in(0..=1)).collect();
        let relation = connected(&nodes, ends.iter().zip(&edges).map(|(&(a, b), on)| (a, b, on)));
        let count = nodes.len();
        case.post(relation, &[nodes, edges].concat(), move |values| {
            let is_on: Vec<bool> = values[..count].iter().map(|&value| value == 1).collect();
            let used = ends.iter().zip(&values[count..]).filter(|&(_, &value)| value == 1);
            holds(
                Shape::Connected,
                false,
                [0; 2],
                &is_on,
                &Vec::from_iter(used.map(|pair| *pair.0)),
            )
        });
    });
}

/// Larger graphs than the harness takes, with the paths and directed trees, which are several statements.
#[test]
fn every_method_counts_the_subgraphs_that_brute_force_does() {
    let mut total = 0;
    for seed in 0..160 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (shape, is_directed) = (SHAPES[seed as usize % 4], seed / 4 % 2 == 1);
        let count = [0, 1, 4, 5, 5][seed as usize / 8 % 5];
        let mut end = || random.random_range(0..count);
        let ends: Vec<_> = (0..(2 * count).min(7)).map(|_| (end(), end())).collect();
        let mut model = Model::new();
        let first = random.random_range(-1..count.max(1) as i64);
        let terminals = [model.int_var(first..=first + 1), model.int_var(0..=count as i64)];
        let nodes: Vec<Literal> = (0..count).map(|_| model.bool_var().into()).collect();
        let edges: Edges = ends.iter().map(|&(a, b)| (a, b, model.bool_var().into())).collect();
        let relation = state(shape, is_directed, terminals, nodes, edges);

        let (mut expected, mut all) = (0, 0);
        for bits in 0..1 << (count + ends.len()) {
            let is_on: Vec<bool> = (0..count).map(|at| bits >> at & 1 == 1).collect();
            let used = (0..ends.len()).filter(|at| bits >> (count + at) & 1 == 1);
            let arcs: Vec<_> = used.map(|at| ends[at]).collect();
            for pair in (0..=count as i64).flat_map(|to| [[first, to], [first + 1, to]]) {
                expected += u128::from(holds(shape, is_directed, pair, &is_on, &arcs));
                all += 1;
            }
        }
        let mut switched = model.clone();
        let switch = switched.bool_var();
        switched.post(relation.clone().only_if(switch));
        assert_eq!(
            Solver::new(&switched).count().unwrap().complete(),
            Ok(all + expected),
            "{seed}"
        );
        model.post(relation);
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(expected), "{seed}");
        let learner = Solver::new(&model).options(Options::small().learning(Learning::On));
        assert_eq!(learner.solutions().unwrap().count() as u128, expected, "{seed}");
        total += expected;
    }
    assert!(total > 5000);
}

/// The points of a square grid, and a Boolean for each edge between neighbours.
fn grid(model: &mut Model, side: usize) -> (Vec<Literal>, Edges) {
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    for at in 0..side * side {
        nodes.push(model.bool_var().into());
        for other in [(at % side > 0).then(|| at - 1), at.checked_sub(side)].into_iter().flatten() {
            edges.push((other, at, model.bool_var().into()));
        }
    }
    (nodes, edges)
}

#[test]
fn grids_have_the_published_numbers_of_pieces_trees_and_paths() {
    // OEIS A059525, A007341 and A007764. Only counting by components reaches the larger ones.
    let published =
        [(4, [11_506, 100_352, 184]), (6, [1_732_082_741, 32_565_539_635_200, 1_262_816])];
    for (side, expected) in published {
        let mut model = Model::new();
        let (nodes, edges) = grid(&mut model, side);
        let (first, last) = (model.constant(0), model.constant(nodes.len() as i64 - 1));
        let induced = all_of(edges.iter().map(|&(a, b, on)| all_of([nodes[a], nodes[b]]).iff(on)));
        let relations = [
            induced & connected(&nodes, edges.clone()),
            all_of(nodes.clone()) & tree(first, &nodes, edges.clone()),
            path(first, last, &nodes, edges),
        ];
        let count = |relation| {
            let mut model = model.clone();
            model.post(relation);
            Solver::new(&model).count().unwrap().complete().unwrap()
        };
        assert_eq!(relations.map(count), expected);
    }
}

#[test]
fn an_edge_to_a_node_that_does_not_exist_is_named() {
    for (shape, is_directed) in SHAPES.into_iter().flat_map(|shape| [(shape, false), (shape, true)])
    {
        let mut model = Model::new();
        let on = model.bool_var();
        model.post(state(shape, is_directed, [on; 2], vec![on.into(); 2], vec![(1, 7, on.into())]));
        let Err(Error::Invalid(why)) = Solver::new(&model).solve() else { panic!("{shape:?}") };
        assert!(why.contains("from node 1 to node 7, but there is no node 7"), "{why}");
    }
}
