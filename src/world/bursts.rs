//! Births that the host asks for.

use glam::DVec3;

use super::Instance;
use super::placement::Pose;
use super::quota::Ledger;
use super::run::Run;
use crate::effect::Space;
use crate::effect::limits::MAX_BURST;
use crate::error::{Error, Result, require};
use crate::program::schedule::Births;

/// Their ids start half-way round, far from those of the schedule.
const FIRST_ID: u32 = 1 << 31;

/// A frame that has been simulated takes no more births, so these wait for the clock.
#[derive(Debug, Default)]
pub(super) struct Bursts {
    waiting: Vec<Waiting>,
    /// How many births have been asked for.
    total: u64,
}

#[derive(Debug)]
struct Waiting {
    track: usize,
    births: Births,
    pose: Pose,
}

impl Bursts {
    pub(super) fn have_begun(&self) -> bool {
        self.total > 0
    }

    pub(super) fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        self.waiting.iter_mut().for_each(|waiting| waiting.pose.position += by);
    }
}

impl Instance {
    /// Gives birth to `count` particles of the named emitter, or of each that is not carried, where
    /// the instance was last placed and with the parameters last set. It works on a stopped
    /// instance too, and respects quotas. They show once its clock moves; a seek forgets them.
    pub fn burst(&mut self, emitter: Option<&str>, count: u32) -> Result<()> {
        require(count <= MAX_BURST, "a burst may have at most 10,000,000 particles")?;
        let roots = self.program.emitters.iter().filter(|baked| baked.is_root());
        let names = roots.map(|baked| baked.name.as_str());
        if let Some(name) = emitter.filter(|&name| !names.clone().any(|other| other == name)) {
            return Err(Error::unknown("uncarried emitter", name, names));
        }
        if count == 0 {
            return Ok(());
        }
        self.evict();
        if !self.bursts.have_begun() {
            self.ledger =
                Ledger::widened(self.ledger.take(), &self.program, &self.tracks, self.now);
        }
        let (tick, mut pose) = (self.now.max(self.first_unseen), self.pose);
        if self.program.space == Space::World {
            pose.follow(self.change, &self.placement.transform);
        }
        self.wake.note_visit(self.change, &self.journey.to, &self.placement.transform);
        for (index, track) in self.tracks.iter().enumerate() {
            let baked = track.origin.emitter(&self.program);
            if track.origin.source == 0 && emitter.is_none_or(|name| name == baked.name) {
                let first = u64::from(FIRST_ID / track.origin.id_step(&self.program));
                self.bursts.waiting.push(Waiting {
                    track: index,
                    births: Births::at_once(first + self.bursts.total, count.into(), tick),
                    pose: pose.tuned(self.dials.wanted_tuning(&baked.steering)),
                });
            }
        }
        self.bursts.total += u64::from(count);
        self.release_bursts();
        Ok(())
    }

    /// This comes before the schedule's births of a step, since stores keep the order of time.
    pub(super) fn release_bursts(&mut self) {
        let is_due = |waiting: &mut Waiting| waiting.births.first_tick() <= self.now;
        for Waiting { track, mut births, pose } in self.bursts.waiting.extract_if(.., is_due) {
            let track = &mut self.tracks[track];
            if let Some(ledger) = &mut self.ledger {
                births.count = ledger.admit(&track.origin, &self.program, births);
            }
            if births.count > 0 {
                track.store.push(Run::still(births, pose));
            }
        }
    }
}
