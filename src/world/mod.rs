//! Instances, their clocks, and who is born when. Nothing here needs a device.
//!
//! Each frame the world writes a [`Plan`], which is all that a simulator sees of it.

mod calls;
mod census;
mod instance;
mod job;
mod placement;
mod plan;
mod quota;
mod run;
mod scene;
mod slots;
mod store;
mod track;

pub(crate) use calls::world_calls;
pub use census::{Census, Particle};
pub use instance::Instance;
pub use placement::Placement;
pub(crate) use placement::split;
pub(crate) use plan::{Batch, Owner, Plan, Variant};
pub use scene::{BodyId, Scene};
pub(crate) use slots::{BIRTHS, STATES, Slots};

use std::sync::Arc;

use glam::DVec3;
use slotmap::SlotMap;

use crate::error::{Error, Result, require};
use crate::program::{Program, Ticks};

slotmap::new_key_type! {
    /// Names a loaded effect. It goes stale when the effect is removed.
    pub struct EffectId;
    /// Names an instance. It goes stale when the instance is removed.
    pub struct InstanceId;
}

/// What works out an effect's particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simulator {
    /// Compute passes on the device.
    Gpu,
    /// SIMD code on the host's threads.
    Cpu,
}

#[derive(Clone, Debug)]
struct Loaded {
    program: Arc<Program>,
    simulator: Simulator,
}

#[derive(Debug, Default)]
pub(crate) struct World {
    effects: SlotMap<EffectId, Loaded>,
    instances: SlotMap<InstanceId, Instance>,
    /// Oldest first, which is how sprites at equal depth are drawn. Planning drops the stale ones.
    order: Vec<InstanceId>,
    pub(crate) scene: Scene,
    /// By simulator.
    slots: [Slots; 2],
    plan: Plan,
}

impl World {
    pub(crate) fn add_effect(&mut self, program: Arc<Program>, simulator: Simulator) -> EffectId {
        self.plan.outdate();
        self.effects.insert(Loaded { program, simulator })
    }

    pub(crate) fn remove_effect(&mut self, effect: EffectId) -> Result<()> {
        self.effects.remove(effect).ok_or(Error::Stale("effect"))?;
        self.plan.outdate();
        let playing = self.instances.iter().filter(|(_, instance)| instance.effect == effect);
        playing.map(|(id, _)| id).collect::<Vec<_>>().into_iter().try_for_each(|id| self.remove(id))
    }

    pub(crate) fn simulator(&self, effect: EffectId) -> Result<Simulator> {
        Ok(self.effects.get(effect).ok_or(Error::Stale("effect"))?.simulator)
    }

    /// In the order in which a plan numbers their emitters.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Program> + Clone {
        self.effects.values().map(|loaded| &*loaded.program)
    }

    pub(crate) fn spawn(
        &mut self,
        effect: EffectId,
        placement: Placement,
        seed: u32,
    ) -> Result<InstanceId> {
        let loaded = self.effects.get(effect).ok_or(Error::Stale("effect"))?;
        let id = self.instances.insert(Instance::new(effect, loaded.clone(), placement, seed)?);
        self.order.push(id);
        Ok(id)
    }

    pub(crate) fn remove(&mut self, instance: InstanceId) -> Result<()> {
        let instance = self.instances.remove(instance).ok_or(Error::Stale("instance"))?;
        for mut track in instance.tracks {
            track.store.forget_before(Ticks::MAX, &mut self.slots[instance.simulator as usize]);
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
        if seconds > 0.0 {
            self.scene.begin_journeys();
        }
        self.instances.values_mut().for_each(|instance| instance.advance(seconds));
        Ok(())
    }

    pub(crate) fn shift(&mut self, by: DVec3) -> Result<()> {
        Placement::at(by).check()?;
        self.scene.shift(by);
        self.instances.values_mut().for_each(|instance| instance.shift(by));
        Ok(())
    }

    /// Plans the next frame. The simulators must carry it out, or [`Self::forget_storage`] must
    /// follow, since the world now counts on what they store.
    pub(crate) fn make_plan(&mut self) {
        self.plan.begin(&self.effects);
        self.scene.write(&mut self.plan.scene);
        self.slots.iter_mut().for_each(|slots| slots.wipes.clear());
        self.order.retain(|&id| {
            let Some(instance) = self.instances.get_mut(id) else { return false };
            let slots = &mut self.slots[instance.simulator as usize];
            self.plan.add(id, instance, slots);
            true
        });
        self.plan.finish();
    }

    /// The latest plan.
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What the latest plan needs `simulator` to hold.
    pub(crate) fn slots(&self, simulator: Simulator) -> &Slots {
        &self.slots[simulator as usize]
    }

    /// After a plan that could not be carried out: what can be worked out again will be.
    pub(crate) fn forget_storage(&mut self) {
        for instance in self.instances.values_mut() {
            instance.first_unseen = 0;
            instance.tracks.iter_mut().for_each(|track| track.store.unsettle());
        }
        self.slots = Default::default();
    }
}
