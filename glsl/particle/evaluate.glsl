// A particle at its present age, worked out from its birth alone.

#include "particle/switches.glsl"
#include "particle/inputs.glsl"
#include "particle/random.glsl"
#include "particle/shape.glsl"
#include "particle/birth.glsl"
#include "particle/curve.glsl"
#include "affectors/colour_fade.glsl"
#include "affectors/colour_gradient.glsl"
#include "affectors/colour_image.glsl"
#include "affectors/drag.glsl"
#include "affectors/flipbook.glsl"
#include "affectors/force.glsl"
#include "affectors/rotation.glsl"
#include "affectors/scale_curve.glsl"
#include "affectors/scale_rate.glsl"

Wide lifetime_of(Emitter emitter, uint who) {
    return wide_add(emitter.lifetime_min, wide_scale(emitter.lifetime_span, random_bits(who, DRAW_LIFETIME), 0u));
}

vec4 start_colour(Emitter emitter, uint who) {
    vec4 u = vec4(random(who, DRAW_COLOUR));
    if (emitter.colour_per_channel != 0u) u.yzw = random3(who, DRAW_COLOUR + 1u);
    return emitter.colour_start + (emitter.colour_end - emitter.colour_start) * u;
}

// A particle at rest heads the way it set out, or else the way it is about to go.
vec3 heading_of(vec3 velocity, vec3 start_velocity, vec3 acceleration) {
    bool moving = dot(velocity, velocity) > 1e-12 * dot(start_velocity, start_velocity);
    return unit_or(moving ? velocity : start_velocity, unit_or(start_velocity, acceleration));
}

// False if the particle has died, and then nothing in `p` but its group means anything.
bool evaluate(Job job, Emitter emitter, Birth birth, out Particle p) {
    uint who = identity(job.seed, birth.id);
    Wide lifetime = lifetime_of(emitter, who);
    Wide age = wide_subtract(job.now, Wide(birth.tick_low, birth.tick_high));
    bool alive = wide_less(age, lifetime);
    p.group = alive ? job.group : NONE;
    p.id = birth.id;
    p.scale = birth.scale;
    p.age = seconds(age);
    p.life_left = seconds(wide_subtract(lifetime, age));
    float life_share = alive ? p.age / seconds(lifetime) : 0.0;

    vec3 acceleration = FORCE ? force(emitter, birth.scale) : vec3(0.0);
    Glide glide = Glide(1.0, p.age, 0.5 * p.age * p.age);
    if (DRAG) glide = drag(emitter.drag, p.age);
    p.position = birth.position + birth.velocity * glide.coasted + acceleration * glide.pushed;
    p.velocity = birth.velocity * glide.kept + acceleration * glide.coasted;
    p.heading = HEADING ? heading_of(p.velocity, birth.velocity, acceleration) : vec3(0.0);

    p.size = emitter.size * random_in(emitter.size_factor, who, DRAW_SIZE);
    if (SCALE_RATE) p.size = scale_rate(emitter, p.size, p.age);
    if (SCALE_CURVE) p.size = scale_curve(emitter, p.size, life_share);

    p.colour = start_colour(emitter, who);
    if (COLOUR_GRADIENT) p.colour = colour_gradient(emitter, p.colour, life_share);
    if (COLOUR_IMAGE) p.colour = colour_image(emitter, p.colour, life_share);
    if (COLOUR_FADE) p.colour = colour_fade(emitter, p.colour, p.age, p.life_left);

    p.rotation = ROTATION ? rotation(emitter, who, p.age) : 0.0;
    p.frame = FLIPBOOK ? flipbook(emitter, who, p.age, life_share) : 0.0;
    return alive;
}
