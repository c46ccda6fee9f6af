//! All that a game may do to its instances, at random, against a host that takes no short cut.

use std::collections::BTreeMap;

use motes::effect::Colour;
use motes::glam::{DAffine3, DVec3};
use motes::{CpuMotes, Instance, InstanceId, Particle, Placement, Simulator, Thinning};

use crate::crowds::camera_at;
use crate::stage::{Stage, effect, with_gpu};

const FRAME: f64 = 1.0 / 20.0;
const STEERED: &str = "name = 'a'; rate = 90; angle = 40; speed = [1, 2]; lifetime = [0.3, 0.6]; \
    size = 0.1; parameters = { rate = 'flow', speed = 'power', size = 'power', colour = 'team' }";
const KINDS: [&str; 7] = [
    "",
    "[[emitter]]; rate = 7; lifetime = 0.3; delay = 0.2",
    "quota = 60",
    "duration = 0.4; looping = true; loop_delay = 0.2; bursts = [{ time = 0.1, count = 9 }]",
    "rate_over_distance = 20; inherit_velocity = 0.5",
    "affectors.speed_limit = 3",
    "[[emitter]]; carried_by = 'a'; rate = 6; lifetime = 0.3",
];
/// Those up to 3 change an instance's pace, and those from 16 on do nothing.
const DEEDS: u32 = 60;

/// One instance, as the device's host and the plain one know it.
struct Twins {
    space: &'static str,
    kind: &'static str,
    ids: [InstanceId; 2],
    transform: DAffine3,
    velocity: DVec3,
}

impl Twins {
    fn travel(&mut self, deed: u32, amount: f64) {
        match deed {
            0 => self.velocity = DVec3::new(amount, 1.0, -1.0),
            1 | 2 => self.velocity = DVec3::ZERO,
            3 | 4 => self.transform.translation.x += 4.0 * amount - 2.0,
            _ => (),
        }
        self.transform.translation += self.velocity * FRAME;
        // Carried particles that were due while it was unseen are born with its present axes.
        if self.velocity != DVec3::ZERO && !self.kind.contains("carried") {
            self.transform *= DAffine3::from_rotation_z(0.02);
        }
    }

    fn act(&self, instance: &mut Instance, origin: DVec3, deed: u32, amount: f32) {
        let placement = Placement::from(DAffine3::from_translation(origin) * self.transform);
        match deed {
            3 | 4 => instance.teleport(placement),
            _ if self.velocity != DVec3::ZERO => instance.place(placement),
            _ => Ok(()),
        }
        .unwrap();
        match deed {
            4 | 5 => instance.burst(None, 1 + (400.0 * amount.powi(3)) as u32),
            6 => instance.set_parameter("flow", 2.0 * amount),
            7 => instance.set_parameter("flow", [0.0, 1e-5, 0.02, 1.0][(4.0 * amount) as usize]),
            8 => instance.set_parameter("power", 3.0 * amount),
            9 => instance.set_parameter("team", Colour::rgba(amount, 1.0, 1.0, 1.0)),
            10 | 11 => instance.set_time_scale(if amount < 0.3 { 2.0 } else { 1.0 }),
            12 if amount < 0.5 => instance.seek(amount.into()),
            _ => Ok(()),
        }
        .unwrap();
        match deed {
            12 if amount > 0.9 => instance.stop(),
            13..16 => instance.set_paused(amount < 0.15),
            _ => (),
        }
    }

    /// Returns how many it compared. Thinning may leave any out.
    fn compare(&self, all: &[Vec<Particle>; 2], origin: DVec3, is_thinned: bool) -> usize {
        let [found, expected] = [0, 1].map(|host| {
            let own = all[host].iter().filter(|it| it.instance == self.ids[host]);
            BTreeMap::from_iter(own.map(|it| ((it.emitter, it.id), it)))
        });
        // A burst is a tick later where it is seen, which can show at either end of a life.
        let is_marginal = |it: &&Particle| it.age.min(it.life_left) < 1e-5;
        for name in found.keys().chain(expected.keys()) {
            let pair = (found.get(name), expected.get(name));
            let agree = match pair {
                (Some(found), Some(expected)) => {
                    (found.position - origin).distance(expected.position) < 4e-3
                        && found.velocity.distance(expected.velocity) < 4e-3
                        && (found.age - expected.age).abs() < 1e-5
                        && found.colour.abs_diff_eq(expected.colour, 1e-3)
                        && found.size.abs_diff_eq(expected.size, 1e-3)
                }
                (Some(only), None) => is_marginal(only),
                (None, only) => is_thinned || only.is_some_and(is_marginal),
            };
            assert!(agree, "{} space, {}, from {origin}: {pair:#?}", self.space, self.kind);
        }
        found.len()
    }
}

fn spawn_all(stage: &mut Stage, plain: &mut CpuMotes) -> Vec<Twins> {
    let kinds = ["world", "local"].into_iter().flat_map(|space| KINDS.map(|kind| (space, kind)));
    let mut all = Vec::new();
    for (space, kind) in kinds.filter(|&it| !(it.0 == "local" && it.1.contains("inherit"))) {
        let effect = effect(&format!("space = '{space}'; [[emitter]]; {STEERED}; {kind}"));
        let motes = stage.host.motes();
        let effects = [motes.add_effect(&effect).unwrap(), plain.add_effect(&effect).unwrap()];
        all.extend((0..2).map(|seed| {
            let ids = [
                motes.spawn(effects[0], Placement::default(), seed).unwrap(),
                plain.spawn(effects[1], Placement::default(), seed).unwrap(),
            ];
            Twins { space, kind, ids, transform: DAffine3::IDENTITY, velocity: DVec3::ZERO }
        }));
    }
    all
}

/// The device's host culls, thins, lets instances sleep and shifts its origin. The other does not.
fn play(stage: &mut Stage, seed: u64, thins: bool) {
    let (mut random, mut plain) = (fastrand::Rng::with_seed(seed), CpuMotes::new());
    let mut all = spawn_all(stage, &mut plain);
    let (mut origin, mut is_watching, mut compared) = (DVec3::ZERO, true, 0);
    for frame in 0..150 {
        let motes = stage.host.motes();
        let seconds = FRAME * [0.0, 9.0, 0.1, 1.0][random.usize(..30).min(3)];
        // The steps of one frame keep one pace, since the device takes them as one move.
        for first_deed in [0, 3].into_iter().take(1 + random.usize(..8) / 7) {
            for twins in &mut all {
                let (deed, amount) = (random.u32(first_deed..DEEDS), random.f32());
                twins.travel(deed, amount.into());
                if deed < 16 || twins.velocity != DVec3::ZERO {
                    twins.act(motes.instance(twins.ids[0]).unwrap(), origin, deed, amount);
                }
                twins.act(plain.instance(twins.ids[1]).unwrap(), DVec3::ZERO, deed, amount);
            }
            if random.u32(..25) == 0 {
                motes.shift(DVec3::Y * 4.0).unwrap();
                origin += DVec3::Y * 4.0;
            }
            motes.advance(seconds).and_then(|()| plain.advance(seconds)).unwrap();
        }
        is_watching ^= random.u32(..9) == 0;
        let eye = origin + DVec3::Z * if is_watching { 200.0 } else { -200.0 };
        motes.observe(&[camera_at(eye)]).unwrap();
        if thins && frame % 20 == 0 {
            let budget = random.bool().then(|| random.u64(200..2000));
            motes.set_thinning(Thinning { distance: None, budget }).unwrap();
        }
        stage.host.simulate().unwrap();
        plain.simulate().unwrap();
        if is_watching && frame % 3 == 0 {
            println!("seed {seed}, frame {frame}");
            let both = [stage.particles(), plain.census(usize::MAX).unwrap().particles];
            compared += all.iter().map(|twins| twins.compare(&both, origin, thins)).sum::<usize>();
        }
    }
    assert!(compared > 2000, "{compared}");
    all.iter().for_each(|twins| stage.host.motes().remove(twins.ids[0]).unwrap());
    stage.host.motes().set_thinning(Thinning::default()).unwrap();
}

#[test]
fn culling_residents_and_shifts_change_no_particle_whatever_a_game_does() {
    with_gpu(|gpu| {
        let stage = &mut Stage::new(gpu, Simulator::Gpu);
        for seed in 0..2 {
            play(stage, seed, seed % 2 == 1);
        }
    });
}
