//! The model that a builder and its expressions share.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use pyo3::prelude::*;

use crate::threads::lock;
use crate::{Cancel, Error, Model};

/// No Python code may run while the model is locked, since it might use the model too.
#[derive(Default)]
pub(super) struct Owner {
    /// A question keeps the model as it was when it was asked.
    model: Mutex<Arc<Model>>,
    pub alarms: Arc<Alarms>,
}

impl Owner {
    pub fn model(&self) -> Arc<Model> {
        Arc::clone(&lock(&self.model))
    }

    /// Adds to the model, which a mistake leaves as it was.
    pub fn add<T>(&self, add: impl FnOnce(&mut Model) -> T) -> Result<T, Error> {
        Arc::make_mut(&mut lock(&self.model)).attempt(add)
    }

    /// Changes a copy, which replaces the model unless there is a mistake.
    pub fn change(&self, change: impl FnOnce(&mut Model)) -> Result<(), Error> {
        let mut model = lock(&self.model);
        let mut copy = Model::clone(&model);
        copy.attempt(change)?;
        *model = Arc::new(copy);
        Ok(())
    }
}

/// Those who must hear of an exception in one of a model's Python functions, since no answer holds after it.
#[derive(Default)]
pub(super) struct Alarms {
    listeners: Mutex<Vec<Weak<Alarm>>>,
    was_raised: AtomicBool,
}

pub(super) struct Alarm {
    pub cancel: Mutex<Cancel>,
    raised: Mutex<Option<PyErr>>,
}

impl Alarms {
    pub fn listen(&self) -> Arc<Alarm> {
        let alarm = Arc::new(Alarm { cancel: Mutex::default(), raised: Mutex::default() });
        let mut alarms = lock(&self.listeners);
        alarms.retain(|alarm| alarm.strong_count() > 0);
        alarms.push(Arc::downgrade(&alarm));
        alarm
    }

    pub fn was_raised(&self) -> bool {
        self.was_raised.load(Ordering::SeqCst)
    }

    pub fn raise(&self, py: Python<'_>, error: &PyErr) {
        self.was_raised.store(true, Ordering::SeqCst);
        let alarms = Vec::from_iter(lock(&self.listeners).iter().filter_map(Weak::upgrade));
        for alarm in alarms {
            let error = error.clone_ref(py);
            lock(&alarm.raised).get_or_insert(error);
            lock(&alarm.cancel).cancel();
        }
    }
}

impl Alarm {
    /// The first exception since it began to listen.
    pub fn check(&self) -> PyResult<()> {
        lock(&self.raised).take().map_or(Ok(()), Err)
    }
}
