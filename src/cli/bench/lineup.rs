//! The settings to compare: the lists crossed, less what the solver cannot honour.

use std::collections::HashSet;

use super::args::{Bench, DEFAULT, FREE};
use super::instances::Case;
use crate::cli::ending::Ending;
use crate::cli::watch::Watch;
use crate::problems::problem::Verb;
use crate::{Error, Kernel, Model, Options, Solver};

/// The variable orders that are compared if no list is given.
const USUAL: [&str; 7] = [DEFAULT, FREE, "input", "dom", "dom-deg", "dom-wdeg", "activity"];

/// One cell of the cross.
pub(super) struct Setting {
    pub(super) label: String,
    /// The variable order, value order, restarts, all-different strength and kernel.
    pub(super) names: [String; 5],
    pub(super) options: Options,
    pub(super) is_free: bool,
    /// Whether it asks for a kernel that serves only some models, with a search of its own.
    is_special: bool,
}

/// The settings that can run on every case, and why each of the others cannot.
pub(super) fn settings(
    bench: &Bench,
    cases: &[Case],
    watch: &Watch,
) -> Result<(Vec<Setting>, Vec<String>), Ending> {
    let (mut kept, mut skipped) = (Vec::new(), Vec::new());
    for names in cross(bench, cases) {
        let setting = Setting::new(bench, names);
        match setting.objection(bench, cases, watch) {
            None => kept.push(setting),
            Some(why) => skipped.push(format!("`{}`{why}", setting.label)),
        }
    }
    match skipped.first().filter(|_| kept.is_empty()) {
        Some(why) => Err(Ending::Failed(format!("cannot run {why}"))),
        None => Ok((kept, skipped)),
    }
}

fn lists(bench: &Bench) -> [&[String]; 5] {
    [&bench.var_order, &bench.value_order, &bench.restarts, &bench.all_different, &bench.kernel]
}

fn cross(bench: &Bench, cases: &[Case]) -> Vec<[String; 5]> {
    let own = if bench.free_search { FREE } else { DEFAULT };
    let unset = [own, DEFAULT, DEFAULT, DEFAULT, Kernel::Auto.name()].map(String::from);
    let mut lists = lists(bench).map(<[_]>::to_vec);
    if lists.iter().all(Vec::is_empty) {
        // Where no model states a search, the default is free search.
        let states_search = cases.iter().any(|case| {
            !case.instance.model().branchings.is_empty() || case.instance.model().restarts.is_some()
        });
        let usual = USUAL.iter().filter(|&&name| name != FREE || states_search);
        lists[0] = usual.map(|&name| name.into()).collect();
    }
    for name in lists[0].iter_mut().filter(|name| *name == DEFAULT) {
        *name = own.into();
    }
    let mut cells = vec![unset];
    for (axis, mut list) in lists.into_iter().enumerate() {
        let mut seen = HashSet::new();
        list.retain(|name| seen.insert(name.clone()));
        if !list.is_empty() {
            let pairs = cells.iter().flat_map(|cell| list.iter().map(move |name| (cell, name)));
            let crossed = pairs.map(|(cell, name)| {
                let mut cell = cell.clone();
                cell[axis].clone_from(name);
                cell
            });
            cells = crossed.collect();
        }
    }
    cells
}

impl Setting {
    fn new(bench: &Bench, names: [String; 5]) -> Self {
        let [var_order, value_order, restarts, all_different, kernel] = &names;
        let is_free = bench.free_search || var_order == FREE;
        let kernel = kernel.parse().unwrap_or(Kernel::Auto);
        let mut options = Options::new()
            .kernel(kernel)
            .free_search(is_free)
            .symmetry(!bench.no_symmetry)
            .time_limit(bench.time_limit);
        // The only names that get past the arguments' parser and do not parse here set nothing.
        if let Ok(order) = var_order.parse() {
            options = options.var_order(order);
        }
        if let Ok(order) = value_order.parse() {
            options = options.value_order(order);
        }
        if let Ok(restarts) = restarts.parse() {
            options = options.restarts(restarts);
        }
        if let Ok(strength) = all_different.parse() {
            options = options.all_different(strength);
        }
        let prefixes = ["", "/", " restarts=", " all-different=", " kernel="];
        let mut label = var_order.clone();
        for axis in (1..names.len()).filter(|&axis| !lists(bench)[axis].is_empty()) {
            label.extend([prefixes[axis], &names[axis]]);
        }
        Self {
            label,
            names,
            options,
            is_free,
            is_special: !matches!(kernel, Kernel::Auto | Kernel::General),
        }
    }

    /// Asks the solver, with a search that ends at its first failure.
    fn objection(&self, bench: &Bench, cases: &[Case], watch: &Watch) -> Option<String> {
        let refusal = |solver: Solver<'_>| {
            let solver = solver.options(watch.limit(self.options.clone()).failure_limit(1));
            let error = match bench.task {
                Verb::Count => solver.count().err(),
                _ => solver.solve().err(),
            };
            error.filter(|error| matches!(error, Error::Unsupported(_)))
        };
        if self.is_special && self.is_free {
            let kernel = &self.names[4];
            return Some(format!(": the {kernel} kernel has a search of its own"));
        }
        let mut any = Model::new();
        any.bool_var();
        if let Some(why) = refusal(Solver::new(&any)) {
            return Some(format!(": {why}"));
        }
        // The general kernel serves any model.
        let mut doubtful = cases.iter().filter(|_| self.is_special);
        doubtful.find_map(|Case { label, instance, .. }| {
            let why = refusal(Solver::new(instance.model()).assume(instance.assumptions()))?;
            Some(format!(" on {label}: {why}"))
        })
    }
}
