vec4 colour_gradient(uint who, vec4 colour, float life_share) {
    return colour * read_curve(emitter.gradient, who, DRAW_GRADIENT, life_share);
}
