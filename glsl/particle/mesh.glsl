// The point of a mesh that a particle is born on. It is drawn again whenever it is needed.

struct Spot {
    uvec3 corners;          // where each starts in `words`
    vec2 shares;            // of the second and third
};

// A facet is a threshold, its alias and three corners. Only integers choose it, so every device agrees.
Spot mesh_spot(uint who) {
    uint facet, unused;
    umulExtended(random_bits(who, DRAW_PLACE + 2u), emitter.mesh.facet_count, facet, unused);
    uint at = emitter.mesh.first_facet + FACET_WORDS * facet;
    if (random_bits(who, DRAW_SHELL) >= words[at]) at = emitter.mesh.first_facet + FACET_WORDS * words[at + 1u];
    uvec3 corners = uvec3(words[at + 2u], words[at + 3u], words[at + 4u]);

    // Half of a parallelogram is folded onto the other.
    vec2 shares = vec2(random(who, DRAW_PLACE), random(who, DRAW_PLACE + 1u));
    if (shares.x > 1.0 - shares.y) shares = 1.0 - shares;
    return Spot(emitter.mesh.first_corner + CORNER_WORDS * corners, shares);
}

vec2 corner_pair(uint at) {
    return uintBitsToFloat(uvec2(words[at], words[at + 1u]));
}

vec3 corner_vector(uint at) {
    return vec3(corner_pair(at), uintBitsToFloat(words[at + 2u]));
}

vec3 blend_corners(Spot spot, uint offset) {
    vec3 first = corner_vector(spot.corners.x + offset);
    return first + (corner_vector(spot.corners.y + offset) - first) * spot.shares.x
                 + (corner_vector(spot.corners.z + offset) - first) * spot.shares.y;
}

// Within the unit box.
vec3 mesh_point(uint who) {
    return blend_corners(mesh_spot(who), 0u);
}

vec3 mesh_normal(uint who, vec3 fallback) {
    Spot spot = mesh_spot(who);
    vec3 normal = blend_corners(spot, CORNER_NORMAL);
    if (normal == vec3(0.0)) {
        vec3 first = corner_vector(spot.corners.x);
        normal = cross(corner_vector(spot.corners.y) - first, corner_vector(spot.corners.z) - first);
    }
    mat3 turned = mat3(emitter.mesh.normal_x, emitter.mesh.normal_y, emitter.mesh.normal_z);
    return unit_or(turned * unit_or(normal, vec3(0.0)), fallback);
}

vec4 mesh_colour(uint who) {
    Spot spot = mesh_spot(who);
    vec2 first = corner_pair(spot.corners.x + CORNER_UV);
    vec2 second = corner_pair(spot.corners.y + CORNER_UV);
    vec2 third = corner_pair(spot.corners.z + CORNER_UV);
    uvec2 size = emitter.mesh.texture_size;
    // A fused multiply and add would take another texel than the CPU does, now and then.
    precise vec2 uv = first + (second - first) * spot.shares.x + (third - first) * spot.shares.y;
    precise vec2 place = (uv - floor(uv)) * vec2(size);
    uvec2 texel = min(uvec2(place), size - 1u);
    uint at = emitter.mesh.first_texel + 2u * (texel.y * size.x + texel.x);
    return vec4(unpackUnorm2x16(words[at]), unpackUnorm2x16(words[at + 1u]));
}
