#version 460
// Textures, fades and shades one pixel of a billboard.

#define VARYING in
#include "common/prelude.glsl"

layout(push_constant) uniform Push { QuadPass pass; };

#include "sprite/inputs.glsl"
#include "sprite/varyings.glsl"
#include "sprite/texture.glsl"
#include "sprite/fade.glsl"
#include "sprite/shading.glsl"

// Particles write no depth, so the alpha test need not hold the depth test back.
layout(early_fragment_tests) in;
layout(location = 0) out vec4 target;

void main() {
    Look look = looks[look_index];
    float mip = ANY_MIPMAPS ? mip_level(look, dFdx(uv), dFdy(uv)) : 0.0;
    vec4 texel = read_frame(look, ANY_FLIPBOOK ? frame_origins.xy : look.sheet_origin, uv, mip);
    if (ANY_FLIPBOOK && frame_blend > 0.0) texel = mix(texel, read_frame(look, frame_origins.zw, uv, mip), frame_blend);

    float fade = ANY_FADE ? fade_of(look, view_position, camera_index, gl_FragCoord.xy) : 1.0;
    Fragment fragment = shade(look, colour, texel, fade);
    if (ANY_SPECIAL_SHADING && fragment.blank) discard;
    if (ANY_ALPHA_TEST && fragment.alpha <= look.alpha_test) discard;
    target = fragment.value;
}
