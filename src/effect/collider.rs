//! Solids that particles hit.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Layers;

/// A solid that particles cannot enter, at any speed. One of an effect's own moves, turns and
/// scales with the instance.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Collider {
    /// What it is.
    pub shape: Solid,
    /// The solid's centre, or a point of the plane.
    pub position: Vec3,
    /// How far from its surface a particle's centre is stopped.
    pub margin: f32,
    /// The share of its speed into the surface that a particle leaves with.
    pub bounce: f32,
    /// The coefficient of sliding friction: particles stay on slopes up to this steep.
    pub friction: f32,
    /// The share of its sliding speed that a particle loses at each contact, however light.
    pub dampen: f32,
    /// Ends a particle's life on contact.
    pub kill: bool,
    /// Whom it touches.
    pub layers: Layers,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            shape: Solid::Plane { normal: Vec3::Y, thin: false },
            position: Vec3::ZERO,
            margin: 0.0,
            bounce: 0.5,
            friction: 0.3,
            dampen: 0.0,
            kill: false,
            layers: Layers::ALL,
        }
    }
}

/// The shape of a [`Collider`]. A particle that is born inside one is put on its surface.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Solid {
    /// All that is behind an endless plane.
    Plane {
        /// Points out of it. Only its direction counts.
        normal: Vec3,
        /// Stops only what comes from the front, and ignores particles behind it.
        thin: bool,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Box {
        /// Its full extents.
        size: Vec3,
        /// Degrees about X, then Y, then Z.
        rotation: Vec3,
    },
    /// All within a radius of a line.
    Capsule {
        /// The radius.
        radius: f32,
        /// The length of the line, which leaves out the round ends.
        length: f32,
        /// Which way the line runs. Only its direction counts.
        axis: Vec3,
    },
}
