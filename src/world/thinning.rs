//! Lets distant instances, and all of them when there are too many, keep only some of their births.

use crate::error::{Result, require};

/// Distance alone never keeps fewer than one birth in this many.
const MOST_BY_DISTANCE: u32 = 64;

/// When instances keep only every second, third or n-th birth. Living particles are never touched,
/// so nothing pops, and those that are kept are the same as without thinning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinning {
    /// An instance this far from the nearest [observer](crate::Motes::observe) keeps half its
    /// births, and half of those each time that its area on the screen halves again.
    pub distance: Option<f64>,
    /// The most particles that the schedules of all instances may add up to. A rate over distance
    /// is thinned with the rest, but has no schedule to count.
    pub budget: Option<u64>,
}

impl Thinning {
    pub(super) fn check(&self) -> Result<()> {
        let usable = self.distance.is_none_or(|distance| distance > 0.0) && self.budget != Some(0);
        require(usable, "a thinning distance and a budget must be above 0")
    }

    /// Powers of two, so that a camera's small moves seldom change it.
    pub(super) fn stride_at(&self, distance_squared: impl FnOnce() -> f64) -> u32 {
        let Some(distance) = self.distance else { return 1 };
        let areas = (distance_squared() / (distance * distance)) as u32;
        areas.checked_ilog2().map_or(1, |halvings| (2 << halvings.min(16)).min(MOST_BY_DISTANCE))
    }
}

/// Shares a budget among instances in turn. What one cannot use goes to the next.
#[derive(Debug, Default)]
pub(super) struct Rationing {
    /// The share of its demand that each may have; `None` when all may have all.
    share: Option<f64>,
    unused: f64,
}

impl Rationing {
    pub(super) fn new(budget: f64, demand: f64) -> Self {
        Self { share: (demand > budget).then(|| budget.max(0.0) / demand), unused: 0.0 }
    }

    pub(super) fn stride_for(&mut self, demand: f64) -> u32 {
        let Some(share) = self.share else { return 1 };
        self.unused += demand * share;
        let stride = if demand > 0.0 {
            (demand / self.unused - 1e-9).ceil().max(1.0)
        } else {
            share.recip().ceil()
        };
        self.unused -= demand / stride;
        stride as u32
    }
}
