#version 460
// Advances every particle to the present, and writes it as a sprite. One thread a particle.

#include "common/compute.glsl"
#include "particle/evaluate.glsl"

layout(binding = 11) writeonly buffer Sprites { Sprite sprites[]; };
layout(binding = 12) writeonly buffer Details { Detail details[]; };

const float LARGEST_HALF = 65504.0;

// The instance's scale reaches the quad later, so here it is taken out of the speed.
vec2 stretched_size(Particle p) {
    float extra = emitter.stretch * length(p.velocity / max(abs(p.scale), 1e-9));
    return vec2(p.size.x, p.size.y + (p.size.y < 0.0 ? -extra : extra));
}

void main() {
    uint thread = thread_index();
    if (thread >= dispatch.thread_count) return;
    uint index = take_job(thread);

    Particle p;
    bool alive = evaluate(index, true, p);
    if (!is_last_dispatch()) return;

    Sprite sprite = Sprite(vec3(0.0), NONE, vec2(0.0), uvec2(0u));
    if (alive) {
        vec4 colour = clamp(p.colour, -LARGEST_HALF, LARGEST_HALF);
        sprite = Sprite(p.position, p.group, HEADING ? stretched_size(p) : p.size,
                        uvec2(packHalf2x16(colour.rg), packHalf2x16(colour.ba)));
        if (job.first_detail != NONE) details[job.first_detail + index] = Detail(p.heading, p.rotation, p.scale, p.frame);
    }
    sprites[job.first_sprite + index] = sprite;
}
