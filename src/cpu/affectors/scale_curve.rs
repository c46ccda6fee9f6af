use crate::cpu::common::prelude::*;
use crate::cpu::particle::curve::read_curve;

#[inline(always)]
pub(crate) fn scale_curve<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    size: Vec2s<S>,
    life_share: Floats<S>,
) -> Vec2s<S> {
    let factor = read_curve(&inputs.curves.scale, who, life_share);
    size * Vec2s::new(factor.x, factor.y)
}
