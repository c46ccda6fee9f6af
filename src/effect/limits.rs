//! The largest and smallest values that an effect may hold.

/// Emitters in one effect.
pub const MAX_EMITTERS: usize = 256;
/// Keys of one curve or gradient, and bursts of one emitter.
pub const MAX_KEYS: usize = 256;
/// Texels along a side of a texture: the most that every Vulkan device takes.
pub const MAX_IMAGE_SIDE: u32 = 4096;
/// Particles that one instance may need room for at once.
pub const MAX_PARTICLES: u64 = 1_000_000_000;
/// Any lifetime, delay or duration, in seconds: about three years.
pub const MAX_SECONDS: f32 = 1e8;
/// The shortest loop, in seconds: its duration and delay together.
pub const MIN_LOOP_SECONDS: f32 = 0.001;
/// The lowest rate but 0, in births a second. A longer gap overflows a run's interval.
pub const MIN_RATE: f32 = 0.001;
/// The highest rate, in births a second.
pub const MAX_RATE: f32 = 1e9;
/// The magnitude of any other number, so that products of a few stay finite.
pub const MAX_MAGNITUDE: f32 = 1e9;
