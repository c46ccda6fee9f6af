//! One set of attachments, begun as a render pass or with dynamic rendering.

use ash::vk::{
    self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, ImageAspectFlags as Aspect,
    ImageLayout as Layout,
};

use super::image::Image;
use super::{Begin, Host};

/// What colour attachments after the first are cleared to.
const MARK: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

/// Colours are cleared, and depth is loaded.
pub(super) struct Attachments {
    pub(super) colours: Vec<Image>,
    pub(super) backdrop: [f32; 4],
    pub(super) depth: Option<Image>,
    pub(super) depth_layout: Layout,
    pub(super) view_mask: u32,
}

pub(super) struct Pass {
    pub(super) attachments: Attachments,
    pub(super) described: motes::Pass,
    framebuffer: vk::Framebuffer,
}

impl Attachments {
    fn images(&self) -> impl Iterator<Item = &Image> {
        self.colours.iter().chain(&self.depth)
    }

    fn depth_with(&self, aspect: Aspect) -> Option<Image> {
        self.depth.filter(|depth| depth.shape.aspects().contains(aspect))
    }

    fn rendering_info(&self, index: usize, image: &Image) -> vk::RenderingAttachmentInfo<'static> {
        let (layout, load, store) = match (image.shape.aspects(), self.depth_layout) {
            (Aspect::COLOR, _) => (Layout::COLOR_ATTACHMENT_OPTIMAL, Load::CLEAR, Store::STORE),
            (_, layout @ Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL) => {
                (layout, Load::LOAD, Store::NONE)
            }
            (_, layout) => (layout, Load::LOAD, Store::STORE),
        };
        let color = vk::ClearColorValue { float32: if index == 0 { self.backdrop } else { MARK } };
        vk::RenderingAttachmentInfo::default()
            .image_view(image.view)
            .image_layout(layout)
            .load_op(load)
            .store_op(store)
            .clear_value(vk::ClearValue { color })
    }

    fn rendering_infos(&self) -> Vec<vk::RenderingAttachmentInfo<'static>> {
        self.images().enumerate().map(|(index, image)| self.rendering_info(index, image)).collect()
    }

    /// The subpasses before the last have no attachments, so a pipeline built for one cannot pass.
    fn render_pass(&self, host: &Host, subpass: u32) -> vk::RenderPass {
        let infos = self.rendering_infos();
        let describe =
            |(image, info): (&Image, &vk::RenderingAttachmentInfo)| vk::AttachmentDescription {
                format: image.shape.format,
                samples: image.shape.samples,
                load_op: info.load_op,
                store_op: info.store_op,
                stencil_load_op: info.load_op,
                stencil_store_op: info.store_op,
                initial_layout: info.image_layout,
                final_layout: info.image_layout,
                ..Default::default()
            };
        let descriptions: Vec<_> = self.images().zip(&infos).map(describe).collect();
        let references: Vec<_> = ((0..).zip(&infos))
            .map(|(attachment, info)| vk::AttachmentReference {
                attachment,
                layout: info.image_layout,
            })
            .collect();
        let (colours, depth) = references.split_at(self.colours.len());
        let last = vk::SubpassDescription::default().color_attachments(colours);
        let mut subpasses = vec![vk::SubpassDescription::default(); subpass as usize];
        subpasses.push(depth.first().map_or(last, |depth| last.depth_stencil_attachment(depth)));
        let masks = vec![self.view_mask; subpasses.len()];
        let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(&masks);
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&descriptions)
            .subpasses(&subpasses)
            .push_next(&mut multiview);
        // SAFETY: all that `info` points to is alive.
        let made = unsafe { host.device.create_render_pass(&info, None) };
        host.keep(made, ash::Device::destroy_render_pass)
    }
}

impl Pass {
    pub(super) fn new(host: &Host, attachments: Attachments, begin: Begin) -> Self {
        let Begin::Subpass(subpass) = begin else {
            let [depth_format, stencil_format] = [Aspect::DEPTH, Aspect::STENCIL].map(|aspect| {
                attachments
                    .depth_with(aspect)
                    .map_or(vk::Format::UNDEFINED, |image| image.shape.format)
            });
            let described = motes::Pass::Dynamic { depth_format, stencil_format };
            return Self { attachments, described, framebuffer: vk::Framebuffer::null() };
        };
        let render_pass = attachments.render_pass(host, subpass);
        let views: Vec<_> = attachments.images().map(|image| image.view).collect();
        let [width, height] = attachments.colours[0].shape.size.to_array();
        let info = vk::FramebufferCreateInfo {
            render_pass,
            width,
            height,
            layers: 1,
            ..Default::default()
        };
        // SAFETY: the views are those that the pass describes.
        let made = unsafe { host.device.create_framebuffer(&info.attachments(&views), None) };
        let framebuffer = host.keep(made, ash::Device::destroy_framebuffer);
        Self {
            attachments,
            described: motes::Pass::RenderPass { render_pass, subpass },
            framebuffer,
        }
    }

    /// Records the pass around `inside`. The attachments must be in their layouts.
    pub(super) fn record<T>(
        &self,
        host: &Host,
        commands: vk::CommandBuffer,
        inside: impl FnOnce() -> T,
    ) -> T {
        let shape = self.attachments.images().next().unwrap().shape;
        let infos = self.attachments.rendering_infos();
        if let motes::Pass::RenderPass { render_pass, subpass } = self.described {
            let clears: Vec<_> = infos.iter().map(|info| info.clear_value).collect();
            let info = vk::RenderPassBeginInfo::default()
                .render_area(shape.extent().into())
                .clear_values(&clears)
                .framebuffer(self.framebuffer)
                .render_pass(render_pass);
            let inline = vk::SubpassContents::INLINE;
            // SAFETY: the buffer is recording outside a pass, and the pass ends in its last subpass.
            return unsafe {
                host.device.cmd_begin_render_pass(commands, &info, inline);
                (0..subpass).for_each(|_| host.device.cmd_next_subpass(commands, inline));
                let result = inside();
                host.device.cmd_end_render_pass(commands);
                result
            };
        }
        let (colours, depth) = infos.split_at(self.attachments.colours.len());
        let mut info = vk::RenderingInfo::default()
            .render_area(shape.extent().into())
            .layer_count(shape.layers)
            .view_mask(self.attachments.view_mask)
            .color_attachments(colours);
        if let [depth] = depth {
            info = info.depth_attachment(depth);
        }
        if self.attachments.depth_with(Aspect::STENCIL).is_some() {
            info = info.stencil_attachment(&depth[0]);
        }
        // SAFETY: the buffer is recording outside a pass.
        unsafe {
            host.rendering.cmd_begin_rendering(commands, &info);
            let result = inside();
            host.rendering.cmd_end_rendering(commands);
            result
        }
    }
}
