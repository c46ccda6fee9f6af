#version 460
// Counts the living, and writes some or all of them in full for the host to read.

#include "common/compute.glsl"
#include "particle/evaluate.glsl"

layout(binding = 5) writeonly buffer Particles { Particle particles[]; };
layout(binding = 6) buffer Count { uint alive_count; };

void main() {
    uint thread = thread_index();
    if (thread >= dispatch.thread_count) return;
    Job job = find_job(thread);
    uint index = thread - job.first_thread;
    Emitter emitter = emitters[job.emitter];

    Particle p;
    if (evaluate(job, emitter, birth_of(job, emitter, index), p)) atomicAdd(alive_count, 1u);
    uint sprite = job.first_sprite + index;
    uint every = dispatch.inspect_every;
    if (every != 0u && sprite % every == 0u) particles[sprite / every] = p;
}
