//! Textures stay whole and apart: when minified, and as others come and go.

use motes::effect::{Address, ColourSpace, Emitter, Filter, Look, Rotate};
use motes::glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, uvec2, vec4};
use motes::standalone::CanvasFormat;
use motes::{Effect, EffectId, Placement};

use crate::expect::{FILTERED, Quad, STEP, assert_near, assert_quad, middle, places};
use crate::props::{CHART_SIDE, chart, chart_colour, effect, holding, painted, particle, turned};
use crate::studio::{PIXELS_PER_UNIT, Studio, studio};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

fn mipmapped(look: Look) -> Look {
    Look { filter: Filter::Mipmaps, ..look }
}

/// One particle of each address, filter and rotation, in a grid that fills the first camera's view.
fn every_way_to_read(sheet: &Look, pixels: f32) -> Effect {
    let addresses = [Address::Clamp, Address::Repeat, Address::Mirror, Address::Border];
    let filters = [Filter::Mipmaps, Filter::Mipmaps, Filter::Linear, Filter::Nearest];
    effect(places(UVec2::splat(4)).map(|cell| {
        let look = Look {
            address: Some(addresses[cell.x as usize]),
            filter: filters[cell.y as usize],
            rotate: if cell.y == 0 { Rotate::Vertices } else { Rotate::Texture },
            ..sheet.clone()
        };
        // A pixel's centre is near each quad's, so even the smallest is drawn.
        let position = (cell.as_vec2() * 2.0 - 3.0 + 0.45 / PIXELS_PER_UNIT).extend(0.0);
        let size = Vec2::splat(pixels / PIXELS_PER_UNIT);
        Emitter { position, ..turned(particle(size, look), 30.0) }
    }))
}

#[test]
fn no_neighbouring_frame_or_texture_bleeds_in_at_any_size() {
    // A sheet's size, its grid, and the frame that is green. All else is red.
    let cases = [
        (uvec2(64, 32), uvec2(4, 2), uvec2(1, 1)),
        (uvec2(72, 60), uvec2(3, 3), uvec2(1, 1)),
        (uvec2(100, 70), uvec2(3, 3), uvec2(1, 1)),
        (uvec2(100, 70), uvec2(3, 3), uvec2(2, 2)),
        (uvec2(45, 27), uvec2(3, 3), uvec2(0, 0)),
        (uvec2(32, 32), uvec2(1, 1), uvec2(0, 0)),
        (uvec2(23, 47), uvec2(1, 1), uvec2(0, 0)),
        (uvec2(1, 1), uvec2(1, 1), uvec2(0, 0)),
    ];
    let sheets = cases.map(|(size, grid, cell)| {
        let inside = move |at: UVec2| {
            (at * grid).cmpge(cell * size).all() && ((at + 1) * grid).cmple((cell + 1) * size).all()
        };
        let flipbook = Some(holding(grid, cell.y * grid.x + cell.x));
        Look { flipbook, ..painted(size, |at| if inside(at) { GREEN } else { RED }) }
    });
    // Frames that are smaller than a texel.
    let crowded = [0, 63].map(|frame| Look {
        flipbook: Some(holding(UVec2::splat(8), frame)),
        ..painted(uvec2(2, 3), |_| GREEN)
    });
    studio(|studio| {
        // Blue, so that an empty part of the atlas shows too.
        studio.backdrop.colour = vec4(0.0, 0.0, 1.0, 1.0);
        for (index, sheet) in sheets.iter().chain(&crowded).enumerate() {
            let neighbours = [1, 4, 32, 64]
                .map(|side| painted(UVec2::splat(side), |_| [255, 0, index as u8, 255]));
            studio.load(&effect(neighbours.map(|look| particle(Vec2::ONE, look))));
            for pixels in [0.7, 1.5, 2.9, 5.0, 11.0] {
                let picture = studio.shoot(&every_way_to_read(sheet, pixels), 0.0);
                let drawn: Vec<_> =
                    picture.pixels.iter().filter(|&&it| it != studio.backdrop.colour).collect();
                assert!(drawn.len() >= 16, "sheet {index} at {pixels} pixels");
                for &pixel in drawn {
                    assert_near(pixel, vec4(0.0, 1.0, 0.0, 1.0), 1.5 * STEP, (index, pixels));
                }
            }
        }
    });
}

#[test]
fn a_minified_sprite_mixes_two_mipmaps_right_up_to_its_edges() {
    let grid = UVec2::splat(2);
    let look = Look { flipbook: Some(holding(grid, 3)), ..mipmapped(chart(grid)) };
    studio(|studio| {
        for pixels in [32.0, 31.5, 22.0, 15.8, 7.9, 4.0, 3.9, 1.9] {
            let size = Vec2::splat(pixels / PIXELS_PER_UNIT);
            let level = (CHART_SIDE as f32 / pixels).log2();
            // Each mipmap of a ramp is the same ramp, level beyond its outermost texels.
            let at_level = |level: f32, uv: Vec2| {
                let margin = Vec2::splat(0.5 * level.exp2() / CHART_SIDE as f32);
                chart_colour(3, uv.clamp(margin, 1.0 - margin))
            };
            let colour =
                |uv| at_level(level.floor(), uv).lerp(at_level(level.ceil(), uv), level.fract());
            let picture = studio.shoot(&effect([particle(size, look.clone())]), 0.0);
            assert_quad(&picture, &studio.camera, Quad::upright(size), colour, pixels);
        }
    });
}

#[test]
fn a_sprite_of_one_pixel_is_the_mean_of_its_whole_texture() {
    studio(|studio| {
        (studio.canvas.size, studio.canvas.format) = (UVec2::ONE, CanvasFormat::Float16);
        studio.camera.projection *= Mat4::from_scale(Vec3::new(8.0, 8.0, 1.0));
        for size in [uvec2(32, 32), uvec2(48, 48), uvec2(63, 37), uvec2(7, 5)] {
            // Red is a chessboard; green and blue fill the far edges, which halving might drop.
            let on = |at: UVec2| {
                let far = (at * 4).cmpge(size * 3);
                Vec3::from([(at.x + at.y).is_multiple_of(2), far.x, far.y].map(f32::from))
            };
            let mean = places(size).map(on).sum::<Vec3>() / size.element_product() as f32;
            let look = mipmapped(painted(size, |at| {
                (on(at).extend(1.0) * 255.0).to_array().map(|it| it as u8)
            }));
            for colour_space in [ColourSpace::Linear, ColourSpace::Gamma] {
                let effect = Effect { colour_space, ..effect([particle(Vec2::ONE, look.clone())]) };
                let light = middle(&studio.shoot(&effect, 0.0)).xyz();
                let found = light.map(|it| ColourSpace::Linear.encode(it));
                let expected = mean.map(|it| colour_space.encode(it));
                // Each of five halvings rounds by half a step.
                assert_near(
                    found.extend(0.0),
                    expected.extend(0.0),
                    2.5 * STEP,
                    (size, colour_space),
                );
            }
        }
    });
}

/// A loaded texture of 4 × 4 blocks, whose colours are its own.
struct Quilt {
    effect: EffectId,
    seed: u32,
}

impl Quilt {
    fn block(seed: u32, block: UVec2) -> [u8; 4] {
        [20 + 60 * block.x, 20 + 60 * block.y, 10 * seed, 255].map(|it| it as u8)
    }

    fn load(studio: &mut Studio, size: UVec2, seed: u32) -> Self {
        let look = mipmapped(painted(size, |at| {
            Self::block(seed, uvec2(at.x * 4 / size.x, at.y * 4 / size.y))
        }));
        Self { effect: studio.load(&effect([particle(Vec2::splat(8.0), look)])), seed }
    }

    #[track_caller]
    fn assert_whole(&self, studio: &mut Studio) {
        let instance = studio.spawn(self.effect, Placement::default(), 0.0);
        let picture = studio.picture();
        studio.motes().remove(instance).unwrap();
        for block in places(UVec2::splat(4)) {
            let expected = Vec4::from(Self::block(self.seed, block).map(f32::from)) * STEP;
            let found = picture.pixel(16 * block.x + 8, 16 * block.y + 8);
            assert_near(found, expected, FILTERED, (self.seed, block));
        }
    }
}

#[test]
fn textures_stay_right_as_the_atlas_grows_and_effects_go() {
    // The small ones widen the atlas, the next three need a second layer, and the last is wider
    // than a layer.
    let sizes = [
        [16, 16],
        [64, 32],
        [48, 40],
        [32, 64],
        [128, 128],
        [600, 300],
        [520, 260],
        [520, 260],
        [1040, 520],
    ];
    studio(|studio| {
        let mut quilts = Vec::new();
        for (seed, size) in (0..).zip(sizes) {
            quilts.push(Quilt::load(studio, size.into(), seed));
            quilts.iter().for_each(|quilt| quilt.assert_whole(studio));
        }

        // A texture that two effects share outlives the first of them.
        quilts.push(Quilt::load(studio, sizes[0].into(), 0));
        for gone in quilts.extract_if(..sizes.len(), |quilt| quilt.seed % 2 == 0) {
            studio.motes().remove_effect(gone.effect).unwrap();
        }
        quilts.iter().for_each(|quilt| quilt.assert_whole(studio));

        let held = studio.motes().stats().gpu_bytes;
        quilts.extend(
            (10..).zip(&sizes[..6]).map(|(seed, &size)| Quilt::load(studio, size.into(), seed)),
        );
        quilts.iter().for_each(|quilt| quilt.assert_whole(studio));
        assert_eq!(studio.motes().stats().gpu_bytes, held, "freed room is used again");
    });
}
