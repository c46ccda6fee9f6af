//! What each frame took and how many particles it had, read once it has finished.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ash::vk;

use super::gather::counter;
use crate::error::Result;
use crate::gpu::{Access, Buffer, Commands, Context, MemoryUse, Stopwatch, Stretch, lock};

/// What to measure in each frame. At first nothing is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reporting {
    /// Writes timestamps around `simulate`, and each `prepare` and `draw`.
    pub times: bool,
    /// Counts the living, in one short pass at the end of `simulate`.
    pub alive: bool,
}

/// What was measured in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The frame's number.
    pub frame: u64,
    /// How many particles were alive, on both simulators.
    pub alive: Option<u64>,
    /// The device's milliseconds for `simulate`, less the count. It is `None`, and there are no `views`, if the
    /// device has no timestamps or the frame used more than 1,024 of them.
    pub simulate_ms: Option<f32>,
    /// In the order in which they were prepared.
    pub views: Vec<ViewTimes>,
}

/// The device's milliseconds for one view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ViewTimes {
    /// For `prepare`.
    pub prepare_ms: f32,
    /// For all its draws together. A tiling GPU cannot time part of a render pass well.
    pub draw_ms: f32,
}

/// Views are named by their indices.
#[derive(Clone, Copy)]
pub(super) enum Call {
    Simulate,
    Prepare(usize),
    Draw(usize),
}

struct Count {
    on_device: Buffer,
    copy: Buffer,
}

/// One frame's measurements. What it holds on the device is made when first needed, and then reused.
#[derive(Default)]
struct Sheet {
    frame: u64,
    taken: Reporting,
    stopwatch: Option<Stopwatch>,
    /// Threads may draw at once. `None` is for a call that found the stopwatch used up.
    timed: Mutex<Vec<(Call, Option<Stretch>)>>,
    count: Option<Count>,
}

#[derive(Default)]
pub(super) struct Reports {
    pub(super) wanted: Reporting,
    pub(super) latest: Option<Report>,
    /// Oldest first.
    in_flight: VecDeque<Sheet>,
    idle: Vec<Sheet>,
}

impl Reports {
    pub(super) fn begin_frame(
        &mut self,
        commands: Commands,
        context: &Arc<Context>,
        frame: u64,
    ) -> Result<()> {
        let sheet = self.in_flight.push_back_mut(self.idle.pop().unwrap_or_default());
        (sheet.frame, sheet.taken) = (frame, Reporting::default());
        lock(&sheet.timed).clear();
        if self.wanted.times {
            if sheet.stopwatch.is_none() {
                sheet.stopwatch = Stopwatch::new(context)?;
            }
            sheet.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.reset(commands));
            sheet.taken.times = true;
        }
        Ok(())
    }

    /// Times what `record` records, in a pass with this many views, as the call that it names.
    pub(super) fn time<T>(
        &self,
        commands: Commands,
        views: u32,
        record: impl FnOnce() -> Result<(Call, T)>,
    ) -> Result<T> {
        let sheet = self.in_flight.back().filter(|sheet| sheet.taken.times);
        let Some((sheet, Some(stopwatch))) = sheet.map(|sheet| (sheet, &sheet.stopwatch)) else {
            return Ok(record()?.1);
        };
        let (recorded, stretch) = stopwatch.time(commands, views, record);
        let (call, result) = recorded?;
        lock(&sheet.timed).push((call, stretch));
        Ok(result)
    }

    /// If a count is wanted, has `record` leave it in a [`counter`], and records its copy.
    pub(super) fn count(
        &mut self,
        commands: Commands,
        context: &Arc<Context>,
        record: impl FnOnce(&Buffer) -> Result<()>,
    ) -> Result<()> {
        let Some(sheet) = self.in_flight.back_mut().filter(|_| self.wanted.alive) else {
            return Ok(());
        };
        let count = match &mut sheet.count {
            Some(count) => count,
            none => {
                let usage = vk::BufferUsageFlags::TRANSFER_DST;
                let copy = Buffer::new(context, "count", COUNT_BYTES, usage, MemoryUse::Readback)?;
                none.insert(Count { on_device: counter(context)?, copy })
            }
        };
        record(&count.on_device)?;
        let region = vk::BufferCopy::default().size(COUNT_BYTES);
        commands.copy(count.on_device.handle(), &count.copy, region);
        // Read after write: the host reads the copy.
        commands.barrier(Access::COPY, Access::HOST_READ);
        sheet.taken.alive = true;
        Ok(())
    }

    /// # Safety
    ///
    /// The frames up to `frame` have finished.
    pub(super) unsafe fn finish(&mut self, frame: u64) {
        while let Some(mut sheet) = self.in_flight.pop_front_if(|sheet| sheet.frame <= frame) {
            // SAFETY: the caller's promise.
            self.latest = (sheet.taken != Reporting::default()).then(|| unsafe { sheet.read() });
            self.idle.push(sheet);
        }
    }
}

/// The two words that add up to the count.
const COUNT_BYTES: u64 = 8;

impl Sheet {
    /// # Safety
    ///
    /// Its frame has finished.
    unsafe fn read(&mut self) -> Report {
        let alive = self.count.as_mut().filter(|_| self.taken.alive).map(|count| {
            // SAFETY: the caller's promise.
            let words: [u32; 2] = bytemuck::pod_read_unaligned(unsafe { count.copy.mapped() });
            words.into_iter().map(u64::from).sum()
        });
        Report { frame: self.frame, alive, ..self.times().unwrap_or_default() }
    }

    fn times(&self) -> Option<Report> {
        let mut report = Report::default();
        for &(call, stretch) in lock(&self.timed).iter() {
            let milliseconds = self.stopwatch.as_ref()?.read(stretch?)?;
            if let Call::Prepare(view) | Call::Draw(view) = call {
                report.views.resize(report.views.len().max(view + 1), ViewTimes::default());
            }
            match call {
                Call::Simulate => report.simulate_ms = Some(milliseconds),
                Call::Prepare(view) => report.views[view].prepare_ms = milliseconds,
                Call::Draw(view) => report.views[view].draw_ms += milliseconds,
            }
        }
        Some(report)
    }
}
