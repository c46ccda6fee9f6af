//! Which way quads face, and how large they are.

use motes::effect::{Billboard, Emitter, Key, Look, Origin, Scale, Space};
use motes::glam::{DAffine3, DMat4, DQuat, DVec3, UVec2, Vec2, Vec3, dcamera, dvec3, vec2, vec3};
use motes::{Camera, Effect, ViewAxes};

use crate::expect::{Quad, assert_chart, axes_of, lit};
use crate::props::{BILLBOARDS, LIFETIME, chart, effect, moving, particle};
use crate::studio::{ASKEW, FAR, FRONT, NEAR, perspective, studio};

const SIZE: Vec2 = vec2(2.0, 3.0);

fn card(billboard: Billboard) -> Emitter {
    particle(SIZE, Look { billboard, ..chart(UVec2::ONE) })
}

/// Its height lies along `axis`, about which it turns to meet `sight`.
fn along(axis: Vec3, sight: Vec3, centre: Vec3, size: Vec2) -> Quad {
    Quad::centred(centre, sight.cross(axis).normalize() * size.x, axis.normalize() * size.y)
}

fn across(normal: Vec3, up: Vec3, centre: Vec3, size: Vec2) -> Quad {
    let right = up.cross(normal).normalize();
    Quad::centred(centre, right * size.x, normal.normalize().cross(right) * size.y)
}

fn forward(camera: &Camera) -> Vec3 {
    -axes_of(camera).z_axis
}

#[test]
fn size_holds_in_every_mode_under_any_rotation_and_scale() {
    let (velocity, direction, up) =
        (vec3(0.9, 0.5, 1.0), vec3(0.8, 0.9, 0.5), vec3(0.0, 1.0, -0.2));
    let turns = [
        DQuat::IDENTITY,
        DQuat::from_rotation_y(2.9),
        DQuat::from_scaled_axis(dvec3(0.5, -0.3, 0.9)),
    ];
    studio(|studio| {
        studio.camera = perspective(ASKEW[0]);
        let (camera, sight) = (studio.camera, forward(&studio.camera));
        for space in [Space::World, Space::Local] {
            for (turn, scale) in turns.into_iter().zip([1.0, 1.5, 0.75]) {
                let transform = DAffine3::from_scale_rotation_translation(
                    DVec3::splat(scale),
                    turn,
                    DVec3::ZERO,
                );
                let (heading, size) = (turn.as_quat() * velocity, SIZE * scale as f32);
                let centre = heading * scale as f32;
                // Like forces, the common axes turn with the instance only in local space.
                let [direction_now, up_now] = [direction, up]
                    .map(|it| if space == Space::Local { turn.as_quat() * it } else { it });
                for billboard in BILLBOARDS {
                    let quad = match billboard {
                        Billboard::Camera => Quad::facing(&camera, centre, size),
                        Billboard::AlongCommon => along(direction_now, sight, centre, size),
                        Billboard::AlongVelocity => along(heading, sight, centre, size),
                        Billboard::PerpendicularCommon => {
                            across(direction_now, up_now, centre, size)
                        }
                        Billboard::PerpendicularVelocity => across(heading, up_now, centre, size),
                    };
                    let effect = Effect {
                        space,
                        common_direction: direction,
                        common_up: up,
                        ..effect([moving(card(billboard), velocity)])
                    };
                    let picture = studio.shoot_at(&effect, transform.into(), 1.0);
                    assert_chart(&picture, &camera, quad, (space, turn, billboard));
                }
            }
        }
    });
}

#[test]
fn stretch_adds_the_present_speed_to_the_height() {
    let (velocity, force) = (vec3(1.0, 2.0, 0.5), vec3(0.5, -1.5, 0.0));
    studio(|studio| {
        for (origin, behind) in [(Origin::Centre, 0.0), (Origin::Top, 0.5)] {
            let mut emitter = moving(card(Billboard::AlongVelocity), velocity);
            (emitter.look.stretch, emitter.look.origin) = (0.75, origin);
            emitter.affectors.force = Some(force);
            for time in [0.0, 1.0] {
                let now = velocity + force * time;
                let height = SIZE.y + 0.75 * now.length();
                let position = (velocity + now) / 2.0 * time;
                let centre = position - now.normalize() * height * behind;
                let quad = along(now, Vec3::NEG_Z, centre, SIZE.with_y(height));
                let picture = studio.shoot(&effect([emitter.clone()]), time.into());
                assert_chart(&picture, &studio.camera, quad, (origin, time));
            }
        }
    });
}

#[test]
fn billboards_that_follow_velocity_are_steady_at_rest() {
    let (heading, up) = (vec3(0.6, 0.48, 0.64), Vec3::Y);
    studio(|studio| {
        for billboard in [Billboard::AlongVelocity, Billboard::PerpendicularVelocity] {
            let mut check =
                |emitter: &Emitter, time: f64, heading: Vec3, centre: Vec3, case: &str| {
                    let quad = match billboard {
                        Billboard::AlongVelocity => along(heading, Vec3::NEG_Z, centre, SIZE),
                        _ => across(heading, up, centre, SIZE),
                    };
                    let common_direction = vec3(-0.6, 0.0, 0.8);
                    let effect =
                        Effect { common_direction, common_up: up, ..effect([emitter.clone()]) };
                    let picture = studio.shoot(&effect, time);
                    assert_chart(&picture, &studio.camera, quad, (billboard, case, time));
                };
            let mut emitter = card(billboard);
            check(&emitter, 1.0, vec3(-0.6, 0.0, 0.8), Vec3::ZERO, "never moves");
            emitter.affectors.force = Some(heading);
            check(&emitter, 0.0, heading, Vec3::ZERO, "about to move");

            let mut emitter = moving(card(billboard), heading * 8.0);
            emitter.affectors.drag = Some(8.0);
            for time in [1.0, 1.7, 1.8, 5.0, 12.0, 60.0] {
                check(&emitter, time, heading, heading, "dragged to rest");
            }

            let mut emitter = moving(card(billboard), heading * 2.0);
            emitter.affectors.force = Some(heading * -2.0);
            for (time, way) in [(0.999, 1.0), (1.0, 1.0), (1.001, -1.0)] {
                check(&emitter, time, heading * way, heading, "at the apex");
            }
        }
    });
}

#[test]
fn an_axis_along_the_view_ray_keeps_the_quad_level_on_screen() {
    studio(|studio| {
        for eye in [FRONT, ASKEW[0], ASKEW[1]] {
            studio.camera = perspective(eye);
            let axes = axes_of(&studio.camera);
            // Below the middle of the picture, where perspective shows an edge-on quad.
            let position = axes.y_axis * -3.0;
            for way in [axes.z_axis, -axes.z_axis] {
                let emitter = Emitter { position, ..moving(card(Billboard::AlongVelocity), way) };
                for time in [0.0, 0.3, 0.7] {
                    let quad =
                        Quad::centred(position + way * time, axes.x_axis * SIZE.x, way * SIZE.y);
                    let picture = studio.shoot(&effect([emitter.clone()]), time.into());
                    assert_chart(&picture, &studio.camera, quad, (eye, way, time));
                }
            }
        }
    });
}

#[test]
fn turning_the_camera_does_not_turn_a_sprite_that_faces_the_eye() {
    let position = vec3(0.5, 0.0, 0.0);
    let sight = position - FRONT.as_vec3();
    let turned = |turn: DMat4| {
        let camera = perspective(FRONT);
        Camera { view: turn * camera.view, ..camera }
    };
    studio(|studio| {
        for billboard in [Billboard::Camera, Billboard::AlongCommon] {
            let mut emitter = Emitter { position, ..card(billboard) };
            emitter.look.face_eye = true;
            let effect = effect([emitter]);
            for turn in [
                DMat4::IDENTITY,
                DMat4::from_rotation_y(0.3),
                DMat4::from_rotation_y(-0.25),
                DMat4::from_rotation_x(0.25),
            ] {
                studio.camera = turned(turn);
                let picture = studio.shoot(&effect, 0.0);
                let quad = along(Vec3::Y, sight, position, SIZE);
                assert_chart(&picture, &studio.camera, quad, (billboard, turn));
            }
        }
    });
}

#[test]
fn only_a_one_sided_perpendicular_billboard_hides_its_back() {
    studio(|studio| {
        for billboard in BILLBOARDS {
            let has_a_back = matches!(
                billboard,
                Billboard::PerpendicularCommon | Billboard::PerpendicularVelocity
            );
            for (two_sided, eye) in [(true, ASKEW[1]), (false, ASKEW[0]), (false, ASKEW[1])] {
                let mut emitter = moving(card(billboard), Vec3::Z);
                emitter.look.two_sided = two_sided;
                let effect =
                    Effect { common_direction: Vec3::Z, common_up: Vec3::Y, ..effect([emitter]) };
                studio.camera = perspective(eye);
                let picture = studio.shoot(&effect, 0.0);
                let hidden = has_a_back && !two_sided && eye.z < 0.0;
                assert_eq!(lit(&picture) == 0, hidden, "{billboard:?} from {eye}");
                if has_a_back && !hidden {
                    assert_chart(&picture, &studio.camera, Quad::upright(SIZE), (billboard, eye));
                }
            }
        }
    });
}

#[test]
fn a_size_curve_that_goes_negative_flips_the_sprite() {
    studio(|studio| {
        for end in [vec2(-1.0, 1.0), vec2(1.0, -1.5), vec2(-2.0, -1.0)] {
            for billboard in [Billboard::Camera, Billboard::PerpendicularCommon] {
                let mut emitter = card(billboard);
                let keys = vec![Key { at: 0.0, value: Vec2::ONE }, Key { at: 0.5, value: end }];
                emitter.affectors.scale = Some(Scale::Curve(keys.into()));
                emitter.look.two_sided = false;
                let effect =
                    Effect { common_direction: Vec3::Z, common_up: Vec3::Y, ..effect([emitter]) };
                let picture = studio.shoot(&effect, f64::from(LIFETIME) * 0.75);
                assert_chart(&picture, &studio.camera, Quad::upright(SIZE * end), (end, billboard));
            }
        }
    });
}

#[test]
fn sprites_read_the_right_way_round_in_a_left_handed_world() {
    studio(|studio| {
        studio.camera = Camera {
            view: dcamera::lh::view::look_at_mat4(-FRONT, DVec3::ZERO, DVec3::Y),
            projection: motes::glam::camera::lh::proj::vulkan::perspective(0.8, 1.0, NEAR, FAR),
            axes: ViewAxes::LeftHanded,
        };
        for billboard in BILLBOARDS {
            let lies_along = matches!(billboard, Billboard::AlongCommon | Billboard::AlongVelocity);
            let axis = if lies_along { Vec3::Y } else { Vec3::NEG_Z };
            let mut emitter = moving(card(billboard), axis);
            emitter.look.two_sided = false;
            let effect = Effect { common_direction: axis, common_up: Vec3::Y, ..effect([emitter]) };
            assert_chart(
                &studio.shoot(&effect, 0.0),
                &studio.camera,
                Quad::upright(SIZE),
                billboard,
            );
        }
    });
}
