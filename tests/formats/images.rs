//! Finding and decoding images.

use std::sync::Arc;

use image_dds::ddsfile::{D3DFormat, Dds, NewD3dParams};
use image_dds::{ImageFormat, Surface};
use motes::effect::{Image, Texture};
use motes::formats::{self, LoadOptions, Loaded};

use crate::{Folder, assert_says};

const ORANGE: [u8; 4] = [255, 128, 0, 64];

pub(crate) fn textured(name: &str) -> String {
    format!("version = 1\n[[emitter]]\nlook.texture = '{name}'\n")
}

pub(crate) fn pixels(loaded: &Loaded, emitter: usize) -> Option<Arc<Image>> {
    match &loaded.effects[0].emitters[emitter].look.texture {
        Texture::Image(image) => image.pixels.clone(),
        Texture::Builtin(sprite) => panic!("the texture is {sprite:?}"),
    }
}

fn corner(folder: &Folder, name: &str) -> [u8; 4] {
    let loaded = folder.load("a.toml", textured(name));
    assert_says(&loaded, &[]);
    pixels(&loaded, 0).unwrap()[(0, 0)].0
}

/// A file of 4 × 4 texels, whose data repeats `unit`.
pub(crate) fn old_dds(format: D3DFormat, unit: &[u8]) -> Vec<u8> {
    let params =
        NewD3dParams { height: 4, width: 4, depth: None, format, mipmap_levels: None, caps2: None };
    let mut dds = Dds::new_d3d(params).unwrap();
    dds.data = unit.repeat(16);
    bytes_of(&dds)
}

fn bytes_of(dds: &Dds) -> Vec<u8> {
    let mut bytes = Vec::new();
    dds.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn png_tga_and_jpeg_are_decoded() {
    let folder = Folder::new();
    for name in ["a.png", "a.tga"] {
        folder.paint(name, ORANGE);
        assert_eq!(corner(&folder, name), ORANGE);
    }
    image::RgbImage::from_pixel(8, 8, [90; 3].into()).save(folder.path("a.jpg")).unwrap();
    assert_eq!(corner(&folder, "a.jpg"), [90, 90, 90, 255]);
    std::fs::rename(folder.path("a.png"), folder.path("misnamed.jpg")).unwrap();
    assert_eq!(corner(&folder, "misnamed.jpg"), ORANGE);
}

#[test]
fn dds_is_decoded() {
    let folder = Folder::new();
    for (format, unit, texel) in [
        (D3DFormat::A8R8G8B8, &[1, 2, 3, 4][..], [3, 2, 1, 4]),
        (D3DFormat::X8R8G8B8, &[1, 2, 3, 0], [3, 2, 1, 255]),
        (D3DFormat::X8B8G8R8, &[1, 2, 3, 0], [1, 2, 3, 255]),
        (D3DFormat::R8G8B8, &[1, 2, 3], [3, 2, 1, 255]),
        (D3DFormat::R5G6B5, &[0x1f, 0x80], [132, 0, 255, 255]),
        (D3DFormat::DXT1, &[0, 0xf8, 0, 0, 0, 0, 0, 0], [255, 0, 0, 255]),
        (D3DFormat::DXT5, &[77, 0, 0, 0, 0, 0, 0, 0, 0x1f, 0, 0, 0, 0, 0, 0, 0], [0, 0, 255, 77]),
    ] {
        folder.write("a.dds", old_dds(format, unit));
        assert_eq!(corner(&folder, "a.dds"), texel, "{format:?}");
    }

    // Mode 6, with every bit of both end points set.
    let mut data = [0xff; 16];
    data[0] = 0xc0;
    let bc7 = Surface {
        width: 4,
        height: 4,
        depth: 1,
        layers: 1,
        mipmaps: 1,
        image_format: ImageFormat::BC7RgbaUnorm,
        data,
    };
    folder.write("a.dds", bytes_of(&bc7.to_dds().unwrap()));
    assert_eq!(corner(&folder, "a.dds"), [255; 4]);
}

#[test]
fn a_bad_sprite_is_a_warning_and_a_bad_colour_image_an_error() {
    let folder = Folder::new();
    folder.write("broken.png", "not a picture");
    folder.write("short.dds", old_dds(D3DFormat::A8R8G8B8, &[1]));
    Image::new(4097, 1).save(folder.path("wide.png")).unwrap();
    for (name, cause) in [
        ("absent.png", "warning: cannot find the image `absent.png`"),
        ("broken.png", "warning: cannot read the image `broken.png`"),
        ("short.dds", "cut short"),
        ("wide.png", "4097 × 1"),
    ] {
        let loaded = folder.load("a.toml", textured(name));
        assert_says(&loaded, &[(3, cause)]);
        assert_eq!(pixels(&loaded, 0), None);
    }
    let loaded =
        folder.load("a.toml", "version = 1\n[[emitter]]\naffectors.color_image = 'absent.png'");
    assert_says(&loaded, &[(3, "error: cannot find the image")]);
    assert_eq!(loaded.effects, []);
}

#[test]
fn names_may_have_backslashes_and_other_case_and_share_one_decode() {
    let folder = Folder::new();
    folder.paint("Art/Fumée.png", ORANGE);
    let loaded = folder
        .load("a.toml", textured("art\\FUMÉE.PNG") + "[[emitter]]\nlook.texture = 'Art/Fumée.png'");
    assert!(Arc::ptr_eq(&pixels(&loaded, 0).unwrap(), &pixels(&loaded, 1).unwrap()));
}

#[test]
fn images_come_from_the_effects_folder_then_the_asset_folders_and_nowhere_else() {
    let folder = Folder::new();
    folder.paint("effects/both.png", ORANGE);
    folder.paint("art/both.png", [0; 4]);
    folder.paint("art/only.png", [9; 4]);
    folder.paint("private.png", [7; 4]);
    let options = LoadOptions { asset_dirs: vec![folder.path("art")], ..LoadOptions::default() };
    let found = |name: &str| {
        let loaded = formats::load(folder.write("effects/a.toml", textured(name)), &options);
        pixels(&loaded, 0).map(|image| image[(0, 0)].0)
    };
    assert_eq!(found("both.png"), Some(ORANGE));
    assert_eq!(found("only.png"), Some([9; 4]));
    assert_eq!(found("../art/only.png"), Some([9; 4]));
    assert_eq!(found("../private.png"), None);
    assert_eq!(found(folder.path("private.png").to_str().unwrap()), None);
}

#[test]
fn skipping_sprites_still_reads_colour_images() {
    let folder = Folder::new();
    folder.paint("ramp.png", ORANGE);
    let path =
        folder.write("a.toml", textured("absent.png") + "affectors.colour_image = 'ramp.png'");
    let loaded = formats::load(path, &LoadOptions { skip_sprites: true, ..LoadOptions::default() });
    assert_says(&loaded, &[]);
    let ramp = loaded.effects[0].emitters[0].affectors.colour_image.clone().unwrap();
    assert_eq!(ramp.pixels.unwrap()[(1, 0)].0, ORANGE);
}
