//! The volumes that particles are born in.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::MeshShape;
use super::notation::{omit, size};

/// Where particles start, centred on the emitter's position. Sizes are full extents along the
/// shape's own axes, whose Y is the emitter's direction.
///
/// In a planar effect each is a flat figure in XY: a rectangle, a disc or a ring.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// The position itself.
    #[default]
    Point,
    /// A solid box.
    Box {
        /// Along X, Y and Z.
        #[serde(with = "size")]
        size: Vec3,
    },
    /// A solid cylinder about Y; a disc when it has no height.
    Cylinder {
        /// Diameters along X and Z.
        #[serde(with = "size")]
        size: Vec2,
        /// Along Y.
        #[serde(default, skip_serializing_if = "omit::default")]
        height: f32,
    },
    /// A solid ellipsoid.
    Ellipsoid {
        /// Diameters along X, Y and Z.
        #[serde(with = "size")]
        size: Vec3,
    },
    /// The shell between two ellipsoids.
    HollowEllipsoid {
        /// Outer diameters along X, Y and Z.
        #[serde(with = "size")]
        size: Vec3,
        /// Inner diameters.
        #[serde(with = "size")]
        inner_size: Vec3,
        /// How particles fill the shell.
        #[serde(default, skip_serializing_if = "omit::default")]
        spread: Spread,
    },
    /// The band between two ellipses about Y; a tube when it has height.
    Ring {
        /// Outer diameters along X and Z.
        #[serde(with = "size")]
        size: Vec2,
        /// Inner diameters.
        #[serde(with = "size")]
        inner_size: Vec2,
        /// Along Y.
        #[serde(default, skip_serializing_if = "omit::default")]
        height: f32,
        /// How particles fill the band.
        #[serde(default, skip_serializing_if = "omit::default")]
        spread: Spread,
    },
    /// The surface of a mesh.
    Mesh(MeshShape),
}

/// How particles fill a hollow shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Spread {
    /// Evenly by volume.
    #[default]
    Even,
    /// As OGRE does: even angles, and a radius drawn for each axis. A shell crowds its poles.
    PerAxis,
}
