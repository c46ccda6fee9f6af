//! GPU particles for your own Vulkan engine.
//!
//! An [`Effect`] is plain data, read from a file or built in Rust. [`Motes`] borrows the host's
//! device, plays instances of effects, and records its passes into the host's command buffers. It
//! never submits or waits.
//!
#![doc = include_str!("../docs/embedding.md")]

pub mod effect;
pub mod formats;
#[cfg(feature = "standalone")]
pub mod standalone;

mod error;
mod gpu;
mod layout;
mod program;
mod render;
mod world;

pub use {ash, glam};

pub use effect::Effect;
pub use error::{Error, Result};
pub use gpu::{
    Allocation, AllocationRequest, Allocator, AsyncCompute, DeviceDesc, Enabled, MemoryUse,
    Requirements, Stats,
};
pub use render::{
    Camera, Census, CensusId, DepthSampling, Motes, Occlusion, Particle, Pass, PreparedView,
    Raster, SceneDepth, TargetDesc, TargetId, View, ViewAxes,
};
pub use world::{BodyId, EffectId, Instance, InstanceId, Placement, Scene};
