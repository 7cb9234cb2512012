//! Graph colouring: the fewest colours, or the colourings with `--colors K`.

mod graph;
mod model;
mod read;

use ferz::Model;
use ferz::puzzle::{Given, InputError, Instance, Instances, Lines, Problem, Question, Verb};
use serde_json::json;

use model::Coloring;
use read::Draft;

pub(super) const PROBLEM: Problem = Problem::new(
    "coloring",
    "colour a graph with the fewest colours, or with --colors K, so that neighbours differ",
    instances,
)
.expects(|_| "a DIMACS .col file, a list of edges or an adjacency matrix")
.verbs(&[Verb::Solve, Verb::Count])
.option("colors", "use the colours 1 to K, in place of the fewest")
.why_not(|verb, colors| {
    let is_lacking = verb == Verb::Count && colors.is_none();
    is_lacking.then_some("say how many colours there are, with --colors K")
})
.examples(&["count coloring graph.col --colors 4"]);

fn instances(lines: Lines, question: Question) -> Instances {
    let warn = lines.warner();
    let graphs = read::graphs(lines, question.verb == Verb::Count);
    Box::new(graphs.map(move |item| {
        let Draft { line, neighbours, loops, .. } = item?;
        if let (Some(&first), count) = (loops.first(), loops.len()) {
            let why = format!("dropped {count} self-loop(s), which no colouring could satisfy");
            warn(InputError::at(first, why));
        }
        let graph = graph::Graph::new(neighbours);
        let coloring = match question.option.map(i64::from) {
            Some(most) if !question.seeks_one() => Coloring::every(&graph, most),
            limit => Coloring::any(&graph, limit),
        };
        let footprint = graph.neighbours.iter().map(|list| 256 + 64 * list.len()).sum();
        Ok((Some(line), Box::new(ColoringInstance { coloring, graph, footprint }) as _))
    }))
}

struct ColoringInstance {
    coloring: Coloring,
    graph: graph::Graph,
    footprint: usize,
}

impl Instance for ColoringInstance {
    fn model(&self) -> &Model {
        &self.coloring.model
    }

    fn identity(&self) -> String {
        json!(self.graph.neighbours).to_string()
    }

    /// No fewer colours will do, so each colouring uses them all.
    fn with_all_optima(&self, optimum: i64, _up_to_symmetry: bool) -> Option<Box<dyn Instance>> {
        let (coloring, graph) = (Coloring::every(&self.graph, optimum), self.graph.clone());
        Some(Box::new(Self { coloring, graph, footprint: self.footprint }))
    }

    fn adapt(&self, values: Vec<Given>) -> Vec<Given> {
        self.coloring.rename(values)
    }

    fn footprint(&self) -> usize {
        self.footprint
    }
}
