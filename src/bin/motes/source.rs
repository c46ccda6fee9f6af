//! The options that say which effect to load, and from where.

use std::path::{Path, PathBuf};

use motes::Effect;
use motes::formats::{self, LoadOptions, Loaded};

use crate::{Result, tell, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Effect")]
pub(crate) struct Source {
    /// The effect to use, of a file that has several [default: the first]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) effect: Option<String>,
    /// Another folder to find materials and textures in; may be repeated
    #[arg(long, global = true, value_name = "DIR", value_parser = values::folder)]
    assets: Vec<PathBuf>,
}

/// Whether a command needs what only drawing uses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sprites {
    Load,
    Skip,
}

impl Source {
    pub(crate) fn load(&self, file: &Path, sprites: Sprites) -> Loaded {
        let skip_sprites = sprites == Sprites::Skip;
        formats::load(file, &LoadOptions { asset_dirs: self.assets.clone(), skip_sprites })
    }

    /// The chosen effect of a file. Its warnings are printed.
    pub(crate) fn open(&self, file: &Path, sprites: Sprites) -> Result<Effect> {
        let loaded = self.load(file, sprites);
        let effect = loaded.effect(self.effect.as_deref())?;
        loaded.diagnostics_for(&effect.name).for_each(tell);
        if self.effect.is_none() && (loaded.effects.len() > 1 || loaded.has_errors()) {
            tell(format_args!(
                "note: using `{}`, the first effect that loads; `motes check` lists the file's \
                 effects, and `--effect` picks one",
                effect.name
            ));
        }
        Ok(effect.clone())
    }
}
