// The share of its velocity that a particle keeps. A step takes this before it moves, and again after.
float drag_curve(uint who, float life_share, float step_time) {
    return exp(-0.5 * step_time * read_curve(emitter.drag_curve, who, DRAW_DRAG_CURVE, life_share).x);
}
