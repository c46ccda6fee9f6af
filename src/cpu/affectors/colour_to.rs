use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn colour_to<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    colour: Vec4s<S>,
    life_share: Floats<S>,
) -> Vec4s<S> {
    colour.mix(random_colour(&inputs.emitter.end_colour, who, layout::DRAW_END_COLOUR), life_share)
}
