use super::curl_noise::curl_noise;
use crate::cpu::common::prelude::*;
use crate::cpu::particle::bodies::{blend_at, point_in, vector_out};

/// In the field's own space, at a time from the horizon.
#[inline(always)]
fn field_push<S: Simd>(
    inputs: &Inputs<S>,
    field: &layout::Body,
    point: Vec3s<S>,
    time: Uints<S>,
) -> Vec3s<S> {
    let zero = all(inputs, 0.0);
    let away = point - point.max(-field.half_size).min(field.half_size);
    let left = 1.0 - away.length() * field.inverse_range;
    let reached = left.simd_gt(0.0);
    if reached.all_false() {
        return zero;
    }
    let way = match field.kind {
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
    select(reached, way * (field.strength * pow(left, field.falloff)), zero)
}

/// Their acceleration at a time from the horizon.
#[simd]
pub(crate) fn fields<S: Simd>(inputs: &Inputs<S>, position: Vec3s<S>, time: Uints<S>) -> Vec3s<S> {
    let blend = blend_at(inputs.job, time);
    let mut sum: Vec3s<S> = all(inputs, 0.0);
    for placed in &inputs.fields {
        let push = field_push(inputs, placed.body, point_in(position, placed, blend), time);
        sum = sum + vector_out(push, placed);
    }
    sum
}
