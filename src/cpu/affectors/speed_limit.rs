use crate::cpu::common::prelude::*;
use crate::cpu::particle::motion::Motion;

#[inline(always)]
fn no_longer_than<S: Simd>(vector: Vec3s<S>, most: Floats<S>) -> Vec3s<S> {
    let size = vector.length();
    select(size.simd_gt(most), vector * (most / size), vector)
}

/// Of the way from `start` to `end`, which took `time`.
#[inline(always)]
pub(crate) fn speed_limit<S: Simd>(
    inputs: &Inputs<S>,
    scale: Vec3s<S>,
    start: Motion<S>,
    end: Motion<S>,
    time: Floats<S>,
) -> Motion<S> {
    let limit = inputs.emitter.speed_limit * scale.abs().dot(1.0 / 3.0);
    Motion {
        position: start.position + no_longer_than(end.position - start.position, limit * time),
        velocity: no_longer_than(end.velocity, limit),
        ..end
    }
}
