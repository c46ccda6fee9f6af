//! The effects and demos that the executable carries. They need no files.

use motes::Effect;
use motes::demos::{PageTurn, UvPick};
use motes::formats::Loaded;

use crate::Result;
use crate::view::MakeDemo;

const FILES: [&str; 5] = [
    include_str!("../../../effects/fountain.toml"),
    include_str!("../../../effects/fire.toml"),
    include_str!("../../../effects/smoke.toml"),
    include_str!("../../../effects/sparks.toml"),
    include_str!("../../../effects/flipbook.toml"),
];

/// As if they came from one file. The demos' effects are last.
pub(crate) fn load() -> Result<Loaded> {
    let of_demos = [UvPick::effect(), PageTurn::effect()].map(Ok);
    let effects = FILES.into_iter().map(Effect::from_toml).chain(of_demos);
    let effects = effects.collect::<std::result::Result<_, _>>()?;
    Ok(Loaded { path: "the gallery".into(), effects, diagnostics: Vec::new() })
}

/// The demo that plays the gallery's effect of this name, if one does.
pub(crate) fn demo(name: &str) -> Option<MakeDemo> {
    match name {
        "uv_pick" => Some(Box::new(|| Box::new(UvPick::on_plane()))),
        "page_turn" => Some(Box::new(|| Box::new(PageTurn::default()))),
        _ => None,
    }
}
