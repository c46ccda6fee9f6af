//! Reading particles back, late and without waiting.

use ash::vk;
use glam::{DVec3, Mat3, Vec2, Vec3, Vec4};
use slotmap::SlotMap;

use super::shaders;
use super::simulation::Simulation;
use super::variants::Variants;
use crate::error::{Error, Result};
use crate::gpu::{Access, Buffer, Commands, Frames, MemoryUse, binding_limit};
use crate::layout::{self, Group, NONE};
use crate::world::{InstanceId, Owner, Plan, Simulator};

slotmap::new_key_type! {
    /// Names a census that has been asked for and not yet taken.
    pub struct CensusId;
}

/// A living particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Whose it is.
    pub instance: InstanceId,
    /// Its emitter's index in the effect.
    pub emitter: u32,
    /// Tells it from the emitter's other particles, at any frame rate.
    pub id: u32,
    /// In the world, before any view scale.
    pub position: DVec3,
    /// Along the world's axes. In local space it leaves out the instance's own motion.
    pub velocity: Vec3,
    /// In the effect's colour space, before any tint.
    pub colour: Vec4,
    /// Width and height, before any stretch and before the instance's scale.
    pub size: Vec2,
    /// Radians.
    pub rotation: f32,
    /// The flipbook's frame, among those that play. The fraction is the way to the next.
    pub frame: f32,
    /// Seconds since its birth.
    pub age: f32,
    /// Seconds until its death.
    pub life_left: f32,
}

/// The particles of one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// How many were alive, over all instances.
    pub alive: u64,
    /// All of them, or an even sample if there was not room for all.
    pub particles: Vec<Particle>,
}

/// A census that the device may still be writing.
struct Pending {
    frame: u64,
    count: Buffer,
    particles: Buffer,
    particle_count: usize,
    groups: Vec<Group>,
    owners: Vec<Owner>,
}

pub(super) struct Censuses {
    variants: Variants,
    pending: SlotMap<CensusId, Pending>,
}

impl Censuses {
    pub(super) fn new() -> Self {
        Self { variants: Variants::new(shaders::INSPECT), pending: SlotMap::default() }
    }

    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        simulation: &Simulation,
        plan: &Plan,
        most: usize,
    ) -> Result<CensusId> {
        for variant in plan.busy_variants(Simulator::Gpu) {
            self.variants.build(&simulation.layout, variant.key.switches)?;
        }
        let every = if most == 0 { 0 } else { plan.sprite_count.div_ceil(most as u64) };
        let particle_count = if every == 0 { 0 } else { plan.sprite_count.div_ceil(every) };
        let bytes = particle_count.max(1) * size_of::<layout::Particle>() as u64;
        binding_limit(frames.context(), "particles of a census", bytes)?;

        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let buffer = |size, memory| Buffer::new(frames.context(), "census", size, usage, memory);
        // Counted on the device, since atomics across the bus are very slow.
        let counter = buffer(4, MemoryUse::Device)?;
        let (count, particles) =
            (buffer(4, MemoryUse::Readback)?, buffer(bytes, MemoryUse::Readback)?);
        let set = simulation.make_set(frames, [particles.resource(), counter.resource()])?;

        commands.update(&counter, &[0u32]);
        // Write after write: the pass adds to the cleared count.
        commands.barrier(Access::COPY, Access::COMPUTE);
        commands.bind_set(&simulation.layout, set);
        self.variants.inspect(commands, &simulation.layout, plan, every as u32);
        // Read after write: the finished count is copied.
        commands.barrier(Access::COMPUTE, Access::COPY);
        commands.copy(counter.handle(), &count, vk::BufferCopy::default().size(4));
        // Read after write: the host reads the count and the particles.
        commands.barrier(Access::COMPUTE | Access::COPY, Access::HOST_READ);
        frames.retire(counter);

        let described = if particle_count == 0 { 0 } else { plan.groups.len() };
        Ok(self.pending.insert(Pending {
            frame: frames.current().unwrap_or_default(),
            count,
            particles,
            particle_count: particle_count as usize,
            groups: plan.groups[..described].to_vec(),
            owners: plan.owners[..described].to_vec(),
        }))
    }

    pub(super) fn take(&mut self, frames: &Frames, id: CensusId) -> Result<Option<Census>> {
        if !frames.has_finished(self.pending.get(id).ok_or(Error::Stale("census"))?.frame) {
            return Ok(None);
        }
        Ok(self.pending.remove(id).map(|mut pending| {
            // SAFETY: the only frame that used the buffers has finished.
            let (count, records) = unsafe { (pending.count.mapped(), pending.particles.mapped()) };
            let records =
                records.chunks_exact(size_of::<layout::Particle>()).take(pending.particle_count);
            let living = records
                .map(bytemuck::pod_read_unaligned::<layout::Particle>)
                .filter(|record| record.group != NONE);
            Census {
                alive: bytemuck::pod_read_unaligned::<u32>(count).into(),
                particles: living
                    .map(|record| {
                        in_world(
                            &record,
                            &pending.groups[record.group as usize],
                            &pending.owners[record.group as usize],
                        )
                    })
                    .collect(),
            }
        }))
    }
}

fn in_world(record: &layout::Particle, group: &Group, owner: &Owner) -> Particle {
    let axes = Mat3::from_cols(group.axis_x, group.axis_y, group.axis_z);
    Particle {
        instance: owner.instance,
        emitter: owner.emitter,
        id: record.id,
        position: group.origin_high.as_dvec3()
            + group.origin_low.as_dvec3()
            + (axes * record.position).as_dvec3(),
        velocity: axes * record.velocity,
        colour: record.colour,
        size: record.size,
        rotation: record.rotation * std::f32::consts::TAU,
        frame: record.frame,
        age: record.age,
        life_left: record.life_left,
    }
}
