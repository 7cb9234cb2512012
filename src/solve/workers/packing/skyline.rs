//! Packing rectangles in a given order of preference, from the floor up.
//!
//! The outline of what is packed is a *skyline*. Its lowest ledge takes the first rectangle of those that fit it best,
//! against its higher wall. A ledge that takes none is raised to its lower neighbour (Burke; Leung and Zhang).

use crate::budget::Budget;

/// One way in which a rectangle may lie: its sizes, and its least and greatest position, each across and then up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub rectangle: usize,
    pub size: [i64; 2],
    pub least: [i64; 2],
    pub most: [i64; 2],
}

impl Shape {
    pub fn area(&self) -> f64 {
        self.size[0] as f64 * self.size[1] as f64
    }

    /// The same with the axes exchanged.
    pub fn transposed(&self) -> Self {
        let [size, least, most] = [self.size, self.least, self.most].map(|[x, y]| [y, x]);
        Self { size, least, most, ..*self }
    }
}

/// A level stretch of the skyline, from `left` to the next one's.
#[derive(Clone, Copy)]
struct Ledge {
    left: i64,
    level: i64,
}

const WALL: i64 = i64::MAX;
/// The score of a rectangle that fills a ledge, and is level with both of its neighbours.
const BEST_SCORE: u32 = 4;

#[derive(Default)]
pub(super) struct Skyline {
    /// The first and the last are walls.
    ledges: Vec<Ledge>,
    /// The shapes of the rectangles that the last packing has left out.
    pub left_out: Vec<Shape>,
    /// Its rectangles, each with its position.
    pub placed: Vec<(Shape, [i64; 2])>,
}

impl Skyline {
    pub fn pack(&mut self, shapes: &[Shape], budget: &mut Budget) {
        self.left_out.clear();
        self.left_out.extend(shapes);
        self.placed.clear();
        let [left, floor] =
            [0, 1].map(|axis| shapes.iter().map(|it| it.least[axis]).min().unwrap_or(0));
        let right = shapes.iter().map(|shape| shape.most[0] + shape.size[0]).max().unwrap_or(left);
        self.ledges.clear();
        self.ledges.extend(
            [(left, WALL), (left, floor), (right, WALL)].map(|(left, level)| Ledge { left, level }),
        );
        while !self.left_out.is_empty() && self.ledges.len() > 2 {
            let inner = 1..self.ledges.len() - 1;
            let at = inner.min_by_key(|&at| self.ledges[at].level).unwrap_or(1);
            if !budget.pay(10 + self.ledges.len() + self.left_out.len(), 3) {
                return;
            }
            match self.choose(at) {
                Some((shape, position)) => self.place(at, shape, position),
                None => {
                    self.ledges[at].level = self.ledges[at - 1].level.min(self.ledges[at + 1].level)
                }
            }
            let end = self.ledges.pop();
            self.ledges.dedup_by_key(|ledge| ledge.level);
            self.ledges.extend(end);
        }
    }

    /// The shape that suits a ledge best, and its position.
    fn choose(&self, at: usize) -> Option<(Shape, [i64; 2])> {
        let [before, Ledge { left, level }, after] = [at - 1, at, at + 1].map(|at| self.ledges[at]);
        let (high, low) = (before.level.max(after.level), before.level.min(after.level));
        let mut best: Option<(u32, &Shape, [i64; 2])> = None;
        for shape in &self.left_out {
            let Shape { size: [width, height], least, most, .. } = *shape;
            let (first, last) = (left.max(least[0]), most[0].min(after.left - width));
            if first > last || level > most[1] {
                continue;
            }
            let position = [if before.level == high { first } else { last }, level.max(least[1])];
            let top = position[1] + height;
            let is_flush = top == high || high == WALL && position[1] == most[1];
            let score = match width == after.left - left {
                true => 2 + u32::from(is_flush) + u32::from(top == low),
                false => u32::from(is_flush),
            };
            if best.is_none_or(|(most, ..)| score > most) {
                best = Some((score, shape, position));
                if score == BEST_SCORE {
                    break;
                }
            }
        }
        best.map(|(_, &shape, position)| (shape, position))
    }

    fn place(&mut self, at: usize, shape: Shape, [x, y]: [i64; 2]) {
        let (Ledge { left, level }, right) = (self.ledges[at], self.ledges[at + 1].left);
        self.ledges[at] = Ledge { left: x, level: y + shape.size[1] };
        if x + shape.size[0] < right {
            self.ledges.insert(at + 1, Ledge { left: x + shape.size[0], level });
        }
        if left < x {
            self.ledges.insert(at, Ledge { left, level });
        }
        self.left_out.retain(|other| other.rectangle != shape.rectangle);
        self.placed.push((shape, [x, y]));
    }
}
