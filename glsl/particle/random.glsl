// Random numbers as hashes of who asks and why, so that no state or order matters.

// Multipliers and shifts from Chris Wellons's search for low-bias hashes.
uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint identity(uint seed, uint id) {
    return hash(hash(id) + seed);
}

uint random_bits(uint who, uint purpose) {
    return hash(who + purpose * 0x9e3779b9u);
}

// At least 0 and less than 1.
float random(uint who, uint purpose) {
    return float(random_bits(who, purpose) >> 8) * (1.0 / 16777216.0);
}

vec3 random3(uint who, uint purpose) {
    return vec3(random(who, purpose), random(who, purpose + 1u), random(who, purpose + 2u));
}

vec4 random_colour(ColourRange range, uint who, uint purpose) {
    vec4 u = vec4(random(who, purpose));
    if ((range.flags & COLOUR_PER_CHANNEL) != 0u) u.yzw = random3(who, purpose + 1u);
    vec4 colour = range.start + (range.end - range.start) * u;
    return (range.flags & COLOUR_CLAMPED) != 0u ? clamp(colour, 0.0, 1.0) : colour;
}

float random_in(vec2 range, uint who, uint purpose) {
    return range.x + (range.y - range.x) * random(who, purpose);
}
