//! When an emitter is switched on.

use super::pacing::Pacing;
use super::{Schedule, TickRange, Ticks};
use crate::program::random::{identity, random_bits};

/// The second half of a block of loops takes the first half's random times, reflected. Every block
/// then has the same length, so a seek goes straight to the right one.
const BLOCK: i64 = 64;
const FOR_EVER: Ticks = Ticks::MAX / 4;

/// Purposes of random numbers, apart from those of particles.
const DRAW_DELAY: u32 = 1000;
const DRAW_DURATION: u32 = 1001;
const DRAW_LOOP_DELAY: u32 = 1002;
const DRAW_RATE_CURVE: u32 = 1003;

/// One stretch of being on. Both its ends belong to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Period {
    pub(crate) index: i64,
    pub(crate) start: Ticks,
    pub(crate) length: Ticks,
    /// The lengths of all earlier periods together.
    pub(crate) on_before: Ticks,
}

impl Period {
    pub(crate) fn end(&self) -> Ticks {
        self.start + self.length
    }
}

/// An emitter's periods, in one instance.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub(crate) schedule: &'a Schedule,
    pub(crate) seed: u32,
}

impl Timeline<'_> {
    pub(super) fn pacing(&self) -> Option<Pacing<'_>> {
        let curve = self.schedule.rate_curve.as_ref()?;
        let bits = random_bits(identity(self.seed, 0), DRAW_RATE_CURVE);
        Some(curve.drawn(f64::from(bits) / f64::from(u32::MAX)))
    }

    pub(crate) fn period(&self, index: i64) -> Option<Period> {
        self.block(index / BLOCK).find(|period| period.index == index)
    }

    /// The first period that ends at or after `time`.
    pub(crate) fn period_reaching(&self, time: Ticks) -> Option<Period> {
        let block = (time - self.delay() - 1).max(0).checked_div(self.block_length()).unwrap_or(0);
        self.block(block).find(|period| period.end() >= time)
    }

    /// The first period by whose end the emitter has been on for `on_time`.
    pub(crate) fn period_completing(&self, on_time: Ticks) -> Option<Period> {
        let block = (on_time - 1).max(0).checked_div(self.block_on_time()).unwrap_or(0);
        self.block(block).find(|period| period.on_before + period.length >= on_time)
    }

    fn delay(&self) -> Ticks {
        self.draw(self.schedule.delay, 0, DRAW_DELAY)
    }

    /// 0 if the emitter does not loop.
    fn block_on_time(&self) -> Ticks {
        self.schedule.loop_delay.and(self.schedule.duration).map_or(0, block_sum)
    }

    fn block_length(&self) -> Ticks {
        self.block_on_time() + self.schedule.loop_delay.map_or(0, block_sum)
    }

    /// The periods of one block, and the first of the next.
    fn block(&self, block: i64) -> impl Iterator<Item = Period> {
        let period = |index, start, on_before| {
            let length = self
                .schedule
                .duration
                .map_or(FOR_EVER, |range| self.draw(range, index, DRAW_DURATION));
            Period { index, start, length, on_before }
        };
        // Saturating, since a slow rate in short loops may put its next birth past any clock.
        let start = self.delay().saturating_add(block.saturating_mul(self.block_length()));
        let first =
            (start < FOR_EVER).then(|| period(block * BLOCK, start, block * self.block_on_time()));
        std::iter::successors(first, move |last| {
            let gap = self.draw(self.schedule.loop_delay?, last.index, DRAW_LOOP_DELAY);
            Some(period(last.index + 1, last.end() + gap, last.on_before + last.length))
        })
        .take(BLOCK as usize + 1)
    }

    fn draw(&self, range: TickRange, index: i64, purpose: u32) -> Ticks {
        let reflected = index % BLOCK >= BLOCK / 2;
        let partner = if reflected { index - BLOCK / 2 } else { index };
        let value = range.draw(random_bits(identity(self.seed, partner as u32), purpose));
        if reflected { range.min + range.max - value } else { value }
    }
}

fn block_sum(range: TickRange) -> Ticks {
    (range.min + range.max) * (BLOCK / 2)
}
