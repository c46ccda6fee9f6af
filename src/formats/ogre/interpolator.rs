//! Turns the six stages of a `ColourInterpolator` into a gradient.

use glam::Vec4;

use super::settings::Settings;
use super::value::Value;
use crate::effect::{Colour, Key};

const STAGES: usize = 6;
/// A stage that is not set still counts, so a ramp that stops early heads for this.
const UNSET: Vec4 = Vec4::new(0.5, 0.5, 0.5, 0.0);

/// Stage times may be out of order or outside life, so each span between two is worked out alone.
pub(super) fn keys(settings: &mut Settings) -> Vec<Key<Colour>> {
    let stages: [Key<Vec4>; STAGES] = std::array::from_fn(|index| Key {
        at: settings.number(&format!("time{index}"), 1.0),
        value: settings.get(&format!("colour{index}")).map_or(UNSET, Value::colour),
    });
    let mut times: Vec<f32> =
        stages.iter().map(|stage| stage.at.clamp(0.0, 1.0)).chain([0.0, 1.0]).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();

    let mut keys = Vec::new();
    for span in times.windows(2) {
        let [from, to] = stages_around(&stages, span[0].midpoint(span[1]));
        keys.extend(span.iter().map(|&at| {
            let share = if from.at < to.at { (at - from.at) / (to.at - from.at) } else { 0.0 };
            Key { at, value: Colour::Numbers(from.value.lerp(to.value, share.clamp(0.0, 1.0))) }
        }));
    }
    keys.dedup();
    keys
}

/// The two stages that OGRE mixes at the share of life `at`.
fn stages_around(stages: &[Key<Vec4>; STAGES], at: f32) -> [Key<Vec4>; 2] {
    let [first, .., last] = *stages;
    if at <= first.at {
        return [first; 2];
    }
    let pair = stages.windows(2).find(|pair| (pair[0].at..pair[1].at).contains(&at));
    pair.filter(|_| at < last.at).map_or([last; 2], |pair| [pair[0], pair[1]])
}
