//! Meshes, transforms and cameras to test with.

use std::f32::consts::TAU;

use fastrand::Rng;
use motes::glam::camera::rh::proj::{directx, vulkan};
use motes::glam::{DAffine3, DMat4, DQuat, DVec3, Mat4, UVec2, Vec2, Vec3};
use motes::mesh::{Mesh, UvOrigin};
use motes::standalone::Orbit;
use motes::{Camera, ViewAxes};

/// A grid over UVs of 0 to 1, bent by `place`.
pub(crate) fn sheet(cells: [u32; 2], place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let [across, up] = cells;
    let points = |across, up| (0..up).flat_map(move |y| (0..across).map(move |x| UVec2::new(x, y)));
    let uvs = Vec::from_iter(
        points(across + 1, up + 1).map(|at| at.as_vec2() / UVec2::from(cells).as_vec2()),
    );
    let triangles = points(across, up).flat_map(|at| {
        let (low, high) = (at.y * (across + 1) + at.x, (at.y + 1) * (across + 1) + at.x);
        [[low, low + 1, high + 1], [low, high + 1, high]]
    });
    let mesh = Mesh::new(uvs.iter().copied().map(place).collect(), triangles.collect());
    mesh.unwrap().with_uvs(uvs, UvOrigin::TopLeft).unwrap()
}

/// From −1 to 1 in XY, facing +Z.
pub(crate) fn square() -> Mesh {
    sheet([1, 1], |uv| (uv * 2.0 - 1.0).extend(0.0))
}

/// About Z, with a ring of radius 1 and a tube of 0.4. It is closed, and has two seams.
pub(crate) fn torus(cells: [u32; 2]) -> Mesh {
    sheet(cells, |uv| {
        let [ring, tube] = uv.fract().to_array().map(|share| Vec2::from_angle(share * TAU));
        (ring * (1.0 + 0.4 * tube.x)).extend(0.4 * tube.y)
    })
}

/// Within ±1.
pub(crate) fn vector(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

/// Unevenly scaled, and as often as not mirrored or sheared.
pub(crate) fn transform(random: &mut Rng) -> DAffine3 {
    let turn = |random: &mut Rng| DQuat::from_scaled_axis(vector(random) * 3.0);
    let scale = (vector(random) * 1.5).exp() * vector(random).signum();
    let placed =
        DAffine3::from_scale_rotation_translation(scale, turn(random), vector(random) * 5.0);
    if random.bool() { placed * DAffine3::from_quat(turn(random)) } else { placed }
}

pub(crate) const EYE: DVec3 = DVec3::new(1.5, 2.0, 4.0);
pub(crate) const NEAR: f32 = 0.5;
pub(crate) const FAR: f32 = 20.0;

pub(crate) struct Convention {
    pub(crate) name: &'static str,
    pub(crate) camera: Camera,
    pub(crate) reversed: bool,
    /// Whether it is meant for a viewport of negative height.
    pub(crate) flipped: bool,
}

/// Every kind of camera, from `EYE` towards the origin, for a picture of 4 by 3.
pub(crate) fn conventions() -> Vec<Convention> {
    let (angle, aspect) = (0.8, 4.0 / 3.0);
    let usual = vulkan::perspective(angle, aspect, NEAR, FAR);
    let orthographic = |near, far| vulkan::orthographic(-2.4, 2.4, -1.8, 1.8, near, far);
    let mut oblique = usual;
    oblique.x_axis.z = 0.2;
    let projections = [
        ("usual", usual, false),
        ("reversed", vulkan::perspective(angle, aspect, FAR, NEAR), true),
        ("infinite", vulkan::perspective_infinite(angle, aspect, NEAR), false),
        ("reversed and infinite", vulkan::perspective_infinite_reverse(angle, aspect, NEAR), true),
        ("orthographic", orthographic(NEAR, FAR), false),
        ("reversed and orthographic", orthographic(FAR, NEAR), true),
        ("jittered", Mat4::from_translation(Vec3::new(0.01, -0.02, 0.0)) * usual, false),
        ("oblique", oblique, false),
        ("flipped", directx::perspective(angle, aspect, NEAR, FAR), false),
    ];
    let axes = [
        (ViewAxes::RightHanded, Vec3::ONE),
        (ViewAxes::LeftHanded, Vec3::new(1.0, 1.0, -1.0)),
        (ViewAxes::YDown, Vec3::new(1.0, -1.0, -1.0)),
    ];
    let view = Orbit::looking(EYE, DVec3::ZERO).unwrap().camera(UVec2::ONE).view;
    let each = projections.into_iter().flat_map(|(name, projection, reversed)| {
        axes.map(|(axes, flip)| {
            let view = DMat4::from_scale(flip.as_dvec3()) * view;
            let camera = Camera { view, projection: projection * Mat4::from_scale(flip), axes };
            Convention { name, camera, reversed, flipped: name == "flipped" }
        })
    });
    each.collect()
}
