use crate::cpu::common::prelude::*;
use crate::cpu::particle::bodies::{Way, pass_point};

#[inline(always)]
pub(crate) fn host_force<S: Simd>(
    inputs: &Inputs<S>,
    scale: Vec3s<S>,
    blend: Floats<S>,
) -> Vec3s<S> {
    let place = inputs.job.passages as usize + 1 + usize::from(inputs.has(layout::SCENE));
    let way = Way::new(&inputs.plan.surroundings.passages[place]);
    pass_point(&way, all(inputs, 0.0), blend.max(-2.0)) * scale
}
