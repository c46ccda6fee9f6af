//! The pages' meshes, with the shade and the glow that their vertices carry.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use super::book::{CELLS, CELLS_AT_REST, Side, geometry};
use super::curl::{PAGE, Pose};
use super::leaf::Leaf;
use crate::demos::art::noise;
use crate::demos::ease;
use crate::standalone::{Geometry, Vertex};

/// The leaf is cut into about this many patches to find how much of the sky it hides.
const PATCHES: UVec2 = UVec2::new(10, 12);

/// How much a point of a leaf glows, from 0 to 1. It must be clear of the other pages.
pub(super) fn heat(position: Vec3, uv: Vec2) -> f32 {
    ease(0.055, 0.12, position.y) * ease(0.2, 0.6, uv.x)
}

/// The leaf, whose edge smoulders.
pub(super) fn in_air(leaf: &Leaf, time: f32) -> Geometry {
    coloured(geometry(leaf.pose, CELLS), leaf.side, |&Vertex { position, uv, .. }| {
        let inside = ((1.0 - uv.x) * PAGE.x).min(uv.y.min(1.0 - uv.y) * PAGE.y);
        let flicker = noise(uv * 2.0 + vec2(0.05, 0.08) * time);
        let colour = if inside == 0.0 {
            vec3(3.2, 0.5, 0.04) * (1.0 + flicker).max(0.1)
        } else {
            vec3(0.16, 0.035, 0.006).powf(ease(0.055 + 0.045 * flicker, 0.0, inside))
        };
        Vec3::ONE.lerp(colour, heat(position, uv))
    })
}

/// The page that lies on `side`. It is darker where a leaf hides the sky from it.
pub(super) fn at_rest(side: Side, leaf: Option<&Leaf>) -> Geometry {
    let patches = leaf.map_or(Vec::new(), |leaf| geometry(leaf.pose, PATCHES).vertices);
    let area = PAGE.element_product() / (PATCHES + 1).element_product() as f32;
    let to_leaf =
        vec3(if leaf.is_some_and(|leaf| leaf.side == side) { 1.0 } else { -1.0 }, 1.0, 1.0);
    coloured(geometry(Pose::default(), CELLS_AT_REST), side, |vertex| {
        let hides = |patch: &Vertex| {
            let way = patch.position - vertex.position * to_leaf;
            // The area softens it, so that a patch that is near does not show as a spot.
            let squared = way.length_squared() + area;
            way.y.max(0.0) * way.dot(patch.normal).abs() * area / (PI * squared * squared)
        };
        let hidden = patches.iter().map(hides).sum::<f32>();
        (vec3(-1.7, -1.95, -2.2) * hidden).exp()
    })
}

fn coloured(mut page: Geometry, side: Side, colour: impl Fn(&Vertex) -> Vec3) -> Geometry {
    for vertex in &mut page.vertices {
        // Less light reaches down between the pages.
        let gutter = Vec3::ONE - vec3(0.4, 0.5, 0.6) * (-vertex.uv.x * 16.0).exp();
        // Shading what is steep sets a curl off from the page behind it.
        let level = 0.62 + 0.38 * vertex.normal.y.powi(2);
        vertex.colour = gutter * level * colour(vertex);
        // A leaf's front is its right-hand page, which on the left faces down.
        if side == Side::Left {
            vertex.normal = -vertex.normal;
        }
    }
    page
}
