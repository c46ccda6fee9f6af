vec2 scale_curve(uint who, vec2 size, float life_share) {
    return size * read_curve(emitter.scale_curve, who, DRAW_SCALE_CURVE, life_share).xy;
}
