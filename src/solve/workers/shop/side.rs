//! Longest paths in one direction, over edges that lie in one array.

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub node: u32,
    pub weight: i64,
}

/// The edges into each node, or out of it, and the longest paths over them.
pub(super) struct Side {
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
    /// For each node, its length without any edge, and with them.
    pub floors: Vec<i64>,
    pub lengths: Vec<i64>,
}

impl Side {
    pub fn new(lists: Vec<Vec<Edge>>, floors: Vec<i64>) -> Self {
        let ends = lists.iter().scan(0, |end, list| {
            *end += list.len() as u32;
            Some(*end)
        });
        Self {
            starts: [0].into_iter().chain(ends).collect(),
            edges: lists.concat(),
            lengths: floors.clone(),
            floors,
        }
    }

    #[inline]
    pub fn places(&self, node: u32) -> std::ops::Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    #[inline]
    pub fn via(&self, edge: &Edge) -> i64 {
        self.lengths[edge.node as usize] + edge.weight
    }

    #[inline]
    pub fn update(&mut self, node: u32) {
        let edges = self.edges[self.places(node)].iter();
        self.lengths[node as usize] =
            edges.fold(self.floors[node as usize], |most, edge| most.max(self.via(edge)));
    }

    /// The length of a task's node without the edge of its machine.
    #[inline]
    pub fn without(&self, node: u32, slot: u32) -> i64 {
        let others = self.places(node).filter(|&at| at != slot as usize);
        others.fold(self.floors[node as usize], |most, at| most.max(self.via(&self.edges[at])))
    }
}
