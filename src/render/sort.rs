//! The compute passes that find which sprites a view sees, and put them back to front.

use std::sync::Arc;

use ash::vk;

use super::shaders;
use super::view::ViewBuffers;
use crate::error::Result;
use crate::gpu::{
    Access, Binding, Commands, Context, Frames, GrowingBuffer, Owned, PassLayout, Resource,
};
use crate::layout::{self, SORT_DIGITS, SortPass};
use crate::world::{Batch, Plan};

/// A byte of the key in each.
const SORT_PASSES: u32 = 4;
/// Fewer keys than this do not repay a block's own row of counts.
const KEYS_PER_BLOCK: u32 = 1024;
/// Enough workgroups to fill a large GPU.
const MOST_BLOCKS: u32 = 2048;

pub(super) struct Sorter {
    cull: Owned<vk::Pipeline>,
    count: Owned<vk::Pipeline>,
    scan: Owned<vk::Pipeline>,
    scatter: Owned<vk::Pipeline>,
    layout: PassLayout,
    /// Shared by all batches and views, which take turns.
    scratch: GrowingBuffer,
}

/// The bindings that culling and drawing both have: cameras, looks, groups, sprites, details, order.
pub(super) fn view_bindings() -> impl Iterator<Item = Binding> {
    [Binding::Uniform(0)].into_iter().chain((1..6).map(Binding::Storage))
}

impl Sorter {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let bindings = view_bindings().chain([Binding::Storage(6), Binding::Storage(7)]).collect();
        let layout =
            PassLayout::new::<SortPass>(context, "sort", vk::ShaderStageFlags::COMPUTE, bindings)?;
        // One pipeline culls every look.
        let pipeline =
            |shader| layout.compute_pipeline(shader, layout::ANY_ORIENTED | layout::ANY_ROTATED);
        Ok(Self {
            cull: pipeline(shaders::CULL)?,
            count: pipeline(shaders::SORT_COUNT)?,
            scan: pipeline(shaders::SORT_SCAN)?,
            scatter: pipeline(shaders::SORT_SCATTER)?,
            layout,
            scratch: GrowingBuffer::new(context, "sort keys", vk::BufferUsageFlags::empty())?,
        })
    }

    /// `shared` fills [`view_bindings`].
    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        plan: &Plan,
        (shared, view): (&[Resource], &ViewBuffers),
        camera_count: u32,
    ) -> Result<()> {
        let passes =
            plan.busy_batches().map(|(index, batch)| first_pass(index, batch, camera_count));
        let words =
            passes.clone().map(|pass| pass.counts + SORT_DIGITS * (pass.block_count + 1)).max();
        self.scratch.reserve::<u32>(frames, words.unwrap_or(0).into())?;
        let set = frames.make_set(
            &self.layout,
            &[shared, &[self.scratch.resource(), view.draws.resource()]].concat(),
        )?;

        // Read after write: culling and drawing read the cameras.
        commands.barrier(Access::COPY, Access::COMPUTE | Access::DRAW);
        commands.bind_set(&self.layout, set);
        passes.for_each(|pass| self.sort_batch(commands, pass));
        // Read after write: drawing reads the order and its own arguments.
        commands.barrier(Access::COMPUTE, Access::DRAW);
        Ok(())
    }

    fn sort_batch(&self, commands: Commands, mut pass: SortPass) {
        let step = |pipeline: &Owned<vk::Pipeline>, pass: &SortPass, workgroups| {
            commands.bind_pipeline(&self.layout, pipeline.handle(), pass);
            commands.dispatch_workgroups(workgroups);
            // Every hazard: the next step, batch or view reads and rewrites the same scratch.
            commands.barrier(Access::COMPUTE, Access::COMPUTE);
        };
        step(&self.cull, &pass, pass.sprite_count.div_ceil(layout::WORKGROUP_SIZE));
        while pass.number < pass.pass_count {
            step(&self.count, &pass, pass.block_count);
            step(&self.scan, &pass, if pass.pass_count == 1 { 1 } else { SORT_DIGITS });
            step(&self.scatter, &pass, pass.block_count);
            std::mem::swap(&mut pass.keys_from, &mut pass.keys_to);
            pass.number += 1;
        }
    }
}

/// The scratch holds the keys; for a full sort, room to move keys and order to; and the counts.
fn first_pass(index: usize, batch: &Batch, camera_count: u32) -> SortPass {
    let count = batch.sprite_count as u32;
    SortPass {
        batch: index as u32,
        first_sprite: batch.first_sprite as u32,
        sprite_count: count,
        camera_count,
        number: 0,
        pass_count: if batch.ordered { SORT_PASSES } else { 1 },
        block_count: count.div_ceil(KEYS_PER_BLOCK).min(MOST_BLOCKS),
        keys_from: 0,
        keys_to: count,
        spare_order: 2 * count,
        counts: if batch.ordered { 3 * count } else { count },
    }
}
