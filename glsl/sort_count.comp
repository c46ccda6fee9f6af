#version 460
// Counts each digit in each block. One workgroup a block.

#include "common/compute.glsl"
#include "sort/inputs.glsl"

shared uint counts[SORT_DIGITS];

void main() {
    uint thread = gl_LocalInvocationIndex;
    for (uint digit = thread; digit < SORT_DIGITS; digit += WORKGROUP_SIZE) counts[digit] = 0u;
    barrier();  // cleared before anyone counts

    uvec2 block = block_range();
    for (uint place = block.x + thread; place < block.y; place += WORKGROUP_SIZE) {
        uint key = scratch[pass.keys_from + place];
        if (key != NONE) atomicAdd(counts[digit_of(key)], 1u);
    }
    barrier();  // counted before anyone reads

    for (uint digit = thread; digit < digits_in_use(); digit += WORKGROUP_SIZE) {
        scratch[count_place(digit, gl_WorkGroupID.x)] = counts[digit];
    }
}
