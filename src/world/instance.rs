//! One playing copy of an effect.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::placement::{Journey, Placement, Pose};
use super::quota::Ledger;
use super::run::Move;
use super::track::Track;
use super::{EffectId, Loaded, Simulator};
use crate::effect::{Layers, Space};
use crate::error::{Result, require};
use crate::layout::TICKS_PER_SECOND;
use crate::program::schedule::Cursor;
use crate::program::{Program, Ticks, seconds, ticks};

/// The clock stops here, after about thirty years, so that no count of births overflows.
const LAST_SECOND: f64 = 1e9;

/// One playing copy of an effect, with its own clock, seed and placement.
#[derive(Debug)]
pub struct Instance {
    pub(super) effect: EffectId,
    pub(super) program: Arc<Program>,
    pub(super) simulator: Simulator,
    pub(super) seed: u32,
    pub(super) layers: Layers,
    pub(super) placement: Placement,
    /// From the last frame that was simulated, at `journey_start`, to the end of the last step.
    pub(super) journey: Journey,
    pub(super) journey_start: Ticks,
    /// The journey's end as births take it. In local space they take none.
    pub(super) pose: Pose,
    pub(super) now: Ticks,
    /// The first tick that no frame has simulated.
    pub(super) first_unseen: Ticks,
    /// The part of a tick that the steps so far have left over.
    spare: f64,
    time_scale: f64,
    paused: bool,
    stopped: bool,
    pub(super) tracks: Vec<Track>,
    ledger: Option<Box<Ledger>>,
}

impl Instance {
    pub(super) fn new(
        effect: EffectId,
        Loaded { program, simulator }: Loaded,
        placement: Placement,
        seed: u32,
    ) -> Result<Self> {
        let mut instance = Self {
            effect,
            placement,
            simulator,
            seed,
            layers: Layers::ALL,
            journey: Journey::still(placement.transform),
            journey_start: 0,
            first_unseen: 0,
            pose: Pose::IDENTITY,
            now: 0,
            spare: 0.0,
            time_scale: 1.0,
            paused: false,
            stopped: false,
            tracks: Track::all_of(&program, seed),
            ledger: Ledger::of(&program),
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
        self.journey.from = self.journey.to;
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
        self.teleport(self.placement)?;
        for track in &mut self.tracks {
            track.store.clear();
            track.cursor = Cursor::start(track.origin.sequence(&self.program));
            track.carried_velocity = Vec3::ZERO;
        }
        self.ledger = Ledger::of(&self.program);
        (self.now, self.spare, self.stopped) = (ticks(time), 0.0, false);
        (self.journey_start, self.first_unseen) = (self.now, 0);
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

    /// Keeps the scene's fields and colliders from touching it, but for those on these layers.
    pub fn set_layers(&mut self, layers: Layers) {
        self.layers = layers;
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
        let (from, from_transform) = (self.pose, self.journey.to);
        if self.now > start && self.first_unseen > start {
            (self.journey.from, self.journey_start) = (from_transform, start);
        }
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

    pub(super) fn shift(&mut self, by: DVec3) {
        self.placement.transform.translation += by;
        self.placement.root = self.placement.root.map(|root| root + by);
        self.journey.shift(by);
        if self.program.space == Space::World {
            self.pose.position += by;
            self.tracks.iter_mut().for_each(|track| track.store.shift(by));
        }
    }

    fn arrive(&mut self) {
        self.journey.to = self.placement.transform;
        if self.program.space == Space::World {
            self.pose = Pose::of(&self.journey.to);
        }
    }

    /// Follows each emitter's own point, which a turning instance moves too.
    fn measure_travel(&mut self, from: Option<&DAffine3>, start: Ticks) {
        let to = self.journey.to;
        let journey = from.map(|&from| Journey { from, to }.seen_from(to.translation));
        for track in &mut self.tracks {
            track.carried_velocity = Vec3::ZERO;
            let Some(Journey { from, to }) = journey else { continue };
            let emitter = track.origin.emitter(&self.program);
            let point = emitter.record.position.as_dvec3();
            let travel = to.transform_point3(point) - from.transform_point3(point);
            if self.program.space == Space::World {
                track.carried_velocity = (travel / seconds(self.now - start)).as_vec3()
                    * emitter.record.inherit_velocity;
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
            if track.origin.quota(&self.program).is_none() {
                track.emit(&self.program, self.now, motion);
            }
        }
        if let Some(ledger) = &mut self.ledger {
            ledger.emit(&mut self.tracks, &self.program, self.now, motion);
        }
    }
}
