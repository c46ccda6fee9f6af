//! Drops the births that a quota has no room for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::run::Move;
use super::track::Track;
use crate::program::{Program, Ticks};

/// A long step replays at least this many births of each source, and at most twice as many.
const REPLAYED_BIRTHS: f64 = 100_000.0;

/// When each living particle of an instance will die.
#[derive(Debug)]
pub(super) struct Ledger {
    quota: usize,
    deaths: BinaryHeap<Reverse<Ticks>>,
}

impl Ledger {
    pub(super) fn new(quota: u32) -> Self {
        Self { quota: quota as usize, deaths: BinaryHeap::new() }
    }

    /// Takes the births of all tracks in order of time, so the result is that of any frame rate.
    pub(super) fn emit(
        &mut self,
        tracks: &mut [Track],
        program: &Program,
        now: Ticks,
        motion: &Move,
    ) {
        for track in tracks.iter_mut() {
            track.skip_to(program, self.replay_start(track, program, now));
        }
        while let Some((tick, next)) = earliest(tracks, program).filter(|&(tick, _)| tick <= now) {
            if let Some(next_death) = self.full_until(tick) {
                for track in tracks.iter_mut() {
                    track.skip_to(program, next_death.min(now + 1));
                }
            } else if let Some(birth) = tracks[next].take(program, now, 1) {
                let track = &mut tracks[next];
                self.deaths.push(Reverse(tick + track.origin.lifetime(program, birth.first)));
                if tick >= track.origin.oldest_living(program, now) {
                    track.keep(birth, motion);
                }
            }
        }
    }

    fn full_until(&mut self, tick: Ticks) -> Option<Ticks> {
        while self.deaths.peek().is_some_and(|death| death.0 <= tick) {
            self.deaths.pop();
        }
        self.deaths.peek().filter(|_| self.deaths.len() >= self.quota).map(|death| death.0)
    }

    /// Whole spans only, so that seeks to nearby times replay the same history.
    fn replay_start(&self, track: &Track, program: &Program, now: Ticks) -> Ticks {
        let schedule = &track.origin.emitter(program).schedule;
        let offered = schedule.sustained_rate(track.origin.sequence(program).source);
        let accepted = offered.min(self.quota as f64 / schedule.lifetime.mean().max(1.0));
        let span = (REPLAYED_BIRTHS.max(2.0 * self.quota as f64) / accepted) as Ticks;
        (now / span.max(1) - 1).max(0) * span
    }
}

/// The tick of the next birth, and its track. Chance breaks ties, so that no emitter starves.
fn earliest(tracks: &[Track], program: &Program) -> Option<(Ticks, usize)> {
    let next = tracks.iter().enumerate().filter_map(|(index, track)| {
        let births = track.cursor.upcoming()?;
        Some((births.first_tick(), track.origin.who(program, births.first), index))
    });
    next.min().map(|(tick, _, index)| (tick, index))
}
