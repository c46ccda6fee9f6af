//! A rate that follows a curve.
//!
//! Its births are evenly spaced on a clock that runs fast where the curve is high, and that agrees
//! with the time switched on at the end of every period. Within a piece the clock runs steadily, so
//! a piece's births are one run.

use glam::DVec2;

use super::births::{Moment, moment};
use super::timeline::Period;
use super::{Births, Ticks};
use crate::effect::Curve;
use crate::effect::limits::RATE_CURVE_PARTS;
use crate::program::curve::{integrals, spanning};

/// Where two pieces meet.
#[derive(Clone, Copy, Debug)]
struct Knot {
    /// A share of the duration.
    at: f64,
    /// The curve's integral up to there, for draws of 0 and of 1.
    area: DVec2,
}

#[derive(Clone, Debug)]
pub(crate) struct RateCurve {
    /// From 0 to 1.
    knots: Vec<Knot>,
    pub(super) peak: f64,
}

impl RateCurve {
    pub(super) fn of(curve: &Curve<f32>) -> Self {
        let ends = curve.ends().map(spanning);
        let slopes_at = |&at: &f32| {
            let mut pairs = ends.iter().flat_map(|keys| keys.array_windows());
            pairs.any(|[from, to]| from.value != to.value && (from.at..to.at).contains(&at))
        };
        let parts = (1..RATE_CURVE_PARTS).map(|part| part as f32 / RATE_CURVE_PARTS as f32);
        let keys = ends.iter().flatten().map(|key| key.at);
        let mut places: Vec<_> = parts.filter(slopes_at).chain(keys).map(f64::from).collect();
        places.sort_by(f64::total_cmp);
        places.dedup();
        let knot = |at| Knot { at, area: ends.each_ref().map(|keys| integrals(keys, at).x).into() };
        Self { knots: places.into_iter().map(knot).collect(), peak: curve.peak().into() }
    }

    /// `draw` is from 0 to 1.
    pub(super) fn drawn(&self, draw: f64) -> Pacing<'_> {
        Pacing { knots: &self.knots, weights: DVec2::new(1.0 - draw, draw) }
    }
}

/// The curve of one instance.
#[derive(Clone, Copy)]
pub(super) struct Pacing<'a> {
    knots: &'a [Knot],
    weights: DVec2,
}

/// A time on the instance's clock, and what the rate's clock reads then.
#[derive(Clone, Copy)]
struct Mark {
    tick: Ticks,
    reading: Ticks,
}

/// The ticks after one mark, up to and with the next.
pub(super) struct Piece {
    from: Mark,
    to: Mark,
}

impl Pacing<'_> {
    pub(super) fn mean(&self) -> f64 {
        self.knots[self.knots.len() - 1].area.dot(self.weights)
    }

    /// The first piece of `period` that ends at or after `tick`.
    pub(super) fn piece_reaching(&self, period: &Period, tick: Ticks) -> Piece {
        self.first_piece(period, |end| end.tick >= tick)
    }

    /// The first by whose end the rate's clock has come to `reading`.
    pub(super) fn piece_completing(&self, period: &Period, reading: Ticks) -> Piece {
        self.first_piece(period, |end| end.reading >= reading)
    }

    fn first_piece(&self, period: &Period, suits: impl Fn(Mark) -> bool) -> Piece {
        let mean = self.mean().max(f64::MIN_POSITIVE);
        let part = |share: f64| (share * period.length as f64).round() as Ticks;
        let mark = |knot: &Knot| Mark {
            tick: period.start + part(knot.at),
            reading: period.on_before + part(knot.area.dot(self.weights) / mean),
        };
        let inner = &self.knots[1..self.knots.len() - 1];
        let index = inner.partition_point(|knot| !suits(mark(knot)));
        Piece { from: mark(&self.knots[index]), to: mark(&self.knots[index + 1]) }
    }
}

impl Piece {
    /// In ticks of the instance's clock, and of the rate's.
    fn lengths(&self) -> (Moment, Moment) {
        ((self.to.tick - self.from.tick).into(), (self.to.reading - self.from.reading).into())
    }

    /// Its share of `offered`, moved from the rate's clock to the instance's. It is always worked
    /// out from the piece's first birth, so that a seek rounds as playing does.
    pub(super) fn births(&self, mut offered: Births) -> Births {
        offered.split_before(self.from.reading + 1);
        let own = offered.split_before(self.to.reading + 1);
        if own.count == 0 {
            return own;
        }
        let (ticks, readings) = self.lengths();
        let stretched = |span: Moment| span * ticks / readings;
        let first_tick = self.to.tick.min(self.from.tick + 1);
        Births {
            start: moment(first_tick) + stretched(own.start - moment(self.from.reading + 1)),
            interval: stretched(own.interval.into()).try_into().unwrap_or(u64::MAX),
            ..own
        }
    }

    /// What the rate's clock reads at `tick`. It rounds up, so that later births come after `tick`.
    pub(super) fn reading_at(&self, tick: Ticks) -> Ticks {
        let (ticks, readings) = self.lengths();
        let gone = Moment::from((tick - self.from.tick).max(0)) * readings;
        self.from.reading + gone.cast_unsigned().div_ceil(ticks.max(1).cast_unsigned()) as Ticks
    }
}
