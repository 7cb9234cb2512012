//! Random routing problems in several wordings, against an evaluation that knows only the problem.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::moves::Mover;
use super::network::Network;
use super::reading;
use super::tour::Tour;
use crate::budget::Budget;
use crate::engine::Engine;
use crate::search::planter::seeds;
use crate::solve::portfolio::tests::config;
use crate::*;

const HORIZON: i64 = 400;

/// Places are the customers, and then the depot.
struct Problem {
    customers: usize,
    vehicles: usize,
    /// They differ by direction, and keep no triangle inequality.
    distances: Vec<Vec<i64>>,
    demands: Vec<i64>,
    capacity: i64,
    windows: Vec<(i64, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wording {
    /// A start and an end node for each vehicle, and `load[next[i]] = load[i] + demand[i]`.
    Successors,
    /// The same nodes, and `load[i] ≥ load[previous[i]] + demand[i]`.
    Predecessors,
    /// One node for each vehicle, and `next[i] = j → load[j] ≥ load[i] + demand[j]`.
    Implications,
}

const WORDINGS: [Wording; 3] = [Wording::Successors, Wording::Predecessors, Wording::Implications];

/// A model, and for each node its successor or predecessor, and its time.
struct Stated {
    model: Model,
    links: Vec<IntVar>,
    times: Vec<IntVar>,
}

impl Problem {
    fn new(customers: usize, vehicles: usize, random: &mut impl Rng) -> Self {
        let row = |from: usize| {
            Vec::from_iter(
                (0..=customers).map(|to| if to == from { 0 } else { random.random_range(1..30) }),
            )
        };
        let distances = (0..=customers).map(row).collect();
        let demands: Vec<i64> = (0..customers).map(|_| random.random_range(1..9)).collect();
        let capacity =
            demands.iter().sum::<i64>() * random.random_range(9..20) / 10 / vehicles as i64;
        let mut window = || {
            let opening = random.random_range(0..100);
            (opening, opening + random.random_range(40..200))
        };
        let windows = (0..customers).map(|_| window()).collect();
        Self { customers, vehicles, distances, demands, capacity: capacity.max(8), windows }
    }

    fn distance(&self, from: usize, to: usize) -> i64 {
        self.distances[from.min(self.customers)][to.min(self.customers)]
    }

    fn demand(&self, node: usize) -> i64 {
        self.demands.get(node).copied().unwrap_or(0)
    }

    /// The length of a tour through the customers and copies of the depot, which starts at one, and whether it is allowed.
    fn evaluate(&self, tour: &[usize]) -> (i64, bool) {
        let (mut length, mut load, mut time, mut is_allowed) = (0, 0, 0, true);
        for (&from, &to) in tour.iter().zip(tour[1..].iter().chain(&tour[..1])) {
            let (opening, closing) = self.windows.get(to).copied().unwrap_or((0, HORIZON));
            length += self.distance(from, to);
            (load, time) = (load + self.demand(to), opening.max(time + self.distance(from, to)));
            is_allowed &= load <= self.capacity && time <= closing;
            if to >= self.customers {
                (load, time) = (0, 0);
            }
        }
        (length, is_allowed)
    }

    /// The least length of an allowed tour that a test accepts, by trying every order.
    fn optimum(&self, accepts: &dyn Fn(&[usize]) -> bool) -> Option<i64> {
        fn extend(tour: &mut [usize], at: usize, visit: &mut dyn FnMut(&[usize])) {
            if at == tour.len() {
                visit(tour);
            }
            for other in at..tour.len() {
                tour.swap(at, other);
                extend(tour, at + 1, visit);
                tour.swap(at, other);
            }
        }
        let mut lengths = Vec::new();
        extend(&mut Vec::from_iter((0..self.customers + self.vehicles).rev()), 1, &mut |tour| {
            let (length, is_allowed) = self.evaluate(tour);
            lengths.extend((is_allowed && accepts(tour)).then_some(length));
        });
        lengths.into_iter().min()
    }

    fn state(&self, wording: Wording) -> Stated {
        let (customers, vehicles, mut model) = (self.customers, self.vehicles, Model::new());
        let count = customers + vehicles * if wording == Wording::Implications { 1 } else { 2 };
        let is_start = |node: usize| (customers..customers + vehicles).contains(&node);
        let links = model.int_vars(count, 0..count as i64);
        let (mut loads, mut times) = (Vec::new(), Vec::new());
        for node in 0..count {
            let (opening, closing) = self.windows.get(node).copied().unwrap_or((0, HORIZON));
            loads.push(model.int_var(0..=if is_start(node) { 0 } else { self.capacity }));
            times.push(model.int_var(opening..=if is_start(node) { 0 } else { closing }));
        }
        model.post(circuit(&links));
        let mut legs = Vec::new();
        for (node, &link) in links.iter().enumerate() {
            let is_backward = wording == Wording::Predecessors;
            let distance = |other| {
                if is_backward { self.distance(other, node) } else { self.distance(node, other) }
            };
            let [leg, load, time] = [(); 3].map(|()| model.int_var(0..=HORIZON));
            model.post(lookup(link, (0..count).map(distance), leg));
            legs.push(leg);
            let vehicle = node.saturating_sub(customers) % vehicles;
            match wording {
                Wording::Successors if node >= customers + vehicles => {
                    model.post(link.eq((customers + (vehicle + 1) % vehicles) as i64));
                }
                Wording::Predecessors if is_start(node) => {
                    model.post(link.eq((customers + vehicles + (vehicle + 1) % vehicles) as i64));
                }
                Wording::Successors => {
                    model.post(load.eq(loads[node] + self.demand(node)));
                    model.post((times[node] + leg).le(time));
                }
                Wording::Predecessors => {
                    model.post(loads[node].ge(load + self.demand(node)));
                    model.post((time + leg).le(times[node]));
                }
                Wording::Implications => {
                    for to in (0..customers).filter(|&to| to != node) {
                        let follows = loads[to].ge(loads[node] + self.demand(to))
                            & times[to].ge(times[node] + self.distance(node, to));
                        model.post(follows.only_if(link.eq(to as i64)));
                    }
                    model.post((times[node] + leg).le(HORIZON).only_if(link.ge(customers as i64)));
                    continue;
                }
            }
            model.post(element(link, &loads, load));
            model.post(element(link, &times, time));
        }
        let length = model.int_var(0..=100 * HORIZON);
        model.post(legs.iter().sum::<Sum>().eq(length));
        model.minimize(length);
        Stated { model, links, times }
    }
}

fn network(model: &Model) -> Option<Network> {
    Engine::plant(None);
    let (config, mut budget) = (config(model), Budget::small());
    let mut model = Model::clone(&config.model);
    let presolved = crate::presolve::Presolved::new(
        &model,
        crate::presolve::Question::Solve,
        &[],
        Some(Default::default()),
        Default::default(),
    );
    model = Model::clone(&presolved.unwrap());
    let first = crate::search::Strategy {
        steps: vec![Branching::new(model.vars())],
        objective: None,
        ..config.first
    };
    let root = crate::search::Search::new(&model, &first, &mut budget).unwrap();
    (!root.is_unsatisfiable()).then(|| reading::read(&model, root.domains(), &mut budget))?
}

/// The places of a tour in the order in which they are visited, from a depot on.
fn places(tour: &Tour, network: &Network, problem: &Problem, wording: Wording) -> Vec<usize> {
    let onward = |&stop: &usize| {
        Some(if wording == Wording::Predecessors { tour.previous(stop) } else { tour.next(stop) })
    };
    let stops = std::iter::successors(Some(network.origin), onward).take(network.len());
    let mut places: Vec<usize> = stops.map(|stop| network.stops[stop].first).collect();
    let depot = places.iter().position(|&place| place >= problem.customers).unwrap();
    places.rotate_left(depot);
    places
}

#[test]
fn each_move_agrees_with_a_full_evaluation() {
    let (mut joins, mut feasible, mut infeasible) = (0, 0, 0);
    for seed in seeds(36) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (wording, vehicles) = (WORDINGS[seed as usize % 3], random.random_range(1..6));
        let problem = Problem::new(4 + 2 * vehicles, vehicles, &mut random);
        let Some(network) = network(&problem.state(wording).model) else { continue };
        if network.len() < problem.customers + vehicles {
            continue;
        }
        let mut mover = Mover::new(network, random.clone(), &Budget::small().tuning().routes);
        let mut tour = mover.construct();
        let mut kept = tour.clone();
        tour.agree(&mut kept, true);
        for step in 0..200 {
            match step % 2 {
                0 => mover.ruin_and_recreate(&mut tour),
                _ => joins += u32::from(mover.join(&mut tour, f64::INFINITY)),
            }
            let network = &mover.network;
            let mut places = places(&tour, network, &problem, wording);
            let (length, is_allowed) = problem.evaluate(&places);
            assert_eq!(tour.is_feasible(network), is_allowed, "seed {seed}");
            if is_allowed {
                assert_eq!(
                    i128::from(tour.value) + network.constant,
                    i128::from(length),
                    "seed {seed}"
                );
            }
            *if is_allowed { &mut feasible } else { &mut infeasible } += 1;
            places.sort_unstable();
            places.dedup();
            assert_eq!(places.len(), network.len(), "seed {seed}");
            tour.agree(&mut kept, random.random());
            let fresh = Tour::new(&tour.successors(), network);
            assert!(
                fresh.value == tour.value && fresh.excesses().eq(tour.excesses()),
                "seed {seed}"
            );
            assert_eq!(fresh.arrivals(network), tour.arrivals(network), "seed {seed}");
        }
    }
    assert!(joins > 500 && feasible > 500 && infeasible > 500, "{joins} {feasible} {infeasible}");
}

#[test]
fn an_insertion_adds_the_excess_that_was_foreseen() {
    let mut seen = 0;
    for seed in seeds(30) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let problem = Problem::new(10, 3, &mut random);
        let Some(network) = network(&problem.state(WORDINGS[seed as usize % 3]).model) else {
            continue;
        };
        let mut stops = Vec::from_iter((0..network.len()).filter(|&stop| stop != network.origin));
        stops.shuffle(&mut random);
        let (mut tour, mut visited) =
            (Tour::new(&Vec::from_iter(0..network.len()), &network), vec![network.origin]);
        for stop in stops {
            let before = visited[random.random_range(0..visited.len())];
            let added = |(dimension, excess): (usize, i64)| {
                excess + tour.added_excess(stop, before, dimension, &network)
            };
            let foreseen: Vec<i64> = tour.excesses().enumerate().map(added).collect();
            tour.insert(stop, before, &network);
            if visited.len() > 1 {
                assert_eq!(Vec::from_iter(tour.excesses()), foreseen, "seed {seed}");
                seen += u32::from(foreseen.iter().any(|&excess| excess > 0));
            }
            visited.push(stop);
        }
    }
    assert!(seen > 50);
}

/// The cost that the worker reaches alone, or `Ok(None)` if it proves that there is no solution.
fn reach(model: &Model) -> Result<Option<i64>, Stop> {
    Engine::plant(None);
    let outcome =
        Solver::new(model).options(Options::small().workers([Worker::Routes])).solve().unwrap();
    assert_ne!(outcome.stop(), Some(Stop::WrongSolution));
    match (outcome.so_far(), outcome.stop()) {
        (None, Some(stop)) => Err(stop),
        (found, _) => {
            Ok(found.as_ref().and_then(|found| model.costs(&found.values)).map(|costs| costs[0]))
        }
    }
}

#[test]
fn it_reaches_most_optima_under_side_constraints_that_it_knows_and_others() {
    let (mut hits, mut cases) = ([0; 3], [0; 3]);
    for seed in seeds(54) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (wording, kind) = (WORDINGS[seed as usize % 3], seed as usize / 3 % 3);
        let problem = Problem::new(6, 2, &mut random);
        let Stated { mut model, links, times } = problem.state(wording);
        let has_arc = |tour: &[usize], from: usize, to: usize| {
            tour.windows(2).any(|pair| {
                pair == if wording == Wording::Predecessors { [to, from] } else { [from, to] }
            })
        };
        let optimum = match kind {
            0 => problem.optimum(&|_| true),
            1 => {
                model.post(predicate(&links[..4], |next| {
                    (next[0] == 1) == (next[2] == 3) && next[1] != 2
                }));
                problem.optimum(&|tour| {
                    has_arc(tour, 0, 1) == has_arc(tour, 2, 3) && !has_arc(tour, 1, 2)
                })
            }
            _ => {
                model.post(times[0].le(times[1]));
                let options = Options::small().without([Worker::Routes]);
                Solver::new(&model)
                    .options(options)
                    .solve()
                    .unwrap()
                    .complete()
                    .unwrap()
                    .and_then(|best| model.costs(&best.values))
                    .map(|costs| costs[0])
            }
        };
        match (reach(&model), optimum) {
            (Ok(Some(value)), Some(optimum)) => {
                assert!(value >= optimum, "seed {seed}");
                hits[kind] += u32::from(value == optimum);
            }
            (Ok(value), _) => assert_eq!(value, optimum, "seed {seed}"),
            (Err(_), _) => {}
        }
        cases[kind] += u32::from(optimum.is_some());
    }
    assert!(
        (0..3).all(|kind| cases[kind] > 5 && 10 * hits[kind] >= 7 * cases[kind]),
        "{hits:?} of {cases:?}"
    );
}

#[test]
fn goods_that_outweigh_the_vehicles_are_refuted_and_no_others() {
    for wording in WORDINGS {
        let mut problem = Problem::new(12, 3, &mut Xoshiro256PlusPlus::seed_from_u64(1));
        (problem.demands, problem.windows) = (vec![5; 12], vec![(0, HORIZON); 12]);
        problem.capacity = 19;
        assert_eq!(reach(&problem.state(wording).model), Ok(None), "{wording:?}");
        problem.capacity = 20;
        assert!(matches!(reach(&problem.state(wording).model), Ok(Some(_))), "{wording:?}");
    }
}

#[test]
fn a_customer_who_can_only_come_first_is_no_depot() {
    let mut problem = Problem::new(12, 4, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    (problem.capacity, problem.windows) = (99, vec![(100, 300); 12]);
    problem.windows[3] = (0, 40);
    let network = network(&problem.state(Wording::Successors).model).unwrap();
    let depots = (0..network.len()).filter(|&stop| network.is_depot(stop));
    assert!(depots.map(|stop| network.stops[stop].first).all(|node| node >= 12));
}

#[test]
fn a_trip_within_a_budget_takes_the_best_prizes() {
    let mut hits = 0;
    for seed in seeds(8) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let problem = Problem::new(9, 1, &mut random);
        let (next, legs) = (model.int_vars(10, 0..10), model.int_vars(10, 0..30));
        model.post(subcircuit(&next));
        model.post(next[9].ne(9));
        (0..10)
            .for_each(|at| model.post(lookup(next[at], problem.distances[at].clone(), legs[at])));
        model.post(legs.iter().sum::<Sum>().le(40));
        let prize = |at: usize| Sum::from(next[at].ne(at as i64)) * problem.demand(at);
        let total = model.int_var(0..99);
        model.post((0..9).map(prize).sum::<Sum>().eq(total));
        model.maximize(total);
        assert_eq!(network(&model).map(|network| network.dimensions), Some(1), "seed {seed}");
        let solver = Solver::new(&model).options(Options::small().without([Worker::Routes]));
        let optimum = solver
            .solve()
            .unwrap()
            .complete()
            .unwrap()
            .and_then(|best| model.costs(&best.values))
            .map(|costs| costs[0]);
        hits += u64::from(reach(&model) == Ok(optimum));
    }
    assert!(4 * hits >= 3 * seeds(8).end, "{hits}");
}
