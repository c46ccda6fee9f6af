// Where a particle's way first meets a grid of distances, whose solid may be concave.

// Enough to cross the longest grid at the least stride.
const uint MOST_STRIDES = 1200u;
const uint HALVINGS = 16u;
const uint MOST_LIFTS = 3u;
// These three are in cells.
const float LEAST_STRIDE = 0.25;
const float SLACK = 1e-3;
// A straight way along a hollow sinks into it at once. A particle that slides may sink this far
// before it is lifted, or it would spend all its contacts on going nowhere.
const float GIVE = 0.05;
// The sine of the angle beyond which it has struck a wall instead.
const float STEEP = 0.3;

// The gradient and the distance. The solid is cut off at the grid's box.
vec4 grid_surface(Body solid, vec3 point) {
    vec3 within = clamp(point, -solid.half_size, solid.half_size);
    vec4 found = grid_distance(solid, within);
    vec4 box = surface(solid, point);
    vec3 away = unit_or(found.xyz, vec3(0.0)) * max(found.w, 0.0) + (point - within);
    if (point != within) found = vec4(unit_or(away, box.xyz), length(away));
    found.w -= solid.margin;
    return found.w > box.w ? found : box;
}

// How far along `normal` the surface is, by Newton's method. A shallow gradient would overshoot.
float grid_lift(Body solid, vec3 point, vec3 normal, float skin, float cell) {
    float lift = 0.0;
    for (uint count = 0u; count < MOST_LIFTS; count++) {
        vec4 here = grid_surface(solid, point + normal * lift);
        if (abs(here.w) <= skin) break;
        float most = abs(here.w) + LEAST_STRIDE * cell;
        lift -= clamp(here.w / max(dot(here.xyz, normal), 0.1), -most, most);
    }
    return lift;
}

// Strides as far as the distance shows to be clear, until it is blocked, and then halves the last
// stride. One loop does both, since each use of the filter is compiled anew.
Contact march(Body solid, vec3 from, vec3 to, float skin) {
    Contact contact = Contact(2.0, 0u, vec3(0.0), 0.0, false);
    vec3 way = to - from;
    float span = length(way);
    if (surface(solid, from).w > span + skin) return contact;

    vec3 sides = 2.0 * solid.half_size / solid.cells;
    float cell = min(sides.x, min(sides.y, sides.z));
    vec3 crossed = abs(way) / sides;
    float least = LEAST_STRIDE / max(max(crossed.x, crossed.y), max(crossed.z, LEAST_STRIDE));
    float slack = max(SLACK * cell, 4.0 * skin);
    float share = 0.0, clear = 0.0;
    bool slides = true;
    for (uint count = 0u, halvings = 0u; count < MOST_STRIDES; count++) {
        vec3 point = from + way * share;
        vec4 here = grid_surface(solid, point);
        vec3 normal = unit_or(here.xyz, vec3(0.0, 1.0, 0.0));
        float sinking = -dot(normal, way);
        bool blocked;
        if (count == 0u) {
            slides = here.w <= slack;
            contact.buried = here.w < -slack;
            blocked = contact.buried || (slides && sinking > 2.0 * skin + SLACK * span);
        } else {
            blocked = here.w < (slides && sinking < STEEP * span ? -max(GIVE * cell, slack) : -skin);
        }
        if (blocked) {
            contact.share = share;
            contact.normal = normal;
        } else {
            clear = share;
        }

        if (contact.share <= 1.0) {
            if (count == 0u || halvings++ == HALVINGS) break;
            share = 0.5 * (clear + contact.share);
        } else {
            if (share == 1.0) return contact;
            slides = slides && here.w <= max(GIVE * cell, slack);
            float free = max(here.w / solid.steepness, surface(solid, point).w);
            share = min(share + max(free / max(span, 1e-30), least), 1.0);
        }
    }
    if (contact.share <= 1.0) contact.lift = grid_lift(solid, from + way * contact.share, contact.normal, skin, cell);
    return contact;
}
