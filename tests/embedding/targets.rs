//! One scene in every kind of pass.

use ash::vk::{Format, SampleCountFlags};
use motes::effect::ColourSpace;
use motes::glam::{UVec2, Vec2, Vec4};

use crate::host::{Begin, Engine, Host, SCREEN, Soft, StageDesc};
use crate::scene::{
    FADED, TESTED, assert_card, assert_same, camera, card, effect, orbit, play, spray,
};

const BEGINS: [Begin; 2] = [Begin::Subpass(0), Begin::Dynamic];

/// Draws the card on each stage, begun in each way.
fn assert_shown(stages: impl IntoIterator<Item = StageDesc>, expected: [f32; 4]) {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    for desc in stages.into_iter().flat_map(|desc| BEGINS.map(|begin| StageDesc { begin, ..desc }))
    {
        let stage = engine.add_stage(desc);
        assert_card(&engine.picture(&stage, &[camera()]), expected, desc);
    }
}

#[test]
fn a_later_subpass_and_dynamic_rendering_give_the_same_picture() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let [first, later, dynamic] =
        [Begin::Subpass(0), Begin::Subpass(2), Begin::Dynamic].map(|begin| {
            let stage = engine.add_stage(StageDesc { begin, ..SCREEN });
            engine.picture(&stage, &[camera()])
        });
    assert_card(&first, FADED, "first subpass");
    assert_same(&later, &first, "later subpass");
    assert_same(&dynamic, &first, "dynamic rendering");
}

#[test]
fn the_pass_s_own_read_only_depth_hides_and_fades_in_each_format() {
    let host = Host::new();
    let formats = [
        Format::D16_UNORM,
        Format::D32_SFLOAT,
        Format::D24_UNORM_S8_UINT,
        Format::D32_SFLOAT_S8_UINT,
    ];
    let formats =
        Vec::from_iter(formats.into_iter().filter(|&format| host.can_test_depth_in(format)));
    assert!(formats.len() >= 3, "Vulkan promises one of the two with a stencil");
    let stage = |format| StageDesc { depth: Some(format), soft: Soft::Attachment, ..SCREEN };
    assert_shown(formats.into_iter().map(stage), FADED);
}

#[test]
fn without_a_depth_texture_particles_are_hidden_but_do_not_fade() {
    assert_shown([StageDesc { soft: Soft::Off, ..SCREEN }], TESTED);
}

#[test]
fn without_any_depth_nothing_is_hidden() {
    assert_shown([StageDesc { depth: None, soft: Soft::Off, ..SCREEN }], [1.0; 4]);
}

#[test]
fn a_depth_texture_fades_without_a_depth_attachment_and_at_any_scale() {
    let scales = [Vec2::ONE, Vec2::splat(0.5), Vec2::new(2.0, 0.25)];
    assert_shown(
        scales.map(|scale| StageDesc { depth: None, soft: Soft::Copy(scale), ..SCREEN }),
        FADED,
    );
}

#[test]
fn multisampled_depth_gives_the_same_interior_fade() {
    let stage = StageDesc { samples: SampleCountFlags::TYPE_4, ..SCREEN };
    assert_shown([stage, StageDesc { soft: Soft::Attachment, ..stage }], FADED);
}

#[test]
fn other_colour_attachments_are_left_untouched() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let colours =
        &[Format::R16G16B16A16_SFLOAT, Format::R8G8B8A8_UNORM, Format::R16G16B16A16_SFLOAT];
    for begin in BEGINS {
        let stage = engine.add_stage(StageDesc { begin, colours, ..SCREEN });
        assert_card(&engine.picture(&stage, &[camera()]), FADED, begin);
        for other in [stage.read(1, 0), stage.read(2, 0)] {
            assert!(other.pixels.iter().all(|&pixel| pixel == Vec4::new(0.0, 1.0, 0.0, 1.0)));
        }
    }
}

#[test]
fn each_format_stores_the_encoding_that_it_is_given() {
    let mut engine = Engine::new(&Host::new());
    let grey = "[[emitter]]\nbursts = [{ count = 1 }]\nsize = 2\ncolour = [0.2, 0.2, 0.2]\nlook.texture = 'square'";
    play(&mut engine.motes, &effect(grey), 0.0);
    let (linear, encoded) = (0.2, 0.4845);
    for (colours, encoding, expected) in [
        (&[Format::R8G8B8A8_UNORM], None, encoded),
        (&[Format::R8G8B8A8_UNORM], Some(ColourSpace::Linear), linear),
        (&[Format::R8G8B8A8_SRGB], None, encoded),
        (&[Format::R16G16B16A16_SFLOAT], None, linear),
        (&[Format::R16G16B16A16_SFLOAT], Some(ColourSpace::Gamma), encoded),
    ] {
        let stage = engine.add_stage(StageDesc { colours, encoding, ..SCREEN });
        let stored = engine.picture(&stage, &[camera()]).pixel(38, 38).x;
        assert!((stored - expected).abs() < 1.0 / 255.0, "{colours:?} as {encoding:?}: {stored}");
    }
}

#[test]
fn one_frame_draws_to_several_targets() {
    let mut engine = Engine::new(&Host::new());
    // One target is older than the effect, and the others are newer.
    let soft = engine.add_stage(SCREEN);
    play(&mut engine.motes, &card(), 0.0);
    let hard = engine.add_stage(StageDesc { begin: Begin::Dynamic, soft: Soft::Off, ..SCREEN });
    let large = engine.add_stage(StageDesc {
        size: UVec2::splat(128),
        samples: SampleCountFlags::TYPE_4,
        ..SCREEN
    });
    engine.frame(|frame| {
        frame.simulate().unwrap();
        for stage in [&soft, &hard, &large] {
            frame.show(stage, &[camera()]).unwrap();
        }
    });
    assert_card(&soft.read(0, 0), FADED, "soft");
    assert_card(&hard.read(0, 0), TESTED, "hard");
    assert_card(&large.read(0, 0), FADED, "large");
}

#[test]
fn replacing_a_target_loses_no_particle() {
    let mut engine = Engine::new(&Host::new());
    let old = engine.add_stage(SCREEN);
    let trail = play(&mut engine.motes, &spray(600), 0.0);
    for step in 0..20 {
        orbit(&mut engine.motes, trail, f64::from(step) * 0.2);
        engine.motes.advance(1.0 / 30.0).unwrap();
        engine.frame(|frame| frame.simulate()?.show(&old, &[camera()])).unwrap();
    }
    let (before, picture) = (engine.census(), engine.picture(&old, &[camera()]));
    engine.motes.remove_target(old.target).unwrap();
    let new = engine.add_stage(StageDesc { begin: Begin::Dynamic, ..SCREEN });
    assert_same(&engine.picture(&new, &[camera()]), &picture, "new target");
    assert!(before.alive > 300);
    assert_eq!(engine.census().particles, before.particles);
}
