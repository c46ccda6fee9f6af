vec2 scale_to(uint who, vec2 size, float life_share) {
    return mix(size, emitter.size * max(random_in(emitter.end_size_factor, who, DRAW_END_SIZE), 0.0), life_share);
}
