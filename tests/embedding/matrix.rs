//! One scene under every convention, in passes of several kinds, on both rasterisers.

use ash::vk::Format;
use motes::effect::ColourSpace;
use motes::glam::camera::rh::proj::vulkan;
use motes::glam::{DAffine3, DMat4, DVec3, Mat4, Vec3};
use motes::{Camera, Raster, ViewAxes};

use crate::host::{Begin, Engine, Host, SCREEN, StageDesc, WALLED, Walls};
use crate::scene::{
    DISTANCE, FADED, FAR, FIELD_OF_VIEW, NEAR, assert_card, camera, card, decoded, play,
};

const FLOATS: Format = Format::R16G16B16A16_SFLOAT;
/// They all blend in linear light. Each has one step of its format, at its coarsest.
const STAGES: [(StageDesc, f32); 4] = [
    (WALLED, 1.0 / 1024.0),
    (
        StageDesc {
            begin: Begin::Subpass(2),
            colours: &[FLOATS, Format::R8G8B8A8_UNORM],
            reversed_depth: true,
            flipped: true,
            ..WALLED
        },
        1.0 / 1024.0,
    ),
    (
        StageDesc {
            begin: Begin::Dynamic,
            colours: &[Format::R8G8B8A8_SRGB],
            reversed_depth: true,
            ..WALLED
        },
        2.4 / 255.0,
    ),
    (
        StageDesc {
            begin: Begin::Dynamic,
            colours: &[Format::R8G8B8A8_UNORM],
            encoding: Some(ColourSpace::Linear),
            depth: Some(Format::D16_UNORM),
            flipped: true,
            ..WALLED
        },
        1.0 / 255.0,
    ),
];

/// Finite, infinite and orthographic, as they suit `stage`. All are as wide at the card.
fn projections(stage: &StageDesc) -> [Mat4; 3] {
    let half = DISTANCE as f32 * (FIELD_OF_VIEW / 2.0).tan();
    let (near, far, infinite) = match stage.reversed_depth {
        true => (FAR, NEAR, vulkan::perspective_infinite_reverse(FIELD_OF_VIEW, 1.0, NEAR)),
        false => (NEAR, FAR, vulkan::perspective_infinite(FIELD_OF_VIEW, 1.0, NEAR)),
    };
    let finite = vulkan::perspective(FIELD_OF_VIEW, 1.0, near, far);
    let flip = Mat4::from_scale(Vec3::new(1.0, if stage.flipped { -1.0 } else { 1.0 }, 1.0));
    [finite, infinite, vulkan::orthographic(-half, half, -half, half, near, far)]
        .map(|it| flip * it)
}

#[test]
fn every_target_and_convention_gives_the_same_picture_on_both_rasterisers() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &card(), 0.0);
    let plain = engine.add_stage(SCREEN);
    let expected = engine.picture(&plain, &[camera()]);
    assert_card(&expected, FADED, "plain");

    let z_up = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let mirror = Vec3::new(1.0, 1.0, -1.0);
    let worlds = [
        (z_up, ViewAxes::RightHanded, Vec3::ONE),
        (DAffine3::from_scale(mirror.as_dvec3()), ViewAxes::LeftHanded, mirror),
        (
            DAffine3::from_translation(DVec3::splat(1e6)),
            ViewAxes::YDown,
            Vec3::new(1.0, -1.0, -1.0),
        ),
    ];
    let rasters = [Raster::Quads, Raster::Compute];
    for ((desc, step), raster) in STAGES.into_iter().flat_map(|it| rasters.map(|by| (it, by))) {
        let stage = engine.add_stage(StageDesc { raster, ..desc });
        for projection in projections(&desc) {
            stage.put_walls(&Camera { projection, ..camera() });
            for (world, axes, flip) in worlds {
                let instance = engine.motes.instance(instance).unwrap();
                instance.teleport(world.into()).unwrap();
                instance.seek(0.0).unwrap();
                let to_view = DMat4::from_scale(flip.as_dvec3()) * camera().view;
                let cameras = [Camera {
                    view: to_view * DMat4::from(world.inverse()),
                    projection: projection * Mat4::from_scale(flip),
                    axes,
                }];
                let walls = [Walls::seen_by(&Camera { projection, ..camera() })];
                let view = engine.frame(|frame| {
                    let view = frame.simulate()?.prepare(&stage.view(&cameras))?;
                    stage.draw(frame, &walls, &[(view, stage.viewport())]).map(|()| view)
                });
                assert_eq!(view.unwrap().uses_compute(), raster == Raster::Compute);

                let is_encoded = desc.colours[0] == Format::R8G8B8A8_SRGB;
                for (found, expected) in stage.read(0, 0).pixels.iter().zip(&expected.pixels) {
                    let found = if is_encoded { found.map(decoded) } else { *found };
                    // One sprite to a pixel: `docs/drawing.md` allows two steps, and filtering.
                    assert!(
                        found.abs_diff_eq(*expected, 2.0 * step + 2.0 / 255.0),
                        "{found}, not {expected}: {:?}, {projection}, {axes:?}",
                        stage.desc
                    );
                }
            }
        }
    }
}
