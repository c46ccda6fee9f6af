// Reads a frame out of the atlas. Addressing is ours, so nothing beside the frame ever shows.

layout(binding = 24) uniform sampler2DArray atlas_decoded;
layout(binding = 25) uniform sampler2DArray atlas_raw;

bool is_gamma(Look look) {
    return ANY_GAMMA && (!ANY_LINEAR || has(look, LOOK_GAMMA));
}

vec4 read_atlas(Look look, vec2 texel, float mip) {
    vec3 at = vec3(texel * screen.atlas_texel, look.atlas_layer);
    if (is_gamma(look)) return textureLod(atlas_raw, at, mip);
    return textureLod(atlas_decoded, at, mip);
}

// From how far `uv` moves for one pixel across and one down.
float mip_level(Look look, vec2 across, vec2 down) {
    across *= look.frame_texels;
    down *= look.frame_texels;
    return clamp(0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0)), 0.0, look.max_mip);
}

// Each mipmap is read by itself, since each has its own margin inside the frame.
vec4 read_mipmap(Look look, vec2 origin, vec2 texel, float level) {
    // The centres of the outermost texels that lie wholly in the frame.
    float side = float(1u << uint(level));
    vec2 low = (ceil(origin / side - 1e-3) + 0.5) * side;
    vec2 high = (floor((origin + look.frame_texels) / side + 1e-3) - 0.5) * side;
    if (!ANY_MIPMAPS && !ANY_FLIPBOOK) {
        // The frame is whole texels.
        low = origin + 0.5;
        high = origin + look.frame_texels - 0.5;
    }
    vec2 inside = min(max(texel, low), high);
    vec4 value = read_atlas(look, inside, level);

    if (ANY_ADDRESSED && look.address == ADDRESS_REPEAT && inside != texel) {
        // At a seam the filter reaches round to the opposite edge.
        vec2 opposite = low + high - inside;
        vec2 share = min(abs(texel - inside) / side, 0.5);
        vec4 near_row = mix(value, read_atlas(look, vec2(opposite.x, inside.y), level), share.x);
        vec4 far_row = mix(read_atlas(look, vec2(inside.x, opposite.y), level), read_atlas(look, opposite, level), share.x);
        value = mix(near_row, far_row, share.y);
    }
    return value;
}

vec4 read_frame(Look look, vec2 origin, vec2 uv, float mip) {
    if (ANY_ADDRESSED) {
        if (look.address == ADDRESS_REPEAT) uv = fract(uv);
        if (look.address == ADDRESS_MIRROR) uv = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
        if (look.address == ADDRESS_BORDER && any(greaterThan(abs(uv - 0.5), vec2(0.5)))) return vec4(0.0);
    }
    vec2 texel = origin + uv * look.frame_texels;
    if (ANY_ADDRESSED && has(look, LOOK_NEAREST)) texel = floor(texel) + 0.5;
    if (!ANY_MIPMAPS) return read_mipmap(look, origin, texel, 0.0);

    float finer = floor(mip);
    vec4 value = read_mipmap(look, origin, texel, finer);
    if (mip > finer) value = mix(value, read_mipmap(look, origin, texel, finer + 1.0), mip - finer);
    return value;
}
