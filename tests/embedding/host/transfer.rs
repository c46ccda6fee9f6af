//! The host's own textures, and reading buffers back.

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stages};
use motes::HostTexture;
use motes::glam::UVec2;

use super::Host;
use super::device::MAPPABLE;
use super::image::kept_memory;

pub(crate) struct Texture {
    image: vk::Image,
    pub(crate) described: HostTexture,
}

const COLOUR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;

fn whole() -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(COLOUR).level_count(1).layer_count(1)
}

impl Host {
    /// Both queue families can read it.
    pub(crate) fn texture(&self, format: vk::Format, size: UVec2, bytes: &[u8]) -> Texture {
        let extent = vk::Extent2D { width: size.x, height: size.y };
        let families = [self.graphics.family, self.compute.family];
        let mut info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        if families[0] != families[1] {
            info = info.sharing_mode(vk::SharingMode::CONCURRENT).queue_family_indices(&families);
        }
        let image = self.bound_image(&info);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(whole());
        // SAFETY: the image is bound.
        let made = unsafe { self.device.create_image_view(&info, None) };
        let view = self.keep(made, ash::Device::destroy_image_view);
        let texture = Texture { image, described: HostTexture::new(view, format, extent) };
        texture.fill(self, bytes);
        texture
    }

    pub(super) fn bound_image(&self, info: &vk::ImageCreateInfo) -> vk::Image {
        // SAFETY: the description is whole, and the memory meets the image's requirements.
        unsafe {
            let image = self.keep(self.device.create_image(info, None), ash::Device::destroy_image);
            let needs = self.device.get_image_memory_requirements(image);
            let memory = kept_memory(self, needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
            self.device.bind_image_memory(image, memory, 0).unwrap();
            image
        }
    }

    /// A buffer to copy to or from, and its mapping.
    fn mapped_buffer(&self, bytes: usize) -> (vk::Buffer, *mut u8) {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes as u64).usage(usage);
        let device = &self.device;
        // SAFETY: the memory meets the buffer's requirements.
        unsafe {
            let buffer = self.keep(device.create_buffer(&info, None), ash::Device::destroy_buffer);
            let memory = kept_memory(self, device.get_buffer_memory_requirements(buffer), MAPPABLE);
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            (
                buffer,
                device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast(),
            )
        }
    }

    /// Waits for what `copy` records to fill a buffer of so many bytes, and returns them.
    pub(super) fn read_back(
        &self,
        bytes: usize,
        copy: impl FnOnce(vk::CommandBuffer, vk::Buffer),
    ) -> Vec<u8> {
        let (buffer, start) = self.mapped_buffer(bytes);
        // Read after write: the host reads the copy.
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ)];
        let (before, after, flags) = (Stages::TRANSFER, Stages::HOST, Default::default());
        self.run(|commands| {
            copy(commands, buffer);
            // SAFETY: the buffer is recording outside a pass.
            unsafe {
                self.device.cmd_pipeline_barrier(commands, before, after, flags, &visible, &[], &[])
            }
        });
        // SAFETY: the mapping is this long, and `run` has waited.
        unsafe { std::slice::from_raw_parts(start, bytes) }.to_vec()
    }

    pub(crate) fn read_words(&self, from: vk::Buffer, count: usize) -> Vec<u32> {
        let region = [vk::BufferCopy::default().size(4 * count as u64)];
        // SAFETY: the validation layer checks that the source is this long.
        let copy =
            |commands, to| unsafe { self.device.cmd_copy_buffer(commands, from, to, &region) };
        bytemuck::pod_collect_to_vec(&self.read_back(4 * count, copy))
    }
}

impl Texture {
    /// Replaces its texels while the device is idle, and leaves it ready for compute shaders.
    pub(crate) fn fill(&self, host: &Host, bytes: &[u8]) {
        let (buffer, start) = host.mapped_buffer(bytes.len());
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(COLOUR).layer_count(1);
        let region = [vk::BufferImageCopy::default()
            .image_subresource(layer)
            .image_extent(self.described.extent.into())];
        let unused = (Stages::COMPUTE_SHADER, Access::empty(), Layout::UNDEFINED);
        let copying = (Stages::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
        let reading = (Stages::COMPUTE_SHADER, Access::SHADER_READ, self.described.layout);
        let transition = |commands, (before, src_access_mask, old_layout), after| {
            let (after, dst_access_mask, new_layout) = after;
            let barrier = [vk::ImageMemoryBarrier {
                src_access_mask,
                dst_access_mask,
                old_layout,
                new_layout,
                src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
                dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
                image: self.image,
                subresource_range: whole(),
                ..Default::default()
            }];
            let flags = Default::default();
            // SAFETY: the buffer is recording outside a pass.
            unsafe {
                host.device.cmd_pipeline_barrier(commands, before, after, flags, &[], &[], &barrier)
            }
        };
        host.wait();
        // SAFETY: the mapping is as long as `bytes`, and the image is in the layout named.
        host.run(|commands| unsafe {
            start.copy_from(bytes.as_ptr(), bytes.len());
            transition(commands, unused, copying);
            host.device.cmd_copy_buffer_to_image(commands, buffer, self.image, copying.2, &region);
            transition(commands, copying, reading);
        });
    }
}
