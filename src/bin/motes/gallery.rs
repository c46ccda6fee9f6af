//! The effects that the executable carries. They use only built-in sprites.

use motes::Effect;
use motes::formats::Loaded;

use crate::Result;

const FILES: [&str; 5] = [
    include_str!("../../../effects/fountain.toml"),
    include_str!("../../../effects/fire.toml"),
    include_str!("../../../effects/smoke.toml"),
    include_str!("../../../effects/sparks.toml"),
    include_str!("../../../effects/flipbook.toml"),
];

/// As if they came from one file.
pub(crate) fn load() -> Result<Loaded> {
    let effects =
        FILES.into_iter().map(Effect::from_toml).collect::<std::result::Result<_, _>>()?;
    Ok(Loaded { path: "the gallery".into(), effects, diagnostics: Vec::new() })
}
