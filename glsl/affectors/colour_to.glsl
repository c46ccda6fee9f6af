vec4 colour_to(uint who, vec4 colour, float life_share) {
    return mix(colour, random_colour(emitter.end_colour, who, DRAW_END_COLOUR), life_share);
}
