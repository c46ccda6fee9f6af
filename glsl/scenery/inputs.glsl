// What the scenery's passes read.

#include "common/prelude.glsl"
#include "scenery/records.glsl"

layout(push_constant) uniform Push { PropPass prop; };
layout(binding = 0) uniform View { SceneryView view; };
layout(binding = 1) restrict readonly buffer Vertices { PropVertex vertices[]; };
layout(binding = 2) uniform sampler2D front_texture;
layout(binding = 3) uniform sampler2D back_texture;
layout(binding = 4) uniform sampler2D shadow_map;
