//! Counts and times, which arrive late and never block.

use motes::Reporting;

use crate::arguments::{Desc, Filled, Unchecked};
use crate::context::{MotesContext, change};
use crate::result::MotesResult;

/// What to measure in each frame.
#[repr(C)]
pub(crate) struct MotesReporting {
    struct_size: usize,
    /// Writes timestamps around each call that simulates, prepares or draws.
    times: Unchecked<bool>,
    /// Counts the living, in one short pass at the end of `motes_simulate`.
    alive: Unchecked<bool>,
}

/// Says what to measure, from the next frame on. At first nothing is.
#[unsafe(no_mangle)]
extern "C" fn motes_set_reporting(
    motes: Option<&mut MotesContext>,
    reporting: Desc<MotesReporting>,
) -> MotesResult {
    change(motes, |motes| {
        let MotesReporting { times, alive, .. } = reporting.get("reporting")?;
        let reporting = Reporting { times: times.is_set(), alive: alive.is_set() };
        motes.player.device_mut().map(|device| device.set_reporting(reporting))
    })
}

/// The device's milliseconds for one view.
#[repr(C)]
pub(crate) struct MotesViewTimes {
    prepare_ms: f32,
    /// For all its draws together. A tiling GPU cannot time part of a render pass well.
    draw_ms: f32,
}

/// What was measured in one frame. Its `struct_size` must be set before it is filled in.
#[repr(C)]
#[derive(Default)]
pub(crate) struct MotesReport {
    struct_size: usize,
    /// The frame's number.
    frame: u64,
    /// How many particles were alive, if `has_alive`.
    alive: u64,
    /// In the order in which they were prepared. They belong to the context, and last until it gives
    /// another report.
    views: *const MotesViewTimes,
    view_count: usize,
    /// The device's milliseconds for `motes_simulate`, if `has_times`.
    simulate_ms: f32,
    /// False, with zeros for the rest, until a frame that measured something has finished.
    ready: bool,
    has_alive: bool,
    /// It is false on a device with no timestamps, and in a frame that used more than 1,024.
    has_times: bool,
}

/// Gives what was measured in the latest frame that has finished.
#[unsafe(no_mangle)]
extern "C" fn motes_get_report(
    motes: Option<&mut MotesContext>,
    report: Filled<MotesReport>,
) -> MotesResult {
    change(motes, |motes| {
        report.put("report", |struct_size| {
            let Some(report) = motes.player.device()?.report() else {
                return Ok(MotesReport { struct_size, ..MotesReport::default() });
            };
            motes.view_times.clear();
            motes.view_times.extend(
                report.views.iter().map(|view| MotesViewTimes {
                    prepare_ms: view.prepare_ms,
                    draw_ms: view.draw_ms,
                }),
            );
            Ok(MotesReport {
                struct_size,
                frame: report.frame,
                alive: report.alive.unwrap_or_default(),
                views: motes.view_times.as_ptr(),
                view_count: motes.view_times.len(),
                simulate_ms: report.simulate_ms.unwrap_or_default(),
                ready: true,
                has_alive: report.alive.is_some(),
                has_times: report.simulate_ms.is_some(),
            })
        })
    })
}
