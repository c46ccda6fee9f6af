//! Brings the events that the GPU finds back to the host, late and without waiting.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{Access, Buffer, Commands, Context, MemoryUse};
use crate::layout::{Birth, EVENTS_PER_FRAME, Group};
use crate::world::{Events, Owner, Plan, Simulator};

const RECORD_BYTES: usize = size_of::<Birth>();
/// The first record only counts the others.
const LIST_BYTES: u64 = (1 + EVENTS_PER_FRAME as u64) * RECORD_BYTES as u64;

struct Parcel {
    frame: u64,
    copy: Buffer,
    /// Those that may have events, by their numbers.
    groups: BTreeMap<u32, (Group, Owner)>,
}

#[derive(Default)]
pub(super) struct Courier {
    pub(super) arrived: Events,
    /// Oldest first.
    in_flight: VecDeque<Parcel>,
    idle: Vec<Buffer>,
}

impl Courier {
    /// Records a copy of the events that simulation has left among `births`.
    pub(super) fn record(
        &mut self,
        commands: Commands,
        context: &Arc<Context>,
        frame: u64,
        plan: &Plan,
        births: &Buffer,
    ) -> Result<()> {
        let Some(first) = plan.event_list else { return Ok(()) };
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let new = || Buffer::new(context, "events", LIST_BYTES, usage, MemoryUse::Readback);
        let copy = self.idle.pop().map_or_else(new, Ok)?;
        // Read after write: the finished list is copied.
        commands.barrier(Access::COMPUTE, Access::COPY);
        let start = u64::from(first) * RECORD_BYTES as u64;
        let region = vk::BufferCopy::default().src_offset(start).size(LIST_BYTES);
        commands.copy(births.handle(), &copy, region);
        // Read after write: the host reads the copy.
        commands.barrier(Access::COPY, Access::HOST_READ);
        let jobs = plan.reporting_variants(Simulator::Gpu).flat_map(|variant| &variant.jobs);
        let groups = jobs.map(|job| (job.group, plan.group(job.group))).collect();
        self.in_flight.push_back(Parcel { frame, copy, groups });
        Ok(())
    }

    /// # Safety
    ///
    /// The frames up to `frame` have finished.
    pub(super) unsafe fn finish(&mut self, frame: u64) {
        while let Some(mut parcel) = self.in_flight.pop_front_if(|parcel| parcel.frame <= frame) {
            // SAFETY: the caller's promise.
            let bytes = unsafe { parcel.copy.mapped() };
            let mut records = bytes.chunks_exact(RECORD_BYTES).map(bytemuck::pod_read_unaligned);
            // A wipe leaves all ones.
            let total = records.next().map_or(0, |count: Birth| count.id.wrapping_add(1));
            self.arrived.add_frame(records, total as usize, |number| parcel.groups[&number]);
            self.idle.push(parcel.copy);
        }
    }
}
