#version 460
// Keeps how near the sun the scenery comes.

layout(location = 0) out float nearness;

void main() {
    nearness = gl_FragCoord.z;
}
