//! A variable for each vertex, and an all-different for each clique of a cover of the edges.

use std::collections::{HashMap, HashSet};

use ferz::puzzle::Given;
use ferz::{
    Branching, Consistency, Entry, IntVar, Model, VarOrder, all_different, clause, maximum,
};

use super::graph::Graph;

/// How many vertices past the clique must take new colours in order. More would fight the search.
const ORDERED: usize = 12;

pub(super) struct Coloring {
    pub(super) model: Model,
    pub(super) colors: Vec<IntVar>,
    /// The vertices that take new colours in order: the clique, and then some more.
    ordered: Vec<IntVar>,
    clique: usize,
    /// The vertices that take only the clique's colours.
    loose: Vec<IntVar>,
}

impl Coloring {
    /// Every proper colouring from 1 to `most`.
    pub(super) fn every(graph: &Graph, most: i64) -> Self {
        let (mut coloring, _) = Self::proper(graph, &graph.peel(&[]), most);
        let Self { model, colors, .. } = &mut coloring;
        if most > 1 {
            model.symmetry(colors, move |at, color| (at, color % most + 1));
            model.symmetry(colors, |at, color| (at, if color <= 2 { 3 - color } else { color }));
        }
        coloring
    }

    /// Some of the colourings within `limit`, or with none given, some with the fewest colours.
    pub(super) fn any(graph: &Graph, limit: Option<i64>) -> Self {
        // Coloured in the reverse of this order, a vertex meets only so many coloured neighbours.
        let order = graph.peel(&[]);
        let enough = order.iter().map(|&(_, degree)| degree as i64 + 1).max();
        let most = enough.unwrap_or(1).min(limit.unwrap_or(i64::MAX));
        let (mut coloring, clique) = Self::proper(graph, &order, most);
        let (model, colors) = (&mut coloring.model, &coloring.colors);
        let least = clique.len() as i64;
        for (&vertex, color) in clique.iter().zip(1..) {
            model.post(colors[vertex].eq(color));
        }

        // By the same argument, the loose vertices can wait, and need only the clique's colours.
        let peeled = graph.peel(&clique);
        let loose = peeled.iter().take_while(|step| step.1 < clique.len()).count();
        let order: Vec<_> = peeled.iter().rev().map(|step| step.0).collect();
        let (core, loose) = order.split_at(order.len() - loose);
        let vars = |vertices: &[usize]| vertices.iter().map(|&at| colors[at]).collect::<Vec<_>>();
        for color in vars(loose) {
            model.post(color.le(least));
        }

        // The other colours are interchangeable, so they may as well appear in order.
        let mut highest = model.constant(least);
        let closest = vars(&graph.closest(&clique, core, ORDERED));
        for &color in &closest {
            let before = std::mem::replace(&mut highest, model.int_var(least..=most));
            model.post(color.le(before + 1));
            model.post(maximum([before, color], highest));
        }
        let core = vars(core);
        if limit.is_none() {
            let used = model.int_var(least..=most);
            model.post(maximum(core.iter().chain([&highest]), used));
            // No colour is skipped, so the highest is also their number.
            for color in least + 1..most {
                let takers = core.iter().map(|var| var.eq(color));
                model.post(clause(takers.chain([used.lt(color)])));
            }
            model.minimize(used);
        }
        model.branch(Branching::new(core));
        model.branch(Branching::new(vars(loose)).var_order(VarOrder::Input));
        Self {
            ordered: [vars(&clique), closest].concat(),
            clique: clique.len(),
            loose: vars(loose),
            ..coloring
        }
    }

    /// The same colouring with its colours numbered as the model numbers them.
    /// The loose vertices are left blank, unless all of them fit.
    pub(super) fn rename(&self, given: Vec<Given>) -> Vec<Given> {
        let ranks: HashMap<_, _> = self.ordered.iter().copied().zip(0..).collect();
        let rank =
            |vertex: &Given| ranks.get(&self.colors[vertex.cell]).copied().unwrap_or(usize::MAX);
        let is_loose: HashSet<_> = self.loose.iter().collect();
        let (mut loose, mut core): (Vec<_>, Vec<_>) =
            given.into_iter().partition(|vertex| is_loose.contains(&self.colors[vertex.cell]));
        core.sort_by_key(rank);
        let mut names = HashMap::new();
        for given in core.iter().filter(|vertex| rank(vertex) < self.clique) {
            names.entry(given.value).or_insert(rank(given) as i64 + 1);
        }
        let taken: HashSet<i64> = names.values().copied().collect();
        let mut unused = (1..).filter(|name| !taken.contains(name));
        for given in core.iter_mut().chain(&mut loose) {
            given.value = *names.entry(given.value).or_insert_with(|| unused.next().unwrap_or(0));
        }
        if loose.iter().all(|vertex| vertex.value <= self.clique as i64) {
            core.append(&mut loose);
        }
        core
    }

    /// The constraints of the edges, and the largest clique that was found.
    fn proper(graph: &Graph, peeled: &[(usize, usize)], most: i64) -> (Self, Vec<usize>) {
        let mut model = Model::new();
        let colors = model.int_vars(graph.len(), 1..=most);
        model.declare(Entry::list("colors", "vertex", &colors[..]));
        let cliques = graph.cliques(peeled.iter().rev().map(|step| step.0));
        let largest = cliques.iter().rev().max_by_key(|clique| clique.len());
        let largest = largest.cloned().unwrap_or_default();
        for clique in &cliques {
            // Matching pays only where a clique may need every colour.
            let strength = match clique.len() >= largest.len().max(4) {
                true => Consistency::Domain,
                false => Consistency::Value,
            };
            model.post(all_different(clique.iter().map(|&at| colors[at])).consistency(strength));
        }
        let (ordered, loose) = (Vec::new(), Vec::new());
        (Self { model, colors, ordered, clique: 0, loose }, largest)
    }
}
