//! A target of any kind, with a scene of four walls in its depth.

use std::rc::Rc;

use ash::vk::{self, ImageLayout as Layout};
use motes::effect::ColourSpace;
use motes::glam::{UVec2, Vec2, Vec3};
use motes::standalone::Picture;
use motes::{
    Camera, DepthSampling, PreparedView, Result, SceneDepth, TargetDesc, TargetId, View, ViewAxes,
};

use super::image::{Image, Shape};
use super::pass::{Attachments, Pass};
use super::{Frame, Host};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Begin {
    Subpass(u32),
    Dynamic,
}

/// Where soft particles find the scene's depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Soft {
    Off,
    /// In an image of its own, at this scale.
    Copy(Vec2),
    /// In the pass's own depth attachment, which is read-only.
    Attachment,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StageDesc {
    pub(crate) size: UVec2,
    pub(crate) begin: Begin,
    pub(crate) colours: &'static [vk::Format],
    pub(crate) encoding: Option<ColourSpace>,
    pub(crate) depth: Option<vk::Format>,
    pub(crate) reversed_depth: bool,
    pub(crate) soft: Soft,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) view_mask: u32,
    /// Whether the viewport's height is negative.
    pub(crate) flipped: bool,
}

/// The stage that others are variations of.
pub(crate) const SCREEN: StageDesc = StageDesc {
    size: UVec2::splat(64),
    begin: Begin::Subpass(0),
    colours: &[vk::Format::R16G16B16A16_SFLOAT],
    encoding: None,
    depth: Some(vk::Format::D32_SFLOAT),
    reversed_depth: false,
    soft: Soft::Copy(Vec2::ONE),
    samples: vk::SampleCountFlags::TYPE_1,
    view_mask: 0,
    flipped: false,
};

/// The depth value that fills each quarter of a layer, in reading order.
#[derive(Clone, Copy)]
pub(crate) struct Walls([f32; 4]);

impl Walls {
    /// How far each is behind the world's origin.
    const GAPS: [f32; 4] = [0.5, 1.5, -1.0, 6.0];

    pub(crate) fn seen_by(camera: &Camera) -> Self {
        let ahead = if camera.axes == ViewAxes::RightHanded { -1.0 } else { 1.0 };
        let origin = camera.view.w_axis.z as f32;
        Self(
            Self::GAPS
                .map(|gap| camera.projection.project_point3(Vec3::Z * (origin + ahead * gap)).z),
        )
    }
}

pub(crate) struct Stage {
    pub(crate) target: TargetId,
    desc: StageDesc,
    pass: Pass,
    /// Passes that draw the walls, and the layout that each leaves its image in.
    depth_passes: Vec<(Pass, Layout)>,
    scene_depth: Option<SceneDepth>,
    host: Rc<Host>,
}

const WRITING: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

impl Stage {
    pub(super) fn new(
        host: &Rc<Host>,
        desc: StageDesc,
        add: impl FnOnce(TargetDesc) -> TargetId,
    ) -> Self {
        let StageDesc { size, samples, view_mask, .. } = desc;
        let layers = (u32::BITS - view_mask.leading_zeros()).max(1);
        let image = |format, size| Image::new(host, Shape { format, size, layers, samples });
        let depth = desc.depth.map(|format| image(format, size));
        let read_only = desc.soft == Soft::Attachment;
        let depth_layout =
            if read_only { Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL } else { WRITING };
        let mut depths = Vec::from_iter(depth.map(|depth| (depth, depth_layout)));
        let mut scale = Vec2::ONE;
        if let Soft::Copy(copy_scale) = desc.soft {
            scale = copy_scale;
            let copy = image(vk::Format::D32_SFLOAT, (size.as_vec2() * scale).as_uvec2());
            depths.push((copy, Layout::SHADER_READ_ONLY_OPTIMAL));
        }
        let scene_depth = (depths.last().filter(|_| desc.soft != Soft::Off))
            .map(|&(image, layout)| SceneDepth { view: image.sampled_view, layout, scale });
        let depth_pass = |(image, layout)| {
            let only = Attachments {
                colours: vec![],
                depth: Some(image),
                depth_layout: WRITING,
                view_mask: 0,
            };
            (Pass::new(host, only, Begin::Dynamic), layout)
        };
        let colours = desc.colours.iter().map(|&format| image(format, size)).collect();
        let pass =
            Pass::new(host, Attachments { colours, depth, depth_layout, view_mask }, desc.begin);
        let target = add(TargetDesc {
            pass: pass.described,
            colour_formats: desc.colours.to_vec(),
            encoding: desc.encoding,
            samples,
            view_mask,
            reversed_depth: desc.reversed_depth,
            scene_depth: match (desc.soft, samples) {
                (Soft::Off, _) => DepthSampling::None,
                (_, vk::SampleCountFlags::TYPE_1) => DepthSampling::Single,
                _ => DepthSampling::Multisampled,
            },
            ..TargetDesc::new(pass.described, desc.colours[0])
        });
        let depth_passes = depths.into_iter().map(depth_pass).collect();
        Self { target, desc, pass, depth_passes, scene_depth, host: host.clone() }
    }

    pub(crate) fn view<'a>(&self, cameras: &'a [Camera]) -> View<'a> {
        View { depth: self.scene_depth, ..View::new(self.target, cameras, self.viewport()) }
    }

    /// One that covers the stage.
    pub(crate) fn viewport(&self) -> vk::Viewport {
        let Vec2 { x: width, y: height } = self.desc.size.as_vec2();
        let (y, height) = if self.desc.flipped { (height, -height) } else { (0.0, height) };
        vk::Viewport { x: 0.0, y, width, height, min_depth: 0.0, max_depth: 1.0 }
    }

    /// Records the walls of each layer, and then one pass with each view in its viewport.
    pub(crate) fn draw(
        &self,
        frame: &Frame,
        walls: &[Walls],
        views: &[(PreparedView, vk::Viewport)],
    ) -> Result<()> {
        let (host, commands) = (&*self.host, frame.graphics);
        for (pass, layout) in &self.depth_passes {
            let image = pass.attachments.depth.unwrap();
            image.transition(host, commands, Layout::UNDEFINED, WRITING);
            pass.record(host, commands, || self.build_walls(commands, image.shape.size, walls));
            image.transition(host, commands, WRITING, *layout);
        }
        let colours = &self.pass.attachments.colours;
        for image in colours {
            image.transition(host, commands, Layout::UNDEFINED, Layout::COLOR_ATTACHMENT_OPTIMAL);
        }
        self.pass.record(host, commands, || {
            // SAFETY: this is the pass that the target describes, and the engine submits it.
            views.iter().try_for_each(|(view, viewport)| unsafe {
                host.device.cmd_set_viewport(commands, 0, &[*viewport]);
                host.device.cmd_set_scissor(commands, 0, &[colours[0].shape.extent().into()]);
                frame.motes.draw(commands, view)
            })
        })
    }

    fn build_walls(&self, commands: vk::CommandBuffer, size: UVec2, walls: &[Walls]) {
        let extent = vk::Extent2D { width: size.x / 2, height: size.y / 2 };
        for (base_array_layer, Walls(depths)) in (0..).zip(walls) {
            for (quarter, &depth) in (0..).zip(depths) {
                let [x, y] =
                    (UVec2::new(quarter % 2, quarter / 2) * size / 2).as_ivec2().to_array();
                let rect = vk::Rect2D { offset: vk::Offset2D { x, y }, extent };
                let place = vk::ClearRect { rect, base_array_layer, layer_count: 1 };
                let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
                let wall = vk::ClearAttachment::default()
                    .aspect_mask(vk::ImageAspectFlags::DEPTH)
                    .clear_value(vk::ClearValue { depth_stencil });
                // SAFETY: the pass has a depth attachment with this layer.
                unsafe { self.host.device.cmd_clear_attachments(commands, &[wall], &[place]) };
            }
        }
    }

    /// Waits for what has been submitted, and returns one layer of one colour attachment.
    pub(crate) fn read(&self, attachment: usize, layer: u32) -> Picture {
        self.pass.attachments.colours[attachment].read(&self.host, layer)
    }
}
