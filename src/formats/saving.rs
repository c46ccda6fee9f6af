//! Writes an effect's file, and the images that it needs beside it.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use image::ImageFormat;

use super::files::{self, Files, Folders};
use super::images;
use crate::effect::{Effect, Image, NamedImage, Texture};

/// Why an effect could not be saved.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", .path.display())]
pub struct SaveError {
    /// The effect's file, or one of its images.
    pub path: PathBuf,
    /// What went wrong.
    pub source: io::Error,
}

/// Writes `effect` as TOML, replacing any file at `path` in one step.
///
/// Each image that the file would not find from there is written beside it as a PNG, under a name
/// that no other picture has. Returns the paths of those.
pub fn save(effect: &Effect, path: impl AsRef<Path>) -> Result<Vec<PathBuf>, SaveError> {
    let path = path.as_ref();
    let (mut effect, mut written) = (effect.clone(), Vec::new());
    for emitter in &mut effect.emitters {
        let texture = match &mut emitter.look.texture {
            Texture::Image(image) => Some(image),
            Texture::Builtin(_) => None,
        };
        for image in texture.into_iter().chain(&mut emitter.affectors.colour_image) {
            written.extend(settle(image, path)?);
        }
    }
    write(path, Ok(effect.to_toml().into()))?;
    Ok(written)
}

/// Gives `image` a name that leads from `file` to its pixels. Returns any file written for that.
fn settle(image: &mut NamedImage, file: &Path) -> Result<Option<PathBuf>, SaveError> {
    // A bare name would stand for a built-in sprite.
    if !image.name.contains('.') {
        image.name.insert_str(0, "./");
    }
    let Some(pixels) = &image.pixels else {
        return Ok(None);
    };
    let folders = Folders::around(Files::default(), file, &[]);
    let is_same =
        |path: &Path| images::read(&folders.files, path).is_ok_and(|there| there == **pixels);
    if folders.find(&image.name).is_some_and(|path| is_same(&path)) {
        return Ok(None);
    }
    let stem = portable_stem(&image.name);
    for copy in 1.. {
        image.name = if copy == 1 { format!("{stem}.png") } else { format!("{stem}_{copy}.png") };
        match folders.find(&image.name) {
            Some(path) if is_same(&path) => return Ok(None),
            Some(_) => {}
            None => break,
        }
    }
    let path = file.with_file_name(&image.name);
    write(&path, png(pixels))?;
    Ok(Some(path))
}

/// A name comes from an effect's file, so it may hold anything.
fn portable_stem(name: &str) -> String {
    let name = name.replace('\\', "/");
    let stem = Path::new(&name).file_stem().map_or("image".into(), |stem| stem.to_string_lossy());
    let tame = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    stem.chars().take(48).map(tame).collect()
}

fn png(pixels: &Image) -> io::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

fn write(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<(), SaveError> {
    let written = bytes.and_then(|bytes| files::replace(path, &bytes));
    written.map_err(|source| SaveError { path: path.to_owned(), source })
}
