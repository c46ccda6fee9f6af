use crate::cpu::common::prelude::*;
use crate::cpu::particle::curve::read_curve;

#[inline(always)]
pub(crate) fn colour_gradient<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    colour: Vec4s<S>,
    life_share: Floats<S>,
) -> Vec4s<S> {
    colour * read_curve(&inputs.curves.gradient, who, life_share)
}
