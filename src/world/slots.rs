//! Places in a simulator's storage.

use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::layout::EVENTS_PER_FRAME;
use crate::program::Family;

/// What messages call a simulator's two lists.
pub(crate) const BIRTHS: &str = "stored births";
pub(crate) const STATES: &str = "states of stepped particles";

/// Hands out ranges of one buffer, which grows to hold them.
#[derive(Debug)]
struct Pool {
    free: RangeAllocator<u32>,
    /// Whether a request was too large to number with 32 bits.
    overflowed: bool,
}

impl Default for Pool {
    fn default() -> Self {
        Self { free: RangeAllocator::new(0..64), overflowed: false }
    }
}

impl Pool {
    fn allocate(&mut self, count: u64) -> Range<u32> {
        if count == 0 {
            return 0..0;
        }
        let found = u32::try_from(count).ok().and_then(|count| {
            self.free.allocate_range(count).ok().or_else(|| {
                self.free.grow_to(self.free.initial_range().end.checked_add(count)?);
                self.free.allocate_range(count).ok()
            })
        });
        self.overflowed |= found.is_none();
        found.unwrap_or_default()
    }

    fn release(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.free.free_range(range);
        }
    }

    /// After an overflow it is more than any simulator can hold.
    fn size(&self) -> u64 {
        if self.overflowed { u64::from(u32::MAX) } else { self.free.initial_range().end.into() }
    }
}

/// What one simulator must hold: births, and the states of stepped particles.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    births: Pool,
    states: Pool,
    event_list: Option<u32>,
    /// Births that must be set to all ones before the frame, since nobody has been born there.
    pub(crate) wipes: Vec<Range<u32>>,
}

/// Room for some particles of a root emitter and for their families. Each member's part is a ring.
#[derive(Debug, Default)]
pub(super) struct Lease {
    pub(super) capacity: u32,
    /// Where in the rings the oldest particle is.
    pub(super) oldest: u32,
    /// Those of the carried emitters, and then the root's own if it keeps any.
    pub(super) births: Range<u32>,
    pub(super) states: Range<u32>,
    pub(super) keeps_births: bool,
}

impl Lease {
    /// Where the particle `count` after the oldest is.
    pub(super) fn slot(&self, count: u64) -> u32 {
        (u64::from(self.oldest) + count).checked_rem(self.capacity.into()).unwrap_or(0) as u32
    }
}

impl Slots {
    pub(crate) fn birth_count(&self) -> u64 {
        self.births.size()
    }

    pub(crate) fn state_count(&self) -> u64 {
        self.states.size()
    }

    /// Where among the births the list is. It keeps its place once it has one.
    pub(super) fn empty_event_list(&mut self) -> u32 {
        let length = 1 + u64::from(EVENTS_PER_FRAME);
        let first = *self.event_list.get_or_insert_with(|| self.births.allocate(length).start);
        self.wipes.push(first..first + 1);
        first
    }

    pub(super) fn lease(&mut self, capacity: u64, family: &Family, keeps_births: bool) -> Lease {
        let carried = capacity * u64::from(family.births);
        let births = self.births.allocate(carried + capacity * u64::from(keeps_births));
        if carried > 0 && !births.is_empty() {
            self.wipes.push(births.start..births.start + carried as u32);
        }
        let states = self.states.allocate(capacity * u64::from(family.states));
        Lease { capacity: capacity as u32, oldest: 0, births, states, keeps_births }
    }

    pub(super) fn release(&mut self, lease: Lease) {
        self.births.release(lease.births);
        self.states.release(lease.states);
    }
}
