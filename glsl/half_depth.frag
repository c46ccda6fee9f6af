#version 460
// Halves the scene's depth. Texels take the least and the greatest of their four by turns, like a
// chessboard's colours, so that both sides of an edge, and even a thin line, are near every pixel.

#include "common/prelude.glsl"
#include "half/inputs.glsl"

// The depth attachment hides particles, and this copy is sampled.
layout(location = 0) out float copy;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    bool takes_least = (texel.x + texel.y) % 2 == 0;
    copy = full_depth(2 * texel);
    for (int number = 1; number < 4; number++) {
        float depth = full_depth(2 * texel + ivec2(number & 1, number >> 1));
        copy = takes_least ? min(copy, depth) : max(copy, depth);
    }
    gl_FragDepth = copy;
}
