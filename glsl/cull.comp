#version 460
// Gives each sprite its sort key: far before near, or NONE if no camera sees it.

#include "common/compute.glsl"
#include "sprite/inputs.glsl"
#include "sprite/billboard.glsl"
#include "sort/inputs.glsl"

// Written so that a quad with a NaN in it is inside no plane.
bool in_frustum(Quad quad, Camera camera) {
    uint inside = 0u;
    for (uint number = 0u; number < 4u; number++) {
        vec4 clip = camera.projection * vec4(quad_point(quad, quad_corner(number)), 1.0);
        uvec3 above = uvec3(greaterThanEqual(clip.xyz, vec3(-clip.w, -clip.w, 0.0)));
        uvec3 below = uvec3(lessThanEqual(clip.xyz, clip.www));
        uvec3 planes = (above | (below << 3)) << uvec3(0, 1, 2);
        inside |= planes.x | planes.y | planes.z;
    }
    return inside == 0x3fu;
}

// View space Z rises towards the eye. This maps floats to integers of the same order.
uint depth_key(float z) {
    uint bits = floatBitsToUint(z);
    return min(z < 0.0 ? ~bits : bits | 0x80000000u, NONE - 1u);
}

uint key_of(uint index) {
    Sprite sprite = sprites[index];
    if (sprite.group == NONE) return NONE;
    Group group = groups[sprite.group];
    Detail detail = detail_of(index, group);
    Look look = looks[group.look];

    bool seen = false;
    float z = 0.0;
    for (uint camera = 0u; camera < pass.camera_count; camera++) {
        Quad quad = make_quad(sprite, detail, group, look, cameras[camera]);
        seen = seen || (!quad.hidden && in_frustum(quad, cameras[camera]));
        z += quad.particle.z;
    }
    if (!seen) return NONE;
    return pass.pass_count == 1u ? 0u : depth_key(z);
}

void main() {
    uint thread = thread_index();
    if (thread < pass.sprite_count) scratch[pass.keys_from + thread] = key_of(pass.first_sprite + thread);
}
