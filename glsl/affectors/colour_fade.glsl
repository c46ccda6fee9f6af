vec4 colour_fade(vec4 colour, float age, float life_left) {
    vec4 ceiling = max(colour, 1.0);
    float late = COLOUR_FADE_LATE ? clamp(emitter.fade_life_left - life_left, 0.0, age) : 0.0;
    colour = clamp(colour + emitter.fade_rate * (age - late), vec4(0.0), ceiling);
    if (COLOUR_FADE_LATE) colour = clamp(colour + emitter.fade_late_rate * late, vec4(0.0), ceiling);
    return colour;
}
