// Adds an additive sprite to the sums of its pixels. One thread does it all, so it suits tiny ones.

// Integers add to the same total in any order. The buffer is the pixels again, for atomics.
#ifdef WIDE

layout(binding = 27) buffer Sums { uint64_t sums[]; };

const uint64_t FIELD_STARTS = 1ul | 1ul << FIELD_BITS | 1ul << 2u * FIELD_BITS;

// A field takes less than 256 at once.
const float MOST_AT_ONCE = 255.0;

// A bit for each field that has carried into the next, or borrowed from it.
uint64_t crossings(uint64_t before, uint64_t amount, uint64_t after) {
    return (before ^ amount ^ after) >> FIELD_BITS & FIELD_STARTS;
}

void add_part(uint place, vec3 light) {
    // Adding 2^23 leaves the rounded number in the low bits, sooner than a conversion does.
    uvec3 part = floatBitsToUint(light * WIDE_UNIT + 8388608.0) & ((1u << FIELD_BITS) - 1u);
    uint64_t amount = packUint2x32(uvec2(part.r | part.g << FIELD_BITS, part.g >> (32u - FIELD_BITS) | part.b << (2u * FIELD_BITS - 32u)));
    uint64_t before = atomicAdd(sums[place], amount);
    uint64_t carries = crossings(before, amount, before + amount);
    if (carries == 0ul) return;
    // A count that is half full is far past any light, and takes no more, so it never wraps.
    uint64_t full = atomicAdd(sums[place + 1u], carries) >> (FIELD_BITS - 1u) & carries;
    if (full == 0ul) return;
    // A carry that is not counted must leave the next field too, or it would show as that colour.
    uint64_t stray = full << FIELD_BITS;
    before = atomicAdd(sums[place], -stray);
    atomicAdd(sums[place + 1u], -(full + crossings(before, stray, before - stray)));
}

void add_light(ivec2 pixel, vec3 light) {
    uint place = 2u * pixel_place(uvec2(pixel));
    add_part(place, min(light, MOST_AT_ONCE));
    // Even a loop that never repeats slows the common case.
    if (max(light.r, max(light.g, light.b)) <= MOST_AT_ONCE) return;
    for (light = min(light, LARGEST_LIGHT); light != vec3(0.0);) {
        light = max(light - MOST_AT_ONCE, 0.0);
        add_part(place, min(light, MOST_AT_ONCE));
    }
}

#else

layout(binding = 27) buffer Sums { uint sums[]; };

void add_light(ivec2 pixel, vec3 light) {
    uint place = 4u * pixel_place(uvec2(pixel));
    uvec3 amount = uvec3(min(light, LARGEST_LIGHT) * NARROW_UNIT + 0.5);
    if (amount == uvec3(0u)) return;
    uvec3 before = uvec3(atomicAdd(sums[place], amount.r), atomicAdd(sums[place + 1u], amount.g), atomicAdd(sums[place + 2u], amount.b));
    uvec3 wrapped = uvec3(lessThan(before + amount, before)) << uvec3(0u, 1u, 2u);
    if (wrapped != uvec3(0u)) atomicOr(sums[place + 3u], wrapped.r | wrapped.g | wrapped.b);
}

#endif

void splat(Stamp stamp, Coverage coverage) {
    for (ivec2 pixel = coverage.low; pixel.y < coverage.high.y;) {
        vec3 place;
        float depth;
        vec4 value;
        // Read before it is needed, so that the depth and the texel are waited for together.
        float hiding = hiding_depth(pixel);
        if (find_pixel(stamp, pixel, place, depth) && stamp_pixel(stamp, pixel, place, value) && screen.depth_sign * depth <= hiding) {
            add_light(pixel, max(value.rgb, 0.0));
        }
        pixel = pixel.x + 1 < coverage.high.x ? ivec2(pixel.x + 1, pixel.y) : ivec2(coverage.low.x, pixel.y + 1);
    }
}
