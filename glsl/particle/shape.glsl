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

// A point of the unit shape, and which way is out from there.
struct Site {
    vec3 point;
    vec3 outward;
};

// Even over the unit disc outside the hole, or in a planar effect over its diameter.
vec2 section_point(float turns, float u) {
    float hole = emitter.shape_inner.x;
    if (PLANAR) return vec2(mix(hole, 1.0, u) * (turns < 0.5 ? 1.0 : -1.0), 0.0);
    return circle(turns) * sqrt(mix(hole * hole, 1.0, u));
}

// All ways lead back to one apex.
Site cone_site(vec3 u) {
    vec2 base = section_point(u.x, u.z);
    vec2 flare = circle(emitter.shape_flare);
    vec3 way = unit_or(vec3(base.x * flare.y, flare.x, base.y * flare.y), vec3(0.0, 1.0, 0.0));
    float core = emitter.shape_core;
    return Site(vec3(base.x, 0.0, base.y) * core + way * (u.y * (1.0 - core)), way);
}

Site torus_site(uint who, vec3 u) {
    vec2 section = section_point(u.y, u.z);
    float core = emitter.shape_core, tube = 1.0 - core;
    // There is more room further from the axis. Swapping sides at these odds makes up for it exactly.
    if (2.0 * core * random(who, DRAW_SHELL) > core + tube * section.x) section.x = -section.x;
    vec2 across = circle(u.x);
    vec3 way = vec3(across.x * section.x, section.y, across.y * section.x);
    return Site(vec3(across.x, 0.0, across.y) * core + way * tube, way);
}

Site shape_site(uint who) {
    vec3 u = random3(who, DRAW_PLACE);
    if (SHAPE_PART) u.xy *= emitter.shape_part;
    if (SHAPE_CONE) return cone_site(u);
    if (SHAPE_TORUS) return torus_site(who, u);
    vec3 point = 2.0 * u - 1.0;
    if (SHAPE_RING) point = ring_point(emitter.shape_inner, who, u);
    if (SHAPE_SHELL) point = shell_point(emitter.shape_inner, who, u);
    if (SHAPE_MESH) point = mesh_point(who);
    return Site(point, point);
}

vec3 from_unit_shape(vec3 v) {
    return mat3(emitter.shape_x, emitter.shape_y, emitter.shape_z) * v;
}

vec3 start_position(uint who) {
    if (!SHAPE_BOX && !SHAPE_RING && !SHAPE_SHELL && !SHAPE_MESH && !SHAPE_CONE && !SHAPE_TORUS) return emitter.position;
    return emitter.position + from_unit_shape(shape_site(who).point);
}

// Even over the cone's cap, or over the fan of a planar effect.
vec3 start_direction(uint who, vec3 position) {
    vec3 axis = emitter.direction;
    if (MESH_NORMALS) axis = mesh_normal(who, axis);
    if (OUTWARDS) axis = unit_or(from_unit_shape(shape_site(who).outward), axis);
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
