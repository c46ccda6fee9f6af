//! How old a particle is.

use super::evaluate::Particles;
use crate::cpu::common::prelude::*;
use crate::cpu::rows::Births;

#[derive(Clone, Copy)]
pub(crate) struct Life<S: Simd> {
    pub(crate) who: Uints<S>,
    pub(crate) alive: Mask<S>,
    /// Its age, or the most that fits.
    pub(crate) ticks: Uints<S>,
    /// Seconds, as the next two are.
    pub(crate) age: Floats<S>,
    pub(crate) lifetime: Floats<S>,
    pub(crate) left: Floats<S>,
}

#[simd]
pub(super) fn life_of<S: Simd>(inputs: &Inputs<S>, batch: &mut [Particles<S>], births: &Births) {
    if inputs.draws {
        births.read_identities(batch);
    }
    let now = inputs.job.now;
    if inputs.is_brief {
        // The same as below, without reading or working on high words that are all 0.
        return births.read_lives(
            batch,
            #[inline(always)]
            |p, [born, lifetime]| {
                let age = now as u32 - born;
                p.life = Life {
                    who: p.life.who,
                    alive: age.cast_signed().simd_lt(lifetime.cast_signed()),
                    ticks: age,
                    age: float(age) * SECONDS_PER_TICK,
                    lifetime: float(lifetime) * SECONDS_PER_TICK,
                    left: float(lifetime - age) * SECONDS_PER_TICK,
                };
            },
        );
    }
    for p in batch {
        let (born, lifetime) = (births.tick(p.packet), births.lifetime(p.packet));
        let age = wide_subtract(all(inputs, now), born);
        p.life = Life {
            who: p.life.who,
            alive: born.high.simd_ne(NONE) & wide_less(age, lifetime),
            ticks: saturated(age),
            age: seconds(age),
            lifetime: seconds(lifetime),
            left: seconds(wide_subtract(lifetime, age)),
        };
    }
}

/// The ticks that no earlier frame has simulated, the present one included.
pub(super) fn unseen_ticks(job: &layout::Job) -> u64 {
    job.now + 1 - job.first_unseen
}

/// The time from the horizon of a moment `ago` ticks before now, or 0 if it is older.
#[inline(always)]
pub(super) fn from_horizon<S: Simd>(job: &layout::Job, ago: Uints<S>) -> Uints<S> {
    job.now_from_horizon - ago.min(job.now_from_horizon)
}
