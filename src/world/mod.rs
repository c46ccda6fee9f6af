//! Instances, their clocks, and who is born when. Nothing here needs a device.
//!
//! Each frame the world writes a [`Plan`], which is all that a simulator sees of it.

mod births;
mod instance;
mod placement;
mod plan;
mod quota;
mod run;
mod store;
mod timeline;
mod track;

pub use instance::Instance;
pub use placement::Placement;
pub(crate) use placement::split;
pub(crate) use plan::{Batch, Owner, Plan};

use std::sync::Arc;

use slotmap::SlotMap;

use crate::error::{Error, Result, require};
use crate::program::{Program, Ticks};
use store::RingSlots;

slotmap::new_key_type! {
    /// Names a loaded effect. It goes stale when the effect is removed.
    pub struct EffectId;
    /// Names an instance. It goes stale when the instance is removed.
    pub struct InstanceId;
}

#[derive(Debug, Default)]
pub(crate) struct World {
    effects: SlotMap<EffectId, Arc<Program>>,
    instances: SlotMap<InstanceId, Instance>,
    /// Oldest first, which is how sprites at equal depth are drawn. Planning drops the stale ones.
    order: Vec<InstanceId>,
    ring_slots: RingSlots,
    plan: Plan,
}

impl World {
    pub(crate) fn add_effect(&mut self, program: Arc<Program>) -> EffectId {
        self.plan.outdate();
        self.effects.insert(program)
    }

    pub(crate) fn remove_effect(&mut self, effect: EffectId) -> Result<()> {
        self.effects.remove(effect).ok_or(Error::Stale("effect"))?;
        self.plan.outdate();
        let playing = self.instances.iter().filter(|(_, instance)| instance.effect == effect);
        playing.map(|(id, _)| id).collect::<Vec<_>>().into_iter().try_for_each(|id| self.remove(id))
    }

    /// In the order in which a plan numbers their emitters.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Program> + Clone {
        self.effects.values().map(Arc::as_ref)
    }

    pub(crate) fn spawn(
        &mut self,
        effect: EffectId,
        placement: Placement,
        seed: u32,
    ) -> Result<InstanceId> {
        let program = self.effects.get(effect).ok_or(Error::Stale("effect"))?;
        let id = self.instances.insert(Instance::new(effect, program.clone(), placement, seed)?);
        self.order.push(id);
        Ok(id)
    }

    pub(crate) fn remove(&mut self, instance: InstanceId) -> Result<()> {
        for mut track in self.instances.remove(instance).ok_or(Error::Stale("instance"))?.tracks {
            track.store.forget_before(Ticks::MAX, &mut self.ring_slots);
        }
        Ok(())
    }

    pub(crate) fn instance(&mut self, instance: InstanceId) -> Result<&mut Instance> {
        self.instances.get_mut(instance).ok_or(Error::Stale("instance"))
    }

    pub(crate) fn advance(&mut self, seconds: f64) -> Result<()> {
        require(
            seconds >= 0.0 && seconds.is_finite(),
            "a time step must be finite and not negative",
        )?;
        self.instances.values_mut().for_each(|instance| instance.advance(seconds));
        Ok(())
    }

    /// Plans the next frame. A simulator must carry it out, or [`Self::forget_rings`] must follow,
    /// since the world now counts on the births that it stores.
    pub(crate) fn make_plan(&mut self) {
        self.plan.begin(&self.effects);
        self.order.retain(|&id| {
            let instance = self.instances.get_mut(id);
            instance.map(|instance| self.plan.add(id, instance, &mut self.ring_slots)).is_some()
        });
        self.plan.finish(self.ring_slots.capacity());
    }

    /// The latest plan.
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Drops the particles that rings hold, after a plan that could not be carried out.
    pub(crate) fn forget_rings(&mut self) {
        for track in self.instances.values_mut().flat_map(|instance| &mut instance.tracks) {
            track.store.forget_rings();
        }
        self.ring_slots = RingSlots::default();
    }
}
