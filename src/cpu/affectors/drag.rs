use crate::cpu::common::prelude::*;

/// What time does to motion: velocity = v * kept + a * coasted, travel = v * coasted + a * pushed.
#[derive(Clone, Copy)]
pub(crate) struct Glide<S: Simd> {
    pub(crate) kept: Floats<S>,
    pub(crate) coasted: Floats<S>,
    pub(crate) pushed: Floats<S>,
}

select_fields!(Glide: kept coasted pushed);

#[inline(always)]
pub(crate) fn drag<S: Simd>(time: Floats<S>, strength: f32) -> Glide<S> {
    let x = strength * time;
    let tail = series(-x, [0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0]);
    let share = 1.0 - x * tail;
    let brief = Glide { kept: 1.0 - x * share, coasted: time * share, pushed: time * time * tail };
    let is_brief = x.simd_lt(0.25);
    if is_brief.all_true() {
        return brief;
    }
    let kept = exp(-x);
    let coasted = (1.0 - kept) / strength;
    select(is_brief, brief, Glide { kept, coasted, pushed: (time - coasted) / strength })
}
