//! What simulation leaves for drawing.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{Commands, Context, Frames, GrowingBuffer};
use crate::layout::{Detail, Sprite};
use crate::world::Plan;

pub(super) struct Sprites {
    pub(super) groups: GrowingBuffer,
    pub(super) sprites: GrowingBuffer,
    pub(super) details: GrowingBuffer,
}

impl Sprites {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let buffer = |name| GrowingBuffer::new(context, name, vk::BufferUsageFlags::empty());
        Ok(Self {
            groups: buffer("groups")?,
            sprites: buffer("sprites")?,
            details: buffer("sprite details")?,
        })
    }

    /// This comes before simulating: sprites that fit a binding have indices that fit 32 bits.
    pub(super) fn make_room(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        plan: &Plan,
    ) -> Result<()> {
        self.sprites.reserve::<Sprite>(frames, plan.sprite_count)?;
        self.details.reserve::<Detail>(frames, plan.detail_count)?;
        self.groups.replace(commands, frames, &plan.groups)
    }
}
