// What the passes that evaluate particles read.

layout(push_constant) uniform Push { Dispatch dispatch; };

layout(binding = 0) readonly buffer Emitters { Emitter emitters[]; };
layout(binding = 1) readonly buffer KeyTable { Key keys[]; };
layout(binding = 2) readonly buffer Jobs { Job jobs[]; };
layout(binding = 3) readonly buffer Poses { Pose poses[]; };
layout(binding = 4) buffer Births { Birth births[]; };
layout(binding = 5) buffer States { vec2 states[]; };
layout(binding = 6) readonly buffer OwnBodies { Body own_bodies[]; };
layout(binding = 7) readonly buffer SceneBodies { Body scene_bodies[]; };
layout(binding = 8) readonly buffer Passages { Passage passages[]; };
layout(binding = 9) readonly buffer Broods { Brood broods[]; };
layout(binding = 10) readonly buffer BroodTimes { uint brood_times[]; };

// The thread's own. As arguments they would be copied at every call, which makes drivers take
// several times as long to build a pipeline.
Job job;
Emitter emitter;

// Sets those two, and returns which of the job's particles is the thread's.
uint take_job(uint thread) {
    uint first = dispatch.first_job;
    for (uint count = dispatch.job_count; count > 1u; count -= count / 2u) {
        uint middle = first + count / 2u;
        if (jobs[middle].first_thread <= thread) first = middle;
    }
    job = jobs[first];
    emitter = emitters[job.emitter];
    return thread - job.first_thread;
}

uint ring_slot(uint index) {
    uint slot = job.ring_offset + index;
    return slot < job.ring_capacity ? slot : slot - job.ring_capacity;
}
