// In the field's own space. One that steers adds to the rate at which velocity is lost.
vec3 field_push(Body field, vec3 point, Wide tick, inout float steering) {
    vec3 away = point - clamp(point, -field.half_size, field.half_size);
    float left = 1.0 - length(away) * field.inverse_range;
    if (left <= 0.0) return vec3(0.0);
    float weight = pow(left, field.falloff);
    float strength = field.strength * weight;

    if (GRID_FIELDS && field.kind == FIELD_GRID) {
        if (away != vec3(0.0) && field.tiles == 0u && field.inverse_range == 0.0) return vec3(0.0);
        steering += field.steer * weight;
        return grid_vector(field, point) * (field.steer > 0.0 ? field.steer * strength : strength);
    }
    if (field.kind == FIELD_VORTEX) return unit_or(vec3(away.z, 0.0, -away.x), vec3(0.0)) * strength;
    if (field.kind != FIELD_NOISE) return unit_or(-away, vec3(0.0)) * strength;
    // The top 32 bits of drift * tick, which wrap as the noise does.
    uint phase = wide_scale(field.drift, tick.x, 0u).x + field.drift.x * tick.y;
    float drifted = float(int(phase)) * (float(NOISE_PERIOD) / 4294967296.0);
    return curl_noise(point * field.inverse_size - vec3(0.0, drifted, 0.0)) * strength;
}

// The steady acceleration that ends a step at the very velocity that v' = a - (drag + steering) v
// does, so that no rate overshoots.
vec3 steered(vec3 acceleration, vec3 velocity, float steering, float step_time) {
    float own = emitter.drag + emitter.approach_rate;
    float share = drag(own + steering, step_time).coasted / drag(own, step_time).coasted;
    return velocity * own + (acceleration - velocity * (own + steering)) * share;
}

// Adds to the acceleration of a step whose middle is at a time from the horizon.
vec3 fields(vec3 acceleration, vec3 position, vec3 velocity, uint time, float step_time) {
    float blend = blend_at(float(time));
    Wide tick = wide_subtract(job.now, Wide(job.now_from_horizon - time, 0u));
    vec3 sum = vec3(0.0);
    float steering = 0.0;
    for (uint index = 0u; index < body_count(emitter.fields, dispatch.scene_fields); index++) {
        Placed placed = body_at(emitter.fields, dispatch.scene_fields, index);
        if (!placed.touches) continue;
        sum += vector_out(placed, field_push(placed.body, point_in(placed, position, blend), tick, steering));
    }
    acceleration += sum;
    return GRID_FIELDS && steering > 0.0 ? steered(acceleration, velocity, steering, step_time) : acceleration;
}
