//! One number for each particle of a packet.
//!
//! Where GLSL branches on a particle's own values, a twin works out both sides and picks with
//! [`select`]. It may skip a side that no lane takes, but a lane's result must never depend on its
//! neighbours. Nothing here fuses a multiply and an add, so every instruction set gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};

/// Particles in a packet. With more, a stage's values would not fit the registers of AVX2.
pub(crate) const LANES: usize = 8;

pub(crate) type Floats<S> = f32x8<S>;
pub(crate) type Uints<S> = u32x8<S>;
pub(crate) type Ints<S> = i32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

/// Anything that has a value in each lane.
pub(crate) trait Lanes<S: Simd> {
    /// `self` in the lanes of `mask`, and `other` in the rest.
    fn or_else(self, mask: Mask<S>, other: Self) -> Self;
}

/// `mask ? yes : no`
#[inline(always)]
pub(crate) fn select<S: Simd, T: Lanes<S>>(mask: Mask<S>, yes: T, no: T) -> T {
    yes.or_else(mask, no)
}

/// As [`select`], for a result that goes back where `old` came from. The compiler would make that a
/// masked store, which is very slow on AMD's processors.
#[inline(always)]
pub(crate) fn update<S: Simd, T: Lanes<S>>(mask: Mask<S>, new: T, old: T) -> T {
    select(mask, new, std::hint::black_box(old))
}

macro_rules! select_whole {
    ($($name:ident)*) => {$(
        impl<S: Simd> Lanes<S> for $name<S> {
            #[inline(always)]
            fn or_else(self, mask: Mask<S>, other: Self) -> Self {
                mask.select(self, other)
            }
        }
    )*};
}
select_whole!(Floats Uints Mask);

/// Lets [`select`] take a struct, field by field.
macro_rules! select_fields {
    ($name:ident: $($field:ident)*) => {
        impl<S: Simd> Lanes<S> for $name<S> {
            #[inline(always)]
            fn or_else(self, mask: Mask<S>, other: Self) -> Self {
                Self { $($field: select(mask, self.$field, other.$field)),* }
            }
        }
    };
}
pub(crate) use select_fields;

/// The same value in every lane.
#[inline(always)]
pub(crate) fn all<S: Simd, T: SimdFrom<V, S>, V>(like: impl ExtractToken<S = S>, value: V) -> T {
    T::simd_from(like.token(), value)
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Uints<S> {
    Uints::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The lanes that are on.
#[inline(always)]
pub(crate) fn each_lane<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let bits = mask.to_bitmask();
    (0..LANES).filter(move |lane| bits >> lane & 1 != 0)
}

/// Of a number below 2^31, which most processors convert sooner than any `u32`.
#[inline(always)]
pub(crate) fn float<S: Simd>(small: Uints<S>) -> Floats<S> {
    small.cast_signed().to_float()
}

#[inline(always)]
pub(crate) fn mix<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    from + (to - from) * share
}
