use crate::cpu::common::prelude::*;
use crate::cpu::particle::curve::read_curve;
use crate::cpu::particle::evaluate::Particles;

#[inline(always)]
pub(crate) fn own_speed<S: Simd>(p: &Particles<S>) -> Floats<S> {
    (p.motion.velocity / p.scale.abs().max(1e-9)).length()
}

#[simd]
pub(crate) fn size_by_speed<S: Simd>(inputs: &Inputs<S>, p: &Particles<S>) -> Vec2s<S> {
    let factor = read_curve(&inputs.curves.size_by_speed, p.life.who, own_speed(p));
    p.appearance.size * Vec2s::new(factor.x, factor.y)
}

#[simd]
pub(crate) fn colour_by_speed<S: Simd>(inputs: &Inputs<S>, p: &Particles<S>) -> Vec4s<S> {
    p.appearance.colour * read_curve(&inputs.curves.colour_by_speed, p.life.who, own_speed(p))
}
