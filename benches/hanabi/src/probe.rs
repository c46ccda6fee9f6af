//! GPU queries placed around Hanabi's work, and read-back of their results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::core_pipeline::core_3d::{Transparent3d, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::schedule::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::renderer::{
    RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue, ViewQuery,
};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use wgpu::{BufferUsages, PipelineStatisticsTypes, QueryType};

const SIM_START: u32 = 0;
const SIM_END: u32 = 1;
const DRAW_START: u32 = 2;
const DRAW_END: u32 = 3;
const STAMPS: u32 = 4;

/// Which queries a frame records.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Probe {
    Off,
    Timestamps,
    /// Draws the particles a second time, under a pipeline statistics query.
    Census,
}

/// The device Bevy renders with, and the query sets.
#[derive(Resource, Clone)]
pub struct Gpu {
    device: wgpu::Device,
    queue: RenderQueue,
    timestamps: wgpu::QuerySet,
    statistics: wgpu::QuerySet,
    /// Early frames may render no view, and a query that was never written must not be resolved.
    census_recorded: Arc<AtomicBool>,
}

impl Gpu {
    /// Adds the query systems to a finished `app`.
    pub fn attach(app: &mut App) -> Self {
        let device = app.world().resource::<RenderDevice>().wgpu_device().clone();
        let query_set = |ty, count| {
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count })
        };
        let counters = PipelineStatisticsTypes::CLIPPER_INVOCATIONS
            | PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS;
        let gpu = Self {
            timestamps: query_set(QueryType::Timestamp, STAMPS),
            statistics: query_set(QueryType::PipelineStatistics(counters), 1),
            census_recorded: default(),
            queue: app.world().resource::<RenderQueue>().clone(),
            device,
        };
        // Hanabi simulates after the start of the root graph and before any camera's schedule.
        app.sub_app_mut(RenderApp)
            .insert_resource(gpu.clone())
            .insert_resource(Probe::Off)
            .add_systems(RenderGraph, stamp::<SIM_START>.in_set(RenderGraphSystems::Begin))
            .add_systems(
                Core3d,
                (
                    stamp::<SIM_END>.before(Core3dSystems::Prepass),
                    stamp::<DRAW_START>.after(main_opaque_pass_3d).before(main_transparent_pass_3d),
                    (stamp::<DRAW_END>, census)
                        .chain()
                        .after(main_transparent_pass_3d)
                        .in_set(Core3dSystems::MainPass),
                ),
            );
        gpu
    }

    /// Blocks until all submitted work has finished.
    pub fn drain(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("device lost");
    }

    /// Simulation and drawing milliseconds of the last `Probe::Timestamps` frame.
    pub fn pass_times(&self) -> [f64; 2] {
        let ticks = self.resolve(&self.timestamps, STAMPS, STAMPS);
        let ms_per_tick = f64::from(self.queue.get_timestamp_period()) * 1e-6;
        [(SIM_START, SIM_END), (DRAW_START, DRAW_END)]
            .map(|(from, to)| (ticks[to as usize] - ticks[from as usize]) as f64 * ms_per_tick)
    }

    /// Quads submitted and fragments shaded in the last `Probe::Census` frame.
    pub fn quads_and_fragments(&self) -> (u64, u64) {
        if !self.census_recorded.swap(false, Ordering::Relaxed) {
            return (0, 0);
        }
        let counters = self.resolve(&self.statistics, 1, 2);
        (counters[0] / 2, counters[1])
    }

    /// Bytes in the allocations that carry one of Hanabi's labels.
    pub fn hanabi_bytes(&self) -> u64 {
        let report = self.device.generate_allocator_report();
        report
            .iter()
            .flat_map(|report| &report.allocations)
            .filter(|allocation| allocation.name.starts_with("hanabi"))
            .map(|allocation| allocation.size)
            .sum()
    }

    /// The texels of an RGBA16F texture whose width is a multiple of 32.
    pub fn texels(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let row = texture.width() * 8;
        self.download(u64::from(row * texture.height()), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        })
    }

    fn resolve(&self, set: &wgpu::QuerySet, queries: u32, values: u32) -> Vec<u64> {
        let size = u64::from(values) * 8;
        let resolved = self.buffer(size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let bytes = self.download(size, |encoder, buffer| {
            encoder.resolve_query_set(set, 0..queries, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        });
        let (words, _) = bytes.as_chunks();
        words.iter().copied().map(u64::from_le_bytes).collect()
    }

    fn download(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let buffer = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&default());
        fill(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |result| {
            result.expect("read-back failed");
        });
        self.drain();
        buffer.get_mapped_range(..).to_vec()
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}

fn stamp<const INDEX: u32>(probe: Res<Probe>, gpu: Res<Gpu>, mut context: RenderContext) {
    if *probe == Probe::Timestamps {
        context.command_encoder().write_timestamp(&gpu.timestamps, INDEX);
    }
}

/// Hanabi keeps its buffers private, so the live particles are counted by replaying its draws.
fn census(
    world: &World,
    view: ViewQuery<(&ExtractedView, &ViewTarget, &ViewDepthTexture)>,
    phases: Res<ViewSortedRenderPhases<Transparent3d>>,
    mut context: RenderContext,
) {
    if *world.resource::<Probe>() != Probe::Census {
        return;
    }
    let gpu = world.resource::<Gpu>();
    gpu.census_recorded.store(true, Ordering::Relaxed);
    let entity = view.entity();
    let (view, target, depth) = view.into_inner();
    let mut pass = context.begin_tracked_render_pass(wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(wgpu::StoreOp::Store)),
        ..default()
    });
    pass.wgpu_pass().begin_pipeline_statistics_query(&gpu.statistics, 0);
    if let Some(phase) = phases.get(&view.retained_view_entity) {
        phase.render(&mut pass, world, entity).expect("census draw failed");
    }
    pass.wgpu_pass().end_pipeline_statistics_query();
}
