//! Local search on the order in which rectangles are packed. It exchanges two, and keeps that unless more area is left out.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::skyline::{Shape, Skyline};
use super::{Packer, Step};
use crate::budget::Budget;
use crate::constraints::Task;
use crate::constraints::body::Diffn;
use crate::engine::{Domains, Literal};
use crate::solve::workers::completion::Completion;

/// A rectangle of variable sizes is tried at this many widths, each with its least height.
const MAX_SHAPES: usize = 4;

pub(super) struct Rectangles {
    /// Two for each.
    sides: Vec<Task>,
    /// In the order of preference. They are transposed while the packing grows along the first axis.
    shapes: Vec<Shape>,
    is_transposed: bool,
    skyline: Skyline,
    /// The area that the order leaves out, the least so far in this run, and the steps since that.
    loss: f64,
    least_loss: f64,
    stall: u64,
    random: Xoshiro256PlusPlus,
}

impl Rectangles {
    pub fn suit(diffn: &Diffn) -> bool {
        diffn.axes == 2 && diffn.count > 2
    }

    pub fn new(diffn: &Diffn, random: Xoshiro256PlusPlus) -> Self {
        Self {
            sides: diffn.sides.clone(),
            shapes: Vec::new(),
            is_transposed: false,
            skyline: Skyline::default(),
            loss: f64::INFINITY,
            least_loss: f64::INFINITY,
            stall: 0,
            random,
        }
    }

    /// The shapes that the domains allow. Propagation places a rectangle without an area.
    fn read_shapes(&self, completion: &mut Completion, budget: &mut Budget) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for (rectangle, sides) in self.sides.chunks(2).enumerate() {
            let (width, height) = (sides[0].duration, sides[1].duration);
            for size in Vec::from_iter(completion.domains().values(width).take(MAX_SHAPES)) {
                let read = |domains: &Domains| Shape {
                    rectangle,
                    size: [size, domains.min(height)],
                    least: [0, 1].map(|axis| domains.min(sides[axis].start)),
                    most: [0, 1].map(|axis| domains.max(sides[axis].start)),
                };
                shapes.extend(completion.peek(width.eq(size), read, budget));
            }
        }
        shapes.retain(|shape| shape.size.iter().all(|&size| size > 0));
        shapes
    }

    /// The literals that put each rectangle where the last packing has it.
    fn plan(&self) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (shape, position) in &self.skyline.placed {
            for (axis, &start) in position.iter().enumerate() {
                let side =
                    self.sides[2 * shape.rectangle + (axis ^ usize::from(self.is_transposed))];
                literals.extend([side.start.eq(start), side.duration.eq(shape.size[axis])]);
            }
        }
        literals
    }
}

impl Packer for Rectangles {
    /// The order is the last run's. A fresh one packs along the other axis, and is by size, measured in another way each time.
    fn start(&mut self, completion: &mut Completion, is_fresh: bool, budget: &mut Budget) {
        let mut shapes = self.read_shapes(completion, budget);
        budget.pay(shapes.len(), 256);
        let mut ranks = vec![usize::MAX; self.sides.len() / 2];
        if self.shapes.is_empty() {
            // A strip is best filled along its length.
            let extent = |axis: usize| shapes.iter().map(|it| it.most[axis] - it.least[axis]).max();
            self.is_transposed = extent(0) > extent(1);
        } else if is_fresh {
            self.is_transposed = !self.is_transposed;
        } else {
            self.shapes
                .iter()
                .enumerate()
                .rev()
                .for_each(|(rank, shape)| ranks[shape.rectangle] = rank);
        }
        if self.is_transposed {
            shapes.iter_mut().for_each(|shape| *shape = shape.transposed());
        }
        let share: f64 = self.random.random();
        let size =
            |shape: &Shape| share * shape.size[0] as f64 + (1.0 - share) * shape.size[1] as f64;
        shapes.sort_by(|a, b| {
            ranks[a.rectangle].cmp(&ranks[b.rectangle]).then(size(b).total_cmp(&size(a)))
        });
        (self.shapes, self.loss, self.least_loss) = (shapes, f64::INFINITY, f64::INFINITY);
    }

    /// The first step of a run packs the order as it is.
    fn step(&mut self, budget: &mut Budget) -> Step {
        let (count, tuning) = (self.shapes.len(), &budget.tuning().packing);
        let mut draw = || self.random.random_range(0..count as u32) as usize;
        let exchange = (count > 0 && self.loss.is_finite()).then(|| (draw(), draw()));
        if let Some((a, b)) = exchange {
            self.shapes.swap(a, b);
        }
        self.skyline.pack(&self.shapes, budget);
        let loss: f64 = self.skyline.left_out.iter().map(Shape::area).sum();
        match exchange {
            Some((a, b))
                if loss
                    > self.loss
                        + tuning.tolerance
                            * self.shapes[a].area()
                            * self.random.random::<f64>() =>
            {
                self.shapes.swap(a, b);
            }
            _ => self.loss = loss,
        }
        self.stall = if loss < self.least_loss { 0 } else { self.stall + 1 };
        self.least_loss = self.least_loss.min(loss);
        if self.skyline.left_out.is_empty() {
            Step::Packed(vec![self.plan()])
        } else if self.stall > tuning.rectangle_patience * (count as u64).pow(2) {
            Step::Stalled
        } else {
            Step::Going
        }
    }
}
