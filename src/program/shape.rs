//! Brings the seven shapes down to the four that the simulation has.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::mesh;
use crate::effect::{Effect, Emitter, Shape, Spread};
use crate::layout::{self, Switches};

pub(super) struct Volume {
    pub(super) switches: Switches,
    /// From the unit shape to the emitter's.
    pub(super) half_extents: Mat3,
    /// The hole, as shares of the outer size.
    pub(super) inner: Vec3,
    pub(super) mesh: layout::MeshShape,
}

/// `direction` is the emitter's, as a unit vector. A mesh goes on the end of `words`.
pub(super) fn volume(
    emitter: &Emitter,
    direction: Vec3,
    effect: &Effect,
    words: &mut Vec<u32>,
) -> Volume {
    let planar = effect.planar;
    let mut axes = match emitter.shape_axes {
        Some([x, y, z]) => Mat3::from_cols(x, y, z),
        None if planar => Mat3::from_cols(direction.cross(Vec3::Z), direction, Vec3::Z),
        None => turned_to(direction),
    };
    let mut mesh = layout::MeshShape::default();
    let upright = |size: Vec2, height| Vec3::new(size.x, height, size.y);
    let solid = |kind, size| (kind, size, Vec3::ZERO, Spread::Even);
    let (mut kind, mut size, mut inner, spread) = match emitter.shape {
        Shape::Point => solid(Switches::default(), Vec3::ZERO),
        Shape::Box { size } => solid(layout::SHAPE_BOX, size),
        Shape::Cylinder { size, height } => solid(layout::SHAPE_RING, upright(size, height)),
        Shape::Ellipsoid { size } => solid(layout::SHAPE_SHELL, size),
        Shape::HollowEllipsoid { size, inner_size, spread } => {
            (layout::SHAPE_SHELL, size, inner_size, spread)
        }
        Shape::Ring { size, inner_size, height, spread } => {
            (layout::SHAPE_RING, upright(size, height), upright(inner_size, 0.0), spread)
        }
        Shape::Mesh(ref shape) => {
            let baked = mesh::bake(shape, effect, axes, words);
            mesh = baked.record;
            solid(baked.switches, baked.half_size * 2.0)
        }
    };
    if planar {
        if kind == layout::SHAPE_SHELL {
            kind = layout::SHAPE_RING;
            (size, inner) = (upright(size.truncate(), 0.0), upright(inner.truncate(), 0.0));
        }
        if kind == layout::SHAPE_RING {
            axes = Mat3::from_cols(axes.x_axis, Vec3::ZERO, axes.y_axis);
        }
        axes = Mat3::from_diagonal(Vec3::new(1.0, 1.0, 0.0)) * axes;
    }
    Volume {
        switches: kind | layout::SPREAD_PER_AXIS.when(spread == Spread::PerAxis),
        half_extents: axes * Mat3::from_diagonal(size / 2.0),
        inner: Vec3::select(size.cmpeq(Vec3::ZERO), Vec3::ZERO, inner / size),
        mesh,
    }
}

/// The shortest turn of Y to `direction`. Straight down has no shortest, and keeps X as it is.
fn turned_to(direction: Vec3) -> Mat3 {
    if direction.y < -0.999_999 {
        return Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
    }
    Mat3::from_quat(Quat::from_rotation_arc(Vec3::Y, direction))
}
