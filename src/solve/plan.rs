//! What runs for a request. Presolve, the workers, their searches and the kernel are all chosen here.

use std::sync::Arc;
use std::time::Instant;

use super::workers::contract::{Config, Situation};
use super::workers::{Needs, Role, Stage, Worker, packs};
use super::{Learning, Options, Solver};
use crate::budget::{Budget, Kernel};
use crate::constraints::Body;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Branching, RestartPolicy, Restarts, ValueOrder, VarOrder};
use crate::presolve::Presolved;
pub(crate) use crate::presolve::Question;
use crate::search::{Search, Strategy};

/// A request that has been checked and presolved. No engine is built yet.
pub(crate) struct Plan<'a, 's> {
    pub model: Arc<Presolved<'a>>,
    pub question: Question,
    pub options: &'s Options,
    pub assumptions: &'s [Literal],
    /// The values that the request asks to try first.
    start: &'s [Literal],
    /// The workers of the portfolio. There are none where one tree is searched: to count, to list, or by the packed kernel.
    pub workers: Vec<Worker>,
    pub began: Instant,
}

impl<'a, 's> Plan<'a, 's> {
    pub fn new(solver: &'s Solver<'a>, question: Question) -> Result<Self, Error> {
        let began = Instant::now();
        let Solver { model, options, assumptions, start, held } = solver;
        solver.validate()?;
        let enumerates =
            matches!(question, Question::List | Question::Count | Question::StoredCount);
        if enumerates && options.kernel == Kernel::Local {
            return Err(
                Kernel::Local.cannot_serve("it finds one solution, and cannot count or list")
            );
        } else if enumerates && !start.is_empty() {
            return Err(Error::Unsupported("counting and listing take no start".into()));
        } else if let (Kernel::Local, Some(why)) =
            (options.kernel, options.objection_to_other_kernels())
        {
            return Err(Kernel::Local.cannot_serve(why));
        }
        let (named, budget) = ([&assumptions[..], start], Budget::new(options.limits(began)));
        let model = Presolved::holding(model, held, question, &named, options.presolves(), budget)?;
        let mut plan = Self {
            model: Arc::new(model),
            question,
            options,
            assumptions,
            start,
            workers: Vec::new(),
            began,
        };
        if question == Question::Solve && options.kernel != Kernel::Packed {
            plan.workers = plan.choose_workers()?;
        } else if options.workers.is_some()
            && !plan.names(Worker::Plain)
            && !plan.names(Worker::Learning)
        {
            return Err(Error::Unsupported(
                "this request searches one tree, so its workers must include `plain` or `learning`"
                    .into(),
            ));
        }
        Ok(plan)
    }

    /// A fresh budget under the request's limits.
    pub fn budget(&self) -> Budget {
        Budget::new(self.options.limits(self.began))
    }

    /// The values of stated variables to try first: the request's, or else the model's.
    pub fn stated_start(&self) -> &[Literal] {
        if self.start.is_empty() { &self.model.stated.start } else { self.start }
    }

    /// Whether the options ask for a worker, by its name or by its kernel.
    pub fn names(&self, worker: Worker) -> bool {
        self.options.workers.as_ref().is_some_and(|named| named.contains(&worker))
            || worker == Worker::MinConflicts && self.options.kernel == Kernel::Local
    }

    /// The workers that the options name, or else those that suit, less those that the options exclude.
    fn choose_workers(&self) -> Result<Vec<Worker>, Error> {
        let (situation, options) = (self.situation(), self.options);
        let (mut workers, mut refusal) = (Vec::new(), None);
        for &worker in Worker::ALL.iter().filter(|worker| !options.without.contains(worker)) {
            let row = worker.row();
            let is_wanted = match &options.workers {
                Some(named) => named.contains(&worker),
                None => (row.is_default)(&situation),
            };
            match (row.objection)(&situation) {
                None if is_wanted => workers.push(worker),
                Some(why) if is_wanted && options.workers.is_some() => {
                    refusal.get_or_insert(format!(
                        "the worker `{worker}` cannot serve this request: {why}"
                    ));
                }
                _ => {}
            }
        }
        // Where plain search would have run alone, the one that learns stands in for it.
        let learner = Worker::Learning;
        let has_rounds =
            workers.iter().any(|worker| matches!(worker.row().stage, Stage::Rounds(_)));
        let may_stand_in = options.may_choose(learner) && !situation.is_local;
        if !has_rounds && may_stand_in && (learner.row().objection)(&situation).is_none() {
            workers.push(learner);
        }
        if !workers.contains(&Worker::Relaxation)
            && workers.extract_if(.., |&mut worker| worker == Worker::Dives).count() > 0
        {
            refusal.get_or_insert("the worker `dives` needs `relaxation` beside it".into());
        }
        let waits = |worker: &Worker| matches!(worker.row().stage, Stage::Rounds(role) if role.needs == Needs::Solution);
        match (workers.first(), refusal) {
            (None, Some(refusal)) => Err(Error::Unsupported(refusal)),
            (None, None) => {
                Err(Error::Unsupported("the options leave no worker for this request".into()))
            }
            (Some(worker), _) if workers.iter().all(waits) => Err(Error::Unsupported(format!(
                "the worker `{worker}` needs a first solution from another, such as `plain`"
            ))),
            _ => Ok(workers),
        }
    }

    fn situation(&self) -> Situation {
        let (options, model) = (self.options, &self.model);
        let is_described = options.describes_search();
        let is_stated = model
            .branchings
            .first()
            .is_some_and(|step| step.is_ordered() || step.value_order.is_some());
        let is_free = !is_described && (options.free_search || self.is_mixed() || !is_stated);
        let is_local = options.kernel == Kernel::Local;
        let is_resource = |body: &Body| matches!(body, Body::Disjunctive(_) | Body::Cumulative(_));
        Situation {
            optimises: model.objective.is_some(),
            has_tasks: model.statements.iter().any(|statement| is_resource(&statement.body)),
            has_circuit: model.statements.iter().any(|statement| statement.successors().is_some()),
            has_packing: model.statements.iter().any(|statement| packs(statement)),
            has_neighbourhood: model.neighbourhood.is_some(),
            has_start: !self.stated_start().is_empty(),
            has_helpers: !is_described && !is_local,
            is_free: is_free || options.workers.is_some(),
            is_local,
            // Each move would search a whole graph again.
            has_local_search: is_local
                || is_free && options.kernel == Kernel::Auto && !self.has_graph(),
            is_kernel_auto: options.kernel == Kernel::Auto,
            expects_backtracking: !model.branchings.is_empty()
                || model.restarts.is_some_and(|restarts| restarts != RestartPolicy::Never)
                || options.limits.failures.is_some(),
            must_learn: self.starts_learning(),
            may_learn: options.learning != Learning::Off,
            is_textbook: options.is_textbook(),
            is_traced: options.trace.is_some(),
            needs_engine: options.objection_to_other_kernels(),
        }
    }

    /// Each worker that works in rounds, once for each of its variants.
    pub fn seats(&self) -> Vec<(Worker, u64)> {
        let situation = self.situation();
        let variants = |(worker, role): (Worker, Role)| {
            (role.variants)(&situation).iter().map(move |&variant| (worker, variant))
        };
        self.roles().flat_map(variants).collect()
    }

    fn roles(&self) -> impl Iterator<Item = (Worker, Role)> {
        self.workers.iter().filter_map(|&worker| match worker.row().stage {
            Stage::Rounds(role) => Some((worker, role)),
            Stage::Opening(_) => None,
        })
    }

    /// What the workers are told, given the first search and its root.
    pub fn config(&self, first: Strategy, root: &Search) -> Config<'a> {
        let is_alone = self.roles().all(|(worker, _)| worker == Worker::Plain);
        Config {
            model: self.model.clone(),
            range: first.objective.map(|var| [root.domains().min(var), root.domains().max(var)]),
            first,
            learner: if is_alone { None } else { self.strategy(true).ok() },
            schedules: root.schedules(),
            may_learn: self.options.learning != Learning::Off,
            is_linear: !is_alone && crate::relaxation::is_close(&self.model),
            proves: self.roles().any(|(_, role)| role.is_complete),
        }
    }

    /// Whether the first search learns. Under connectivity a plain one meets the same far-off failure again and again.
    fn starts_learning(&self) -> bool {
        let options = self.options;
        let has_choice = self.question == Question::Solve
            && matches!(options.kernel, Kernel::Auto | Kernel::General)
            && !options.describes_search()
            && options.may_choose(Worker::Learning);
        options.learning == Learning::On || has_choice && self.has_graph()
    }

    /// Whether only the plain search follows the model's own.
    fn is_mixed(&self) -> bool {
        let optimises = self.question == Question::Solve && self.model.objective.is_some();
        self.options.mixed_search && optimises && !self.options.describes_search()
    }

    fn has_graph(&self) -> bool {
        self.model.statements.iter().any(|statement| matches!(statement.body, Body::Connected(_)))
    }

    /// The search that the options ask for.
    pub fn first_strategy(&self) -> Result<Strategy, Error> {
        let strategy = self.strategy(self.starts_learning())?;
        Ok(Strategy { scouts: self.scouts(&strategy)?, ..strategy })
    }

    /// The free searches that scout for a listing or a count: a plain one unless it is that itself, and one that learns.
    fn scouts(&self, guided: &Strategy) -> Result<Vec<Strategy>, Error> {
        if !guided.enumerates || guided.learns {
            return Ok(Vec::new());
        }
        let (mut options, model) = (self.options.clone().free_search(true), &self.model);
        options.restarts = None;
        // Only the model's own steps keep a search away from values without end.
        let is_bounded = model.unbounded.is_empty();
        if options.describes_search() || !options.may_choose(Worker::Learning) || !is_bounded {
            return Ok(Vec::new());
        }
        let (model, workers) = (model.clone(), Vec::new());
        let free = Plan { model, options: &options, question: Question::Count, workers, ..*self };
        let is_free = guided.steps.iter().all(|step| step.var_order == Some(VarOrder::DomWdeg));
        let learnings: &[bool] = if is_free { &[true] } else { &[false, true] };
        learnings.iter().map(|&learns| free.strategy(learns)).collect()
    }

    /// What the request needs that the packed kernel does not do, given the first search and its root.
    pub fn objection_to_packed(&self, strategy: &Strategy, root: &Search) -> Option<&'static str> {
        let is_auto = self.options.kernel == Kernel::Auto;
        if let Some(why) = self.options.objection_to_other_kernels() {
            Some(why)
        } else if strategy.objective.is_some() {
            Some("it does not optimise")
        } else if !strategy.start.is_empty() {
            Some("it takes no start")
        } else if is_auto && self.question == Question::List && !self.model.branchings.is_empty() {
            Some("it lists in lexicographic order only")
        } else if self.model.vars().any(|var| root.is_hidden(var) && !root.domains().is_fixed(var))
        {
            Some("it cannot project solutions on some of the variables")
        } else if is_auto && root.is_entailed() {
            Some("no constraint is left to search")
        } else {
            None
        }
    }

    /// The search that the options and the model describe, with or without learning.
    pub fn strategy(&self, learns: bool) -> Result<Strategy, Error> {
        let (Self { model, options, assumptions, start, .. }, question) = (self, self.question);
        let unused = [
            (learns, "learn"),
            (options.restarts.is_some_and(|restarts| restarts != Restarts::None), "restart"),
            (options.all_different.is_some(), "choose an all-different's strength"),
            (options.heuristic.is_some(), "follow a heuristic of your own"),
            (!start.is_empty(), "take a start"),
        ];
        if let Some((_, what)) =
            unused.iter().find(|(is_asked, _)| *is_asked && options.is_textbook())
        {
            let propagation = options.propagation;
            return Err(Error::Unsupported(format!(
                "under `{propagation}` propagation, a search cannot {what}"
            )));
        }
        // The packed kernel lists in lexicographic order, and its tree must be cut the same way.
        let is_lexicographic = options.kernel == Kernel::Packed && question == Question::List;
        let mut steps = match is_lexicographic {
            true => vec![Branching::new(model.vars())],
            false => options.steps(model, learns),
        };
        let solves = matches!(question, Question::Solve | Question::Assume);
        let leaves_model = options.free_search || learns && self.is_mixed();
        let is_freed = learns && leaves_model && !options.names_heuristic();
        // Activity picks values as well as variables.
        let is_stated = steps[0].is_ordered() || learns && steps[0].value_order.is_some();
        let is_free = (solves || learns) && (is_freed || !is_stated);
        let is_flexible = solves && options.kernel != Kernel::Packed && !options.is_textbook();
        let follows_model = is_flexible && !leaves_model;
        let stated = options.restarts.map(Into::into).or(model.restarts.filter(|_| follows_model));
        if !solves && stated.is_some_and(|restarts| restarts != RestartPolicy::Never) {
            return Err(Error::Unsupported("counting and listing do not restart".into()));
        }
        let restarts = stated.unwrap_or(match (is_free, learns) {
            (false, _) => RestartPolicy::Never,
            (true, false) => Restarts::Geometric.into(),
            (true, true) => RestartPolicy::Luby(options.limits.tuning.search.learning_run),
        });
        // Free search adapts as it goes, which would make a listing's order depend on how it is split.
        let plain_order = match question {
            Question::List if is_lexicographic || model.branchings.is_empty() => VarOrder::Input,
            Question::List => VarOrder::Dom,
            _ => VarOrder::DomWdeg,
        };
        if !solves && !is_free {
            for step in steps.iter_mut() {
                step.var_order = step.var_order.or(Some(plain_order));
                // Without a value order a wide domain is halved, which lists its values in the same order.
                let is_halved = question == Question::List && !learns;
                step.value_order = step.value_order.or((!is_halved).then_some(ValueOrder::Min));
            }
        }
        let is_unordered =
            model.branchings.is_empty() && !options.names_heuristic() && !options.is_textbook();
        // A flattening declares its variables in no order worth keeping, and a wide one mostly follows from the others.
        if question == Question::List && model.is_unflattened && is_unordered {
            let is_wide = |var: &IntVar| {
                let (min, max) = model.bounds(*var);
                min.abs_diff(max) > options.limits.tuning.search.listed_last
            };
            steps.iter_mut().for_each(|step| step.vars.sort_by_key(is_wide));
        }
        let suggested = model.start.iter().filter(|_| is_flexible);
        Ok(Strategy {
            start: if start.is_empty() { suggested.copied().collect() } else { start.to_vec() },
            assumptions: assumptions.to_vec(),
            steps,
            restarts,
            seed: options.seed,
            all_different: options.all_different,
            propagation: options.propagation,
            objective: model.objective.filter(|_| question == Question::Solve),
            is_free,
            learns,
            parts: options.parts,
            enumerates: !solves,
            projection: model.projection.clone().filter(|_| !solves),
            trace: options.trace.clone(),
            scouts: Vec::new(),
        })
    }
}
