//! Textures that the host has uploaded already.

use ash::vk::{self, Format};
use motes::effect::{ColourSpace, Image, NamedImage, Texture};
use motes::standalone::Picture;
use motes::{Effect, HostTexture, Result};

use crate::assert_refused;
use crate::host::{Engine, Host, OPEN, StageDesc, Submission};
use crate::scene::{camera, decoded, effect, play, unload};

const NAME: &str = "art/sheet.ktx2";
const STAGE: StageDesc = StageDesc { raster: motes::Raster::Quads, ..OPEN };
/// A device may be a byte out in decoding a texel, and then in each rounding of a mipmap. One byte
/// is at most this much light.
const BYTE: f32 = 2.4 / 255.0;

/// Two frames with uneven sides, so that mipmaps have rows and columns left over.
fn sheet() -> Image {
    let mut random = fastrand::Rng::with_seed(3);
    Image::from_fn(44, 26, |x, y| {
        [random.u8(..), (x * 5) as u8, (y * 9) as u8, random.u8(128..)].into()
    })
}

/// Sprites from large to tiny, so that every mipmap shows.
fn sprites(space: ColourSpace, pixels: Option<Image>) -> Effect {
    let mut effect = effect(
        "[[emitter]]\nbursts = [{ count = 30 }]\nshape.box.size = [4, 4, 0]\nspeed = 0\nsize = 1
        size_factor = [0.05, 1.6]
        look.flipbook = { columns = 2, start = 'random', cycles = 0 }",
    );
    effect.colour_space = space;
    effect.emitters[0].look.texture =
        Texture::Image(NamedImage { name: NAME.into(), pixels: pixels.map(Into::into) });
    effect
}

fn add(engine: &mut Engine, texture: HostTexture) -> Result<()> {
    // SAFETY: the host keeps its images. A wrong description is refused before it is used.
    unsafe { engine.motes.add_texture(NAME, texture) }
}

#[track_caller]
fn assert_close(found: &Picture, expected: &Picture, case: impl std::fmt::Debug) {
    let lit = expected.pixels.iter().filter(|pixel| pixel.truncate().max_element() > 0.1).count();
    assert!(lit > 1000, "{case:?}: only {lit} pixels are lit");
    for (found, expected) in found.pixels.iter().zip(&expected.pixels) {
        assert!(found.abs_diff_eq(*expected, 2.0 * BYTE), "{case:?}: {found}, not {expected}");
    }
}

#[test]
fn each_format_gives_the_picture_of_the_same_texels_from_a_file() {
    let host = Host::new();
    let mut engine = Engine::new(&host);
    let stage = engine.add_stage(STAGE);
    let swapped = sheet().pixels().flat_map(|&image::Rgba([r, g, b, a])| [b, g, r, a]).collect();
    let light = |(index, &byte): (usize, &u8)| {
        let value = f32::from(byte) / 255.0;
        if index % 4 == 3 { value } else { decoded(value) }
    };
    let light = Vec::from_iter(sheet().iter().enumerate().map(light));
    let halves = light.iter().flat_map(|&it| half::f16::from_f32(it).to_ne_bytes()).collect();
    let shorts =
        light.iter().flat_map(|it| ((it * 65535.0).round() as u16).to_ne_bytes()).collect();
    // Blocks of 4 × 4 texels that run from red to blue, and take only those two ends.
    let blocks = [0x00, 0xf8, 0x1f, 0x00, 0x05, 0x05, 0x50, 0x50].repeat(11 * 7);
    let unblocked = Image::from_fn(44, 26, |x, y| {
        if (x % 4 < 2) == (y % 4 < 2) { [0, 0, 255, 255] } else { [255, 0, 0, 255] }.into()
    });
    for (format, encoding, bytes, texels) in [
        (Format::R8G8B8A8_UNORM, None, sheet().into_raw(), sheet()),
        (Format::B8G8R8A8_SRGB, None, swapped, sheet()),
        (Format::R16G16B16A16_SFLOAT, None, halves, sheet()),
        (Format::R16G16B16A16_UNORM, Some(ColourSpace::Linear), shorts, sheet()),
        (Format::BC1_RGB_SRGB_BLOCK, None, blocks, unblocked),
    ] {
        for space in [ColourSpace::Linear, ColourSpace::Gamma] {
            let from_file = play(&mut engine.motes, &sprites(space, Some(texels.clone())), 0.0);
            let expected = engine.picture(&stage, &[camera()]);
            unload(&mut engine.motes, from_file);

            let texture = host.texture(format, texels.dimensions().into(), &bytes);
            add(&mut engine, HostTexture { encoding, ..texture.described }).unwrap();
            let lent = play(&mut engine.motes, &sprites(space, None), 0.0);
            engine.motes.remove_texture(NAME).unwrap();
            assert_close(&engine.picture(&stage, &[camera()]), &expected, (format, space));
            unload(&mut engine.motes, lent);
        }
    }
}

#[test]
fn the_copy_outlasts_the_host_s_texels_until_it_is_given_again_and_is_freed_with_its_effect() {
    let host = Host::new();
    let mut engine = Engine::paced(&host, host.desc(), 2, Submission::Async).unwrap();
    let stage = engine.add_stage(STAGE);
    let texture = host.texture(Format::R8G8B8A8_UNORM, sheet().dimensions().into(), &sheet());
    add(&mut engine, texture.described).unwrap();
    // The host's texture takes the place of any that the effect has.
    let black = Image::new(2, 2);
    let instance = play(&mut engine.motes, &sprites(ColourSpace::Linear, Some(black)), 0.0);
    let first = engine.picture(&stage, &[camera()]);

    texture.fill(&host, &[0, 255, 0, 255].repeat(44 * 26));
    let mut large = sprites(ColourSpace::Linear, Some(Image::new(200, 200)));
    let Texture::Image(named) = &mut large.emitters[0].look.texture else { unreachable!() };
    named.name = "moves every cell of the atlas".into();
    engine.motes.add_effect(&large).unwrap();
    assert_close(&engine.picture(&stage, &[camera()]), &first, "after the atlas grew");

    add(&mut engine, texture.described).unwrap();
    let green = engine.picture(&stage, &[camera()]).pixels;
    assert!(green.iter().all(|pixel| pixel.x + pixel.z == 0.0));
    assert!(green.iter().filter(|pixel| pixel.y == 1.0).count() > 1000);

    let held = |engine: &mut Engine| {
        engine.picture(&stage, &[camera()]);
        engine.finish_all();
        engine.motes.stats().gpu_bytes
    };
    let with_copy = held(&mut engine);
    engine.motes.remove_texture(NAME).unwrap();
    assert_eq!(held(&mut engine), with_copy);
    unload(&mut engine.motes, instance);
    assert!(held(&mut engine) <= with_copy - 44 * 26 * 4);
}

#[test]
fn a_wrong_texture_is_refused() {
    let host = Host::new();
    let engine = &mut Engine::new(&host);
    let right = host.texture(Format::R8G8B8A8_SRGB, (1, 1).into(), &[0; 4]).described;
    let sized = |width| HostTexture { extent: vk::Extent2D { width, height: 1 }, ..right };
    for (texture, words) in [
        (HostTexture { view: vk::ImageView::null(), ..right }, "null"),
        (sized(0), "`extent`"),
        (sized(4097), "`extent`"),
        (HostTexture { format: Format::UNDEFINED, ..right }, "`format`"),
        (HostTexture { format: Format::R8G8B8A8_UINT, ..right }, "`format`"),
        (HostTexture { format: Format::D32_SFLOAT, ..right }, "`format`"),
        (HostTexture { layout: vk::ImageLayout::TRANSFER_DST_OPTIMAL, ..right }, "`layout`"),
        (HostTexture { encoding: Some(ColourSpace::Gamma), ..right }, "`encoding`"),
    ] {
        assert_refused(add(engine, texture), words);
    }
    assert_refused(engine.motes.remove_texture(NAME), "texture has been removed");
    add(engine, right).unwrap();
    assert_refused(add(engine, sized(2)), "`remove_texture` first");
    assert_refused(engine.motes.add_effect(&sprites(ColourSpace::Linear, None)), "flipbook");
}
