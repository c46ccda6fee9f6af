//! The loaded effects' numbers and textures, on the device.

use std::sync::Arc;

use ash::vk;

use super::atlas::Atlas;
use crate::error::Result;
use crate::gpu::{Commands, Context, Frames, GrowingBuffer};
use crate::layout::{Emitter, Key, Look};
use crate::program::Program;

/// The emitters of all effects in a row, as a plan numbers them.
pub(super) struct Tables {
    pub(super) emitters: GrowingBuffer,
    pub(super) keys: GrowingBuffer,
    pub(super) looks: GrowingBuffer,
    pub(super) atlas: Atlas,
    /// Whether effects have come or gone since the last upload.
    pub(super) stale: bool,
}

impl Tables {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let table = |name| GrowingBuffer::new(context, name, vk::BufferUsageFlags::empty());
        Ok(Self {
            emitters: table("emitters")?,
            keys: table("keys")?,
            looks: table("looks")?,
            atlas: Atlas::new(context)?,
            stale: false,
        })
    }

    /// The tables are small, so any change rewrites them whole.
    pub(super) fn upload<'a>(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<()> {
        if !self.stale {
            return Ok(());
        }
        let sheets = programs
            .clone()
            .flat_map(|program| &program.emitters)
            .map(|emitter| &emitter.appearance.sheet);
        self.atlas.keep_only(sheets);
        let (mut emitters, mut keys, mut looks) =
            (Vec::<Emitter>::new(), Vec::<Key>::new(), Vec::<Look>::new());
        for program in programs {
            for emitter in &program.emitters {
                let record = emitters.push_mut(emitter.record);
                for curve in
                    [&mut record.scale_curve, &mut record.gradient, &mut record.colour_image]
                {
                    curve.first += keys.len() as u32;
                }
                let place = self
                    .atlas
                    .place_of(&emitter.appearance.sheet)
                    .expect("loading adds each texture");
                looks.push(Look {
                    sheet_origin: place.origin.as_vec2(),
                    atlas_layer: place.layer as f32,
                    ..emitter.appearance.record
                });
            }
            keys.extend(&program.keys);
        }
        self.emitters.replace(commands, frames, &emitters)?;
        self.keys.replace(commands, frames, &keys)?;
        self.looks.replace(commands, frames, &looks)?;
        self.atlas.upload(commands, frames)?;
        self.stale = false;
        Ok(())
    }
}
