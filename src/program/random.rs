//! The hashes of `glsl/particle/random.glsl`, for one particle or for a packet of them.

use std::ops::{BitXor, Shr};

/// 32 bits that wrap, or several such side by side.
pub(crate) trait Word: Copy + BitXor<Output = Self> + Shr<u32, Output = Self> {
    /// `value`, as this kind of word.
    fn like(self, value: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, factor: u32) -> Self;
}

impl Word for u32 {
    fn like(self, value: u32) -> Self {
        value
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    fn times(self, factor: u32) -> Self {
        self.wrapping_mul(factor)
    }
}

#[inline(always)]
pub(crate) fn hash<W: Word>(mut x: W) -> W {
    x = (x ^ (x >> 16)).times(0x7feb_352d);
    x = (x ^ (x >> 15)).times(0x846c_a68b);
    x ^ (x >> 16)
}

#[inline(always)]
pub(crate) fn identity<W: Word>(seed: W, id: W) -> W {
    hash(hash(id).plus(seed))
}

#[inline(always)]
pub(crate) fn random_bits<W: Word>(who: W, purpose: u32) -> W {
    hash(who.plus(who.like(purpose.wrapping_mul(0x9e37_79b9))))
}
