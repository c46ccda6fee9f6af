// Motion under a steady acceleration and drag, which is exact for any length of time.

struct Motion {
    vec3 position;
    vec3 velocity;
    bool killed;
};

const float RESTING_SPEED = 1e-6;

#include "affectors/approach.glsl"
#include "affectors/drag.glsl"
#include "affectors/force.glsl"
#include "affectors/orbit.glsl"
#include "affectors/speed_limit.glsl"

vec3 steady_acceleration(vec3 scale) {
    return (FORCE ? force(scale) : vec3(0.0)) + (APPROACH ? approach(scale) : vec3(0.0));
}

Motion coast(vec3 scale, Motion start, vec3 acceleration, float time) {
    Glide glide = Glide(1.0, time, 0.5 * time * time);
    if (DRAG || APPROACH) glide = drag(emitter.drag + emitter.approach_rate, time);
    Motion end = Motion(start.position + start.velocity * glide.coasted + acceleration * glide.pushed,
                        start.velocity * glide.kept + acceleration * glide.coasted, false);
    return SPEED_LIMIT ? speed_limit(scale, start, end, time) : end;
}
