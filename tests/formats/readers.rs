//! Loading from a host's own files.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use image::ImageFormat;
use motes::PlayableFile;
use motes::formats::{self, AssetReader, LoadOptions};

use crate::cocos::{embedding, encoded, plist};
use crate::images::pixels;
use crate::{Folder, assert_says};

/// It cannot list its files, and notes each that is asked for.
struct Archive {
    files: HashMap<String, Vec<u8>>,
    asked: Mutex<Vec<String>>,
}

impl AssetReader for Archive {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.asked.lock().unwrap().push(path.to_owned());
        match path {
            "endless.toml" => Ok(Box::new(io::repeat(b' '))),
            "fx/locked.png" => Err(io::Error::other("the archive is locked")),
            _ => self.files.open(path),
        }
    }
}

fn files(files: &[(&str, &[u8])]) -> HashMap<String, Vec<u8>> {
    files.iter().map(|&(path, bytes)| (path.to_owned(), bytes.to_vec())).collect()
}

fn through(reader: Arc<impl AssetReader + 'static>) -> LoadOptions {
    LoadOptions { reader: Some(reader), ..LoadOptions::default() }
}

fn textured(name: &str) -> String {
    format!("version = 1\n[[emitter]]\nlook.texture = '{name}'")
}

fn png(value: u8) -> Vec<u8> {
    encoded([value; 4], ImageFormat::Png)
}

#[test]
fn scripts_imports_materials_textures_and_variants_all_come_from_the_reader() {
    let script = b"import * from \"base.inc\"\nparticle_system a : base { material Puff\n }";
    let media = files(&[
        ("media/particle/a.particle", script),
        ("media/particle/a_shader.particle", script),
        ("media/particle/base.inc", b"abstract particle_system base { emitter Point { } }"),
        (
            "media/Materials/scripts/fx.material",
            b"material Puff { technique { pass { texture_unit { texture PUFF.png\n } } } }",
        ),
        ("media/Materials/textures/puff.png", &png(5)),
    ]);
    let options = through(Arc::new(media));
    let file = PlayableFile::load("./media/particle/a.particle", &options);
    for loaded in [&file.plain, &file.shader.unwrap()] {
        assert_says(loaded, &[]);
        assert_eq!(pixels(loaded, 0).unwrap()[(0, 0)].0, [5; 4]);
    }

    let named = LoadOptions { skip_textures: true, ..options };
    let loaded = formats::load("media/particle/a.particle", &named);
    assert_says(&loaded, &[]);
    assert_eq!(pixels(&loaded, 0), None);
    assert_eq!(loaded.effects[0].texture_names(), ["PUFF.png"].into());
}

#[test]
fn a_reader_is_asked_only_for_plain_paths_within_the_folders() {
    let files = files(&[("fx/own.png", &png(1)), ("art/b.png", &png(2)), ("secret.png", &png(3))]);
    let archive = Arc::new(Archive { files, asked: Mutex::default() });
    let options = LoadOptions { asset_dirs: vec!["art/".into()], ..through(archive.clone()) };
    let load = |name| formats::load_bytes("./fx/a.toml", textured(name).as_bytes(), &options);
    let found = |name| pixels(&load(name), 0).map(|image| image[(0, 0)][0]);
    assert_eq!(["./own.png", "b.png", "..\\art\\b.png"].map(found), [1, 2, 2].map(Some));
    assert_eq!(["../secret.png", "/secret.png", "../../fx/own.png"].map(found), [None; 3]);
    let mut asked = archive.asked.lock().unwrap().clone();
    asked.sort();
    asked.dedup();
    assert_eq!(asked, ["art/b.png", "fx/b.png", "fx/own.png"]);

    assert_says(&load("locked.png"), &[(3, "the archive is locked")]);
    assert_says(&formats::load("endless.toml", &options), &[(0, "larger than 4 MiB")]);
}

#[test]
fn with_a_reader_the_file_system_is_not_used() {
    let folder = Folder::new();
    folder.paint("a.png", [1; 4]);
    let (text, options) = (textured("a.png"), through(Arc::new(files(&[]))));
    let path = folder.write("a.toml", &text);
    folder.write("a_shader.toml", &text);
    let file = PlayableFile::load(&path, &options);
    assert_says(&file.plain, &[(0, "cannot read the file")]);
    assert_eq!(file.shader, None);
    assert_says(&formats::load_bytes(&path, text.as_bytes(), &options), &[(3, "cannot find")]);
    assert_says(&formats::load_bytes(&path, text.as_bytes(), &LoadOptions::default()), &[]);
}

#[test]
fn skipping_textures_keeps_one_that_the_file_embeds() {
    let options = LoadOptions { skip_textures: true, ..LoadOptions::default() };
    let text = plist(&format!("blendFuncSource=1 blendFuncDestination=771 {}", embedding(&png(7))));
    let loaded = formats::load_bytes("a.plist", text.as_bytes(), &options);
    assert_says(&loaded, &[]);
    assert_eq!(pixels(&loaded, 0).unwrap()[(0, 0)].0, [7; 4]);
}
