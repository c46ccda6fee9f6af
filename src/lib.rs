//! GPU particles for your own Vulkan engine.
//!
//! An [`Effect`] is plain data, read from a file or built in Rust. [`Motes`] borrows the host's
//! device, plays instances of effects, and records its passes into the host's command buffers. It
//! never submits or waits.
//!
//! ```no_run
//! use motes::ash::vk;
//! use motes::{Camera, DeviceDesc, Effect, Motes, Pass, Placement, TargetDesc, View};
//!
//! # fn host(
//! #     device: DeviceDesc,
//! #     render_pass: vk::RenderPass,
//! #     commands: vk::CommandBuffer,
//! #     camera: Camera,
//! # ) -> Result<(), Box<dyn std::error::Error>> { unsafe {
//! let mut motes = Motes::new(device)?;
//! let pass = Pass::RenderPass { render_pass, subpass: 0 };
//! let target = motes.add_target(TargetDesc::new(pass, vk::Format::B8G8R8A8_SRGB))?;
//! let fountain = motes.add_effect(&Effect::open("effects/fountain.toml")?)?;
//! motes.spawn(fountain, Placement::default(), 0)?;
//!
//! for frame in 0.. {
//!     motes.advance(1.0 / 60.0)?;
//!     motes.simulate(commands, frame)?;
//!     let view = motes.prepare(commands, &View { target, cameras: &[camera], depth: None })?;
//!     // Begin the render pass, and draw the scene.
//!     motes.draw(commands, &view)?;
//!     // End the pass and submit. Later, when the frame's fence has signalled:
//!     motes.finish_frame(frame);
//! }
//! # } Ok(()) }
//! ```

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
    Camera, Census, CensusId, DepthSampling, Motes, Particle, Pass, PreparedView, SceneDepth,
    TargetDesc, TargetId, View, ViewAxes,
};
pub use world::{EffectId, Instance, InstanceId, Placement};
