//! Rates that change over an emitter's duration.

use motes::{CpuMotes, Effect, InstanceId, Placement};

use crate::emission::birth_times;
use crate::stage::{assert_even, assert_near, assert_same, emitter, on_stage};

/// Random loops, each with a gap in it, and a curve that the instance draws.
const RAGGED: &str =
    "rate = 700; lifetime = 0.9; delay = 0.1; duration = [0.2, 0.7]; looping = true
    rate_curve.min = [[0, 0], [0.3, 2], [0.3, 0], [0.6, 0], [1, 1]]
    rate_curve.max = [[0.3, 1], [0.3, 0], [0.6, 0], [0.6, 3], [0.6001, 0.1]]
    parameters.rate = 'flow'";

fn spawned(effect: &Effect, seed: u32) -> (CpuMotes, InstanceId) {
    let mut motes = CpuMotes::new();
    let effect = motes.add_effect(effect).unwrap();
    let id = motes.spawn(effect, Placement::default(), seed).unwrap();
    (motes, id)
}

/// The id and the age of each.
fn living(motes: &mut CpuMotes) -> Vec<(u32, f32)> {
    let particles = motes.census(usize::MAX).unwrap().particles;
    let mut all = Vec::from_iter(particles.iter().map(|particle| (particle.id, particle.age)));
    all.sort_by_key(|&(id, _)| id);
    all
}

#[test]
fn a_birth_comes_when_the_curve_has_added_up_to_it() {
    on_stage(|stage| {
        let steps = "rate = 2; duration = 3; looping = true; loop_delay = 1
            rate_curve = [[0.25, 1], [0.25, 0], [0.75, 0], [0.75, 2]]";
        let times = birth_times(stage, steps, 5.0);
        let expected = [0.5, 2.375, 2.625, 2.875, 4.25, 4.75];
        assert_eq!(times.len(), expected.len(), "{times:?}");
        times.iter().zip(expected).for_each(|(&time, due)| assert_near(time, due, 5e-6));

        // 250 t² by then. A chord over a 64th of the duration is at most 250 / 64² above that.
        let ramp =
            birth_times(stage, "rate = 1000; duration = 2; rate_curve = [[0, 0], [1, 1]]", 3.0);
        assert_eq!(ramp.len(), 1000);
        for (&time, number) in ramp.iter().zip(1..) {
            assert_near(250.0 * time * time, number.into(), 0.063);
        }
    });
}

#[test]
fn playing_and_seeking_agree() {
    on_stage(|stage| {
        let sought = stage.sample(&emitter(RAGGED), 3.0);
        assert_same(&stage.start(&emitter(RAGGED)).play(3.0, 11.0).particles(), &sought, 1e-6);
    });
    let mut random = fastrand::Rng::with_seed(1);
    // The second has pieces of less than a tick, and several births to a tick.
    let brief = RAGGED.replace("[0.2, 0.7]", "[0, 1e-4]; loop_delay = 0.01").replace("700", "2e6");
    for (seed, keys) in (0..12).zip([RAGGED, &brief].into_iter().cycle()) {
        let [(mut played, id), (mut sought, same)] =
            [(); 2].map(|()| spawned(&emitter(keys), seed));
        let flow = [1.0, 0.3, 2.5][seed as usize % 3];
        played.instance(id).unwrap().set_parameter("flow", flow).unwrap();
        sought.instance(same).unwrap().set_parameter("flow", flow).unwrap();
        for _ in 0..25 {
            played.advance(0.01 + 2.0 * random.f64().powi(4)).unwrap();
            living(&mut played);
        }
        sought.instance(same).unwrap().seek(played.instance(id).unwrap().time()).unwrap();
        let all = living(&mut played);
        assert!(all.len() > 20 && all == living(&mut sought), "seed {seed}");
    }
}

#[test]
fn the_rate_parameter_multiplies_the_curve() {
    let ramp = emitter(
        "rate = 900; lifetime = 9; duration = 2; rate_curve = [[0, 0], [1, 2]]; parameters.rate = 'flow'",
    );
    for fps in [20_u8, 144] {
        let (mut motes, id) = spawned(&ramp, 0);
        living(&mut motes);
        for frame in 1..=fps {
            let flow = 1.0 + f32::from(frame) / f32::from(fps);
            motes.instance(id).unwrap().set_parameter("flow", flow).unwrap();
            motes.advance(1.0 / f64::from(fps)).unwrap();
            living(&mut motes);
        }
        // The integral of 900 t (1 + t).
        let all = living(&mut motes);
        assert_near(all.len() as f64, 750.0, 1.0);
        for (&(id, age), number) in all.iter().zip(0..) {
            let time = 1.0 - f64::from(age);
            assert_eq!(id, number);
            assert_near(450.0 * time * time + 300.0 * time.powi(3), f64::from(id + 1), 0.6);
        }
    }
}

#[test]
fn each_instance_draws_its_own_curve_and_carriers_follow_one() {
    let drawn =
        emitter("rate = 500; duration = 1; rate_curve = { min = [[0, 0]], max = [[0, 1]] }");
    let mut motes = CpuMotes::new();
    let effect = motes.add_effect(&drawn).unwrap();
    assert_even((0..500).map(|seed| {
        let id = motes.spawn(effect, Placement::default(), seed).unwrap();
        motes.instance(id).unwrap().seek(1.0).unwrap();
        let count = living(&mut motes).len();
        motes.remove(id).unwrap();
        count as f64 / 500.0
    }));

    let carried = "name = 'a'; bursts = [{ count = 1 }]; [[emitter]]; carried_by = 'a'; rate = 64
        duration = 1; rate_curve = [[0, 0], [1, 2]]";
    let (mut motes, _) = spawned(&emitter(carried), 0);
    motes.advance(0.501).unwrap();
    assert_eq!(living(&mut motes).len(), 1 + 16);
}
