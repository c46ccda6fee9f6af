#version 460
// Advances every particle to the present, and writes it as a sprite. One thread a particle.

#include "common/compute.glsl"
#include "particle/evaluate.glsl"

layout(binding = 5) writeonly buffer Sprites { Sprite sprites[]; };
layout(binding = 6) writeonly buffer Details { Detail details[]; };

const float LARGEST_HALF = 65504.0;

// The instance's scale reaches the quad later, so here it is taken out of the speed.
vec2 stretched_size(Emitter emitter, Particle p) {
    float extra = emitter.stretch * length(p.velocity / max(abs(p.scale), 1e-9));
    return vec2(p.size.x, p.size.y + (p.size.y < 0.0 ? -extra : extra));
}

void main() {
    uint thread = thread_index();
    if (thread >= dispatch.thread_count) return;
    Job job = find_job(thread);
    uint index = thread - job.first_thread;
    Emitter emitter = emitters[job.emitter];

    Birth birth = birth_of(job, emitter, index);
    if (job.first_pose != NONE && job.ring_capacity != 0u) births[ring_slot(job, index)] = birth;

    Particle p;
    bool alive = evaluate(job, emitter, birth, p);
    vec4 colour = clamp(p.colour, -LARGEST_HALF, LARGEST_HALF);
    sprites[job.first_sprite + index] = Sprite(p.position, p.group, HEADING ? stretched_size(emitter, p) : p.size,
                                               uvec2(packHalf2x16(colour.rg), packHalf2x16(colour.ba)));
    if (alive && job.first_detail != NONE) {
        details[job.first_detail + index] = Detail(p.heading, p.rotation, p.scale, p.frame);
    }
}
