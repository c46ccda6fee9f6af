use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn colour_image<S: Simd>(
    inputs: &Inputs<S>,
    colour: Vec4s<S>,
    life_share: Floats<S>,
) -> Vec4s<S> {
    let row = inputs.emitter.colour_image.within(&inputs.plan.catalogue.tables.keys);
    let last = row.len() - 1;
    let x = life_share * last as f32;
    let mut read = colour;
    for lane in 0..LANES {
        let left = (x[lane] as usize).min(last);
        let right = (left + 1).min(last);
        read.set_lane(lane, row[left].value.lerp(row[right].value, x[lane] - left as f32));
    }
    colour * read
}
