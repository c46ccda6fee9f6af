//! The passes that simulate and draw, and [`Motes`], through which a host records them.

mod atlas;
mod bindings;
mod camera;
mod census;
mod chooser;
mod drawing;
mod half;
mod looks;
mod mipmaps;
mod motes;
mod passes;
mod pipeline;
mod pipelines;
mod quads;
mod raster;
mod residents;
mod shaders;
mod simulation;
mod simulators;
mod slot;
mod sort;
mod sprites;
mod target;
mod variants;
mod view;

pub use camera::{Camera, ViewAxes};
pub use census::CensusId;
pub use motes::Motes;
pub use simulators::SimulatorChoice;
pub use target::{DepthSampling, Occlusion, Pass, Raster, TargetDesc, TargetId};
pub use view::{PreparedView, SceneDepth, View};

#[cfg(feature = "standalone")]
pub(crate) use {
    mipmaps::mipmaps,
    pipeline::{Stages, build as build_pipeline},
    shaders::scenery as scenery_shaders,
};
