#version 460
// Places one corner of a sprite's billboard. There are no vertex buffers.

#ifdef MULTIVIEW
#extension GL_EXT_multiview : require
#define CAMERA gl_ViewIndex
#else
#define CAMERA 0
#endif

#define VARYING out
#include "common/prelude.glsl"
#include "sprite/inputs.glsl"
#include "sprite/billboard.glsl"
#include "sprite/varyings.glsl"

layout(push_constant) uniform Push { QuadPass pass; };
layout(binding = 5) readonly buffer Order { uint order[]; };

vec2 frame_origin(Look look, uint played) {
    uint frame = look.first_frame + played % look.frame_count;
    return look.sheet_origin + look.frame_texels * vec2(frame % look.columns, frame / look.columns);
}

void main() {
    uint place = uint(gl_InstanceIndex) * QUADS_PER_INSTANCE + uint(gl_VertexIndex) / 4u;
    uint index = order[pass.first_sprite + place];
    Sprite sprite = sprites[index];
    Group group = groups[sprite.group];
    Detail detail = detail_of(index, group);
    Look look = looks[group.look];
    Camera camera = cameras[CAMERA];

    Quad quad = make_quad(sprite, detail, group, look, camera);
    vec2 corner = quad_corner(uint(gl_VertexIndex));
#ifdef MULTIVIEW
    // Culling kept it for another camera.
    if (quad.hidden) corner = vec2(0.0);
#endif
    vec3 point = quad_point(quad, corner);
    gl_Position = camera.projection * vec4(point, 1.0);

    if (ANY_ROTATED && has(look, LOOK_ROTATES_TEXTURE)) {
        corner = 0.5 + turn((corner - 0.5) * look.turn_space, circle(detail.rotation)) / look.turn_space;
    }
    uv = corner * look.uv_scale + look.uv_offset;
    colour = vec4(unpackHalf2x16(sprite.colour.x), unpackHalf2x16(sprite.colour.y)) * look.colour_factor + look.colour_offset;
    look_index = group.look;
    if (ANY_FLIPBOOK) {
        uint played = uint(detail.frame);
        frame_origins = vec4(frame_origin(look, played), frame_origin(look, played + 1u));
        frame_blend = has(look, LOOK_BLENDS_FRAMES) ? fract(detail.frame) : 0.0;
    }
    if (ANY_FADE) {
        view_position = point;
        camera_index = CAMERA;
    }
}
