#version 460
// A host draws its own particles: a turned rectangle in the XY plane for each, in six vertices.
// The buffer of `Motes::request_particles` is bound as a vertex buffer, at the instance rate.

layout(push_constant) uniform Push { mat4 to_clip; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 particle_colour;
layout(location = 2) in float rotation;
layout(location = 3) in vec3 scale;
layout(location = 4) in vec2 size;
layout(location = 0) out vec4 colour;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

void main() {
    mat2 clockwise = mat2(cos(rotation), -sin(rotation), sin(rotation), cos(rotation));
    vec2 corner = clockwise * (0.5 * size * CORNERS[gl_VertexIndex]);
    gl_Position = to_clip * vec4(position + scale * vec3(corner, 0.0), 1.0);
    colour = particle_colour;
}
