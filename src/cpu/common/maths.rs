//! Circles and directions.

use super::prelude::*;

pub(crate) const TURN: f32 = std::f32::consts::TAU;

/// Cosine and sine.
#[inline(always)]
pub(crate) fn circle<S: Simd>(turns: Floats<S>) -> Vec2s<S> {
    let quarter = (turns * 4.0 + 0.5).floor();
    let x = (turns - quarter * 0.25) * TURN;
    let c = series(x * x, [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0]);
    let s = x * series(x * x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let quadrant: Ints<S> = quarter.to_int();
    let point = select((quadrant & 1).simd_eq(0), Vec2s::new(c, s), Vec2s::new(-s, c));
    select((quadrant & 2).simd_eq(0), point, -point)
}

/// Anticlockwise, by the angle whose cosine and sine are `by`.
#[inline(always)]
pub(crate) fn turn<S: Simd>(v: Vec2s<S>, by: Vec2s<S>) -> Vec2s<S> {
    Vec2s::new(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x)
}

#[inline(always)]
pub(crate) fn unit_or<S: Simd>(v: Vec3s<S>, fallback: Vec3s<S>) -> Vec3s<S> {
    let squared = v.dot(v);
    select(squared.simd_gt(1e-30), v * (1.0 / squared.sqrt()), fallback)
}

#[inline(always)]
pub(crate) fn unit_or_zero<S: Simd>(v: Vec3s<S>) -> Vec3s<S> {
    unit_or(v, all(v, 0.0))
}
