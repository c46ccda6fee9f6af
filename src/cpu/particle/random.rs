//! Random numbers as hashes of who asks and why. The hashes are those that the schedule uses.

use crate::cpu::common::prelude::*;
use crate::program::random::Word;

pub(crate) use crate::program::random::{identity, random_bits};

impl<S: Simd> Word for Uints<S> {
    #[inline(always)]
    fn like(self, value: u32) -> Self {
        all(self, value)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self * factor
    }
}

/// At least 0 and less than 1.
#[inline(always)]
pub(crate) fn random<S: Simd>(who: Uints<S>, purpose: u32) -> Floats<S> {
    float(random_bits(who, purpose) >> 8) * (1.0 / 16_777_216.0)
}

#[inline(always)]
pub(crate) fn random3<S: Simd>(who: Uints<S>, purpose: u32) -> Vec3s<S> {
    Vec3s::new(random(who, purpose), random(who, purpose + 1), random(who, purpose + 2))
}

#[inline(always)]
pub(crate) fn random_colour<S: Simd>(
    range: &layout::ColourRange,
    who: Uints<S>,
    purpose: u32,
) -> Vec4s<S> {
    let mut colour: Vec4s<S> = all(who, range.start);
    if range.start != range.end {
        let mut u: Vec4s<S> = all(who, random(who, purpose));
        if range.flags & layout::COLOUR_PER_CHANNEL != 0 {
            Vec3s { x: u.y, y: u.z, z: u.w } = random3(who, purpose + 1);
        }
        colour = colour + u * (range.end - range.start);
    }
    if range.flags & layout::COLOUR_CLAMPED != 0 { colour.max(0.0).min(1.0) } else { colour }
}

#[inline(always)]
pub(crate) fn random_in<S: Simd>(range: Vec2, who: Uints<S>, purpose: u32) -> Floats<S> {
    if range.x == range.y {
        return all(who, range.x);
    }
    range.x + (range.y - range.x) * random(who, purpose)
}
