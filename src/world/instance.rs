//! One playing copy of an effect.

use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::EffectId;
use super::births::Cursor;
use super::placement::{Placement, Pose};
use super::quota::Ledger;
use super::run::Move;
use super::track::Track;
use crate::effect::Space;
use crate::error::{Result, require};
use crate::layout::TICKS_PER_SECOND;
use crate::program::{Program, Ticks, seconds, ticks};

/// The clock stops here, after about thirty years, so that no count of births overflows.
const LAST_SECOND: f64 = 1e9;

/// One playing copy of an effect, with its own clock, seed and placement.
#[derive(Debug)]
pub struct Instance {
    pub(super) effect: EffectId,
    pub(super) program: Arc<Program>,
    pub(super) placement: Placement,
    /// The transform at the end of the last step.
    last_transform: DAffine3,
    /// That transform as births take it. In local space they take none.
    pose: Pose,
    pub(super) now: Ticks,
    /// The part of a tick that the steps so far have left over.
    spare: f64,
    time_scale: f64,
    paused: bool,
    stopped: bool,
    pub(super) tracks: Vec<Track>,
    ledger: Option<Ledger>,
}

impl Instance {
    pub(super) fn new(
        effect: EffectId,
        program: Arc<Program>,
        placement: Placement,
        seed: u32,
    ) -> Result<Self> {
        let mut instance = Self {
            effect,
            placement,
            last_transform: placement.transform,
            pose: Pose::IDENTITY,
            now: 0,
            spare: 0.0,
            time_scale: 1.0,
            paused: false,
            stopped: false,
            tracks: Track::all_of(&program, seed),
            ledger: program.quota.map(Ledger::new),
            program,
        };
        instance.teleport(placement)?;
        instance.emit(&Move::still(instance.pose));
        Ok(instance)
    }

    /// The effect that it plays.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// Where it is, or will be after the next step.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Moves it over the course of the next step, whose births are spread along the way. The root
    /// and the view scale change at once.
    pub fn place(&mut self, placement: Placement) -> Result<()> {
        placement.check()?;
        self.placement = placement;
        Ok(())
    }

    /// Moves it at once, leaving no trail.
    pub fn teleport(&mut self, placement: Placement) -> Result<()> {
        self.place(placement)?;
        self.arrive();
        Ok(())
    }

    /// Seconds on its own clock.
    pub fn time(&self) -> f64 {
        seconds(self.now)
    }

    /// Shows what it would after playing for `time` seconds where it is now. This restarts a
    /// stopped instance, and a seek just after spawning prewarms one.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        require((0.0..=LAST_SECOND).contains(&time), "a time must be from 0 to 1e9 seconds")?;
        self.arrive();
        for track in &mut self.tracks {
            track.store.clear();
            track.cursor = Cursor::start(track.origin.sequence(&self.program));
            track.carried_velocity = Vec3::ZERO;
        }
        self.ledger = self.program.quota.map(Ledger::new);
        (self.now, self.spare, self.stopped) = (ticks(time), 0.0, false);
        self.emit(&Move::still(self.pose));
        Ok(())
    }

    /// Holds its clock, or lets it run again.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Sets how many of its seconds pass in one of the host's.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        require(
            scale >= 0.0 && scale.is_finite(),
            "a time scale must be finite and not negative; seek to go back",
        )?;
        self.time_scale = scale;
        Ok(())
    }

    /// Ends its births, and lets the living particles die.
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    /// Whether no more will be born and the longest lifetime has passed since the last was.
    pub fn is_finished(&self) -> bool {
        self.tracks.iter().all(|track| {
            let sequence = track.origin.sequence(&self.program);
            (self.stopped || track.cursor.is_spent(sequence, self.now))
                && !track.store.has_births_from(track.origin.oldest_living(&self.program, self.now))
        })
    }

    pub(super) fn advance(&mut self, host_seconds: f64) {
        let start = self.now;
        if !self.paused {
            let exact = (host_seconds * self.time_scale).min(LAST_SECOND)
                * f64::from(TICKS_PER_SECOND)
                + self.spare;
            let whole = (exact + 0.5) as Ticks;
            self.spare = exact - whole as f64;
            self.now = (start + whole).min(ticks(LAST_SECOND));
        }
        let (from, from_transform) = (self.pose, self.last_transform);
        let moved = self.placement.transform != from_transform;
        if moved {
            self.arrive();
        }
        if self.now == start || self.stopped {
            return;
        }
        self.measure_travel(moved.then_some(&from_transform), start);
        self.emit(&if from == self.pose {
            Move::still(from)
        } else {
            Move { from: from.leading_to(&self.pose), to: self.pose, start, end: self.now }
        });
    }

    fn arrive(&mut self) {
        self.last_transform = self.placement.transform;
        if self.program.space == Space::World {
            self.pose = Pose::of(&self.last_transform);
        }
    }

    /// Follows each emitter's own point, which a turning instance moves too.
    fn measure_travel(&mut self, from: Option<&DAffine3>, start: Ticks) {
        let to = &self.last_transform;
        for track in &mut self.tracks {
            track.carried_velocity = Vec3::ZERO;
            let Some(from) = from else { continue };
            let emitter = track.origin.emitter(&self.program);
            let point = emitter.record.position.as_dvec3();
            let mut travel = to.transform_point3(point) - from.transform_point3(point);
            if (from.matrix3.determinant() < 0.0) != (to.matrix3.determinant() < 0.0) {
                // A flip is no journey.
                travel = to.translation - from.translation;
            }
            if self.program.space == Space::World {
                track.carried_velocity =
                    (travel / seconds(self.now - start)).as_vec3() * emitter.inherit_velocity;
            }
            track.cursor.travel(
                track.origin.sequence(&self.program),
                travel,
                &to.matrix3,
                start,
                self.now,
            );
        }
    }

    fn emit(&mut self, motion: &Move) {
        for track in &mut self.tracks {
            track.store.forget_fresh_before(track.origin.oldest_living(&self.program, self.now));
            if self.ledger.is_none() {
                track.emit(&self.program, self.now, motion);
            }
        }
        if let Some(ledger) = &mut self.ledger {
            ledger.emit(&mut self.tracks, &self.program, self.now, motion);
        }
    }
}
