//! The workers that look for one solution or the best, and the table that says when each runs.
//!
//! To add one, give it a file, and append its name and its row below. It is either a [`Work`], which
//! runs in rounds, or an [`Open`] function, which runs once before them. [`contract`] says what each must do.
//! Workers share [`decisions`], [`cooling`] and [`completion`], and otherwise know nothing of each other.

mod completion;
pub(super) mod contract;
mod cooling;
mod cores;
mod decisions;
mod dispatch;
mod dives;
mod evaluation;
mod min_conflicts;
mod neighbourhoods;
mod packed;
mod packing;
mod relaxed;
mod routes;
mod shop;
mod tabu;
mod tree;

#[cfg(doc)]
use contract::Work;
use contract::{Build, Open, Situation, boxed};

pub(crate) use contract::Opened;
pub(crate) use packed::Rest;
pub(super) use packing::packs;

use crate::budget::Stats;
use crate::named::named_enum;

// They run in this order: those that open, then the search that starts the rounds, and then its helpers.
named_enum! {
    /// A method of the portfolio, which looks for one solution or the best.
    pub enum Worker {
        /// Tests a huge assignment that the assumptions give whole.
        Evaluation = "evaluation",
        /// Min-conflicts search, for one solution of a huge, loose model.
        MinConflicts = "min-conflicts",
        /// Backtracking with propagation, and branch and bound.
        Plain = "plain",
        /// The same with a nogood from each failure.
        Learning = "learning",
        /// Tabu search on violations.
        Tabu = "tabu",
        /// Tabu search on the orders of tasks, where a model is only precedences and machines.
        Shop = "shop",
        /// Large neighbourhood search: adaptive, and the model's own.
        Neighbourhoods = "neighbourhoods",
        /// Branch and cut: the search that learns, with a linear relaxation at each node.
        Relaxation = "relaxation",
        /// Raises the bound of a sum by unsatisfiable cores.
        Cores = "cores",
        /// Raises the bound by asking for a solution a little above it.
        Prober = "prober",
        /// Dives and neighbourhoods around the relaxation's solution.
        Dives = "dives",
        /// Local search on a circuit, with the costs, loads and times that follow its arcs.
        Routes = "routes",
        /// A first schedule, in which each task in turn starts as early as its resources allow.
        Dispatch = "dispatch",
        /// Local search on a packing of rectangles, or of items in bins.
        Packing = "packing",
        /// Simulated annealing on the objective, where decisions can change one or two at a time.
        Annealing = "annealing",
        /// A short search by the packed kernel, for one solution of a model of small permutations.
        Packed = "packed",
    }
}

pub(super) struct Row {
    /// Whether it runs when the options name no workers.
    pub is_default: fn(&Situation) -> bool,
    /// What it needs that the situation lacks, if anything.
    pub objection: fn(&Situation) -> Option<&'static str>,
    pub stage: Stage,
}

pub(super) enum Stage {
    /// It works alone on the stated model, before any engine is built.
    Opening(Open),
    /// It works beside the others, in rounds.
    Rounds(Role),
}

#[derive(Clone, Copy)]
pub(super) struct Role {
    pub build: Build,
    /// The variants of it that run. `build` is told which one to make.
    pub variants: fn(&Situation) -> &'static [u64],
    pub share: Share,
    /// Whether it can prove that there is no solution, or no better one.
    pub is_complete: bool,
    pub needs: Needs,
    /// Whether it learns on the model as it is, and so can use all nogoods of another that does.
    pub shares_nogoods: bool,
    /// Whether it has the first turn in a large model, since it finds a solution far sooner than propagation does.
    pub leads: bool,
    /// Whether the general tabu search has nothing to add where it suits.
    pub replaces_tabu: bool,
}

/// What a worker waits for from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Nothing,
    Solution,
    /// The solution of the relaxation.
    Estimates,
}

/// How much of each round a worker gets.
#[derive(Clone, Copy)]
pub(super) enum Share {
    /// The plain and the learning search have a share of 1 between them.
    Plain,
    Learning,
    /// These two get more, the more of the gap the relaxation closes.
    Relaxation,
    Dives,
    /// It falls from the peak to the floor while the worker does not advance. At 1, it gets as
    /// much as those two together, so a cheap guess has a peak of about 0.2 and a main method 1 or 2.
    /// One that `follows_learning` gets less where learning does not pay.
    Adaptive {
        floor: f64,
        peak: f64,
        follows_learning: bool,
    },
}

impl Role {
    /// One variant, which neither proves, waits nor shares nogoods.
    fn new(build: Build, share: Share) -> Self {
        let variants = |_: &Situation| &[0][..];
        Self {
            build,
            variants,
            share,
            is_complete: false,
            needs: Needs::Nothing,
            shares_nogoods: false,
            leads: false,
            replaces_tabu: false,
        }
    }
}

impl Worker {
    pub(super) fn row(self) -> Row {
        match self {
            Self::Evaluation => Row {
                is_default: |request| request.is_kernel_auto,
                objection: Situation::objection_to_opening,
                stage: Stage::Opening(evaluation::open),
            },
            Self::MinConflicts => Row {
                is_default: |request| {
                    request.is_local || request.is_kernel_auto && !request.expects_backtracking
                },
                objection: Situation::objection_to_opening,
                stage: Stage::Opening(min_conflicts::open),
            },
            Self::Packed => Row {
                is_default: |request| {
                    let is_plain = !request.expects_backtracking && !request.has_start;
                    request.is_kernel_auto && request.has_helpers && is_plain
                },
                objection: |request| {
                    let own = request.is_traced.then_some("it shows no trace");
                    own.or(request.objection_to_opening())
                },
                stage: Stage::Opening(packed::open),
            },
            Self::Plain => Row {
                is_default: |request| !request.is_local,
                objection: |request| request.must_learn.then_some("learning is on"),
                stage: Stage::Rounds(Role {
                    is_complete: true,
                    ..Role::new(|_, round, budget| boxed(tree::plain(round, budget)), Share::Plain)
                }),
            },
            Self::Learning => Row {
                is_default: |request| request.has_helpers || request.must_learn,
                objection: Situation::objection_to_learning,
                stage: Stage::Rounds(Role {
                    is_complete: true,
                    shares_nogoods: true,
                    ..Role::new(
                        |_, round, budget| boxed(tree::learning(round, budget)),
                        Share::Learning,
                    )
                }),
            },
            Self::Tabu => Row {
                is_default: |request| request.has_local_search,
                objection: |request| {
                    request.is_textbook.then_some("a textbook's search runs alone")
                },
                stage: Stage::Rounds(Role::new(
                    |_, round, budget| boxed(tabu::Tabu::new(round, budget)),
                    Share::Adaptive { floor: 0.02, peak: 1.0, follows_learning: false },
                )),
            },
            Self::Annealing => Row {
                is_default: |request| {
                    let has_specialist =
                        request.has_tasks || request.has_circuit || request.has_packing;
                    request.wants_specialists() && !has_specialist
                },
                objection: Situation::objection_to_improving,
                stage: Stage::Rounds(Role {
                    needs: Needs::Solution,
                    ..Role::new(
                        |_, round, budget| boxed(tabu::Annealing::new(round, budget)),
                        Share::Adaptive { floor: 0.02, peak: 1.0, follows_learning: false },
                    )
                }),
            },
            Self::Shop => Row {
                is_default: Situation::wants_specialists,
                objection: Situation::objection_to_tasks,
                stage: Stage::Rounds(Role {
                    variants: Situation::twins_if_optimising,
                    leads: true,
                    replaces_tabu: true,
                    ..Role::new(
                        |variant, round, budget| boxed(shop::Shop::new(variant, round, budget)),
                        Share::Adaptive { floor: 0.05, peak: 2.0, follows_learning: false },
                    )
                }),
            },
            Self::Dispatch => Row {
                is_default: |request| request.has_local_search && !request.has_start,
                objection: Situation::objection_to_tasks,
                stage: Stage::Rounds(Role {
                    leads: true,
                    ..Role::new(
                        |_, round, budget| boxed(dispatch::Dispatch::new(round, budget)),
                        Share::Adaptive { floor: 0.05, peak: 0.2, follows_learning: false },
                    )
                }),
            },
            Self::Packing => Row {
                is_default: Situation::wants_specialists,
                objection: |request| {
                    request.objection_to_helpers().or((!request.has_packing)
                        .then_some("the model has no `bin_packing`, and no `diffn` of rectangles"))
                },
                stage: Stage::Rounds(Role {
                    variants: Situation::twins_if_optimising,
                    leads: true,
                    ..Role::new(
                        |variant, round, budget| {
                            boxed(packing::Packing::new(variant, round, budget))
                        },
                        Share::Adaptive { floor: 0.1, peak: 2.0, follows_learning: false },
                    )
                }),
            },
            Self::Routes => Row {
                is_default: Situation::wants_specialists,
                objection: |request| {
                    request
                        .objection_to_helpers()
                        .or((!request.has_circuit).then_some("the model has no circuit"))
                },
                stage: Stage::Rounds(Role {
                    variants: Situation::twins_if_optimising,
                    leads: true,
                    replaces_tabu: true,
                    ..Role::new(
                        |variant, round, budget| boxed(routes::Routes::new(variant, round, budget)),
                        Share::Adaptive { floor: 0.1, peak: 4.0, follows_learning: false },
                    )
                }),
            },
            Self::Neighbourhoods => Row {
                is_default: |request| {
                    request.has_helpers && (request.is_free || request.has_neighbourhood)
                },
                objection: Situation::objection_to_improving,
                stage: Stage::Rounds(Role {
                    variants: neighbourhoods::variants,
                    needs: Needs::Solution,
                    ..Role::new(
                        |variant, round, budget| {
                            boxed(neighbourhoods::Neighbourhoods::new(variant, round, budget))
                        },
                        Share::Adaptive { floor: 0.05, peak: 2.0, follows_learning: true },
                    )
                }),
            },
            Self::Relaxation => Row {
                is_default: |request| request.has_helpers,
                objection: Situation::objection_to_helpers,
                stage: Stage::Rounds(Role {
                    shares_nogoods: true,
                    ..Role::new(
                        |_, round, budget| boxed(relaxed::Relaxed::new(round, budget)),
                        Share::Relaxation,
                    )
                }),
            },
            Self::Dives => Row {
                is_default: |request| request.has_helpers && request.is_free,
                objection: Situation::objection_to_helpers,
                stage: Stage::Rounds(Role {
                    needs: Needs::Estimates,
                    ..Role::new(
                        |_, round, budget| boxed(Some(dives::Dives::new(round, budget))),
                        Share::Dives,
                    )
                }),
            },
            Self::Cores => Row {
                is_default: |request| request.has_helpers && request.is_free,
                objection: Situation::objection_to_improving,
                stage: Stage::Rounds(Role::new(
                    |_, round, budget| boxed(cores::Cores::new(round.config, budget)),
                    Share::Adaptive { floor: 0.015, peak: 0.3, follows_learning: true },
                )),
            },
            Self::Prober => Row {
                is_default: |request| request.has_helpers && request.is_free,
                objection: Situation::objection_to_improving,
                stage: Stage::Rounds(Role {
                    is_complete: true,
                    shares_nogoods: true,
                    ..Role::new(
                        |_, round, budget| boxed(tree::Prober::new(round.config, budget)),
                        Share::Adaptive { floor: 0.015, peak: 0.15, follows_learning: true },
                    )
                }),
            },
        }
    }
}

/// What one worker has found and spent. With one thread, it repeats exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkerStats {
    /// Whose figures they are.
    pub worker: Worker,
    /// The solutions that were the best when it reported them.
    pub solutions: u64,
    /// How often it raised the bound, or showed that there is no solution, or no better one.
    pub bounds: u64,
    /// Its counted work, in units of about a nanosecond.
    pub work: u64,
}

impl Stats {
    /// What each worker of the portfolio has found and spent, for those that have run.
    pub fn workers(&self) -> Vec<WorkerStats> {
        let stats = |&worker: &Worker| {
            let effort = self.efforts[worker as usize];
            let (solutions, bounds, work) = (effort.solutions, effort.bounds, effort.work);
            (effort.turns > 0).then_some(WorkerStats { worker, solutions, bounds, work })
        };
        Worker::ALL.iter().filter_map(stats).collect()
    }
}

const _: () = assert!(Worker::ALL.len() <= crate::budget::MAX_WORKERS, "raise MAX_WORKERS");
