// From quad.vert to quad.frag, which define VARYING as `out` and `in`.

layout(location = 0) VARYING vec2 uv;               // 0 to 1 across a frame
layout(location = 1) flat VARYING vec4 colour;
layout(location = 2) flat VARYING uint look_index;
layout(location = 3) flat VARYING vec4 frame_origins;   // of this frame and the next, in texels
layout(location = 4) flat VARYING float frame_blend;
layout(location = 5) VARYING vec3 view_position;
layout(location = 6) flat VARYING uint camera_index;
