//! Curves over life and over speed. Tests turn on the same affectors, so that they share pipelines.

use motes::glam::{DAffine3, DVec3, Vec2, Vec4};
use motes::{Effect, Particle, Simulator};

use crate::stage::{
    Stage, assert_at, assert_even, assert_near, assert_same, emitter, on_stage, transformed,
    with_gpu,
};

const THROWN: &str = "rate = 20; lifetime = [1, 2]; direction = [1, 0, 0]; speed = 3; size = 1; \
    affectors.force = [0, -4, 0]";
/// It has a level start, a slope, a step and a level end.
const KEYS: &str = "[[0.2, 2], [0.5, 0.5], [0.5, 0], [0.8, 3]]";

fn of_keys(share: f64) -> f64 {
    if share < 0.5 { (3.0 - 5.0 * share).min(2.0) } else { (10.0 * share - 5.0).min(3.0) }
}

fn closed_form() -> Effect {
    emitter(&format!(
        "{THROWN}; affectors.speed_curve = {KEYS}
         affectors.rotation.speed = 90; affectors.spin_curve = {KEYS}
         affectors.size_by_speed = [[2, 1], [12, [3, 0.5]]]
         affectors.colour_by_speed = [[2, [1, 0, 0, 1]], [12, [0, 0, 2, 0.5]]]"
    ))
}

/// With no step in the speed, which steps of time could only place to the nearest.
fn stepped() -> Effect {
    emitter(&format!(
        "{THROWN}; affectors.speed_curve = [[0, 2], [1, 0]]
         affectors.drag = 2; affectors.drag_curve = [[0, 0], [1, 1.5]]"
    ))
}

fn lifetime(particle: &Particle) -> f64 {
    f64::from(particle.age + particle.life_left)
}

/// From 0 to `end`, by the midpoint rule.
fn integral(end: f64, slices: u32, of: impl Fn(f64) -> DVec3) -> DVec3 {
    let width = end / f64::from(slices);
    (0..slices).map(|slice| of((f64::from(slice) + 0.5) * width) * width).sum()
}

#[test]
fn speed_and_spin_are_the_integrals_of_their_curves() {
    on_stage(|stage| {
        for particle in stage.sample(&closed_form(), 2.013) {
            let (age, life) = (f64::from(particle.age), lifetime(&particle));
            let velocity = |time: f64| DVec3::new(3.0, -4.0 * time, 0.0) * of_keys(time / life);
            let travel = integral(age, 50_000, velocity);
            assert_at(particle.position, travel, 1e-4);
            assert_at(particle.velocity.as_dvec3(), velocity(age), 1e-4);
            assert_near(particle.rotation, 90f64.to_radians() * travel.x / 3.0, 1e-4);
        }
    });
}

#[test]
fn size_and_colour_follow_the_speed() {
    on_stage(|stage| {
        for particle in stage.sample(&closed_form(), 2.013) {
            let share = ((particle.velocity.length() - 2.0) / 10.0).clamp(0.0, 1.0);
            let colour = Vec4::new(1.0, 0.0, 0.0, 1.0).lerp(Vec4::new(0.0, 0.0, 2.0, 0.5), share);
            assert!(particle.colour.abs_diff_eq(colour, 1e-5), "{particle:?}");
            assert!(particle.size.abs_diff_eq(Vec2::ONE.lerp(Vec2::new(3.0, 0.5), share), 1e-5));
        }
    });
}

#[test]
fn steps_follow_curves_of_drag_and_speed() {
    on_stage(|stage| {
        for particle in stage.sample(&stepped(), 2.013) {
            let (age, life) = (f64::from(particle.age), lifetime(&particle));
            let kept = |time: f64| (-1.5 * time * time / life).exp();
            let velocity = |time: f64| {
                let gained = integral(time, 200, |then| DVec3::NEG_Y * 4.0 / kept(then));
                (DVec3::X * 3.0 + gained) * kept(time) * (2.0 - 2.0 * time / life)
            };
            // Steps of a sixtieth of a second are right to its square, times about 6 units a second.
            assert_at(particle.position, integral(age, 200, velocity), 2e-3);
            assert_at(particle.velocity.as_dvec3(), velocity(age), 2e-3);
        }
    });
}

#[test]
fn a_level_speed_curve_bounces_as_a_faster_particle_does() {
    let floor = "[[collider]]; position = [0, -1, 0]";
    let paced = emitter(&format!("{THROWN}; affectors.speed_curve = [[0, 2]]; {floor}"));
    let faster = THROWN.replace("speed = 3", "speed = 6").replace("-4", "-8");
    with_gpu(|gpu| {
        let mut stage = Stage::new(gpu, Simulator::Cpu);
        let expected = stage.sample(&emitter(&format!("{faster}; {floor}")), 2.0);
        assert!(expected.iter().any(|particle| particle.velocity.y > 0.5));
        assert_same(&stage.sample(&paced, 2.0), &expected, 1e-5);
    });
}

#[test]
fn curves_give_one_result_at_any_frame_rate_scale_and_mirror_and_keep_their_bounds() {
    let mirror = DAffine3::from_scale(DVec3::new(-3.0, 3.0, 3.0));
    on_stage(|stage| {
        for effect in [closed_form(), stepped()] {
            let sought = stage.sample(&effect, 2.0);
            let radius = stage.instance().bounds().radius;
            assert!(radius < 50.0);
            assert!(sought.iter().all(|p| p.position.length() + f64::from(p.size.x) < radius));
            for fps in [7.0, 48.0] {
                assert_same(&stage.start(&effect).play(2.0, fps).particles(), &sought, 1e-5);
            }
            let mirrored = stage.start_at(&effect, mirror, 0).seek(2.0).particles();
            assert_same(&mirrored, &transformed(&sought, mirror), 1e-4);
        }
    });
}

#[test]
fn a_particle_keeps_its_own_place_between_two_curves() {
    let effect = emitter(
        "bursts = [{ count = 2000 }]; lifetime = 2; size = 1; [emitter.affectors]
         scale.curve = { min = [[0, 1]], max = [[0, 1], [0.5, [3, 2]], [1, [5, 3]]] }
         colour_gradient = { min = [[0, '#000'], [1, '#00f']], max = [[0, '#000'], [1, '#f00']] }
         speed_curve = { min = [[0, 0]], max = [[0, 0], [1, 2]] }
         rotation.speed = 90; spin_curve = [[0, 1]]",
    );
    on_stage(|stage| {
        let [early, late] = [0.5_f32, 1.5].map(|age| {
            let share = age / 2.0;
            let draws = |p: &Particle| {
                assert_near(p.size.x - 1.0, f64::from(2.0 * (p.size.y - 1.0)), 1e-5);
                assert_near(p.colour.x + p.colour.z, share.into(), 1e-5);
                assert_near(p.rotation, f64::from(age * 90f32.to_radians()), 1e-5);
                let travel = p.position.y as f32 / (age * share);
                [(p.size.x - 1.0) / (4.0 * share), p.colour.x / share, travel].map(f64::from)
            };
            Vec::from_iter(stage.sample(&effect, age.into()).iter().map(draws))
        });
        for (&early, &late) in early.iter().zip(&late) {
            assert_at(early.into(), late.into(), 1e-5);
        }
        for curve in 0..3 {
            assert_even(late.iter().map(|draws| draws[curve]));
            assert_even(late.iter().map(|draws| (draws[curve] + draws[(curve + 1) % 3]).fract()));
        }
    });
}
