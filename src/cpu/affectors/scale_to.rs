use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn scale_to<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    size: Vec2s<S>,
    life_share: Floats<S>,
) -> Vec2s<S> {
    let factor = random_in(inputs.emitter.end_size_factor, who, layout::DRAW_END_SIZE).max(0.0);
    size.mix(Vec2s::new(factor, factor) * inputs.emitter.size, life_share)
}
