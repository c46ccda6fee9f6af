//! Unsigned 64-bit integers, as pairs of words so that they keep to the lanes of the floats.

use super::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd> {
    pub(crate) low: Uints<S>,
    pub(crate) high: Uints<S>,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> u64 {
        u64::from(self.high[lane]) << 32 | u64::from(self.low[lane])
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, value: u64) {
        (self.low[lane], self.high[lane]) = (value as u32, (value >> 32) as u32);
    }
}

impl<S: Simd> SimdFrom<u64, S> for Wide<S> {
    #[inline(always)]
    fn simd_from(simd: S, value: u64) -> Self {
        Self { low: all(simd, value as u32), high: all(simd, (value >> 32) as u32) }
    }
}

/// All ones, which is −1, in the lanes of `mask`.
#[inline(always)]
fn minus_one<S: Simd>(mask: Mask<S>) -> Uints<S> {
    mask.to_vector().cast_unsigned()
}

#[inline(always)]
pub(crate) fn wide_add<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    let low = a.low + b.low;
    Wide { low, high: a.high + b.high - minus_one(low.simd_lt(a.low)) }
}

#[inline(always)]
pub(crate) fn wide_subtract<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    Wide { low: a.low - b.low, high: a.high - b.high + minus_one(a.low.simd_lt(b.low)) }
}

#[inline(always)]
pub(crate) fn wide_less<S: Simd>(a: Wide<S>, b: Wide<S>) -> Mask<S> {
    a.high.simd_lt(b.high) | (a.high.simd_eq(b.high) & a.low.simd_lt(b.low))
}

/// `(a * b + c) >> 32`
#[inline(always)]
fn high_word<S: Simd>(a: u32, mut b: Uints<S>, c: u32) -> Uints<S> {
    for word in b.as_mut_slice() {
        *word = ((u64::from(a) * u64::from(*word) + u64::from(c)) >> 32) as u32;
    }
    b
}

/// `(a * b + c) >> 32`
#[inline(always)]
pub(crate) fn wide_scale<S: Simd>(a: u64, b: Uints<S>, c: u32) -> Wide<S> {
    let of_low = Wide { low: high_word(a as u32, b, c), high: all(b, 0) };
    match (a >> 32) as u32 {
        0 => of_low,
        high => wide_add(of_low, Wide { low: b * high, high: high_word(high, b, 0) }),
    }
}

pub(crate) const SECONDS_PER_TICK: f32 = 1.0 / layout::TICKS_PER_SECOND as f32;

#[inline(always)]
pub(crate) fn seconds<S: Simd>(ticks: Wide<S>) -> Floats<S> {
    (float(ticks.high) * 4_294_967_296.0 + ticks.low.to_float::<Floats<S>>()) * SECONDS_PER_TICK
}

/// The number, or the largest that fits 32 bits.
#[inline(always)]
pub(crate) fn saturated<S: Simd>(a: Wide<S>) -> Uints<S> {
    a.low | minus_one(a.high.simd_ne(0))
}
