//! What each name of a file stands for.
//!
//! Nearly all names of a large file are numbered, as `X_INTRODUCED_123_` is. Those are found by their number,
//! which takes a fraction of the time and the memory of hashing them.

use rustc_hash::FxHashMap;

use super::value::Value;

/// At most this many families are kept by number. Each lookup tries them in turn.
const MAX_FAMILIES: usize = 8;

/// The names that differ only in their last number.
struct Family<'a> {
    prefix: &'a str,
    suffix: &'a str,
    /// By number, one more than the position of its value, or 0.
    positions: Vec<u32>,
}

pub(super) struct Names<'a> {
    families: Vec<Family<'a>>,
    values: Vec<Value>,
    others: FxHashMap<&'a str, Value>,
    /// Larger numbers are hashed, so that the families take no more memory than the file does.
    max_number: usize,
}

impl<'a> Names<'a> {
    /// For a file of this many bytes.
    pub fn new(length: usize) -> Self {
        let max_number = length / (size_of::<u32>() * MAX_FAMILIES);
        Self { families: Vec::new(), values: Vec::new(), others: FxHashMap::default(), max_number }
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Value> {
        if let Some((prefix, number, suffix)) = self.split(name)
            && let Some(family) = self.families.iter().find(|family| family.is(prefix, suffix))
        {
            let position = family.positions.get(number)?.checked_sub(1)?;
            return Some(self.values[position as usize]);
        }
        self.others.get(name).copied()
    }

    /// Returns false if the name is taken.
    pub fn insert(&mut self, name: &'a str, value: Value) -> bool {
        let Some((prefix, number, suffix)) = self.split(name) else {
            return self.others.insert(name, value).is_none();
        };
        let at = self.families.iter().take_while(|family| !family.is(prefix, suffix)).count();
        if at == MAX_FAMILIES {
            return self.others.insert(name, value).is_none();
        } else if at == self.families.len() {
            self.families.push(Family { prefix, suffix, positions: Vec::new() });
        }
        let positions = &mut self.families[at].positions;
        positions.resize(positions.len().max(number + 1), 0);
        self.values.push(value);
        std::mem::replace(&mut positions[number], self.values.len() as u32) == 0
    }

    /// What comes before a name's last number, that number, and any underscore after it.
    #[inline]
    fn split<'n>(&self, name: &'n str) -> Option<(&'n str, usize, &'n str)> {
        let stem = name.strip_suffix('_').unwrap_or(name);
        let length = stem.bytes().rev().take_while(u8::is_ascii_digit).count();
        let (prefix, digits) = stem.split_at(stem.len() - length);
        // With a leading zero, two names would share a number.
        let is_plain = digits.len() == 1 || !digits.starts_with('0');
        let number = digits.parse().ok().filter(|&number| is_plain && number <= self.max_number)?;
        Some((prefix, number, &name[stem.len()..]))
    }
}

impl Family<'_> {
    #[inline]
    fn is(&self, prefix: &str, suffix: &str) -> bool {
        self.suffix.len() == suffix.len() && self.prefix == prefix
    }
}

#[cfg(test)]
mod tests {
    use super::{Names, Value};

    #[test]
    fn names_that_look_alike_stay_apart() {
        let mut all: Vec<String> = [
            "x",
            "x_",
            "x0",
            "x00",
            "x01",
            "x1",
            "x1_",
            "x1__",
            "x10",
            "x999",
            "x99999999999999999999",
        ]
        .map(String::from)
        .into();
        all.extend((0..20).map(|family| format!("y{family}_3")));
        let mut names = Names::new(1000);
        for (name, number) in all.iter().zip(0..) {
            assert!(names.get(name).is_none() && names.insert(name, Value::Int(number)), "{name}");
        }
        for (name, number) in all.iter().zip(0..) {
            assert_eq!(names.get(name).and_then(Value::constant), Some(number), "{name}");
        }
        assert!(all.iter().all(|name| !names.insert(name, Value::Int(0))));
    }
}
