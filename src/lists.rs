//! Many short lists in one array.

#[derive(Clone)]
pub(crate) struct Lists<T = u32> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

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
