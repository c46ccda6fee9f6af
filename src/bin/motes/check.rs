//! `motes check`: every problem of some files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use motes::formats::Diagnostic;

use crate::source::{Source, Sprites};
use crate::{Result, tell};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// `.toml` effects, OGRE `.particle` scripts or cocos2d `.plist` files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args, source: &Source) -> Result<()> {
    match args.files.iter().filter(|file| !passes(file, source)).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {} files did not pass", args.files.len()).into()),
    }
}

/// Prints the file's problems, and the effects that load.
fn passes(file: &Path, source: &Source) -> bool {
    let loaded = source.load(file, Sprites::Load);
    let mut problems: Vec<Diagnostic> = match &source.effect {
        Some(name) => loaded.diagnostics_for(name).cloned().collect(),
        None => loaded.diagnostics.clone(),
    };
    // A file with nothing to play, or without the effect named, has no error to show for it yet.
    if !problems.iter().any(Diagnostic::is_error)
        && let Err(absent) = loaded.effect(source.effect.as_deref())
    {
        problems.extend(absent.diagnostics);
    }
    problems.iter().for_each(tell);
    for effect in &loaded.effects {
        if source.effect.as_ref().is_none_or(|name| *name == effect.name) {
            // The verdict is the exit status, which a closed pipe must not change.
            writeln!(io::stdout(), "{}: `{}` loads", file.display(), effect.name).ok();
        }
    }
    !problems.iter().any(Diagnostic::is_error)
}
