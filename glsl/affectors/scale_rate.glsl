vec2 scale_rate(vec2 size, float age) {
    return max(size + emitter.growth * age, 0.0);
}
