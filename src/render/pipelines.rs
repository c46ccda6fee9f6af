//! The pipelines of one target, kept equal to what the loaded effects need.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use ash::vk;

use super::pipeline::{self, Stages};
use super::shaders::Modules;
use super::{DepthSampling, TargetDesc, shaders};
use crate::error::Result;
use crate::gpu::{Frames, Owned, PassLayout};
use crate::layout::{DIRECT, Switches};
use crate::program::{BlendState, Program};

type Pipeline = Owned<vk::Pipeline>;

pub(super) struct Layouts<'a> {
    pub(super) quads: &'a PassLayout,
    /// `None` if the device cannot run the compute rasteriser.
    pub(super) raster: Option<&'a PassLayout>,
}

struct QuadPipeline {
    pipeline: Pipeline,
    /// The looks that it can draw.
    covers: Switches,
}

/// They draw the looks that the main batch's quad pipeline does.
pub(super) struct RasterPipelines {
    pub(super) splat: Pipeline,
    pub(super) tiles: Pipeline,
    pub(super) merge: Pipeline,
    /// Only a fixed-point target has caps.
    pub(super) cap: Option<Pipeline>,
    /// By variant.
    pub(super) direct: HashMap<Switches, Pipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Host,
    /// Our own picture of the main batch. Its alpha gathers how much the sprites cover.
    HalfSize,
}

pub(super) struct Target {
    pub(super) desc: TargetDesc,
    role: Role,
    quads: BTreeMap<BlendState, QuadPipeline>,
    pub(super) raster: Option<RasterPipelines>,
}

impl Target {
    /// Whoever adds a target vouches for its pass until it is removed.
    pub(super) fn new(desc: TargetDesc, role: Role) -> Self {
        Self { desc, role, quads: BTreeMap::new(), raster: None }
    }

    pub(super) fn quads(&self, state: BlendState) -> Option<vk::Pipeline> {
        self.quads.get(&state).map(|quads| quads.pipeline.handle())
    }

    /// Builds the pipelines that `programs` need and it lacks.
    pub(super) fn cover<'a>(
        &mut self,
        layouts: &Layouts,
        frames: &mut Frames,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<()> {
        let emitters = programs.flat_map(|program| &program.emitters);
        let raster_layout = layouts.raster.filter(|_| self.desc.allows_compute());
        let mut wanted = BTreeMap::<_, Switches>::new();
        for emitter in emitters.clone() {
            *wanted.entry(emitter.appearance.state).or_default() |= emitter.appearance.needs;
        }
        wanted.retain(|&state, _| self.role == Role::Host || state == BlendState::MAIN);
        for (state, needs) in wanted {
            let covered = self.quads.get(&state).map(|quads| quads.covers);
            let covers = needs | covered.unwrap_or_default();
            if covered == Some(covers) {
                continue;
            }
            let pipeline = self.graphics(layouts, Stages::Quads(self.blending(state), covers))?;
            if let (BlendState::MAIN, Some(raster_layout)) = (state, raster_layout) {
                self.cover_raster(layouts, raster_layout, frames, covers)?;
            }
            frames.retire(self.quads.insert(state, QuadPipeline { pipeline, covers }));
        }
        if let (Some(raster), Some(layout)) = (&mut self.raster, raster_layout) {
            for variant in
                emitters.map(|emitter| emitter.variant).filter(|variant| variant.any_of(DIRECT))
            {
                if let Entry::Vacant(entry) = raster.direct.entry(variant) {
                    entry.insert(compute(&self.desc, layout, shaders::RASTER_DIRECT, variant)?);
                }
            }
        }
        Ok(())
    }

    fn cover_raster(
        &mut self,
        layouts: &Layouts,
        layout: &PassLayout,
        frames: &mut Frames,
        covers: Switches,
    ) -> Result<()> {
        let splat = compute(&self.desc, layout, shaders::RASTER_SPLAT, covers)?;
        let tiles = compute(&self.desc, layout, shaders::RASTER_TILES, covers)?;
        if let Some(raster) = &mut self.raster {
            frames.retire([
                std::mem::replace(&mut raster.splat, splat),
                std::mem::replace(&mut raster.tiles, tiles),
            ]);
        } else {
            let merge = self.graphics(layouts, Stages::Merge(self.blending(BlendState::MAIN)))?;
            let cap =
                self.desc.clamps().then(|| self.graphics(layouts, Stages::Cap)).transpose()?;
            self.raster =
                Some(RasterPipelines { splat, tiles, merge, cap, direct: HashMap::new() });
        }
        Ok(())
    }

    fn blending(&self, mut state: BlendState) -> BlendState {
        state.writes_alpha |= self.role == Role::HalfSize;
        state
    }

    fn graphics(&self, layouts: &Layouts, stages: Stages) -> Result<Pipeline> {
        // SAFETY: see `new`.
        unsafe { pipeline::build(layouts.quads, &self.desc, stages) }
    }
}

fn compute(
    target: &TargetDesc,
    layout: &PassLayout,
    modules: Modules,
    switches: Switches,
) -> Result<Pipeline> {
    let enabled = layout.context().enabled;
    let shader = modules[usize::from(enabled.int64_atomics)]
        [usize::from(target.scene_depth != DepthSampling::None)];
    layout.compute_pipeline(shader, switches | target.switches(enabled))
}
