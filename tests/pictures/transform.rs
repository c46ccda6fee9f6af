//! What an instance's transform does to its picture.

use std::f64::consts::FRAC_PI_2;

use motes::effect::{Emitter, Space};
use motes::glam::{BVec2, DAffine3, DMat4, DVec3, Mat4, Quat, UVec2, Vec3, dvec3, vec2, vec3};
use motes::{Camera, Effect, Placement};

use crate::expect::{Quad, assert_chart, assert_same, flipped};
use crate::props::{LIVELY_TIME, chart, effect, lively, moving, particle, scaled, turned};
use crate::studio::{ASKEW, FRONT, orthographic, perspective, studio};

const SPACES: [Space; 2] = [Space::World, Space::Local];
const MIRROR: DVec3 = dvec3(-1.0, 1.0, 1.0);

#[test]
fn a_mirrored_transform_gives_the_mirror_image_in_either_space() {
    studio(|studio| {
        for space in SPACES {
            for eye in [FRONT, ASKEW[0], ASKEW[1]] {
                studio.camera = perspective(eye);
                let plain = studio.shoot(&lively(space), LIVELY_TIME);
                studio.camera = perspective(eye * MIRROR);
                let mirrored = studio.shoot_at(&lively(space), scaled(MIRROR), LIVELY_TIME);
                assert_same(&mirrored, &flipped(&plain, BVec2::new(true, false)), (space, eye));
            }
        }
    });
}

#[test]
fn a_miniature_seen_from_as_much_nearer_looks_the_same() {
    studio(|studio| {
        for space in SPACES {
            studio.camera = perspective(ASKEW[0]);
            let plain = studio.shoot(&lively(space), LIVELY_TIME);
            for scale in [0.001, 0.3, 700.0] {
                let camera = perspective(ASKEW[0] * scale);
                // The clipping planes move with the camera's distance.
                let projection =
                    camera.projection * Mat4::from_scale(Vec3::splat(1.0 / scale as f32));
                studio.camera = Camera { projection, ..camera };
                let by_view =
                    Placement { view_scale: Vec3::splat(scale as f32), ..Placement::default() };
                for placement in [scaled(DVec3::splat(scale)), by_view] {
                    let picture = studio.shoot_at(&lively(space), placement, LIVELY_TIME);
                    assert_same(&picture, &plain, (space, placement));
                }
            }
        }
    });
}

#[test]
fn the_picture_is_the_same_ten_thousand_kilometres_out() {
    studio(|studio| {
        for space in SPACES {
            let [near, far] =
                [DVec3::ZERO, dvec3(6e6 + 0.3, -5e6 - 0.1, 6.3e6 + 0.7)].map(|centre| {
                    studio.camera = perspective(ASKEW[0]);
                    studio.camera.view *= DMat4::from_translation(-centre);
                    let at = |x: f64| Placement {
                        root: Some(centre + 0.4),
                        view_scale: vec3(-1.2, 0.9, 1.0),
                        ..Placement::at(centre + DVec3::X * x)
                    };
                    let effect = studio.load(&lively(space));
                    let instance = studio.spawn(effect, at(0.0), 0.0);
                    let frames = (1..=6).map(|step| {
                        studio
                            .motes()
                            .instance(instance)
                            .unwrap()
                            .place(at(0.13 * f64::from(step)))
                            .unwrap();
                        studio.motes().advance(0.4).unwrap();
                        studio.picture()
                    });
                    let pictures: Vec<_> = frames.collect();
                    studio.motes().remove_effect(effect).unwrap();
                    pictures
                });
            near.iter().zip(&far).for_each(|(near, far)| assert_same(far, near, space));
        }
    });
}

#[test]
fn an_uneven_scale_squashes_paths_and_spinning_sprites_alike() {
    let (size, velocity, force) = (vec2(2.0, 1.5), vec3(0.5, 1.0, -0.5), vec3(1.0, -0.5, 2.0));
    let mut emitter = turned(moving(particle(size, chart(UVec2::ONE)), velocity), 30.0);
    emitter.affectors.force = Some(force);
    let scale = vec3(1.5, 0.6, 2.0);
    studio(|studio| {
        for space in SPACES {
            for eye in [FRONT, DVec3::X * 10.0] {
                studio.camera = orthographic(eye);
                let clockwise =
                    Quat::from_axis_angle(eye.normalize().as_vec3(), -30f32.to_radians());
                let quad = Quad::facing(&studio.camera, Vec3::ZERO, size)
                    .map(|it| scale * (clockwise * it + velocity + force / 2.0));
                let effect = Effect { space, ..effect([emitter.clone()]) };
                let picture = studio.shoot_at(&effect, scaled(scale.as_dvec3()), 1.0);
                assert_chart(&picture, &studio.camera, quad, (space, eye));
            }
        }
    });
}

/// The worked examples of `docs/scale-and-mirror.md`.
#[test]
fn turned_and_mirrored_transforms_act_on_size_and_force_as_documented() {
    let mut emitter = Emitter { position: Vec3::Y, ..particle(vec2(1.0, 1.0), chart(UVec2::ONE)) };
    emitter.affectors.force = Some(vec3(1.0, -1.0, 0.0));
    let upside_down = DAffine3::from_scale(dvec3(1.0, -1.0, 1.0));
    let long_and_turned =
        DAffine3::from_rotation_z(FRAC_PI_2) * DAffine3::from_scale(dvec3(2.0, 1.0, 1.0));
    studio(|studio| {
        for (transform, space, size, force) in [
            (upside_down, Space::Local, vec2(-1.0, 1.0), vec3(1.0, 1.0, 0.0)),
            (upside_down, Space::World, vec2(-1.0, 1.0), vec3(-1.0, -1.0, 0.0)),
            (long_and_turned, Space::Local, vec2(1.0, 2.0), vec3(1.0, 2.0, 0.0)),
            (long_and_turned, Space::World, vec2(1.0, 2.0), vec3(1.0, -2.0, 0.0)),
        ] {
            let centre = transform.transform_point3(DVec3::Y).as_vec3() + force / 2.0;
            let effect = Effect { space, ..effect([emitter.clone()]) };
            let picture = studio.shoot_at(&effect, transform.into(), 1.0);
            assert_chart(
                &picture,
                &studio.camera,
                Quad::facing(&studio.camera, centre, size),
                (space, size),
            );
        }
    });
}

#[test]
fn a_new_transform_reaches_living_particles_only_in_local_space() {
    let size = vec2(2.0, 1.0);
    let emitter = Emitter { position: Vec3::X, ..particle(size, chart(UVec2::ONE)) };
    let scale = vec3(-1.5, 2.0, 1.0);
    studio(|studio| {
        for (space, felt) in [(Space::World, Vec3::ONE), (Space::Local, scale)] {
            let effect = studio.load(&Effect { space, ..effect([emitter.clone()]) });
            let instance = studio.spawn(effect, Placement::default(), 1.0);
            studio.motes().instance(instance).unwrap().place(scaled(scale.as_dvec3())).unwrap();
            studio.motes().advance(0.1).unwrap();
            let quad = Quad::upright(size).map(|it| felt * (it + Vec3::X));
            assert_chart(&studio.picture(), &studio.camera, quad, space);
            studio.motes().remove_effect(effect).unwrap();
        }
    });
}
