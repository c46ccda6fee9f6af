//! More sprites on one pixel than any sum or list is sized for.

use motes::Effect;
use motes::glam::{UVec2, Vec3, vec3};

use crate::host::{Engine, Host, OPEN, Stage, StageDesc};
use crate::scene::{effect, pixel_camera, play, unload};

const STAGE: StageDesc = StageDesc { size: UVec2::splat(4), ..OPEN };
const MILLION: u32 = 1 << 20;
const LARGEST_HALF: f32 = 65504.0;
/// A splat is rounded to this, and a light that is a multiple of it adds up exactly.
const FAINT: f32 = 1.0 / 8192.0;

/// Squares that cover one pixel.
fn pile(count: u32, z: f32, colour: &[f32], blend: &str) -> Effect {
    effect(&format!(
        r#"
        [[emitter]]
        bursts = [{{ count = {count} }}]
        position = [1.5, 2.5, {z}]
        speed = 0
        size = 1
        colour = {colour:?}
        look = {{ blend = "{blend}", texture = "square", filter = "linear" }}
        "#
    ))
}

/// The result is rounded once, to a half float.
#[track_caller]
fn assert_pile(engine: &mut Engine, stage: &Stage, piles: &[Effect], expected: Vec3) {
    let instances = Vec::from_iter(piles.iter().map(|pile| play(&mut engine.motes, pile, 0.0)));
    let picture = engine.picture(stage, &[pixel_camera(STAGE.size)]);
    let found = picture.pixel(1, 1).truncate();
    assert!((found - expected).abs().cmple(expected / 1024.0).all(), "{found}, not {expected}");
    assert_eq!(picture.pixels.iter().filter(|it| it.truncate() != Vec3::ZERO).count(), 1);
    instances.into_iter().for_each(|instance| unload(&mut engine.motes, instance));
}

#[test]
fn sums_never_wrap_nor_leak_into_other_channels() {
    let host = Host::new();
    for desc in [host.desc(), host.desc_with_int64_atomics()] {
        let mut engine = Engine::on(&host, desc).unwrap();
        let stage = engine.add_stage(STAGE);
        for (count, light) in [
            (MILLION, vec3(1.0 / 32.0, FAINT, 0.0)),
            (MILLION, vec3(500.0, 0.0, 1.0 / 64.0)),
            (MILLION, vec3(FAINT, 500.0, 0.0)),
            (3, vec3(20_000.0, 60_000.0, 0.25)),
        ] {
            let expected = (light * count as f32).min(Vec3::splat(LARGEST_HALF));
            assert_pile(
                &mut engine,
                &stage,
                &[pile(count, 0.0, &light.to_array(), "additive")],
                expected,
            );
        }
    }
}

#[test]
fn a_million_sparks_under_smoke_are_all_drawn_in_order_across_slabs() {
    let mut engine = Engine::new(&Host::new());
    let stage = engine.add_stage(STAGE);
    // The furthest pile is beyond the first slab on every device.
    let piles = [
        pile(1, 1.0, &[0.0, 0.0, 0.0, 0.5], "alpha"),
        pile(MILLION, 0.0, &[FAINT, 0.0, 0.0], "additive"),
        pile(1, -1.0, &[0.0, 0.0, 1.0, 0.5], "alpha"),
        pile(1000, -2.0, &[0.0, 1.0, 0.0], "additive"),
    ];
    assert_pile(&mut engine, &stage, &piles, vec3(64.0, 250.0, 0.25));
}
