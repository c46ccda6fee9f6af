//! Brings the shapes down to the few that the simulation has.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::mesh;
use crate::effect::{Cone, Effect, Emitter, Round, Shape, Spread, Torus};
use crate::layout::{self, Switches};

/// A round shape is never smaller, so that one with no size still has a way out.
const LEAST_RADIUS: f32 = 1e-6;

#[derive(Default)]
pub(super) struct Volume {
    pub(super) switches: Switches,
    /// From the unit shape to the emitter's.
    pub(super) half_extents: Mat3,
    /// The hole, as shares of the outer size.
    pub(super) inner: Vec3,
    /// These three are as in the emitter's record.
    pub(super) part: Vec2,
    pub(super) core: f32,
    pub(super) flare: f32,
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
        Shape::Line { length } => solid(layout::SHAPE_BOX, Vec3::X * length),
        Shape::Sphere(sphere) | Shape::Circle(sphere) if planar => {
            return circle(sphere, axes, planar);
        }
        Shape::Hemisphere(half) if planar => {
            return circle(Round { arc: half.arc / 2.0, ..half }, axes, planar);
        }
        Shape::Circle(round) => return circle(round, axes, planar),
        Shape::Sphere(sphere) => {
            return part_of(layout::SHAPE_SHELL, sphere, 1.0, lying(axes, planar));
        }
        Shape::Hemisphere(half) => {
            return part_of(layout::SHAPE_SHELL, half, 0.5, lying(axes, planar));
        }
        Shape::Cone(shape) => return cone(shape, axes, planar),
        Shape::Torus(shape) => return torus(shape, axes, planar),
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
            axes = lying(axes, planar);
        }
        axes = flattened(axes);
    }
    Volume {
        switches: kind | layout::SPREAD_PER_AXIS.when(spread == Spread::PerAxis),
        half_extents: axes * Mat3::from_diagonal(size / 2.0),
        inner: Vec3::select(size.cmpeq(Vec3::ZERO), Vec3::ZERO, inner / size),
        mesh,
        ..Volume::default()
    }
}

fn flattened(axes: Mat3) -> Mat3 {
    Mat3::from_diagonal(Vec3::new(1.0, 1.0, 0.0)) * axes
}

/// Axes for a shape about Y, which in a planar effect lies in XY. Its arc goes anticlockwise.
fn lying(axes: Mat3, planar: bool) -> Mat3 {
    if planar {
        flattened(Mat3::from_cols(axes.x_axis, Vec3::ZERO, axes.y_axis))
    } else {
        Mat3 { z_axis: -axes.z_axis, ..axes }
    }
}

/// `height` is the share of a sphere that is used, from its top.
fn part_of(kind: Switches, round: Round, height: f32, axes: Mat3) -> Volume {
    let part = Vec2::new(round.arc / 360.0, height);
    Volume {
        switches: kind
            | layout::SHAPE_PART.when(part != Vec2::ONE)
            | layout::OUTWARDS.when(round.outwards),
        half_extents: axes * round.radius.max(LEAST_RADIUS),
        inner: Vec3::splat(1.0 - round.thickness),
        part,
        ..Volume::default()
    }
}

fn circle(round: Round, axes: Mat3, planar: bool) -> Volume {
    part_of(layout::SHAPE_RING, round, 1.0, Mat3 { y_axis: Vec3::ZERO, ..lying(axes, planar) })
}

fn cone(Cone { radius, angle, length, thickness, arc }: Cone, axes: Mat3, planar: bool) -> Volume {
    let axes = if planar { flattened(axes) } else { lying(axes, planar) };
    let whole = Round { radius: radius + length, thickness, arc, outwards: true };
    Volume {
        core: radius / whole.radius.max(LEAST_RADIUS),
        flare: angle / 360.0,
        ..part_of(layout::SHAPE_CONE, whole, 1.0, axes)
    }
}

fn torus(torus: Torus, axes: Mat3, planar: bool) -> Volume {
    let Torus { radius, tube_radius, thickness, arc, outwards } = torus;
    let whole = Round { radius: radius + tube_radius, thickness, arc, outwards };
    Volume {
        core: radius / whole.radius.max(LEAST_RADIUS),
        ..part_of(layout::SHAPE_TORUS, whole, 1.0, lying(axes, planar))
    }
}

/// The shortest turn of Y to `direction`. Straight down has no shortest, and keeps X as it is.
fn turned_to(direction: Vec3) -> Mat3 {
    if direction.y < -0.999_999 {
        return Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
    }
    Mat3::from_quat(Quat::from_rotation_arc(Vec3::Y, direction))
}
