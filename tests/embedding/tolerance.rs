//! How far the compute rasteriser's picture may be from that of quads, as `docs/drawing.md` states it.

use std::fmt::Debug;

use ash::vk;
use motes::glam::{Mat4, Vec2, Vec3, vec2};
use motes::standalone::Picture;
use motes::{Camera, Raster, View};

use crate::host::{Engine, Stage, StageDesc};
use crate::scene::camera;

/// Vulkan may move a vertex by this share of a pixel.
const SNAP: f32 = 1.0 / 16.0;
/// A filter with 8-bit weights may round once along each axis.
const FILTERING: f32 = 2.0 / 255.0;

/// Two stages that differ only in what draws on them.
pub(crate) struct Twins {
    pub(crate) quads: Stage,
    pub(crate) other: Stage,
}

/// A picture of quads, and how much each pixel changes when they all move within a vertex's snapping.
pub(crate) struct Reference {
    picture: Picture,
    snapping: Vec<Vec3>,
    /// One step of the format.
    step: f32,
}

impl Twins {
    pub(crate) fn new(engine: &mut Engine, desc: StageDesc) -> Self {
        let quads = engine.add_stage(StageDesc { raster: Raster::Quads, ..desc });
        Self { quads, other: engine.add_stage(desc) }
    }

    /// Checks what is playing, of which at most `layers` sprites show in one pixel.
    #[track_caller]
    pub(crate) fn assert_agree(&self, engine: &mut Engine, layers: u32, case: impl Debug) {
        self.assert_agree_in(engine, self.quads.viewport(), layers, case);
    }

    #[track_caller]
    pub(crate) fn assert_agree_in(
        &self,
        engine: &mut Engine,
        viewport: vk::Viewport,
        layers: u32,
        case: impl Debug,
    ) {
        let cameras = [camera()];
        let (found, view) =
            engine.picture_of(&self.other, &View { viewport, ..self.other.view(&cameras) });
        assert!(view.uses_compute(), "{case:?}");
        Reference::within(engine, &self.quads, viewport).assert_matches(&found, layers, case);
    }
}

impl Reference {
    pub(crate) fn new(engine: &mut Engine, stage: &Stage) -> Self {
        Self::within(engine, stage, stage.viewport())
    }

    pub(crate) fn within(engine: &mut Engine, stage: &Stage, viewport: vk::Viewport) -> Self {
        let mut moved = |by: Vec2| {
            let shift = 2.0 * SNAP * by / vec2(viewport.width, viewport.height);
            let projection = Mat4::from_translation(shift.extend(0.0)) * camera().projection;
            let cameras = [Camera { projection, ..camera() }];
            let (picture, view) =
                engine.picture_of(stage, &View { viewport, ..stage.view(&cameras) });
            assert!(!view.uses_compute());
            picture
        };
        let picture = moved(Vec2::ZERO);
        let mut snapping = vec![Vec3::ZERO; picture.pixels.len()];
        let whole = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)];
        // In a crowd, a whole move may take one sprite off a pixel and bring another on.
        let slight = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|by| by / 8.0);
        for by in whole.into_iter().chain(slight) {
            for ((most, moved), still) in
                snapping.iter_mut().zip(moved(by).pixels).zip(&picture.pixels)
            {
                *most = most.max((moved - *still).truncate().abs());
            }
        }
        let is_float = stage.desc.colours[0] == vk::Format::R16G16B16A16_SFLOAT;
        Self { picture, snapping, step: if is_float { 1.0 / 1024.0 } else { 1.0 / 255.0 } }
    }

    #[track_caller]
    pub(crate) fn assert_matches(&self, found: &Picture, layers: u32, case: impl Debug) {
        let expected = &self.picture.pixels;
        let varied = expected.iter().filter(|it| !it.abs_diff_eq(expected[0], 0.02)).count();
        assert!(varied > 100, "{case:?}: there is little to compare");

        let rounding = (layers + 1) as f32 * self.step + FILTERING;
        let (mut total, mut worst) = (0.0, 0f32);
        for (index, (found, expected)) in found.pixels.iter().zip(expected).enumerate() {
            let brightness = expected.truncate().max(Vec3::ONE);
            let difference = (*found - *expected).truncate().abs();
            let excess = ((difference - self.snapping[index]) / brightness).max_element();
            assert!(
                found.is_finite() && excess <= rounding && found.w == expected.w,
                "{case:?}: pixel {index} is {found}, not {expected}"
            );
            total += (difference / brightness).element_sum() / 3.0;
            worst = worst.max(excess);
        }
        let mean = total / expected.len() as f32;
        println!("{case:?}: mean {mean:.5}, worst {worst:.5} of {rounding:.5}");
        assert!(mean <= rounding / 4.0, "{case:?}: the mean difference is {mean}");
    }
}
