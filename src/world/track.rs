//! One source of one emitter of one instance.

use glam::Vec3;

use super::births::{Births, Cursor, Sequence};
use super::run::{Move, Run};
use super::store::Store;
use super::timeline::Timeline;
use crate::layout::DRAW_LIFETIME;
use crate::program::random::{identity, random_bits};
use crate::program::{EmitterProgram, Program, Ticks};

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

    /// Births before this tick are all dead at `now`.
    pub(super) fn oldest_living(&self, program: &Program, now: Ticks) -> Ticks {
        now - self.emitter(program).schedule.lifetime.max + 1
    }
}

#[derive(Debug)]
pub(super) struct Track {
    pub(super) origin: Origin,
    pub(super) cursor: Cursor,
    pub(super) store: Store,
    /// What births of the present step inherit.
    pub(super) carried_velocity: Vec3,
}

impl Track {
    pub(super) fn all_of(program: &Program, seed: u32) -> Vec<Self> {
        let origins = program.emitters.iter().enumerate().flat_map(|(emitter, baked)| {
            let seed = identity(identity(0x6d6f_7465, seed), emitter as u32);
            (0..baked.schedule.sources.len()).map(move |source| Origin { emitter, source, seed })
        });
        origins
            .map(|origin| Self {
                origin,
                cursor: Cursor::start(origin.sequence(program)),
                store: Store::default(),
                carried_velocity: Vec3::ZERO,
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
        self.store.push(Run { births, motion: *motion, carried_velocity: self.carried_velocity });
    }

    /// Every birth up to `now` that may still be alive then, so a long step costs one lifetime.
    pub(super) fn emit(&mut self, program: &Program, now: Ticks, motion: &Move) {
        self.skip_to(program, self.origin.oldest_living(program, now));
        while let Some(births) = self.take(program, now, u64::MAX) {
            self.keep(births, motion);
        }
    }
}
