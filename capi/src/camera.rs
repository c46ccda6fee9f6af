//! Cameras, and the work that is left out for their sake.

use bytemuck::CheckedBitPattern;
use motes::glam::{DMat4, Mat4};
use motes::{Camera, Thinning, ViewAxes};

use crate::arguments::{Array, Desc, Unchecked, unless_zero};
use crate::context::{MotesContext, change};
use crate::result::{MotesResult, Result};

/// Which way the axes of the host's view space point. X is always to the right. The world's own
/// axes do not matter, and neither does a flip of Y in the projection or viewport.
#[repr(C)]
#[derive(Clone, Copy, CheckedBitPattern)]
#[expect(dead_code, reason = "C makes them")]
pub(crate) enum MotesAxes {
    /// Y is up and the camera looks along -Z, as in OpenGL and glTF.
    RightHanded,
    /// Y is up and the camera looks along +Z, as in Direct3D.
    LeftHanded,
    /// Y is down and the camera looks along +Z, as in Vulkan's own clip space.
    YDown,
}

/// Where a view is seen from.
#[repr(C)]
pub(crate) struct MotesCamera {
    /// From the world to view space. It is 64-bit so that distant scenes stay steady.
    view: [f64; 16],
    /// From view space to Vulkan's clip space, whose depth is 0 to 1. Perspective or orthographic;
    /// it may be reversed, infinite, oblique or jittered.
    projection: [f32; 16],
    axes: Unchecked<MotesAxes>,
}

impl MotesCamera {
    pub(crate) fn to_rust(&self) -> Result<Camera> {
        Ok(Camera {
            view: DMat4::from_cols_array(&self.view),
            projection: Mat4::from_cols_array(&self.projection),
            axes: match self.axes.get("axes")? {
                MotesAxes::RightHanded => ViewAxes::RightHanded,
                MotesAxes::LeftHanded => ViewAxes::LeftHanded,
                MotesAxes::YDown => ViewAxes::YDown,
            },
        })
    }
}

impl Array<MotesCamera> {
    /// # Safety
    ///
    /// The header asks for `count` cameras here.
    pub(crate) unsafe fn to_rust(&self, count: usize) -> Result<Vec<Camera>> {
        // SAFETY: the caller's promise.
        unsafe { self.items(count, "cameras") }?.iter().map(MotesCamera::to_rust).collect()
    }
}

/// Names every camera that the next frames will be drawn from. An instance that none of them can
/// see is left out of those frames, and costs next to nothing. With none, as at first, all are kept.
#[unsafe(no_mangle)]
extern "C" fn motes_observe(
    motes: Option<&mut MotesContext>,
    cameras: Array<MotesCamera>,
    count: usize,
) -> MotesResult {
    change(motes, |motes| {
        // SAFETY: the count is the one beside it.
        let cameras = unsafe { cameras.to_rust(count) }?;
        Ok(motes.player.device_mut()?.observe(&cameras)?)
    })
}

/// When instances keep only every second, third or n-th birth. Living particles are never touched.
#[repr(C)]
pub(crate) struct MotesThinning {
    struct_size: usize,
    /// An instance this far from the nearest observer keeps half its births, and half of those each
    /// time that its area on the screen halves again. 0 is never.
    distance: f64,
    /// The most particles that the schedules of all instances may add up to. 0 is no limit.
    budget: u64,
}

/// Says when instances keep only some of their births. At first none does.
#[unsafe(no_mangle)]
extern "C" fn motes_set_thinning(
    motes: Option<&mut MotesContext>,
    thinning: Desc<MotesThinning>,
) -> MotesResult {
    change(motes, |motes| {
        let MotesThinning { distance, budget, .. } = *thinning.get("thinning")?;
        let thinning = Thinning { distance: unless_zero(distance), budget: unless_zero(budget) };
        Ok(motes.player.device_mut()?.set_thinning(thinning)?)
    })
}
