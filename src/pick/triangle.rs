//! One triangle against a ray, or against a point.

use glam::DVec3;

use super::hit::Touch;
use super::ray::ModelRay;
use crate::mesh::{area_normal, blend};

/// A ray, ready for the test of Woop, Benthin and Wald's "Watertight Ray/Triangle Intersection".
///
/// Vertices are sheared so that the ray is the Z axis. Triangles that share an edge then work out
/// the same number for it with opposite signs, so no ray passes between them.
pub(super) struct Sight {
    ray: ModelRay,
    axes: [usize; 3],
    shear: DVec3,
}

impl Sight {
    #[inline]
    pub(super) fn new(ray: ModelRay) -> Self {
        let z = ray.direction.abs().max_position();
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        let shear = DVec3::new(ray.direction[x], ray.direction[y], 1.0) / ray.direction[z];
        Self { ray, axes: [x, y, z], shear }
    }

    #[inline]
    fn sheared(&self, corner: DVec3) -> DVec3 {
        let offset = (corner - self.ray.origin).to_array();
        let [x, y, z] = self.axes;
        let depth = self.shear * offset[z];
        DVec3::new(offset[x] - depth.x, offset[y] - depth.y, depth.z)
    }

    #[inline]
    pub(super) fn touch(&self, corners: [DVec3; 3]) -> Option<Touch> {
        let (a, b, c) =
            (self.sheared(corners[0]), self.sheared(corners[1]), self.sheared(corners[2]));
        let edge = |from: DVec3, to: DVec3| from.x * to.y - from.y * to.x;
        let areas = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
        if (areas.min_element() < 0.0) & (areas.max_element() > 0.0) {
            return None;
        }
        // The areas of a triangle that is seen edge on are all rounding, and may agree by chance.
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let surrounds = low.x.max(low.y) <= 0.0 && high.x.min(high.y) >= 0.0;
        let weights = areas / areas.element_sum();
        let distance = weights.dot(DVec3::new(a.z, b.z, c.z));
        let facing = area_normal(corners).dot(self.ray.direction);
        let front = facing < 0.0;
        let seen = front || (facing > 0.0 && !self.ray.front_only);
        (surrounds && seen && (0.0..=self.ray.length).contains(&distance)).then_some(Touch {
            distance,
            weights,
            front,
        })
    }
}

/// The weights of the point of a triangle that is closest to the origin, and its distance.
#[inline]
pub(super) fn closest_to_origin(corners: [DVec3; 3]) -> (DVec3, f64) {
    let [a, b, c] = corners;
    let normal = area_normal(corners);
    let area = |from: DVec3, to: DVec3| from.cross(to - from).dot(normal);
    let areas = DVec3::new(area(b, c), area(c, a), area(a, b));
    let measured = |weights| (weights, blend(corners, weights).length_squared());
    let (weights, squared) = if areas.min_element() > 0.0 {
        measured(areas / areas.element_sum())
    } else {
        let share = |from: DVec3, to: DVec3| {
            let along = to - from;
            (-from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
        };
        let (ab, bc, ca) = (share(a, b), share(b, c), share(c, a));
        let nearer =
            |one: (DVec3, f64), other: (DVec3, f64)| if other.1 < one.1 { other } else { one };
        let first = nearer(
            measured(DVec3::new(1.0 - ab, ab, 0.0)),
            measured(DVec3::new(0.0, 1.0 - bc, bc)),
        );
        nearer(first, measured(DVec3::new(ca, 0.0, 1.0 - ca)))
    };
    (weights, squared.sqrt())
}
