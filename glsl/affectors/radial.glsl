// Radial and tangential acceleration.
vec3 radial(uint who, vec3 position, float blend) {
    Passage passage = passages[job.passages];
    vec3 away = pass_point(passage, position, blend) - emitter.position;
    vec3 push = unit_or(away, vec3(0.0)) * random_in(emitter.radial, who, DRAW_RADIAL);
    if (emitter.tangential != vec2(0.0)) {
        push += unit_or(cross(emitter.swirl_axis, away), vec3(0.0)) * random_in(emitter.tangential, who, DRAW_RADIAL + 1u);
    }
    return vector_back(passage, push);
}
