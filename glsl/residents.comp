#version 460
// Writes this frame's job, group and poses for each resident track that the host has called.
// One thread a call.

#include "common/compute.glsl"

layout(push_constant) uniform Push { Roll roll; };

layout(binding = 0) restrict readonly buffer Calls { Call calls[]; };
layout(binding = 1) restrict readonly buffer Arrivals { Resident arrivals[]; };
layout(binding = 2) restrict readonly buffer NewGroups { Group new_groups[]; };
layout(binding = 3) restrict buffer Residents { Resident residents[]; };
layout(binding = 4) restrict writeonly buffer Jobs { Job jobs[]; };
layout(binding = 5) restrict writeonly buffer Groups { Group groups[]; };
layout(binding = 6) restrict buffer Poses { Pose poses[]; };

Wide tick_of(Job job, uint index) {
    return wide_add(job.first_tick, wide_scale(job.interval, index, job.first_tick_fraction));
}

// Whether a birth is at least `memory` old.
bool is_forgotten(Job job, uint index, Wide memory) {
    return !wide_less(job.now, wide_add(tick_of(job, index), memory));
}

// Moves the start of the run past the births that are all dead, by powers of two.
void slide(inout Job job, Wide memory) {
    uint leap = 1u;
    while (leap < 0x80000000u && is_forgotten(job, 2u * leap - 1u, memory)) leap *= 2u;
    while (leap != 0u) {
        if (!is_forgotten(job, leap - 1u, memory)) {
            leap /= 2u;
            continue;
        }
        job.first_tick = tick_of(job, leap);
        job.first_tick_fraction += job.interval.x * leap;
        job.first_id += job.id_step * leap;
        if (job.ring_capacity != 0u) job.ring_offset = (job.ring_offset + leap % job.ring_capacity) % job.ring_capacity;
    }
}

// Spreads the births since `since` from the first pose to the second.
void spread(inout Job job, Wide since) {
    float span = seconds(wide_subtract(job.now, since));
    if (span == 0.0) return;
    bool older = wide_less(job.first_tick, since);
    job.blend_first = (older ? -seconds(wide_subtract(since, job.first_tick)) : seconds(wide_subtract(job.first_tick, since))) / span;
    job.blend_step = seconds(job.interval) / 4294967296.0 / span;
}

void main() {
    uint number = thread_index();
    if (number >= roll.call_count) return;
    Call call = calls[number];
    if (call.arrival != NONE) residents[call.resident] = arrivals[call.arrival];
    if (call.new_group != NONE) residents[call.resident].group = new_groups[call.new_group];

    Resident resident = residents[call.resident];
    Job job = resident.job;
    Wide since = job.now;
    job.first_unseen = wide_add(since, Wide(1u, 0u));
    job.now = wide_subtract(roll.now, resident.clock_offset);
    slide(job, resident.memory);
    residents[call.resident].job = job;

    job.emitter = call.emitter;
    job.first_thread = call.first_thread;
    job.first_sprite = call.first_sprite;
    job.first_detail = call.first_detail;
    job.group = roll.first_group + number;
    job.first_pose = roll.first_pose + 2u * number;
    poses[job.first_pose] = resident.pose;
    if (call.new_pose != NONE) {
        // All the instance's tracks share the new pose, and each keeps its own parameters.
        Pose pose = poses[call.new_pose];
        pose.speed = resident.pose.speed;
        pose.size = resident.pose.size;
        pose.colour = resident.pose.colour;
        // The short way round.
        if (dot(pose.rotation, resident.pose.rotation) < 0.0) pose.rotation = -pose.rotation;
        poses[job.first_pose + 1u] = pose;
        residents[call.resident].pose = pose;
        spread(job, since);
    }
    jobs[roll.first_job + number] = job;

    Group group = resident.group;
    group.look = call.emitter;
    group.first_sprite = call.first_sprite;
    group.first_detail = call.first_detail;
    groups[job.group] = group;
}
