#version 460
// Advances every particle to the present, and writes it as a sprite. One thread a particle.

#include "common/compute.glsl"
#include "particle/evaluate.glsl"
#include "particle/sprite.glsl"

layout(binding = 11) restrict writeonly buffer Sprites { Sprite sprites[]; };
layout(binding = 12) restrict writeonly buffer Details { Detail details[]; };

void main() {
    uint thread = thread_index();
    if (thread >= dispatch.thread_count) return;
    uint index = take_job(thread);

    Particle p;
    bool alive = evaluate(index, dispatch.advances != 0u, p);
    if (!is_last_dispatch() || dispatch.leaves_sprites == 0u) return;

    Sprite sprite = Sprite(vec3(0.0), NONE, vec2(0.0), uvec2(0u));
    if (alive) {
        sprite = sprite_of(p);
        if (job.first_detail != NONE) details[job.first_detail + index] = detail_of(p);
    }
    sprites[job.first_sprite + index] = sprite;
}
