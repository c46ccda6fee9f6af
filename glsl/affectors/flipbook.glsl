// The frame among those that play, with the way to the next as its fraction.
float flipbook(uint who, float age, float life_share) {
    float start = emitter.start_frame;
    if (start < 0.0) start = floor(random(who, DRAW_FRAME) * emitter.frame_count);
    float played = emitter.frames_per_life * life_share + emitter.frames_per_second * age;
    float frame = start + min(played, emitter.last_frame);
    // In integers, since a float remainder may land on the wrong side of a whole frame.
    return float(uint(frame) % uint(emitter.frame_count)) + fract(frame);
}
