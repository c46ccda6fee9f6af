#version 460
// Places a vertex of the scenery, for the camera or with SHADOW for the sun.

#include "scenery/inputs.glsl"

#ifndef SHADOW
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec3 colour;
#endif

void main() {
    PropVertex vertex = vertices[gl_VertexIndex];
    vec4 placed = prop.to_world * vec4(vertex.position, 1.0);
#ifdef SHADOW
    gl_Position = view.to_shadow * placed;
#else
    gl_Position = view.to_clip * placed;
    position = placed.xyz;
    normal = unit_or(vertex.normal * inverse(mat3(prop.to_world)), vec3(0.0));
    uv = vec2(vertex.u, vertex.v);
    colour = vertex.colour * prop.colour;
#endif
}
