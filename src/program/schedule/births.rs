//! When each particle of a source is born, with no work for each particle.

use glam::{DMat3, DVec3};

use super::{Source, Ticks, Timeline, seconds};

/// A time in 2^-32 ticks, since a rate may be many births to a tick.
type Moment = i128;

/// Added to every moment, so that dropping the fraction rounds it.
const HALF_TICK: Moment = 1 << 31;

/// A faster trail is thinned, so that a jump across the world cannot fill memory.
const MOST_DISTANCE_BIRTHS_PER_SECOND: f64 = 1e6;

fn moment(tick: Ticks) -> Moment {
    Moment::from(tick) << 32
}

/// More births than any clock reaches.
const ENDLESS: u64 = u64::MAX / 4;

/// Evenly spaced births with evenly spaced numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Births {
    pub(crate) first: u64,
    pub(crate) count: u64,
    start: Moment,
    pub(crate) interval: u64,
    /// From one number to the next: 1, unless they have been thinned.
    pub(crate) stride: u32,
}

impl Default for Births {
    fn default() -> Self {
        Self { first: 0, count: 0, start: 0, interval: 0, stride: 1 }
    }
}

impl Births {
    fn moment_of(&self, index: u64) -> Moment {
        self.start + Moment::from(index) * Moment::from(self.interval)
    }

    pub(crate) fn first_tick(&self) -> Ticks {
        (self.start >> 32) as Ticks
    }

    pub(crate) fn first_tick_fraction(&self) -> u32 {
        self.start as u32
    }

    pub(crate) fn last_tick(&self) -> Ticks {
        (self.moment_of(self.count - 1) >> 32) as Ticks
    }

    pub(crate) fn count_before(&self, tick: Ticks) -> u64 {
        let Ok(room) = u128::try_from(moment(tick) - 1 - self.start) else {
            return 0;
        };
        let fit = room.checked_div(self.interval.into()).map_or(u128::MAX, |gaps| gaps + 1);
        fit.min(self.count.into()) as u64
    }

    /// Takes up to `count` off the front.
    pub(crate) fn split_off(&mut self, count: u64) -> Self {
        let front = Self { count: count.min(self.count), ..*self };
        self.start = self.moment_of(front.count);
        self.first += front.count * u64::from(self.stride);
        self.count -= front.count;
        front
    }

    /// Takes those before `tick` off the front.
    pub(crate) fn split_before(&mut self, tick: Ticks) -> Self {
        self.split_off(self.count_before(tick))
    }

    pub(crate) fn is_followed_by(&self, next: &Self) -> bool {
        let mut rest = *self;
        rest.split_off(self.count);
        Self { count: next.count, ..rest } == *next
    }

    /// Those whose numbers `stride` divides.
    pub(crate) fn thinned(mut self, stride: u32) -> Self {
        if stride == 1 || self.stride != 1 {
            return self;
        }
        // Births by distance can be so far apart that the gap overflows. They have nothing to save.
        let (wide, Some(interval)) = (u64::from(stride), self.interval.checked_mul(stride.into()))
        else {
            return self;
        };
        self.split_off(self.first.next_multiple_of(wide) - self.first);
        Self { count: self.count.div_ceil(wide), interval, stride, ..self }
    }

    /// For part of a rate that never ends.
    pub(crate) fn make_endless(&mut self) {
        self.count = ENDLESS / u64::from(self.stride);
    }
}

/// A source's place in its sequence of births.
#[derive(Debug, Default)]
pub(crate) struct Cursor {
    /// The next births. Empty when there are no more, or none until the emitter moves.
    upcoming: Births,
    /// Every birth that the latest move earned, whether or not the emitter was on.
    trail: Births,
    /// The share of a birth that the distance so far has earned towards the next.
    odometer: f64,
}

/// A source, and when it is on.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    pub(crate) source: &'a Source,
    pub(crate) timeline: Timeline<'a>,
}

impl Cursor {
    pub(crate) fn start(sequence: Sequence) -> Self {
        let mut cursor = Self::default();
        cursor.go_to(sequence, 0);
        cursor
    }

    pub(crate) fn upcoming(&self) -> Option<&Births> {
        (self.upcoming.count > 0).then_some(&self.upcoming)
    }

    /// The next births up to `now`, and at most `most` of them.
    pub(crate) fn take(&mut self, sequence: Sequence, now: Ticks, most: u64) -> Option<Births> {
        let due = self.upcoming.count_before(now + 1).min(most);
        if due == 0 {
            return None;
        }
        let taken = self.upcoming.split_off(due);
        if self.upcoming.count == 0 {
            self.go_to(sequence, self.upcoming.first);
        }
        Some(taken)
    }

    /// Passes over the births before `tick`, however many there are.
    pub(crate) fn skip_to(&mut self, sequence: Sequence, tick: Ticks) {
        if self.upcoming.split_before(tick).count > 0 && self.upcoming.count == 0 {
            self.upcoming = self
                .count_before(sequence, tick)
                .and_then(|count| self.following(sequence, count))
                .unwrap_or_default();
        }
    }

    pub(crate) fn is_spent(&self, sequence: Sequence, now: Ticks) -> bool {
        match sequence.source {
            Source::Distance { .. } => sequence.timeline.period_reaching(now + 1).is_none(),
            _ => self.upcoming().is_none(),
        }
    }

    /// Spreads the births that a move earns over the time it took. Distance is in the effect's own
    /// units, whose lengths `axes` gives, so that a miniature leaves a miniature trail.
    pub(crate) fn travel(
        &mut self,
        sequence: Sequence,
        by: DVec3,
        axes: &DMat3,
        from: Ticks,
        to: Ticks,
    ) {
        let Source::Distance { births_per_unit } = sequence.source else {
            return;
        };
        let unit = (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length()) / 3.0;
        let distance = if unit > 0.0 { by.length() / unit } else { 0.0 };
        let earned =
            (distance * births_per_unit).min(seconds(to - from) * MOST_DISTANCE_BIRTHS_PER_SECOND);
        // The margin keeps a whole number of births whole, however the frames divide it.
        let count = (self.odometer + earned + 1e-6).floor();
        let interval = moment(to - from) as f64 / earned;
        let first = self.trail.first + self.trail.count;
        self.trail = Births { first, ..Births::default() };
        if count >= 1.0 && earned > 0.0 {
            let end = moment(to) + HALF_TICK;
            // The tick `from` belongs to the step before.
            let start = (moment(from) + HALF_TICK + ((1.0 - self.odometer) * interval) as Moment)
                .clamp(moment(from + 1), end);
            let interval = interval.min((end - start) as f64 / (count - 1.0)) as u64;
            self.trail = Births { first, count: count as u64, start, interval, stride: 1 };
        }
        self.odometer += earned - count;
        self.go_to(sequence, first);
    }

    fn go_to(&mut self, sequence: Sequence, number: u64) {
        self.upcoming = self.following(sequence, number).unwrap_or_default();
    }

    /// The longest even stretch that starts with the first birth from `number` on.
    fn following(&self, sequence: Sequence, number: u64) -> Option<Births> {
        let timeline = sequence.timeline;
        match sequence.source {
            &Source::Rate { interval } => {
                let mut on_clock = on_clock(interval);
                on_clock.split_off(number);
                let period = timeline.period_completing(on_clock.first_tick())?;
                let births = on_clock.split_before(period.on_before + period.length + 1);
                Some(Births {
                    start: births.start + moment(period.start - period.on_before),
                    ..births
                })
            }
            Source::Bursts { bursts, total } => {
                let period = timeline.period((number / total) as i64)?;
                let mut end = number - number % total;
                bursts.iter().find_map(|burst| {
                    end += burst.count;
                    let start = moment(period.start + burst.time);
                    (end > number).then(|| Births {
                        first: number,
                        count: end - number,
                        start,
                        interval: 0,
                        stride: 1,
                    })
                })
            }
            Source::Distance { .. } => {
                let mut rest = self.trail;
                rest.split_off(number.saturating_sub(rest.first));
                while rest.count > 0 {
                    let period = timeline.period_reaching(rest.first_tick())?;
                    rest.split_before(period.start);
                    let births = rest.split_before(period.end() + 1);
                    if births.count > 0 {
                        return Some(births);
                    }
                }
                None
            }
        }
    }

    /// How many are born before `tick`; `None` if that is all there will ever be.
    fn count_before(&self, sequence: Sequence, tick: Ticks) -> Option<u64> {
        let period = sequence.timeline.period_reaching(tick)?;
        Some(match sequence.source {
            &Source::Rate { interval } => {
                // A birth at the very end of the last period has this one's starting on-time.
                let gone = (tick - period.start).max(Ticks::from(period.index > 0));
                on_clock(interval).count_before(period.on_before + gone)
            }
            Source::Bursts { bursts, total } => {
                let fired = bursts.iter().filter(|burst| period.start + burst.time < tick);
                (period.index as u64).wrapping_mul(*total)
                    + fired.map(|burst| burst.count).sum::<u64>()
            }
            Source::Distance { .. } => self.trail.first + self.trail.count_before(tick),
        })
    }
}

/// A rate's births on a clock that runs only while the emitter is on.
fn on_clock(interval: u64) -> Births {
    Births {
        first: 0,
        count: ENDLESS,
        start: HALF_TICK + Moment::from(interval),
        interval,
        stride: 1,
    }
}
