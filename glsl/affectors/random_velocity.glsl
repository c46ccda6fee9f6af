vec3 random_velocity(uint who, vec3 scale, vec3 velocity, uint step_number) {
    uint draws = identity(random_bits(who, DRAW_JOSTLE), step_number);
    float speed = length(velocity);
    if (random(draws, 0u) >= emitter.jostle_share) return velocity;
    if (emitter.jostle_skips_resting != 0u && speed < RESTING_SPEED) return velocity;

    vec3 kick = (2.0 * random3(draws, 1u) - 1.0) * emitter.jostle * scale;
    if (PLANAR) kick.z = 0.0;
    return emitter.jostle_keeps_speed != 0u ? unit_or(velocity + kick, vec3(0.0)) * speed : velocity + kick;
}
