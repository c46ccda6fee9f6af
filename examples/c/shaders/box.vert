#version 450

layout(push_constant) uniform Box {
    mat4 to_clip;
    vec4 colour;
};

layout(location = 0) flat out vec3 shade;

const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

// A cube from -1 to 1, in 36 vertices.
void main() {
    int face = gl_VertexIndex / 6;
    int axis = face / 2;
    vec3 position;
    position[axis] = face % 2 == 0 ? 1 : -1;
    position[(axis + 1) % 3] = CORNERS[gl_VertexIndex % 6].x;
    position[(axis + 2) % 3] = CORNERS[gl_VertexIndex % 6].y;
    gl_Position = to_clip * vec4(position, 1);
    shade = colour.rgb * vec3(0.3, 1, 0.6)[axis];
}
