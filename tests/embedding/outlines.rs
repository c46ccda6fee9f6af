//! The shapes that the graphics pass draws in place of whole quads, and the sprites that it drops.

use ash::vk::SampleCountFlags as Samples;
use motes::effect::{
    Address, Blend, BlendFactor, Filter, Flipbook, Image, Look, NamedImage, StartFrame, Texture,
};
use motes::glam::{DVec3, UVec2, Vec2, uvec2};
use motes::{Effect, Placement, Raster};

use crate::host::{Engine, Host, OPEN, StageDesc};
use crate::scene::{camera, effect, pixel_camera, play, unload};
use crate::tolerance::Reference;

const QUADS: StageDesc = StageDesc { raster: Raster::Quads, ..OPEN };

/// A hard-edged wedge in each cell of 16 texels, with `blank` round it. No two cells are alike.
fn wedges(cells: u32, first: u32, blank: [u8; 4]) -> Texture {
    let image = Image::from_fn(16 * cells, 16 * cells, |x, y| {
        let (shift, x, y) = (x / 16 + y / 16, x % 16, y % 16);
        let inside = x >= first + shift && y >= 5 && x + y < 17 + shift;
        image::Rgba(if inside { [255, 200, 100, 255] } else { blank })
    });
    Texture::Image(NamedImage::new("wedges", image))
}

fn looks() -> [Look; 7] {
    let plain = Look {
        texture: wedges(1, 3, [255, 0, 0, 0]),
        address: Some(Address::Clamp),
        ..Look::default()
    };
    let sharp = Look { filter: Filter::Linear, ..plain.clone() };
    let flipbook = Flipbook {
        rows: 2,
        columns: 2,
        start: StartFrame::Random,
        blend_frames: true,
        ..Flipbook::default()
    };
    let by_colour = Blend::Factors { source: BlendFactor::One, destination: BlendFactor::One };
    [
        Look { flip_u: true, ..sharp.clone() },
        Look { flip_v: true, ..plain.clone() },
        Look { texture: wedges(2, 3, [0; 4]), flipbook: Some(flipbook), ..plain.clone() },
        Look { texture: wedges(1, 0, [0; 4]), address: Some(Address::Repeat), ..sharp.clone() },
        Look { texture: wedges(1, 3, [0, 0, 0, 255]), blend: by_colour, ..sharp.clone() },
        // Its blank texels have no alpha, and still add light.
        Look { blend: by_colour, ..sharp },
        plain,
    ]
}

fn scatter(count: u32, size: f32, look: Look) -> Effect {
    let mut scatter = effect(&format!(
        "[[emitter]]\nbursts = [{{ count = {count} }}]\nshape.box.size = [2, 2, 0.1]\nspeed = 0\n\
         size = {size}\ncolour = [0.5, 0.5, 0.5]\naffectors.rotation.start = [0, 360]"
    ));
    scatter.emitters[0].look = look;
    scatter
}

#[test]
fn triangles_rectangles_and_octagons_give_the_picture_of_whole_quads() {
    let mut engine = Engine::new(&Host::new());
    for look in looks() {
        engine.motes.add_effect(&scatter(1, 1.0, look)).unwrap();
    }
    let unseen = effect("[[emitter]]\nbursts = [{ count = 1 }]\nsize = 9\ncolour = [0, 0, 0, 0]");
    for samples in [Samples::TYPE_1, Samples::TYPE_4] {
        let stage = engine.add_stage(StageDesc { size: UVec2::splat(144), samples, ..QUADS });
        for (shape, count, size) in
            [("triangles", 1200, 0.05), ("rectangles", 40, 0.4), ("octagons", 1, 6.0)]
        {
            for (index, look) in looks().into_iter().enumerate() {
                // Tiling rules trimming out, and one large sprite rules triangles out.
                let whole = Look { uv_tiling: Vec2::splat(1.0 + f32::EPSILON), ..look.clone() };
                let instances = [&scatter(count, size, whole), &unseen]
                    .map(|it| play(&mut engine.motes, it, 0.3));
                let reference = Reference::new(&mut engine, &stage);
                instances.into_iter().for_each(|instance| unload(&mut engine.motes, instance));

                let instance = play(&mut engine.motes, &scatter(count, size, look), 0.3);
                let found = engine.picture(&stage, &[camera()]);
                reference.assert_matches(&found, 4, (samples, shape, index));
                unload(&mut engine.motes, instance);
            }
        }
    }
}

#[test]
fn a_sprite_smaller_than_a_pixel_shows_exactly_if_it_covers_a_sample() {
    const EIGHTHS: UVec2 = UVec2::splat(8);
    let speck = effect(
        "[[emitter]]\nbursts = [{ count = 1 }]\nsize = 0.125\nlook = { texture = 'square', filter = 'linear' }",
    );
    let mut engine = Engine::new(&Host::new());
    let speck = engine.motes.add_effect(&speck).unwrap();
    // Pixel (x, y) has a speck at x and y eighths from its top left.
    let pixels = (0..64).map(|index| uvec2(index % 8, index / 8));
    for pixel in pixels.clone() {
        let at = pixel.as_dvec2() * 1.125;
        engine.motes.spawn(speck, Placement::at(DVec3::new(at.x, 8.0 - at.y, 0.0)), 0).unwrap();
    }
    // Vulkan's standard places.
    let four = [uvec2(3, 1), uvec2(7, 3), uvec2(1, 5), uvec2(5, 7)];
    for (samples, places) in [(Samples::TYPE_1, &[uvec2(4, 4)][..]), (Samples::TYPE_4, &four)] {
        let stage = engine.add_stage(StageDesc { size: EIGHTHS, samples, ..QUADS });
        let picture = engine.picture(&stage, &[pixel_camera(EIGHTHS)]);
        for (pixel, found) in pixels.clone().zip(picture.pixels) {
            let expected = if places.contains(&pixel) { 1.0 / places.len() as f32 } else { 0.0 };
            assert!((found.x - expected).abs() < 1.0 / 1024.0, "{samples:?}: {pixel} is {found}");
        }
    }
}
