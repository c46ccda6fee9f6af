//! The compute pass that carries out a plan and leaves sprites.

use std::sync::Arc;

use ash::vk;
use glam::Vec2;

use super::residents::Residents;
use super::shaders;
use super::sprites::Sprites;
use super::variants::Variants;
use crate::error::{Error, Obstacle, Result};
use crate::gpu::{
    Access, Binding, Commands, Context, Frames, GrowingBuffer, PassLayout, Requirements, Resource,
};
use crate::layout::{Birth, Dispatch, Job, Pose};
use crate::program::{Catalogue, Program};
use crate::world::{BIRTHS, Plan, STATES, Simulator, World};

/// A stepped particle's position and velocity.
type State = [Vec2; 3];

/// The buffers are those of `glsl/particle/inputs.glsl`, in its order.
pub(super) struct Simulation {
    variants: Variants,
    largest_buffer: u64,
    residents: Residents,
    pub(super) layout: PassLayout,
    emitters: GrowingBuffer,
    keys: GrowingBuffer,
    jobs: GrowingBuffer,
    poses: GrowingBuffer,
    births: GrowingBuffer,
    states: GrowingBuffer,
    own_bodies: GrowingBuffer,
    scene_bodies: GrowingBuffer,
    passages: GrowingBuffer,
    broods: GrowingBuffer,
    brood_times: GrowingBuffer,
}

impl Simulation {
    pub(super) const INPUT_COUNT: u32 = 11;

    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let buffer = |name| GrowingBuffer::new(context, name, vk::BufferUsageFlags::empty());
        let bindings =
            (0..Requirements::STORAGE_BUFFERS_TO_SIMULATE).map(Binding::Storage).collect();
        Ok(Self {
            variants: Variants::new(shaders::SIMULATE),
            largest_buffer: context.largest_buffer,
            residents: Residents::new(context)?,
            layout: PassLayout::new::<Dispatch>(
                context,
                "simulate",
                vk::ShaderStageFlags::COMPUTE,
                bindings,
            )?,
            emitters: buffer("emitters")?,
            keys: buffer("keys")?,
            jobs: buffer("jobs")?,
            poses: buffer("poses")?,
            births: buffer(BIRTHS)?,
            states: buffer(STATES)?,
            own_bodies: buffer("fields and colliders of effects")?,
            scene_bodies: buffer("fields and colliders of the scene")?,
            passages: buffer("passages")?,
            broods: buffer("broods")?,
            brood_times: buffer("times of carried births")?,
        })
    }

    /// Builds an effect's pipelines, or says what keeps the device from running it.
    pub(super) fn build(&mut self, program: &Program) -> Result<()> {
        let (room, limit) = (program.room_at_rest(), self.largest_buffer);
        let lists =
            [(BIRTHS, room.births, size_of::<Birth>()), (STATES, room.states, size_of::<State>())];
        for (what, count, size) in lists {
            let needed = count.saturating_mul(size as u64);
            if needed > limit {
                return Err(Error::CannotSimulate(Obstacle::TooLarge { what, needed, limit }));
            }
        }
        let mut variants = program.emitters.iter().map(|emitter| emitter.variant);
        variants.try_for_each(|variant| self.variants.build(&self.layout, variant)).map_err(
            |error| match error {
                Error::Vulkan { result, .. } if result != vk::Result::ERROR_DEVICE_LOST => {
                    Error::CannotSimulate(Obstacle::Pipeline(result))
                }
                other => other,
            },
        )
    }

    pub(super) fn inputs(&self) -> [Resource; Self::INPUT_COUNT as usize] {
        [
            &self.emitters,
            &self.keys,
            &self.jobs,
            &self.poses,
            &self.births,
            &self.states,
            &self.own_bodies,
            &self.scene_bodies,
            &self.passages,
            &self.broods,
            &self.brood_times,
        ]
        .map(|buffer| buffer.resource())
    }

    /// The inputs, and then a pass's own two outputs.
    pub(super) fn make_set(
        &self,
        frames: &mut Frames,
        outputs: [Resource; 2],
    ) -> Result<vk::DescriptorSet> {
        frames.make_set(&self.layout, &[&self.inputs()[..], &outputs].concat())
    }

    /// Records the writing of the sprites that `record` left out.
    pub(super) fn leave_direct_sprites(
        &self,
        commands: Commands,
        frames: &mut Frames,
        plan: &Plan,
        output: &Sprites,
    ) -> Result<()> {
        let set = self.make_set(frames, [output.sprites.resource(), output.details.resource()])?;
        commands.bind_set(&self.layout, set);
        self.variants.leave_direct_sprites(commands, &self.layout, plan);
        // Read after write: culling and drawing read the sprites.
        commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::DRAW);
        Ok(())
    }

    /// The tables are small, so any change of effects rewrites them whole.
    pub(super) fn build_ahead(&mut self, programs: &[Program]) {
        let emitters = programs.iter().flat_map(|program| &program.emitters);
        self.variants.build_ahead(&self.layout, emitters.map(|emitter| emitter.variant).collect());
    }

    pub(super) fn upload_catalogue(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        catalogue: &Catalogue,
    ) -> Result<()> {
        self.emitters.replace(commands, frames, &catalogue.emitters)?;
        self.keys.replace(commands, frames, &catalogue.tables.keys)?;
        self.own_bodies.replace(commands, frames, &catalogue.tables.bodies)?;
        self.broods.replace(commands, frames, &catalogue.tables.broods)?;
        self.brood_times.replace(commands, frames, &catalogue.tables.brood_times)
    }

    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        world: &World,
        output: &Sprites,
    ) -> Result<()> {
        let (plan, slots) = (world.plan(), world.slots(Simulator::Gpu));
        self.states.extend::<State>(commands, frames, slots.state_count())?;
        if self.births.extend::<Birth>(commands, frames, slots.birth_count())? {
            // Write after write: wipes go over what was copied.
            commands.barrier(Access::COPY, Access::COPY);
        }
        slots.wipes.iter().for_each(|wipe| commands.fill::<Birth>(&self.births, wipe, u32::MAX));
        let roll = plan.roll();
        self.poses.reserve::<Pose>(frames, (roll.first_pose + 2 * roll.call_count).into())?;
        frames.upload(commands, &plan.surroundings.poses, &self.poses, 0)?;
        self.passages.replace(commands, frames, &plan.surroundings.passages)?;
        self.scene_bodies.replace(commands, frames, &plan.scene.bodies)?;
        self.jobs.reserve::<Job>(frames, (roll.first_job + roll.call_count).into())?;
        let mut first = 0;
        for variant in plan.busy_variants(Simulator::Gpu) {
            frames.upload(commands, &variant.jobs, &self.jobs, first)?;
            first += variant.jobs.len();
        }
        self.residents.record(
            commands,
            frames,
            plan,
            [&self.jobs, &output.groups, &self.poses].map(|list| list.resource()),
        )?;
        let set = self.make_set(frames, [output.sprites.resource(), output.details.resource()])?;

        // Read after write: every pass of the frame reads what was copied.
        commands.barrier(Access::COPY, Access::COMPUTE | Access::DRAW);
        commands.bind_set(&self.layout, set);
        self.variants.advance(commands, &self.layout, plan, output.has_direct());
        // Read after write: culling and drawing read the sprites, and a census reads the states.
        commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::DRAW);
        Ok(())
    }
}
