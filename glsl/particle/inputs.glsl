// What the passes that evaluate particles read.

layout(push_constant) uniform Push { Dispatch dispatch; };

layout(binding = 0) restrict readonly buffer Emitters { Emitter emitters[]; };
layout(binding = 1) restrict readonly buffer KeyTable { Key keys[]; };
layout(binding = 2) restrict readonly buffer Jobs { Job jobs[]; };
layout(binding = 3) restrict readonly buffer Poses { Pose poses[]; };
layout(binding = 4) restrict buffer Births { Birth births[]; };
layout(binding = 5) restrict buffer States { vec2 states[]; };
layout(binding = 6) restrict readonly buffer OwnBodies { Body own_bodies[]; };
layout(binding = 7) restrict readonly buffer SceneBodies { Body scene_bodies[]; };
layout(binding = 8) restrict readonly buffer Passages { Passage passages[]; };
layout(binding = 9) restrict readonly buffer Broods { Brood broods[]; };
layout(binding = 10) restrict readonly buffer Words { uint words[]; };

#ifdef DOSSIERS
layout(binding = 15) uniform Dossiers { Dossier dossiers[DOSSIERS_PER_PAGE]; };
#define job_at(index) dossiers[index].of_job
#else
#define job_at(index) jobs[index]
#endif

uint job_index;
uint emitter_index;

// Sets those two, and returns which of the job's particles is the thread's.
uint take_job(uint thread) {
    job_index = dispatch.first_job;
    for (uint count = dispatch.job_count; count > 1u; count -= count / 2u) {
        uint middle = job_index + count / 2u;
        if (job_at(middle).first_thread <= thread) job_index = middle;
    }
    emitter_index = job_at(job_index).emitter;
    return thread - job_at(job_index).first_thread;
}

// The thread's own. Copies would hold many registers, which leaves a GPU fewer threads to run.
#define job job_at(job_index)
#ifdef DOSSIERS
#define emitter dossiers[job_index].of_emitter
#define pose_from dossiers[job_index].from
#define pose_to dossiers[job_index].to
#define look_at(index) dossiers[job_index].look
#else
#define emitter emitters[emitter_index]
#define pose_from poses[job.first_pose]
#define pose_to poses[job.first_pose + 1u]
#endif

uint ring_slot(uint index) {
    uint slot = job.ring_offset + index;
    return slot < job.ring_capacity ? slot : slot - job.ring_capacity;
}
