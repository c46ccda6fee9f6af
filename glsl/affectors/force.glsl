// It scales and mirrors with the instance, so that a miniature flies the same path, but never turns.
vec3 force(vec3 scale) {
    return emitter.force * scale;
}
