//! Translates what both modes share: timing, size, spin and colour.

use glam::Vec4;

use super::keys::Keys;
use crate::effect::limits::{MAX_RATE, MIN_RATE};
use crate::effect::{Affectors, Colour, ColourRange, Emitter, Range, Rotation, Scale};

/// The runtimes emit once a frame, and effects were made at this frame rate.
const HZ: f64 = 60.0;

pub(super) fn translate(keys: &mut Keys) -> Emitter {
    let (size, colour) = (keys.range("startParticleSize"), colour_range(keys, "startColor"));
    // Two draws from one range still differ.
    let end_size =
        keys.end_range("finishParticleSize").filter(|&end| end != size || end.min != end.max);
    let end_colour = colour_range(keys, "finishColor");
    let mut emitter = Emitter {
        size_factor: size,
        colour,
        affectors: Affectors {
            scale: end_size.map(Scale::To),
            colour_to: (end_colour != colour || colour.per_channel).then_some(end_colour),
            rotation: rotation(keys),
            ..Affectors::default()
        },
        ..Emitter::default()
    };
    timing(keys, &mut emitter);
    emitter
}

fn timing(keys: &mut Keys, emitter: &mut Emitter) {
    let pool = keys.number("maxParticles").floor();
    if pool < 1.0 {
        keys.fail("maxParticles", "leaves no room for a particle", "use 1 or more");
    }
    let Range { min, max } = keys.range("particleLifespan");
    if max <= 0.0 {
        keys.fail("particleLifespan", "and its variance give no life", "make either above 0");
    }
    emitter.lifetime = Range::new(min.max(0.0), max);

    let asked = match keys.number("emissionRate") {
        rate if rate > 0.0 => rate,
        _ => pool / keys.number("particleLifespan").abs(),
    };
    // A frame can do no more than refill the pool, and a particle that draws no life is never seen.
    let surviving = if min < 0.0 { max / (max - min) } else { 1.0 };
    emitter.rate = Some((asked.min(pool * HZ) as f32 * surviving).clamp(MIN_RATE, MAX_RATE));

    // Editors store single precision, so a whole number of frames may be a hair over.
    let seconds = keys.number("duration");
    let frames = (seconds * HZ - 1e-3).ceil().max(1.0);
    emitter.duration = (seconds >= 0.0).then(|| ((frames / HZ) as f32).into());
}

fn rotation(keys: &mut Keys) -> Option<Rotation> {
    let (start, end) = (keys.range("rotationStart"), keys.range("rotationEnd"));
    let end = (end != start || end.min != end.max).then_some(end);
    Some(Rotation { start, end, ..Rotation::default() }).filter(|it| *it != Rotation::default())
}

fn colour_range(keys: &mut Keys, key: &str) -> ColourRange {
    let channels = ["Red", "Green", "Blue", "Alpha"]
        .map(|channel| keys.spread(&format!("{key}{channel}"), &format!("{key}Variance{channel}")));
    let start = Vec4::from(channels.map(|channel| channel.min));
    let end = Vec4::from(channels.map(|channel| channel.max));
    ColourRange {
        start: Colour::Numbers(start),
        end: Colour::Numbers(end),
        per_channel: start != end,
        clamp: start.min_element() < 0.0 || end.max_element() > 1.0,
    }
}
