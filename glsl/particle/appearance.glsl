// All of a particle that is not its motion. It depends on age and speed alone.

#include "affectors/by_speed.glsl"
#include "affectors/colour_fade.glsl"
#include "affectors/colour_gradient.glsl"
#include "affectors/colour_image.glsl"
#include "affectors/colour_to.glsl"
#include "affectors/flipbook.glsl"
#include "affectors/rotation.glsl"
#include "affectors/scale_curve.glsl"
#include "affectors/scale_rate.glsl"
#include "affectors/scale_to.glsl"

// A particle at rest heads the way it set out, or else the way it is about to go.
vec3 heading_of(vec3 velocity, vec3 start_velocity, vec3 acceleration) {
    bool moving = dot(velocity, velocity) > 1e-12 * dot(start_velocity, start_velocity);
    return unit_or(moving ? velocity : start_velocity, unit_or(start_velocity, unit_or(acceleration, vec3(0.0))));
}

Particle appearance(Birth birth, Life life, Motion motion) {
    Particle p;
    p.group = job.group;
    p.id = birth.id;
    p.scale = birth.scale;
    p.position = motion.position;
    p.velocity = motion.velocity;
    p.age = seconds(life.age);
    p.life_left = seconds(wide_subtract(life.lifetime, life.age));
    float life_share = p.age / seconds(life.lifetime);

    vec3 start_velocity = STEPPED ? vec3(0.0) : birth.velocity;
    p.heading = HEADING ? heading_of(p.velocity, start_velocity, steady_acceleration(p.scale)) : vec3(0.0);

    p.size = emitter.size * max(random_in(emitter.size_factor, life.who, DRAW_SIZE), 0.0);
    if (SCALE_RATE) p.size = scale_rate(p.size, p.age);
    if (SCALE_CURVE) p.size = scale_curve(life.who, p.size, life_share);
    if (SCALE_TO) p.size = scale_to(life.who, p.size, life_share);
    if (SIZE_BY_SPEED) p.size = size_by_speed(life.who, p);

    p.colour = random_colour(emitter.colour, life.who, DRAW_COLOUR);
    if (MESH_COLOUR) p.colour *= mesh_colour(life.who);
    if (COLOUR_TO) p.colour = colour_to(life.who, p.colour, life_share);
    if (COLOUR_GRADIENT) p.colour = colour_gradient(life.who, p.colour, life_share);
    if (COLOUR_IMAGE) p.colour = colour_image(p.colour, life_share);
    if (COLOUR_BY_SPEED) p.colour = colour_by_speed(life.who, p);
    if (COLOUR_FADE) p.colour = colour_fade(p.colour, p.age, p.life_left);

    p.rotation = ROTATION ? rotation(life, birth, p.age, life_share) : 0.0;
    p.frame = FLIPBOOK ? flipbook(life.who, p.age, life_share) : 0.0;
    return p;
}
