// Shows a picked UV on the surface that it was picked from.

const float RING_RADIUS = 0.03;
const vec3 RING_COLOUR = vec3(1.0, 0.3, 0.02);

vec3 with_mark(vec3 colour, vec2 uv) {
    if (prop.mark == MARK_NONE) return colour;
    vec2 pick = prop.marked;
    bool masks = prop.mark == MARK_MASK && 0.9 * pick.x + 0.1 * pick.y < 0.3;
    if (masks && all(lessThan(uv, pick))) colour = vec3(0.0);

    // A dot in a ring, in units of the ring's radius.
    float away = distance(uv, pick) / RING_RADIUS;
    float outside = min(away - 0.3, abs(away - 0.9) - 0.1);
    float pixel = clamp(fwidth(away), 1e-4, 0.5);
    return mix(colour, RING_COLOUR, clamp(0.5 - outside / pixel, 0.0, 1.0));
}
