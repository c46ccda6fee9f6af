//! The passes that simulate and draw, and [`Motes`], through which a host records them.

mod atlas;
mod camera;
mod census;
mod looks;
mod mipmaps;
mod motes;
mod pipeline;
mod quads;
mod shaders;
mod simulation;
mod sort;
mod sprites;
mod target;
mod variants;
mod view;

pub use camera::{Camera, ViewAxes};
pub use census::{Census, CensusId, Particle};
pub use motes::Motes;
pub use target::{DepthSampling, Pass, TargetDesc, TargetId};
pub use view::{PreparedView, SceneDepth, View};
