//! The graphics pass, which draws each visible sprite as a billboard.

use std::collections::BTreeMap;
use std::mem::offset_of;
use std::sync::Arc;

use ash::vk;
use slotmap::SlotMap;

use super::sort::view_bindings;
use super::view::ViewBuffers;
use super::{PreparedView, SceneDepth, TargetDesc, TargetId, pipeline};
use crate::error::{Error, Result};
use crate::gpu::{
    Binding, Buffer, Commands, Context, CreateInfo, Frames, MemoryUse, Owned, PassLayout, Resource,
};
use crate::layout::{Draw, QUADS_PER_INSTANCE, QuadPass, Switches};
use crate::program::{BlendState, Program};
use crate::world::Plan;

/// Two triangles over the corners that `quad_corner` numbers.
const QUAD_INDICES: [u16; 6] = [0, 2, 1, 1, 2, 3];

struct Pipeline {
    pipeline: Owned<vk::Pipeline>,
    /// The looks that it can draw.
    covers: Switches,
}

struct Target {
    desc: TargetDesc,
    pipelines: BTreeMap<BlendState, Pipeline>,
}

pub(super) struct Quads {
    targets: SlotMap<TargetId, Target>,
    layout: PassLayout,
    /// Indexed quads share vertices, and instancing whole rows of them keeps the GPU's batches full.
    indices: Buffer,
    indices_written: bool,
    /// Depth formats need not support filtering.
    depth_sampler: Owned<vk::Sampler>,
}

impl Target {
    /// Builds the pipelines that `programs` need and it lacks.
    fn cover<'a>(
        &mut self,
        layout: &PassLayout,
        frames: &mut Frames,
        programs: impl Iterator<Item = &'a Program>,
    ) -> Result<()> {
        let mut wanted = BTreeMap::<_, Switches>::new();
        for emitter in programs.flat_map(|program| &program.emitters) {
            *wanted.entry(emitter.appearance.state).or_default() |= emitter.appearance.needs;
        }
        for (state, needs) in wanted {
            let covered = self.pipelines.get(&state).map(|pipeline| pipeline.covers);
            let covers = needs | covered.unwrap_or_default();
            if covered != Some(covers) {
                // SAFETY: whoever added the target vouched for its pass until it is removed.
                let pipeline = unsafe {
                    pipeline::build(frames.context(), layout, &self.desc, state, covers)
                }?;
                frames.retire(self.pipelines.insert(state, Pipeline { pipeline, covers }));
            }
        }
        Ok(())
    }
}

impl Quads {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let bindings = view_bindings().chain((8..11).map(Binding::Sampled)).collect();
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        let size = size_of_val(&QUAD_INDICES) as u64 * u64::from(QUADS_PER_INSTANCE);
        let usage = vk::BufferUsageFlags::INDEX_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        Ok(Self {
            targets: SlotMap::default(),
            layout: PassLayout::new::<QuadPass>(context, "quads", stages, bindings)?,
            indices: Buffer::new(context, "quad indices", size, usage, MemoryUse::Device)?,
            indices_written: false,
            depth_sampler: vk::SamplerCreateInfo::default().create(context, "scene depth")?,
        })
    }

    pub(super) fn add_target<'a>(
        &mut self,
        frames: &mut Frames,
        desc: TargetDesc,
        programs: impl Iterator<Item = &'a Program>,
    ) -> Result<TargetId> {
        desc.check(frames.context())?;
        let mut target = Target { desc, pipelines: BTreeMap::new() };
        target.cover(&self.layout, frames, programs)?;
        Ok(self.targets.insert(target))
    }

    pub(super) fn remove_target(&mut self, frames: &mut Frames, target: TargetId) -> Result<()> {
        frames.retire(self.targets.remove(target).ok_or(Error::Stale("target"))?);
        Ok(())
    }

    fn target(&self, target: TargetId) -> Result<&Target> {
        self.targets.get(target).ok_or(Error::Stale("target"))
    }

    pub(super) fn target_desc(&self, target: TargetId) -> Result<&TargetDesc> {
        Ok(&self.target(target)?.desc)
    }

    pub(super) fn add_program(&mut self, frames: &mut Frames, program: &Program) -> Result<()> {
        self.targets
            .values_mut()
            .try_for_each(|target| target.cover(&self.layout, frames, [program].into_iter()))
    }

    pub(super) fn upload(&mut self, commands: Commands) {
        if !std::mem::replace(&mut self.indices_written, true) {
            let quads = (0..QUADS_PER_INSTANCE as u16)
                .map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner));
            commands.update(&self.indices, &quads.collect::<Vec<_>>());
        }
    }

    /// `shared` fills [`view_bindings`].
    pub(super) fn make_set(
        &self,
        frames: &mut Frames,
        shared: &[Resource],
        atlas: [Resource; 2],
        depth: Option<SceneDepth>,
    ) -> Result<vk::DescriptorSet> {
        // With no depth no shader reads the binding, but lavapipe crashes on one left unwritten.
        let depth = depth.map_or(atlas[0], |depth| {
            let sampler = self.depth_sampler.handle();
            Resource::Image(vk::DescriptorImageInfo {
                sampler,
                image_view: depth.view,
                image_layout: depth.layout,
            })
        });
        frames.make_set(&self.layout, &[shared, &atlas, &[depth]].concat())
    }

    pub(super) fn record(
        &self,
        commands: Commands,
        plan: &Plan,
        view: &PreparedView,
        buffers: &ViewBuffers,
        atlas_texel: f32,
    ) -> Result<()> {
        let target = self.target(view.target)?;
        commands.bind_set(&self.layout, view.set);
        commands.bind_indices(&self.indices);
        for (index, batch) in plan.busy_batches() {
            // A target added in this frame has none for an effect that was removed just before.
            let Some(Pipeline { pipeline, .. }) = target.pipelines.get(&batch.state) else {
                continue;
            };
            let pass = QuadPass {
                depth_scale: view.depth_scale,
                first_sprite: batch.first_sprite as u32,
                atlas_texel,
            };
            commands.bind_pipeline(&self.layout, pipeline.handle(), &pass);
            for command in [offset_of!(Draw, whole), offset_of!(Draw, rest)] {
                commands.draw_indirect(&buffers.draws, index * size_of::<Draw>() + command);
            }
        }
        Ok(())
    }
}
