//! A model of many small variables, some of which permute their values, as an exact cover.
//!
//! An *option* is a variable with a value. An *item* is a set of options of which a solution takes exactly one: those of a
//! variable, or those that give one value of a permutation. A node has a lane for each item, and a bit in it for each option left.
//! Each option has a row of all the bits that it rules out, so taking it is one AND.

mod descent;
mod plane;
mod rules;

use std::sync::Arc;

pub(crate) use descent::Descent;

use self::plane::{LANES, Plane};
use self::rules::Rules;
use super::clashes::{Candidates, Pair};
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::lists::Lists;
use crate::model::Model;

const MAX_VARS: usize = 1 << 12;
const MAX_STATEMENTS: usize = 1 << 14;
/// The most values that compiling may pass to `holds`.
const MAX_WORK: usize = 1 << 21;
/// The most bytes in all rows. Up to the second, a cover serves every question about its model, and is kept.
const MAX_BYTES: usize = 1 << 25;
const KEPT_BYTES: usize = 1 << 20;

const TOO_LOOSE: &str = "too few of them are in one";

/// For each group of `LANES` items: a plane of those whose option is yet to be taken, and then one for each bit of a lane.
pub(super) type Node = Vec<Plane>;

/// A plane of a node, and a lane of that.
#[derive(Clone, Copy, Default)]
struct Bit {
    plane: u16,
    lane: u8,
}

impl Bit {
    #[inline]
    fn put(self, node: &mut [Plane], is_set: bool) {
        let word = &mut node[usize::from(self.plane)].0[usize::from(self.lane / 64)];
        *word = *word & !(1 << (self.lane % 64)) | u64::from(is_set) << (self.lane % 64);
    }
}

pub(crate) struct Cover {
    /// In increasing order.
    options: Vec<Pair>,
    /// The options of each item. The unfixed variables come first, and are so many.
    items: Lists,
    places: usize,
    /// By option, its bit in each of its items.
    bits: Lists<Bit>,
    /// The planes of a group.
    height: usize,
    /// A node's worth for each option.
    rows: Vec<Plane>,
    /// `None` if the fixed variables break a constraint.
    root: Option<Node>,
    /// A value of every variable, and by its index, where its options start.
    values: Vec<i64>,
    starts: Vec<usize>,
}

impl Cover {
    /// Compiles `model` within `root`, or says why it does not fit.
    pub fn within(model: &Model, root: &Domains) -> Result<Arc<Self>, String> {
        check_shape(model)?;
        match Self::whole(model) {
            Some(whole) => Ok(whole),
            None => {
                Self::compile(model, &Candidates::within(model, root)?, MAX_BYTES).map(Arc::new)
            }
        }
    }

    /// The same without an engine: for at least the values that some literals leave.
    pub fn assuming(model: &Model, literals: &[Literal]) -> Option<Arc<Self>> {
        check_shape(model).ok()?;
        Self::whole(model).or_else(|| Self::declared(model, literals, MAX_BYTES))
    }

    /// The cover of the declared domains, if it is small. It serves any question, so a file of puzzles compiles it once.
    fn whole(model: &Model) -> Option<Arc<Self>> {
        model.remembered(|| Self::declared(model, &[], KEPT_BYTES))
    }

    /// Compiles the declared domains, less what the model's own literals and some others rule out.
    fn declared(model: &Model, literals: &[Literal], room: usize) -> Option<Arc<Self>> {
        let stated = model.statements.iter().filter_map(|statement| statement.as_literal());
        let mut setup = model.setup();
        model.post_domains(&mut setup).ok()?;
        stated
            .chain(literals.iter().copied())
            .try_for_each(|literal| setup.enforce(literal))
            .ok()?;
        Self::compile(model, &Candidates::within(model, &setup).ok()?, room).ok().map(Arc::new)
    }

    fn compile(model: &Model, candidates: &Candidates, room: usize) -> Result<Self, String> {
        candidates.check_fit(model, MAX_WORK)?;
        let rules = Rules::find(model, candidates).ok_or(TOO_LOOSE)?;
        let height = 1 + rules.items.iter().map(<[_]>::len).max().unwrap_or(0).max(1);
        let planes = rules.items.len().div_ceil(LANES).max(1) * height;
        if rules.options.len() * planes * size_of::<Plane>() > room {
            return Err(format!("its rows would take more than {room} bytes"));
        }
        let bit = |item: usize, plane: usize| Bit {
            plane: (item / LANES * height + plane) as u16,
            lane: (item % LANES) as u8,
        };
        let entries = (0..rules.items.len()).flat_map(|item| {
            let own = rules.items.get(item as u32).iter().zip(1..);
            own.map(move |(&option, plane)| (option as usize, bit(item, plane)))
        });
        let bits = Lists::grouped(rules.options.len(), entries);
        let mut root = vec![Plane::default(); planes];
        bits.iter().flatten().for_each(|bit| bit.put(&mut root, true));
        for item in 0..planes / height * LANES {
            // A spare lane has a bit that nothing removes, and is taken.
            bit(item, usize::from(item >= rules.items.len())).put(&mut root, true);
        }
        let start = |index| rules.options.partition_point(|option| option.0 < index);
        Ok(Self {
            rows: rules.rows(&bits, height, planes),
            starts: (0..=model.vars().len()).map(start).collect(),
            root: rules.is_satisfiable.then_some(root),
            values: candidates.least(),
            options: rules.options,
            items: rules.items,
            places: candidates.unfixed().count(),
            bits,
            height,
        })
    }

    /// The node in which some literals hold, unless that has plainly no solution. It writes the `values` that they give.
    #[inline(always)]
    fn node_assuming(&self, literals: &[Literal], values: &mut [i64]) -> Option<Node> {
        let mut node = self.root.clone()?;
        for literal in literals {
            let (index, keep) =
                (literal.var.index(), |raw| literal.accepts(literal.var.apply(raw)));
            let mut options = self.starts[index]..self.starts[index + 1];
            match options.find(|&option| literal.op == Op::Eq && keep(self.options[option].1)) {
                Some(option) => self.take(option, &mut node, values),
                None => self.retain(&mut node, index, keep)?,
            }
        }
        Some(node)
    }

    pub(super) fn node_within(&self, domains: &Domains) -> Option<Node> {
        let mut node = self.root.clone()?;
        for index in 0..self.values.len() {
            let var = IntVar::new(0, index);
            self.retain(&mut node, index, |raw| domains.contains(var, raw))?;
        }
        Some(node)
    }

    /// Removes values of a variable. `None` if it has no options, and loses its one value.
    fn retain(&self, node: &mut [Plane], index: usize, keep: impl Fn(i64) -> bool) -> Option<()> {
        let options = self.starts[index]..self.starts[index + 1];
        let is_fixed = options.is_empty();
        if is_fixed && !keep(self.values[index]) {
            return None;
        }
        for option in options.filter(|&option| !keep(self.options[option].1)) {
            self.bits.get(option as u32).iter().for_each(|bit| bit.put(node, false));
        }
        Some(())
    }

    /// The unfixed variables. Each one's place is the number of its item.
    pub(super) fn places(&self) -> usize {
        self.places
    }

    /// Takes the lowest value of the variable at a place out of `rest`, and gives the node in which it has that.
    pub(super) fn split_off(&self, rest: &mut Node, place: usize) -> Option<Node> {
        let lane = Some(self.lane(rest, place)).filter(|&lane| lane != 0)?;
        let (index, value) = self.options[self.option(place, lane)];
        let mut part = rest.clone();
        self.retain(&mut part, index, |raw| raw == value)?;
        self.retain(rest, index, |raw| raw != value)?;
        Some(part)
    }

    /// The bits of an item's lane.
    #[inline(always)]
    pub(super) fn lane(&self, node: &[Plane], item: usize) -> u32 {
        let planes = &node[item / LANES * self.height..][1..self.height];
        let mut lane = 0;
        for plane in planes.iter().rev() {
            lane = lane << 1 | (plane.0[item / 64 % 4] >> (item % 64)) as u32 & 1;
        }
        lane
    }

    /// The option that is the lowest of some bits of an item's lane.
    #[inline(always)]
    fn option(&self, item: usize, lane: u32) -> usize {
        self.items.get(item as u32)[lane.trailing_zeros() as usize] as usize
    }

    /// Takes an option, and writes it among the `values` of all variables.
    #[inline(always)]
    fn take(&self, option: usize, node: &mut [Plane], values: &mut [i64]) {
        let row = &self.rows[option * node.len()..][..node.len()];
        for at in 0..node.len() {
            node[at] = node[at] & !row[at];
        }
        let (index, value) = self.options[option];
        values[index] = value;
    }
}

/// A quick look, which rules out most models.
fn check_shape(model: &Model) -> Result<(), String> {
    if model.vars().len() > MAX_VARS || model.statements.len() > MAX_STATEMENTS {
        Err(format!("it has more than {MAX_VARS} variables, or {MAX_STATEMENTS} constraints"))
    } else if !model.statements.iter().any(|statement| statement.as_all_different().is_some()) {
        Err(TOO_LOOSE.into())
    } else {
        Ok(())
    }
}
