//! Instances of an effect that come and go.

use crate::{EffectId, InstanceId, Motes, Placement, Result};

/// A row of places, each of which has an instance while it is switched on.
#[derive(Default)]
pub(super) struct Jets {
    running: Vec<Option<InstanceId>>,
    seed: u32,
}

impl Jets {
    /// Starts, moves or stops each. Those that `places` leaves out are stopped.
    pub(super) fn place(
        &mut self,
        motes: &mut Motes,
        effect: EffectId,
        places: &[Option<Placement>],
    ) -> Result<()> {
        self.running.resize(self.running.len().max(places.len()), None);
        for (index, running) in self.running.iter_mut().enumerate() {
            match (*running, places.get(index).copied().flatten()) {
                (Some(instance), Some(place)) => motes.instance(instance)?.place(place)?,
                (Some(instance), None) => {
                    let instance = motes.instance(instance)?;
                    instance.stop();
                    instance.remove_when_finished();
                    *running = None;
                }
                (None, Some(place)) => {
                    self.seed = self.seed.wrapping_add(1);
                    *running = Some(motes.spawn(effect, place, self.seed)?);
                }
                (None, None) => {}
            }
        }
        Ok(())
    }
}
