//! A graph as a file lists it, within the limits.

use ferz::puzzle::InputError;

pub(super) const MAX_VERTICES: usize = 100_000;
pub(super) const MAX_EDGES: usize = 5_000_000;

pub(crate) struct Draft {
    /// Its first line.
    pub(crate) line: usize,
    pub(crate) neighbours: Vec<Vec<usize>>,
    /// The line of each self-loop.
    pub(crate) loops: Vec<usize>,
    /// How many edges the file lists, with repeats and self-loops.
    pub(super) listed: usize,
}

impl Draft {
    pub(super) fn new(line: usize, vertices: usize) -> Result<Self, InputError> {
        if vertices > MAX_VERTICES {
            return Err(over(line, MAX_VERTICES, "vertices"));
        }
        Ok(Self { line, neighbours: vec![Vec::new(); vertices], loops: Vec::new(), listed: 0 })
    }

    pub(super) fn join(&mut self, line: usize, from: usize, to: usize) -> Result<(), InputError> {
        self.listed += 1;
        if self.listed > MAX_EDGES {
            return Err(over(line, MAX_EDGES, "edges"));
        }
        if from == to {
            self.loops.push(line);
        } else {
            self.neighbours[from].push(to);
            self.neighbours[to].push(from);
        }
        Ok(())
    }
}

pub(super) fn over(line: usize, most: usize, what: &str) -> InputError {
    InputError::at(line, format!("this is over the limit of {most} {what}"))
}
