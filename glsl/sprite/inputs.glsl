// What the passes of one view read.

#include "sprite/switches.glsl"

layout(binding = 0) uniform Cameras { Camera cameras[MAX_CAMERAS]; };
layout(binding = 1) readonly buffer Looks { Look looks[]; };

bool has(Look look, uint flag) {
    return (look.flags & flag) != 0u;
}
