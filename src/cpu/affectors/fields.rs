use super::curl_noise::curl_noise;
use crate::cpu::common::prelude::*;
use crate::cpu::particle::bodies::{blend_at, point_in, vector_out};
use crate::cpu::particle::grid::grid_vector;

/// In the field's own space, at a time from the horizon.
#[inline(always)]
fn field_push<S: Simd>(
    inputs: &Inputs<S>,
    field: &layout::Body,
    point: Vec3s<S>,
    time: Uints<S>,
    steering: &mut Floats<S>,
) -> Vec3s<S> {
    let zero = all(inputs, 0.0);
    let away = point - point.max(-field.half_size).min(field.half_size);
    let left = 1.0 - away.length() * field.inverse_range;
    let mut reached = left.simd_gt(0.0);
    if reached.all_false() {
        return zero;
    }
    let weight = pow(left, field.falloff);
    let way = match field.kind {
        layout::FIELD_GRID => {
            if field.tiles == 0 && field.inverse_range == 0.0 {
                reached &= away.abs().dot(1.0).simd_eq(0.0);
            }
            *steering += select(reached, weight * field.steer, zero.x);
            let rate = if field.steer > 0.0 { field.steer } else { 1.0 };
            grid_vectors(inputs, reached, field, point) * rate
        }
        layout::FIELD_VORTEX => unit_or_zero(Vec3s::new(away.z, zero.y, -away.x)),
        layout::FIELD_NOISE => {
            let horizon = inputs.job.now.wrapping_sub(inputs.job.now_from_horizon.into());
            let at_horizon = field.drift.wrapping_mul(horizon);
            let phase =
                wide_scale(field.drift, time, at_horizon as u32).low + (at_horizon >> 32) as u32;
            let mut point = point * field.inverse_size;
            point.y -= phase.cast_signed().to_float::<Floats<S>>()
                * (layout::NOISE_PERIOD as f32 / 4_294_967_296.0);
            curl_noise(inputs, point)
        }
        _ => unit_or_zero(-away),
    };
    select(reached, way * (field.strength * weight), zero)
}

#[simd]
fn grid_vectors<S: Simd>(
    inputs: &Inputs<S>,
    lanes: Mask<S>,
    field: &layout::Body,
    point: Vec3s<S>,
) -> Vec3s<S> {
    let (mut vectors, words) = (point, &inputs.plan.catalogue.tables.words);
    for lane in each_lane(lanes) {
        vectors.set_lane(lane, grid_vector(words, field, point.lane(lane)));
    }
    vectors
}

/// `(1 - exp(-x)) / x`: the share of a time for which drag lets a velocity act.
#[inline(always)]
fn coasted<S: Simd>(x: Floats<S>) -> Floats<S> {
    let terms = [1.0, -1.0 / 2.0, 1.0 / 6.0, -1.0 / 24.0, 1.0 / 120.0, -1.0 / 720.0];
    select(x.simd_lt(0.25), series(x, terms), (1.0 - exp(-x)) / x)
}

#[simd]
fn steered<S: Simd>(
    inputs: &Inputs<S>,
    acceleration: Vec3s<S>,
    velocity: Vec3s<S>,
    steering: Floats<S>,
    step_time: Floats<S>,
) -> Vec3s<S> {
    let own = inputs.emitter.drag + inputs.emitter.approach_rate;
    let share = coasted((steering + own) * step_time) / coasted(step_time * own);
    let steered = velocity * own + (acceleration - velocity * (steering + own)) * share;
    select(steering.simd_gt(0.0), steered, acceleration)
}

/// Adds to the acceleration of a step whose middle is at a time from the horizon.
#[simd]
pub(crate) fn fields<S: Simd>(
    inputs: &Inputs<S>,
    acceleration: Vec3s<S>,
    position: Vec3s<S>,
    velocity: Vec3s<S>,
    time: Uints<S>,
    step_time: Floats<S>,
) -> Vec3s<S> {
    let blend = blend_at(inputs.job, time);
    let (mut sum, mut steering): (Vec3s<S>, Floats<S>) = (all(inputs, 0.0), all(inputs, 0.0));
    for placed in &inputs.fields {
        let point = point_in(position, placed, blend);
        sum = sum + vector_out(field_push(inputs, placed.body, point, time, &mut steering), placed);
    }
    if steering.simd_gt(0.0).any_true() {
        steered(inputs, acceleration + sum, velocity, steering, step_time)
    } else {
        acceleration + sum
    }
}
