//! Where a particle's way first meets a collider.

use super::bodies::point_in;
use super::march::march;
use crate::cpu::common::prelude::*;
use crate::layout::Body;

const MOST_APPROACHES: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Contact<S: Simd> {
    /// Of the way; over 1 for none.
    pub(crate) share: Floats<S>,
    pub(crate) collider: Uints<S>,
    /// In the collider's space.
    pub(crate) normal: Vec3s<S>,
    /// Along it, to the surface.
    pub(crate) lift: Floats<S>,
    /// The way began inside.
    pub(crate) buried: Mask<S>,
}

select_fields!(Contact: share collider normal lift buried);

impl<S: Simd> Contact<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self {
            share: all(simd, 2.0),
            collider: all(simd, NONE),
            normal: all(simd, 0.0),
            lift: all(simd, 0.0),
            buried: Mask::splat(simd, false),
        }
    }
}

#[derive(Clone, Copy)]
struct Surface<S: Simd> {
    /// Outward.
    normal: Vec3s<S>,
    distance: Floats<S>,
}

select_fields!(Surface: normal distance);

#[inline(always)]
fn surface<S: Simd>(point: Vec3s<S>, solid: &Body) -> Surface<S> {
    if solid.kind < layout::SOLID_BOX {
        return Surface { normal: all(point, Vec3::Y), distance: point.y - solid.margin };
    }
    let beyond = point.abs() - solid.half_size;
    let mut distance = beyond.max(0.0).length();
    let mut normal = beyond.max(0.0) * (1.0 / distance);
    let inside = distance.simd_le(0.0);
    if inside.any_true() {
        let deepest = beyond.y.max(beyond.x.max(beyond.z));
        let across = select(beyond.x.simd_eq(deepest), all(point, Vec3::X), all(point, Vec3::Z));
        let face = select(beyond.y.simd_eq(deepest), all(point, Vec3::Y), across);
        (normal, distance) = (select(inside, face, normal), select(inside, deepest, distance));
    }
    let Vec3s { x, y, z } = normal;
    let normal = Vec3s {
        x: select(point.x.simd_lt(0.0), -x, x),
        y: select(point.y.simd_lt(0.0), -y, y),
        z: select(point.z.simd_lt(0.0), -z, z),
    };
    Surface { normal, distance: distance - solid.margin }
}

/// Moves from one tangent plane to the next. `None` if none of `lanes` touches the solid.
#[inline(always)]
fn sweep<S: Simd>(
    lanes: Mask<S>,
    solid: &Body,
    from: Vec3s<S>,
    to: Vec3s<S>,
    skin: Floats<S>,
) -> Option<Contact<S>> {
    let mut nearest = surface(from, solid);
    let buried = nearest.distance.simd_lt(-4.0 * skin);
    let mut hits = if solid.kind == layout::SOLID_THIN_PLANE { lanes & !buried } else { lanes };

    let mut closing = lanes & !buried;
    let mut share: Floats<S> = all(from, 0.0);
    for _ in 0..MOST_APPROACHES {
        let slope = nearest.normal.dot(to - from);
        hits &= !(closing & (nearest.distance + slope * (1.0 - share)).simd_ge(-skin));
        closing &= hits & nearest.distance.simd_gt(skin);
        if closing.all_false() {
            break;
        }
        share = select(closing, share + nearest.distance / -slope, share);
        nearest = select(closing, surface(from.mix(to, share), solid), nearest);
    }
    if hits.all_false() {
        return None;
    }
    Some(Contact {
        share: select(hits, share, all(from, 2.0)),
        collider: all(from, 0),
        normal: nearest.normal,
        lift: 0.5 * skin - nearest.distance,
        buried,
    })
}

/// As [`sweep`], for a grid. Only the lanes that can reach its box are marched.
#[simd]
fn march_lanes<S: Simd>(
    inputs: &Inputs<S>,
    lanes: Mask<S>,
    solid: &Body,
    from: Vec3s<S>,
    to: Vec3s<S>,
    skin: Floats<S>,
) -> Option<Contact<S>> {
    let near = lanes & surface(from, solid).distance.simd_le((to - from).length() + skin);
    let words = &inputs.plan.catalogue.tables.words;
    let (mut contact, mut buried) = (Contact::none(inputs.simd), Uints::splat(inputs.simd, 0));
    for lane in each_lane(near) {
        if let Some(met) = march(words, solid, from.lane(lane), to.lane(lane), skin[lane]) {
            (contact.share[lane], contact.lift[lane]) = (met.share, met.lift);
            contact.normal.set_lane(lane, met.normal);
            buried[lane] = met.buried.into();
        }
    }
    near.any_true().then_some(Contact { buried: buried.simd_eq(1), ..contact })
}

#[inline(always)]
fn sum_of<S: Simd>(v: Vec3s<S>) -> Floats<S> {
    v.abs().dot(1.0)
}

/// `blends` are those of the way's two ends.
#[simd]
pub(crate) fn first_contact<S: Simd>(
    inputs: &Inputs<S>,
    lanes: Mask<S>,
    from: Vec3s<S>,
    to: Vec3s<S>,
    blends: Vec2s<S>,
) -> Contact<S> {
    let mut first = Contact::none(inputs.simd);
    for (placed, index) in inputs.colliders.iter().zip(0..) {
        let (start, end) = (point_in(from, placed, blends.x), point_in(to, placed, blends.y));
        let skin = 1e-6 * (sum_of(start) + sum_of(end) + placed.origin.abs().element_sum()) + 1e-12;
        let found = if placed.body.kind == layout::SOLID_GRID {
            march_lanes(inputs, lanes, placed.body, start, end, skin)
        } else {
            sweep(lanes, placed.body, start, end, skin)
        };
        if let Some(contact) = found {
            let contact = Contact { collider: all(inputs, index), ..contact };
            first = select(contact.share.simd_lt(first.share), contact, first);
        }
    }
    first
}
