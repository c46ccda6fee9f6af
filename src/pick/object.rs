//! Planes and meshes in the world.

use glam::{DAffine3, DVec3};

use super::ray::ModelRay;
use super::transform::Transform;
use super::{Hit, Plane, Ray, Surface};
use crate::error::{Result, require};

/// A plane or a mesh, and where it is. [`Plane::at`] and [`Surface::at`] make one, cheaply.
///
/// The transform may mirror, shear and scale unevenly, and the front stays the same side of the
/// surface. An object that is scaled down to a line or a point is never found.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    form: Form<'a>,
    transform: Option<Transform>,
    front_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form<'a> {
    Plane(Plane),
    Surface(&'a Surface),
}

impl<'a> Object<'a> {
    pub(super) fn new(form: Form<'a>, transform: DAffine3) -> Result<Self> {
        require(transform.is_finite(), "an object's transform must be finite")?;
        Ok(Self { form, transform: Transform::new(transform), front_only: false })
    }

    pub(super) fn in_place(surface: &'a Surface) -> Self {
        Self {
            form: Form::Surface(surface),
            transform: Some(Transform::IDENTITY),
            front_only: false,
        }
    }

    /// Lets rays through the backs of its triangles, for an object that is drawn with them culled.
    pub fn front_only(self) -> Self {
        Self { front_only: true, ..self }
    }

    /// The first point of it that a ray meets.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        let transform = self.transform.as_ref()?;
        let ray = ModelRay {
            origin: transform.model_point(ray.origin()),
            direction: transform.to_model * ray.direction(),
            length: ray.length(),
            front_only: self.front_only,
        };
        let (face, touch) = match &self.form {
            Form::Plane(plane) => plane.cast(ray),
            Form::Surface(surface) => surface.cast(ray),
        }?;
        Some(face.hit(touch, transform))
    }

    /// The point of it that is closest to `point`, in the world. There is none if it has no area,
    /// or if `point` is not finite.
    pub fn closest(&self, point: DVec3) -> Option<Hit> {
        let transform = self.transform.as_ref().filter(|_| point.is_finite())?;
        let (face, touch) = match &self.form {
            Form::Plane(plane) => Some(plane.closest(point, transform)),
            Form::Surface(surface) => surface.closest(point, transform),
        }?;
        Some(face.hit(touch, transform))
    }
}

/// The first point of any of `objects` that a ray meets, and the index of its object. Of several
/// at the same distance it takes the first.
pub fn nearest<'a>(
    ray: &Ray,
    objects: impl IntoIterator<Item = Object<'a>>,
) -> Option<(usize, Hit)> {
    objects.into_iter().enumerate().fold(None, |best, (index, object)| {
        let so_far = best.map_or(f64::INFINITY, |(_, hit): (usize, Hit)| hit.distance);
        let nearer = object.pick(&ray.cut(so_far)).filter(|hit| hit.distance < so_far);
        nearer.map(|hit| (index, hit)).or(best)
    })
}
