use motes::glam::{DAffine3, Vec2};

use crate::stage::{Stage, assert_even, assert_near, effect, emitter, on_stage};

/// When each particle was born, in order, by the time `until`. None may die.
pub(crate) fn birth_times(stage: &mut Stage, keys: &str, until: f64) -> Vec<f64> {
    let particles = stage.sample(&emitter(&format!("lifetime = 1000; {keys}")), until);
    let mut times: Vec<_> =
        particles.iter().map(|particle| until - f64::from(particle.age)).collect();
    times.sort_by(f64::total_cmp);
    times
}

#[track_caller]
fn assert_times(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    found.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, 3e-6));
}

#[test]
fn a_rate_waits_for_its_delay_and_ends_with_its_duration() {
    on_stage(|stage| {
        assert_times(
            &birth_times(stage, "rate = 4; delay = 0.5; duration = 1", 9.0),
            &[0.75, 1.0, 1.25, 1.5],
        )
    });
}

#[test]
fn a_rate_carries_its_phase_from_loop_to_loop() {
    on_stage(|stage| {
        let times =
            birth_times(stage, "rate = 4; duration = 0.4; looping = true; loop_delay = 1", 5.0);
        assert_times(&times, &[0.25, 1.5, 1.75, 3.0, 4.25, 4.5]);
    });
}

#[test]
fn bursts_fire_on_time_in_every_loop() {
    on_stage(|stage| {
        let keys = "bursts = [{ count = 2 }, { time = 0.5, count = 1 }]; delay = 1; duration = 0.5; looping = true; loop_delay = 1.5";
        assert_times(&birth_times(stage, keys, 5.0), &[1.0, 1.0, 1.5, 3.0, 3.0, 3.5, 5.0, 5.0]);
    });
}

#[test]
fn a_burst_at_zero_is_there_from_the_first_frame_and_fires_once() {
    on_stage(|stage| {
        assert_eq!(
            stage.start(&emitter("bursts = [{ count = 30 }]; lifetime = 1")).particles().len(),
            30
        );
        assert_eq!(stage.play(0.9, 10.0).particles().len(), 30);
        assert!(!stage.instance().is_finished());
        assert_eq!(stage.step(0.1).particles().len(), 0);
        assert!(stage.instance().is_finished());
    });
}

#[test]
fn random_loops_take_times_from_their_range() {
    on_stage(|stage| {
        let times = birth_times(
            stage,
            "bursts = [{ count = 1 }]; duration = [0.1, 0.3]; looping = true",
            200.0,
        );
        assert_even(times.windows(2).map(|pair| (pair[1] - pair[0] - 0.1) / 0.2));
    });
}

#[test]
fn lifetime_size_and_colour_are_drawn_evenly_and_apart() {
    let keys = "bursts = [{ count = 3000 }]; lifetime = [2, 6]; size = [1, 2]; size_factor = [1, 3]; colour.start = [0, 1, 0.5, 0]; colour.end = [1, 0, 0.5, 1]";
    on_stage(|stage| {
        let particles = stage.sample(&emitter(keys), 0.0);
        let draws: Vec<_> = (particles.iter())
            .map(|p| [(p.life_left - 2.0) / 4.0, (p.size.x - 1.0) / 2.0, p.colour.x].map(f64::from))
            .collect();
        for draw in 0..3 {
            assert_even(draws.iter().map(|draws| draws[draw]));
            assert_even(
                draws.iter().map(|draws| (1.0 + draws[draw] - draws[(draw + 1) % 3]).fract()),
            );
        }
        for particle in particles {
            assert_eq!(particle.size, particle.size.x * Vec2::new(1.0, 2.0));
            assert_near(particle.colour.x + particle.colour.y, 1.0, 1e-6);
        }
        let apart = stage.sample(&emitter(&format!("{keys}; colour.per_channel = true")), 0.0);
        assert_even(
            apart.iter().map(|particle| f64::from(particle.colour.x + particle.colour.y).fract()),
        );
    });
}

#[test]
fn emitters_and_sources_share_no_id_and_no_random_number() {
    let one = "[[emitter]]; angle = 90; rate = 100; bursts = [{ count = 50 }];";
    on_stage(|stage| {
        let mut velocities = Vec::new();
        for seed in 0..2 {
            let particles = stage
                .start_at(&effect(&one.repeat(2)), DAffine3::IDENTITY, seed)
                .seek(1.0)
                .particles();
            assert!(
                particles
                    .windows(2)
                    .all(|pair| (pair[0].emitter, pair[0].id) < (pair[1].emitter, pair[1].id))
            );
            velocities.extend(
                particles.iter().map(|particle| particle.velocity.to_array().map(f32::to_bits)),
            );
        }
        assert_eq!(std::collections::BTreeSet::from_iter(velocities).len(), 600);
    });
}

#[test]
fn a_rate_of_several_births_to_a_tick_is_exact() {
    on_stage(|stage| {
        stage.start(&emitter("rate = 3e6; lifetime = 0.1")).seek(7.0);
        let census = stage.host.census(1000).unwrap();
        assert_near(census.alive as f64, 300_000.0, 1.0);
        assert_even(census.particles.iter().map(|particle| f64::from(particle.age) / 0.1));
    });
}

#[test]
fn a_particle_can_live_for_months() {
    on_stage(|stage| {
        let particles =
            stage.sample(&emitter("bursts = [{ count = 1 }]; lifetime = 1e7; speed = 0.001"), 4e6);
        assert_near(particles[0].life_left, 6e6, 1.0);
        assert_near(particles[0].position.y, 4000.0, 2e-3);
    });
}
