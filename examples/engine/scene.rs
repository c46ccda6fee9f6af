//! The engine's renderer: an opaque pass, and a transparent one that reads its depth and resolves.
//! Nothing here knows of particles.

use ash::vk::{
    self, AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store,
    ImageLayout as Layout, ImageUsageFlags as Usage, PipelineStageFlags as Stage,
};
use glam::camera::rh::{proj::vulkan, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};

use crate::Result;
use crate::device::Device;

pub(crate) const COLOUR: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub(crate) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
pub(crate) const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
/// The depth's layout in the transparent pass.
pub(crate) const DEPTH_READ: Layout = Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL;
const SIZE: vk::Extent2D = vk::Extent2D { width: 640, height: 360 };
pub(crate) const VIEWPORT: vk::Viewport = vk::Viewport {
    x: 0.0,
    y: 0.0,
    width: SIZE.width as f32,
    height: SIZE.height as f32,
    min_depth: 0.0,
    max_depth: 1.0,
};
const SKY: [f32; 4] = [0.01, 0.015, 0.035, 1.0];

/// Each is a centre, a half size and a colour.
const BOXES: [[Vec3; 3]; 4] = [
    [vec3(0.0, -0.1, 0.0), vec3(5.0, 0.1, 4.0), vec3(0.07, 0.06, 0.05)],
    [vec3(-0.6, 0.8, 3.4), vec3(0.2, 0.8, 0.2), vec3(0.4, 0.12, 0.08)],
    [vec3(1.4, 0.4, 0.0), vec3(0.4, 0.4, 0.4), vec3(0.1, 0.3, 0.12)],
    [vec3(-2.0, 1.2, -1.5), vec3(0.3, 1.2, 0.3), vec3(0.3, 0.3, 0.3)],
];

/// The view and the projection, whose depth is reversed and has no far plane.
pub(crate) fn camera() -> (Mat4, Mat4) {
    let view = look_at_mat4(vec3(1.2, 2.0, 7.5), vec3(0.0, 0.7, 0.0), Vec3::Y);
    (view, vulkan::perspective_infinite_reverse(0.6, VIEWPORT.width / VIEWPORT.height, 0.1))
}

#[derive(Clone, Copy)]
pub(crate) struct Image {
    image: vk::Image,
    pub(crate) view: vk::ImageView,
    range: vk::ImageSubresourceRange,
}

pub(crate) struct Scene<'a> {
    device: &'a Device,
    colour: Image,
    pub(crate) depth: Image,
    resolved: Image,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(device: &'a Device) -> Result<Self> {
        let (layout, pipeline) = create_pipeline(device)?;
        let (drawn, one) = (Usage::COLOR_ATTACHMENT, vk::SampleCountFlags::TYPE_1);
        Ok(Self {
            device,
            colour: create_image(device, COLOUR, SAMPLES, drawn)?,
            depth: create_image(
                device,
                DEPTH,
                SAMPLES,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
            )?,
            resolved: create_image(device, COLOUR, one, drawn | Usage::TRANSFER_SRC)?,
            layout,
            pipeline,
        })
    }

    pub(crate) fn opaque_pass(&self, commands: vk::CommandBuffer) {
        // Write after read and write: the last frame used the same images.
        self.transition(commands, self.colour, Layout::UNDEFINED, BLENDING);
        self.transition(commands, self.depth, Layout::UNDEFINED, TESTING);
        let sky = vk::ClearValue { color: vk::ClearColorValue { float32: SKY } };
        let colour = attachment(self.colour, BLENDING, Load::CLEAR, Store::STORE).clear_value(sky);
        // Cleared to 0, which is infinitely far.
        let depth = attachment(self.depth, TESTING, Load::CLEAR, Store::STORE);
        let (device, (view, projection)) = (self.device, camera());
        // SAFETY: the pipeline was built for this pass, and its layout has room for the constants.
        self.pass(commands, colour, depth, || unsafe {
            device.cmd_set_viewport(commands, 0, &[VIEWPORT]);
            device.cmd_set_scissor(commands, 0, &[SIZE.into()]);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            for shape in BOXES {
                let to_clip = (projection * view).to_cols_array_2d();
                let push = [&to_clip[..], &shape.map(|it| it.extend(0.0).to_array())].concat();
                let (stage, bytes) = (vk::ShaderStageFlags::VERTEX, bytemuck::cast_slice(&push));
                device.cmd_push_constants(commands, self.layout, stage, 0, bytes);
                device.cmd_draw(commands, 36, 1, 0, 0);
            }
        });
    }

    /// In it the depth is both tested against and sampled, so it is read-only and is not stored.
    pub(crate) fn transparent_pass<T>(
        &self,
        commands: vk::CommandBuffer,
        draw: impl FnOnce() -> T,
    ) -> T {
        // Read after write: this pass blends over the opaque one's colour, and reads its depth.
        self.transition(commands, self.colour, BLENDING, BLENDING);
        self.transition(commands, self.depth, TESTING, DEPTH_READ);
        // Write after write: the last frame resolved to the same image.
        self.transition(commands, self.resolved, Layout::UNDEFINED, BLENDING);
        let colour = attachment(self.colour, BLENDING, Load::LOAD, Store::DONT_CARE)
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(self.resolved.view)
            .resolve_image_layout(BLENDING);
        self.pass(
            commands,
            colour,
            attachment(self.depth, DEPTH_READ, Load::LOAD, Store::NONE),
            draw,
        )
    }

    /// The last frame. The device must be idle.
    pub(crate) fn picture(&self) -> Result<image::RgbaImage> {
        let (device, bytes) = (self.device, 4 * SIZE.width as usize * SIZE.height as usize);
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes as u64).usage(usage);
        let mappable =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let layer =
            vk::ImageSubresourceLayers::default().aspect_mask(self.resolved.range.aspect_mask);
        let region = vk::BufferImageCopy::default()
            .image_subresource(layer.layer_count(1))
            .image_extent(SIZE.into());
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ)];
        // SAFETY: the buffer holds the image, and is read once the device is idle again.
        let pixels = unsafe {
            let buffer =
                device.keep(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory =
                device.allocate(device.get_buffer_memory_requirements(buffer), mappable)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let commands = device.begin_frame(0)?;
            // Read after write: the copy reads what was resolved, and the host reads the copy.
            self.transition(commands, self.resolved, BLENDING, COPYING);
            device.cmd_copy_image_to_buffer(
                commands,
                self.resolved.image,
                COPYING,
                buffer,
                &[region],
            );
            let (before, after, flags) = (Stage::TRANSFER, Stage::HOST, Default::default());
            device.cmd_pipeline_barrier(commands, before, after, flags, &visible, &[], &[]);
            device.submit_frame(0)?;
            device.wait_until_idle()?;
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            std::slice::from_raw_parts(start.cast::<u8>(), bytes).to_vec()
        };
        Ok(image::RgbaImage::from_raw(SIZE.width, SIZE.height, pixels).ok_or("too few pixels")?)
    }

    fn pass<T>(
        &self,
        commands: vk::CommandBuffer,
        colour: vk::RenderingAttachmentInfo,
        depth: vk::RenderingAttachmentInfo,
        draw: impl FnOnce() -> T,
    ) -> T {
        let info = vk::RenderingInfo::default()
            .render_area(SIZE.into())
            .layer_count(1)
            .color_attachments(std::slice::from_ref(&colour))
            .depth_attachment(&depth);
        // SAFETY: the buffer is recording outside a pass, and the images are in these layouts.
        unsafe { self.device.cmd_begin_rendering(commands, &info) };
        let drawn = draw();
        // SAFETY: it ends the pass begun above.
        unsafe { self.device.cmd_end_rendering(commands) };
        drawn
    }

    /// Puts all that the engine does with the image next after all that it has done.
    fn transition(&self, commands: vk::CommandBuffer, image: Image, from: Layout, to: Layout) {
        let (stages, access) = match image.range.aspect_mask {
            vk::ImageAspectFlags::DEPTH => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::FRAGMENT_SHADER,
                Access::DEPTH_STENCIL_ATTACHMENT_READ
                    | Access::DEPTH_STENCIL_ATTACHMENT_WRITE
                    | Access::SHADER_READ,
            ),
            _ => (
                Stage::COLOR_ATTACHMENT_OUTPUT | Stage::TRANSFER,
                Access::COLOR_ATTACHMENT_READ
                    | Access::COLOR_ATTACHMENT_WRITE
                    | Access::TRANSFER_READ,
            ),
        };
        let barrier = [vk::ImageMemoryBarrier::default()
            .image(image.image)
            .subresource_range(image.range)
            .old_layout(from)
            .new_layout(to)
            .src_access_mask(access)
            .dst_access_mask(access)];
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording outside a pass.
        unsafe {
            self.device.cmd_pipeline_barrier(commands, stages, stages, flags, &[], &[], &barrier)
        }
    }
}

const BLENDING: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
const TESTING: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
const COPYING: Layout = Layout::TRANSFER_SRC_OPTIMAL;

fn attachment(
    image: Image,
    layout: Layout,
    load: Load,
    store: Store,
) -> vk::RenderingAttachmentInfo<'static> {
    let info = vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(layout);
    info.load_op(load).store_op(store)
}

fn create_image(
    device: &Device,
    format: vk::Format,
    samples: vk::SampleCountFlags,
    usage: Usage,
) -> Result<Image> {
    let info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .extent(SIZE.into())
        .mip_levels(1)
        .array_layers(1)
        .samples(samples)
        .usage(usage);
    let aspect =
        if format == DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let range =
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
    // SAFETY: the descriptions are whole, and the memory meets the image's requirements.
    unsafe {
        let image = device.keep(device.create_image(&info, None)?, ash::Device::destroy_image);
        let needs = device.get_image_memory_requirements(image);
        let memory = device.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        device.bind_image_memory(image, memory, 0)?;
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        let view = device.create_image_view(&info, None)?;
        Ok(Image { image, view: device.keep(view, ash::Device::destroy_image_view), range })
    }
}

fn create_pipeline(device: &Device) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
    let stage = |stage, spirv: &[u8]| -> Result<_> {
        let code: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the build compiled it from `glsl/host`.
        let module = unsafe { device.create_shader_module(&info, None) }?;
        let module = device.keep(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    };
    let stages = [
        stage(vk::ShaderStageFlags::VERTEX, include_bytes!("../../glsl/spirv/host/box.vert.spv"))?,
        stage(
            vk::ShaderStageFlags::FRAGMENT,
            include_bytes!("../../glsl/spirv/host/flat.frag.spv"),
        )?,
    ];
    let push =
        [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(112)];
    let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
    // SAFETY: all that `info` points to is alive.
    let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
    let layout = device.keep(layout, ash::Device::destroy_pipeline_layout);

    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER);
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[COLOUR])
        .depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: as above.
    let made =
        unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    let pipeline = made.map_err(|(_, result)| result)?[0];
    Ok((layout, device.keep(pipeline, ash::Device::destroy_pipeline)))
}
