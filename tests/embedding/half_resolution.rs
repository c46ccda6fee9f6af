//! The main batch at half size, against the same at full size.

use std::fmt::Debug;

use ash::vk::{self, Format};
use motes::glam::UVec2;
use motes::standalone::Picture;
use motes::{DepthSampling, Effect, Occlusion, Pass, Raster, TargetDesc, View};

use crate::assert_refused;
use crate::host::{Engine, Host, Ledger, OPEN, Stage, StageDesc, Submission, WALLED};
use crate::memory::persist;
use crate::scene::{assert_same, camera, effect, play, sparks, unload, viewport};
use crate::tolerance::Reference;

/// The walls meet at pixel 33, which is in the middle of a half-size texel.
const SIZE: UVec2 = UVec2::splat(66);

/// Large soft puffs and a glow, between a tint and an overlay that stay at full size.
fn cloud() -> Effect {
    effect(
        r#"
        [[emitter]]
        bursts = [{ count = 5 }]
        shape.box.size = [2, 2, 0.5]
        size = 4
        colour = { start = [0, 0, 0, 0.5], end = [1, 1, 1, 0.5], per_channel = true }
        look.soft = 0.7

        [[emitter]]
        bursts = [{ count = 1 }]
        position = [0.5, 0.3, 0.4]
        size = 4
        colour = [0.3, 0.2, 0]
        look.blend = "additive"

        [[emitter]]
        bursts = [{ count = 1 }]
        size = 3
        colour = [1, 0.5, 0.5]
        look.blend = "multiply"

        [[emitter]]
        bursts = [{ count = 1 }]
        position = [-1, 0.5, 0]
        size = 0.3
        look = { texture = "square", depth_test = false }
        "#,
    )
}

fn full_and_half(engine: &mut Engine, desc: StageDesc) -> [Stage; 2] {
    [
        engine.add_stage(StageDesc { raster: Raster::Quads, ..desc }),
        engine.add_stage(StageDesc { half_resolution: true, ..desc }),
    ]
}

#[track_caller]
fn assert_close(found: &Picture, expected: &Picture, (most, mean): (f32, f32), case: impl Debug) {
    let differences =
        found.pixels.iter().zip(&expected.pixels).map(|(a, b)| (a - b).abs().max_element());
    let found_most = differences.clone().fold(0.0, f32::max);
    let found_mean = differences.sum::<f32>() / found.pixels.len() as f32;
    println!("{case:?}: at most {found_most}, mean {found_mean}");
    assert!(found_most <= most && found_mean <= mean, "{case:?}: {found_most}, mean {found_mean}");
    let (first, pixels) = (expected.pixels[0], expected.pixels.iter());
    assert!(pixels.filter(|it| !it.abs_diff_eq(first, 0.1)).count() > 300, "{case:?}: it is flat");
}

#[test]
fn a_smooth_scene_is_close_to_its_full_size_picture() {
    // The cloud changes by up to 0.04 a pixel, and beside a wall's edge the nearest texel of the same
    // wall may be two pixels off. Elsewhere only its curvature and rounding count.
    const CLOSE: (f32, f32) = (0.08, 1.5 / 255.0);
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &cloud(), 0.0);
    for desc in [
        StageDesc { raster: Raster::Quads, ..WALLED },
        StageDesc { colours: &[Format::R8G8B8A8_UNORM], ..WALLED },
        StageDesc { colours: &[Format::R8G8B8A8_SRGB], raster: Raster::Quads, ..OPEN },
    ] {
        let desc = StageDesc { size: SIZE, backdrop: [0.2, 0.3, 0.4, 0.6], ..desc };
        let (stages, cameras) = (full_and_half(&mut engine, desc), [camera()]);
        for viewport in [
            viewport(7.0, 3.0, 55.0, 61.0),
            stages[0].viewport(),
            viewport(-9.0, 70.0, 80.0, -75.0),
        ] {
            let [(full, _), (half, view)] = (stages.each_ref())
                .map(|stage| engine.picture_of(stage, &View { viewport, ..stage.view(&cameras) }));
            assert_eq!(view.uses_compute(), desc.raster == Raster::Compute);
            assert_ne!(half, full);
            assert_close(&half, &full, CLOSE, (desc.colours, viewport));
        }
    }
}

#[test]
fn an_edge_in_the_scene_s_depth_stays_sharp() {
    // One wall hides it, and it fades differently before each of the others.
    let sheet = effect(
        "[[emitter]]\nbursts = [{ count = 1 }]\nsize = 20\nlook = { texture = 'square', soft = 0.5 }",
    );
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &sheet, 0.0);
    for raster in [Raster::Quads, Raster::Compute] {
        let stages = full_and_half(&mut engine, StageDesc { size: SIZE, raster, ..WALLED });
        let cameras = [camera()];
        // The edges fall within texels and between them, and the last leaves a line of one pixel.
        for viewport in
            [stages[0].viewport(), viewport(1.0, 1.0, 65.0, 65.0), viewport(32.0, 0.0, 34.0, 32.0)]
        {
            let [full, half] = (stages.each_ref()).map(|stage| {
                engine.picture_of(stage, &View { viewport, ..stage.view(&cameras) }).0
            });
            // Only the rounding of one more half float tells them apart.
            assert_close(&half, &full, (1.0 / 512.0, 1.0 / 1024.0), (raster, viewport));
        }
    }
}

#[test]
fn both_rasterisers_draw_the_same_at_half_size_after_any_failed_allocation() {
    let host = Host::new();
    let ledger = Ledger::new(&host);
    let mut engine = Engine::on(&host, ledger.desc(&host)).unwrap();
    play(&mut engine.motes, &sparks("rate = 1000\nsize = 0.3"), 1.0);
    let [quads, compute] = [Raster::Quads, Raster::Compute]
        .map(|raster| engine.add_stage(StageDesc { raster, half_resolution: true, ..WALLED }));
    engine.frame(|frame| {
        frame.simulate().unwrap();
        ledger.accounts().grudging = true;
        persist(|| frame.show(&compute, &[camera()]));
        ledger.accounts().grudging = false;
    });
    let direct = compute.read(0, 0);
    assert!(ledger.accounts().refused_names().contains("half-size picture"));
    // Its moves are half as large in half-size pixels, which only makes it stricter.
    Reference::new(&mut engine, &quads).assert_matches(&direct, 24, "direct");

    // A smaller viewport reuses the images.
    let (allocations, cameras) = (engine.motes.stats().allocations, [camera()]);
    for side in [40.0, 64.0, 1.0, 51.0] {
        let view = View { viewport: viewport(0.0, 0.0, side, side), ..quads.view(&cameras) };
        engine.frame(|frame| frame.simulate()?.show_view(&quads, &view)).unwrap();
    }
    assert_eq!(engine.motes.stats().allocations, allocations);
    drop(engine);
    assert_eq!(ledger.accounts().live.len(), 0);
}

#[test]
fn what_cannot_be_halved_is_drawn_at_full_size() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &cloud(), 0.0);
    let stages = full_and_half(&mut engine, StageDesc { raster: Raster::Quads, ..OPEN });
    let cameras = [camera()];
    let assert_whole = |engine: &mut Engine, splits, min_depth| {
        let [full, half] = stages.each_ref().map(|stage| {
            let viewport = stage.viewport().min_depth(min_depth);
            engine.picture_of(stage, &View { splits, viewport, ..stage.view(&cameras) }).0
        });
        assert_same(&half, &full, (splits, min_depth));
    };
    assert_whole(&mut engine, &[5.0], 0.0);
    assert_whole(&mut engine, &[], 0.5);
    unload(&mut engine.motes, instance);
    play(&mut engine.motes, &effect("[[emitter]]\nsize = 2\nlook.depth_test = false"), 0.5);
    assert_whole(&mut engine, &[], 0.0);
}

#[test]
fn a_target_that_can_never_be_halved_is_refused() {
    let host = Host::new();
    let pass = Pass::Dynamic { depth_format: Format::UNDEFINED, stencil_format: Format::UNDEFINED };
    let half =
        || TargetDesc { half_resolution: true, ..TargetDesc::new(pass, Format::R8G8B8A8_UNORM) };
    let mut engine = Engine::new(&host);
    for (desc, words) in [
        (TargetDesc { samples: vk::SampleCountFlags::TYPE_4, ..half() }, "`samples`"),
        (TargetDesc { view_mask: 0b11, ..half() }, "`view_mask`"),
        (TargetDesc { occlusion: Occlusion::Unknown, ..half() }, "`Occlusion::SceneDepth`"),
        (TargetDesc { scene_depth: DepthSampling::Single, ..half() }, "`Occlusion::SceneDepth`"),
    ] {
        assert_refused(engine.add_target(desc), &format!("`half_resolution` needs {words}"));
    }
    let mut engine = Engine::paced(&host, host.desc(), 2, Submission::Async).unwrap();
    assert_refused(engine.add_target(half()), "`async_compute`");
}
