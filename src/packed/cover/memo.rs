//! A model's cover, kept for the next question. A file of puzzles asks thousands about one model.

use std::sync::{Arc, Mutex};

use super::{Cover, KEPT_BYTES};
use crate::model::Model;
use crate::threads::lock;

#[derive(Default)]
pub(crate) struct Memo(Mutex<Option<Box<Kept>>>);

/// A copy of the model as it was at the last question, and its cover if it has one.
struct Kept {
    model: Model,
    cover: Option<Arc<Cover>>,
}

/// A clone is mostly made to be changed, and so starts empty.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The cover of a model's declared domains, if it has one.
pub(super) fn cover(model: &Model) -> Option<Arc<Cover>> {
    let mut kept = lock(&model.memo.0);
    kept.take_if(|kept| !kept.model.states_the_same(model));
    let compile =
        || Box::new(Kept { model: model.clone(), cover: Cover::declared(model, &[], KEPT_BYTES) });
    kept.get_or_insert_with(compile).cover.clone()
}
