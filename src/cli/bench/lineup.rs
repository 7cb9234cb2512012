//! The settings to compare: the lists of the [axes](AXES), crossed.

use std::collections::HashSet;

use super::args::Bench;
use super::axes::{AXES, DEFAULT, FREE};
use super::suite::{Suite, cross};
use crate::{Kernel, Options};

/// The variable orders that are compared if no list is given.
const USUAL: [&str; 7] = [DEFAULT, FREE, "input", "dom", "dom-deg", "dom-wdeg", "activity"];

/// One cell of the cross.
pub(super) struct Setting {
    pub(super) label: String,
    /// The choice on each axis.
    pub(super) names: Vec<String>,
    pub(super) options: Options,
    pub(super) is_free: bool,
    /// Why it cannot run, where the solver would run it as something else.
    pub(super) objection: Option<String>,
}

pub(super) fn settings(bench: &Bench, suite: &Suite) -> Vec<Setting> {
    let mut lists = bench.lists.0.clone();
    if lists.iter().all(Vec::is_empty) {
        // Where no model states a search, the default is free search.
        let mut models = suite.instances().map(|instance| instance.model());
        let states_search = models.any(|it| !it.branchings.is_empty() || it.restarts.is_some());
        let usual = USUAL.iter().filter(|&&name| name != FREE || states_search);
        lists[0] = usual.map(|&name| name.into()).collect();
    }
    for (axis, list) in AXES.iter().zip(&mut lists).filter(|(_, list)| list.is_empty()) {
        list.push(axis.unset.into());
    }
    for name in lists[0].iter_mut().filter(|name| bench.free_search && *name == DEFAULT) {
        *name = FREE.into();
    }
    for list in &mut lists {
        let mut seen = HashSet::new();
        list.retain(|name| seen.insert(name.clone()));
    }
    cross(&lists).into_iter().map(|names| Setting::new(bench, names)).collect()
}

impl Setting {
    fn new(bench: &Bench, names: Vec<String>) -> Self {
        let is_free = bench.free_search || names[0] == FREE;
        let mut options = Options::new()
            .free_search(is_free)
            .symmetry(!bench.no_symmetry)
            .time_limit(bench.time_limit);
        let mut label = String::new();
        for ((axis, name), list) in AXES.iter().zip(&names).zip(&bench.lists.0) {
            options = (axis.set)(options, name);
            if label.is_empty() || !list.is_empty() {
                label.extend([axis.prefix, name]);
            }
        }
        let special = [Kernel::Packed, Kernel::Local].map(Kernel::name);
        let objection = (names.iter().find(|name| is_free && special.contains(&name.as_str())))
            .map(|kernel| format!("the {kernel} kernel has a search of its own"));
        Self { label, names, options, is_free, objection }
    }
}
