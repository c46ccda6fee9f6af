float rotation(Emitter emitter, uint who, float age) {
    return random_in(emitter.rotation_start, who, DRAW_ROTATION)
         + random_in(emitter.rotation_speed, who, DRAW_ROTATION + 1u) * age;
}
