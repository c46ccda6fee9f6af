// The births of the emitters that a particle carries.
//
// Each carrier has slots of its own for its children, so no two threads meet and none overflows.

// How many of a brood's times come before `age`.
uint births_before(Brood brood, uint age) {
    uint low = 0u;
    for (uint high = brood.times.count; low < high;) {
        uint middle = (low + high) / 2u;
        if (words[brood.times.first + middle] < age) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// Leaves the births from `span` - 1 to `ago` ticks before now, where the carrier then was.
void bear_brood(uint index, Birth birth, Life life, Flight flight, uint number, Wide span, Wide ago) {
    Brood brood = broods[emitter.broods.first + number];
    if (wide_less(life.age, ago)) return;
    uint fuse = brood.fuse_min + wide_scale(Wide(brood.fuse_span, 0u), random_bits(life.who, DRAW_FUSE + number), 0u).x;
    // Older children have been left already, or are dead with all their own.
    if (brood.memory != NONE && wide_less(Wide(brood.memory, 0u), span)) span = Wide(brood.memory, 0u);
    uint first_age = wide_less(life.age, span) ? 0u : saturated(wide_add(wide_subtract(life.age, span), Wide(1u, 0u)));
    uint last_age = min(saturated(wide_subtract(life.age, ago)), life.lifetime.x);
    if (last_age < fuse) return;

    uint slots = job.family_start + job.family_capacity * brood.slots_before + ring_slot(index) * brood.slots;
    uint end = births_before(brood, last_age - fuse + 1u);
    for (uint child = births_before(brood, first_age - min(first_age, fuse)); child < end; child++) {
        Wide age = Wide(fuse + words[brood.times.first + child], 0u);
        Motion motion = motion_at(life, birth.scale, flight, wide_subtract(life.age, age));
        if (motion.killed) return;
        Wide tick = wide_add(Wide(birth.tick_low, birth.tick_high), age);
        uint id = birth.id * brood.times.count + child;
        births[slots + child % brood.slots] = Birth(motion.position, id, motion.velocity, tick.x, vec3(0.0), tick.y);
    }
}
