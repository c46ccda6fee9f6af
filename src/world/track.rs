//! One source of one emitter of one instance.

use glam::Vec3;

use super::Simulator;
use super::dials::Tuning;
use super::placement::Pose;
use super::resident::Resident;
use super::run::{Move, Run};
use super::store::{LARGEST_FIRST_RING, Needs, Store};
use crate::layout::DRAW_LIFETIME;
use crate::program::random::{identity, random_bits};
use crate::program::schedule::{Births, Cursor, Sequence, Timeline};
use crate::program::{EmitterProgram, Program, Ticks, ticks};

/// Room is made at once for the births of this long. Longer lives get more as they need it.
const FORESEEN_SECONDS: f64 = 10.0;

pub(super) fn emitter_seed(instance_seed: u32, emitter: usize) -> u32 {
    identity(identity(0x6d6f_7465, instance_seed), emitter as u32)
}

/// Names a track's source in its program, and seeds its random numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) emitter: usize,
    pub(super) source: usize,
    pub(super) seed: u32,
}

impl Origin {
    pub(super) fn emitter<'a>(&self, program: &'a Program) -> &'a EmitterProgram {
        &program.emitters[self.emitter]
    }

    pub(super) fn sequence<'a>(&self, program: &'a Program) -> Sequence<'a> {
        let schedule = &self.emitter(program).schedule;
        Sequence {
            source: &schedule.sources[self.source],
            timeline: Timeline { schedule, seed: self.seed },
        }
    }

    /// An emitter's sources take turns at the ids, so that no two particles share one.
    pub(super) fn id_step(&self, program: &Program) -> u32 {
        self.emitter(program).schedule.sources.len() as u32
    }

    pub(super) fn id(&self, program: &Program, number: u64) -> u32 {
        (number as u32).wrapping_mul(self.id_step(program)).wrapping_add(self.source as u32)
    }

    /// What all the random numbers of birth `number` come from.
    pub(super) fn who(&self, program: &Program, number: u64) -> u32 {
        identity(self.seed, self.id(program, number))
    }

    pub(super) fn lifetime(&self, program: &Program, number: u64) -> Ticks {
        let bits = random_bits(self.who(program, number), DRAW_LIFETIME);
        self.emitter(program).schedule.lifetime.draw(bits)
    }

    /// Births before this tick are all dead at `now`, and so are their descendants.
    pub(super) fn oldest_living(&self, program: &Program, now: Ticks) -> Ticks {
        now - self.emitter(program).lineage.memory + 1
    }

    /// The tighter of the quotas that it can reach.
    fn quota(&self, program: &Program) -> Option<u32> {
        program.quota.into_iter().chain(self.emitter(program).quota).min()
    }

    pub(super) fn needs<'a>(&self, program: &'a Program, simulator: Simulator) -> Needs<'a> {
        let emitter = self.emitter(program);
        let window = emitter.lineage.memory.min(ticks(FORESEEN_SECONDS));
        let births = emitter.schedule.most_births(self.sequence(program).source, window);
        // Births by distance have no bound.
        let births = if births.is_finite() { births as u64 } else { LARGEST_FIRST_RING };
        Needs {
            family: &emitter.lineage.family,
            expected: self.quota(program).map_or(births, |quota| births.min(2 * u64::from(quota))),
            reach: program.ring_reach,
            keeps_runs: simulator == Simulator::Cpu,
        }
    }
}

#[derive(Debug)]
pub(super) struct Track {
    pub(super) origin: Origin,
    pub(super) cursor: Cursor,
    pub(super) store: Store,
    /// While it has one, its cursor stands still.
    pub(super) resident: Option<Resident>,
    /// What births of the present step inherit.
    pub(super) carried_velocity: Vec3,
    /// At that step's start and end.
    pub(super) tunings: [Tuning; 2],
}

impl Track {
    pub(super) fn all_of(program: &Program, seed: u32) -> Vec<Self> {
        let roots = program.emitters.iter().enumerate().filter(|(_, baked)| baked.is_root());
        let origins = roots.flat_map(|(emitter, baked)| {
            let seed = emitter_seed(seed, emitter);
            (0..baked.schedule.sources.len()).map(move |source| Origin { emitter, source, seed })
        });
        origins
            .map(|origin| Self {
                origin,
                cursor: Cursor::start(origin.sequence(program), 1.0),
                store: Store::default(),
                resident: None,
                carried_velocity: Vec3::ZERO,
                tunings: [Tuning::NEUTRAL; 2],
            })
            .collect()
    }

    pub(super) fn skip_to(&mut self, program: &Program, tick: Ticks) {
        self.cursor.skip_to(self.origin.sequence(program), tick);
    }

    pub(super) fn take(&mut self, program: &Program, now: Ticks, most: u64) -> Option<Births> {
        self.cursor.take(self.origin.sequence(program), now, most)
    }

    pub(super) fn keep(&mut self, births: Births, motion: &Move) {
        let (from, to) = (motion.from.tuned(self.tunings[0]), motion.to.tuned(self.tunings[1]));
        let motion = if from == to { Move::still(to) } else { Move { from, to, ..*motion } };
        self.store.push(Run { births, motion, carried_velocity: self.carried_velocity });
    }

    /// Births of an instance that is at rest, and whose parameters are too.
    pub(super) fn run_at(&self, births: Births, pose: Pose) -> Run {
        Run::still(births, pose.tuned(self.tunings[1]))
    }

    /// Every birth up to `now` that may still be alive then, so a long step costs one lifetime.
    pub(super) fn emit(&mut self, program: &Program, now: Ticks, motion: &Move) {
        self.skip_to(program, self.origin.oldest_living(program, now));
        while let Some(births) = self.take(program, now, u64::MAX) {
            self.keep(births, motion);
        }
    }
}
