//! Just enough painting and lettering to make the demos' textures.

mod lettering;
mod sheet;

use std::sync::LazyLock;

use glam::Vec2;

use crate::effect::sprite::noise::Noise;
pub(super) use lettering::Type;
pub(super) use sheet::{Pen, Sheet, curve};

/// Roughly −1 to 1. It repeats every unit, and its largest features are a quarter of that.
pub(super) fn noise(point: Vec2) -> f32 {
    static NOISE: LazyLock<Noise> = LazyLock::new(Noise::new);
    NOISE.at(point)
}

/// From 0 to 1, and the same for the same `index` and `purpose`.
pub(super) fn chance(index: u32, purpose: u32) -> f32 {
    use crate::program::random::{hash, random_bits};
    random_bits(hash(index), purpose) as f32 / u32::MAX as f32
}
