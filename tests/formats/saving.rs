//! Writing effects.

use std::fs;

use image::ImageFormat;
use motes::effect::*;
use motes::formats;

use crate::cocos::{embedding, encoded, plist};
use crate::{Folder, assert_says};

const TIDY: &str = r#"version = 1
size = 0.1

[[emitter]]
shape.box.size = [4, 0.3, 4]
lifetime = [1, 2.5]
bursts = [{ time = 0, count = 3 }]

[emitter.affectors]
rotation = { start = [0, 360], speed = -40 }
colour_gradient = [
  [0, [0.123, 0.456, 0.789]],
  [0.5, [0.123, 0.456, 0.789, 0.5]],
  [1, [0.9, 0.8, 0.7]],
]

[emitter.look]
blend = "additive"

[[emitter]]
shape.cone = { radius = 0.5, angle = 25, arc = 180 }

[emitter.affectors]
speed_curve = { min = [[0, 1]], max = [[0, 1], [1, 0]] }
size_by_speed = [[0, 1], [8, [1, 3]]]

[[field]]
kind = "vortex"

[[collider]]
shape.sphere.radius = 2
layers = [0, 3]
"#;

#[test]
fn a_tidy_file_is_written_back_as_it_was() {
    assert_eq!(Effect::from_toml(TIDY).unwrap().to_toml().replace("name = \"effect\"\n", ""), TIDY);
}

#[test]
fn the_gallery_survives_being_written() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/effects")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let effect = Effect::open(&path).unwrap();
            let copy = Folder::new();
            formats::save(&effect, copy.path("a.toml")).unwrap();
            assert_eq!(Effect::open(copy.path("a.toml")).unwrap(), effect);
        }
    }
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn images_are_written_once_and_never_over_another() {
    let (source, target) = (Folder::new(), Folder::new());
    source.paint("art/ramp.tga", [1; 4]);
    source.paint("there.png", [2; 4]);
    target.paint("there.png", [2; 4]);
    target.paint("RAMP.png", [3; 4]);
    let emitter =
        "[[emitter]]\nlook.texture = 'there.png'\naffectors.colour_image = 'art/ramp.tga'\n";
    let effect = &source.load("a.toml", format!("version = 1\n{emitter}{emitter}")).effects[0];

    let path = target.path("b.toml");
    assert_eq!(formats::save(effect, &path).unwrap(), [target.path("ramp_2.png")]);
    assert!(formats::save(effect, &path).unwrap().is_empty());
    assert_eq!(names(&target), ["RAMP.png", "b.toml", "ramp_2.png", "there.png"]);
    let image = Effect::open(&path).unwrap().emitters[1].affectors.colour_image.clone().unwrap();
    assert_eq!(image.pixels.unwrap()[(0, 0)].0, [1; 4]);
}

#[test]
fn an_embedded_image_stays_in_the_folder_whatever_its_name() {
    let folder = Folder::new();
    let image = embedding(&encoded([5; 4], ImageFormat::Tiff));
    let text = plist(&format!("{image} textureFileName=<string>../a:b</string>"));
    let effect = &folder.load("a.plist", text).effects[0];
    assert_eq!(formats::save(effect, folder.path("a.toml")).unwrap(), [folder.path("a_b.png")]);
    assert_says(&formats::load(folder.path("a.toml"), &Default::default()), &[]);
}

#[test]
fn a_failed_save_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.write("a.toml/kept", "");
    let error = formats::save(&Effect::default(), folder.path("a.toml")).unwrap_err();
    assert_eq!(error.path, folder.path("a.toml"));
    assert_eq!(names(&folder), ["a.toml"]);
}
