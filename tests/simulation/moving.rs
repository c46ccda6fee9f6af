use std::f64::consts::FRAC_PI_4;

use motes::Placement;
use motes::glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::stage::{
    assert_at, assert_near, assert_same, effect, emitter, line, on_stage, transformed,
};

#[test]
fn the_trail_behind_a_moving_emitter_is_even_at_any_frame_rate() {
    on_stage(|stage| {
        // The higher rate makes runs that are too large to store.
        for (rate, fps) in [(4000.0, 30.0), (4000.0, 60.0), (4000.0, 240.0), (40_000.0, 30.0)] {
            stage.start(&emitter(&format!("rate = {rate}; lifetime = 0.1; speed = 0")));
            let particles = stage.fly(0.5, fps, line(DVec3::X * 15.0)).particles();
            assert_eq!(particles.len() as f64, rate / 10.0);
            for particle in particles {
                assert_at(
                    particle.position,
                    DVec3::X * 15.0 * f64::from(particle.id + 1) / rate,
                    2e-5,
                );
            }
        }
    });
}

#[test]
fn a_spinning_emitter_draws_a_circle_and_not_a_polygon() {
    on_stage(|stage| {
        stage.start(&emitter("rate = 500; lifetime = 1; speed = 0; position = [2, 0, 0]"));
        let spin = |time| DAffine3::from_rotation_y(10.0 * time);
        for particle in stage.fly(1.5, 30.0, spin).particles() {
            assert_near(particle.position.length(), 2.0, 1e-5);
            assert_at(
                particle.position,
                spin(1.5 - f64::from(particle.age)).transform_point3(DVec3::X * 2.0),
                1e-3,
            );
        }
    });
}

#[test]
fn a_rate_over_distance_depends_on_nothing_else() {
    let effect = emitter("rate_over_distance = 5; lifetime = 100; speed = 0");
    on_stage(|stage| {
        for (speed, fps) in [(6.0, 30.0), (6.0, 144.0), (0.5, 10.0), (60.0, 20.0)] {
            stage.start(&effect).fly(6.0 / speed, fps, line(DVec3::Z * speed));
            let particles = stage.play(0.2, 10.0).particles();
            assert_eq!(particles.len(), 30);
            for particle in particles {
                assert_at(particle.position, DVec3::Z * 0.2 * f64::from(particle.id + 1), 1e-4);
            }
        }
    });
}

#[test]
fn a_rate_over_distance_leaves_gaps_while_the_emitter_is_off() {
    on_stage(|stage| {
        stage.start(&emitter("rate_over_distance = 10; lifetime = 9; speed = 0; duration = 0.25; looping = true; loop_delay = 0.2"));
        let places: Vec<_> = stage
            .fly(1.0, 1.0, line(DVec3::X))
            .particles()
            .iter()
            .map(|p| (p.position.x * 10.0).round())
            .collect();
        assert_eq!(places, [1.0, 2.0, 5.0, 6.0, 7.0, 9.0, 10.0]);
    });
}

#[test]
fn a_teleport_leaves_no_trail_and_moves_no_living_particle() {
    on_stage(|stage| {
        stage
            .start(&emitter("rate = 100; rate_over_distance = 1; inherit_velocity = 1; speed = 0"))
            .play(0.5, 10.0);
        let far = DVec3::X * 1e7;
        stage.instance().teleport(Placement::at(far)).unwrap();
        let particles = stage.play(0.5, 10.0).particles();
        assert_eq!(particles.len(), 100);
        for (index, particle) in particles.iter().enumerate() {
            assert_eq!(particle.position, if index < 50 { DVec3::ZERO } else { far });
        }
    });
}

#[test]
fn newborns_inherit_a_share_of_the_emitters_velocity() {
    on_stage(|stage| {
        stage.start(&emitter("rate = 50; lifetime = 9; speed = 1; inherit_velocity = 0.5")).fly(
            1.0,
            30.0,
            line(DVec3::X * 8.0),
        );
        for particle in stage.play(1.0, 30.0).particles() {
            let carried = if particle.id < 50 { 4.0 } else { 0.0 };
            assert_at(particle.velocity.as_dvec3(), DVec3::new(carried, 1.0, 0.0), 1e-5);
        }
    });
}

const SPRAY: &str =
    "[[emitter]]; rate = 90; angle = 30; speed = [1, 2]; position = [1, 0, 0]; shape.box.size = 1;";

#[test]
fn any_affine_transform_acts_exactly_once_in_either_space() {
    let tilt = DQuat::from_rotation_z(FRAC_PI_4);
    let sheared = DMat3::from_cols_array(&[1.0, 0.2, -0.3, 0.5, -2.0, 0.1, 0.4, 0.7, 1.5]);
    let transforms = [
        DAffine3::from_rotation_translation(tilt, DVec3::new(3.0, 4.0, 5.0)),
        DAffine3::from_scale_rotation_translation(DVec3::new(2.0, -0.5, 3.0), tilt, DVec3::ONE),
        DAffine3::from_mat3(sheared),
        DAffine3::from_scale(DVec3::new(0.0, 1.0, 2.0)),
        DAffine3::from_scale(DVec3::new(1.0, 0.0, 0.0)),
        DAffine3::from_scale(DVec3::ZERO),
    ];
    on_stage(|stage| {
        for space in ["world", "local"] {
            let effect = effect(&format!("space = '{space}'; {SPRAY}"));
            let plain = stage.sample(&effect, 1.0);
            for transform in transforms {
                let placed = stage.start_at(&effect, transform, 0).seek(1.0).particles();
                assert_same(&placed, &transformed(&plain, transform), 2e-5);
            }
        }
    });
}

#[test]
fn forces_scale_and_mirror_with_a_world_space_instance_but_do_not_turn() {
    let effect = effect(&format!("{SPRAY} affectors.force = [3, -5, 0]"));
    on_stage(|stage| {
        let plain = stage.sample(&effect, 1.0);
        let scale = DAffine3::from_scale(DVec3::new(-2.0, 0.5, 3.0));
        assert_same(
            &stage.start_at(&effect, scale, 0).seek(1.0).particles(),
            &transformed(&plain, scale),
            2e-5,
        );

        stage.start_at(&effect, DAffine3::from_rotation_x(2.0), 0);
        let (born, later) = (stage.seek(0.5).particles(), stage.seek(1.5).particles());
        assert_at(
            (later[0].velocity - born[0].velocity).as_dvec3(),
            DVec3::new(3.0, -5.0, 0.0),
            1e-5,
        );
    });
}

#[test]
fn local_particles_follow_the_instance_and_world_ones_stay() {
    let moved = DAffine3::from_rotation_translation(DQuat::from_rotation_y(1.0), DVec3::X * 5.0);
    on_stage(|stage| {
        for (space, carried_by) in [("local", moved), ("world", DAffine3::IDENTITY)] {
            let before = stage.sample(&effect(&format!("space = '{space}'; {SPRAY}")), 1.0);
            stage.instance().place(moved.into()).unwrap();
            assert_same(&stage.step(0.0).particles(), &transformed(&before, carried_by), 1e-5);
        }
    });
}

#[test]
fn a_long_flight_keeps_its_precision_and_its_memory() {
    on_stage(|stage| {
        stage.start(&emitter("rate = 60; lifetime = 0.5; speed = 0; size = 0.1")).fly(
            2.0,
            30.0,
            line(DVec3::X * 300.0),
        );
        let settled = stage.host.motes().stats().gpu_bytes;
        for particle in stage.fly(18.0, 30.0, line(DVec3::X * 300.0)).particles() {
            assert_at(particle.position, DVec3::X * 5.0 * f64::from(particle.id + 1), 1e-4);
        }
        assert_eq!(stage.host.motes().stats().gpu_bytes, settled);
    });
}

#[test]
fn a_placement_that_is_not_finite_is_refused() {
    on_stage(|stage| {
        let before = stage.sample(&emitter(""), 1.0);
        assert!(stage.instance().place(Placement::at(DVec3::NAN)).is_err());
        assert!(stage.instance().teleport(DAffine3::from_scale(DVec3::INFINITY).into()).is_err());
        assert_eq!(stage.step(0.0).particles(), before);
    });
}

#[test]
fn stepped_births_by_distance_in_local_space_need_only_their_own_room() {
    let text = "space = 'local'; [[emitter]]; rate_over_distance = 10; affectors.speed_limit = 9";
    on_stage(|stage| {
        let flown = stage.start(&crate::stage::effect(text)).fly(1.0, 4.0, line(DVec3::X * 2.05));
        assert_eq!(flown.particles().len(), 20);
    });
}

#[test]
fn a_busy_emitter_that_moves_on_every_other_frame_needs_only_its_own_room() {
    // Room for a whole life at each stop would be over a gigabyte.
    let effect = emitter("rate = 60000; lifetime = 10; affectors.speed_limit = 9");
    on_stage(|stage| {
        let jerky = |time: f64| DAffine3::from_translation(DVec3::X * (time * 50.0 + 0.25).floor());
        stage.start(&effect).fly(2.4, 100.0, jerky);
        assert_eq!(stage.host.census(0).unwrap().alive, 144_000);
    });
}
