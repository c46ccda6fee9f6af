use crate::cpu::common::prelude::*;

/// The frame among those that play, with the way to the next as its fraction.
#[inline(always)]
pub(crate) fn flipbook<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    age: Floats<S>,
    life_share: Floats<S>,
) -> Floats<S> {
    let emitter = inputs.emitter;
    let start = if emitter.start_frame < 0.0 {
        (random(who, layout::DRAW_FRAME) * emitter.frame_count).floor()
    } else {
        all(inputs, emitter.start_frame)
    };
    let played = emitter.frames_per_life * life_share + emitter.frames_per_second * age;
    let frame = start + played.min(emitter.last_frame);
    let mut whole: Uints<S> = frame.to_int();
    for lane in each_lane(frame.simd_ge(emitter.frame_count)) {
        whole[lane] %= emitter.frame_count as u32;
    }
    float(whole) + (frame - frame.floor())
}
