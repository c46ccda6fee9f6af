//! Images, with their memory.

use std::sync::Arc;

use ash::vk;

use super::context::Memory;
use super::{AllocationRequest, Context, CreateInfo, MemoryUse, Owned};
use crate::error::{Result, failed};

pub(crate) struct Image {
    // Declared first, so that it is destroyed before its memory is freed.
    image: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    /// Optimally tiled, on the device.
    pub(crate) fn new(
        context: &Arc<Context>,
        name: &str,
        info: vk::ImageCreateInfo,
    ) -> Result<Self> {
        let info =
            info.sharing_mode(context.sharing_mode()).queue_family_indices(&context.queue_families);
        let image = info.create(context, name)?;
        // SAFETY: the image is of this device.
        let requirements = unsafe { context.device.get_image_memory_requirements(image.handle()) };
        let memory = Memory::new(
            context,
            &AllocationRequest { name, requirements, usage: MemoryUse::Device, linear: false },
        )?;
        let at = memory.allocation;
        // SAFETY: the image is unbound, and the allocator has met its requirements.
        unsafe { context.device.bind_image_memory(image.handle(), at.memory, at.offset) }
            .map_err(failed("vkBindImageMemory"))?;
        Ok(Self { image, _memory: memory })
    }

    pub(crate) fn handle(&self) -> vk::Image {
        self.image.handle()
    }

    /// Every mipmap and layer.
    pub(crate) fn whole(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS)
    }
}
