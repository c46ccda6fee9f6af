use motes::glam::{DVec3, Vec3Swizzles};

use crate::stage::{Stage, assert_at, assert_near, assert_same, effect, emitter, on_stage};

const STILL: &str = "[[emitter]]; bursts = [{ count = 500 }]; speed = 0; shape.box.size = 8;";

/// Where each particle of a still cloud is, and the acceleration that it first feels.
fn pushes(stage: &mut Stage, text: &str) -> Vec<[DVec3; 2]> {
    let born = stage.sample(&effect(text), 0.0);
    let later = stage.step(0.01).particles();
    born.iter()
        .zip(later)
        .map(|(born, later)| [born.position, later.velocity.as_dvec3() / 0.01])
        .collect()
}

#[test]
fn a_point_field_attracts_or_repels_and_falls_off_over_its_range() {
    on_stage(|stage| {
        for (strength, falloff) in [(3.0, 1.0), (-2.0, 2.5), (1.0, 0.0)] {
            let field = format!(
                "{STILL} [[field]]; position = [1, 0, 0]; range = 4; strength = {strength}; falloff = {falloff}"
            );
            for [at, push] in pushes(stage, &field) {
                let left = 1.0 - at.distance(DVec3::X) / 4.0;
                let weight = if left > 0.0 { left.powf(falloff) } else { 0.0 };
                assert_at(push, (DVec3::X - at).normalize() * strength * weight, 1e-4);
            }
        }
    });
}

#[test]
fn a_line_pulls_to_its_nearest_point_and_a_vortex_pushes_round_it() {
    on_stage(|stage| {
        for [at, push] in pushes(
            stage,
            &format!("{STILL} [[field]]; kind = 'line'; axis = [1, 0, 0]; length = 2"),
        ) {
            assert_at(push, (DVec3::X * at.x.clamp(-1.0, 1.0) - at).normalize(), 1e-4);
        }
        for [at, push] in pushes(
            stage,
            &format!("{STILL} [[field]]; kind = 'vortex'; axis = [0, 0, 2]; range = 10"),
        ) {
            assert_at(push, DVec3::Z.cross(at).normalize() * (1.0 - at.xy().length() / 10.0), 1e-4);
        }
    });
}

#[test]
fn curl_noise_has_its_strength_and_no_divergence() {
    on_stage(|stage| {
        for planar in [false, true] {
            let mut noise = |offset: DVec3| {
                let text = format!(
                    "planar = {planar}; {STILL} position = {offset}; [[field]]; strength = 2; kind.curl_noise.size = 0.5"
                );
                pushes(stage, &text).into_iter().map(|[_, push]| push).collect::<Vec<_>>()
            };
            let here = noise(DVec3::ZERO);
            assert_near(
                (here.iter().map(|push| push.length_squared()).sum::<f64>() / 500.0).sqrt(),
                2.0,
                0.2,
            );
            assert!(!planar || here.iter().all(|push| push.z == 0.0));

            let mut divergence = [0.0; 500];
            for axis in DVec3::AXES {
                let (ahead, behind) = (noise(axis * 0.004), noise(axis * -0.004));
                (0..500).for_each(|index| {
                    divergence[index] += (ahead[index] - behind[index]).dot(axis) / 0.008
                });
            }
            // Each of the three slopes is about 5.
            divergence.into_iter().for_each(|divergence| assert_near(divergence, 0.0, 0.03));
        }
    });
}

#[test]
fn curl_noise_drifts_along_its_axis_as_smoothly_after_a_month() {
    on_stage(|stage| {
        let mut felt = |delay: f64, height: f64| {
            let field = "[[field]]; kind.curl_noise = { size = 2, speed = 0.5 }";
            stage
                .start(&effect(&format!(
                    "{STILL} delay = {delay}; position = [0, {height}, 0]; {field}"
                )))
                .seek(delay + 0.01)
                .particles()
        };
        for start in [0.0, 2_592_000.0] {
            for (earlier, later) in felt(start, 0.0).iter().zip(felt(start + 3.0, 1.5)) {
                assert_at(earlier.velocity.as_dvec3(), later.velocity.as_dvec3(), 2e-6);
            }
        }
    });
}

#[test]
fn radial_and_tangential_acceleration_are_about_the_emitter() {
    on_stage(|stage| {
        let keys = "position = [5, 0, 0]; affectors = { radial_acceleration = 2, tangential_acceleration = -3 }";
        for (planar, axis) in [(false, DVec3::Y), (true, DVec3::Z)] {
            for [at, push] in pushes(stage, &format!("planar = {planar}; {STILL}{keys}")) {
                let away = at - DVec3::X * 5.0;
                assert_at(push, away.normalize() * 2.0 - axis.cross(away).normalize() * 3.0, 1e-3);
            }
        }
    });
}

#[test]
fn an_orbit_about_a_point_field_stays_closed() {
    on_stage(|stage| {
        let text = "[[emitter]]; bursts = [{ count = 1 }]; lifetime = 99; position = [2, 0, 0]; speed = 4; [[field]]; strength = 8";
        assert_near(stage.sample(&effect(text), 60.0)[0].position.length(), 2.0, 2e-3);
    });
}

#[test]
fn steps_that_change_nothing_agree_with_the_closed_form() {
    let keys =
        "rate = 77; angle = 50; speed = [1, 9]; affectors.force = [1, -9, 0]; affectors.drag = 0.7";
    on_stage(|stage| {
        let closed = stage.sample(&emitter(keys), 2.345);
        assert_same(
            &stage.sample(&emitter(&format!("{keys}; affectors.speed_limit = 99")), 2.345),
            &closed,
            1e-4,
        );
    });
}

#[test]
fn a_speed_limit_holds() {
    on_stage(|stage| {
        for particle in stage.sample(
            &emitter("speed = -50; affectors = { force = [0, -99, 0], speed_limit = 3 }"),
            1.93,
        ) {
            assert_at(particle.velocity.as_dvec3(), DVec3::NEG_Y * 3.0, 1e-5);
            assert_near(particle.position.y, -3.0 * f64::from(particle.age), 1e-4);
        }
    });
}

#[test]
fn random_velocity_spreads_alike_at_any_step_rate() {
    on_stage(|stage| {
        for (step_rate, share) in [(60, 1.0_f64), (240, 1.0), (20, 0.25)] {
            let jostled = format!(
                "bursts = [{{ count = 3000 }}]; lifetime = 9; speed = 0; affectors.random_velocity = {{ strength = 30, share = {share} }}"
            );
            let particles = stage
                .sample(&effect(&format!("step_rate = {step_rate}; [[emitter]]; {jostled}")), 2.0);
            let variance = particles
                .iter()
                .map(|particle| f64::from(particle.velocity.length_squared()))
                .sum::<f64>()
                / 9000.0;
            assert_near(variance.sqrt() / (30.0 * (share * 2.0 / 60.0 / 3.0).sqrt()), 1.0, 0.03);
        }
    });
}

#[test]
fn random_velocity_can_keep_speed_and_skip_the_resting() {
    on_stage(|stage| {
        let turned = stage.sample(
            &emitter("speed = 2; affectors.random_velocity = { strength = 50, keep_speed = true }"),
            1.95,
        );
        assert!(turned.iter().all(|particle| (particle.velocity.length() - 2.0).abs() < 1e-4
            && particle.velocity.x != 0.0));
        let resting =
            stage.sample(&emitter("speed = 0; affectors.random_velocity.skip_resting = true"), 2.0);
        assert!(resting.iter().all(|particle| particle.position == DVec3::ZERO));
    });
}

#[test]
fn a_field_touches_only_the_emitters_on_its_layers() {
    let one =
        |layers| format!("[[emitter]]; bursts = [{{ count = 1 }}]; speed = 0; layers = {layers};");
    on_stage(|stage| {
        let text = format!(
            "{}{} [[field]]; position = [9, 0, 0]; layers = [2, 5]",
            one("[1]"),
            one("[1, 5]")
        );
        let particles = stage.sample(&effect(&text), 1.0);
        assert_at(particles[0].position, DVec3::ZERO, 0.0);
        assert_at(particles[1].position, DVec3::X * 0.5, 1e-5);
    });
}
