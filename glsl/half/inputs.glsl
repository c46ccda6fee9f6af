// What the passes to and from half size read.

layout(push_constant) uniform Push { Resampling resampling; };
layout(binding = 0) uniform sampler2D scene_depth;
layout(binding = 1) uniform sampler2D half_depth;
layout(binding = 2) uniform sampler2D half_colour;

// `pixel` counts from the top left of the viewport's area, which may reach outside the image.
float full_depth(ivec2 pixel) {
    ivec2 texel = min(pixel, ivec2(resampling.size) - 1) + ivec2(resampling.corner);
    return texelFetch(scene_depth, clamp(texel, ivec2(0), textureSize(scene_depth, 0) - 1), 0).r;
}
