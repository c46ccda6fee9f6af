use crate::cpu::common::prelude::*;
use crate::cpu::particle::curve::read_curve;

#[simd]
pub(crate) fn drag_curve<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    life_share: Floats<S>,
    step_time: Floats<S>,
) -> Floats<S> {
    exp(-0.5 * step_time * read_curve(&inputs.curves.drag, who, life_share).x)
}
