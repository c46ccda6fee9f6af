//! Drops the births that a quota has no room for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::run::Move;
use super::track::Track;
use crate::program::{Program, Ticks};

/// A long step replays at least this many births of each source, and at most twice as many.
const REPLAYED_BIRTHS: f64 = 100_000.0;

/// When each particle under one quota will die. Dying early, on contact, frees no place.
#[derive(Debug)]
struct Book {
    quota: u32,
    deaths: BinaryHeap<Reverse<Ticks>>,
}

impl Book {
    fn new(quota: u32) -> Self {
        Self { quota, deaths: BinaryHeap::new() }
    }

    fn full_until(&mut self, tick: Ticks) -> Option<Ticks> {
        while self.deaths.peek().is_some_and(|death| death.0 <= tick) {
            self.deaths.pop();
        }
        self.deaths.peek().filter(|_| self.deaths.len() >= self.quota as usize).map(|death| death.0)
    }
}

/// The quotas of one instance.
#[derive(Debug)]
pub(super) struct Ledger {
    effect: Option<Book>,
    emitters: Vec<Option<Book>>,
}

impl Ledger {
    /// `None` if no quota can be reached.
    pub(super) fn of(program: &Program) -> Option<Box<Self>> {
        let quotas = program.emitters.iter().map(|emitter| emitter.quota);
        (program.quota.is_some() || quotas.clone().any(|quota| quota.is_some())).then(|| {
            Box::new(Self {
                effect: program.quota.map(Book::new),
                emitters: quotas.map(|quota| quota.map(Book::new)).collect(),
            })
        })
    }

    /// Takes the births of the tracks that have a quota, in order of time, so that the result is
    /// that of any frame rate.
    pub(super) fn emit(
        &mut self,
        tracks: &mut [Track],
        program: &Program,
        now: Ticks,
        motion: &Move,
    ) {
        for track in tracks.iter_mut() {
            if let Some(quota) = track.origin.quota(program) {
                track.skip_to(program, replay_start(track, quota, program, now));
            }
        }
        while let Some((tick, next)) = earliest(tracks, program).filter(|&(tick, _)| tick <= now) {
            let track = &mut tracks[next];
            let mut books = [&mut self.effect, &mut self.emitters[track.origin.emitter]];
            let full_until =
                books.iter_mut().filter_map(|book| book.as_mut()?.full_until(tick)).max();
            if let Some(next_death) = full_until {
                track.skip_to(program, next_death.min(now + 1));
            } else if let Some(birth) = track.take(program, now, 1) {
                let death = Reverse(tick + track.origin.lifetime(program, birth.first));
                books.into_iter().flatten().for_each(|book| book.deaths.push(death));
                if tick >= track.origin.oldest_living(program, now) {
                    track.keep(birth, motion);
                }
            }
        }
    }
}

/// Whole spans only, so that seeks to nearby times replay the same history.
fn replay_start(track: &Track, quota: u32, program: &Program, now: Ticks) -> Ticks {
    let emitter = track.origin.emitter(program);
    let offered = emitter.schedule.sustained_rate(track.origin.sequence(program).source);
    let accepted = offered.min(f64::from(quota) / emitter.schedule.lifetime.mean().max(1.0));
    let span = ((REPLAYED_BIRTHS.max(2.0 * f64::from(quota)) / accepted) as Ticks)
        .max(emitter.lineage.memory)
        .max(1);
    (now / span - 1).max(0) * span
}

/// The tick of the next birth, and its track. Chance breaks ties, so that no emitter starves.
fn earliest(tracks: &[Track], program: &Program) -> Option<(Ticks, usize)> {
    let limited =
        tracks.iter().enumerate().filter(|(_, track)| track.origin.quota(program).is_some());
    let next = limited.filter_map(|(index, track)| {
        let births = track.cursor.upcoming()?;
        Some((births.first_tick(), track.origin.who(program, births.first), index))
    });
    next.min().map(|(tick, _, index)| (tick, index))
}
