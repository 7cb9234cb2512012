//! The numbers that steer a search. They change its speed, and never its answer.
//!
//! Work is counted in the units of a [`Budget`](crate::budget::Budget). Limits that keep arithmetic exact or
//! memory bounded are no tuning, and stand beside the code that needs them.

use std::ops::Range;

/// A search finds it in its budget, and a propagator in its context.
#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    pub engine: Engine,
    pub propagators: Propagators,
    pub search: Search,
    pub portfolio: Portfolio,
    pub min_conflicts: MinConflicts,
    pub tabu: Tabu,
    pub annealing: Annealing,
    pub shop: Shop,
    pub routes: Routes,
    pub packing: Packing,
    pub neighbourhoods: Neighbourhoods,
    pub bounds: Bounds,
    pub relaxation: Relaxation,
    pub dives: Dives,
    pub count: Count,
    pub explain: Explain,
}

/// Propagation, and the store of nogoods.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    /// A nogood that spans at most this many levels is kept for good.
    pub core_lbd: u32,
    /// A nogood that spans at most this many levels is kept while it is used.
    pub middle_lbd: u32,
    /// Such a nogood outlives its last use by this many reductions.
    pub middle_age: u32,
    /// The first reduction comes after this many nogoods.
    pub first_reduction: usize,
    /// Reductions grow further apart, up to this many nogoods.
    pub last_reduction: usize,
    /// The log holds this many changes, and a few for each variable. Only bounds that creep make more.
    pub max_changes: usize,
    /// A propagation is taken to creep after this many runs of propagators, and the runs of the next field.
    pub creep_runs: usize,
    /// Each propagator of the model allows this many more runs.
    pub creep_runs_per_propagator: usize,
}

/// Which propagator a constraint gets.
#[derive(Clone, Debug)]
pub(crate) struct Propagators {
    /// A sum of more terms than this follows each change, and does not read them all.
    pub long_sum: usize,
    /// A maximum of more candidates than this does the same.
    pub long_maximum: usize,
    /// A cardinality constraint on more open variables than this rests between its runs.
    pub long_cardinality: usize,
    /// While learning, a sum of more terms than this is split into partial sums.
    pub split_sum: usize,
    /// While learning, a table of up to this many cells becomes clauses.
    pub encoded_table: usize,
    /// One of three or more columns does so only if a value is in at most this many rows on average.
    pub encoded_supports: usize,
    /// An automaton on Booleans does so only if it has at most this many edges for each of them.
    pub encoded_edges: usize,
    /// While learning, a column of a table with more values than this has only its bounds pruned.
    pub exact_column: usize,
    /// On a resource of up to this many tasks, a demand of all or nothing becomes a presence.
    pub recast_tasks: usize,
}

/// Branching and restarts.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    /// The shortest run of free search that learns has this many conflicts.
    pub learning_run: u64,
    /// A start that has not led to a solution is given up after this many failures.
    pub start_failures: u64,
    /// An atom keeps this share of its score from one conflict to the next.
    pub atom_decay: f32,
    /// A variable keeps this share of its activity from one node to the next.
    pub activity_decay: f64,
    /// After this many decisions without a failure, free search compares only a window of variables.
    /// Otherwise a long easy descent would take quadratic time.
    pub easy_streak: u64,
    /// That window holds this many variables.
    pub easy_window: usize,
    /// In a large model the streak is shorter, so that it reads no more variables than this.
    pub streak_reads: u64,
    /// Until the first failure, a decision that changes more variables than this is followed by one on the middle of those.
    pub wave: usize,
    /// Free search halves a domain of more values than this, rather than trying them one by one.
    pub split_above: u64,
    /// A listing of a flattened model that states no search leaves the variables of more values than this until last.
    pub listed_last: u64,
    /// Under a named order, a step of at least this many variables may keep them in a heap.
    pub heap_vars: usize,
    /// It does so after this many light decisions in a row.
    pub heap_descent: usize,
    /// A decision is light if it changes fewer than one in this many of the variables.
    pub heap_ratio: usize,
    /// A listing or a count gives its scouts a turn after this much work without a solution.
    pub stall: u64,
    /// The scouts keep this many solutions, and one more for each that it has found.
    pub census: usize,
    /// A plain scout is ahead if it finds solutions this many times as fast as the model's own search, or
    /// this fraction as fast as lexicographic order. It then gets twice this many times the work, and else the inverse.
    pub scout_bias: f64,
}

/// How work is shared among the workers.
#[derive(Clone, Debug)]
pub(crate) struct Portfolio {
    /// The head start of the first worker, and the shortest round, take this much work.
    pub round: u64,
    /// The packed kernel opens with at most this much work.
    pub packed: u64,
    /// Rounds grow up to this much work.
    pub longest_round: u64,
    /// In a large model, a worker that leads may look for a first solution alone with this many times the work of posting it.
    pub lead: u64,
    /// A descent that needs no backtracking is left alone while it looks set to take less work than this.
    pub descent: u64,
    /// Each value that it may have to remove by itself allows this much more work.
    pub descent_per_value: u64,
    /// At most this many values count for that.
    pub descent_values: u64,
    /// The learner gets at most two to this power times the work of the plain search, and at least half the inverse.
    pub most_doublings: f64,
    /// In the model's own tree the learner gains its first doubling once it has had this much work, and one more each time that doubles.
    pub probation: u64,
    /// With this many variables, free search gives half of its work to a learner of long nogoods.
    pub large_model: f64,
    /// Nogoods that span more levels than this seldom add up to a proof.
    pub short_nogood: f64,
}

/// Min-conflicts search.
#[derive(Clone, Debug)]
pub(crate) struct MinConflicts {
    /// It suits a model of at least this many free variables, if that is loose.
    pub huge: usize,
    /// A model is loose if its variables have, on average, this many values for each constraint on them.
    pub loose: u128,
    /// It gets this many fresh starts when it is asked for, and otherwise one.
    pub attempts: u64,
    /// A step tries this many moves of one variable.
    pub candidates: usize,
    /// One step in this many takes its best move even if that is worse.
    pub noise: u32,
}

/// Tabu search on violations.
#[derive(Clone, Debug)]
pub(crate) struct Tabu {
    /// A step looks at this many variables.
    pub samples: usize,
    /// A solution is polished by at most this many passes over the terms of the objective.
    pub passes: usize,
    /// A compound move changes at most this many variables, and looks at as many as the next field for each.
    pub chain: usize,
    pub chain_samples: usize,
    /// It tries every value of a variable that has at most this many.
    pub few_values: u64,
    /// Where no other worker goes on, it gives up after this many steps without a solution, and more for
    /// each variable. So it does after as many solutions, since a wide objective may gain by one for ever.
    pub patience: u64,
    /// This much work counts as a step, where steps are dearer than that.
    pub dear_step: u64,
}

/// Simulated annealing on any objective.
#[derive(Clone, Debug)]
pub(crate) struct Annealing {
    /// It runs only if this share of so many random moves leads from a solution to one with another objective.
    pub mobility: f64,
    pub samples: usize,
    /// The steps of the first run, for each decision.
    pub first_run: u64,
    /// A run starts at this share of the mean change of those moves, and the logarithm of its temperature falls by the next field.
    pub heat: f64,
    pub cooling: f64,
    /// It gets a large share for its first run if that takes at most this much work. Each run without a gain leaves it this much of its merit.
    pub trial: u64,
    pub fading: f64,
    /// Where no other worker goes on, it gives up after this many runs without a gain.
    pub vain_runs: i32,
}

/// Tabu search on the orders of a shop.
#[derive(Clone, Debug)]
pub(crate) struct Shop {
    /// After this many steps for each task without a gain, it starts again from between two of its best schedules.
    pub patience: u64,
    /// It keeps this many of its best schedules.
    pub elite: usize,
    /// An order may not return for a number of steps in this range.
    pub tenure: Range<u64>,
    /// Where no other worker goes on, it gives up after this many runs without a better schedule.
    pub runs: u64,
}

/// Local search on a circuit.
#[derive(Clone, Debug)]
pub(crate) struct Routes {
    /// A stop knows this many of the nearest others.
    pub neighbours: usize,
    /// It is tried beside at least this many of them.
    pub places: usize,
    /// A string has at most this many stops, and a ruin removes about as many as the next field in all.
    pub string: usize,
    pub removed: usize,
    /// Each ruin follows this many tries to join two near stops.
    pub joins: u32,
    /// The first run of annealing has this many ruins for each stop.
    pub first_run: u64,
    /// A run starts at this temperature, as a share of the difference between two good arcs.
    pub heat: f64,
    /// It ends colder by `e` to this power.
    pub cooling: f64,
    /// Each penalty adapts so that this share of the steps is free of its excess.
    pub feasible: f64,
    /// Until there is a solution, it tries to salvage one in this many of the tours that fail their check.
    pub salvage: u64,
    /// With this many stops, it gets its full share of the work.
    pub many_stops: usize,
    /// Where no other worker goes on, it gives up after this many runs without a better tour.
    pub vain_runs: u32,
}

/// Local search on packings.
#[derive(Clone, Debug)]
pub(crate) struct Packing {
    /// A step empties at most this many bins, and takes as many items as the next field from those left over.
    pub bins: u32,
    pub leftovers: usize,
    /// The search for the items that fill a bin reads this many, and a few for each that is free.
    pub subset_reads: usize,
    /// A run on bins stalls after this many steps for each item without a gain.
    pub bin_patience: u64,
    /// One on rectangles stalls after this many for each pair of them.
    pub rectangle_patience: u64,
    /// An exchange of two rectangles may leave out more area, by up to this share of the first one's.
    pub tolerance: f64,
    /// It waits for another's solution once this many packings have been no better one.
    pub refusals: u64,
    /// Where no other worker goes on, it gives up after this many runs without a solution.
    pub runs: u64,
}

/// Large neighbourhood search.
#[derive(Clone, Debug)]
pub(crate) struct Neighbourhoods {
    /// A neighbourhood is searched for this many failures.
    pub failures: u64,
    /// That search restarts after this many.
    pub run: u64,
    /// A solution counts as this many failures.
    pub solution: u64,
    /// A neighbourhood may take this much work, besides some times that of entering it.
    pub work: u64,
    /// A way to choose neighbourhoods keeps this share of its gains and its work from one trial to the next.
    pub memory: f64,
    /// After this many trials without a gain, every other one takes an equal solution too.
    pub stall: u64,
    /// After a longer stall, one variant may take a solution that is worse by the gap divided by this.
    pub deviation: i64,
}

/// The workers that raise the bound, and their linear rows.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    /// It may take this many failures to show that a core can do without one of its terms.
    pub trim_failures: u64,
    /// Trimming one core may take this much work.
    pub trim_work: u64,
    /// At most this many tests spell out all cardinality constraints together, for local search.
    pub max_tests: usize,
}

/// The linear relaxation.
#[derive(Clone, Debug)]
pub(crate) struct Relaxation {
    /// A linear program of more entries than this would take too long to be of use.
    pub max_entries: usize,
    /// The simplex pauses after this much work.
    pub step_work: usize,
    /// A node gets no more work than this, and the root no more than the next.
    pub node_work: usize,
    pub root_work: usize,
    /// The first run of its search has this many failures.
    pub first_run: u64,
    /// A branch is tried until each side has been seen this often.
    pub reliable: f64,
    /// Each side gets this many pivots, and all trials at a node this much work.
    pub trial_pivots: usize,
    pub trial_work: usize,
    /// The choice ends after this many candidates that are no better.
    pub lookahead: usize,
    /// This many broken rows enter the simplex at once, or as many as it has.
    pub new_rows: usize,
    /// A row leaves it after this many solves without a use, and a cut is forgotten after so many more.
    pub row_age: u32,
    pub cut_age: u32,
    /// There are at most this many rounds of cuts, and in a dive the next.
    pub rounds: usize,
    pub dive_rounds: usize,
    /// They go on while so many of them gain this share.
    pub round_window: usize,
    pub round_gain: f64,
    /// A round adds at most this many cuts, no two of which have a greater cosine than the next.
    pub round_cuts: usize,
    pub parallel: f64,
    /// Its probing may take this much work, and each kind of cut the next.
    pub probe_work: u64,
    pub cut_work: usize,
}

/// Dives and neighbourhoods around the relaxation's solution.
#[derive(Clone, Debug)]
pub(crate) struct Dives {
    /// At first, the odds that a value is not held.
    pub odds: f64,
    /// One trial in this many, and the first, pays no heed to the best solution.
    pub unguided: u64,
    /// A trial may take this much work, and so many times that of setting it up.
    pub work: u64,
    pub setups: u64,
}

/// Counting.
#[derive(Clone, Debug)]
pub(crate) struct Count {
    /// Each thread gets this many parts, so that the last one to finish leaves the others little to wait for.
    pub parts_per_thread: usize,
    /// The general kernel gets this much work, a few milliseconds of it, before a method is chosen.
    pub trial: u64,
    /// Up to this many solutions are sooner visited than a method is chosen for a large model.
    pub few_wanted: u128,
}

/// Clashes, repairs and hints.
#[derive(Clone, Debug)]
pub(crate) struct Explain {
    /// Leaving out many clues at once can make a search far harder, so it is given up after this many failures.
    pub patience: u64,
    /// With more clues and rules than this, a clash cannot afford a search for each, nor any order of assumptions.
    pub many: usize,
    /// The first turn at a hard question takes this much work.
    pub turn: u64,
    /// `repair` looks for a solution of all rules with this much work, before it lets any go.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `repair` has one"))]
    pub head_start: u64,
    /// Hitting sets serve up to this many clues or rules.
    pub hitting_positions: usize,
    /// They get a round for each of those, and this many more.
    pub hitting_rounds: usize,
    /// A hint looks first for values that take this few failures to prove.
    pub hint_efforts: [u64; 3],
    /// A step is the one with the shortest reason among this many.
    pub hint_candidates: usize,
    /// Supposing values may take this much work for one step, which is then left to a search.
    pub supposing_work: u64,
    /// Shortening the reason of a hint may take this much work.
    pub trim_work: u64,
    /// A small search may take this much work: for the values of one rule, or for the rivals of one solution.
    pub support_work: u64,
    /// Where a puzzle is chosen among draws, there are at most this many.
    pub draws: usize,
    /// No further one is begun once they have taken this many nodes of search.
    pub draw_nodes: u64,
    /// After this many draws in a row that give nothing new, the puzzles are enumerated.
    pub repeats: usize,
    /// The walk to a solution that its clues fix counts up to this many rivals.
    pub walk_rivals: u64,
    /// On average it takes a move that multiplies them by two to this power.
    pub walk_temperature: f64,
    /// It starts again after this many moves for each variable without a gain.
    pub walk_patience: usize,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        engine: Engine {
            core_lbd: 2,
            middle_lbd: 6,
            middle_age: 3,
            first_reduction: 2000,
            last_reduction: 30_000,
            max_changes: 1 << 22,
            creep_runs: 4096,
            creep_runs_per_propagator: 8,
        },
        propagators: Propagators {
            long_sum: 512,
            long_maximum: 256,
            long_cardinality: 256,
            split_sum: 128,
            encoded_table: 1 << 13,
            encoded_supports: 8,
            encoded_edges: 8,
            exact_column: 64,
            recast_tasks: 64,
        },
        search: Search {
            learning_run: 100,
            start_failures: 100,
            atom_decay: 0.95,
            activity_decay: 0.999,
            easy_streak: 256,
            easy_window: 64,
            streak_reads: 1 << 20,
            wave: 256,
            split_above: 1 << 12,
            listed_last: 256,
            heap_vars: 1024,
            heap_descent: 8,
            heap_ratio: 64,
            stall: 1 << 21,
            census: 256,
            scout_bias: 4.0,
        },
        portfolio: Portfolio {
            round: 1 << 23,
            packed: 1 << 26,
            longest_round: 1 << 26,
            lead: 16,
            descent: 1 << 31,
            descent_per_value: 256,
            descent_values: 1 << 27,
            most_doublings: 4.0,
            probation: 1 << 27,
            large_model: 4096.0,
            short_nogood: 18.0,
        },
        min_conflicts: MinConflicts {
            huge: 128,
            loose: 32,
            attempts: 20,
            candidates: 32,
            noise: 16,
        },
        tabu: Tabu {
            samples: 8,
            passes: 4,
            chain: 6,
            chain_samples: 12,
            few_values: 6,
            patience: 2_000_000,
            dear_step: 1 << 14,
        },
        annealing: Annealing {
            mobility: 0.02,
            samples: 400,
            first_run: 50,
            heat: 0.4,
            cooling: 2.5,
            trial: 1 << 28,
            fading: 0.8,
            vain_runs: 4,
        },
        shop: Shop { patience: 10, elite: 8, tenure: 6..12, runs: 1024 },
        routes: Routes {
            neighbours: 48,
            places: 12,
            string: 10,
            removed: 10,
            joins: 4,
            first_run: 32,
            heat: 0.6,
            cooling: 2.8,
            feasible: 0.5,
            salvage: 4,
            many_stops: 160,
            vain_runs: 6,
        },
        packing: Packing {
            bins: 8,
            leftovers: 3,
            subset_reads: 512,
            bin_patience: 256,
            rectangle_patience: 32,
            tolerance: 0.03,
            refusals: 16,
            runs: 64,
        },
        neighbourhoods: Neighbourhoods {
            failures: 50,
            run: 25,
            solution: 5,
            work: 1 << 24,
            memory: 0.9,
            stall: 8,
            deviation: 32,
        },
        bounds: Bounds { trim_failures: 30, trim_work: 1 << 24, max_tests: 1 << 22 },
        relaxation: Relaxation {
            max_entries: 1 << 21,
            step_work: 1 << 21,
            node_work: 1 << 26,
            root_work: 1 << 31,
            first_run: 100,
            reliable: 2.0,
            trial_pivots: 24,
            trial_work: 1 << 23,
            lookahead: 8,
            new_rows: 256,
            row_age: 10,
            cut_age: 200,
            rounds: 100,
            dive_rounds: 2,
            round_window: 3,
            round_gain: 0.03,
            round_cuts: 100,
            parallel: 0.9,
            probe_work: 1 << 22,
            cut_work: 1 << 24,
        },
        dives: Dives { odds: 0.125, unguided: 4, work: 1 << 23, setups: 16 },
        count: Count { parts_per_thread: 192, trial: 1 << 20, few_wanted: 1 << 16 },
        explain: Explain {
            patience: 200,
            many: 256,
            turn: 1 << 25,
            head_start: 1 << 28,
            hitting_positions: 400,
            hitting_rounds: 128,
            hint_efforts: [1, 16, 256],
            hint_candidates: 12,
            supposing_work: 1 << 30,
            trim_work: 1 << 27,
            support_work: 1 << 22,
            draws: 300,
            draw_nodes: 150_000,
            repeats: 32,
            walk_rivals: 64,
            walk_temperature: 0.4,
            walk_patience: 64,
        },
    };

    /// For the tests that ask for it: small models then take the paths that otherwise only large ones do.
    #[cfg(test)]
    pub const SMALL: Self = {
        let mut small = Self::DEFAULT;
        small.engine.first_reduction = 16;
        small.engine.max_changes = 1 << 12;
        small.engine.creep_runs = 8;
        small.engine.creep_runs_per_propagator = 0;
        small.propagators.long_sum = 6;
        small.propagators.long_maximum = 3;
        small.propagators.split_sum = 4;
        small.propagators.encoded_table = 8;
        small.propagators.encoded_edges = 2;
        small.propagators.exact_column = 3;
        small.search.learning_run = 2;
        small.search.heap_vars = 4;
        small.search.heap_descent = 1;
        small.search.heap_ratio = 0;
        small.search.stall = 1 << 8;
        small.search.census = 2;
        small.portfolio.round = 1 << 12;
        small.portfolio.packed = 1 << 12;
        small.portfolio.longest_round = 1 << 15;
        small.portfolio.descent = 1 << 20;
        small.tabu.patience = 2000;
        small.shop.runs = 16;
        small.routes.first_run = 8;
        small.routes.vain_runs = 3;
        small.relaxation.max_entries = 1 << 15;
        small.relaxation.step_work = 1 << 14;
        small.relaxation.first_run = 4;
        small.relaxation.row_age = 1;
        small.explain.many = 2;
        small.dives.work = 1 << 16;
        small.bounds.max_tests = 1 << 12;
        small
    };
}

impl Default for &Tuning {
    fn default() -> Self {
        &Tuning::DEFAULT
    }
}
