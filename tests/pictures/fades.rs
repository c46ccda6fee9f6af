//! Particles against the scene's depth, and close to the camera.

use motes::effect::{Billboard, Blend, Emitter, Look, NearFade, Space};
use motes::glam::camera::rh::proj::{directx, vulkan};
use motes::glam::{DMat4, Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use motes::standalone::DepthDirection::{self, Reversed, Standard};
use motes::{Camera, Effect, ViewAxes};

use crate::expect::{Quad, STEP, assert_near, assert_quad, assert_same, middle};
use crate::props::{LIVELY_TIME, effect, lively, pane, particle, solid};
use crate::studio::{ASKEW, FAR, FRONT, NEAR, Studio, orthographic, perspective, studio};

const WALL: f32 = 11.0;
const SIZE: Vec2 = vec2(7.0, 5.0);
const NORMAL: Vec3 = vec3(0.6, 0.0, 0.8);

/// Turns depth z / w into 1 − z / w.
fn reversed(projection: Mat4) -> Mat4 {
    Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, vec4(0.0, 0.0, 1.0, 1.0)) * projection
}

fn projections() -> [(&'static str, Mat4, DepthDirection); 9] {
    let (finite, flat) = (perspective(FRONT).projection, orthographic(FRONT).projection);
    [
        ("perspective", finite, Standard),
        ("orthographic", flat, Standard),
        ("Y up", directx::perspective(0.8, 1.0, NEAR, FAR), Standard),
        ("infinite", vulkan::perspective_infinite(0.8, 1.0, NEAR), Standard),
        ("off centre", vulkan::frustum(-0.3, 0.5, -0.45, 0.35, NEAR, FAR), Standard),
        ("reversed", reversed(finite), Reversed),
        ("reversed orthographic", reversed(flat), Reversed),
        ("reversed, Y up", reversed(directx::perspective(0.8, 1.0, NEAR, FAR)), Reversed),
        ("reversed infinite", vulkan::perspective_infinite_reverse(0.8, 1.0, NEAR), Reversed),
    ]
}

/// Draws a white quad that slants from 8 to 12 deep, and asserts its brightness by eye depth.
#[track_caller]
fn assert_by_depth(studio: &mut Studio, look: Look, brightness: impl Fn(f32) -> f32, case: &str) {
    let emitter = particle(SIZE, Look { billboard: Billboard::PerpendicularCommon, ..look });
    let effect = Effect { common_direction: NORMAL, common_up: Vec3::Y, ..effect([emitter]) };
    let quad = Quad::centred(Vec3::ZERO, Vec3::Y.cross(NORMAL) * SIZE.x, Vec3::Y * SIZE.y);
    let colour = |corner| Vec3::splat(brightness(FRONT.z as f32 - quad.point(corner).z));
    assert_quad(&studio.shoot(&effect, 0.0), &studio.camera, quad, colour, case);
}

fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

#[test]
fn the_same_gap_gives_the_same_fade_in_every_projection() {
    studio(|studio| {
        for (name, projection, direction) in projections() {
            (studio.camera.projection, studio.canvas.depth) = (projection, Some(direction));
            studio.put_wall(WALL);
            for soft in [0.4, 3.0] {
                let look = Look { soft: Some(soft), ..solid() };
                assert_by_depth(studio, look, |depth| saturate(soft * (WALL - depth)), name);
            }
            assert_by_depth(studio, solid(), |depth| f32::from(depth < WALL), name);

            let near_fade = Some(NearFade { hidden: 8.5, visible: 10.5 });
            let near = |depth: f32| saturate((depth - 8.5) / 2.0);
            let both = Look { near_fade, soft: Some(0.5), ..solid() };
            assert_by_depth(
                studio,
                both,
                |depth| near(depth) * saturate(0.5 * (WALL - depth)),
                name,
            );

            studio.backdrop.depth = None;
            assert_by_depth(
                studio,
                Look { soft: Some(0.4), ..solid() },
                |_| 1.0,
                "against the sky",
            );
        }
    });
}

#[test]
fn without_depth_only_the_near_fade_acts() {
    studio(|studio| {
        studio.camera = perspective(FRONT);
        let soft = Look { soft: Some(0.001), ..solid() };
        assert_by_depth(studio, soft.clone(), |_| 1.0, "soft");
        let near = Look { near_fade: Some(NearFade { hidden: 9.0, visible: 11.0 }), ..soft };
        assert_by_depth(studio, near, |depth| saturate((depth - 9.0) / 2.0), "near");
    });
}

#[test]
fn each_emitter_has_its_own_fade_and_depth_test_and_none_writes_depth() {
    studio(|studio| {
        studio.canvas.depth = Some(Standard);
        studio.put_wall(10.25);
        let cases = [
            (Look { soft: Some(1.0), ..solid() }, 0.0, 0.25),
            (Look { soft: Some(3.0), ..solid() }, 0.0, 0.75),
            (solid(), 0.0, 1.0),
            (solid(), -1.0, 0.0),
            (Look { depth_test: false, ..solid() }, -1.0, 1.0),
        ];
        let row = (0..).zip(&cases).map(|(column, (look, z, _))| Emitter {
            position: vec3(column as f32 - 3.5, 0.0, *z),
            ..particle(Vec2::ONE, look.clone())
        });
        let picture = studio.shoot(&effect(row), 0.0);
        for (column, (.., grey)) in (0..).zip(cases) {
            assert_near(
                picture.pixel(8 * column + 4, 32),
                Vec3::splat(grey).extend(1.0),
                STEP,
                column,
            );
        }

        // The near pane's batch is drawn first, and must not hide the far one.
        let near = Look { blend: Blend::AdditiveSoft, ..solid() };
        let near = Emitter { position: Vec3::Z * 3.0, ..pane(vec4(1.0, 0.0, 0.0, 1.0), near) };
        let far = pane(vec4(0.0, 1.0, 0.0, 0.5), solid());
        let pixel = middle(&studio.shoot(&effect([near, far]), 0.0));
        assert_near(pixel, vec4(0.5, 0.5, 0.0, 1.0), STEP, "behind a particle");
    });
}

#[test]
fn every_handedness_and_depth_direction_gives_the_same_picture() {
    let mut effect = lively(Space::World);
    for emitter in &mut effect.emitters {
        (emitter.look.soft, emitter.look.face_eye) = (Some(0.7), true);
    }
    studio(|studio| {
        let mut first = None;
        for direction in [Standard, Reversed] {
            for (axes, flip) in [
                (ViewAxes::RightHanded, Vec3::ONE),
                (ViewAxes::LeftHanded, vec3(1.0, 1.0, -1.0)),
                (ViewAxes::YDown, vec3(1.0, -1.0, -1.0)),
            ] {
                let Camera { view, projection, .. } = perspective(ASKEW[0]);
                let projection =
                    if direction == Reversed { reversed(projection) } else { projection };
                studio.camera = Camera {
                    view: DMat4::from_scale(flip.as_dvec3()) * view,
                    projection: projection * Mat4::from_scale(flip),
                    axes,
                };
                studio.canvas.depth = Some(direction);
                studio.put_wall(10.5);
                let picture = studio.shoot(&effect, LIVELY_TIME);
                assert_same(
                    &picture,
                    first.get_or_insert_with(|| picture.clone()),
                    (axes, direction),
                );
            }
        }
    });
}
