use crate::cpu::common::prelude::*;
use crate::cpu::particle::bodies::{pass_point, vector_back};

/// Radial and tangential acceleration.
#[inline(always)]
pub(crate) fn radial<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    position: Vec3s<S>,
    blend: Floats<S>,
) -> Vec3s<S> {
    let emitter = inputs.emitter;
    let Some(way) = &inputs.own_way else { return all(inputs, 0.0) };
    let away = pass_point(way, position, blend) - emitter.position;
    let mut push = unit_or_zero(away) * random_in(emitter.radial, who, layout::DRAW_RADIAL);
    if emitter.tangential != Vec2::ZERO {
        let axis: Vec3s<S> = all(inputs, emitter.swirl_axis);
        let strength = random_in(emitter.tangential, who, layout::DRAW_RADIAL + 1);
        push = push + unit_or_zero(axis.cross(away)) * strength;
    }
    vector_back(way, push)
}
