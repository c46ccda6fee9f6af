//! The volumes that particles are born in.

use glam::{Vec2, Vec3};

/// Where particles start, centred on the emitter's position. Sizes are full extents along the
/// shape's own axes, whose Y is the emitter's direction.
///
/// In a planar effect each is a flat figure in XY: a rectangle, a disc or a ring.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    /// The position itself.
    #[default]
    Point,
    /// A solid box.
    Box {
        /// Along X, Y and Z.
        size: Vec3,
    },
    /// A solid cylinder about Y; a disc when it has no height.
    Cylinder {
        /// Diameters along X and Z.
        size: Vec2,
        /// Along Y.
        height: f32,
    },
    /// A solid ellipsoid.
    Ellipsoid {
        /// Diameters along X, Y and Z.
        size: Vec3,
    },
    /// The shell between two ellipsoids.
    HollowEllipsoid {
        /// Outer diameters along X, Y and Z.
        size: Vec3,
        /// Inner diameters.
        inner_size: Vec3,
        /// How particles fill the shell.
        spread: Spread,
    },
    /// The band between two ellipses about Y; a tube when it has height.
    Ring {
        /// Outer diameters along X and Z.
        size: Vec2,
        /// Inner diameters.
        inner_size: Vec2,
        /// Along Y.
        height: f32,
        /// How particles fill the band.
        spread: Spread,
    },
}

/// How particles fill a hollow shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spread {
    /// Evenly by volume.
    #[default]
    Even,
    /// As OGRE does: even angles, and a radius drawn for each axis. A shell crowds its poles.
    PerAxis,
}
