//! A sparse set, from which a member can be drawn at random.

/// Some of the numbers below a limit, with constant time to add or remove one.
#[derive(Default)]
pub(super) struct Set {
    pub members: Vec<u32>,
    /// For each number, its place plus one.
    places: Vec<u32>,
}

impl Set {
    pub fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; limit] }
    }

    #[inline]
    pub fn put(&mut self, number: u32, is_member: bool) {
        let place = self.places[number as usize];
        if is_member && place == 0 {
            self.members.push(number);
            self.places[number as usize] = self.members.len() as u32;
        } else if !is_member && place > 0 {
            self.members.swap_remove(place as usize - 1);
            if let Some(&moved) = self.members.get(place as usize - 1) {
                self.places[moved as usize] = place;
            }
            self.places[number as usize] = 0;
        }
    }
}
