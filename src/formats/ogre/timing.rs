//! Turns an emitter's times into those that OGRE 1.12 gives it at 60 steps a second.

use super::settings::{Settings, ordered};
use crate::effect::limits::{MAX_RATE, MAX_SECONDS, MIN_RATE};
use crate::effect::{Emitter, Range};

const HZ: f32 = 60.0;
const STEP: f32 = 1.0 / HZ;

pub(super) fn translate(settings: &mut Settings, emitter: &mut Emitter) {
    let rate = settings.number("emission_rate", 10.0);
    emitter.rate = Some(if rate < MIN_RATE { 0.0 } else { rate.min(MAX_RATE) });

    // Even a particle with no life is shown in the step of its birth.
    let life = ordered(settings.ends("time_to_live", 5.0));
    emitter.lifetime =
        Range::new(life.min.clamp(STEP, MAX_SECONDS), life.max.clamp(STEP, MAX_SECONDS));

    let (on, off) = (settings.ends("duration", 0.0), settings.ends("repeat_delay", 0.0));
    if on.max == 0.0 {
        return;
    }
    if on.max < 0.0
        && let Some(mut value) = settings.last_of(&["duration", "duration_max"])
    {
        value.warn(
            "emits for a sixtieth of a second, as in OGRE 1.12, and is not the burst of later versions",
            "for a burst, write `duration 0.01` and multiply `emission_rate` by 60",
        );
    }
    emitter.duration = Some(stepped(on));
    if off.max != 0.0 {
        emitter.looping = true;
        emitter.loop_delay = stepped(off);
    }
}

/// How long a timer really runs: a whole number of steps, and at least one.
fn stepped(timer: Range) -> Range {
    let Range { min, max } = ordered(timer);
    // A drawn time overshoots by half a step on average.
    let end = |seconds: f32| {
        if min == max { steps(seconds) / HZ } else { seconds + STEP / 2.0 }
    };
    Range::new(end(min).clamp(STEP, MAX_SECONDS), end(max).clamp(STEP, MAX_SECONDS))
}

/// Most times are multiples of the step, where rounding decides the last one. So short ones are
/// counted down as OGRE does; for long ones a step does not matter.
fn steps(seconds: f32) -> f32 {
    if seconds > 10.0 {
        return (seconds * HZ).ceil();
    }
    let left = std::iter::successors(Some(seconds), |left| Some(left - STEP));
    left.take_while(|&left| left > 0.0).count() as f32
}
