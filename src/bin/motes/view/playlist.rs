//! What the arrow keys go through.

use std::rc::Rc;

use motes::demos::Demo;
use motes::{Playable, SimulatorChoice};

pub(crate) type MakeDemo = Box<dyn Fn() -> Box<dyn Demo>>;

pub(super) struct Entry {
    pub(super) playable: Playable,
    /// The demo that plays the effect, unless it plays alone.
    pub(super) demo: Option<MakeDemo>,
}

/// Some entries, at least one, and which of them is chosen.
#[derive(Clone)]
pub(super) struct Playlist {
    pub(super) entries: Rc<[Entry]>,
    pub(super) index: usize,
    pub(super) choice: SimulatorChoice,
}

impl Playlist {
    pub(super) fn chosen(&self) -> &Entry {
        &self.entries[self.index]
    }

    pub(super) fn skip(&mut self, by: isize) {
        self.index = (self.index as isize + by).rem_euclid(self.entries.len() as isize) as usize;
    }
}
