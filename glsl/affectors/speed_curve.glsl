// A particle moves at its velocity times a pace. Forces and drag change the velocity as ever.

// One that is held still keeps its velocity for later, and its billboard keeps its heading.
const float LEAST_PACE = 1e-4;

float pace_at(uint who, float life_share) {
    return max(read_curve(emitter.speed_curve, who, DRAW_SPEED_CURVE, life_share).x, LEAST_PACE);
}

// The closed form, which has no drag.
Motion speed_curve(Life life, Motion start, vec3 acceleration, float age) {
    vec3 pace = read_integrals(emitter.speed_curve, life, DRAW_SPEED_CURVE, age);
    return Motion(start.position + start.velocity * pace.y + acceleration * pace.z,
                  (start.velocity + acceleration * age) * max(pace.x, LEAST_PACE), false);
}
