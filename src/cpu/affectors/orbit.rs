use crate::cpu::common::prelude::*;
use crate::cpu::particle::life::Life;
use crate::cpu::particle::motion::Motion;

#[inline(always)]
pub(crate) fn orbit<S: Simd>(
    inputs: &Inputs<S>,
    life: &Life<S>,
    scale: Vec3s<S>,
    motion: Motion<S>,
    age: Floats<S>,
) -> Motion<S> {
    let (emitter, who) = (inputs.emitter, life.who);
    let mut radius = random_in(emitter.orbit_radius, who, layout::DRAW_ORBIT);
    let mut widening: Floats<S> = all(inputs, 0.0);
    if inputs.has(layout::ORBIT_END) {
        let end = random_in(emitter.orbit_end_radius, who, layout::DRAW_ORBIT + 1);
        widening = (end - radius) / life.lifetime.max(1e-6);
    }
    radius += widening * age;
    let speed = random_in(emitter.orbit_speed, who, layout::DRAW_ORBIT + 2);
    let outward = circle(random_in(emitter.orbit_start, who, layout::DRAW_ORBIT + 3) + speed * age);

    let velocity = turn(Vec2s::new(widening, radius * speed * TURN), outward);
    Motion {
        position: motion.position + scale * in_space(inputs, outward * radius),
        velocity: motion.velocity + scale * in_space(inputs, velocity),
        ..motion
    }
}

#[inline(always)]
fn in_space<S: Simd>(inputs: &Inputs<S>, Vec2s { x, y }: Vec2s<S>) -> Vec3s<S> {
    let zero = all(inputs, 0.0);
    if inputs.has(layout::PLANAR) { Vec3s::new(x, y, zero) } else { Vec3s::new(x, zero, -y) }
}
