//! A rectangle whose UVs follow from its position.

use glam::{DAffine3, DVec2, DVec3, Vec2};

use super::hit::{Face, Touch};
use super::object::{Form, Object};
use super::ray::ModelRay;
use super::transform::Transform;
use super::triangle::closest_to_origin;
use crate::error::{Result, require};
use crate::mesh::{MAX_COORDINATE, Mesh, MeshError, UvOrigin};

/// A rectangle through the origin of its own space. A point's UV is `(xz − origin) / size`, or the
/// same for its other [`axes`](Self::axes), and then turned by its orientation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// The two axes that it spans.
    pub axes: PlaneAxes,
    /// Its least corner along them.
    pub origin: Vec2,
    /// Its extent along them, above 0.
    pub size: Vec2,
    /// How its texture lies on it.
    pub orientation: Orientation,
    /// Continues it beyond its edges, where UVs leave 0 to 1. That suits a drag.
    pub endless: bool,
}

/// The two axes that a plane spans. Its front faces along the third.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlaneAxes {
    /// Facing +Y.
    #[default]
    Xz,
    /// Facing +Z.
    Xy,
    /// Facing +X.
    Yz,
}

/// One of the eight ways that a texture can lie on a rectangle. By default, U runs along the
/// plane's first axis and V along its second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// U runs along the second axis, and V along the first.
    pub swap: bool,
    /// U runs against its axis.
    pub flip_u: bool,
    /// V runs against its axis.
    pub flip_v: bool,
}

impl Orientation {
    /// Both run against their axes.
    pub const HALF_TURN: Self = Self { swap: false, flip_u: true, flip_v: true };

    fn uv(self, share: Vec2) -> Vec2 {
        let [u, v] = if self.swap { [share.y, share.x] } else { share.into() };
        Vec2::new(if self.flip_u { 1.0 - u } else { u }, if self.flip_v { 1.0 - v } else { v })
    }
}

/// The vertices, as shares of the size.
const SHARES: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

impl Plane {
    /// Unity's built-in plane: 10 by 10 in XZ, with its texture turned half round. Its V is 0 at
    /// the bottom of a picture.
    pub const UNITY: Self = Self {
        orientation: Orientation::HALF_TURN,
        ..Self::new(Vec2::splat(-5.0), Vec2::splat(10.0))
    };

    /// In XZ, with U along X and V along Z.
    pub const fn new(origin: Vec2, size: Vec2) -> Self {
        let orientation = Orientation { swap: false, flip_u: false, flip_v: false };
        Self { axes: PlaneAxes::Xz, origin, size, orientation, endless: false }
    }

    /// Puts it in the world. `transform` is from its own space, and must be finite.
    pub fn at(&self, transform: DAffine3) -> Result<Object<'static>> {
        let within = |corner: Vec2| corner.abs().cmple(Vec2::splat(MAX_COORDINATE)).all();
        require(
            self.size.min_element() > 0.0 && within(self.origin) && within(self.origin + self.size),
            "a plane needs a `size` above 0, and corners within ±1e9",
        )?;
        Object::new(Form::Plane(*self), transform)
    }

    /// The two triangles and four vertices that its hits name, for drawing it. `uv_origin` is only
    /// passed on to the mesh.
    pub fn mesh(&self, uv_origin: UvOrigin) -> std::result::Result<Mesh, MeshError> {
        let positions = SHARES.map(|share| self.point(share).as_vec3());
        Mesh::new(positions.into(), vec![self.vertices(0), self.vertices(1)])?
            .with_normals(vec![self.frame()[2].as_vec3(); 4])?
            .with_uvs(SHARES.map(|share| self.orientation.uv(share)).into(), uv_origin)
    }

    pub(super) fn cast(&self, ray: ModelRay) -> Option<(Face, Touch)> {
        let normal = self.frame()[2];
        let facing = ray.direction.dot(normal);
        let (distance, front) = (-ray.origin.dot(normal) / facing, facing < 0.0);
        let share = self.share(ray.origin + ray.direction * distance);
        let reached = share.is_finite() && (0.0..=ray.length).contains(&distance);
        (reached && self.covers(share) && (front || !ray.front_only))
            .then(|| self.touch(share, distance, front))
    }

    pub(super) fn closest(&self, point: DVec3, transform: &Transform) -> (Face, Touch) {
        let normal = transform.world_normal(self.frame()[2]).normalize();
        let height = normal.dot(point - transform.to_world.translation);
        let (share, front) =
            (self.share(transform.model_point(point - normal * height)), height >= 0.0);
        if self.covers(share) {
            return self.touch(share, height.abs(), front);
        }
        let [first, second] = [0, 1].map(|triangle| {
            let face = self.face(triangle);
            let corners = face.corners.map(|at| transform.to_world.transform_point3(at) - point);
            let (weights, distance) = closest_to_origin(corners);
            (face, Touch { distance, weights, front })
        });
        if second.1.distance < first.1.distance { second } else { first }
    }

    /// Its two axes, and its normal.
    fn frame(&self) -> [DVec3; 3] {
        match self.axes {
            PlaneAxes::Xz => [DVec3::X, DVec3::Z, DVec3::Y],
            PlaneAxes::Xy => [DVec3::X, DVec3::Y, DVec3::Z],
            PlaneAxes::Yz => [DVec3::Y, DVec3::Z, DVec3::X],
        }
    }

    fn share(&self, point: DVec3) -> DVec2 {
        let [first, second, _] = self.frame();
        (DVec2::new(point.dot(first), point.dot(second)) - self.origin.as_dvec2())
            / self.size.as_dvec2()
    }

    fn point(&self, share: Vec2) -> DVec3 {
        let [first, second, _] = self.frame();
        let along = self.origin.as_dvec2() + (share * self.size).as_dvec2();
        first * along.x + second * along.y
    }

    fn covers(&self, share: DVec2) -> bool {
        self.endless || (share.min_element() >= 0.0 && share.max_element() <= 1.0)
    }

    /// Wound to face along the normal, which for X and then Z is the other way round.
    fn vertices(&self, triangle: u32) -> [u32; 3] {
        let (second, third) = (triangle + 1, triangle + 2);
        if self.axes == PlaneAxes::Xz { [0, third, second] } else { [0, second, third] }
    }

    fn face(&self, triangle: u32) -> Face {
        let vertices = self.vertices(triangle);
        let shares = vertices.map(|vertex| SHARES[vertex as usize]);
        Face {
            triangle,
            vertices,
            corners: shares.map(|share| self.point(share)),
            normals: None,
            uvs: Some(shares.map(|share| self.orientation.uv(share))),
        }
    }

    fn touch(&self, share: DVec2, distance: f64, front: bool) -> (Face, Touch) {
        let face = self.face(u32::from(share.y > share.x));
        let (less, more) = (share.min_element(), share.max_element());
        let of_vertex = [1.0 - more, more - less, less, more - less];
        let weights = face.vertices.map(|vertex| of_vertex[vertex as usize]).into();
        (face, Touch { distance, weights, front })
    }
}
