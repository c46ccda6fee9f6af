#version 460
// Covers one cell that the compute rasteriser has drawn in.

#define SURFACE_ACCESS readonly
#include "common/prelude.glsl"
#include "sprite/inputs.glsl"
#include "raster/surface.glsl"

layout(push_constant) uniform Push { QuadPass pass; };

void main() {
    uint tile = tile_words[list_place(gl_InstanceIndex)];
    uvec2 corner = uvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    if (pass.caps != 0u && (tile_words[tile] & CELL_CAPPED) == 0u) corner = uvec2(0u);

    uvec2 pixel = min(uvec2(tile % screen.tiles.x, tile / screen.tiles.x) * TILE_SIDE + corner * CELL_SIDE, screen.size);
    gl_Position = vec4((vec2(pixel) - screen.to_pixels.zw) / screen.to_pixels.xy, 0.5, 1.0);
}
