vec3 no_longer_than(vec3 vector, float most) {
    float size = length(vector);
    return size > most ? vector * (most / size) : vector;
}

// Of the way from `start` to `end`, which took `time`.
Motion speed_limit(vec3 scale, Motion start, Motion end, float time) {
    float limit = emitter.speed_limit * dot(abs(scale), vec3(1.0 / 3.0));
    return Motion(start.position + no_longer_than(end.position - start.position, limit * time),
                  no_longer_than(end.velocity, limit), end.killed);
}
