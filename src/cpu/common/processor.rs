//! The few things that portable SIMD does poorly, each with a shorter way for AVX2.

use super::prelude::*;

const LARGEST_HALF: f32 = 65504.0;

/// Eight words of each lane, side by side.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(columns: [Floats<S>; 8]) -> [[u32; 8]; LANES] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = columns[0].simd.level().as_avx2() {
        let [a, b, c, d, e, f, g, h] = columns;
        return avx2::transposed(avx2, [*a, *b, *c, *d, *e, *f, *g, *h]);
    }
    bytemuck::cast(shuffled(shuffled(shuffled(columns))).map(|row| *row))
}

/// A perfect shuffle. Three of them turn eight columns into rows.
#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [Floats<S>; 8]) -> [Floats<S>; 8] {
    let ((a, e), (b, f), (c, g), (d, h)) =
        (a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h));
    [a, e, b, f, c, g, d, h]
}

/// The nearest half float, in the low bits.
#[inline(always)]
fn half<S: Simd>(x: Floats<S>) -> Uints<S> {
    /// 2^-112, which takes a float's exponent to a half's, subnormal ones included.
    const REBIAS: f32 = f32::from_bits(15 << 23);
    let magnitude = (x.abs() * REBIAS).to_bits();
    ((magnitude + 0xfff + ((magnitude >> 13) & 1)) >> 13) | ((x.to_bits() >> 16) & 0x8000)
}

/// Two half floats in the bits of a float. What is too large for one becomes the largest.
#[inline(always)]
pub(crate) fn pack_halves<S: Simd>(low: Floats<S>, high: Floats<S>) -> Floats<S> {
    let Vec2s { x: low, y: high } = Vec2s::new(low, high).max(-LARGEST_HALF).min(LARGEST_HALF);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = low.simd.level().as_avx2() {
        return all(low, avx2::pack_halves(avx2, *low, *high));
    }
    Floats::from_bits(half(low) | (half(high) << 16))
}

/// Asks for the cache line that is `ahead` items after `item`. It does no harm if there is none.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, item: &T, ahead: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        avx2::prefetch(avx2, std::ptr::from_ref(item).wrapping_add(ahead).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, item, ahead);
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::kernel;

    kernel!(
        #[inline(always)]
        fn transposed_halves(_avx2: Avx2, columns: [__m256; 4]) -> [__m256; 4] {
            let [x, y, z, w] = columns;
            let (xy, zw) = (_mm256_unpacklo_ps(x, y), _mm256_unpacklo_ps(z, w));
            let (a, b) = (_mm256_shuffle_ps::<0x44>(xy, zw), _mm256_shuffle_ps::<0xee>(xy, zw));
            let (xy, zw) = (_mm256_unpackhi_ps(x, y), _mm256_unpackhi_ps(z, w));
            [a, b, _mm256_shuffle_ps::<0x44>(xy, zw), _mm256_shuffle_ps::<0xee>(xy, zw)]
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn transposed(avx2: Avx2, columns: [[f32; 8]; 8]) -> [[u32; 8]; 8] {
            let [starts, ends]: [[__m256; 4]; 2] = cast(columns);
            let (starts, ends) = (transposed_halves(avx2, starts), transposed_halves(avx2, ends));
            let mut rows = [_mm256_setzero_ps(); 8];
            for row in 0..4 {
                rows[row] = _mm256_permute2f128_ps::<0x20>(starts[row], ends[row]);
                rows[row + 4] = _mm256_permute2f128_ps::<0x31>(starts[row], ends[row]);
            }
            cast(rows)
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn pack_halves(_avx2: Avx2, low: [f32; 8], high: [f32; 8]) -> [f32; 8] {
            let low = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(low));
            let high = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(high));
            cast(_mm256_set_m128i(_mm_unpackhi_epi16(low, high), _mm_unpacklo_epi16(low, high)))
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn prefetch(_avx2: Avx2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn check<S: Simd>(simd: S) {
        let values: Floats<S> = all(simd, [1.0, -0.1, 1e9, -1e9, 6e-8, 0.0, 2049.0, 2051.0]);
        let halves = [0x3c00, 0xae66, 0x7bff, 0xfbff, 1, 0, 0x6800, 0x6802];
        assert_eq!(
            *pack_halves(values, all(simd, 2.0)).to_bits(),
            halves.map(|bits| bits | 0x4000_0000)
        );

        let columns =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|first| Floats::from_bits(lane_numbers(simd) * 8 + first));
        assert!(transposed(columns).into_iter().flatten().eq(0..64));
    }

    #[test]
    fn the_portable_ways_and_the_short_ones_agree() {
        for level in [Level::baseline(), Level::new()] {
            dispatch!(level, simd => check(simd));
        }
    }
}
