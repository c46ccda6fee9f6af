// Shadows that soften with the distance from what casts them.

const int SEARCH_TAPS = 8;
const int FILTER_TAPS = 20;
const float TEXEL = 1.0 / float(SHADOW_SIDE);
// The widest blur, as a share of the map.
const float WIDEST = 0.04;
// The cosine and sine of the golden angle, by which taps spiral evenly over a disc.
const vec2 NEXT_TAP = vec2(-0.7373689, 0.6754903);

// How far above the receiver's plane the caster is, at an offset across the map.
float caster_height(vec3 point, vec2 slope, vec2 offset) {
    float caster = textureLod(shadow_map, point.xy + offset, 0.0).r;
    float bias = TEXEL * (1.5 + 1.5 * length(slope));
    return caster == 0.0 ? 0.0 : caster - (point.z + dot(slope, offset) + bias);
}

// The share of the sun that reaches a point.
float sunlit(vec3 position, vec3 normal) {
    if (view.has_shadows == 0u) return 1.0;
    vec3 point = (view.to_shadow * vec4(position, 1.0)).xyz;
    point.xy = 0.5 * point.xy + 0.5;
    vec3 facing = normalize(mat3(view.to_shadow) * normal * vec3(0.5, 0.5, 1.0));
    vec2 slope = -facing.xy * sign(facing.z) / max(abs(facing.z), 0.1);

    // Turning the spiral from pixel to pixel trades bands for fine grain.
    vec2 way = circle(fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.569840))));
    float search = min(WIDEST, 0.25 * view.softness);
    float height = 0.0, casters = 0.0;
    for (int tap = 0; tap < SEARCH_TAPS; tap++) {
        // The first is straight towards the sun, so that a thin caster is not missed.
        float above = caster_height(point, slope, way * search * sqrt(float(tap) / float(SEARCH_TAPS)));
        way = turn(way, NEXT_TAP);
        height += max(above, 0.0);
        casters += float(above > 0.0);
    }
    if (casters == 0.0) return 1.0;

    float radius = clamp(view.softness * height / casters, 2.0 * TEXEL, WIDEST);
    float lit = 0.0;
    for (int tap = 0; tap < FILTER_TAPS; tap++) {
        vec2 offset = way * radius * sqrt((float(tap) + 0.5) / float(FILTER_TAPS));
        lit += float(caster_height(point, slope, offset) <= 0.0);
        way = turn(way, NEXT_TAP);
    }
    return lit / float(FILTER_TAPS);
}
