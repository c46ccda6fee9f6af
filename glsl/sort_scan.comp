#version 460
// Turns each block's count of a digit into the count of the blocks before it. One workgroup a digit.

#include "common/compute.glsl"
#include "sort/inputs.glsl"
#include "sort/scan.glsl"

void main() {
    uint digit = gl_WorkGroupID.x;
    uint thread = gl_LocalInvocationIndex;
    uint share = (pass.block_count + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    uvec2 blocks = min(uvec2(thread, thread + 1u) * share, pass.block_count);

    uint own = 0u;
    for (uint block = blocks.x; block < blocks.y; block++) own += scratch[count_place(digit, block)];
    uint total;
    uint before = sum_before(own, total);
    for (uint block = blocks.x; block < blocks.y; block++) {
        uint count = scratch[count_place(digit, block)];
        scratch[count_place(digit, block)] = before;
        before += count;
    }
    if (thread == 0u) scratch[total_place(digit)] = total;
}
