// Averaging towards a velocity is drag at the same rate, and this acceleration.
vec3 approach(vec3 scale) {
    return emitter.approach_velocity * scale * emitter.approach_rate;
}
