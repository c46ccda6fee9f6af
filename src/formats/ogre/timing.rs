//! Turns an emitter's times into those that OGRE's steps give it.

use super::settings::{Settings, ordered};
use crate::effect::limits::{MAX_RATE, MAX_SECONDS, MIN_LOOP_SECONDS, MIN_RATE};
use crate::effect::{Burst, Emitter, Range};

/// One update of a system.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) per_second: f32,
}

pub(super) fn translate(settings: &mut Settings, step: Step, emitter: &mut Emitter) {
    let rate = settings.number("emission_rate", 10.0);
    emitter.rate = Some(if rate < MIN_RATE { 0.0 } else { rate.min(MAX_RATE) });
    // Even a particle with no life is shown in the step of its birth.
    emitter.lifetime = step.at_least_one(ordered(settings.ends("time_to_live", 5.0)));

    let (on, off) = (settings.ends("duration", 0.0), settings.ends("repeat_delay", 0.0));
    if on.max == 0.0 {
        return;
    }
    if on.max < 0.0 {
        emitter.bursts = vec![Burst { time: 0.0, count: emitter.births_per_second() as u32 }];
        emitter.rate = None;
    }
    emitter.duration = Some(step.timer(on));
    if off.max != 0.0 {
        emitter.looping = true;
        emitter.loop_delay = step.timer(off);
    }
}

impl Step {
    /// A frame at the rate that scripts were tuned for.
    pub(super) const USUAL: Self = Self { per_second: 60.0 };

    pub(super) fn of(system: &mut Settings) -> Self {
        match system.number("iteration_interval", 0.0) {
            ..=0.0 => Self::USUAL,
            seconds => Self { per_second: seconds.clamp(MIN_LOOP_SECONDS, MAX_SECONDS).recip() },
        }
    }

    fn seconds(self) -> f32 {
        self.per_second.recip()
    }

    fn at_least_one(self, Range { min, max }: Range) -> Range {
        let bounded = |end: f32| end.max(self.seconds()).min(MAX_SECONDS);
        Range::new(bounded(min), bounded(max))
    }

    /// How long a timer really runs: a whole number of steps, and at least one.
    fn timer(self, timer: Range) -> Range {
        let Range { min, max } = ordered(timer);
        // A drawn time overshoots by half a step on average.
        let overshoot = self.seconds() / 2.0;
        self.at_least_one(if min == max {
            (self.count(min) / self.per_second).into()
        } else {
            Range::new(min + overshoot, max + overshoot)
        })
    }

    /// Most times are multiples of the step, where rounding decides the last one. So short ones are
    /// counted down as OGRE does; for long ones a step does not matter.
    fn count(self, seconds: f32) -> f32 {
        if seconds * self.per_second > 600.0 {
            return (seconds * self.per_second).ceil();
        }
        let left = std::iter::successors(Some(seconds), |left| Some(left - self.seconds()));
        left.take_while(|&left| left > 0.0).count() as f32
    }
}
