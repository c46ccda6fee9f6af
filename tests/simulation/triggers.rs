//! Carried emitters that wait for their carrier's death or collisions, what they inherit, and the
//! same events as the host hears of them.

use motes::effect::Report;
use motes::glam::{DAffine3, DVec3, UVec2, Vec3, Vec4};
use motes::standalone::Orbit;
use motes::{Effect, Event, EventKind};

use crate::stage::{Stage, assert_at, assert_near, assert_same, effect, on_stage, transformed};

const STILL: &str = "speed = 0; lifetime = 9; layers = [1]";

#[test]
fn a_death_bears_where_and_when_it_happens_in_the_carrier_s_last_colour() {
    on_stage(|stage| {
        for stepped in ["", "affectors.speed_limit = 99"] {
            let shells = effect(&format!(
                "[[emitter]]; name = 'shell'; bursts = [{{ count = 40 }}]; lifetime = [1, 2]; speed = 6;
                affectors.force = [0, -2, 0]; affectors.colour_fade.rate = [-0.25, 0, 0, -9]; {stepped}
                [[emitter]]; carried_by = 'shell'; trigger = 'death'; bursts = [{{ count = 3 }}]; {STILL};
                inherit_velocity = 0.5; inherit_colour = true; colour = [1, 0.5, 1, 1]"
            ));
            let shells_then = stage.sample(&shells, 0.0);
            let stars = stage.seek(2.5).particles();
            assert_eq!(stars.len(), 120);
            for star in &stars {
                let died = f64::from(shells_then[star.id as usize / 3].life_left);
                let (height, speed) = (6.0 * died - died * died, 6.0 - 2.0 * died);
                assert_near(star.age, 2.5 - died, 2e-6);
                assert_at(star.position, DVec3::Y * (height + 0.5 * speed * (2.5 - died)), 1e-4);
                assert!(
                    star.colour
                        .abs_diff_eq(Vec4::new(1.0 - died as f32 / 4.0, 0.5, 1.0, 1.0), 1e-5)
                );
            }
            assert_same(&stage.seek(0.0).play(2.5, 14.0).particles(), &stars, 1e-5);
        }
    });
}

/// A ball that is dropped from 5 lands at 1, 2, 2.5 and 2.75 s, and lies still from 3.
fn ball(collider: &str, dust: &str) -> Effect {
    effect(&format!(
        "[[collider]]; layers = [0]; friction = 0; {collider}
        [[emitter]]; name = 'ball'; bursts = [{{ count = 1 }}]; lifetime = 5; position = [0, 5.01, 0];
        direction = [1, 0, 0]; affectors.force = [0, -10, 0]
        [[emitter]]; carried_by = 'ball'; trigger = 'collision'; bursts = [{{ count = 2 }}]; lifetime = 9;
        layers = [1]; {dust}"
    ))
}

#[test]
fn each_strike_bears_at_its_point_until_the_limit_and_resting_bears_nothing() {
    on_stage(|stage| {
        let dust = stage.sample(&ball("", "speed = 0; collisions = 3"), 6.0);
        assert_eq!(dust.len(), 6);
        for (mote, landed) in dust.iter().zip([1.001, 1.001, 2.002, 2.002, 2.5025, 2.5025]) {
            assert_at(mote.position, DVec3::X * landed, 2e-3);
            assert_near(mote.age, 6.0 - (landed * 60.0).ceil() / 60.0, 1e-5);
        }
        for fps in [7.0, 144.0] {
            assert_same(&stage.seek(0.0).play(6.0, fps).particles(), &dust, 1e-5);
        }
        // The sixth landing is the last that is faster than two steps of falling.
        let all = stage.sample(&ball("", "speed = 0; collisions = 99"), 6.0);
        assert!((10..=12).contains(&all.len()), "{}", all.len());
    });
}

#[test]
fn a_splash_leaves_along_the_normal_and_is_mirrored_and_scaled_with_its_effect() {
    let splash = ball("kill = true; shape.plane.normal = [-0.6, 0.8, 0]", "speed = 2; angle = 20");
    on_stage(|stage| {
        let drops = stage.sample(&splash, 2.0);
        assert_eq!(drops.len(), 2);
        for drop in &drops {
            let along = drop.velocity.as_dvec3().dot(DVec3::new(-0.6, 0.8, 0.0));
            assert!(drop.emitter == 1 && along >= 2.0 * 20f64.to_radians().cos(), "{along}");
        }
        let mirror = DAffine3::from_scale(DVec3::new(-3.0, 3.0, 3.0));
        let mirrored = stage.start_at(&splash, mirror, 0).seek(2.0).particles();
        assert_same(&mirrored, &transformed(&drops, mirror), 1e-3);
    });
}

#[test]
fn endless_rain_reuses_its_slots_and_splashes_once_for_each_drop() {
    let rain = effect(&format!(
        "[[collider]]; layers = [0]; kill = true
        [[emitter]]; name = 'drop'; rate = 50; lifetime = 1; position = [0, 1.005, 0]; speed = -5; affectors.force = [0, 0, 0]
        [[emitter]]; carried_by = 'drop'; trigger = 'collision'; bursts = [{{ count = 2 }}]; {0}
        [[emitter]]; carried_by = 'drop'; trigger = 'death'; bursts = [{{ count = 1 }}]; {0}",
        STILL.replace("lifetime = 9", "lifetime = 0.5")
    ));
    on_stage(|stage| {
        let played = stage.start(&rain).play(8.0, 12.0).particles();
        let count = |emitter| played.iter().filter(|particle| particle.emitter == emitter).count();
        assert_eq!([count(1), count(2)], [50, 25]);
        assert_same(&stage.seek(8.0).particles(), &played, 1e-5);
    });
}

#[test]
fn a_long_seek_in_several_dispatches_bears_each_death_once() {
    let slow = effect(&format!(
        "[[emitter]]; name = 'a'; rate = 3; lifetime = [1, 20]; affectors.speed_limit = 99;
        affectors.force = [0, -2, 0]; affectors.colour_fade.rate = [-0.01, 0, 0, 0]
        [[emitter]]; carried_by = 'a'; trigger = 'death'; bursts = [{{ count = 1 }}]; {STILL}; inherit_colour = true"
    ));
    on_stage(|stage| {
        let played = stage.start(&slow).play(40.0, 1.0).particles();
        assert!(played.iter().filter(|particle| particle.emitter == 1).count() > 15);
        assert_same(&stage.seek(40.0).particles(), &played, 1e-5);
    });
}

#[test]
fn a_trigger_that_cannot_work_says_why() {
    let carried = "[[emitter]]\nname = 'a'\n[[emitter]]\ncarried_by = 'a'\n";
    let burst = "bursts = [{ count = 1 }]";
    for (text, cause) in [
        ("[[emitter]]\ntrigger = 'death'".into(), "does nothing with no carrier"),
        (format!("{carried}trigger = 'death'"), "has no bursts to fire"),
        (format!("{carried}trigger = 'death'\n{burst}\nrate = 5"), "takes time"),
        (format!("{carried}trigger = 'collision'\n{burst}"), "no collider touches the carrier"),
    ] {
        let message = Effect::from_toml(&format!("version = 1\n{text}")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Events, each with its time on the instance's clock.
fn hear(stage: &mut Stage, seconds: f64, fps: f64) -> Vec<(f64, Event)> {
    let mut heard = Vec::new();
    for _ in 0..(seconds * fps).round() as u32 {
        let now = stage.step(1.0 / fps).instance().time();
        let events = stage.host.motes().take_events();
        assert_eq!(events.dropped, 0);
        heard.extend(events.list.into_iter().map(|event| (now - f64::from(event.age), event)));
    }
    heard
}

#[test]
fn the_host_hears_once_of_each_strike_and_death_even_out_of_sight() {
    let mut ball = ball("", "");
    ball.emitters.truncate(1);
    ball.emitters[0].report = Report { deaths: true, collisions: true };
    ball.emitters[0].lifetime = 2.3.into();
    let home = DVec3::new(1e6, 0.0, 50.0);
    on_stage(|stage| {
        let away = Orbit::looking(DVec3::ZERO, DVec3::NEG_X).unwrap().camera(UVec2::ONE);
        stage.host.motes().observe(&[away]).unwrap();
        for fps in [5.0, 144.0] {
            let heard = hear(stage.start_at(&ball, DAffine3::from_translation(home), 0), 3.0, fps);
            let expected = [
                (EventKind::Collision, 61.0 / 60.0, DVec3::X * 1.001, Vec3::Y),
                (EventKind::Collision, 121.0 / 60.0, DVec3::X * 2.002, Vec3::Y),
                (EventKind::Death, 2.3, DVec3::new(2.3, 0.3017, 0.0), Vec3::ZERO),
            ];
            assert_eq!(heard.len(), 3);
            for ((time, event), (kind, when, place, normal)) in heard.into_iter().zip(expected) {
                assert!(event.kind == kind && event.normal.abs_diff_eq(normal, 1e-6), "{event:?}");
                assert_near(time, when, 1e-5);
                assert_at(event.position - home, place, 2e-3);
            }
        }
    });
}

#[test]
fn events_that_are_too_many_are_counted_and_those_too_old_are_left_out() {
    let flash =
        effect("[[emitter]]; bursts = [{ count = 5000 }]; lifetime = 1; report.deaths = true");
    on_stage(|stage| {
        let events = stage.start(&flash).step(0.9).step(0.2).host.motes().take_events();
        assert_eq!((events.list.len(), events.dropped), (4096, 904));
        assert!(hear(stage, 0.5, 10.0).is_empty());
        assert!(hear(stage.seek(0.0).step(0.9), 0.5, 2.0).is_empty());
    });
}
