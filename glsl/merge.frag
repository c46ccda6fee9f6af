#version 460
// Puts the compute rasteriser's picture over the target. A second draw, which keeps the lesser of
// its colour and the target's, applies the caps.

#define SURFACE_ACCESS readonly
#include "common/prelude.glsl"
#include "sprite/inputs.glsl"
#include "raster/surface.glsl"

layout(push_constant) uniform Push { QuadPass pass; };
layout(location = 0) out vec4 target;

void main() {
    uvec4 words = pixels[pixel_place(uvec2(gl_FragCoord.xy - screen.corner))];
    if (words == uvec4(0u)) discard;
    Layers layers = unpack_layers(words);
    target = vec4(TARGET_CLAMPS && pass.caps != 0u ? layers.cap : layers.light, 1.0 - layers.clear);
}
