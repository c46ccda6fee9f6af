vec2 scale_curve(vec2 size, float life_share) {
    return size * read_curve(emitter.scale_curve, life_share).xy;
}
