// A sum of waves that each push at right angles to their own direction. That is the curl of a
// noise, so it has no divergence, and unlike noise on a lattice it shows no grid.

const uint WAVE_COUNT = 12u;
// Whole cycles in a period, so that the drift can wrap.
const ivec3 WAVES[WAVE_COUNT] = ivec3[](
    ivec3(230, 0, -9), ivec3(-79, 73, 12), ivec3(22, -248, -48),
    ivec3(102, 133, 46), ivec3(-91, -16, -33), ivec3(91, -58, 49),
    ivec3(-36, 133, -77), ivec3(-34, -66, 50), ivec3(138, 50, -122),
    ivec3(-93, 38, 102), ivec3(34, -73, -103), ivec3(32, 101, 181));

// Its root mean square is 1. A planar one lies in XZ, and changes along Y.
vec3 curl_noise(vec3 point) {
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < WAVE_COUNT; index++) {
        vec3 wave = vec3(WAVES[index].xzy) / float(NOISE_PERIOD);
        vec3 side = PLANAR ? vec3(0.0, 1.0, 0.0) : random3(index, 0u) - 0.5;
        sum += normalize(cross(wave, side)) * circle(dot(wave, point) + random(index, 3u)).x;
    }
    return sum * sqrt(2.0 / float(WAVE_COUNT));
}
