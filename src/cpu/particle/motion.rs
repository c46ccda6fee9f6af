//! Motion under a steady acceleration and drag, which is exact for any length of time.

use crate::cpu::affectors::{Glide, approach, drag, force, speed_limit};
use crate::cpu::common::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Motion<S: Simd> {
    pub(crate) position: Vec3s<S>,
    pub(crate) velocity: Vec3s<S>,
    pub(crate) killed: Mask<S>,
}

select_fields!(Motion: position velocity killed);

impl<S: Simd> Motion<S> {
    #[inline(always)]
    pub(crate) fn new(position: Vec3s<S>, velocity: Vec3s<S>) -> Self {
        Self { position, velocity, killed: Mask::splat(position.token(), false) }
    }
}

pub(crate) const RESTING_SPEED: f32 = 1e-6;

#[inline(always)]
pub(super) fn steady_acceleration<S: Simd>(inputs: &Inputs<S>, scale: Vec3s<S>) -> Vec3s<S> {
    let steady = if inputs.has(layout::FORCE) { force(inputs, scale) } else { all(inputs, 0.0) };
    if inputs.has(layout::APPROACH) { steady + approach(inputs, scale) } else { steady }
}

#[inline(always)]
pub(crate) fn coast<S: Simd>(
    inputs: &Inputs<S>,
    scale: Vec3s<S>,
    start: Motion<S>,
    acceleration: Vec3s<S>,
    time: Floats<S>,
) -> Motion<S> {
    let end = glide(inputs, start, acceleration, time);
    if inputs.has(layout::SPEED_LIMIT) { speed_limit(inputs, scale, start, end, time) } else { end }
}

/// Coasting with no speed limit, which only steps have.
#[inline(always)]
pub(super) fn glide<S: Simd>(
    inputs: &Inputs<S>,
    start: Motion<S>,
    acceleration: Vec3s<S>,
    time: Floats<S>,
) -> Motion<S> {
    let glide = if inputs.has(layout::DRAG | layout::APPROACH) {
        drag(time, inputs.emitter.drag + inputs.emitter.approach_rate)
    } else {
        Glide { kept: all(inputs, 1.0), coasted: time, pushed: 0.5 * time * time }
    };
    Motion::new(
        start.position + start.velocity * glide.coasted + acceleration * glide.pushed,
        start.velocity * glide.kept + acceleration * glide.coasted,
    )
}
