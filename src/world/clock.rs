//! The world's time, in whole ticks.

use crate::layout::TICKS_PER_SECOND;
use crate::program::Ticks;

/// An instance's clock stops here, after about thirty years, so that no count of births overflows.
pub(super) const LAST_SECOND: f64 = 1e9;
pub(super) const LAST_TICK: Ticks = LAST_SECOND as Ticks * TICKS_PER_SECOND as Ticks;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub(super) now: Ticks,
    /// When the last frame was planned.
    pub(super) planned: Ticks,
    /// How many steps there have been. One of no length still ends a move.
    pub(super) steps: u64,
    spare: f64,
}

impl Clock {
    pub(super) fn advance(&mut self, seconds: f64) {
        self.steps += 1;
        self.now = self
            .now
            .saturating_add(whole_ticks(seconds * f64::from(TICKS_PER_SECOND), &mut self.spare));
    }
}

/// Rounds, and keeps what is left over in `spare` for the next time.
pub(super) fn whole_ticks(ticks: f64, spare: &mut f64) -> Ticks {
    let exact = ticks.min(LAST_TICK as f64) + *spare;
    let whole = (exact + 0.5) as Ticks;
    *spare = exact - whole as f64;
    whole
}
