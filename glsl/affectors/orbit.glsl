Motion orbit(Life life, vec3 scale, Motion motion, float age) {
    float radius = random_in(emitter.orbit_radius, life.who, DRAW_ORBIT);
    float widening = 0.0;
    if (ORBIT_END) widening = (random_in(emitter.orbit_end_radius, life.who, DRAW_ORBIT + 1u) - radius) / max(seconds(life.lifetime), 1e-6);
    radius += widening * age;
    float speed = random_in(emitter.orbit_speed, life.who, DRAW_ORBIT + 2u);
    vec2 outward = circle(random_in(emitter.orbit_start, life.who, DRAW_ORBIT + 3u) + speed * age);

    vec2 offset = outward * radius;
    vec2 velocity = turn(vec2(widening, radius * speed * TURN), outward);
    motion.position += scale * (PLANAR ? vec3(offset, 0.0) : vec3(offset.x, 0.0, -offset.y));
    motion.velocity += scale * (PLANAR ? vec3(velocity, 0.0) : vec3(velocity.x, 0.0, -velocity.y));
    return motion;
}
