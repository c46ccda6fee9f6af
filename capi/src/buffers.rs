//! Particles for a host that draws its own.

use motes::ash::vk;
use motes::{ParticleBuffers, ParticleRequest};

use crate::arguments::{Desc, Filled, Unchecked, not_null, unless_zero};
use crate::context::{MotesContext, change};
use crate::handles::MotesEffect;
use crate::result::MotesResult;

/// Which particles to list.
#[repr(C)]
pub(crate) struct MotesParticleRequest {
    struct_size: usize,
    /// Those of all its instances.
    effect: MotesEffect,
    /// The point in the world that positions are measured from, such as the eye.
    origin: [f64; 3],
    /// How many vertices or indices the host draws for each. 0 is 1.
    vertex_count: u32,
    /// Only those of the emitter with this index, if `has_emitter`.
    emitter: u32,
    has_emitter: Unchecked<bool>,
}

/// Particles on the device, until the next frame is simulated; docs/embedding.md has their layout.
/// Its `struct_size` must be set before it is filled in.
#[repr(C)]
pub(crate) struct MotesParticleBuffers {
    struct_size: usize,
    /// The living, with no gaps and in no order: a storage buffer, a vertex buffer and a source of
    /// copies.
    particles: vk::Buffer,
    /// One command with an instance for each, for `vkCmdDrawIndirect` and `vkCmdDrawIndexedIndirect`
    /// alike. It is a storage buffer and a source of copies too.
    draw: vk::Buffer,
    /// There are no more particles than this.
    capacity: u32,
    /// The bytes from one to the next.
    stride: u32,
}

/// Records the listing of an effect's particles in buffers, which later commands may read with no
/// barrier. `commands` is as for `motes_simulate`, and is submitted after it.
#[unsafe(no_mangle)]
extern "C" fn motes_request_particles(
    motes: Option<&mut MotesContext>,
    commands: vk::CommandBuffer,
    request: Desc<MotesParticleRequest>,
    buffers: Filled<MotesParticleBuffers>,
) -> MotesResult {
    change(motes, |motes| {
        buffers.put("buffers", |struct_size| {
            let (request, commands) = (request.get("request")?, not_null(commands, "commands")?);
            let request = ParticleRequest {
                effect: request.effect.key()?,
                emitter: request.has_emitter.is_set().then_some(request.emitter),
                origin: request.origin.into(),
                vertex_count: unless_zero(request.vertex_count).unwrap_or(1),
            };
            // SAFETY: the header asks the same of C.
            let ParticleBuffers { particles, draw, capacity, .. } =
                unsafe { motes.player.device_mut()?.request_particles(commands, &request) }?;
            let stride = ParticleBuffers::STRIDE;
            Ok(MotesParticleBuffers { struct_size, particles, draw, capacity, stride })
        })
    })
}
