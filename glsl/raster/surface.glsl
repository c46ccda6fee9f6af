// The compute rasteriser's picture, and what it knows of each tile.
//
// A pixel starts as fixed-point sums of splats. When its tile composites sprites it becomes
// `Layers`, and the top bit of its last word says so.

#ifndef SURFACE_ACCESS
#define SURFACE_ACCESS
#endif

layout(binding = 27) SURFACE_ACCESS buffer Pixels { uvec4 pixels[]; };
// A word for each tile, the list of cells to merge, a word for each row and column of tiles, and a
// bit for each tile that a covering sprite touches.
layout(binding = 28) SURFACE_ACCESS buffer Tiles {
    TileCounts counts;
    uint tile_words[];
};

const uint TILE_OPAQUE = 1u;
// A cell keeps these in its first tile.
const uint CELL_CAPPED = 2u;
const uint CELL_LISTED = 4u;

const uint HOLDS_LAYERS = 0x80000000u;
// Narrow sums are a word for each channel, and then a bit for each that has passed 65,536.
const float NARROW_UNIT = 65536.0;
// Wide sums are three fields in 64 bits, and then three more that count their carries.
const float WIDE_UNIT = 8192.0;
const uint FIELD_BITS = 21u;
const float LARGEST_LIGHT = LARGEST_HALF;

uint tile_count() {
    return screen.tiles.x * screen.tiles.y;
}

uint tile_place(uvec2 tile) {
    return tile.y * screen.tiles.x + tile.x;
}

uint cell_place(uvec2 tile) {
    return tile_place(tile & ~1u);
}

uint list_place(uint entry) {
    return tile_count() + entry;
}

// Columns come first.
uint line_place(uint line) {
    return 2u * tile_count() + line;
}

uint cover_place(uint row, uint word) {
    return line_place(screen.tiles.x + screen.tiles.y) + row * ((screen.tiles.x + 31u) / 32u) + word;
}

uint pixel_place(uvec2 pixel) {
    return pixel.y * screen.tiles.x * TILE_SIDE + pixel.x;
}

// What some sprites do to the colour D behind them: min(cap, light + clear * D). A fixed-point
// target clamps after each sprite, and this form holds any number of such steps exactly.
struct Layers {
    vec3 light;
    float clear;
    vec3 cap;
};

vec3 fields_of(uvec2 wide) {
    return vec3(uvec3(wide.x, wide.x >> FIELD_BITS | wide.y << (32u - FIELD_BITS), wide.y >> (2u * FIELD_BITS - 32u)) & ((1u << FIELD_BITS) - 1u));
}

vec3 light_of_sums(uvec4 sums) {
    if (!WIDE_SUMS) return mix(vec3(sums.rgb) / NARROW_UNIT, vec3(LARGEST_LIGHT), notEqual(sums.www & uvec3(1u, 2u, 4u), uvec3(0u)));
    // Each carry also added one to the next field.
    vec3 carries = fields_of(sums.zw);
    return max(fields_of(sums.xy) + carries * float(1u << FIELD_BITS) - vec3(0.0, carries.rg), 0.0) / WIDE_UNIT;
}

uvec4 pack_layers(Layers layers) {
    uint clear = floatBitsToUint(layers.clear) >> 1 | HOLDS_LAYERS;
    if (!TARGET_CLAMPS) return uvec4(floatBitsToUint(layers.light), clear);
    return uvec4(packUnorm2x16(vec2(layers.light.r, layers.cap.r)), packUnorm2x16(vec2(layers.light.g, layers.cap.g)),
                 packUnorm2x16(vec2(layers.light.b, layers.cap.b)), clear);
}

Layers unpack_layers(uvec4 words) {
    if (words.w < HOLDS_LAYERS) return Layers(min(light_of_sums(words), LARGEST_LIGHT), 1.0, vec3(1.0));
    float clear = uintBitsToFloat(words.w << 1);
    if (!TARGET_CLAMPS) return Layers(uintBitsToFloat(words.rgb), clear, vec3(1.0));
    vec2 r = unpackUnorm2x16(words.r), g = unpackUnorm2x16(words.g), b = unpackUnorm2x16(words.b);
    return Layers(vec3(r.x, g.x, b.x), clear, vec3(r.y, g.y, b.y));
}
