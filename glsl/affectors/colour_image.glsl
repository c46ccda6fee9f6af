// The keys are the image's pixels, evenly spaced, so no search is needed.
vec4 colour_image(vec4 colour, float life_share) {
    Span row = emitter.colour_image;
    float x = life_share * float(row.count - 1u);
    uint left = min(uint(x), row.count - 1u);
    uint right = min(left + 1u, row.count - 1u);
    return colour * mix(keys[row.first + left].value, keys[row.first + right].value, x - float(left));
}
