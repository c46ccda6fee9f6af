// What culling and sorting share.
//
// The sort is a stable radix sort, lowest digit first. Each pass is three dispatches over blocks of
// keys (count, scan, scatter), so no workgroup waits for another. The first pass also drops the
// keys that are NONE.

layout(push_constant) uniform Push { SortPass pass; };

#include "sort/buffers.glsl"

// The keys that this workgroup owns: from x, up to y.
uvec2 block_range() {
    uint count = pass.number == 0u ? pass.sprite_count : scratch[TALLY_VISIBLE];
    uint rounds = (count + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    uint span = (rounds + pass.block_count - 1u) / pass.block_count * WORKGROUP_SIZE;
    return min(uvec2(gl_WorkGroupID.x, gl_WorkGroupID.x + 1u) * span, count);
}

uint digit_of(uint key) {
    return (key >> (8u * pass.number)) % SORT_DIGITS;
}

// With one pass every key is 0.
uint digits_in_use() {
    return pass.pass_count == 1u ? 1u : SORT_DIGITS;
}

// The counts are each digit's total, and then a row of blocks for each digit.
uint total_place(uint digit) {
    return pass.counts + digit;
}

uint count_place(uint digit, uint block) {
    return pass.counts + SORT_DIGITS + digit * pass.block_count + block;
}
