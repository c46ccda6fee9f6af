// The birth of one particle of a run.

Pose mix_poses(Pose a, Pose b, float t) {
    return Pose(normalize(mix(a.rotation, b.rotation, t)), mix(a.position, b.position, t),
                mix(a.scale, b.scale, t), mix(a.shear, b.shear, t));
}

vec3 pose_vector(Pose pose, vec3 v) {
    v = pose.scale * v + vec3(dot(pose.shear.xy, v.yz), pose.shear.z * v.z, 0.0);
    vec4 q = pose.rotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

Birth give_birth(Job job, Emitter emitter, uint index) {
    uint id = job.first_id + index * job.id_step;
    uint who = identity(job.seed, id);
    vec3 position = start_position(emitter, who);
    vec3 velocity = start_direction(emitter, who, position) * random_in(emitter.speed, who, DRAW_SPEED);

    Pose pose = poses[job.first_pose];
    float blend = job.blend_first + float(index) * job.blend_step;
    if (blend > 0.0) pose = mix_poses(pose, poses[job.first_pose + 1u], blend);

    Wide tick = wide_add(job.first_tick, wide_scale(job.interval, index, job.first_tick_fraction));
    return Birth(pose.position + pose_vector(pose, position), id,
                 pose_vector(pose, velocity) + job.carried_velocity, tick.x, pose.scale, tick.y);
}

Birth birth_of(Job job, Emitter emitter, uint index) {
    if (job.first_pose == NONE) return births[ring_slot(job, index)];
    return give_birth(job, emitter, index);
}
