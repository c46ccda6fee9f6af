//! What particles keep between frames. Each word of a record has a column, so a packet loads whole.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::rows::{
    BIRTH_WORDS, Births, DYE_WORDS, Dyes, ID, POSITION, ROWS_PER_LINE, STATE_WORDS, States, TICK,
};
use crate::error::{Error, Result};
use crate::layout::NONE;
use crate::world::{BIRTHS, STATES, Slots};

/// The most that one list may take, as on the largest GPU. A request for more would likelier end
/// the process than fail.
const LARGEST_LIST: u64 = 1 << 32;

/// Each column starts this many lines later than the one before. Large allocations begin alike
/// within a page, so a row's words would otherwise all compete for one set of the cache.
const STAGGER: usize = 7;

/// A task's own part of the storage, and the births that it leaves for the next generation.
pub(crate) struct Kept<'a> {
    pub(crate) births: Births<'a>,
    pub(crate) states: States<'a>,
    pub(crate) dyes: Dyes<'a>,
    pub(crate) children: Vec<Child>,
}

/// Where and when a carrier has borne a particle.
pub(crate) struct Child {
    pub(crate) slot: u32,
    pub(crate) id: u32,
    pub(crate) tick: u64,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
}

/// A line of the cache.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; ROWS_PER_LINE]);

#[derive(Debug)]
pub(super) struct Columns<const N: usize>([Vec<Line>; N]);

impl<const N: usize> Columns<N> {
    fn grow_to(&mut self, what: &'static str, count: u64) -> Result<()> {
        let needed = count * (N * size_of::<u32>()) as u64;
        for (number, column) in self.0.iter_mut().enumerate() {
            let lines = (count as usize).div_ceil(ROWS_PER_LINE) + number * STAGGER;
            let more = lines.saturating_sub(column.len());
            if needed > LARGEST_LIST || column.try_reserve(more).is_err() {
                return Err(Error::TooLargeForCpu { what, needed });
            }
            column.resize(column.len() + more, Line::zeroed());
        }
        Ok(())
    }

    pub(super) fn whole(&mut self) -> [&mut [u32]; N] {
        let mut start = (0..).step_by(STAGGER);
        self.0
            .each_mut()
            .map(|column| bytemuck::cast_slice_mut(&mut column[start.next().unwrap_or_default()..]))
    }
}

#[derive(Debug)]
pub(super) struct Storage {
    pub(super) births: Columns<BIRTH_WORDS>,
    pub(super) states: Columns<STATE_WORDS>,
    /// Each is in the row of its particle's state.
    pub(super) dyes: Columns<DYE_WORDS>,
}

impl Storage {
    pub(super) fn new() -> Self {
        Self {
            births: Columns(Default::default()),
            states: Columns(Default::default()),
            dyes: Columns(Default::default()),
        }
    }

    pub(super) fn make_room(&mut self, slots: &Slots, has_dyes: bool) -> Result<()> {
        self.births.grow_to(BIRTHS, slots.birth_count())?;
        self.states.grow_to(STATES, slots.state_count())?;
        self.dyes.grow_to(STATES, if has_dyes { slots.state_count() } else { 0 })?;
        for wipe in &slots.wipes {
            self.births.whole()[TICK + 1][wipe.start as usize..wipe.end as usize].fill(NONE);
        }
        Ok(())
    }

    pub(super) fn add_child(&mut self, child: &Child) {
        let mut columns = self.births.whole();
        let mut set = |first: usize, words: &[u32]| {
            for (column, &word) in columns[first..].iter_mut().zip(words) {
                column[child.slot as usize] = word;
            }
        };
        set(POSITION, bytemuck::cast_slice(&[child.position, child.velocity]));
        set(ID, &[child.id, child.tick as u32, (child.tick >> 32) as u32]);
    }
}
