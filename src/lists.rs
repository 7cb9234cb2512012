//! Many short lists in one array.

use std::collections::VecDeque;

#[derive(Clone)]
pub(crate) struct Lists<T = u32> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// `count` lists, from items that each name their list. Each list is in the reverse of their order.
    pub fn grouped(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        entries.clone().for_each(|(at, _)| starts[at] += 1);
        (1..=count).for_each(|at| starts[at] += starts[at - 1]);
        let mut items = vec![T::default(); starts[count] as usize];
        entries.for_each(|(at, item)| {
            starts[at] -= 1;
            items[starts[at] as usize] = item;
        });
        Self { starts, items }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Keeps the first lists.
    pub fn truncate(&mut self, len: usize) {
        self.starts.truncate(len + 1);
        self.items.truncate(self.starts[self.len()] as usize);
    }

    /// The number of items in all lists.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    #[inline]
    pub fn get(&self, at: u32) -> &[T] {
        &self.items[self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len() as u32).map(|at| self.get(at))
    }
}

impl Lists {
    /// For each number below `count`, the positions of the lists that hold it, in order.
    pub fn transposed(&self, count: usize) -> Self {
        let entries = |at| self.get(at).iter().map(move |&item| (item as usize, at));
        Self::grouped(count, (0..self.len() as u32).rev().flat_map(entries))
    }
}

/// One queue, and then another. The shorter is moved, so any fold takes about linear time.
pub(crate) fn concatenated<T>(mut first: VecDeque<T>, mut second: VecDeque<T>) -> VecDeque<T> {
    if first.len() >= second.len() {
        first.append(&mut second);
        return first;
    }
    while let Some(item) = first.pop_back() {
        second.push_front(item);
    }
    second
}
