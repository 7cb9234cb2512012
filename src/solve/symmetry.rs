//! Declared symmetries as permutations of numbered (variable, value) pairs.

use std::collections::{BTreeSet, HashSet};

use crate::engine::Domains;
use crate::error::Error;
use crate::model::Model;
use crate::packed::Table;

/// A variable's index and one of its raw values.
pub(crate) type Pair = (usize, i64);

/// The most pairs that symmetries may move, and the most images stored for a whole group.
const MAX_PAIRS: i64 = 1 << 16;
const MAX_IMAGES: usize = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// Every pair of the symmetric variables, in increasing order.
    pairs: Vec<Pair>,
    /// Each symmetric variable's index, and what to add to a value to get its pair's number.
    vars: Vec<(usize, i64)>,
    /// The generators, or after [`Self::close`] every element but the identity.
    elements: Vec<Vec<u32>>,
    /// For each pair, whether the root still allows it.
    is_allowed: Vec<bool>,
}

impl Group {
    pub fn generators(model: &Model) -> Result<Self, Error> {
        let too_large = || {
            Error::TooLarge(format!(
                "symmetries may move at most {MAX_PAIRS} (variable, value) pairs"
            ))
        };
        let mut is_moved = vec![false; model.vars().len()];
        for symmetry in &model.symmetries {
            symmetry.vars.iter().for_each(|var| is_moved[var.index()] = true);
        }
        let (mut pairs, mut vars) = (Vec::new(), Vec::new());
        for var in model.vars().filter(|var| is_moved[var.index()]) {
            let (min, max) = model.bounds(var);
            if pairs.len() as i64 + (max - min) >= MAX_PAIRS {
                return Err(too_large());
            }
            vars.push((var.index(), pairs.len() as i64 - min));
            pairs.extend((min..=max).map(|value| (var.index(), value)));
        }
        if pairs.len().saturating_mul(model.symmetries.len()) > MAX_IMAGES {
            return Err(too_large());
        }
        let is_allowed = pairs.iter().map(|&(index, value)| model.allows(index, value)).collect();
        let mut group = Self { pairs, vars, elements: Vec::new(), is_allowed };
        for symmetry in &model.symmetries {
            let mut element: Vec<u32> = (0..group.pairs.len() as u32).collect();
            for (position, &var) in symmetry.vars.iter().enumerate() {
                let (min, max) = model.bounds(var);
                for value in
                    (min..=max).filter(|&value| model.allows(var.index(), var.unapply(value)))
                {
                    let (to, image) = (symmetry.image)(position, value);
                    let to = symmetry.vars.get(to).filter(|_| image.unsigned_abs() <= 1 << 62);
                    let image = to.and_then(|to| group.number((to.index(), to.unapply(image))));
                    let from = group.number((var.index(), var.unapply(value)));
                    let (from, image) = from.zip(image).ok_or(Error::FalseSymmetry)?;
                    element[from] = image as u32;
                }
            }
            if element.iter().collect::<HashSet<_>>().len() < element.len() {
                return Err(Error::FalseSymmetry);
            }
            group.elements.push(element);
        }
        Ok(group)
    }

    fn number(&self, pair: Pair) -> Option<usize> {
        self.pairs.binary_search(&pair).ok()
    }

    /// Notes which pairs are left at the root, after the assumptions.
    pub fn confine(&mut self, model: &Model, root: &Domains) {
        let allowed =
            self.pairs.iter().map(|&(index, value)| root.contains(model.var(index), value));
        self.is_allowed = allowed.collect();
    }

    /// The elements that map the root's domains onto themselves, and so survive the assumptions.
    fn surviving(&self) -> impl Iterator<Item = &Vec<u32>> {
        let keeps = |element: &[u32]| {
            self.is_allowed.iter().zip(element).all(|(is, &to)| *is == self.is_allowed[to as usize])
        };
        self.elements.iter().filter(move |element| keeps(element))
    }

    pub fn all_survive(&self) -> bool {
        self.surviving().count() == self.elements.len()
    }

    /// Checks that the surviving elements map clashes to clashes.
    pub fn verify(&self, table: &Table) -> Result<(), Error> {
        let keeps = |element: &Vec<u32>| {
            table.is_invariant(|index, value| self.apply(element, (index, value)))
        };
        let holds = self.surviving().all(keeps);
        if holds { Ok(()) } else { Err(Error::FalseSymmetry) }
    }

    /// Replaces the generators with all that they generate.
    pub fn close(&mut self) -> Result<(), Error> {
        let mut all: Vec<Vec<u32>> = vec![(0..self.pairs.len() as u32).collect()];
        let mut known: HashSet<Vec<u32>> = all.iter().cloned().collect();
        let mut done = 0;
        while let Some(element) = all.get(done).cloned() {
            for generator in &self.elements {
                let product: Vec<u32> = element.iter().map(|&at| generator[at as usize]).collect();
                if known.insert(product.clone()) {
                    all.push(product);
                }
            }
            if all.len() * self.pairs.len() > MAX_IMAGES {
                let most = MAX_IMAGES / self.pairs.len();
                return Err(Error::TooLarge(format!(
                    "the symmetries generate a group of more than {most} elements"
                )));
            }
            done += 1;
        }
        self.elements = all.split_off(1);
        Ok(())
    }

    /// The orbits of the allowed pairs under the surviving elements.
    pub fn orbits(&self) -> Vec<Vec<Pair>> {
        let elements: Vec<_> = self.surviving().collect();
        let mut is_open = self.is_allowed.clone();
        let mut orbits = Vec::new();
        for first in 0..self.pairs.len() {
            let mut orbit = Vec::new();
            let mut reached = vec![first];
            while let Some(at) = reached.pop() {
                if std::mem::take(&mut is_open[at]) {
                    orbit.push(self.pairs[at]);
                    reached.extend(elements.iter().map(|element| element[at] as usize));
                }
            }
            orbit.sort_unstable();
            if !orbit.is_empty() {
                orbits.push(orbit);
            }
        }
        orbits
    }

    /// How the identity and the surviving elements permute some sets of pairs, for those that do.
    pub fn acting_on(&self, mut sets: Vec<Vec<Pair>>) -> BTreeSet<Vec<usize>> {
        sets.iter_mut().for_each(|set| set.sort_unstable());
        let permutation = |element: &Vec<u32>| {
            let image = |set: &Vec<Pair>| {
                let mut image: Vec<Pair> =
                    set.iter().map(|&pair| self.apply(element, pair)).collect();
                image.sort_unstable();
                sets.iter().position(|other| *other == image)
            };
            sets.iter().map(image).collect::<Option<_>>()
        };
        self.surviving().filter_map(permutation).chain([(0..sets.len()).collect()]).collect()
    }

    fn apply(&self, element: &[u32], pair: Pair) -> Pair {
        self.number(pair).map_or(pair, |at| self.pairs[element[at] as usize])
    }

    /// The numbers of the pairs that an element maps a solution's pairs to.
    fn image<'a>(
        &'a self,
        element: &'a [u32],
        values: &'a [i64],
    ) -> impl Iterator<Item = usize> + 'a {
        self.vars.iter().map(|&(index, shift)| element[(values[index] + shift) as usize] as usize)
    }

    /// The image of a solution under each element. A variable that gets no value is out of range.
    pub fn images<'a>(&'a self, values: &'a [i64]) -> impl Iterator<Item = Vec<i64>> + 'a {
        self.elements.iter().map(move |element| {
            let mut image = values.to_vec();
            self.vars.iter().for_each(|&(index, _)| image[index] = i64::MAX);
            self.image(element, values).for_each(|at| image[self.pairs[at].0] = self.pairs[at].1);
            image
        })
    }

    /// Whether a solution is lexicographically least among its images that the root allows and
    /// that hold the pair `anchor`, if there is one. `scratch` saves an allocation.
    pub fn is_least(&self, values: &[i64], anchor: Option<Pair>, scratch: &mut Vec<i64>) -> bool {
        let anchor = anchor.and_then(|pair| self.number(pair));
        scratch.clear();
        scratch.extend_from_slice(values);
        self.elements.iter().all(|element| {
            let image = || self.image(element, values);
            if anchor.is_some_and(|anchor| image().all(|at| at != anchor)) {
                return true;
            }
            image().for_each(|at| scratch[self.pairs[at].0] = self.pairs[at].1);
            **scratch >= *values || image().any(|at| !self.is_allowed[at])
        })
    }
}
