//! Times passes on the device.

use std::rc::Rc;

use motes::ash::vk;
use motes::standalone::Gpu;

/// The moments between a frame's passes.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Start,
    Simulated,
    Prepared,
    Drawn,
}

const MARKS: usize = 4;

pub(super) struct Stopwatch {
    gpu: Rc<Gpu>,
    pool: vk::QueryPool,
}

impl Stopwatch {
    pub(super) fn new(gpu: &Rc<Gpu>) -> motes::Result<Self> {
        if gpu.limits().timestamp_compute_and_graphics == vk::FALSE {
            return Err(motes::Error::Unsupported("timestamps".into()));
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MARKS as u32);
        // SAFETY: the description is complete.
        let pool = unsafe { gpu.device().create_query_pool(&info, None) };
        let pool =
            pool.map_err(|result| motes::Error::Vulkan { call: "vkCreateQueryPool", result })?;
        Ok(Self { gpu: gpu.clone(), pool })
    }

    /// Notes when all earlier commands have finished.
    ///
    /// # Safety
    ///
    /// `commands` is recording outside a render pass, and has finished before `self` is dropped.
    pub(super) unsafe fn mark(&self, commands: vk::CommandBuffer, mark: Mark) {
        let device = self.gpu.device();
        // SAFETY: the caller's promise, and each query is reset before it is written.
        unsafe {
            if let Mark::Start = mark {
                device.cmd_reset_query_pool(commands, self.pool, 0, MARKS as u32);
            }
            device.cmd_write_timestamp(
                commands,
                vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                self.pool,
                mark as u32,
            );
        }
    }

    /// Milliseconds from each mark of a finished frame to the next.
    pub(super) fn laps(&self) -> motes::Result<[f64; MARKS - 1]> {
        let mut stamps = [0u64; MARKS];
        // SAFETY: the pool has this many queries.
        unsafe {
            self.gpu.device().get_query_pool_results(
                self.pool,
                0,
                &mut stamps,
                vk::QueryResultFlags::TYPE_64,
            )
        }
        .map_err(|result| motes::Error::Vulkan { call: "vkGetQueryPoolResults", result })?;
        let tick = f64::from(self.gpu.limits().timestamp_period) / 1e6;
        Ok(std::array::from_fn(|lap| stamps[lap + 1].saturating_sub(stamps[lap]) as f64 * tick))
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        // SAFETY: whoever made a mark promised that it has finished.
        unsafe { self.gpu.device().destroy_query_pool(self.pool, None) }
    }
}
