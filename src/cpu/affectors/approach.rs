use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn approach<S: Simd>(inputs: &Inputs<S>, scale: Vec3s<S>) -> Vec3s<S> {
    scale * inputs.emitter.approach_velocity * inputs.emitter.approach_rate
}
