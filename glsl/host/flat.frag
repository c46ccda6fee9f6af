#version 460
// For the hosts of the examples and tests.

layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 target;

void main() {
    target = colour;
}
