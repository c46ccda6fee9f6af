//! cocos2d's property lists.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::{Vec3, vec3};
use image::ImageFormat;
use motes::effect::*;
use motes::formats::Loaded;

use crate::{Folder, assert_says, windows_copies};

/// A file with one key to a line, from line 2, and then a pool of 60 that each live 2 seconds.
/// `keys` are words such as `speed=3`; a value that begins with `<` is a whole element.
pub(crate) fn plist(keys: &str) -> String {
    let defaults = ["maxParticles=60", "particleLifespan=2", "duration=-1"];
    let unset = defaults.into_iter().filter(|it| !keys.contains(&it[..=it.find('=').unwrap()]));
    let lines =
        keys.split_whitespace().chain(unset).map(|pair| match pair.split_once('=').unwrap() {
            (key, element) if element.starts_with('<') => format!("<key>{key}</key>{element}\n"),
            (key, number) => format!("<key>{key}</key><real>{number}</real>\n"),
        });
    format!("<plist version=\"1.0\"><dict>\n{}</dict></plist>", lines.collect::<String>())
}

fn load(keys: &str) -> Loaded {
    let folder = Folder::new();
    folder.paint("there.png", [200, 100, 0, 51]);
    folder.load("a.plist", plist(&format!("{keys} textureFileName=<string>there.png</string>")))
}

fn emitter(keys: &str) -> Emitter {
    load(keys).effect(None).unwrap().emitters[0].clone()
}

fn texel(loaded: &Loaded) -> [u8; 4] {
    match &loaded.effects[0].emitters[0].look.texture {
        Texture::Image(image) => image.pixels.as_ref().unwrap()[(0, 0)].0,
        builtin => panic!("{builtin:?}"),
    }
}

pub(crate) fn encoded(colour: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    Image::from_pixel(2, 2, colour.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The key that embeds an image file.
pub(crate) fn embedding(file: &[u8]) -> String {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(file).unwrap();
    format!("textureImageData=<string>{}</string>", STANDARD.encode(gzip.finish().unwrap()))
}

#[test]
fn gravity_mode_is_a_planar_gamma_effect() {
    let loaded = load(
        "angle=180 angleVariance=360 speed=10 speedVariance=-2 gravityy=-5 sourcePositionx=160
         sourcePositionVariancex=3 radialAcceleration=4 tangentialAccelVariance=1",
    );
    assert_says(&loaded, &[]);
    let effect = &loaded.effects[0];
    assert_eq!(
        (effect.name.as_str(), effect.quota, effect.planar, effect.colour_space),
        ("a", Some(60), true, ColourSpace::Gamma)
    );
    let read = &effect.emitters[0];
    assert_eq!((read.position, read.direction, read.angle), (Vec3::ZERO, Vec3::NEG_X, 180.0));
    assert_eq!((read.speed, read.rate, read.duration), (Range::new(8.0, 12.0), Some(30.0), None));
    assert_eq!(read.shape, Shape::Box { size: vec3(6.0, 0.0, 0.0) });
    assert_eq!(read.shape_axes, Some(Vec3::AXES));
    let expected = Affectors {
        force: Some(vec3(0.0, -5.0, 0.0)),
        radial_acceleration: Some(4.0.into()),
        tangential_acceleration: Some(Range::new(-1.0, 1.0)),
        ..Affectors::default()
    };
    assert_eq!(read.affectors, expected);
    assert_eq!(load("positionType=2").effects[0].space, Space::Local);
}

#[test]
fn a_flip_reverses_gravity_mode_and_mirrors_radius_mode() {
    let read = emitter("yCoordFlipped=-1 angle=90 gravityx=2 radialAcceleration=3");
    assert_eq!((read.direction, read.affectors.force), (Vec3::NEG_Y, Some(Vec3::X * -2.0)));
    assert_eq!(read.affectors.radial_acceleration, Some((-3.0).into()));

    let keys = "emitterType=1 angle=30 angleVariance=5 rotatePerSecond=90 maxRadius=7 speed=9";
    let orbit = Orbit {
        start: Range::new(205.0, 215.0),
        speed: 90.0.into(),
        radius: 7.0.into(),
        end_radius: Some(0.0.into()),
    };
    assert_eq!((emitter(keys).affectors.orbit, emitter(keys).speed), (Some(orbit), 0.0.into()));
    assert_eq!(
        emitter(&format!("{keys} yCoordFlipped=-1 minRadius=-1")).affectors.orbit,
        Some(Orbit {
            start: Range::new(145.0, 155.0),
            speed: (-90.0).into(),
            end_radius: None,
            ..orbit
        })
    );
}

#[test]
fn draws_with_no_life_thin_the_rate() {
    let timing = |keys| {
        let read = emitter(keys);
        (read.lifetime, read.rate.unwrap(), read.duration.map(|on| on.max))
    };
    assert_eq!(timing("particleLifespanVariance=4"), (Range::new(0.0, 6.0), 22.5, None));
    assert_eq!(timing("emissionRate=7 duration=0.100000001"), (2.0.into(), 7.0, Some(0.1)));
    // One frame fills the pool, and half of it lives.
    assert_eq!(
        timing("particleLifespan=0 particleLifespanVariance=1 duration=0.01"),
        (Range::new(0.0, 1.0), 1800.0, Some(1.0 / 60.0))
    );
}

#[test]
fn size_spin_and_colour_go_from_start_to_finish() {
    let read = emitter(
        "startParticleSize=4 startParticleSizeVariance=6 finishParticleSize=9 rotationEnd=90
         rotationIsDir=<true/> startColorRed=0.75 startColorVarianceRed=0.5 finishColorAlpha=1",
    );
    assert_eq!(read.size_factor, Range::new(-2.0, 10.0));
    assert_eq!(read.affectors.scale, Some(Scale::To(9.0.into())));
    assert_eq!(
        read.affectors.rotation,
        Some(Rotation { end: Some(90.0.into()), align: true, ..Rotation::default() })
    );
    let [start, end] = [0.25, 1.25].map(|red| Colour::rgba(red, 0.0, 0.0, 0.0));
    assert_eq!(read.colour, ColourRange { start, end, per_channel: true, clamp: true });
    assert_eq!(read.affectors.colour_to, Some(Colour::rgba(0.0, 0.0, 0.0, 1.0).into()));
    assert_eq!(emitter("startParticleSize=4 finishParticleSize=-1").affectors.scale, None);
}

#[test]
fn textures_are_premultiplied_unless_the_blend_does_it() {
    use BlendFactor::{One, OneMinusSourceAlpha};
    let (straight, premultiplied) = ([200, 100, 0, 51], [40, 20, 0, 51]);
    let factors = |source, destination| Blend::Factors { source, destination };
    for (source, destination, blend, expected, warnings) in [
        (1, 771, Blend::Alpha, straight, 0),
        (770, 1, Blend::Additive, premultiplied, 0),
        (770, 772, Blend::Additive, premultiplied, 0),
        (1, 1, factors(One, One), premultiplied, 0),
        (772, 771, factors(One, OneMinusSourceAlpha), premultiplied, 0),
        (0, 0, Blend::Alpha, straight, 1),
        (2, 1, Blend::Alpha, straight, 1),
    ] {
        let loaded = load(&format!("blendFuncSource={source} blendFuncDestination={destination}"));
        assert_eq!((loaded.effects[0].emitters[0].look.blend, texel(&loaded)), (blend, expected));
        assert_eq!(loaded.diagnostics.len(), warnings);
    }
    let stand_in = Folder::new().load("a.plist", plist("blendFuncSource=1 blendFuncDestination=1"));
    assert_says(&stand_in, &[(0, "names no image")]);
    assert_eq!(stand_in.effects[0].emitters[0].look.texture, Texture::Builtin(Sprite::Dot));
}

#[test]
fn an_embedded_image_stands_in_for_a_missing_file() {
    let (folder, colour) = (Folder::new(), [1, 2, 3, 4]);
    let png = encoded(colour, ImageFormat::Png);
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&png).unwrap();
    let data = format!("textureImageData=<data>{}</data>", STANDARD.encode(zlib.finish().unwrap()));
    let named = |key: &str| plist(&format!(r"{key} textureFileName=<string>C:\art\t.png</string>"));
    for key in [embedding(&png), embedding(&encoded(colour, ImageFormat::Tiff)), data] {
        let loaded = folder.load("a.plist", named(&key).replace("H4sI", "H4\n\tsI"));
        assert_says(&loaded, &[]);
        assert_eq!(texel(&loaded), colour);
    }
    for (key, why) in [
        ("textureImageData=<string>H4sIA</string>".to_owned(), "is damaged"),
        (embedding(b"not an image"), "is damaged"),
        (embedding(&vec![0; 129 << 20]), "larger than 128 MiB"),
    ] {
        let loaded = folder.load("a.plist", named(&key));
        assert_says(&loaded, &[(2, why)]);
        assert_eq!(loaded.effects.len(), 1);
    }
    assert_says(&folder.load("a.plist", named("")), &[(2, "cannot find the image `t.png`")]);
    folder.paint("t.png", [9; 4]);
    assert_eq!(texel(&folder.load("a.plist", named(&embedding(&png)))), [9; 4]);
}

#[test]
fn a_tiff_with_associated_alpha_is_made_straight() {
    use tiff::encoder::{TiffEncoder, colortype::RGBA8};
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<RGBA8>(1, 1).unwrap();
    image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, 1_u16).unwrap();
    image.write_data(&[40, 20, 0, 51]).unwrap();
    let loaded = Folder::new().load("a.plist", plist(&embedding(file.get_ref())));
    assert_eq!(texel(&loaded), [200, 100, 0, 51]);
}

#[test]
fn other_ways_of_saving_a_file_mean_the_same() {
    let folder = Folder::new();
    let text = plist("speed=3 blendFuncSource=<integer>770</integer> blendFuncDestination=1");
    let clean = folder.load("a.plist", &text).effects;
    assert_eq!(clean[0].emitters[0].speed, 3.0.into());
    let mut binary = Vec::new();
    plist::Value::from_reader_xml(text.as_bytes()).unwrap().to_writer_binary(&mut binary).unwrap();
    let edited = [
        text.replace("<real>3</real>", "<string> 3 </string>"),
        text.replace(">770<", ">770.0<"),
        text.replace("</dict>", "<key>maxRadius</key><real>__RADIUS__</real></dict>"),
        text.replace("</dict>", "<key>gravityx</key><real/></dict>"),
    ];
    for copy in windows_copies(&text).into_iter().chain([binary]).chain(edited.map(Vec::from)) {
        assert_eq!(folder.load("a.plist", copy).effects, clean);
    }
}

#[test]
fn faults_are_reported_at_their_lines() {
    let loaded = load("speed=1,5 maxParticles=0 particleLifespan=0 angle=nan");
    assert_says(&loaded, &[(2, "holds `1,5`"), (3, "no room"), (4, "no life"), (5, "holds `nan`")]);
    assert_eq!(loaded.effects, []);
    assert_says(&load("emitterType=2"), &[(2, "no known mode")]);
    let folder = Folder::new();
    let atlas = "<plist><dict><key>frames</key><dict/></dict></plist>";
    assert_says(&folder.load("a.plist", atlas), &[(0, "not a particle effect")]);
    let unclosed = plist("").replace("2</real>", "2");
    assert_says(&folder.load("a.plist", unclosed), &[(4, "not a well-formed")]);
}

#[test]
fn a_binary_file_that_multiplies_itself_is_refused() {
    // Each list holds the next one twice, and the last object is `false`.
    const LISTS: u8 = 40;
    let mut file = b"bplist00".to_vec();
    file.extend((1..=LISTS).flat_map(|next| [0xa2, next, next]).chain([0x08]));
    let table = file.len() as u64;
    file.extend((0..=LISTS).map(|object| 8 + 3 * object).chain([0, 0, 0, 0, 0, 0, 1, 1]));
    file.extend([u64::from(LISTS) + 1, 0, table].into_iter().flat_map(u64::to_be_bytes));
    assert_says(&Folder::new().load("a.plist", file), &[(0, "repeats")]);
}
