#version 460
// Copies one of the host's textures as sRGB-encoded bytes, or makes one mipmap of the copy just as
// `render/mipmaps.rs` would. One thread a texel.

#include "common/compute.glsl"

layout(push_constant) uniform Push { TextureLevel pass; };
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) restrict buffer Texels { uint texels[]; };

// The last texel of a row or column takes in what is left over.
vec4 mean_of_larger(uvec2 at) {
    uint level = pass.level - 1u;
    uvec2 larger = pass.full_size >> level;
    uvec2 end = mix(2u * at + 2u, larger, equal(at, pass.size - 1u));
    vec4 sum = vec4(0.0);
    float area = 0.0;
    for (uint y = 2u * at.y; y < end.y; y++) {
        for (uint x = 2u * at.x; x < end.x; x++) {
            uvec2 place = uvec2(x, y);
            uvec2 spans = mix(uvec2(1u << level), pass.full_size - (place << level), equal(place, larger - 1u));
            vec4 value = unpackUnorm4x8(texels[pass.first_of_larger + y * larger.x + x]);
            if (pass.is_linear != 0u) value.rgb = to_linear(value.rgb);
            sum += float(spans.x * spans.y) * value;
            area += float(spans.x * spans.y);
        }
    }
    return sum / area;
}

void main() {
    uint thread = thread_index();
    uvec2 at = uvec2(thread % pass.size.x, thread / pass.size.x);
    if (at.y >= pass.size.y) return;
    vec4 value = pass.level == 0u ? texelFetch(source, ivec2(at), 0) : mean_of_larger(at);
    if (pass.is_linear != 0u) value.rgb = to_gamma(clamp(value.rgb, 0.0, 1.0));
    texels[pass.first + thread] = packUnorm4x8(value);
}
