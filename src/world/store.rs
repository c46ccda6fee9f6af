//! What is remembered of a source's living particles.
//!
//! A run needs no memory for its particles, so the births of an emitter at rest stay a run. A
//! moving emitter makes a small run each frame, and those are written once into a ring instead.

use std::collections::VecDeque;
use std::ops::Range;

use glam::DVec3;
use range_alloc::RangeAllocator;

use super::run::Run;
use crate::program::Ticks;

/// A run of this many is cheaper to describe each frame than to store.
const LARGE_RUN: u64 = 256;
/// A first ring is no larger than this, however many particles the schedule allows.
const LARGEST_FIRST_RING: f64 = 1024.0;

/// Hands out places in the buffer that holds every ring.
#[derive(Debug)]
pub(crate) struct RingSlots(RangeAllocator<u32>);

impl Default for RingSlots {
    fn default() -> Self {
        Self(RangeAllocator::new(0..1024))
    }
}

impl RingSlots {
    pub(crate) fn capacity(&self) -> u32 {
        self.0.initial_range().end
    }

    /// `None` only when 32 bits cannot number the slots.
    fn allocate(&mut self, count: u32) -> Option<Range<u32>> {
        self.0.allocate_range(count).ok().or_else(|| {
            self.0.grow_to(self.capacity().checked_add(count.max(self.capacity() / 2))?);
            self.0.allocate_range(count).ok()
        })
    }
}

/// Births that were stored together, and are forgotten together.
#[derive(Debug)]
struct Batch {
    count: u32,
    last_birth: Ticks,
}

#[derive(Debug)]
pub(super) struct Ring {
    pub(super) slots: Range<u32>,
    /// The point in the world that stored positions are measured from.
    pub(super) anchor: DVec3,
    /// Where the oldest birth is, from the start of `slots`.
    pub(super) oldest: u32,
    pub(super) count: u32,
    batches: VecDeque<Batch>,
}

impl Ring {
    pub(super) fn capacity(&self) -> u32 {
        self.slots.end - self.slots.start
    }

    /// Where the next birth goes, from the start of `slots`.
    pub(super) fn next(&self) -> u32 {
        (self.oldest + self.count) % self.capacity()
    }

    fn forget_before(&mut self, tick: Ticks) {
        while let Some(batch) = self.batches.pop_front_if(|batch| batch.last_birth < tick) {
            self.oldest = (self.oldest + batch.count) % self.capacity();
            self.count -= batch.count;
        }
    }
}

#[derive(Debug)]
enum Segment {
    Run(Run),
    Ring(Ring),
}

/// Some particles that a frame must evaluate.
pub(super) enum Work<'a> {
    Run(&'a Run),
    /// The ring's contents.
    Ring(&'a Ring),
    /// A run whose births go on the end of the ring.
    Store(&'a Run, &'a Ring),
}

/// What a store needs to know of its emitter.
pub(super) struct Needs {
    pub(super) most_alive: f64,
    /// How far from its anchor a particle may be born before floats place it too coarsely.
    pub(super) reach: f64,
}

/// Oldest first. A ring that is full or left behind is never copied: a new one follows it, and it
/// goes when its particles have died.
#[derive(Debug, Default)]
pub(super) struct Store {
    segments: VecDeque<Segment>,
    /// Runs that no frame has seen yet.
    fresh: VecDeque<Run>,
}

impl Store {
    pub(super) fn push(&mut self, run: Run) {
        let last = match (self.fresh.back_mut(), self.segments.back_mut()) {
            (Some(last), _) | (None, Some(Segment::Run(last))) => Some(last),
            _ => None,
        };
        if !last.is_some_and(|last| last.absorb(&run)) {
            self.fresh.push_back(run);
        }
    }

    /// Keeps memory bounded while the host advances without simulating.
    pub(super) fn forget_fresh_before(&mut self, tick: Ticks) {
        while self.fresh.pop_front_if(|run| run.births.last_tick() < tick).is_some() {}
    }

    /// Forgets every particle. The next frame gives the rings back.
    pub(super) fn clear(&mut self) {
        self.fresh.clear();
        self.segments.retain_mut(|segment| match segment {
            Segment::Run(_) => false,
            Segment::Ring(ring) => {
                ring.forget_before(Ticks::MAX);
                true
            }
        });
    }

    /// Leaves their slots to the caller.
    pub(super) fn forget_rings(&mut self) {
        self.segments.retain(|segment| matches!(segment, Segment::Run(_)));
    }

    pub(super) fn has_births_from(&self, tick: Ticks) -> bool {
        let newest = self.fresh.back().map(|run| run.births.last_tick()).or_else(|| {
            match self.segments.back()? {
                Segment::Run(run) => Some(run.births.last_tick()),
                Segment::Ring(ring) => Some(ring.batches.back()?.last_birth),
            }
        });
        newest.is_some_and(|newest| newest >= tick)
    }

    pub(super) fn forget_before(&mut self, tick: Ticks, slots: &mut RingSlots) {
        self.forget_fresh_before(tick);
        if let Some(run) = self.fresh.front_mut() {
            run.births.split_before(tick);
        }
        while let Some(segment) = self.segments.front_mut() {
            match segment {
                Segment::Run(run) => {
                    run.births.split_before(tick);
                    if run.births.count > 0 {
                        return;
                    }
                }
                Segment::Ring(ring) => {
                    ring.forget_before(tick);
                    if ring.count > 0 {
                        return;
                    }
                    slots.0.free_range(ring.slots.clone());
                }
            }
            self.segments.pop_front();
        }
    }

    /// Tells `visit` of every particle that may be alive, oldest first, and settles the fresh runs.
    pub(super) fn plan(
        &mut self,
        needs: impl Fn() -> Needs,
        slots: &mut RingSlots,
        mut visit: impl FnMut(Work),
    ) {
        for segment in &self.segments {
            visit(match segment {
                Segment::Run(run) => Work::Run(run),
                Segment::Ring(ring) => Work::Ring(ring),
            });
        }
        while let Some(run) = self.fresh.pop_front() {
            if let Some(ring) = self.ring_for(&run, &needs(), slots) {
                visit(Work::Store(&run, ring));
                let count = run.births.count as u32;
                ring.batches.push_back(Batch { count, last_birth: run.births.last_tick() });
                ring.count += count;
            } else {
                visit(Work::Run(&run));
                self.segments.push_back(Segment::Run(run));
            }
        }
    }

    /// The ring that `run` should go into, if any.
    fn ring_for(&mut self, run: &Run, needs: &Needs, slots: &mut RingSlots) -> Option<&mut Ring> {
        if run.births.count >= LARGE_RUN {
            return None;
        }
        let (count, anchor) = (run.births.count as u32, run.motion.to.position);
        let reach = needs.reach * f64::from(run.motion.to.mean_scale());
        let new_capacity = match self.segments.back()? {
            Segment::Ring(ring)
                if ring.count + count <= ring.capacity()
                    && ring.anchor.distance(anchor) <= reach =>
            {
                None
            }
            Segment::Ring(ring) => Some(2 * (ring.count + count)),
            // Whole batches are forgotten, so a ring holds a little more than is alive.
            Segment::Run(_) => Some(needs.most_alive.min(LARGEST_FIRST_RING) as u32 + 4 * count),
        };
        if let Some(capacity) = new_capacity {
            let slots = slots.allocate(capacity)?;
            self.segments.push_back(Segment::Ring(Ring {
                slots,
                anchor,
                oldest: 0,
                count: 0,
                batches: VecDeque::new(),
            }));
        }
        match self.segments.back_mut() {
            Some(Segment::Ring(ring)) => Some(ring),
            _ => None,
        }
    }
}
