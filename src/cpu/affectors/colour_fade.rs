use crate::cpu::common::prelude::*;

#[inline(always)]
pub(crate) fn colour_fade<S: Simd>(
    inputs: &Inputs<S>,
    colour: Vec4s<S>,
    age: Floats<S>,
    life_left: Floats<S>,
) -> Vec4s<S> {
    let (emitter, ceiling) = (inputs.emitter, colour.max(1.0));
    if !inputs.has(layout::COLOUR_FADE_LATE) {
        return fade(colour, emitter.fade_rate, age, ceiling);
    }
    let late = (emitter.fade_life_left - life_left).max(0.0).min(age);
    fade(
        fade(colour, emitter.fade_rate, age - late, ceiling),
        emitter.fade_late_rate,
        late,
        ceiling,
    )
}

#[inline(always)]
fn fade<S: Simd>(colour: Vec4s<S>, rate: Vec4, time: Floats<S>, ceiling: Vec4s<S>) -> Vec4s<S> {
    let rate: Vec4s<S> = all(time, rate);
    (colour + rate * time).max(0.0).min(ceiling)
}
