#version 460
// Writes a sorted batch's draws. One thread a range of depths, the furthest first.

#include "common/compute.glsl"
#include "sprite/inputs.glsl"
#include "sort/inputs.glsl"

layout(binding = 23) writeonly buffer Draws { Draw draws[]; };

// Mean pixels to a sprite.
const uint TINY = 8u;
const uint LARGE = 16384u;

// The index buffer holds quads, then triangles, then octagons.
struct Form {
    uint indices;
    uint indices_before;
};

Form choose_form() {
    uint measured = scratch[TALLY_MEASURED];
    uint area = scratch[TALLY_AREA];
    if (area < TINY * measured && screen.multisampled == 0u) return Form(3u, 6u);
    if (area > LARGE * measured && pass.trims != 0u) return Form(18u, 9u);
    return Form(6u, 0u);
}

// How many sprites are drawn before a range.
uint start_of(uint range) {
    uint high = scratch[TALLY_VISIBLE];
    if (range == 0u) return 0u;
    if (range > screen.split_count) return high;
    uint key = depth_key(-splits[(range - 1u) / 4u][(range - 1u) % 4u]);
    uint low = 0u;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (scratch[pass.keys_from + middle] < key) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

void main() {
    uint range = gl_LocalInvocationIndex;
    Form form = choose_form();
    barrier();  // all have read the tally before it is cleared for the next batch
    if (range == 0u) {
        scratch[TALLY_MEASURED] = 0u;
        scratch[TALLY_AREA] = 0u;
    }
    if (range > screen.split_count) return;

    uint start = start_of(range);
    uint count = start_of(range + 1u) - start;
    uint rest = count % SPRITES_PER_INSTANCE;
    uint first_index = form.indices_before * SPRITES_PER_INSTANCE;
    draws[pass.batch * (screen.split_count + 1u) + range] = Draw(
        DrawCommand(form.indices * SPRITES_PER_INSTANCE, count / SPRITES_PER_INSTANCE, first_index, VERTICES_PER_SPRITE * start, 0u),
        DrawCommand(form.indices * rest, 1u, first_index, VERTICES_PER_SPRITE * (start + count - rest), 0u));
}
