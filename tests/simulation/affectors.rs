use motes::effect::{Image, NamedImage};
use motes::glam::{DVec3, Vec2, Vec4};

use crate::stage::{assert_at, assert_even, assert_near, emitter, on_stage};

#[test]
fn a_force_moves_particles_by_vt_plus_half_at_squared() {
    let effect = emitter(
        "rate = 50; lifetime = 3; position = [1, 2, 3]; direction = [3, 4, 0]; speed = 5; affectors.force = [0.5, -9.8, 2]",
    );
    on_stage(|stage| {
        let particles = stage.start(&effect).play(4.0, 30.0).particles();
        assert_eq!(particles.len(), 150);
        let (velocity, force) = (DVec3::new(3.0, 4.0, 0.0), DVec3::new(0.5, -9.8, 2.0));
        for particle in particles {
            let age = 4.0 - f64::from(particle.id + 1) / 50.0;
            assert_near(particle.age, age, 1e-6);
            assert_near(particle.life_left, 3.0 - age, 1e-6);
            assert_at(
                particle.position,
                DVec3::new(1.0, 2.0, 3.0) + velocity * age + force * age * age / 2.0,
                2e-5,
            );
            assert_at(particle.velocity.as_dvec3(), velocity + force * age, 1e-5);
        }
    });
}

#[test]
fn drag_follows_its_exponential_however_weak_or_strong() {
    on_stage(|stage| {
        for drag in [1e-4_f64, 0.09, 0.7, 60.0] {
            let keys = format!(
                "rate = 40; lifetime = 4; direction = [1, 0, 0]; speed = 6; affectors = {{ drag = {drag}, force = [0, -3, 0] }}"
            );
            for particle in stage.sample(&emitter(&keys), 4.0) {
                let (age, terminal) = (f64::from(particle.age), DVec3::NEG_Y * 3.0 / drag);
                let excess = DVec3::X * 6.0 - terminal;
                assert_at(
                    particle.position,
                    terminal * age - excess * (-drag * age).exp_m1() / drag,
                    1e-4,
                );
                assert_at(
                    particle.velocity.as_dvec3(),
                    terminal + excess * (-drag * age).exp(),
                    2e-5,
                );
            }
        }
    });
}

#[test]
fn rotation_starts_and_turns_within_its_ranges() {
    let effect = emitter(
        "bursts = [{ count = 2000 }]; lifetime = 5; affectors.rotation = { start = [10, 50], speed = [-90, 270] }",
    );
    on_stage(|stage| {
        let (born, later) = (stage.sample(&effect, 0.0), stage.sample(&effect, 2.0));
        let degrees = |radians: f32| f64::from(radians).to_degrees();
        assert_even(born.iter().map(|particle| (degrees(particle.rotation) - 10.0) / 40.0));
        assert_even(
            born.iter().zip(later).map(|(born, later)| {
                (degrees(later.rotation - born.rotation) / 2.0 + 90.0) / 360.0
            }),
        );
    });
}

#[test]
fn a_scale_rate_adds_to_each_side_and_stops_at_zero() {
    on_stage(|stage| {
        for particle in stage
            .sample(&emitter("size = [1, 2]; lifetime = 3; affectors.scale.rate = [0.5, -1]"), 3.0)
        {
            let expected = Vec2::new(1.0 + 0.5 * particle.age, (2.0 - particle.age).max(0.0));
            assert!(particle.size.abs_diff_eq(expected, 1e-6), "{particle:?}");
        }
    });
}

#[test]
fn a_scale_curve_is_linear_between_keys_and_level_beyond_them() {
    let effect = emitter(
        "rate = 8; size = [1, 2]; lifetime = 1; affectors.scale.curve = [[0.25, 1], [0.5, [3, -1]], [0.75, 0.5]]",
    );
    on_stage(|stage| {
        let youngest_first: Vec<_> =
            stage.sample(&effect, 1.0).iter().rev().map(|particle| particle.size).collect();
        let expected = [
            [1.0, 2.0],
            [1.0, 2.0],
            [1.0, 2.0],
            [2.0, 0.0],
            [3.0, -2.0],
            [1.75, -0.5],
            [0.5, 1.0],
            [0.5, 1.0],
        ];
        assert_eq!(youngest_first.len(), expected.len());
        assert!(
            youngest_first
                .iter()
                .zip(expected)
                .all(|(size, expected)| size.abs_diff_eq(expected.into(), 1e-5)),
            "{youngest_first:?}"
        );
    });
}

#[test]
fn a_gradient_multiplies_the_birth_colour_and_can_step() {
    let effect = emitter(
        "rate = 7; lifetime = 2; colour = [2, 1, 0.5, 1]
         affectors.colour_gradient = [[0, [1, 0, 0, 1]], [0.4, [0, 1, 1, 0.5]], [0.4, [1, 1, 1, 1]], [1, [0, 0, 0, 0]]]",
    );
    on_stage(|stage| {
        for particle in stage.sample(&effect, 2.0) {
            let share = particle.age / 2.0;
            let early =
                Vec4::new(1.0, 0.0, 0.0, 1.0).lerp(Vec4::new(0.0, 1.0, 1.0, 0.5), share / 0.4);
            let gradient = if share < 0.4 { early } else { Vec4::splat((1.0 - share) / 0.6) };
            assert!(
                particle.colour.abs_diff_eq(gradient * Vec4::new(2.0, 1.0, 0.5, 1.0), 1e-5),
                "{particle:?}"
            );
        }
    });
}

#[test]
fn a_colour_image_is_read_along_its_top_row() {
    let mut effect =
        crate::stage::effect("colour_space = 'gamma'; [[emitter]]; rate = 4; lifetime = 1");
    let rows = [[255, 0, 0, 255, 0, 255, 0, 51, 0, 0, 255, 0], [9; 12]].concat();
    effect.emitters[0].affectors.colour_image =
        Some(NamedImage::new("ramp.png", Image::from_raw(3, 2, rows).unwrap()));
    on_stage(|stage| {
        let oldest_first = [
            [0.0, 0.5, 0.5, 0.1],
            [0.0, 1.0, 0.0, 0.2],
            [0.5, 0.5, 0.0, 0.6],
            [1.0, 0.0, 0.0, 1.0],
        ];
        let particles = stage.sample(&effect, 1.0);
        assert_eq!(particles.len(), 4);
        for (particle, expected) in particles.iter().zip(oldest_first) {
            assert!(particle.colour.abs_diff_eq(expected.into(), 1e-5), "{particle:?}");
        }
    });
}

#[test]
fn a_fade_clamps_in_each_of_its_stages() {
    let start =
        "lifetime = 4; colour = [0.5, 0.5, 3, 1]; affectors.colour_fade.rate = [1, -1, -0.5, 0]";
    on_stage(|stage| {
        let first_stage =
            |age: f32| Vec4::new((0.5 + age).min(1.0), (0.5 - age).max(0.0), 3.0 - 0.5 * age, 1.0);
        for particle in stage.sample(&emitter(start), 4.0) {
            assert!(particle.colour.abs_diff_eq(first_stage(particle.age), 1e-5), "{particle:?}");
        }
        let two_stages = format!(
            "{start}; affectors.colour_fade.then = {{ life_left = 1.5, rate = [-0.2, 0.4, 0, -1] }}"
        );
        for particle in stage.sample(&emitter(&two_stages), 4.0) {
            let late = (particle.age - 2.5).max(0.0);
            let expected =
                first_stage(particle.age - late) + Vec4::new(-0.2, 0.4, 0.0, -1.0) * late;
            assert!(particle.colour.abs_diff_eq(expected.max(Vec4::ZERO), 1e-5), "{particle:?}");
        }
    });
}

#[test]
fn a_flipbook_plays_by_cycles_or_by_duration() {
    let book = |keys| {
        emitter(&format!(
            "rate = 9.7; lifetime = 2; look.flipbook = {{ rows = 2, columns = 3, {keys} }}"
        ))
    };
    on_stage(|stage| {
        for particle in stage.sample(&book("cycles = 2, start = 1"), 2.0) {
            assert_near(
                particle.frame,
                (1.0 + (6.0 * f64::from(particle.age)).min(11.0)) % 6.0,
                1e-5,
            );
        }
        for particle in stage.sample(&book("duration = 0.5, frames = 4"), 2.0) {
            assert_near(particle.frame, 8.0 * f64::from(particle.age) % 4.0, 1e-5);
        }
    });
}

#[test]
fn changing_numbers_builds_no_pipeline_but_a_new_affector_does() {
    on_stage(|stage| {
        let for_a_variant = u64::from(stage.simulator == motes::Simulator::Gpu);
        let mut pipelines_after = |keys| stage.start(&emitter(keys)).host.motes().stats().pipelines;
        let first = pipelines_after("affectors.drag = 1");
        assert_eq!(pipelines_after("affectors.drag = 2; rate = 500; speed = [1, 9]"), first);
        assert_eq!(
            pipelines_after("affectors = { drag = 2, force = [0, 1, 0] }"),
            first + for_a_variant
        );
    });
}

#[test]
fn approach_averages_velocity_towards_its_vector() {
    on_stage(|stage| {
        for particle in stage.sample(
            &emitter("speed = 4; affectors.approach = { velocity = [2, 0, 0], rate = 3 }"),
            2.0,
        ) {
            let (age, excess) = (f64::from(particle.age), DVec3::new(-2.0, 4.0, 0.0));
            assert_at(
                particle.velocity.as_dvec3(),
                DVec3::X * 2.0 + excess * (-3.0 * age).exp(),
                1e-5,
            );
            assert_at(
                particle.position,
                DVec3::X * 2.0 * age - excess * (-3.0 * age).exp_m1() / 3.0,
                1e-5,
            );
        }
    });
}

#[test]
fn an_orbit_spirals_from_one_radius_to_the_other() {
    let keys = "[[emitter]]; speed = 0; affectors.orbit = { start = 90, speed = 45, radius = 3, end_radius = 1 }";
    on_stage(|stage| {
        for (planar, second_axis) in [(true, DVec3::Y), (false, DVec3::NEG_Z)] {
            let path = |age: f64| {
                let (sine, cosine) = (90.0 + 45.0 * age).to_radians().sin_cos();
                (DVec3::X * cosine + second_axis * sine) * (3.0 - age)
            };
            for particle in
                stage.sample(&crate::stage::effect(&format!("planar = {planar}; {keys}")), 2.0)
            {
                let age = f64::from(particle.age);
                assert_at(particle.position, path(age), 1e-5);
                assert_at(
                    particle.velocity.as_dvec3(),
                    (path(age + 1e-4) - path(age - 1e-4)) / 2e-4,
                    1e-5,
                );
            }
        }
    });
}

#[test]
fn size_colour_and_rotation_can_run_to_values_drawn_for_the_end_of_life() {
    let keys = "bursts = [{ count = 2000 }]; size = 2; size_factor = 3; direction = [1, 1, 0]
        colour = { start = [-1, 0, 0], end = [3, 0, 0], clamp = true }
        affectors = { scale.to = [-1, 1], colour_to = { start = [0, 0, 0], end = [0, 1, 0] }, rotation = { start = 10, end = 70, align = true } }";
    on_stage(|stage| {
        let halfway = stage.sample(&emitter(keys), 1.0);
        let grown: Vec<_> = halfway
            .iter()
            .map(|particle| f64::from(particle.size.x) - 3.0)
            .filter(|&grown| grown != 0.0)
            .collect();
        assert_near(grown.len() as f64, 1000.0, 90.0);
        assert_even(grown);
        assert_even(halfway.iter().map(|particle| 2.0 * f64::from(particle.colour.y)));
        assert_near(
            halfway.iter().filter(|particle| particle.colour.x == 0.5).count() as f64,
            1000.0,
            90.0,
        );
        assert!(halfway.iter().all(|particle| (0.0..=0.5).contains(&particle.colour.x)));
        assert_near(halfway[0].rotation.to_degrees(), -45.0 + 30.0, 0.03);
    });
}
