//! One tree that is ready to be searched: to list, to count, or by the packed kernel.

use std::sync::Arc;
use std::time::Instant;

use super::plan::{Plan, Question};
use super::symmetry::Group;
use super::{Options, Outcome};
use crate::budget::{Budget, Kernel, Stats};
use crate::error::Error;
use crate::packed::{Compiled, Table};
use crate::presolve::Presolved;
use crate::search::{Search, Strategy};

/// Its root is propagated, and its kernel chosen.
pub(crate) struct Run<'a> {
    pub model: Arc<Presolved<'a>>,
    pub options: Options,
    pub question: Question,
    pub strategy: Strategy,
    pub search: Search,
    /// The compiled model, if the packed kernel is to run.
    pub packed: Option<Compiled>,
    pub budget: Budget,
    pub start: Instant,
}

impl<'a> Run<'a> {
    pub fn new(plan: Plan<'a, '_>) -> Result<Self, Error> {
        let (strategy, mut budget) = (plan.first_strategy()?, plan.budget());
        let search = Search::new(&plan.model, &strategy, &mut budget)?;
        let objection = plan.objection_to_packed(&strategy, &search);
        let Plan { model, options, question, began: start, .. } = plan;
        let mut run = Self {
            model,
            options: options.clone(),
            question,
            strategy,
            search,
            packed: None,
            budget,
            start,
        };
        run.budget.stats.kernel = Kernel::General;
        match (run.options.kernel, objection) {
            (Kernel::Packed, Some(why)) => return Err(Kernel::Packed.cannot_serve(why)),
            (Kernel::Packed, None) => run.pack().map_err(|why| Kernel::Packed.cannot_serve(why))?,
            // A model that has no table stays with the general kernel.
            (Kernel::Auto, None) => _ = run.pack(),
            _ => {}
        }
        Ok(run)
    }

    fn pack(&mut self) -> Result<(), String> {
        if !self.search.is_unsatisfiable() {
            self.packed = Some(Compiled::new(&self.model, self.search.domains())?);
        }
        self.budget.stats.kernel = Kernel::Packed;
        Ok(())
    }

    /// The symmetries that the question uses: the whole group to tell classes apart, or else
    /// the generators to shorten a count. They are checked where the model is pairwise.
    pub fn symmetries(&self) -> Result<Option<Group>, Error> {
        let Self { model, options, question, .. } = self;
        let shortens =
            options.symmetry && matches!(question, Question::Count | Question::StoredCount);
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
            Group::generators(model.stated)
        };
        let mut group = match generators {
            Err(Error::TooLarge(_) | Error::Unsupported(_)) if !classifies => return Ok(None),
            generators => generators?,
        };
        group.confine(model, root);
        // A symmetry does not say how it moves auxiliary variables, so their clashes cannot be compared.
        if let Some(table) = self.any_table().filter(|_| !model.has_auxiliaries()) {
            group.verify(&table)?;
        }
        if classifies {
            group.close()?;
        }
        Ok(Some(group))
    }

    /// The table, if the packed kernel is to run on one.
    pub fn table(&self) -> Option<Arc<Table>> {
        self.packed.as_ref()?.table()
    }

    /// The model's table, if it has one, even if the packed kernel is not to run.
    pub fn any_table(&self) -> Option<Arc<Table>> {
        let root = (!self.search.is_unsatisfiable()).then(|| self.search.domains())?;
        self.table().or_else(|| Table::compile(&self.model, root).ok().map(Arc::new))
    }

    pub fn outcome<T>(&self, found: T) -> Outcome<T> {
        let stats = Stats { elapsed: self.start.elapsed(), ..self.budget.stats };
        Outcome { found, scores: Vec::new(), stop: self.budget.stop(), stats }
    }
}
