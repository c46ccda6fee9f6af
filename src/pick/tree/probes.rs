//! Four boxes against a ray, or against a point. Rounding never rules out a box.

use glam::{DVec3, DVec4, Vec4};

use super::{Node, Probe, Tree};
use crate::pick::ray::ModelRay;

/// Boxes are widened by this share of the mesh's largest coordinate. That is over twice what
/// single precision can lose of an origin, a direction and a product within the mesh's bounds.
const MARGIN: f64 = 8.0 * f32::EPSILON as f64;
/// Stands for a direction's zero, which would give NaN on the side of a box.
const FLATTEST: f64 = 1e-20;

/// A ray from where it enters the mesh's bounds, so that a distant eye costs no precision.
pub(in crate::pick) struct RayProbe {
    /// For each axis, which side of a box it meets first.
    first_side: [usize; 3],
    /// Moved by the margin, for the sides that it meets first and last.
    origins: [[Vec4; 3]; 2],
    inverse: [Vec4; 3],
    /// How far along the whole ray this one starts.
    start: f64,
    /// Its own units in one of the whole ray's.
    speed: f64,
}

impl RayProbe {
    /// There is none for a ray that misses the bounds.
    #[inline]
    pub(in crate::pick) fn new(tree: &Tree, ray: &ModelRay) -> Option<Self> {
        let (low, high) = (tree.bounds.min.as_dvec3(), tree.bounds.max.as_dvec3());
        let margin = MARGIN * (-low).max(high).max_element();
        let speed = ray.direction.abs().max_element();
        let heading = ray.direction / speed;
        let inverse = heading.abs().max(DVec3::splat(FLATTEST)).copysign(heading).recip();
        let (a, b) =
            ((low - margin - ray.origin) * inverse, (high + margin - ray.origin) * inverse);
        let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (entry <= exit).then(|| {
            let (origin, nudge) = (ray.origin + heading * entry, inverse.signum() * margin);
            let spread = |v: DVec3| [v.x, v.y, v.z].map(|part| Vec4::splat(part as f32));
            Self {
                first_side: inverse.to_array().map(|part| usize::from(part < 0.0)),
                origins: [spread(origin + nudge), spread(origin - nudge)],
                inverse: spread(inverse),
                start: entry / speed,
                speed,
            }
        })
    }
}

impl Probe for RayProbe {
    #[inline]
    fn bounds(&self, node: &Node) -> Vec4 {
        let crossing = |end: usize, axis: usize| {
            let side = node.sides[(self.first_side[axis] ^ end) % 2][axis];
            (side - self.origins[end][axis]) * self.inverse[axis]
        };
        let entry = crossing(0, 0).max(crossing(0, 1)).max(crossing(0, 2).max(Vec4::ZERO));
        let exit = crossing(1, 0).min(crossing(1, 1)).min(crossing(1, 2));
        Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
    }

    #[inline]
    fn limit(&self, distance: f64) -> f32 {
        ((distance - self.start) * self.speed) as f32
    }
}

/// A point in the mesh's own space.
pub(in crate::pick) struct PointProbe {
    pub(in crate::pick) point: DVec3,
    /// See `Transform::least_stretch`.
    pub(in crate::pick) stretch: DVec3,
}

impl Probe for PointProbe {
    #[inline]
    fn bounds(&self, node: &Node) -> Vec4 {
        let squared_gap = |axis: usize| {
            let (low, high) = (node.sides[0][axis].as_dvec4(), node.sides[1][axis].as_dvec4());
            let gap = (low - self.point[axis]).max(self.point[axis] - high).max(DVec4::ZERO);
            gap * gap * self.stretch[axis].powi(2)
        };
        (squared_gap(0) + squared_gap(1) + squared_gap(2)).as_vec4()
    }

    #[inline]
    fn limit(&self, distance: f64) -> f32 {
        ((distance * distance) as f32).next_up()
    }
}
