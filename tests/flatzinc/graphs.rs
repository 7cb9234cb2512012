//! The graph constraints, against MiniZinc's own decompositions of them.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::decompositions::{decomposed, list};
use crate::versions::with_each_version;
use crate::{FERZ, Folder};

/// Each graph constraint, with its terminals.
const FORMS: [(&str, &str); 8] = [
    ("connected", ""),
    ("dconnected", ""),
    ("reachable", "s, "),
    ("dreachable", "s, "),
    ("tree", "s, "),
    ("dtree", "s, "),
    ("path", "s, t, "),
    ("dpath", "s, t, "),
];

/// A small graph, and a call of each constraint on it.
struct Graph {
    declarations: String,
    calls: Vec<String>,
}

impl Graph {
    fn new(seed: u64, nodes: i64, edges: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut ends = || Vec::from_iter((0..edges).map(|_| random.random_range(1..=nodes)));
        let declarations = format!(
            "include \"globals.mzn\";
            array[1..{edges}] of int: from = {:?}; array[1..{edges}] of int: to = {:?};
            array[1..{nodes}] of var bool: ns; array[1..{edges}] of var bool: es;
            var 1..{nodes} + 1: s; var 0..{nodes}: t; var bool: spare;
            % FlatZinc shows no variable that is fixed, unless it is in an array with one that is not.
            array[1..{nodes} + {edges} + 3] of var 0..9: all; output [show(all)];
            constraint all = [bool2int(on) | on in ns ++ es ++ [spare]] ++ [s, t];\n",
            ends(),
            ends()
        );
        let call = |(name, terminals): (&str, &str)| {
            let sizes =
                if terminals.is_empty() { String::new() } else { format!("{nodes}, {edges}, ") };
            format!("{name}({sizes}from, to, {terminals}ns, es)")
        };
        Self { declarations, calls: FORMS.map(call).into() }
    }

    fn model(&self, constraint: &str) -> String {
        format!("{}constraint {constraint};", self.declarations)
    }
}

#[test]
#[ignore = "needs minizinc"]
fn each_graph_constraint_agrees_with_its_decomposition_alone_and_reified() {
    let sizes = [(0, 0), (1, 0), (1, 1), (3, 4)];
    let graphs = sizes.map(|(nodes, edges)| Graph::new(2, nodes, edges));
    let (mut models, mut expected) = (Vec::new(), Vec::new());
    for graph in &graphs {
        let all = decomposed(&graph.model("true"));
        for call in &graph.calls {
            let holding = decomposed(&graph.model(call));
            // Flattening is slow in the later versions, so they get only the last graph.
            let is_last = std::ptr::eq(graph, &graphs[3]);
            models.extend(
                [graph.model(call), graph.model(&format!("not {call}"))]
                    .map(|text| (text, is_last)),
            );
            expected.extend([holding.clone(), &all - &holding]);
        }
    }
    assert!(expected.iter().step_by(2).filter(|set| !set.is_empty()).count() >= 24);
    with_each_version(|version| {
        let is_tried = |is_last: bool| is_last || version == crate::versions::Version::Installed;
        let cases: Vec<_> =
            models.iter().zip(&expected).filter(|((_, is_last), _)| is_tried(*is_last)).collect();
        let texts: Vec<String> = cases.iter().map(|((text, _), _)| text.clone()).collect();
        for (((text, _), expected), flat) in cases.into_iter().zip(version.flatten(&texts)) {
            assert!(list(&flat) == *expected, "{version:?}: {text}");
        }
    });
}

#[test]
#[ignore = "needs minizinc"]
fn each_weighted_graph_constraint_can_be_reified() {
    let graph = Graph::new(2, 3, 4);
    let all = decomposed(&graph.model("true"));
    let (mut models, mut expected) = (Vec::new(), Vec::new());
    for (name, rest) in [
        ("steiner", "ns, es"),
        ("dsteiner", "s, ns, es"),
        ("weighted_spanning_tree", "es"),
        ("d_weighted_spanning_tree", "s, es"),
        ("bounded_path", "s, t, ns, es"),
        ("bounded_dpath", "s, t, ns, es"),
    ] {
        let call = format!("{name}(3, 4, [1, 2, 3, 1], [2, 3, 1, 3], [1, 2, 1, 3], {rest}, t)");
        let holding = decomposed(&graph.model(&call));
        assert!(!holding.is_empty(), "{call}");
        models.push(graph.model(&format!("not {call}")));
        expected.push(&all - &holding);
    }
    with_each_version(|version| {
        for ((text, expected), flat) in models.iter().zip(&expected).zip(version.flatten(&models)) {
            assert!(list(&flat) == *expected, "{version:?}: {text}");
        }
    });
}

#[test]
#[ignore = "needs minizinc"]
fn nodes_may_be_an_enum_or_start_anywhere() {
    for (nodes, [a, b, c]) in
        [("enum N = {A, B, C}", ["A", "B", "C"]), ("set of int: N = -1..1", ["-1", "0", "1"])]
    {
        let model = format!(
            "include \"globals.mzn\"; {nodes}; array[N] of var bool: ns; array[1..3] of var bool: es;
            constraint dpath([{a}, {b}, {a}], [{b}, {c}, {c}], {a}, {c}, ns, es);"
        );
        with_each_version(|version| {
            let paths = list(&version.flatten(std::slice::from_ref(&model))[0]);
            assert_eq!(paths.len(), 2, "{version:?}: {nodes}");
        });
    }
}

#[test]
#[ignore = "needs minizinc"]
fn an_edge_to_a_node_that_does_not_exist_is_named() {
    for call in ["tree(2, 1, [1], [7], 1, ns, es)", "connected([1], [7], ns, es)"] {
        let model = format!(
            "include \"globals.mzn\"; array[1..2] of var bool: ns; array[1..1] of var bool: es; constraint {call};"
        );
        let run = Folder::with(&[("m.mzn", &model)]).run(FERZ, "solve m.mzn");
        assert_eq!(run.status, 2);
        assert!(run.err.contains("from node 1 to node 7, but there is no node 7"), "{}", run.err);
    }
}
