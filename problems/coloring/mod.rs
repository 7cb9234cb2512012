//! Graph colouring: the fewest colours, or the colourings with `--colors K`.

mod graph;
mod model;
mod read;

use ferz::{IntVar, Model, Solution};
use serde_json::json;

use crate::problems::kit::input::{InputError, Lines};
use crate::problems::kit::problem::{
    Given, Instance, Instances, Printed, Problem, Question, Verb, write_row,
};
use model::Coloring;
use read::Draft;

pub(super) const PROBLEM: Problem = Problem {
    name: "coloring",
    summary: "colour a graph with the fewest colours, or with --colors K, so that neighbours differ",
    expects: |_| "a DIMACS .col file, a list of edges or an adjacency matrix",
    read: instances,
    takes_colors: true,
    ..Problem::DEFAULT
};

fn instances(lines: Lines, question: Question) -> Instances {
    let warn = lines.warn.clone();
    let graphs = read::graphs(lines, question.verb == Verb::Count);
    Box::new(graphs.map(move |item| {
        let Draft { line, neighbours, loops, .. } = item?;
        if let (Some(&first), count) = (loops.first(), loops.len()) {
            let why = format!("dropped {count} self-loop(s), which no colouring could satisfy");
            warn(InputError::at(first, why));
        }
        let graph = graph::Graph::new(neighbours);
        let coloring = match question.colors.map(i64::from) {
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

    fn objective(&self) -> Option<IntVar> {
        self.coloring.used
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

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        write_row(&solution.values(&self.coloring.colors), out);
        Ok(())
    }
}
