// In the effect's own units, so that a miniature looks the same.
float own_speed(Particle p) {
    return length(p.velocity / max(abs(p.scale), 1e-9));
}

vec2 size_by_speed(uint who, Particle p) {
    return p.size * read_curve(emitter.size_by_speed, who, DRAW_SIZE_BY_SPEED, own_speed(p)).xy;
}

vec4 colour_by_speed(uint who, Particle p) {
    return p.colour * read_curve(emitter.colour_by_speed, who, DRAW_COLOUR_BY_SPEED, own_speed(p));
}
