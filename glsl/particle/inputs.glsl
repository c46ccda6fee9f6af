// What the passes that evaluate particles read.

layout(push_constant) uniform Push { Dispatch dispatch; };

layout(binding = 0) readonly buffer Emitters { Emitter emitters[]; };
layout(binding = 1) readonly buffer KeyTable { Key keys[]; };
layout(binding = 2) readonly buffer Jobs { Job jobs[]; };
layout(binding = 3) readonly buffer Poses { Pose poses[]; };
layout(binding = 4) buffer Rings { Birth births[]; };

Job find_job(uint thread) {
    uint first = dispatch.first_job;
    for (uint count = dispatch.job_count; count > 1u; count -= count / 2u) {
        uint middle = first + count / 2u;
        if (jobs[middle].first_thread <= thread) first = middle;
    }
    return jobs[first];
}

uint ring_slot(Job job, uint index) {
    uint offset = job.ring_offset + index;
    return job.ring_start + (offset < job.ring_capacity ? offset : offset - job.ring_capacity);
}
