//! What a kernel has compiled from a model, kept for the next question. A file of puzzles asks thousands about one model.

use std::any::Any;
use std::sync::{Arc, Mutex};

use super::Model;
use crate::threads::lock;

#[derive(Default)]
pub(super) struct Memo(Mutex<Option<Box<Kept>>>);

/// A value, and a clone of the model as it was when that was made.
struct Kept {
    model: Model,
    value: Box<dyn Any + Send>,
}

/// A clone of a model is mostly made to be changed, and so starts empty.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Model {
    /// What `make` gives, which must depend only on the domains and the statements. It is made again once they change.
    pub(crate) fn remembered<T: Any + Clone + Send>(&self, make: impl FnOnce() -> T) -> T {
        let mut kept = lock(&self.memo.0);
        let current = kept.as_ref().filter(|kept| self.states_the_same(&kept.model));
        if let Some(value) = current.and_then(|kept| kept.value.downcast_ref::<T>()) {
            return value.clone();
        }
        let value = make();
        *kept = Some(Box::new(Kept { model: self.clone(), value: Box::new(value.clone()) }));
        value
    }

    /// Whether it has the domains of a clone, and still shares all its statements.
    fn states_the_same(&self, clone: &Self) -> bool {
        let [own, other] = [self, clone].map(|model| model.statements.iter().map(Arc::as_ptr));
        own.eq(other)
            && (self.has_empty_domain, &self.bounds, &self.gaps)
                == (clone.has_empty_domain, &clone.bounds, &clone.gaps)
    }
}
