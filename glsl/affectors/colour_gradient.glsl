vec4 colour_gradient(vec4 colour, float life_share) {
    return colour * read_curve(emitter.gradient, life_share);
}
