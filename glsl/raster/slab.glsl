// Which sprites of a slab touch which tiles.
//
// Each row and each column of tiles has a bit for every sprite, nearest first. A tile's sprites are
// those set in both its row and its column. Unlike lists, that takes a fixed room however large the
// sprites are, and keeps their order.

#include "sort/buffers.glsl"

layout(push_constant) uniform Push { Slab slab; };

// The scratch again, which the sort has finished with. An element is a workgroup's worth of bits.
layout(binding = 22) buffer Lines { uvec4 line_bits[]; };

uint bits_place(uint line, uint group) {
    return TALLY_WORDS / 4u + line * slab.groups + group;
}

uint slab_length() {
    uint visible = scratch[TALLY_VISIBLE];
    return min(visible - min(visible, slab.start), slab.groups * WORKGROUP_SIZE);
}

uint sprite_of_slab(uint number) {
    return order[slab.first_sprite + scratch[TALLY_VISIBLE] - 1u - slab.start - number];
}

// What a line's word holds once the slab has a sprite on it.
uint slab_mark() {
    return slab.start + 1u;
}
