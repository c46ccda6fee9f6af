//! What both demos stand on.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use super::art::{Sheet, noise};
use super::ease;
use crate::standalone::{Geometry, Material, Prop, Vertex};

const HALF_SIZE: Vec2 = vec2(3.4, 2.8);
const PLANKS: f32 = 4.0;

/// Dark planks at a height, in a pool of light. `shade` multiplies their colour at each X and Z.
pub(super) fn table(height: f32, shade: impl Fn(Vec2) -> f32) -> Prop {
    let geometry = Geometry::grid(UVec2::new(96, 80), |share| {
        let across = 2.0 * share - 1.0;
        let at = across * HALF_SIZE;
        Vertex {
            position: vec3(at.x, height, at.y),
            normal: Vec3::Y,
            uv: at / vec2(4.0, 2.0) + 0.1,
            colour: Vec3::splat(ease(1.0, 0.1, across.length()).powi(2) * shade(at)),
        }
    });
    let mut wood = Sheet::new(UVec2::splat(512), Vec3::ZERO);
    wood.wash_all(|share| {
        let (plank, within) = ((share.y * PLANKS).floor(), (share.y * PLANKS).fract());
        let along = share.x + 0.37 * plank;
        let rings = (within * 9.0 + 2.2 * noise(vec2(along, share.y * 2.0))).rem_euclid(1.0);
        let tone = 0.85 + 0.1 * (2.3 * plank).sin() - 0.16 * rings.powi(2)
            + 0.22 * noise(vec2(along, share.y * 24.0));
        let joint = 0.45 + 0.55 * ease(0.0, 0.02, within.min(1.0 - within));
        (vec3(0.36, 0.22, 0.14) * tone * joint).extend(1.0)
    });
    let material = Material { texture: Some(wood.finish()), ..Material::default() };
    Prop { geometry: Arc::new(geometry), material, ..Prop::default() }
}
