//! Turning a question and its options into a strategy and a kernel.

use std::sync::Arc;
use std::time::Instant;

use super::symmetry::Group;
use super::{Learning, Options, Outcome, Solver};
use crate::budget::{Budget, Kernel, Stats};
use crate::error::Error;
use crate::model::{Branching, Model, RestartPolicy, Restarts, ValueOrder, VarOrder};
use crate::packed::Table;
use crate::search::{Search, Strategy};

/// The conflicts in the shortest run of free search that learns. Unit tests restart all the time.
const LEARNING_RUN: u64 = if cfg!(test) { 2 } else { 100 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// One solution, or better and better ones.
    Solve,
    List,
    Count,
}

/// A search that is ready to start: its root is propagated, and its kernel chosen.
pub(crate) struct Run<'a> {
    pub model: &'a Model,
    pub options: Options,
    pub question: Question,
    pub strategy: Strategy,
    pub search: Search,
    /// The compiled model, if the packed kernel is to run.
    pub table: Option<Arc<Table>>,
    pub budget: Budget,
    pub start: Instant,
}

impl<'a> Run<'a> {
    pub fn new(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        let (start, model) = (Instant::now(), solver.model);
        solver.validate()?;
        if question != Question::Solve && solver.options.kernel == Kernel::Local {
            return Err(
                Kernel::Local.cannot_serve("it finds one solution, and cannot count or list")
            );
        } else if question != Question::Solve && !solver.start.is_empty() {
            return Err(Error::Unsupported("counting and listing take no start".into()));
        }
        let strategy = strategy(solver, question, solver.options.learning == Learning::On)?;
        let mut budget = Budget::new(solver.options.limits(start));
        let search = Search::new(model, &strategy, &mut budget)?;
        let options = solver.options.clone();
        let mut run =
            Self { model, options, question, strategy, search, table: None, budget, start };
        run.budget.stats.kernel = Kernel::General;
        match (run.options.kernel, run.objection_to_packed()) {
            (Kernel::General, _) => {}
            (Kernel::Local, _) => match run.options.objection_to_other_kernels() {
                Some(why) => return Err(Kernel::Local.cannot_serve(why)),
                None => run.budget.stats.kernel = Kernel::Local,
            },
            (Kernel::Auto, None) if question != Question::Solve => drop(run.pack()),
            (Kernel::Auto, _) => {}
            (Kernel::Packed, objection) => objection
                .map_or_else(|| run.pack(), |why| Err(why.into()))
                .map_err(|why| Kernel::Packed.cannot_serve(why))?,
        }
        Ok(run)
    }

    /// What the request needs that the packed kernel does not do.
    fn objection_to_packed(&self) -> Option<&'static str> {
        let (options, domains) = (&self.options, self.search.domains());
        let is_auto = options.kernel == Kernel::Auto;
        if let Some(why) = options.objection_to_other_kernels() {
            Some(why)
        } else if self.strategy.objective.is_some() {
            Some("it does not optimise")
        } else if !self.strategy.start.is_empty() {
            Some("it takes no start")
        } else if is_auto && self.question == Question::List && !self.model.branchings.is_empty() {
            Some("it lists in lexicographic order only")
        } else if self.model.vars().any(|var| self.search.is_hidden(var) && !domains.is_fixed(var))
        {
            Some("it cannot project solutions on some of the variables")
        } else if is_auto && self.search.is_entailed() {
            Some("no constraint is left to search")
        } else {
            None
        }
    }

    fn pack(&mut self) -> Result<(), String> {
        if !self.search.is_unsatisfiable() {
            self.table = Some(Arc::new(Table::compile(self.model, self.search.domains())?));
        }
        self.budget.stats.kernel = Kernel::Packed;
        Ok(())
    }

    /// The symmetries that the question uses: the whole group to tell classes apart, or else
    /// the generators to shorten a count. They are checked where the model is pairwise.
    pub fn symmetries(&self) -> Result<Option<Group>, Error> {
        let Self { model, options, question, .. } = self;
        let shortens = options.symmetry && *question == Question::Count;
        let classifies = options.up_to_symmetry && *question != Question::Solve;
        if model.symmetries.is_empty()
            || self.search.is_unsatisfiable()
            || !(shortens || classifies)
        {
            return Ok(None);
        }
        let root = self.search.domains();
        let mut symmetric = model.symmetries.iter().flat_map(|symmetry| symmetry.vars.iter());
        let generators = if symmetric.any(|&var| self.search.is_hidden(var)) {
            Err(Error::Unsupported("a symmetry moves variables outside the projection".into()))
        } else {
            Group::generators(model)
        };
        let mut group = match generators {
            Err(Error::TooLarge(_) | Error::Unsupported(_)) if !classifies => return Ok(None),
            generators => generators?,
        };
        group.confine(model, root);
        if let Some(table) = self.any_table() {
            group.verify(&table)?;
        }
        if classifies {
            group.close()?;
        }
        Ok(Some(group))
    }

    /// The model's table, if it has one, even if the packed kernel is not to run.
    pub fn any_table(&self) -> Option<Arc<Table>> {
        let root = (!self.search.is_unsatisfiable()).then(|| self.search.domains())?;
        self.table.clone().or_else(|| Table::compile(self.model, root).ok().map(Arc::new))
    }

    pub fn outcome<T>(&self, found: T) -> Outcome<T> {
        let stats = Stats { elapsed: self.start.elapsed(), ..self.budget.stats };
        Outcome { found, bound: None, stop: self.budget.stop(), stats }
    }
}

pub(crate) fn strategy(
    solver: &Solver<'_>,
    question: Question,
    learns: bool,
) -> Result<Strategy, Error> {
    let Solver { model, options, assumptions, start } = solver;
    let unused = [
        (learns, "learn"),
        (options.restarts.is_some_and(|restarts| restarts != Restarts::None), "restart"),
        (options.all_different.is_some(), "choose an all-different's strength"),
        (options.heuristic.is_some(), "follow a heuristic of your own"),
        (!start.is_empty(), "take a start"),
    ];
    if let Some((_, what)) = unused.iter().find(|it| it.0 && options.is_textbook()) {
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
    let solves = question == Question::Solve;
    let is_freed = learns && options.free_search && !options.names_heuristic();
    // Activity picks values as well as variables.
    let is_stated = steps[0].is_ordered() || learns && steps[0].value_order.is_some();
    let is_free = (solves || learns) && (is_freed || !is_stated);
    let is_flexible = solves && options.kernel != Kernel::Packed && !options.is_textbook();
    let follows_model = is_flexible && !options.free_search;
    let stated = options.restarts.map(Into::into).or(model.restarts.filter(|_| follows_model));
    if !solves && stated.is_some_and(|restarts| restarts != RestartPolicy::Never) {
        return Err(Error::Unsupported("counting and listing do not restart".into()));
    }
    let restarts = stated.unwrap_or(match (is_free, learns) {
        (false, _) => RestartPolicy::Never,
        (true, false) => Restarts::Geometric.into(),
        (true, true) => RestartPolicy::Luby(LEARNING_RUN),
    });
    // Free search adapts as it goes, which would make a listing's order depend on how it is split.
    let plain_order = match question {
        Question::List if is_lexicographic || model.branchings.is_empty() => VarOrder::Input,
        Question::List => VarOrder::Dom,
        _ => VarOrder::DomWdeg,
    };
    for step in steps.iter_mut().filter(|_| !solves && !is_free) {
        step.var_order = step.var_order.or(Some(plain_order));
        step.value_order = step.value_order.or(Some(ValueOrder::Min));
    }
    let suggested = model.start.iter().filter(|_| is_flexible);
    Ok(Strategy {
        start: if start.is_empty() { suggested.copied().collect() } else { start.clone() },
        assumptions: assumptions.clone(),
        steps,
        restarts,
        seed: options.seed,
        all_different: options.all_different,
        propagation: options.propagation,
        objective: model.objective.filter(|_| solves),
        is_free,
        learns,
        enumerates: !solves,
        projection: model.projection.clone().filter(|_| !solves),
        trace: options.trace.clone(),
    })
}
