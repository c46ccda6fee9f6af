//! Where a particle starts, and which way it leaves.

use super::mesh::{mesh_normal, mesh_point};
use crate::cpu::common::prelude::*;

#[simd]
fn ring_point<S: Simd>(inputs: &Inputs<S>, who: Uints<S>, u: Vec3s<S>) -> Vec3s<S> {
    let inner: Vec3s<S> = all(inputs, inputs.emitter.shape_inner);
    let radius = if inputs.has(layout::SPREAD_PER_AXIS) {
        inner.mix(1.0, random3(who, layout::DRAW_SHELL))
    } else {
        let area = (inner * inner).mix(1.0, u.z);
        Vec3s { x: area.x.sqrt(), z: area.z.sqrt(), ..area }
    };
    let across = circle(u.x);
    Vec3s::new(across.x * radius.x, 2.0 * u.y - 1.0, across.y * radius.z)
}

#[simd]
fn shell_point<S: Simd>(inputs: &Inputs<S>, who: Uints<S>, u: Vec3s<S>) -> Vec3s<S> {
    let inner: Vec3s<S> = all(inputs, inputs.emitter.shape_inner);
    let (latitude, radius);
    if inputs.has(layout::SPREAD_PER_AXIS) {
        latitude = circle(0.5 * u.y);
        radius = inner.mix(1.0, random3(who, layout::DRAW_SHELL));
    } else {
        latitude = Vec2s::new(1.0 - 2.0 * u.y, 2.0 * (u.y * (1.0 - u.y)).sqrt());
        let Vec3s { x, y, z } = (inner * inner * inner).mix(1.0, u.z) + 1e-30;
        radius = Vec3s::new(pow(x, 1.0 / 3.0), pow(y, 1.0 / 3.0), pow(z, 1.0 / 3.0));
    }
    let across = circle(u.x) * latitude.y;
    Vec3s::new(across.x, latitude.x, across.y) * radius
}

#[simd]
pub(super) fn start_position<S: Simd>(inputs: &Inputs<S>, who: Uints<S>) -> Vec3s<S> {
    let emitter = inputs.emitter;
    if !inputs
        .has(layout::SHAPE_BOX | layout::SHAPE_RING | layout::SHAPE_SHELL | layout::SHAPE_MESH)
    {
        return all(inputs, emitter.position);
    }
    let u = random3(who, layout::DRAW_PLACE);
    let point = if inputs.has(layout::SHAPE_RING) {
        ring_point(inputs, who, u)
    } else if inputs.has(layout::SHAPE_SHELL) {
        shell_point(inputs, who, u)
    } else if inputs.has(layout::SHAPE_MESH) {
        mesh_point(inputs, who)
    } else {
        u * 2.0 - 1.0
    };
    point.combine([emitter.shape_x, emitter.shape_y, emitter.shape_z]) + emitter.position
}

#[simd]
pub(super) fn start_direction<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    position: Vec3s<S>,
) -> Vec3s<S> {
    let emitter = inputs.emitter;
    let mut axis: Vec3s<S> = all(inputs, emitter.direction);
    if inputs.has(layout::MESH_NORMALS) {
        axis = mesh_normal(inputs, who, axis);
    }
    if inputs.has(layout::RADIATE) {
        axis = unit_or(position - emitter.radiate_from, axis);
    }
    let u = random(who, layout::DRAW_CONE);
    if inputs.has(layout::PLANAR) {
        let way = turn(Vec2s::new(axis.x, axis.y), circle((2.0 * u - 1.0) * emitter.cone));
        return Vec3s::new(way.x, way.y, all(inputs, 0.0));
    }

    let drop = u * emitter.cone;
    let across = circle(random(who, layout::DRAW_CONE + 1)) * (drop * (2.0 - drop)).max(0.0).sqrt();
    let pole: Floats<S> = select(axis.z.simd_lt(0.0), all(inputs, 1.0), all(inputs, -1.0));
    let about_pole = Vec3s::new(across.x, across.y, pole * (1.0 - drop));
    let normal = Vec3s { z: axis.z - pole, ..axis };
    about_pole - normal * (normal.dot(about_pole) / (1.0 + axis.z.abs()))
}
