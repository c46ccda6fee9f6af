//! One scene with soft particles, under each convention that an engine may have.

use motes::glam::camera::rh::proj::{directx, vulkan};
use motes::glam::{DAffine3, DMat4, DVec3, Mat4, Vec3};
use motes::{Camera, ViewAxes};

use crate::host::{Engine, Host, SCREEN, StageDesc};
use crate::scene::{
    DISTANCE, FADED, FAR, FIELD_OF_VIEW, NEAR, assert_card, assert_same, camera, card, play,
};

const REVERSED: StageDesc = StageDesc { reversed_depth: true, ..SCREEN };

fn projecting(projection: Mat4) -> Camera {
    Camera { projection, ..camera() }
}

#[test]
fn every_kind_of_projection_gives_the_same_picture() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let flipped = StageDesc { flipped: true, ..SCREEN };
    let [standard, reversed, flipped] =
        [SCREEN, REVERSED, flipped].map(|desc| engine.add_stage(desc));
    let expected = engine.picture(&standard, &[camera()]);
    assert_card(&expected, FADED, "standard");

    // As wide as the perspective view is at the card.
    let half = DISTANCE as f32 * (FIELD_OF_VIEW / 2.0).tan();
    let orthographic = |near, far| vulkan::orthographic(-half, half, -half, half, near, far);
    for (case, stage, projection) in [
        ("reversed", &reversed, vulkan::perspective(FIELD_OF_VIEW, 1.0, FAR, NEAR)),
        ("infinite", &standard, vulkan::perspective_infinite(FIELD_OF_VIEW, 1.0, NEAR)),
        ("both", &reversed, vulkan::perspective_infinite_reverse(FIELD_OF_VIEW, 1.0, NEAR)),
        ("orthographic", &standard, orthographic(NEAR, FAR)),
        ("reversed orthographic", &reversed, orthographic(FAR, NEAR)),
        ("negative height", &flipped, directx::perspective(FIELD_OF_VIEW, 1.0, NEAR, FAR)),
    ] {
        assert_same(&engine.picture(stage, &[projecting(projection)]), &expected, case);
    }
}

#[test]
fn the_axes_of_the_world_and_of_view_space_make_no_difference() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    let expected = engine.picture(&stage, &[camera()]);

    let z_up = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let left_handed = DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0));
    for (world, axes, flip) in [
        (z_up, ViewAxes::RightHanded, Vec3::ONE),
        (left_handed, ViewAxes::LeftHanded, Vec3::new(1.0, 1.0, -1.0)),
        (z_up * left_handed, ViewAxes::LeftHanded, Vec3::new(1.0, 1.0, -1.0)),
        (DAffine3::IDENTITY, ViewAxes::YDown, Vec3::new(1.0, -1.0, -1.0)),
    ] {
        let instance = engine.motes.instance(instance).unwrap();
        instance.teleport(world.into()).unwrap();
        instance.seek(0.0).unwrap();
        let camera = Camera {
            view: DMat4::from_scale(flip.as_dvec3()) * camera().view * DMat4::from(world.inverse()),
            projection: camera().projection * Mat4::from_scale(flip),
            axes,
        };
        assert_same(&engine.picture(&stage, &[camera]), &expected, (axes, world));
    }
}

#[test]
fn jitter_moves_the_particles_and_leaves_the_fade() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    let mut jittered = |pixels: f32| {
        let shift = Mat4::from_translation(Vec3::X * pixels * 2.0 / SCREEN.size.x as f32);
        engine.picture(&stage, &[projecting(shift * camera().projection)])
    };
    assert_card(&jittered(0.3), FADED, "jittered");

    // A whole pixel can be compared exactly: along the row of the dot, and one of the card.
    let (still, moved) = (jittered(0.0), jittered(1.0));
    assert_ne!(still, moved);
    for (x, y) in (33..63).flat_map(|x| [(x, 11), (x, 26)]) {
        assert!(
            moved.pixel(x + 1, y).abs_diff_eq(still.pixel(x, y), crate::scene::TOLERANCE),
            "{x}, {y}"
        );
    }
}
