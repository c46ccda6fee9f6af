//! A mesh that is ready to be picked.

use glam::{DAffine3, DVec3, Vec3};

use super::hit::{Face, Touch};
use super::object::{Form, Object};
use super::ray::ModelRay;
use super::transform::Transform;
use super::tree::{Entry, PointProbe, Probe, RayProbe, Tree};
use super::triangle::{Sight, closest_to_origin};
use super::{Hit, Ray};
use crate::error::Result;
use crate::mesh::{Mesh, MeshError, area_normal, blend};

/// A mesh and its bounding volume hierarchy. Any number of objects and threads may share one.
#[derive(Clone, Debug)]
pub struct Surface {
    mesh: Mesh,
    tree: Tree,
}

impl Surface {
    /// Builds the hierarchy, on the calling thread.
    pub fn new(mesh: Mesh) -> Self {
        Self { tree: Tree::new(&mesh), mesh }
    }

    /// The mesh, as it was last deformed.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// As [`Mesh::deform`], and refits the hierarchy, which is far cheaper than building it.
    ///
    /// Picks stay exact. They slow down if triangles that were neighbours move far apart, until
    /// [`rebuild`](Self::rebuild).
    pub fn deform(
        &mut self,
        positions: &[Vec3],
        normals: Option<&[Vec3]>,
    ) -> std::result::Result<(), MeshError> {
        self.mesh.deform(positions, normals)?;
        self.tree.refit(&self.mesh);
        Ok(())
    }

    /// Builds the hierarchy anew, for the mesh's present shape.
    pub fn rebuild(&mut self) {
        self.tree = Tree::new(&self.mesh);
    }

    /// Puts it in the world. `transform` is from the mesh's own space, and must be finite.
    pub fn at(&self, transform: DAffine3) -> Result<Object<'_>> {
        Object::new(Form::Surface(self), transform)
    }

    /// As [`Object::pick`], for a mesh whose own space is the world.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        Object::in_place(self).pick(ray)
    }

    pub(super) fn cast(&self, ray: ModelRay) -> Option<(Face, Touch)> {
        let (probe, sight) = (RayProbe::new(&self.tree, &ray)?, Sight::new(ray));
        self.search(&probe, ray.length, |corners| sight.touch(corners))
    }

    pub(super) fn closest(&self, point: DVec3, transform: &Transform) -> Option<(Face, Touch)> {
        let probe =
            PointProbe { point: transform.model_point(point), stretch: transform.least_stretch() };
        // Measured in the world, since an uneven scale changes which point is closest.
        let (linear, offset) = (transform.to_world.matrix3, transform.to_world.translation - point);
        self.search(&probe, f64::INFINITY, |corners| {
            let (weights, distance) = closest_to_origin(corners.map(|at| linear * at + offset));
            let normal = area_normal(corners);
            let front = normal.dot(probe.point - blend(corners, weights)) >= 0.0;
            (normal != DVec3::ZERO && distance.is_finite()).then_some(Touch {
                distance,
                weights,
                front,
            })
        })
    }

    /// Of triangles that are equally near it takes the first, whatever the tree's shape.
    #[inline]
    fn search(
        &self,
        probe: &impl Probe,
        reach: f64,
        test: impl Fn([DVec3; 3]) -> Option<Touch>,
    ) -> Option<(Face, Touch)> {
        let mut best: Option<(Entry, Touch)> = None;
        self.tree.search(probe, reach, |entry| {
            let touch = test(self.mesh.corners(entry.vertices))?;
            let rank = (touch.distance, entry.triangle);
            best.is_none_or(|(entry, touch)| rank < (touch.distance, entry.triangle)).then(|| {
                best = Some((*entry, touch));
                touch.distance
            })
        });
        let (Entry { triangle, vertices }, touch) = best?;
        let face = Face {
            triangle,
            vertices,
            corners: self.mesh.corners(vertices),
            normals: self.mesh.corner_normals(vertices),
            uvs: self.mesh.corner_uvs(vertices),
        };
        Some((face, touch))
    }
}
