//! One look at a frame's particles.

use std::sync::Arc;

use ash::vk;
use glam::Vec2;

use super::{Camera, DepthSampling, TargetDesc, TargetId};
use crate::error::{Result, require};
use crate::gpu::{Buffer, Commands, Context, Frames, GrowingBuffer, MemoryUse};
use crate::layout::{self, Draw, MAX_CAMERAS};
use crate::world::Plan;

/// Those in which a depth aspect can be sampled.
const SAMPLED_LAYOUTS: [vk::ImageLayout; 7] = [
    vk::ImageLayout::GENERAL,
    vk::ImageLayout::READ_ONLY_OPTIMAL,
    vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
    vk::ImageLayout::DEPTH_READ_ONLY_OPTIMAL,
    vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    vk::ImageLayout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
    vk::ImageLayout::ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT,
];

/// The scene's depth, for soft particles. It must be finished before they are drawn.
#[derive(Clone, Copy, Debug)]
pub struct SceneDepth {
    /// A view of the depth aspect alone: 2D, or a 2D array for a multiview target.
    pub view: vk::ImageView,
    /// Its layout during the draw. It may be the pass's own depth attachment, if that is read-only
    /// and its store operation is `NONE`.
    pub layout: vk::ImageLayout,
    /// Its size over the target's: 1, unless the two are rendered at different scales.
    pub scale: Vec2,
}

/// Where particles are drawn, and from where they are seen.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// The kind of pass.
    pub target: TargetId,
    /// One camera, or for multiview one for each layer up to the highest in the view mask.
    pub cameras: &'a [Camera],
    /// There exactly if the target's [`DepthSampling`] is not `None`.
    pub depth: Option<SceneDepth>,
}

/// A view that has been culled and sorted. It is good until the next frame is simulated.
#[derive(Clone, Copy, Debug)]
pub struct PreparedView {
    pub(super) frame: u64,
    pub(super) index: usize,
    pub(super) target: TargetId,
    pub(super) set: vk::DescriptorSet,
    pub(super) depth_scale: Vec2,
}

pub(super) type CameraRecords = [layout::Camera; MAX_CAMERAS as usize];

impl View<'_> {
    /// Checks the view against its target.
    pub(super) fn camera_records(&self, target: &TargetDesc) -> Result<CameraRecords> {
        require(
            self.cameras.len() == target.camera_count() as usize,
            "a view needs one camera, or one for each layer of its target's view mask",
        )?;
        require(
            self.depth.is_some() == (target.scene_depth != DepthSampling::None),
            "a view must give the scene's depth exactly when its target's `scene_depth` says so",
        )?;
        if let Some(depth) = self.depth {
            let usable = depth.view != vk::ImageView::null()
                && depth.scale.is_finite()
                && depth.scale.min_element() > 0.0;
            require(usable, "the scene's depth needs an image view, and a scale above 0")?;
            require(
                SAMPLED_LAYOUTS.contains(&depth.layout),
                "the scene's depth must be in a `layout` that shaders can read: read-only, or general",
            )?;
        }
        let mut records = CameraRecords::default();
        for (record, camera) in records.iter_mut().zip(self.cameras) {
            *record = camera.record(target.reversed_depth)?;
        }
        Ok(records)
    }
}

/// What one view keeps from `prepare` until `draw`.
pub(super) struct ViewBuffers {
    pub(super) cameras: Buffer,
    /// The visible sprites of each batch, from the batch's first place on.
    pub(super) order: GrowingBuffer,
    pub(super) draws: GrowingBuffer,
}

impl ViewBuffers {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let (size, usage) =
            (size_of::<CameraRecords>() as u64, Usage::UNIFORM_BUFFER | Usage::TRANSFER_DST);
        Ok(Self {
            cameras: Buffer::new(context, "cameras", size, usage, MemoryUse::Device)?,
            order: GrowingBuffer::new(context, "draw order", Usage::empty())?,
            draws: GrowingBuffer::new(context, "draws", Usage::INDIRECT_BUFFER)?,
        })
    }

    pub(super) fn fill(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        plan: &Plan,
        cameras: &CameraRecords,
    ) -> Result<()> {
        self.order.reserve::<u32>(frames, plan.sprite_count)?;
        self.draws.reserve::<Draw>(frames, plan.batches.len() as u64)?;
        commands.update(&self.cameras, cameras);
        Ok(())
    }
}
