//! Checks when and where an emitter's particles are born.

use super::check::{ANY, Check, NOT_NEGATIVE, Over, SECONDS, SHARE};
use crate::effect::limits::{MAX_KEYS, MAX_RATE, MIN_LOOP_SECONDS, MIN_RATE};
use crate::effect::{Cone, Curve, Effect, Emitter, Round, Shape, Space, Torus};

/// Returns whether the timing is sound enough to count particles by.
pub(super) fn timing(check: &mut Check, emitter: &Emitter) -> bool {
    let mut sound = check.at("lifetime").range(emitter.lifetime, SECONDS);
    if sound {
        check.at("lifetime").above_zero(emitter.lifetime.max, SECONDS);
    }
    if let Some(rate) = emitter.rate.filter(|&rate| rate != 0.0) {
        sound &= check.at("rate").number(rate, MIN_RATE..=MAX_RATE);
    }
    if let Some(curve) = &emitter.rate_curve {
        sound &= rate_curve(&mut check.at("rate_curve"), curve, emitter);
    }
    check.at("rate_over_distance").number(emitter.rate_over_distance, NOT_NEGATIVE);
    check.at("quota").quota(emitter.quota);
    check.at("delay").range(emitter.delay, SECONDS);
    bursts(&mut check.at("bursts"), emitter);
    sound & loops(check, emitter)
}

fn rate_curve(check: &mut Check, curve: &Curve<f32>, emitter: &Emitter) -> bool {
    if !check.curve(curve, Over::Duration, |key, factor| key.number(factor, NOT_NEGATIVE)) {
        return false;
    }
    let (rate, peak) = (emitter.births_per_second(), emitter.peak_rate());
    if emitter.duration.is_none() {
        check.idle("while the emitter never stops", "give it a `duration`");
    } else if rate == 0.0 {
        check.idle("with no rate to multiply", "give the emitter a `rate`");
    } else if (MIN_RATE..=MAX_RATE).contains(&rate) && !(MIN_RATE..=MAX_RATE).contains(&peak) {
        check.fail(
            format!("makes the highest rate {peak:?}"),
            format!("change it or `rate` to make that {MIN_RATE} to {MAX_RATE}"),
        );
    } else {
        return true;
    }
    false
}

fn loops(check: &mut Check, emitter: &Emitter) -> bool {
    let duration_is_sound =
        emitter.duration.is_none_or(|on| check.at("duration").range(on, SECONDS));
    if !(check.at("loop_delay").range(emitter.loop_delay, SECONDS) && duration_is_sound) {
        return false;
    }
    match (emitter.looping, emitter.duration) {
        (false, _) if emitter.loop_delay.max > 0.0 => {
            check.at("loop_delay").idle("without a loop", "set `looping = true`");
        }
        (true, None) => {
            check.at("looping").idle("while the emitter never stops", "give it a `duration`")
        }
        (true, Some(on)) if on.min + emitter.loop_delay.min < MIN_LOOP_SECONDS => {
            check.at("duration").fail(
                "makes too short a loop",
                format!("with `loop_delay`, make it at least {MIN_LOOP_SECONDS} seconds"),
            );
            return false;
        }
        _ => {}
    }
    true
}

fn bursts(check: &mut Check, emitter: &Emitter) {
    check.length(emitter.bursts.len(), MAX_KEYS);
    let shortest = emitter.duration.map(|on| on.min).filter(|on| SECONDS.contains(on));
    let mut before = 0.0;
    for (index, burst) in emitter.bursts.iter().enumerate() {
        let mut check = check.at(index);
        let mut time = check.at("time");
        if !time.number(burst.time, SECONDS) {
            continue;
        }
        if burst.time < before {
            time.fail("is earlier than the burst before it", "put the bursts in order");
        }
        if let Some(shortest) = shortest.filter(|&shortest| burst.time > shortest) {
            time.fail(
                format!("is after the emitter may have stopped, at {shortest} seconds"),
                "make it earlier, or the `duration` longer",
            );
        }
        before = burst.time;
    }
}

pub(super) fn birth(check: &mut Check, emitter: &Emitter, effect: &Effect) {
    shape(&mut check.at("shape"), &emitter.shape);
    if let Some(axes) = emitter.shape_axes {
        check.at("shape_axes").numbers(axes.map(|axis| axis.to_array()).as_flattened(), ANY);
    }
    check.at("position").numbers(emitter.position.as_ref(), ANY);
    if check.at("direction").direction(emitter.direction)
        && effect.planar
        && !emitter.direction.truncate().length_squared().is_normal()
    {
        check.at("direction").fail("points out of a planar effect", "give it an X or a Y");
    }
    if let Some(point) = emitter.radiate_from {
        check.at("radiate_from").numbers(point.as_ref(), ANY);
    }
    check.at("angle").number(emitter.angle, 0.0..=180.0);
    check.at("speed").range(emitter.speed, ANY);
    let mut inherit = check.at("inherit_velocity");
    if inherit.number(emitter.inherit_velocity, ANY)
        && emitter.inherit_velocity != 0.0
        && effect.space == Space::Local
        && emitter.carried_by.is_none()
    {
        inherit.idle("in local space", "set `space = \"world\"`");
    }
    check.at("colour").colour_range(emitter.colour);
    if let Some(size) = emitter.size {
        check.at("size").numbers(size.as_ref(), NOT_NEGATIVE);
    }
    check.at("size_factor").range(emitter.size_factor, ANY);
}

fn shape(check: &mut Check, shape: &Shape) {
    match *shape {
        Shape::Point | Shape::Mesh(_) => {}
        Shape::Box { size } => extents(&mut check.at("box"), size.as_ref(), &[], 0.0),
        Shape::Cylinder { size, height } => {
            extents(&mut check.at("cylinder"), size.as_ref(), &[], height)
        }
        Shape::Ellipsoid { size } => extents(&mut check.at("ellipsoid"), size.as_ref(), &[], 0.0),
        Shape::HollowEllipsoid { size, inner_size, .. } => {
            extents(&mut check.at("hollow_ellipsoid"), size.as_ref(), inner_size.as_ref(), 0.0);
        }
        Shape::Ring { size, inner_size, height, .. } => {
            extents(&mut check.at("ring"), size.as_ref(), inner_size.as_ref(), height);
        }
        Shape::Sphere(Round { radius, thickness, arc, .. }) => {
            round(&mut check.at("sphere"), radius, thickness, arc);
        }
        Shape::Hemisphere(Round { radius, thickness, arc, .. }) => {
            round(&mut check.at("hemisphere"), radius, thickness, arc);
        }
        Shape::Circle(Round { radius, thickness, arc, .. }) => {
            round(&mut check.at("circle"), radius, thickness, arc);
        }
        Shape::Cone(Cone { radius, angle, length, thickness, arc }) => {
            let check = &mut check.at("cone");
            round(check, radius, thickness, arc);
            check.at("angle").number(angle, 0.0..=90.0);
            check.at("length").number(length, NOT_NEGATIVE);
        }
        Shape::Torus(Torus { radius, tube_radius, thickness, arc, .. }) => {
            let check = &mut check.at("torus");
            round(check, radius, thickness, arc);
            let mut tube = check.at("tube_radius");
            if tube.number(tube_radius, NOT_NEGATIVE) && (0.0..tube_radius).contains(&radius) {
                tube.fail("is larger than `radius`", "make it no larger");
            }
        }
        Shape::Line { length } => {
            check.at("line").at("length").number(length, NOT_NEGATIVE);
        }
    }
}

fn round(check: &mut Check, radius: f32, thickness: f32, arc: f32) {
    check.at("radius").number(radius, NOT_NEGATIVE);
    check.at("thickness").number(thickness, SHARE);
    check.at("arc").number(arc, 0.0..=360.0);
}

fn extents(check: &mut Check, size: &[f32], inner_size: &[f32], height: f32) {
    check.at("height").number(height, NOT_NEGATIVE);
    if check.at("size").numbers(size, NOT_NEGATIVE)
        & check.at("inner_size").numbers(inner_size, NOT_NEGATIVE)
        && inner_size.iter().zip(size).any(|(inner, outer)| inner > outer)
    {
        check.at("inner_size").fail("is larger than `size`", "make it no larger on any axis");
    }
}
