//! Many births in a few numbers.

use super::Ticks;

/// A time in 2^-32 ticks, since a rate may be many births to a tick.
pub(super) type Moment = i128;

/// Added to every moment, so that dropping the fraction rounds it.
pub(super) const HALF_TICK: Moment = 1 << 31;

pub(super) fn moment(tick: Ticks) -> Moment {
    Moment::from(tick) << 32
}

/// More births than any clock reaches.
pub(super) const ENDLESS: u64 = u64::MAX / 4;

/// Evenly spaced births with evenly spaced numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Births {
    pub(crate) first: u64,
    pub(crate) count: u64,
    pub(super) start: Moment,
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
    pub(crate) fn at_once(first: u64, count: u64, tick: Ticks) -> Self {
        Self { first, count, start: moment(tick), ..Self::default() }
    }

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
