// What is the same at every pixel of a sprite.

#ifndef INK
#define INK

struct Ink {
    vec4 colour;
    vec4 frame_origins;     // of this frame and the next, in texels
    float frame_blend;
    uint look;
};

vec2 frame_origin(Look look, uint played) {
    uint frame = look.first_frame + played % look.frame_count;
    return look.sheet_origin + look.frame_texels * vec2(frame % look.columns, frame / look.columns);
}

Ink ink_of(Sprite sprite, Detail detail, Look look, uint look_index) {
    vec4 colour = vec4(unpackHalf2x16(sprite.colour.x), unpackHalf2x16(sprite.colour.y));
    Ink ink = Ink(colour * look.colour_factor + look.colour_offset, vec4(0.0), 0.0, look_index);
    if (ANY_FLIPBOOK) {
        uint played = uint(detail.frame);
        ink.frame_origins = vec4(frame_origin(look, played), frame_origin(look, played + 1u));
        ink.frame_blend = has(look, LOOK_BLENDS_FRAMES) ? fract(detail.frame) : 0.0;
    }
    return ink;
}

// From a point of the quad to its place in the frame. Both run from 0 to 1.
mat3x2 uv_mapping(Look look, Detail detail) {
    mat2 turned = mat2(1.0);
    if (ANY_ROTATED && has(look, LOOK_ROTATES_TEXTURE)) {
        vec2 by = circle(detail.rotation);
        turned = mat2(by * look.turn_space.x / look.turn_space, vec2(-by.y, by.x) * look.turn_space.y / look.turn_space);
    }
    vec2 top_left = 0.5 - turned * vec2(0.5);
    return mat3x2(turned[0] * look.uv_scale, turned[1] * look.uv_scale, top_left * look.uv_scale + look.uv_offset);
}

#endif
