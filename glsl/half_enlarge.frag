#version 460
// Puts the half-size picture over the target. It filters between the four nearest texels, but leaves
// out those that were drawn against another surface than the pixel's own.

#include "common/prelude.glsl"
#include "half/inputs.glsl"

layout(location = 0) out vec4 target;

// Eye depths that differ by less than this share are one surface.
const float SAME_SURFACE = 0.01;
// At the picture's border a texel may have no weight, and still be the only one that matches.
const float LEAST_WEIGHT = 1e-4;

// As a numerator and a denominator, since the sky of an infinite projection has none.
vec2 eye_depth(float stored) {
    vec4 terms = resampling.depth_terms;
    return vec2(terms.z - terms.w * stored, terms.y * stored - terms.x);
}

// The difference between two eye depths, as a share of the greater.
float gap_between(vec2 a, vec2 b) {
    vec2 crossed = a * b.yx;
    return abs(crossed.x - crossed.y) / max(max(abs(crossed.x), abs(crossed.y)), 1e-30);
}

void main() {
    vec2 pixel = gl_FragCoord.xy - resampling.corner;
    ivec2 last = (ivec2(resampling.size) - 1) / 2;
    vec2 place = 0.5 * pixel - 0.5;
    ivec2 first = max(min(ivec2(place), last - 1), 0);
    vec2 along = clamp(place - vec2(first), LEAST_WEIGHT, 1.0 - LEAST_WEIGHT);
    vec4 weights = vec4(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4(vec2(1.0 - along.y), vec2(along.y));

    ivec2 texels[4];
    mat4 colours;
    for (int number = 0; number < 4; number++) {
        texels[number] = min(first + ivec2(number & 1, number >> 1), last);
        // An overflow times a weight of 0 would not be a number.
        colours[number] = min(texelFetch(half_colour, texels[number], 0), LARGEST_HALF);
    }
    if (colours == mat4(0.0)) discard;

    if (resampling.has_depth != 0u) {
        vec2 own = eye_depth(full_depth(ivec2(pixel)));
        vec4 gaps;
        for (int number = 0; number < 4; number++) {
            gaps[number] = gap_between(own, eye_depth(texelFetch(half_depth, texels[number], 0).r));
        }
        float least = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w));
        weights *= step(gaps, vec4(2.0 * least + SAME_SURFACE));
    }
    target = colours * (weights / dot(weights, vec4(1.0)));
}
