//! Translates the two ways in which particles move.

use glam::{DVec2, Vec3};

use super::keys::Keys;
use crate::effect::{Emitter, Orbit, Range, Shape};

pub(super) fn translate(keys: &mut Keys, emitter: &mut Emitter) {
    let flip = if keys.number("yCoordFlipped") < 0.0 { -1.0 } else { 1.0 };
    match keys.number("emitterType") {
        0.0 => gravity_mode(keys, flip, emitter),
        1.0 => radius_mode(keys, flip, emitter),
        _ => keys.fail("emitterType", "is no known mode", "use 0 for gravity or 1 for radius"),
    }
}

/// A flip moves a particle against its velocity, as if that and every force were reversed.
fn gravity_mode(keys: &mut Keys, flip: f32, emitter: &mut Emitter) {
    let heading = DVec2::from_angle(keys.number("angle").to_radians());
    // Rounding makes the right angles exact.
    emitter.direction = ((heading * 1e9).round() / 1e9).as_vec2().extend(0.0) * flip;
    emitter.angle = (keys.number("angleVariance").abs() as f32).min(180.0);
    emitter.speed = keys.range("speed");

    let size = 2.0 * vector(keys, "sourcePositionVariance").abs();
    if size != Vec3::ZERO {
        emitter.shape = Shape::Box { size };
        emitter.shape_axes = (emitter.direction.x != 0.0).then_some(Vec3::AXES);
    }

    let affectors = &mut emitter.affectors;
    affectors.force = Some(vector(keys, "gravity") * flip).filter(|&force| force != Vec3::ZERO);
    let mut acceleration = |way| {
        let range = keys.spread(&format!("{way}Acceleration"), &format!("{way}AccelVariance"));
        (range != Range::default()).then(|| mapped(range, |end| end * flip))
    };
    affectors.radial_acceleration = acceleration("radial");
    affectors.tangential_acceleration = acceleration("tangential");

    if keys.flag("rotationIsDir") {
        affectors.rotation.get_or_insert_default().align = true;
        // The sprite faces the velocity as it was before the flip: half a turn away.
        (emitter.look.flip_u, emitter.look.flip_v) = (flip < 0.0, flip < 0.0);
    }
}

/// The runtimes put a particle opposite to its angle. Here a flip mirrors only Y.
fn radius_mode(keys: &mut Keys, flip: f32, emitter: &mut Emitter) {
    emitter.speed = Range::default();
    emitter.affectors.orbit = Some(Orbit {
        start: mapped(keys.range("angle"), |angle| 180.0 + angle * flip),
        speed: mapped(keys.range("rotatePerSecond"), |speed| speed * flip),
        radius: keys.range("maxRadius"),
        end_radius: keys.end_range("minRadius"),
    });
}

fn vector(keys: &mut Keys, key: &str) -> Vec3 {
    let [x, y] = ["x", "y"].map(|axis| keys.number(&format!("{key}{axis}")) as f32);
    Vec3::new(x, y, 0.0)
}

fn mapped(range: Range, change: impl Fn(f32) -> f32) -> Range {
    Range::between(change(range.min), change(range.max))
}
