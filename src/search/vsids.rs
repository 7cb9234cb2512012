//! Branching on the atoms of recent conflicts (VSIDS).

use crate::engine::{Atom, Engine, Literal};

const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Vsids {
    /// By atom: its score, and its place in the heap.
    scores: Vec<(f32, u32)>,
    /// A binary max-heap of the atoms that some conflict has met.
    heap: Vec<u32>,
    /// Those that left the heap, each with the depth at which it did.
    taken: Vec<(u32, usize)>,
    /// What a conflict adds. It grows, which decays all earlier scores.
    step: f32,
    decay: f32,
}

impl Vsids {
    pub fn new(decay: f32) -> Self {
        Self { step: 1.0, decay, ..Self::default() }
    }

    /// Rewards the atoms of a conflict.
    pub fn bump(&mut self, atoms: &[Atom]) {
        for number in atoms.iter().map(|atom| atom.number()) {
            if number >= self.scores.len() {
                self.scores.resize(number + 1, (0.0, ABSENT));
            }
            let is_new = self.scores[number].0 == 0.0;
            self.scores[number].0 += self.step;
            match self.scores[number].1 {
                ABSENT if is_new => self.insert(number as u32),
                ABSENT => {}
                place => self.sift_up(place as usize, number as u32),
            }
        }
        self.step /= self.decay;
        if self.step > 1e30 {
            let scores = self.scores.iter_mut().filter(|score| score.0 > 0.0);
            scores.for_each(|score| score.0 = (score.0 / self.step).max(f32::MIN_POSITIVE));
            self.step = 1.0;
        }
    }

    /// The most active open atom that `suits`, as it last held.
    pub fn decide(
        &mut self,
        engine: &Engine,
        depth: usize,
        suits: impl Fn(usize) -> bool,
    ) -> Option<Literal> {
        loop {
            let best = *self.heap.first()?;
            let open = engine.open_phase(Atom::new(best as usize));
            if let Some(literal) = open.filter(|literal| suits(literal.var.index())) {
                return Some(literal);
            }
            self.scores[best as usize].1 = ABSENT;
            if depth > 0 {
                self.taken.push((best, depth));
            } else {
                // The root has decided it, and its number may go to a new atom.
                self.scores[best as usize].0 = 0.0;
            }
            let last = self.heap.pop()?;
            if last != best {
                self.sift_down(last);
            }
        }
    }

    /// Puts back the atoms that were taken below `depth`.
    pub fn backtrack(&mut self, depth: usize) {
        while let Some((number, _)) = self.taken.pop_if(|taken| taken.1 > depth) {
            self.insert(number);
        }
    }

    fn insert(&mut self, number: u32) {
        self.heap.push(number);
        self.sift_up(self.heap.len() - 1, number);
    }

    #[inline]
    fn score(&self, place: usize) -> f32 {
        self.scores[self.heap[place] as usize].0
    }

    #[inline]
    fn put(&mut self, place: usize, number: u32) {
        self.heap[place] = number;
        self.scores[number as usize].1 = place as u32;
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, number: u32) {
        while place > 0 && self.score((place - 1) / 2) < self.scores[number as usize].0 {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, number);
    }

    /// Puts an atom in the place of the top.
    fn sift_down(&mut self, number: u32) {
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = if self.score(right) > self.score(left) { right } else { left };
            if self.score(child) <= self.scores[number as usize].0 {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, number);
    }
}
