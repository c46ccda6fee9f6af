//! The host's own pipeline for particles, which adds their colours.

use ash::vk::{self, Format};
use motes::ParticleBuffers;
use motes::glam::Mat4;

use super::Host;

pub(crate) struct Painter {
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

/// Position, colour, rotation, scale and size, at the guide's offsets.
const ATTRIBUTES: [(Format, u32); 5] = [
    (Format::R32G32B32_SFLOAT, 0),
    (Format::R32G32B32A32_SFLOAT, 16),
    (Format::R32_SFLOAT, 44),
    (Format::R32G32B32_SFLOAT, 48),
    (Format::R32G32_SFLOAT, 64),
];
const VERTEX: &[u8] = include_bytes!("../../../glsl/spirv/host/particle.vert.spv");
const FRAGMENT: &[u8] = include_bytes!("../../../glsl/spirv/host/flat.frag.spv");

impl Painter {
    /// For dynamic rendering with no depth.
    pub(super) fn new(host: &Host, colours: &[Format]) -> Self {
        use vk::{ColorComponentFlags as Channel, ShaderStageFlags as Stage};
        let stages =
            [(Stage::VERTEX, VERTEX), (Stage::FRAGMENT, FRAGMENT)].map(|(stage, spirv)| {
                let code: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
                let info = vk::ShaderModuleCreateInfo::default().code(&code);
                // SAFETY: the build compiled it.
                let made = unsafe { host.device.create_shader_module(&info, None) };
                let module = host.keep(made, ash::Device::destroy_shader_module);
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(stage)
                    .module(module)
                    .name(c"main")
            });
        let push = [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(64)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
        // SAFETY: all that `info` points to is alive.
        let made = unsafe { host.device.create_pipeline_layout(&info, None) };
        let layout = host.keep(made, ash::Device::destroy_pipeline_layout);

        let bindings = [vk::VertexInputBindingDescription::default()
            .stride(ParticleBuffers::STRIDE)
            .input_rate(vk::VertexInputRate::INSTANCE)];
        let attributes =
            Vec::from_iter((0..).zip(ATTRIBUTES).map(|(location, (format, offset))| {
                vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
            }));
        let adding = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(Channel::R | Channel::G | Channel::B)];
        let mut formats =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(colours);
        let info = vk::GraphicsPipelineCreateInfo {
            p_vertex_input_state: &vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(&bindings)
                .vertex_attribute_descriptions(&attributes),
            p_input_assembly_state: &vk::PipelineInputAssemblyStateCreateInfo::default()
                .topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            p_viewport_state: &vk::PipelineViewportStateCreateInfo::default()
                .viewport_count(1)
                .scissor_count(1),
            p_dynamic_state: &vk::PipelineDynamicStateCreateInfo::default()
                .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]),
            p_rasterization_state: &vk::PipelineRasterizationStateCreateInfo::default()
                .line_width(1.0),
            p_multisample_state: &vk::PipelineMultisampleStateCreateInfo::default()
                .rasterization_samples(vk::SampleCountFlags::TYPE_1),
            p_color_blend_state: &vk::PipelineColorBlendStateCreateInfo::default()
                .attachments(&adding),
            layout,
            ..Default::default()
        };
        let info = info.stages(&stages).push_next(&mut formats);
        // SAFETY: the states are borrowed in a `let`, so they last as long as `info`.
        let made =
            unsafe { host.device.create_graphics_pipelines(Default::default(), &[info], None) };
        Self { layout, pipeline: host.keep(Ok(made.unwrap()[0]), ash::Device::destroy_pipeline) }
    }

    pub(super) fn record(
        &self,
        host: &Host,
        commands: vk::CommandBuffer,
        buffers: &ParticleBuffers,
        to_clip: Mat4,
    ) {
        let (device, stage) = (&host.device, vk::ShaderStageFlags::VERTEX);
        // SAFETY: callers record in the pass that it was built for.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_push_constants(
                commands,
                self.layout,
                stage,
                0,
                bytemuck::bytes_of(&to_clip),
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[buffers.particles], &[0]);
            device.cmd_draw_indirect(commands, buffers.draw, 0, 1, 0);
        }
    }
}
