//! What GLSL has built in, and the twin of `glsl/common/`, over packets of particles.

mod elementary;
mod lanes;
mod maths;
mod processor;
mod vectors;
mod wide;

/// What every twin starts with.
pub(super) mod prelude {
    pub(crate) use fearless_simd::prelude::*;
    pub(crate) use fearless_simd_macros::simd;
    pub(crate) use glam::{Vec2, Vec3, Vec4};

    pub(crate) use super::{elementary::*, lanes::*, maths::*, processor::*, vectors::*, wide::*};
    pub(crate) use crate::cpu::particle::inputs::Inputs;
    pub(crate) use crate::cpu::particle::random::*;
    pub(crate) use crate::layout::{self, NONE};
}
