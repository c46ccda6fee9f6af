//! Reads effect files: Motes' own TOML, OGRE's `.particle` scripts and cocos2d's `.plist` files.
//!
//! [`Effect::open`] is the short way. [`load`] also gives the warnings, and every effect of a file.
//! [`save`] writes any effect as TOML.

mod assets;
mod cocos;
mod diagnostic;
mod files;
mod images;
mod loaded;
mod native;
mod ogre;
mod saving;
mod spelling;

pub use diagnostic::{Diagnostic, LoadError, Position, Severity};
pub use loaded::Loaded;
pub use saving::{SaveError, save};

use std::path::{Path, PathBuf};

use crate::effect::Effect;
use assets::Assets;
use diagnostic::Place;
use files::Folders;

/// How to load a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    /// Where to look for images, materials and imports that are not beside the file.
    pub asset_dirs: Vec<PathBuf>,
    /// Neither reads nor reports on what only drawing needs: sprite textures and materials.
    pub skip_sprites: bool,
}

/// Reads every effect of a file, in the format that its extension names.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Loaded {
    let path = path.as_ref();
    let mut loaded = Loaded::new(path);
    let place = Place::whole(path);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let read: fn(&[u8], &mut Assets, &mut Loaded) = match extension.to_str() {
        Some("toml") => |bytes, assets, loaded| native::read(&files::text(bytes), assets, loaded),
        Some("particle") => |bytes, assets, loaded| ogre::read(&files::text(bytes), assets, loaded),
        Some("plist") => cocos::read,
        _ => {
            let remedy = "name a `.toml` effect, an OGRE `.particle` script or a cocos2d `.plist`";
            loaded
                .diagnostics
                .push(place.error("this is not a kind of file that Motes reads", remedy));
            return loaded;
        }
    };
    match files::read_effect(path) {
        Ok(bytes) => {
            let folders = Folders::around(path, &options.asset_dirs);
            read(&bytes, &mut Assets::new(folders, options.skip_sprites), &mut loaded);
        }
        Err(error) => loaded.diagnostics.push(place.unreadable(&error)),
    }
    loaded.tidy();
    loaded
}

impl Effect {
    /// Reads the first effect of a file. Warnings, such as for a missing texture, are dropped.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        load(path, &LoadOptions::default()).effect(None).cloned()
    }

    /// Reads an effect from TOML text, without touching any file. A texture that is not built in
    /// is left without pixels.
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        let mut loaded = Loaded::new(Path::new("effect.toml"));
        native::read(text, &mut Assets::new(Folders::default(), true), &mut loaded);
        loaded.tidy();
        loaded.effect(None).cloned()
    }
}
