#version 460
// The scene of `examples/engine.rs`: one lit box in 36 vertices, with no buffers.

layout(push_constant) uniform Push {
    mat4 to_clip;
    vec4 centre;
    vec4 half_size;
    vec4 paint;
};
layout(location = 0) out vec4 colour;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));
const vec3 SUN = vec3(0.48, 0.8, 0.36);

void main() {
    int face = gl_VertexIndex / 6;
    mat3 axes = mat3(1.0);
    vec3 normal = axes[face % 3] * (face < 3 ? 1.0 : -1.0);
    vec3 corner = normal + mat2x3(axes[(face + 1) % 3], axes[(face + 2) % 3]) * CORNERS[gl_VertexIndex % 6];
    gl_Position = to_clip * vec4(centre.xyz + half_size.xyz * corner, 1.0);
    colour = vec4(paint.rgb * (0.25 + 0.75 * max(dot(normal, SUN), 0.0)), 1.0);
}
