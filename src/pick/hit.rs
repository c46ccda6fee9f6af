//! A point of a surface, with all that is known there.

use glam::{DVec3, Vec2, Vec3};

use super::transform::Transform;
use crate::mesh::{area_normal, blend};

/// A point of an object's surface. Positions, normals and distances are the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin, or from the point that was asked about.
    pub distance: f64,
    /// Where it is.
    pub position: DVec3,
    /// A unit vector: the vertices' normals blended, or else the triangle's. It is the same from
    /// either side.
    pub normal: Vec3,
    /// The vertices' UVs blended, unless they have none. It is not wrapped, clamped or flipped.
    pub uv: Option<Vec2>,
    /// Whether it was reached from the triangle's front.
    pub front: bool,
    /// An index of [`Mesh::triangles`](crate::mesh::Mesh::triangles).
    pub triangle: u32,
    /// The share of each of the triangle's vertices, for blending anything else. They sum to 1.
    pub weights: Vec3,
    /// Whichever of the triangle's vertices is nearest in the world.
    pub nearest_vertex: u32,
}

/// One triangle, in its object's own space.
pub(super) struct Face {
    pub(super) triangle: u32,
    pub(super) vertices: [u32; 3],
    pub(super) corners: [DVec3; 3],
    pub(super) normals: Option<[Vec3; 3]>,
    pub(super) uvs: Option<[Vec2; 3]>,
}

/// What a search has found on a triangle.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) distance: f64,
    pub(super) weights: DVec3,
    pub(super) front: bool,
}

impl Face {
    #[inline]
    pub(super) fn hit(&self, touch: Touch, transform: &Transform) -> Hit {
        let Touch { distance, weights, front } = touch;
        let point = blend(self.corners, weights);
        let smooth = self.normals.map(|normals| blend(normals.map(|n| n.as_dvec3()), weights));
        let normal = (smooth.and_then(|normal| transform.world_normal(normal).try_normalize()))
            .unwrap_or_else(|| {
                transform.world_normal(area_normal(self.corners)).normalize_or_zero()
            });
        let uv = self.uvs.map(|uvs| blend(uvs.map(|uv| uv.as_dvec2().extend(0.0)), weights));
        let gap = |corner| transform.to_world.transform_vector3(corner - point).length_squared();
        Hit {
            distance,
            position: transform.to_world.transform_point3(point),
            normal: normal.as_vec3(),
            uv: uv.map(|uv| uv.truncate().as_vec2()),
            front,
            triangle: self.triangle,
            weights: weights.as_vec3(),
            nearest_vertex: self.vertices[DVec3::from(self.corners.map(gap)).min_position()],
        }
    }
}
