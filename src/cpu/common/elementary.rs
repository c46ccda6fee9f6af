//! The functions that GLSL has built in, as Taylor series after a reduction of the range.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, SQRT_2};

use super::prelude::*;

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// `terms[0] + terms[1] * x + terms[2] * x * x` and so on.
#[inline(always)]
pub(crate) fn series<S: Simd, const N: usize>(x: Floats<S>, terms: [f32; N]) -> Floats<S> {
    let mut sum: Floats<S> = all(x, terms[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum * x + terms[index];
    }
    sum
}

/// Anything under 2^-126 is 0.
#[simd]
fn exp2<S: Simd>(x: Floats<S>) -> Floats<S> {
    let x = x.max(-127.0).min(127.0);
    let whole = (x + 0.5).floor();
    let scale =
        Floats::from_bits((whole.to_int::<Ints<S>>() + 127).cast_unsigned() << MANTISSA_BITS);
    let terms =
        [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
    scale * series((x - whole) * LN_2, terms)
}

/// Of a positive number.
#[simd]
fn log2<S: Simd>(x: Floats<S>) -> Floats<S> {
    // What is left of `x` lies between the root of a half and the root of two.
    let exponent = (x.to_bits() - FRAC_1_SQRT_2.to_bits()).cast_signed() >> MANTISSA_BITS;
    let rest = Floats::from_bits(x.to_bits() - (exponent.cast_unsigned() << MANTISSA_BITS));
    let ratio = (rest - 1.0) / (rest + 1.0);
    let odd_terms = series(ratio * ratio, [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0]);
    exponent.to_float::<Floats<S>>() + ratio * odd_terms * (2.0 * LOG2_E)
}

#[inline(always)]
pub(crate) fn exp<S: Simd>(x: Floats<S>) -> Floats<S> {
    exp2(x * LOG2_E)
}

/// Of a positive number.
#[inline(always)]
pub(crate) fn pow<S: Simd>(x: Floats<S>, power: f32) -> Floats<S> {
    if power == 1.0 { x } else { exp2(log2(x) * power) }
}

/// The angle from X to a vector that is not 0, from −1/2 to 1/2 of a turn.
#[simd]
pub(crate) fn turns_to<S: Simd>(way: Vec2s<S>) -> Floats<S> {
    let Vec2s { x, y } = way.abs();
    let slope = x.min(y) / x.max(y);
    let near_diagonal = slope.simd_gt(SQRT_2 - 1.0);
    let t = select(near_diagonal, (slope - 1.0) / (slope + 1.0), slope);
    let terms = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0];
    let angle = t * series(t * t, terms) * (1.0 / TURN);
    let angle = select(near_diagonal, angle + 0.125, angle);
    let angle = select(y.simd_gt(x), 0.25 - angle, angle);
    let angle = select(way.x.simd_lt(0.0), 0.5 - angle, angle);
    select(way.y.simd_lt(0.0), -angle, angle)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn check<S: Simd>(simd: S) {
        for step in -2000..2000 {
            let x = step as f32 / 100.0 + 0.003;
            let lanes: Floats<S> = all(simd, x);
            assert!((exp(lanes)[0] / x.exp() - 1.0).abs() < 2e-6, "exp {x}");
            assert!((pow(lanes.abs(), 0.3)[0] / x.abs().powf(0.3) - 1.0).abs() < 1e-6, "pow {x}");
            let (sine, cosine) = x.sin_cos();
            let angle = turns_to(all::<S, Vec2s<S>, _>(simd, Vec2::new(cosine, sine)))[0];
            assert!((angle * TURN - sine.atan2(cosine)).abs() < 1e-6, "angle {x}");
        }
        assert_eq!(exp(Floats::splat(simd, -1e9))[0], 0.0);
    }

    #[test]
    fn each_function_agrees_with_the_standard_one() {
        dispatch!(Level::new(), simd => check(simd));
    }
}
