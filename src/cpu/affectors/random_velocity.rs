use crate::cpu::common::prelude::*;
use crate::cpu::particle::motion::RESTING_SPEED;

#[inline(always)]
pub(crate) fn random_velocity<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    scale: Vec3s<S>,
    velocity: Vec3s<S>,
    step_number: u32,
) -> Vec3s<S> {
    let emitter = inputs.emitter;
    let draws = identity(random_bits(who, layout::DRAW_JOSTLE), all(inputs, step_number));
    let speed = velocity.length();
    let mut chosen = random(draws, 0).simd_lt(emitter.jostle_share);
    if emitter.jostle_skips_resting != 0 {
        chosen &= speed.simd_ge(RESTING_SPEED);
    }

    let kick = (random3(draws, 1) * 2.0 - 1.0) * emitter.jostle * scale;
    let mut jostled = velocity + kick.flat_if(inputs.has(layout::PLANAR));
    if emitter.jostle_keeps_speed != 0 {
        jostled = unit_or_zero(jostled) * speed;
    }
    select(chosen, jostled, velocity)
}
