//! Buffers, with their memory.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use super::context::Memory;
use super::{
    AllocationRequest, Commands, Context, CreateInfo, Frames, MemoryUse, Owned, PAGE_BYTES,
    Resource,
};
use crate::error::{Error, Result, failed};

pub(crate) struct Buffer {
    // Declared first, so that it is destroyed before its memory is freed.
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    size: u64,
}

impl Buffer {
    pub(crate) fn new(
        context: &Arc<Context>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        memory_use: MemoryUse,
    ) -> Result<Self> {
        let buffer = vk::BufferCreateInfo::default()
            .size(size)
            .usage(usage)
            .sharing_mode(context.sharing_mode())
            .queue_family_indices(&context.queue_families)
            .create(context, name)?;
        // SAFETY: the buffer is of this device.
        let requirements =
            unsafe { context.device.get_buffer_memory_requirements(buffer.handle()) };
        let memory = Memory::new(
            context,
            &AllocationRequest { name, requirements, usage: memory_use, linear: true },
        )?;
        let at = memory.allocation;
        // SAFETY: the buffer is unbound, and the allocator has met its requirements.
        unsafe { context.device.bind_buffer_memory(buffer.handle(), at.memory, at.offset) }
            .map_err(failed("vkBindBufferMemory"))?;
        Ok(Self { buffer, memory, size })
    }

    pub(crate) fn handle(&self) -> vk::Buffer {
        self.buffer.handle()
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn resource(&self) -> Resource {
        Resource::Buffer(vk::DescriptorBufferInfo {
            buffer: self.handle(),
            offset: 0,
            range: vk::WHOLE_SIZE,
        })
    }

    /// Its bytes, or none if it is not mapped.
    ///
    /// # Safety
    ///
    /// No pending command touches the bytes that the caller does.
    pub(crate) unsafe fn mapped(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped.map_or(&mut [], |start| {
            // SAFETY: the mapping covers the buffer and lives as long, and `&mut self` excludes
            // other host access.
            unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.size as usize) }
        })
    }
}

/// A device buffer that is replaced by a larger one when it must hold more.
pub(crate) struct GrowingBuffer {
    name: &'static str,
    usage: vk::BufferUsageFlags,
    buffer: Buffer,
}

impl GrowingBuffer {
    const FIRST_BYTES: u64 = PAGE_BYTES as u64;

    /// For a [`Binding::Page`](super::Binding::Page).
    pub(crate) fn page(&self) -> Resource {
        let whole = vk::DescriptorBufferInfo::default().buffer(self.handle());
        Resource::Buffer(whole.range(PAGE_BYTES.into()))
    }

    /// A storage buffer that can be copied to and from, and has `other_usage` too.
    pub(crate) fn new(
        context: &Arc<Context>,
        name: &'static str,
        other_usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = other_usage | Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        Ok(Self {
            name,
            usage,
            buffer: Buffer::new(context, name, Self::FIRST_BYTES, usage, MemoryUse::Device)?,
        })
    }

    /// Makes room for `count` of `T`. If that takes a new buffer, the result describes the old one,
    /// which lasts for this frame so that its contents can be copied.
    pub(crate) fn reserve<T>(
        &mut self,
        frames: &mut Frames,
        count: u64,
    ) -> Result<Option<Outgrown>> {
        let needed = count.saturating_mul(size_of::<T>() as u64);
        if needed <= self.buffer.size {
            return Ok(None);
        }
        // One that leaps was asked for its final size. Only one that creeps needs room to go on.
        let leaps = needed > (2 * self.buffer.size).max(1 << 22);
        let size = if leaps { needed } else { with_headroom(needed) }.min(binding_limit(
            frames.context(),
            self.name,
            needed,
        )?);
        let new = Buffer::new(frames.context(), self.name, size, self.usage, MemoryUse::Device)?;
        let old = std::mem::replace(&mut self.buffer, new);
        let outgrown = Outgrown { handle: old.handle(), size: old.size };
        frames.retire(old);
        Ok(Some(outgrown))
    }

    /// As `reserve`, recording a copy of the contents if they have to move. True if they do.
    pub(crate) fn extend<T>(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        count: u64,
    ) -> Result<bool> {
        let old = self.reserve::<T>(frames, count)?;
        Ok(old
            .map(|old| commands.copy(old.handle, self, vk::BufferCopy::default().size(old.size)))
            .is_some())
    }

    /// Records an upload that makes `values` its contents.
    pub(crate) fn replace<T: Pod>(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        values: &[T],
    ) -> Result<()> {
        self.reserve::<T>(frames, values.len() as u64)?;
        frames.upload(commands, values, self, 0)
    }
}

impl std::ops::Deref for GrowingBuffer {
    type Target = Buffer;

    fn deref(&self) -> &Buffer {
        &self.buffer
    }
}

pub(crate) struct Outgrown {
    handle: vk::Buffer,
    size: u64,
}

/// Small buffers double, and large ones leave little unused.
pub(super) fn with_headroom(bytes: u64) -> u64 {
    (bytes + bytes.min(1 << 18).max(bytes / 8)).next_multiple_of(256)
}

/// The most that one binding holds, provided that is `needed` or more.
pub(crate) fn binding_limit(context: &Context, what: &'static str, needed: u64) -> Result<u64> {
    let limit = context.largest_buffer;
    if needed > limit { Err(Error::TooLarge { what, needed, limit }) } else { Ok(limit) }
}
