//! `coloring`, against brute force and known chromatic numbers.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, from_value};

use crate::{answer, assert_refused, records, run};

struct Graph {
    size: usize,
    /// Each with its larger end first.
    edges: Vec<(usize, usize)>,
}

impl Graph {
    fn new(size: usize, mut joins: impl FnMut(usize, usize) -> bool) -> Self {
        let pairs = (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
        let edges = pairs.filter(|&(a, b)| joins(a, b)).collect();
        Self { size, edges }
    }

    fn text(&self) -> String {
        let edges: String =
            self.edges.iter().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
        format!("c a graph\np edge {} {}\n{edges}", self.size, self.edges.len())
    }

    /// The ways to extend `colors`, counted no further than `enough`.
    fn count(&self, most: usize, colors: &mut Vec<usize>, enough: usize) -> usize {
        let (next, mut found) = (colors.len(), 0);
        if next == self.size {
            return 1;
        }
        for color in 0..most {
            if found < enough && self.edges.iter().all(|&(a, b)| a != next || colors[b] != color) {
                colors.push(color);
                found += self.count(most, colors, enough);
                colors.pop();
            }
        }
        found
    }

    fn assert_proper(&self, record: &Value, most: usize) {
        let colors: Vec<usize> = from_value(record["colors"].clone()).unwrap();
        assert_eq!(colors.len(), self.size);
        assert!(colors.iter().all(|color| (1..=most).contains(color)));
        assert!(self.edges.iter().all(|&(a, b)| colors[a] != colors[b]));
    }

    fn assert_best(&self, record: &Value, fewest: usize) {
        assert!(record["objective"] == fewest && record["optimal"] == true, "{}", self.text());
        self.assert_proper(record, fewest);
    }
}

fn random_graphs(count: usize, most: usize) -> (Vec<Graph>, String) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let graph = |at| {
        let density = random.random_range(0.1..0.7);
        Graph::new(at % (most + 1), |_, _| random.random_bool(density))
    };
    let graphs: Vec<_> = (0..count).map(graph).collect();
    let text = graphs.iter().map(Graph::text).collect();
    (graphs, text)
}

#[test]
fn optima_and_decisions_match_brute_force() {
    let (graphs, text) = random_graphs(400, 13);
    let best = records("solve coloring", &text);
    let within = records("solve coloring --colors 3", &text);
    for (at, graph) in graphs.iter().enumerate() {
        let fewest = (0..).find(|&most| graph.count(most, &mut Vec::new(), 1) > 0);
        graph.assert_best(&best[at], fewest.unwrap());
        match fewest.unwrap() {
            ..=3 => graph.assert_proper(&within[at], 3),
            _ => assert!(within[at].is_null()),
        }
    }
}

#[test]
fn counts_and_listings_hold_every_colouring() {
    let (graphs, text) = random_graphs(40, 7);
    for most in 1..=4 {
        let count = |graph: &Graph| graph.count(most, &mut Vec::new(), usize::MAX);
        let counts: Vec<_> = graphs.iter().map(count).collect();
        assert_eq!(records(&format!("count coloring --colors {most}"), &text), counts);
    }
    let ring = Graph::new(5, |a, b| a - b == 1 || a - b == 4);
    let all = records("solve coloring --colors 3 --all", &ring.text());
    all.iter().for_each(|record| ring.assert_proper(record, 3));
    assert_eq!(all.len(), 30);
    assert_eq!(answer("count coloring --colors 3 --up-to-symmetry", &ring.text()), "5\n");
}

#[test]
fn optima_above_the_largest_clique_are_proved() {
    let queens = Graph::new(36, |a, b| {
        let (rows, columns) = (a / 6 - b / 6, (a % 6).abs_diff(b % 6));
        rows == 0 || columns == 0 || rows == columns
    });
    // The Kneser graph of the pairs from 7 things needs 7 - 2 colours (Lovász).
    let pairs: Vec<u8> = (0..128_u8).filter(|set| set.count_ones() == 2).collect();
    let kneser = Graph::new(pairs.len(), |a, b| pairs[a] & pairs[b] == 0);
    for (graph, fewest) in [(queens, 7), (kneser, 5), (Graph::new(70, |_, _| true), 70)] {
        graph.assert_best(&records("solve coloring", &graph.text())[0], fewest);
    }
}

#[test]
fn quirks_are_read_and_self_loops_are_told() {
    let text = "c\r\n\r\np col 4 4\r\ne 1 2\r\ne 2 1\r\n e\t3 3\r\ne 2 3";
    let run = run("count coloring --colors 2", text);
    assert_eq!((run.status, &*run.out), (0, "4\n"));
    assert!(run.err.contains("<stdin>:6: dropped 1 self-loop"), "{}", run.err);
}

#[test]
fn faults_are_named_with_their_line() {
    for (input, cause) in [
        ("p edge 2 1\ne 1 3", ":2: a vertex must be from 1 to 2"),
        ("p edge 2 1\ne 0 1", ":2: a vertex must be"),
        ("p edge 2 1\ne 1", ":2: expected an edge"),
        ("e 1 2", ":1: expected `p edge"),
        ("p edge 1000000000 1", ":1: the number of vertices"),
        ("c nothing", "no instance"),
    ] {
        assert_refused("solve coloring", input, cause);
    }
    assert_refused("count coloring", "p edge 1 0", "--colors K");
    assert_refused("solve queens 4 --colors 2", "", "no use for --colors");
}
