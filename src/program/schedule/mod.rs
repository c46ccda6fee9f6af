//! When an emitter's particles are born and die, in whole ticks.

mod births;
mod cursor;
mod pacing;
mod timeline;

pub(crate) use births::Births;
pub(crate) use cursor::{Cursor, Sequence};
use pacing::RateCurve;
pub(crate) use timeline::Timeline;

use crate::effect::{Emitter, Range};
use crate::layout::TICKS_PER_SECOND;

/// A time or a span on an instance's clock. Integers make every frame rate agree on who is alive.
pub(crate) type Ticks = i64;

pub(crate) fn ticks(seconds: impl Into<f64>) -> Ticks {
    (seconds.into() * f64::from(TICKS_PER_SECOND)).round() as Ticks
}

pub(crate) fn seconds(ticks: Ticks) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TickRange {
    pub(crate) min: Ticks,
    pub(crate) max: Ticks,
}

impl TickRange {
    fn of(range: Range) -> Self {
        Self { min: ticks(range.min), max: ticks(range.max) }
    }

    /// The value that 32 random bits choose.
    pub(crate) fn draw(self, bits: u32) -> Ticks {
        self.min + ((i128::from(self.max - self.min) * i128::from(bits)) >> 32) as Ticks
    }

    pub(crate) fn mean(self) -> f64 {
        (self.min + self.max) as f64 / 2.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Burst {
    pub(crate) time: Ticks,
    pub(crate) count: u64,
}

/// One way in which an emitter gives birth. Each numbers its own births, so that none depends on
/// how frames interleave it with the others.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// One birth each `interval` of time switched on, in 2^-32 ticks.
    Rate {
        interval: u64,
    },
    /// The same bursts in each loop, `total` births in all.
    Bursts {
        bursts: Vec<Burst>,
        total: u64,
    },
    Distance {
        births_per_unit: f64,
    },
    /// That of an emitter with no other, which waits for the host's bursts.
    Idle,
}

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) lifetime: TickRange,
    pub(crate) delay: TickRange,
    /// `None` is for ever.
    pub(crate) duration: Option<TickRange>,
    /// `None` does not loop.
    pub(crate) loop_delay: Option<TickRange>,
    pub(crate) sources: Vec<Source>,
    /// Multiplies a [`Source::Rate`] over each duration.
    rate_curve: Option<RateCurve>,
}

const TICK_FRACTIONS: f64 = (1u64 << 32) as f64;

impl Schedule {
    /// The most by which its births can be thinned, without the gap between two overflowing.
    pub(crate) fn most_stride(&self) -> u32 {
        let most = |source: &Source| match *source {
            Source::Rate { interval } => u64::MAX / interval.max(1),
            _ => u64::MAX,
        };
        self.sources.iter().map(most).fold(1 << 16, u64::min) as u32
    }

    pub(super) fn of(emitter: &Emitter) -> Self {
        let mut sources = Vec::new();
        let rate = f64::from(emitter.births_per_second());
        if rate > 0.0 {
            let interval = (f64::from(TICKS_PER_SECOND) / rate * TICK_FRACTIONS).round() as u64;
            sources.push(Source::Rate { interval });
        }
        let bursts: Vec<_> = (emitter.bursts.iter())
            .map(|burst| Burst { time: ticks(burst.time), count: burst.count.into() })
            .collect();
        let total = bursts.iter().map(|burst| burst.count).sum();
        if total > 0 {
            sources.push(Source::Bursts { bursts, total });
        }
        if emitter.rate_over_distance > 0.0 {
            sources.push(Source::Distance { births_per_unit: emitter.rate_over_distance.into() });
        }
        if sources.is_empty() {
            sources.push(Source::Idle);
        }
        Self {
            lifetime: TickRange::of(emitter.lifetime),
            delay: TickRange::of(emitter.delay),
            duration: emitter.duration.map(TickRange::of),
            loop_delay: emitter.looping.then(|| TickRange::of(emitter.loop_delay)),
            sources,
            rate_curve: emitter.rate_curve.as_ref().map(RateCurve::of),
        }
    }

    /// The shortest time from one loop's start to the next.
    fn shortest_loop(&self) -> Option<f64> {
        Some((self.duration?.min + self.loop_delay?.min) as f64)
    }

    /// The most births a tick that `source` keeps up for long.
    pub(crate) fn sustained_rate(&self, source: &Source) -> f64 {
        match source {
            Source::Rate { interval } => {
                let peak = self.rate_curve.as_ref().map_or(1.0, |curve| curve.peak);
                peak * TICK_FRACTIONS / *interval as f64
            }
            Source::Bursts { total, .. } => {
                self.shortest_loop().map_or(0.0, |ticks| *total as f64 / ticks)
            }
            Source::Distance { .. } => f64::INFINITY,
            Source::Idle => 0.0,
        }
    }

    /// No more than this many are born of `source` within any `window`.
    pub(crate) fn most_births(&self, source: &Source, window: Ticks) -> f64 {
        let window = match (self.duration, self.loop_delay) {
            (Some(duration), None) => duration.max.min(window),
            _ => window,
        };
        let at_the_ends = match source {
            Source::Bursts { total, .. } if self.loop_delay.is_some() => 2 * total,
            Source::Bursts { total, .. } => *total,
            Source::Idle => 0,
            _ => 1,
        };
        // A curve's pieces are rounded to whole ticks of both clocks, at each end of the window.
        let rounding = if self.rate_curve.is_some() { 4 } else { 0 };
        self.sustained_rate(source) * (window + 1 + rounding) as f64 + at_the_ends as f64
    }

    pub(super) fn most_alive(&self) -> f64 {
        self.sources.iter().map(|source| self.most_births(source, self.lifetime.max)).sum()
    }

    /// The times of all births up to `until`, in order and with no delay. Every carrier shares
    /// them, so random durations are drawn once.
    pub(super) fn first_births(&self, until: Ticks) -> Vec<Ticks> {
        let schedule = &Self { delay: TickRange { min: 0, max: 0 }, ..self.clone() };
        let mut times = Vec::new();
        for source in &schedule.sources {
            let sequence = Sequence { source, timeline: Timeline { schedule, seed: 0 } };
            let mut cursor = Cursor::start(sequence, 1.0);
            times.extend(
                std::iter::from_fn(|| cursor.take(sequence, until, 1))
                    .map(|birth| birth.first_tick()),
            );
        }
        times.sort_unstable();
        times
    }
}
