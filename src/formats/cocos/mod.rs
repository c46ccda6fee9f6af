//! The `.plist` effects of cocos2d and Particle Designer, by the rules of `docs/importing.md`.

mod binary;
mod emitter;
mod keys;
mod look;
mod motion;

use glam::Vec2;

use super::assets::Assets;
use super::loaded::Loaded;
use crate::effect::{ColourSpace, Effect, Space};
use keys::Keys;

/// The `positionType` whose particles follow their node.
const GROUPED: f64 = 2.0;

pub(super) fn read(bytes: &[u8], assets: &mut Assets, loaded: &mut Loaded) {
    let mut keys = match Keys::parse(&loaded.path, bytes) {
        Ok(keys) => keys,
        Err(error) => return loaded.diagnostics.push(error),
    };
    let name = loaded.stem();
    let mut emitter = emitter::translate(&mut keys);
    motion::translate(&mut keys, &mut emitter);
    look::translate(&mut keys, &name, assets, &mut emitter.look);
    let effect = Effect {
        name,
        // So that size factors are sizes.
        size: Vec2::ONE,
        quota: Some(keys.number("maxParticles") as u32),
        space: if keys.number("positionType") == GROUPED { Space::Local } else { Space::World },
        planar: true,
        colour_space: ColourSpace::Gamma,
        emitters: vec![emitter],
        ..Effect::default()
    };

    loaded.diagnostics.append(&mut keys.notes);
    if loaded.has_errors() {
        return;
    }
    let place = keys.place("maxParticles");
    loaded.diagnostics.extend(effect.validate().into_iter().map(|problem| {
        place.error(format!("the effect's `{}` {}", problem.path, problem.cause), problem.remedy)
    }));
    if !loaded.has_errors() {
        loaded.effects.push(effect);
    }
}
