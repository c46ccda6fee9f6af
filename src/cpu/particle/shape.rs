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

/// A point of the unit shape, and which way is out from there.
struct Site<S: Simd> {
    point: Vec3s<S>,
    outward: Vec3s<S>,
}

#[simd]
fn section_point<S: Simd>(inputs: &Inputs<S>, turns: Floats<S>, u: Floats<S>) -> Vec2s<S> {
    let (hole, one): (Floats<S>, _) = (all(u, inputs.emitter.shape_inner.x), all(u, 1.0));
    if inputs.has(layout::PLANAR) {
        return Vec2s::new(mix(hole, one, u) * select(turns.simd_lt(0.5), one, -one), all(u, 0.0));
    }
    circle(turns) * mix(hole * hole, one, u).sqrt()
}

#[simd]
fn cone_site<S: Simd>(inputs: &Inputs<S>, u: Vec3s<S>) -> Site<S> {
    let base = section_point(inputs, u.x, u.z);
    let flare = circle(Floats::splat(inputs.simd, inputs.emitter.shape_flare));
    let way = unit_or(Vec3s::new(base.x * flare.y, flare.x, base.y * flare.y), all(u, Vec3::Y));
    let core = inputs.emitter.shape_core;
    let point = Vec3s::new(base.x, all(u, 0.0), base.y) * core + way * (u.y * (1.0 - core));
    Site { point, outward: way }
}

#[simd]
fn torus_site<S: Simd>(inputs: &Inputs<S>, who: Uints<S>, u: Vec3s<S>) -> Site<S> {
    let Vec2s { x, y } = section_point(inputs, u.y, u.z);
    let core = inputs.emitter.shape_core;
    let tube = 1.0 - core;
    let x = select((2.0 * core * random(who, layout::DRAW_SHELL)).simd_gt(core + tube * x), -x, x);
    let across = circle(u.x);
    let way = Vec3s::new(across.x * x, y, across.y * x);
    Site { point: Vec3s::new(across.x, all(u, 0.0), across.y) * core + way * tube, outward: way }
}

#[simd]
fn shape_site<S: Simd>(inputs: &Inputs<S>, who: Uints<S>) -> Site<S> {
    let mut u = random3(who, layout::DRAW_PLACE);
    if inputs.has(layout::SHAPE_PART) {
        u = u * inputs.emitter.shape_part.extend(1.0);
    }
    let point = if inputs.has(layout::SHAPE_CONE) {
        return cone_site(inputs, u);
    } else if inputs.has(layout::SHAPE_TORUS) {
        return torus_site(inputs, who, u);
    } else if inputs.has(layout::SHAPE_RING) {
        ring_point(inputs, who, u)
    } else if inputs.has(layout::SHAPE_SHELL) {
        shell_point(inputs, who, u)
    } else if inputs.has(layout::SHAPE_MESH) {
        mesh_point(inputs, who)
    } else {
        u * 2.0 - 1.0
    };
    Site { point, outward: point }
}

#[inline(always)]
fn from_unit_shape<S: Simd>(emitter: &layout::Emitter, v: Vec3s<S>) -> Vec3s<S> {
    v.combine([emitter.shape_x, emitter.shape_y, emitter.shape_z])
}

#[simd]
pub(super) fn start_position<S: Simd>(inputs: &Inputs<S>, who: Uints<S>) -> Vec3s<S> {
    use layout::{SHAPE_BOX, SHAPE_CONE, SHAPE_MESH, SHAPE_RING, SHAPE_SHELL, SHAPE_TORUS};
    let emitter = inputs.emitter;
    if !inputs.has(SHAPE_BOX | SHAPE_RING | SHAPE_SHELL | SHAPE_MESH | SHAPE_CONE | SHAPE_TORUS) {
        return all(inputs, emitter.position);
    }
    from_unit_shape(emitter, shape_site(inputs, who).point) + emitter.position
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
    if inputs.has(layout::OUTWARDS) {
        axis = unit_or(from_unit_shape(emitter, shape_site(inputs, who).outward), axis);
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
