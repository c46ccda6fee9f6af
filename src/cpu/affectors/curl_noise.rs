use crate::cpu::common::prelude::*;

/// Whole cycles in a period.
const WAVES: [[i16; 3]; 12] = [
    [230, 0, -9],
    [-79, 73, 12],
    [22, -248, -48],
    [102, 133, 46],
    [-91, -16, -33],
    [91, -58, 49],
    [-36, 133, -77],
    [-34, -66, 50],
    [138, 50, -122],
    [-93, 38, 102],
    [34, -73, -103],
    [32, 101, 181],
];

pub(crate) struct Wave {
    /// In a unit of length.
    cycles: Vec3,
    push: Vec3,
    phase: f32,
}

/// What a GPU's compiler works out once, from constants.
#[simd]
pub(crate) fn waves<S: Simd>(simd: S, planar: bool) -> Vec<Wave> {
    let mut waves = Vec::with_capacity(WAVES.len());
    for ([x, z, y], index) in WAVES.into_iter().zip(0..) {
        let cycles = Vec3::new(x.into(), y.into(), z.into()) / layout::NOISE_PERIOD as f32;
        let index = Uints::splat(simd, index);
        let side = if planar { Vec3::Y } else { random3(index, 0).lane(0) - 0.5 };
        waves.push(Wave {
            cycles,
            push: cycles.cross(side).normalize(),
            phase: random(index, 3)[0],
        });
    }
    waves
}

#[simd]
pub(super) fn curl_noise<S: Simd>(inputs: &Inputs<S>, point: Vec3s<S>) -> Vec3s<S> {
    let mut sum: Vec3s<S> = all(inputs, 0.0);
    for wave in &inputs.waves {
        let height: Vec3s<S> = all(inputs, circle(point.dot(wave.cycles) + wave.phase).x);
        sum = sum + height * wave.push;
    }
    sum * (2.0 / WAVES.len() as f32).sqrt()
}
