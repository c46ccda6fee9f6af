use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn force<S: Simd>(inputs: &Inputs<S>, scale: Vec3s<S>) -> Vec3s<S> {
    scale * inputs.emitter.force
}
