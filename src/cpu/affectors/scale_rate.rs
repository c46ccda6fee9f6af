use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn scale_rate<S: Simd>(inputs: &Inputs<S>, size: Vec2s<S>, age: Floats<S>) -> Vec2s<S> {
    (size + Vec2s::new(age, age) * inputs.emitter.growth).max(0.0)
}
