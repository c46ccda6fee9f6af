use crate::cpu::common::prelude::*;
use crate::cpu::particle::curve::{read_curve, read_integrals};
use crate::cpu::particle::life::Life;
use crate::cpu::particle::motion::Motion;

const LEAST_PACE: f32 = 1e-4;

#[simd]
pub(crate) fn pace_at<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    life_share: Floats<S>,
) -> Floats<S> {
    read_curve(&inputs.curves.speed, who, life_share).x.max(LEAST_PACE)
}

#[simd]
pub(crate) fn speed_curve<S: Simd>(
    inputs: &Inputs<S>,
    life: &Life<S>,
    start: Motion<S>,
    acceleration: Vec3s<S>,
) -> Motion<S> {
    let pace = read_integrals(life.age, &inputs.curves.speed, life);
    Motion::new(
        start.position + start.velocity * pace.y + acceleration * pace.z,
        (start.velocity + acceleration * life.age) * pace.x.max(LEAST_PACE),
    )
}
