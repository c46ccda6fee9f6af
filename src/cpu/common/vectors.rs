//! GLSL's vectors, one for each lane. An operand may also be a number, or the same for all lanes.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3, Vec4};

use super::lanes::{Floats, Lanes, Mask, select, select_fields};

macro_rules! operator {
    ($operator:ident $method:ident for $name:ident: $($axis:ident)*) => {
        impl<S: Simd, R: SimdInto<Self, S>> $operator<R> for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                let other: Self = other.simd_into(self.token());
                Self { $($axis: self.$axis.$method(other.$axis)),* }
            }
        }
    };
}

macro_rules! vector {
    ($name:ident, $single:ident: $($axis:ident)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name<S: Simd> {
            $(pub(crate) $axis: Floats<S>),*
        }

        select_fields!($name: $($axis)*);
        operator!(Add add for $name: $($axis)*);
        operator!(Sub sub for $name: $($axis)*);
        operator!(Mul mul for $name: $($axis)*);
        operator!(Div div for $name: $($axis)*);

        #[allow(dead_code, reason = "not every size of vector needs every method")]
        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub(crate) fn new($($axis: Floats<S>),*) -> Self {
                Self { $($axis),* }
            }

            #[inline(always)]
            pub(crate) fn min(self, other: impl SimdInto<Self, S>) -> Self {
                let other: Self = other.simd_into(self.token());
                Self { $($axis: self.$axis.min(other.$axis)),* }
            }

            #[inline(always)]
            pub(crate) fn max(self, other: impl SimdInto<Self, S>) -> Self {
                let other: Self = other.simd_into(self.token());
                Self { $($axis: self.$axis.max(other.$axis)),* }
            }

            #[inline(always)]
            pub(crate) fn abs(self) -> Self {
                Self { $($axis: self.$axis.abs()),* }
            }

            #[inline(always)]
            pub(crate) fn mix(self, to: impl SimdInto<Self, S>, share: impl SimdInto<Self, S>) -> Self {
                let to: Self = to.simd_into(self.token());
                self + (to - self) * share
            }

            pub(crate) fn lane(&self, lane: usize) -> $single {
                $single::new($(self.$axis[lane]),*)
            }

            pub(crate) fn set_lane(&mut self, lane: usize, value: $single) {
                $(self.$axis[lane] = value.$axis;)*
            }
        }

        impl<S: Simd> ExtractToken for $name<S> {
            type S = S;

            #[inline(always)]
            fn token(&self) -> S {
                self.x.simd
            }
        }

        impl<S: Simd> Neg for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),* }
            }
        }

        impl<S: Simd> SimdFrom<$single, S> for $name<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: $single) -> Self {
                Self { $($axis: Floats::splat(simd, value.$axis)),* }
            }
        }

        impl<S: Simd> SimdFrom<Floats<S>, S> for $name<S> {
            #[inline(always)]
            fn simd_from(_: S, value: Floats<S>) -> Self {
                Self { $($axis: value),* }
            }
        }

        impl<S: Simd> SimdFrom<f32, S> for $name<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: f32) -> Self {
                Self::simd_from(simd, Floats::splat(simd, value))
            }
        }
    };
}

vector!(Vec2s, Vec2: x y);
vector!(Vec3s, Vec3: x y z);
vector!(Vec4s, Vec4: x y z w);

impl<S: Simd> Vec3s<S> {
    #[inline(always)]
    pub(crate) fn dot(self, other: impl SimdInto<Self, S>) -> Floats<S> {
        let products = self * other;
        products.x + products.y + products.z
    }

    #[inline(always)]
    pub(crate) fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// With Z at 0 if `planar`.
    #[inline(always)]
    pub(crate) fn flat_if(self, planar: bool) -> Self {
        if planar { Self { z: Floats::splat(self.token(), 0.0), ..self } } else { self }
    }

    /// As the weights of three vectors.
    #[inline(always)]
    pub(crate) fn combine(self, [a, b, c]: [Vec3; 3]) -> Self {
        Self {
            x: self.dot(Vec3::new(a.x, b.x, c.x)),
            y: self.dot(Vec3::new(a.y, b.y, c.y)),
            z: self.dot(Vec3::new(a.z, b.z, c.z)),
        }
    }
}
