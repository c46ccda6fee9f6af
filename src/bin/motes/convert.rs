//! `motes convert`: an effect in our own format.

use std::path::PathBuf;

use motes::formats;

use crate::source::{Source, Sprites};
use crate::{Result, tell};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A `.toml` effect, an OGRE `.particle` script or a cocos2d `.plist`
    file: PathBuf,
    /// The file to write. Images, meshes and grids that it would not find are written beside it
    #[arg(short, long, value_name = "OUT.toml", value_parser = toml_path)]
    output: PathBuf,
}

pub(crate) fn run(Args { file, output }: &Args, source: &Source) -> Result<()> {
    let effect = source.open(file, Sprites::Load)?;
    if output.canonicalize().ok() == Some(file.canonicalize()?) {
        let name = output.display();
        return Err(format!("{name} is the file being converted; choose another output").into());
    }
    for image in formats::save(&effect, output)? {
        tell(format_args!("note: wrote {}, which the effect needs", image.display()));
    }
    Ok(())
}

fn toml_path(text: &str) -> std::result::Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_toml = path.extension().is_some_and(|its| its.eq_ignore_ascii_case("toml"));
    is_toml.then_some(path).ok_or("write a name that ends in .toml")
}
