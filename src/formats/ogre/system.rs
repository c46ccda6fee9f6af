//! Translates a `particle_system` block into an effect.

use glam::vec2;

use super::affectors::{self, Folded};
use super::billboard;
use super::emitter::{self, ScriptEmitter};
use super::materials::Materials;
use super::script::Block;
use super::settings::Settings;
use super::value::{Value, choose};
use crate::effect::limits::MAX_EMITTERS;
use crate::effect::{ColourSpace, Effect, Emitter, Space};
use crate::formats::assets::Assets;
use crate::formats::diagnostic::Diagnostic;

const DEFAULT_QUOTA: u32 = 10;

/// The effect may still be invalid.
pub(super) fn translate(
    system: &Block,
    materials: &mut Materials,
    assets: &mut Assets,
    notes: &mut Vec<Diagnostic>,
) -> Result<Effect, Diagnostic> {
    if system.of_class("emitter").count() > MAX_EMITTERS {
        return Err(system
            .place
            .error(format!("the system has over {MAX_EMITTERS} emitters"), "split it"));
    }
    let mut emitters = Vec::new();
    let mut folded = Folded::default();
    for block in &system.blocks {
        let read = match choose(&block.class, &[("emitter", true), ("affector", false)]) {
            Ok(true) => choose(&block.name, emitter::KINDS)
                .map(|kind| emitters.push(emitter::translate(kind, block, notes))),
            Ok(false) => {
                choose(&block.name, affectors::KINDS).map(|kind| folded.add(kind, block, notes))
            }
            Err(remedy) => Err(remedy),
        };
        if let Err(remedy) = read {
            let cause =
                format!("`{} {}` is not known, so this block is skipped", block.class, block.name);
            notes.push(block.place.warning(cause, remedy));
        }
    }

    let mut settings = Settings::new(system, notes);
    let mut effect = Effect {
        name: system.name.clone(),
        size: vec2(
            settings.number("particle_width", 100.0),
            settings.number("particle_height", 100.0),
        )
        .abs(),
        quota: Some(settings.get("quota").map_or(DEFAULT_QUOTA, Value::count)),
        space: if settings.flag("local_space", false) { Space::Local } else { Space::World },
        colour_space: ColourSpace::Gamma,
        ..Effect::default()
    };
    let mut look = billboard::translate(&mut settings, folded.animation.as_ref(), &mut effect);
    let material = settings.get("material").map(Value::reference);
    settings.ignore(&[
        "sorted",
        "cull_each",
        "iteration_interval",
        "nonvisible_update_timeout",
        "emit_emitter_quota",
    ]);
    settings.finish();

    if !assets.skip_sprites {
        materials.apply(material.as_ref(), &mut look, assets, notes);
    }
    folded.fill_image(assets)?;
    effect.emitters = playing(emitters, notes);
    for emitter in &mut effect.emitters {
        folded.apply(emitter);
        emitter.look = look.clone();
    }
    Ok(effect)
}

/// Leaves out the emitters that only exist to be emitted. Their parents emit plain particles.
fn playing(emitters: Vec<ScriptEmitter>, notes: &mut Vec<Diagnostic>) -> Vec<Emitter> {
    let (mut emitters, emitted): (Vec<_>, Vec<_>) =
        emitters.into_iter().map(|read| (read.emitter, read.emits)).unzip();
    for child in emitted.into_iter().flatten().filter(|child| !child.name.is_empty()) {
        notes.push(child.place.warning(
            format!("emitted emitters are not supported, so plain particles are emitted in place of `{}`", child.name),
            super::NO_EQUIVALENT,
        ));
        emitters.retain(|emitter| emitter.name != child.name);
    }
    emitters
}
