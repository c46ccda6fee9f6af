// Where a particle starts, and which way it leaves.

#include "particle/mesh.glsl"

// A cylinder is a ring with no hole.
vec3 ring_point(vec3 inner, uint who, vec3 u) {
    vec2 radius = SPREAD_PER_AXIS
        ? mix(inner.xz, vec2(1.0), random3(who, DRAW_SHELL).xz)
        : sqrt(mix(inner.xz * inner.xz, vec2(1.0), u.z));
    vec2 across = circle(u.x) * radius;
    return vec3(across.x, 2.0 * u.y - 1.0, across.y);
}

// An ellipsoid is a shell with no hole.
vec3 shell_point(vec3 inner, uint who, vec3 u) {
    vec2 latitude;
    vec3 radius;
    if (SPREAD_PER_AXIS) {
        latitude = circle(0.5 * u.y);
        radius = mix(inner, vec3(1.0), random3(who, DRAW_SHELL));
    } else {
        latitude = vec2(1.0 - 2.0 * u.y, 2.0 * sqrt(u.y * (1.0 - u.y)));
        radius = pow(mix(inner * inner * inner, vec3(1.0), u.z) + 1e-30, vec3(1.0 / 3.0));
    }
    vec2 across = circle(u.x) * latitude.y;
    return vec3(across.x, latitude.x, across.y) * radius;
}

vec3 start_position(uint who) {
    if (!SHAPE_BOX && !SHAPE_RING && !SHAPE_SHELL && !SHAPE_MESH) return emitter.position;
    vec3 u = random3(who, DRAW_PLACE);
    vec3 point = 2.0 * u - 1.0;
    if (SHAPE_RING) point = ring_point(emitter.shape_inner, who, u);
    if (SHAPE_SHELL) point = shell_point(emitter.shape_inner, who, u);
    if (SHAPE_MESH) point = mesh_point(who);
    return emitter.position + mat3(emitter.shape_x, emitter.shape_y, emitter.shape_z) * point;
}

// Even over the cone's cap, or over the fan of a planar effect.
vec3 start_direction(uint who, vec3 position) {
    vec3 axis = emitter.direction;
    if (MESH_NORMALS) axis = mesh_normal(who, axis);
    if (RADIATE) axis = unit_or(position - emitter.radiate_from, axis);
    float u = random(who, DRAW_CONE);
    if (PLANAR) return vec3(turn(axis.xy, circle((2.0 * u - 1.0) * emitter.cone)), 0.0);

    float drop = u * emitter.cone;
    vec2 across = circle(random(who, DRAW_CONE + 1u)) * sqrt(max(drop * (2.0 - drop), 0.0));
    // Reflects a cone about the further Z pole onto the axis, which needs no basis.
    float pole = axis.z < 0.0 ? 1.0 : -1.0;
    vec3 about_pole = vec3(across, pole * (1.0 - drop));
    vec3 normal = axis - vec3(0.0, 0.0, pole);
    return about_pole - normal * (dot(normal, about_pole) / (1.0 + abs(axis.z)));
}
