//! Pipelines that any thread may build, while another records with those that are ready.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use ash::vk;

use super::{Owned, lock};
use crate::error::Result;

#[derive(Default)]
struct Slot {
    /// Held during the build, so that a second thread waits for it rather than repeats it.
    building: Mutex<()>,
    built: OnceLock<Owned<vk::Pipeline>>,
}

/// Each is built once, and lasts as long as the set.
pub(crate) struct Pipelines<Key>(Mutex<BTreeMap<Key, Arc<Slot>>>);

impl<Key: Ord> Pipelines<Key> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    /// It never waits for a build.
    pub(crate) fn get(&self, key: Key) -> Option<vk::Pipeline> {
        lock(&self.0).get(&key)?.built.get().map(Owned::handle)
    }

    pub(crate) fn build(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<Owned<vk::Pipeline>>,
    ) -> Result<()> {
        let slot = lock(&self.0).entry(key).or_default().clone();
        let _building = lock(&slot.building);
        if slot.built.get().is_none() {
            let pipeline = make()?;
            slot.built.get_or_init(|| pipeline);
        }
        Ok(())
    }
}
