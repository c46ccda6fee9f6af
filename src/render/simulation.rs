//! The compute pass that carries out a plan and leaves sprites.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;

use super::shaders;
use super::tables::Tables;
use crate::error::Result;
use crate::gpu::{
    Access, Binding, Commands, Context, Frames, GrowingBuffer, Owned, PassLayout, Resource, Shader,
};
use crate::layout::{Birth, Detail, Dispatch, Job, Sprite, Switches};
use crate::world::Plan;

/// One shader's pipelines, by the shapes and affectors that they have on.
pub(super) struct Variants {
    shader: Shader,
    pipelines: HashMap<Switches, Owned<vk::Pipeline>>,
}

impl Variants {
    pub(super) fn new(shader: Shader) -> Self {
        Self { shader, pipelines: HashMap::new() }
    }

    pub(super) fn build(&mut self, layout: &PassLayout, switches: Switches) -> Result<()> {
        if !self.pipelines.contains_key(&switches) {
            self.pipelines.insert(switches, layout.compute_pipeline(self.shader, switches)?);
        }
        Ok(())
    }

    /// One dispatch for each variant that has particles.
    pub(super) fn dispatch(
        &self,
        commands: Commands,
        layout: &PassLayout,
        plan: &Plan,
        inspect_every: u32,
    ) {
        let mut first_job = 0;
        for variant in plan.busy_variants() {
            let (job_count, thread_count) =
                (variant.jobs.len() as u32, variant.thread_count as u32);
            let dispatch = Dispatch { first_job, job_count, thread_count, inspect_every };
            commands.bind_pipeline(layout, self.pipelines[&variant.switches].handle(), &dispatch);
            commands.dispatch_threads(thread_count);
            first_job += job_count;
        }
    }
}

pub(super) struct Simulation {
    variants: Variants,
    pub(super) layout: PassLayout,
    jobs: GrowingBuffer,
    poses: GrowingBuffer,
    rings: GrowingBuffer,
    pub(super) groups: GrowingBuffer,
    pub(super) sprites: GrowingBuffer,
    pub(super) details: GrowingBuffer,
}

impl Simulation {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let buffer = |name| GrowingBuffer::new(context, name, vk::BufferUsageFlags::empty());
        let bindings = (0..7).map(Binding::Storage).collect();
        Ok(Self {
            variants: Variants::new(shaders::SIMULATE),
            layout: PassLayout::new::<Dispatch>(
                context,
                "simulate",
                vk::ShaderStageFlags::COMPUTE,
                bindings,
            )?,
            jobs: buffer("jobs")?,
            poses: buffer("poses")?,
            rings: buffer("stored births")?,
            groups: buffer("groups")?,
            sprites: buffer("sprites")?,
            details: buffer("sprite details")?,
        })
    }

    pub(super) fn build(&mut self, variant: Switches) -> Result<()> {
        self.variants.build(&self.layout, variant)
    }

    /// The bindings of `glsl/particle/inputs.glsl`, and then a pass's own two.
    pub(super) fn make_set(
        &self,
        frames: &mut Frames,
        tables: &Tables,
        [first, second]: [Resource; 2],
    ) -> Result<vk::DescriptorSet> {
        let [emitters, keys, jobs, poses, rings] =
            [&tables.emitters, &tables.keys, &self.jobs, &self.poses, &self.rings]
                .map(|buffer| buffer.resource());
        frames.make_set(&self.layout, &[emitters, keys, jobs, poses, rings, first, second])
    }

    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        tables: &Tables,
        plan: &Plan,
    ) -> Result<()> {
        // This comes first: sprites that fit a binding have indices that fit the plan's 32 bits.
        self.sprites.reserve::<Sprite>(frames, plan.sprite_count)?;
        self.details.reserve::<Detail>(frames, plan.detail_count)?;
        if let Some(old) = self.rings.reserve::<Birth>(frames, plan.ring_slot_count)? {
            commands.copy(old.handle, &self.rings, vk::BufferCopy::default().size(old.size));
        }
        self.poses.replace(commands, frames, &plan.poses)?;
        self.groups.replace(commands, frames, &plan.groups)?;
        self.jobs.reserve::<Job>(frames, plan.groups.len() as u64)?;
        let mut first_job = 0;
        for variant in plan.busy_variants() {
            frames.upload(commands, &variant.jobs, &self.jobs, first_job)?;
            first_job += variant.jobs.len();
        }
        let set =
            self.make_set(frames, tables, [self.sprites.resource(), self.details.resource()])?;

        // Read after write: every pass of the frame reads what was copied.
        commands.barrier(Access::COPY, Access::COMPUTE | Access::DRAW);
        commands.bind_set(&self.layout, set);
        self.variants.dispatch(commands, &self.layout, plan, 0);
        // Read after write: culling and drawing read the sprites, and a census reads the rings.
        commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::DRAW);
        Ok(())
    }
}
