//! The births of the emitters that a particle carries.

use super::evaluate::{Particles, recall};
use super::flight::motion_at;
use super::life::{from_horizon, unseen_ticks};
use crate::cpu::common::prelude::*;
use crate::cpu::storage::{Child, Kept};
use crate::layout::Brood;
use std::ops::Range;
use std::slice::from_mut;

/// How many of a brood's times come before `age`.
fn births_before(times: &[u32], age: u64) -> usize {
    times.partition_point(|&time| u64::from(time) < age)
}

/// Which of its children a carrier has borne in the last `span` ticks.
fn due(times: &[u32], fuse: u64, age: u64, lifetime: u64, span: u64) -> Range<usize> {
    let (first_age, end_age) = ((age + 1).saturating_sub(span), age.min(lifetime) + 1);
    births_before(times, first_age.saturating_sub(fuse))
        ..births_before(times, end_age.saturating_sub(fuse))
}

/// Leaves the births since the last frame, where their carriers then were. It comes before the
/// carriers' states are advanced.
pub(crate) fn bear_broods<S: Simd>(
    inputs: &Inputs<S>,
    carriers: &mut Particles<S>,
    kept: &mut Kept,
) {
    let broods = inputs.emitter.broods.within(&inputs.plan.catalogue.tables.broods);
    for (brood, number) in broods.iter().zip(0..) {
        bear_brood(inputs, carriers, kept, brood, number);
    }
}

#[simd]
fn bear_brood<S: Simd>(
    inputs: &Inputs<S>,
    carriers: &mut Particles<S>,
    kept: &mut Kept,
    brood: &Brood,
    number: u32,
) {
    let (job, packet, births) = (inputs.job, carriers.packet, &kept.births);
    let (born, lifetime) = (births.tick(packet), births.lifetime(packet));
    let age = wide_subtract(all(inputs, job.now), born);
    let lately_alive = wide_less(age, wide_add(lifetime, all(inputs, unseen_ticks(job))));
    let mut lanes = packet.lanes() & born.high.simd_ne(NONE) & lately_alive;
    if lanes.all_false() {
        return;
    }
    recall(inputs, from_mut(carriers), kept, true);
    let id = births.id(packet);
    let times = brood.times.within(&inputs.plan.catalogue.tables.words);
    let bits = random_bits(carriers.life.who, layout::DRAW_FUSE + number);
    let fuse = wide_scale(brood.fuse_span.into(), bits, 0).low + brood.fuse_min;
    let memory = if brood.memory == NONE { u64::MAX } else { brood.memory.into() };
    let span = unseen_ticks(job).min(memory);
    let mut waiting: [Range<usize>; LANES] = Default::default();
    for lane in each_lane(lanes) {
        waiting[lane] = due(times, fuse[lane].into(), age.lane(lane), lifetime.lane(lane), span);
    }

    // In each round, every carrier that has a child left bears one.
    loop {
        let mut then = age;
        for lane in each_lane(lanes) {
            if waiting[lane].is_empty() {
                lanes.set(lane, false);
            } else {
                then.set_lane(lane, u64::from(fuse[lane]) + u64::from(times[waiting[lane].start]));
            }
        }
        if lanes.all_false() {
            return;
        }
        let ago = wide_subtract(age, then);
        carriers.wanted = lanes;
        (carriers.life.age, carriers.target) = (seconds(then), from_horizon(job, saturated(ago)));
        motion_at(inputs, from_mut(carriers), births);
        let motion = &carriers.motion;
        lanes &= !motion.killed;
        for lane in each_lane(lanes) {
            let child = waiting[lane].start as u32;
            waiting[lane].start += 1;
            let slots = job.family_start
                + job.family_capacity * brood.slots_before
                + (packet.ring_slot + lane as u32) * brood.slots;
            kept.children.push(Child {
                slot: slots + child % brood.slots,
                id: id[lane].wrapping_mul(brood.times.count).wrapping_add(child),
                tick: job.now - ago.lane(lane),
                position: motion.position.lane(lane),
                velocity: motion.velocity.lane(lane),
            });
        }
    }
}
