//! What the host declares wrongly, or not at all, is refused by name.

use ash::vk::{self, Format, SampleCountFlags};
use motes::effect::ColourSpace;
use motes::glam::camera::rh::proj::vulkan;
use motes::glam::{DMat4, Mat4, Vec2};
use motes::{
    Camera, DeviceDesc, Enabled, Pass, Requirements, SceneDepth, TargetDesc, View, ViewAxes,
};

use crate::assert_refused;
use crate::host::{Engine, Host, SCREEN, Soft, StageDesc};
use crate::scene::{FADED, FAR, FIELD_OF_VIEW, NEAR, TESTED, assert_card, camera, card, play};

fn dynamic(depth_format: Format, stencil_format: Format) -> TargetDesc {
    TargetDesc::new(Pass::Dynamic { depth_format, stencil_format }, Format::R8G8B8A8_SRGB)
}

fn plain() -> TargetDesc {
    dynamic(Format::UNDEFINED, Format::UNDEFINED)
}

fn with_colours(formats: &[Format]) -> TargetDesc {
    TargetDesc { colour_formats: formats.to_vec(), ..plain() }
}

#[test]
fn a_wrong_device_is_refused() {
    let host = Host::new();
    let old = DeviceDesc { api_version: vk::API_VERSION_1_1, ..host.desc() };
    assert_refused(Engine::on(&host, old), "Vulkan 1.2");
    let null = DeviceDesc { device: vk::Device::null(), ..host.desc() };
    assert_refused(Engine::on(&host, null), "must not be null");
}

#[test]
fn requirements_can_be_checked_before_there_is_a_device() {
    let lacking = |api_version, max_per_stage_descriptor_storage_buffers| {
        let limits = vk::PhysicalDeviceLimits {
            max_per_stage_descriptor_storage_buffers,
            ..Default::default()
        };
        Requirements::lacking(&vk::PhysicalDeviceProperties {
            api_version,
            limits,
            ..Default::default()
        })
    };
    assert_eq!(lacking(vk::API_VERSION_1_2, 8), None);
    assert_eq!(lacking(vk::API_VERSION_1_1, 8).unwrap(), "Vulkan 1.2");
    assert!(lacking(vk::API_VERSION_1_3, 4).unwrap().contains("8 storage buffers"));
}

#[test]
fn a_feature_that_is_not_declared_is_not_used() {
    let host = Host::new();
    let mut engine =
        Engine::on(&host, DeviceDesc { enabled: Enabled::default(), ..host.desc() }).unwrap();
    assert_refused(engine.add_target(plain()), "`Enabled::dynamic_rendering`");
    play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(StageDesc { soft: Soft::Off, ..SCREEN });
    assert_card(&engine.picture(&stage, &[camera()]), TESTED, "nothing enabled");

    let enabled = Enabled { dynamic_rendering: true, ..Enabled::default() };
    let mut engine = Engine::on(&host, DeviceDesc { enabled, ..host.desc() }).unwrap();
    let two = with_colours(&[Format::R8G8B8A8_UNORM; 2]);
    assert_refused(engine.add_target(two), "`Enabled::independent_blend`");
    assert_refused(
        engine.add_target(TargetDesc { view_mask: 3, ..plain() }),
        "`Enabled::multiview`",
    );
}

#[test]
fn a_wrong_target_is_refused() {
    let host = Host::new();
    let mut engine = Engine::new(&host);
    play(&mut engine.motes, &card(), 0.0);
    let no_pass = Pass::RenderPass { render_pass: vk::RenderPass::null(), subpass: 0 };
    let stencils = [Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT];
    let stencil = stencils.into_iter().find(|&format| host.can_test_depth_in(format)).unwrap();
    let sampled = |samples| TargetDesc { samples, ..plain() };
    for (desc, words) in [
        (TargetDesc { pass: no_pass, ..plain() }, "render pass must not be null"),
        (with_colours(&[]), "first colour attachment"),
        (with_colours(&[Format::UNDEFINED]), "first colour attachment"),
        (with_colours(&[Format::R8G8B8A8_UINT]), "can blend"),
        (with_colours(&[Format::D16_UNORM]), "can blend"),
        (with_colours(&[Format::R8G8B8A8_UNORM, Format::D16_UNORM]), "can draw to"),
        (with_colours(&[Format::R8G8B8A8_UNORM; 99]), "more `colour_formats`"),
        (TargetDesc { encoding: Some(ColourSpace::Gamma), ..plain() }, "`encoding`"),
        (sampled(SampleCountFlags::empty()), "exactly one count"),
        (sampled(SampleCountFlags::TYPE_1 | SampleCountFlags::TYPE_4), "exactly one count"),
        (sampled(SampleCountFlags::TYPE_64), "a count that the device has"),
        (TargetDesc { view_mask: 1 << 6, ..plain() }, "first six layers"),
        (dynamic(Format::R32_SFLOAT, Format::UNDEFINED), "`depth_format` must"),
        (dynamic(Format::S8_UINT, Format::UNDEFINED), "`depth_format` must"),
        (dynamic(Format::D16_UNORM, Format::D16_UNORM), "`stencil_format` must be `UNDEFINED`"),
        (dynamic(Format::D16_UNORM, stencil), "must be the same"),
    ] {
        assert_refused(engine.add_target(desc), words);
    }
}

#[test]
fn a_wrong_view_is_refused_and_the_frame_goes_on() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    let hard = engine.add_target(plain()).unwrap();
    let (one, two) = ([camera()], [camera(); 2]);
    let view = stage.view(&one);
    let depth = view.depth.unwrap();
    let with_depth = |depth| View { depth: Some(depth), ..view };
    let written = vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    let reversed = vulkan::perspective(FIELD_OF_VIEW, 1.0, FAR, NEAR);
    engine.frame(|frame| {
        frame.simulate().unwrap();
        for (view, words) in [
            (stage.view(&[]), "one camera"),
            (stage.view(&two), "one camera"),
            (View { depth: None, ..view }, "`scene_depth`"),
            (View { target: hard, ..view }, "`scene_depth`"),
            (with_depth(SceneDepth { view: vk::ImageView::null(), ..depth }), "an image view"),
            (with_depth(SceneDepth { scale: Vec2::ZERO, ..depth }), "a scale above 0"),
            (with_depth(SceneDepth { layout: written, ..depth }), "`layout`"),
        ] {
            assert_refused(frame.prepare(&view), words);
        }
        for (camera, words) in [
            (Camera { projection: reversed, ..camera() }, "`TargetDesc::reversed_depth`"),
            (Camera { axes: ViewAxes::LeftHanded, ..camera() }, "`Camera::axes`"),
            (Camera { view: camera().view.transpose(), ..camera() }, "column-major"),
            (Camera { view: DMat4::NAN, ..camera() }, "finite and invertible"),
            (Camera { projection: Mat4::ZERO, ..camera() }, "finite and invertible"),
        ] {
            assert_refused(frame.prepare(&stage.view(&[camera])), words);
        }
        frame.show(&stage, &one).unwrap();
    });
    assert_card(&stage.read(0, 0), FADED, "after refusals");
}
