//! Tracks that the device schedules by itself.
//!
//! The births of an endless rate are one endless run. Its job, group and pose can stay on the
//! device, where `glsl/residents.comp` slides the run's window on each frame. The host then only
//! calls it by number, and sends what has changed. Anything else that happens to the instance
//! evicts it, and its particles go back to its store.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::Owner;
use super::slots::Lease;
use crate::layout::Group;
use crate::program::schedule::Births;

/// An instance all of whose tracks are resident.
#[derive(Debug)]
pub(super) struct Residence {
    pub(super) address: Address,
    /// The point in the world that its positions are measured from.
    pub(super) anchor: DVec3,
    /// Which of its records the device has yet to be sent.
    pub(super) news: News,
    /// What its groups on the device have.
    pub(super) view_scale: Vec3,
}

/// All that is needed to call an instance's tracks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    /// The number of its first track's record. The others follow.
    pub(super) first: u32,
    /// Whether it stores its births, as a moving instance must.
    pub(super) has_rings: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct News {
    pub(super) arrival: bool,
    pub(super) pose: bool,
    pub(super) group: bool,
}

/// One resident track.
#[derive(Debug)]
pub(super) struct Resident {
    /// From the first that its store does not have.
    pub(super) births: Births,
    pub(super) lease: Lease,
}

/// Hands out the numbers of records, and keeps what a census needs to know of each.
#[derive(Debug, Default)]
pub(crate) struct Register {
    pub(super) entries: Vec<(Group, Owner)>,
    /// First numbers, by how many follow in a row.
    vacant: BTreeMap<usize, Vec<u32>>,
}

impl Register {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn take(&mut self, count: usize) -> u32 {
        self.vacant.get_mut(&count).and_then(Vec::pop).unwrap_or_else(|| {
            self.entries.resize(self.entries.len() + count, Default::default());
            (self.entries.len() - count) as u32
        })
    }

    pub(super) fn give_back(&mut self, first: u32, count: usize) {
        self.vacant.entry(count).or_default().push(first);
    }
}
