//! A sparse vector that is filled again and again.

use std::ops::Deref;

use super::{Entry, TINY};

/// It reads as its entries. Those that are as small as noise are left out, without a branch to mispredict.
#[derive(Default)]
pub(super) struct Packed {
    room: Vec<Entry>,
    len: usize,
}

impl Packed {
    /// Empties it, with room for so many entries.
    pub fn start(&mut self, most: usize) {
        self.room.resize(self.room.len().max(most + 1), (0, 0.0));
        self.len = 0;
    }

    #[inline]
    pub fn add(&mut self, entries: impl Iterator<Item = Entry>) {
        let (room, mut len) = (&mut self.room[..], self.len);
        for entry in entries {
            room[len] = entry;
            len += usize::from(entry.1.abs() > TINY);
        }
        self.len = len;
    }

    /// Takes the entries of a dense vector in place of its own.
    pub fn gather(&mut self, vector: &[f64]) {
        self.start(vector.len());
        self.add(vector.iter().enumerate().map(|(at, &value)| (at as u32, value)));
    }
}

impl Deref for Packed {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.room[..self.len]
    }
}
