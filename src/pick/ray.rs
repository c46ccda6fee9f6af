//! What is cast at objects.

use glam::DVec3;

use crate::error::{Result, require};

/// A half-line in the world, or the first part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: DVec3,
    direction: DVec3,
    length: f64,
}

impl Ray {
    /// An endless ray. `direction` may have any length but 0.
    pub fn new(origin: DVec3, direction: DVec3) -> Result<Self> {
        let direction = direction.normalize_or_zero();
        require(
            origin.is_finite() && direction != DVec3::ZERO,
            "a ray needs a finite origin, and a finite direction that is not zero",
        )?;
        Ok(Self { origin, direction, length: f64::INFINITY })
    }

    /// The same ray, ending after `length` if it has not ended by then.
    pub fn cut(self, length: f64) -> Self {
        Self { length: self.length.min(length), ..self }
    }

    /// Where it starts.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// A unit vector.
    pub fn direction(&self) -> DVec3 {
        self.direction
    }

    /// How far it reaches, which may be infinite.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The point that is `distance` along it.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

/// A ray in an object's own space. Its direction is not made a unit vector again, so distances
/// along it are still the world's, and those to different objects can be compared.
#[derive(Clone, Copy)]
pub(super) struct ModelRay {
    pub(super) origin: DVec3,
    pub(super) direction: DVec3,
    pub(super) length: f64,
    pub(super) front_only: bool,
}
