#version 460
// Textures and lights either side of the scenery.

#include "scenery/inputs.glsl"
#include "scenery/mark.glsl"
#include "scenery/shadow.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 colour;
layout(location = 0) out vec4 result;

// Keeps print legible at a slant, with no need for anisotropic filtering.
const float SHARPEN = -0.7;

vec3 lit(vec3 albedo, vec3 facing, vec3 to_eye) {
    float cosine = dot(facing, view.to_sun);
    vec3 sun = view.sun * sunlit(position, facing);
    vec3 sky = view.sky * (0.7 + 0.3 * facing.y);
    // Light that passes through is tinted twice.
    vec3 diffuse = cosine > 0.0 ? vec3(cosine) : -cosine * prop.translucency * albedo;
    float highlight = pow(max(dot(facing, unit_or(to_eye + view.to_sun, facing)), 0.0), 40.0);
    return albedo * (sky + sun * diffuse) + sun * prop.gloss * highlight * max(cosine, 0.0);
}

void main() {
    // The side is told by geometry, since winding depends on the camera's conventions.
    vec3 to_eye = normalize(view.eye.xyz - position * view.eye.w);
    vec3 face = unit_or(cross(unit_or(dFdx(position), vec3(0.0)), unit_or(dFdy(position), vec3(0.0))), to_eye);
    face = dot(face, to_eye) < 0.0 ? -face : face;
    vec3 facing = unit_or(normal, face);
    bool is_back = dot(facing, face) < 0.0;

    vec3 texel = texture(front_texture, uv, SHARPEN).rgb;
    if (prop.has_back != 0u) {
        vec3 back = texture(back_texture, vec2(1.0 - uv.x, uv.y), SHARPEN).rgb;
        texel = is_back ? back : texel;
    }
    vec3 light = colour * texel;
    if (prop.lit != 0u) light = lit(light, is_back ? -facing : facing, to_eye);
    light = with_mark(light, uv);
    result = vec4(view.encodes != 0u ? to_gamma(light) : light, 1.0);
}
