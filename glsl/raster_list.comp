#version 460
// Lists the cells that have anything in them. One thread a row of a tile's pixels.

#include "common/compute.glsl"
#include "sprite/inputs.glsl"
#include "raster/surface.glsl"

void main() {
    uint thread = thread_index();
    uvec2 first = uvec2(thread % screen.tiles.x * TILE_SIDE, thread / screen.tiles.x);
    if (first.y >= screen.size.y) return;

    uvec4 any_bits = uvec4(0u);
    for (uint x = 0u; x < TILE_SIDE; x++) any_bits |= pixels[pixel_place(first) + x];
    uint cell = cell_place(first / TILE_SIDE);
    if (any_bits != uvec4(0u) && (atomicOr(tile_words[cell], CELL_LISTED) & CELL_LISTED) == 0u) {
        tile_words[list_place(atomicAdd(counts.merge.instance_count, 1u))] = cell;
    }
}
