//! A colour attachment with four samples, which `Canvas` does not offer.

use std::rc::Rc;

use motes::ash::{self, vk};
use motes::glam::UVec2;
use motes::standalone::Gpu;
use motes::{Camera, Occlusion, Pass, TargetDesc, TargetId, View};

use crate::Result;

const FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

/// Its pass clears it, so the clear is timed. It is never resolved, which is the host's work.
pub(crate) struct Multisampled {
    gpu: Rc<Gpu>,
    extent: vk::Extent2D,
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
    render_pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
}

impl Multisampled {
    pub(crate) fn new(gpu: &Rc<Gpu>, size: UVec2) -> Result<Self> {
        let (device, extent) = (gpu.device(), vk::Extent2D { width: size.x, height: size.y });
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(SAMPLES)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT);
        // SAFETY: Vulkan requires this format and count of every device.
        let image = unsafe { device.create_image(&info, None) }?;
        let memory = back(gpu, image)?;

        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(FORMAT)
            .subresource_range(whole);
        // SAFETY: the image has its memory.
        let view = unsafe { device.create_image_view(&info, None) }?;

        let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let attachments = [vk::AttachmentDescription::default()
            .format(FORMAT)
            .samples(SAMPLES)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .final_layout(layout)];
        let colour = [vk::AttachmentReference { attachment: 0, layout }];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colour)];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        // SAFETY: the description is complete.
        let render_pass = unsafe { device.create_render_pass(&info, None) }?;

        let info = vk::FramebufferCreateInfo::default()
            .render_pass(render_pass)
            .attachments(std::slice::from_ref(&view))
            .width(size.x)
            .height(size.y)
            .layers(1);
        // SAFETY: the view is what the pass describes.
        let framebuffer = unsafe { device.create_framebuffer(&info, None) }?;
        Ok(Self { gpu: gpu.clone(), extent, image, memory, view, render_pass, framebuffer })
    }

    pub(crate) fn target(&self) -> TargetDesc {
        let pass = Pass::RenderPass { render_pass: self.render_pass, subpass: 0 };
        TargetDesc {
            samples: SAMPLES,
            reversed_depth: true,
            occlusion: Occlusion::Nothing,
            ..TargetDesc::new(pass, FORMAT)
        }
    }

    pub(crate) fn view<'a>(&self, target: TargetId, camera: &'a Camera) -> View<'a> {
        View::new(target, std::slice::from_ref(camera), self.viewport())
    }

    fn viewport(&self) -> vk::Viewport {
        let vk::Extent2D { width, height } = self.extent;
        vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)
    }

    /// Records its render pass around `draw`.
    ///
    /// # Safety
    ///
    /// `commands` is recording outside a pass, and finishes before the next call or the drop.
    pub(crate) unsafe fn pass<T>(
        &self,
        commands: vk::CommandBuffer,
        draw: impl FnOnce() -> T,
    ) -> T {
        let (device, black) = (self.gpu.device(), [vk::ClearValue::default()]);
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.render_pass)
            .framebuffer(self.framebuffer)
            .render_area(self.extent.into())
            .clear_values(&black);
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(commands, 0, &[self.viewport()]);
            device.cmd_set_scissor(commands, 0, &[self.extent.into()]);
        }
        let drawn = draw();
        // SAFETY: it ends the pass begun above.
        unsafe { device.cmd_end_render_pass(commands) };
        drawn
    }
}

impl Drop for Multisampled {
    fn drop(&mut self) {
        let device = self.gpu.device();
        // SAFETY: whoever recorded a pass promised that it has finished.
        unsafe {
            device.destroy_framebuffer(self.framebuffer, None);
            device.destroy_render_pass(self.render_pass, None);
            device.destroy_image_view(self.view, None);
            device.destroy_image(self.image, None);
            device.free_memory(self.memory, None);
        }
    }
}

/// Gives a new image memory on the device.
fn back(gpu: &Gpu, image: vk::Image) -> Result<vk::DeviceMemory> {
    let (device, desc) = (gpu.device(), gpu.desc());
    let loader = ash::StaticFn { get_instance_proc_addr: desc.get_instance_proc_addr };
    // SAFETY: the handles are `gpu`'s, and so are live.
    let (offered, needs) = unsafe {
        let instance = ash::Instance::load(&loader, desc.instance);
        let offered = instance.get_physical_device_memory_properties(desc.physical_device);
        (offered, device.get_image_memory_requirements(image))
    };
    let suits = |&index: &u32| {
        let flags = offered.memory_types[index as usize].property_flags;
        needs.memory_type_bits & (1 << index) != 0
            && flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
    };
    let index = (0..offered.memory_type_count).find(suits).ok_or("no memory suits the image")?;
    let info =
        vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
    // SAFETY: the type is one of the device's.
    let memory = unsafe { device.allocate_memory(&info, None) }?;
    // SAFETY: the memory is what the image asked for.
    unsafe { device.bind_image_memory(image, memory, 0) }?;
    Ok(memory)
}
