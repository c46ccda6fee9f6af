//! Times stretches of commands, and reads the results late, without waiting.

use std::sync::Arc;

use ash::vk;

use super::frames::MOST_IN_FLIGHT;
use super::{Commands, Context, CreateInfo, Owned};
use crate::error::Result;

/// Each frame has this many timestamps: the start and end of two stretches.
const STAMPS: u32 = 4;

/// One frame's timestamps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lap {
    pool: vk::QueryPool,
    first: u32,
}

impl Lap {
    /// Times what `record` records as stretch 0 or 1. Each may be timed once.
    pub(crate) fn time<T>(self, commands: Commands, stretch: u32, record: impl FnOnce() -> T) -> T {
        commands.write_timestamp(self.pool, self.first + 2 * stretch);
        let result = record();
        commands.write_timestamp(self.pool, self.first + 2 * stretch + 1);
        result
    }
}

pub(crate) struct Timer {
    context: Arc<Context>,
    pool: Owned<vk::QueryPool>,
    next: u32,
}

impl Timer {
    /// `None` if the device's queues have no timestamps.
    pub(crate) fn new(context: &Arc<Context>) -> Result<Option<Self>> {
        if context.limits.timestamp_compute_and_graphics == vk::FALSE {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(STAMPS * MOST_IN_FLIGHT as u32);
        Ok(Some(Self { context: context.clone(), pool: info.create(context, "timer")?, next: 0 }))
    }

    /// At most once a frame, outside a render pass.
    pub(crate) fn start_lap(&mut self, commands: Commands) -> Lap {
        let lap = Lap { pool: self.pool.handle(), first: STAMPS * self.next };
        self.next = (self.next + 1) % MOST_IN_FLIGHT as u32;
        commands.reset_queries(lap.pool, lap.first, STAMPS);
        lap
    }

    /// Both stretches together, in milliseconds. The lap's frame has finished, and timed both.
    pub(crate) fn read(&self, lap: Lap) -> Option<f32> {
        let mut stamps = [0u64; STAMPS as usize];
        // SAFETY: the queries are in the pool, and without `WAIT` the call returns at once.
        unsafe {
            self.context.device.get_query_pool_results(
                lap.pool,
                lap.first,
                &mut stamps,
                vk::QueryResultFlags::TYPE_64,
            )
        }
        .ok()?;
        // A counter with few bits may have wrapped.
        let ticks =
            stamps[1].checked_sub(stamps[0])?.checked_add(stamps[3].checked_sub(stamps[2])?)?;
        Some(ticks as f32 * self.context.limits.timestamp_period / 1e6)
    }
}
