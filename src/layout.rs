//! The constants, switches and structs that GLSL declares, as the build mirrors them in Rust.
//!
//! `glsl/common/` and the two `switches.glsl` hold the originals and their comments.

#![allow(dead_code, reason = "some declarations are there only for the shaders")]

use std::ops::{BitOr, BitOrAssign};

use bytemuck::{Pod, Zeroable};

include!(concat!(env!("OUT_DIR"), "/layout.rs"));

/// A set of boolean specialization constants: bit `n` is the one whose id is `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Switches(u128);

impl Switches {
    pub(crate) const COUNT: u32 = u128::BITS;

    /// These if `on`, and otherwise none.
    pub(crate) fn when(self, on: bool) -> Self {
        if on { self } else { Self::default() }
    }

    pub(crate) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub(crate) fn any_of(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(crate) fn is_on(self, id: u32) -> bool {
        self.any_of(Self(1 << id))
    }
}

impl BitOr for Switches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Switches {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Where Rust puts one field of a shared struct.
#[cfg(test)]
pub(crate) struct Field {
    pub(crate) record: &'static str,
    pub(crate) record_size: usize,
    pub(crate) name: &'static str,
    pub(crate) offset: usize,
}
