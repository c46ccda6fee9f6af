// What the host's parameters made of a particle's size and colour at its birth.

struct Dye {
    vec4 colour;
    float size;
};

// Dyes take the room of states, and follow those of the same particles.
uvec3 dye_places(uint index) {
    return state_places(index) + (STEPPED ? 3u * job.ring_capacity : 0u);
}

Dye dye_at_birth(uint index) {
    Pose pose = poses[job.present_pose];
    if (!CARRIED) pose = pose_at_birth(index);
    return Dye(pose.colour, pose.size);
}

Dye dye_of(uint index) {
    if (!is_stored(index)) return dye_at_birth(index);
    uvec3 at = dye_places(index);
    return Dye(vec4(states[at.x], states[at.y]), states[at.z].x);
}

void save_dye(uint index, Dye dye) {
    uvec3 at = dye_places(index);
    states[at.x] = dye.colour.rg;
    states[at.y] = dye.colour.ba;
    states[at.z].x = dye.size;
}
