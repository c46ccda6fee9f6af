//! GPU particles for your own Vulkan engine.

pub mod effect;
pub mod formats;
