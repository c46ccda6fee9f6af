//! What never moves: the block of pages, the cover, the ribbon and the table.

use std::sync::Arc;

use glam::{DAffine3, UVec2, Vec2, Vec3, uvec2, vec2, vec3};

use super::book::Side;
use super::curl::{PAGE, Pose, Shape, edge_uv};
use super::pages::{GOLD, PAPER};
use crate::demos::art::{Pen, Sheet, chance, noise};
use crate::demos::ease;
use crate::demos::table::table;
use crate::standalone::{Geometry, Material, Prop, Vertex};

const COVER_TOP: f32 = -0.03;
const TABLE_TOP: f32 = -0.06;
/// How far the cover reaches from the middle, in X and Z.
const COVER: Vec2 = vec2(PAGE.x + 0.13, PAGE.y / 2.0 + 0.06);
/// How much further out than the top page the bottom one reaches.
const FAN: f32 = 0.075;

pub(super) fn props() -> Vec<Prop> {
    let (edges, leaves) = (Arc::new(block()), Some(leaf_edges().finish()));
    let blocks = Side::BOTH.map(|side| Prop {
        geometry: edges.clone(),
        transform: side.at_rest(),
        material: Material { texture: leaves.clone(), ..Material::default() },
    });
    let prop = |geometry, material| Prop {
        geometry: Arc::new(geometry),
        transform: DAffine3::IDENTITY,
        material,
    };
    let leather =
        Material { texture: Some(leather().finish()), gloss: 0.08, ..Material::default() };
    let silk = Material { colour: vec3(0.42, 0.02, 0.025), gloss: 0.1, ..Material::default() };
    let beside_cover = |at: Vec2| (at.abs() - COVER).max(Vec2::ZERO).length();
    let table = table(TABLE_TOP, |at| 0.35 + 0.65 * ease(0.0, 0.16, beside_cover(at)));
    blocks.into_iter().chain([prop(cover(), leather), prop(ribbon(), silk), table]).collect()
}

/// A grid over a surface, with smooth normals. `colour` is given the same shares as `position`.
fn surface(cells: UVec2, position: impl Fn(Vec2) -> Vec3, shade: impl Fn(Vec2) -> f32) -> Geometry {
    Geometry::grid(cells, |uv| {
        let slope = |way: Vec2| {
            let [to, from] = [1e-3, -1e-3].map(|by| (uv + way * by).clamp(Vec2::ZERO, Vec2::ONE));
            position(to) - position(from)
        };
        let normal = slope(Vec2::Y).cross(slope(Vec2::X)).normalize_or_zero();
        Vertex { position: position(uv), normal, uv, colour: Vec3::splat(shade(uv)) }
    })
}

/// The head, fore edge and foot of the pages that are under the open one.
fn block() -> Geometry {
    let top = Shape::new(Pose::default());
    let position = |share: Vec2| {
        let uv = edge_uv(share.x);
        let above = top.at(uv).position;
        let below = vec3(above.x + FAN * uv.x, COVER_TOP, above.z * 1.012);
        above.lerp(below, share.y)
    };
    surface(uvec2(144, 4), position, |share| {
        (1.0 - 0.45 * share.y.powi(2)) * (0.4 + 0.6 * ease(0.0, 0.2, edge_uv(share.x).x))
    })
}

fn leaf_edges() -> Sheet {
    const LEAVES: f32 = 13.0;
    let mut sheet = Sheet::new(uvec2(256, 128), PAPER);
    sheet.wash_all(|share| {
        let depth = share.y * LEAVES + 0.35 * noise(share * vec2(2.0, 1.0));
        let gap = ease(0.55, 1.0, depth.fract()) * (0.35 + 0.5 * chance(depth as u32, 0));
        vec3(0.42, 0.3, 0.17).extend(0.1 + gap)
    });
    sheet
}

/// Both boards as one slab, with rounded edges.
fn cover() -> Geometry {
    const ROUNDING: f32 = COVER_TOP - TABLE_TOP;
    let cells = uvec2(24, 24);
    let mut geometry = surface(
        cells,
        |share| {
            // The outer quarter of the grid goes round the edge.
            let across = 2.0 * share - 1.0;
            let round = (4.0 * across.abs() - 3.0).max(Vec2::ZERO) * across.signum();
            let level = (across / 0.75).clamp(Vec2::NEG_ONE, Vec2::ONE) * (COVER - ROUNDING);
            let angle = round.abs().max_element() * std::f32::consts::FRAC_PI_2;
            let at = level + round.normalize_or_zero() * ROUNDING * angle.sin();
            vec3(at.x, TABLE_TOP + ROUNDING * angle.cos(), at.y)
        },
        |_| 1.0,
    );
    for vertex in &mut geometry.vertices {
        vertex.uv = 0.5 + vec2(vertex.position.x, vertex.position.z) / (2.0 * COVER);
    }
    geometry
}

fn leather() -> Sheet {
    const TEXELS_A_UNIT: f32 = 320.0;
    let size = (2.0 * COVER * TEXELS_A_UNIT).round();
    let mut sheet = Sheet::new(size.as_uvec2(), Vec3::ZERO);
    sheet.wash_all(|share| {
        let tone = 1.0 + 0.25 * noise(share * 2.0) + 0.2 * noise(share * vec2(21.0, 14.0));
        (vec3(0.13, 0.25, 0.26) * tone).extend(1.0)
    });
    sheet.frame(Pen::round(1.6, GOLD), [Vec2::splat(8.0), size - 8.0]);
    sheet
}

/// It comes out of the gutter at the foot, drops over the cover, and trails on the table.
fn ribbon() -> Geometry {
    let position = |share: Vec2| {
        // Its end is cut to a notch.
        let along = share.y * (0.3 + 0.06 * (share.x - 0.5).abs());
        let drop = 0.024 * ease(0.0, 0.05, along) + 0.029 * ease(0.06, 0.13, along);
        let ripple = 0.004 * (along * 40.0 + 2.0 * share.x).sin() * ease(0.1, 0.2, along);
        let middle = vec2(1.7 * along * along, PAGE.y / 2.0 - 0.01 + along);
        let at = middle + (share.x - 0.5) * 0.045 * vec2(1.0, -3.4 * along).normalize();
        vec3(at.x, ripple - drop, at.y)
    };
    surface(uvec2(2, 40), position, |share| 0.4 + 0.6 * ease(0.0, 0.3, share.y))
}
