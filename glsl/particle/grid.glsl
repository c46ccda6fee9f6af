// Reads a body's grid, which fills its box and has a sample at the centre of each cell. A sampler
// would filter with as few as 4 bits, and differently on each device.

// The eight samples around a point.
struct Cell {
    uvec3 low;      // each axis's part of a sample's number
    uvec3 high;
    vec3 share;     // beyond 0 to 1 outside the outermost samples
};

Cell cell_at(Body grid, vec3 point) {
    vec3 place = (point / grid.half_size + 1.0) * 0.5 * grid.cells - 0.5;
    bool tiles = grid.tiles != 0u;
    if (tiles) place -= floor(place / grid.cells) * grid.cells;
    uvec3 counts = uvec3(grid.cells);
    uvec3 last = tiles ? counts - 1u : max(counts, 2u) - 2u;
    uvec3 low = min(uvec3(clamp(place, vec3(0.0), grid.cells)), last);
    uvec3 high = (low + 1u) * uvec3(lessThan(low + 1u, counts));
    uvec3 strides = uvec3(1u, counts.x, counts.x * counts.y);
    return Cell(low * strides, high * strides, place - vec3(low));
}

// The four samples at one X.
vec4 cell_side(Cell cell, uint x, uint first, uint width) {
    uvec4 at = first + width * (x + uvec2(cell.low.y, cell.high.y).xyxy + uvec2(cell.low.z, cell.high.z).xxyy);
    return uintBitsToFloat(uvec4(words[at.x], words[at.y], words[at.z], words[at.w]));
}

// One number of samples that are `width` words apart: its rise over a cell along each axis, and itself.
vec4 filtered(Cell cell, uint first, uint width) {
    vec4 left = cell_side(cell, cell.low.x, first, width);
    vec4 across = cell_side(cell, cell.high.x, first, width) - left;
    vec4 face = left + across * cell.share.x;
    vec2 up = face.yw - face.xz;
    vec2 edge = face.xz + up * cell.share.y;
    vec2 sideways = across.xz + (across.yw - across.xz) * cell.share.y;
    vec3 near = vec3(sideways.x, up.x, edge.x);
    vec3 rise = vec3(sideways.y, up.y, edge.y) - near;
    vec3 blend = near + rise * cell.share.z;
    return vec4(blend.xy, rise.z, blend.z);
}

vec3 grid_vector(Body grid, vec3 point) {
    Cell cell = cell_at(grid, point);
    cell.share = clamp(cell.share, 0.0, 1.0);
    uint first = grid.first_word;
    return vec3(filtered(cell, first, 3u).w, filtered(cell, first + 1u, 3u).w, filtered(cell, first + 2u, 3u).w);
}

// The gradient and the distance, at a point of the box.
vec4 grid_distance(Body grid, vec3 point) {
    vec4 found = filtered(cell_at(grid, point), grid.first_word, 1u);
    return vec4(found.xyz * grid.cells / (2.0 * grid.half_size), found.w);
}
