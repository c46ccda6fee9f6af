use motes::glam::{DAffine3, DQuat, DVec3};

use crate::stage::{assert_at, assert_near, assert_same, effect, on_stage, transformed};

const ONE: &str = "[[emitter]]; bursts = [{ count = 1 }]; lifetime = 30;";
const FALLS: &str = "affectors.force = [0, -10, 0];";
const SOLIDS: [&str; 4] = [
    "shape = 'plane'",
    "shape.sphere.radius = 1; position = [0, -1, 0]",
    "shape.box.size = [3, 0.001, 3]; position = [0, -0.0005, 0]",
    "shape.capsule = { radius = 0.5, length = 4, axis = [1, 0, 0] }; position = [1, -0.5, 0]",
];

#[test]
fn a_bounce_reaches_the_same_apex_at_any_frame_rate_on_every_solid() {
    on_stage(|stage| {
        for solid in SOLIDS {
            let effect = effect(&format!(
                "{ONE} position = [0, 5, 0]; speed = 0; {FALLS} [[collider]]; bounce = 0.5; {solid}"
            ));
            for fps in [30.0, 60.0, 240.0] {
                // It lands after a second at speed 10, and rises for half a second.
                let particle = stage.start(&effect).play(1.5, fps).particles()[0];
                assert_at(particle.position, DVec3::Y * 1.25, 1e-4);
            }
        }
    });
}

#[test]
fn perfect_bounces_keep_their_energy() {
    on_stage(|stage| {
        let spray = "[[emitter]]; bursts = [{ count = 100 }]; lifetime = 30; position = [0, 2, 0]; angle = 180; speed = 3;";
        for particle in stage.sample(
            &effect(&format!("{spray}{FALLS} [[collider]]; bounce = 1; friction = 0")),
            25.0,
        ) {
            assert_near(
                f64::from(particle.velocity.length_squared()) / 2.0 + 10.0 * particle.position.y,
                24.5,
                0.02,
            );
        }
    });
}

#[test]
fn nothing_tunnels_at_any_speed() {
    on_stage(|stage| {
        for solid in SOLIDS {
            let shots = "[[emitter]]; rate = 997; lifetime = 1; position = [0, 3, 0]; direction = [0, -1, 0]; angle = 2; speed = [10, 1e5]";
            let particles =
                stage.sample(&effect(&format!("{shots}; [[collider]]; bounce = 1; {solid}")), 1.0);
            assert_eq!(particles.len(), 997);
            assert!(particles.iter().all(|particle| particle.position.y > -0.02), "{solid}");
            assert!(
                particles.iter().all(|particle| particle.age < 0.31 || particle.velocity.y > 0.0),
                "{solid}"
            );
        }
    });
}

#[test]
fn fast_particles_stay_inside_a_cage_of_thin_planes() {
    let walls = [DVec3::X, DVec3::Y, DVec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    let walls: String = walls
        .map(|normal| format!("[[collider]]; bounce = 1; friction = 0; position = {}; shape.plane = {{ normal = {normal}, thin = true }};", -normal))
        .collect();
    let effect = effect(&format!(
        "[[emitter]]; bursts = [{{ count = 300 }}]; lifetime = 99; angle = 180; speed = [1, 2000]; {FALLS}{walls}"
    ));
    on_stage(|stage| {
        for time in [0.013, 1.0, 40.0] {
            let particles = stage.sample(&effect, time);
            assert_eq!(particles.len(), 300);
            particles.iter().for_each(|particle| {
                assert_near(particle.position.abs().max_element(), 0.0, 1.001)
            });
        }
    });
}

#[test]
fn resting_particles_rest() {
    let gentle_slope = "shape.plane.normal = [0.3, 1, 0]; friction = 0.5";
    let funnel = "shape.plane.normal = [1, 1, 0]; [[collider]]; shape.plane.normal = [-1, 1, 1]; [[collider]]; shape.plane.normal = [-1, 1, -1]";
    on_stage(|stage| {
        for solid in [SOLIDS[0], "shape.box.size = [40, 1, 40]", gentle_slope, funnel] {
            let spray = "[[emitter]]; bursts = [{ count = 50 }]; lifetime = 30; position = [0, 2, 0]; angle = 40;";
            let settled =
                stage.sample(&effect(&format!("{spray}{FALLS} [[collider]]; {solid}")), 10.0);
            for seconds in [0.007, 0.007, 5.0] {
                for (now, then) in stage.step(seconds).particles().iter().zip(&settled) {
                    assert_at(now.position, then.position, 2e-5);
                    assert_near(now.velocity.length(), 0.0, 1e-5);
                }
            }
        }
    });
}

#[test]
fn friction_stops_a_slide_where_coulomb_says() {
    on_stage(|stage| {
        let slider =
            format!("{ONE} direction = [1, 0, 0]; speed = 4; {FALLS} [[collider]]; friction = 0.2");
        assert_at(stage.sample(&effect(&slider), 1.0)[0].velocity.as_dvec3(), DVec3::X * 2.0, 1e-3);
        assert_at(stage.seek(5.0).particles()[0].position, DVec3::X * 4.0, 2e-3);

        let slope = format!(
            "{ONE} speed = 0; {FALLS} [[collider]]; friction = 0.5; shape.plane.normal = [1, 1, 0]"
        );
        assert_near(
            stage.sample(&effect(&slope), 2.0)[0].velocity.length(),
            2.0 * 10.0 * 0.5f64.sqrt() * 0.5,
            1e-3,
        );
    });
}

#[test]
fn a_particle_slides_along_the_crease_of_a_groove() {
    let side =
        |x| format!("[[collider]]; friction = 0; bounce = 0; shape.plane.normal = [{x}, 1, 0];");
    on_stage(|stage| {
        let text = format!(
            "{ONE} position = [0.2, 1, 0]; direction = [0, 0, 1]; speed = 2; {FALLS}{}{}",
            side(2),
            side(-2)
        );
        assert_at(stage.sample(&effect(&text), 6.0)[0].position, DVec3::Z * 12.0, 2e-3);
    });
}

#[test]
fn dampen_takes_its_share_of_sliding_speed_and_margin_keeps_particles_off() {
    on_stage(|stage| {
        let text = format!(
            "{ONE} position = [0, 1.5, 0]; direction = [3, -4, 0]; speed = 5; [[collider]]; bounce = 0.5; friction = 0; dampen = 0.25; margin = 0.5"
        );
        let particle = stage.sample(&effect(&text), 1.25)[0];
        assert_at(particle.velocity.as_dvec3(), DVec3::new(2.25, 2.0, 0.0), 1e-5);
        assert_at(particle.position, DVec3::new(0.75 + 2.25, 0.5 + 2.0, 0.0), 1e-4);
    });
}

#[test]
fn a_turned_box_reflects_about_its_own_face() {
    on_stage(|stage| {
        let text = format!(
            "{ONE} position = [0.5, 5, 0]; speed = -4; [[collider]]; bounce = 1; friction = 0; shape.box = {{ size = 2, rotation = [0, 0, 45] }}"
        );
        assert_at(stage.sample(&effect(&text), 2.0)[0].velocity.as_dvec3(), DVec3::X * 4.0, 1e-4);
    });
}

#[test]
fn a_killing_collider_ends_a_life_at_the_moment_of_contact() {
    on_stage(|stage| {
        stage.start(&effect("[[emitter]]; rate = 100; lifetime = 9; position = [0, 1.01, 0]; speed = -2; [[collider]]; kill = true"));
        for _ in 0..30 {
            let oldest = stage.step(0.071).particles()[0];
            let expected = (stage.instance().time() - 0.01).min(0.505);
            assert!(
                f64::from(oldest.age) <= expected + 1e-5
                    && f64::from(oldest.age) >= expected - 0.01 - 1e-5,
                "{oldest:?}"
            );
        }
    });
}

#[test]
fn a_particle_born_behind_a_plane_is_put_on_it_unless_it_is_thin() {
    on_stage(|stage| {
        for (thin, height) in [(false, 0.0), (true, -7.0)] {
            let text = format!(
                "{ONE} position = [0, -2, 0]; speed = 0; {FALLS} [[collider]]; shape.plane.thin = {thin}"
            );
            assert_near(stage.sample(&effect(&text), 1.0)[0].position.y, height, 1e-4);
        }
    });
}

#[test]
fn a_particle_at_rest_on_the_floor_is_still_drawn_along_a_finite_heading() {
    on_stage(|stage| {
        let text = format!(
            "{ONE} direction = [0, 0, 1]; {FALLS} look.billboard = 'along_velocity'; [[collider]]"
        );
        assert_at(
            stage.sample(&effect(&text), 5.0)[0].velocity.as_dvec3().normalize(),
            DVec3::Z,
            1e-5,
        );
    });
}

#[test]
fn an_effects_own_colliders_and_fields_follow_its_transform() {
    let text = "[[emitter]]; rate = 40; angle = 25; position = [0, 2, 0]; speed = [-3, -2];
        [[collider]]; shape.plane.normal = [0.2, 1, 0]; bounce = 0.8; [[field]]; kind = 'vortex'; position = [3, 0, 0]";
    let turn = DQuat::from_rotation_z(0.7);
    on_stage(|stage| {
        for space in ["world", "local"] {
            let effect = effect(&format!("space = '{space}'; {text}"));
            let plain = stage.sample(&effect, 2.0);
            let transform = DAffine3::from_scale_rotation_translation(
                DVec3::new(-3.0, 3.0, 3.0),
                turn,
                DVec3::splat(1e7),
            );
            let placed = stage.start_at(&effect, transform, 0).seek(2.0).particles();
            assert_same(&placed, &transformed(&plain, transform), 1e-3);
        }
    });
}
