// The three shapes that a sprite is drawn as. Tiny sprites cost their vertices, so they are one
// triangle. Others cost their pixels, so they are cut to what shows of the texture: a rectangle, or
// an octagon if they are so large that its inner edges do not matter.

bool is_triangle(uint vertex) {
    return vertex >= FIRST_TRIANGLE_VERTEX && vertex < FIRST_OCTAGON_VERTEX;
}

// How far mipmaps smear the texture, as shares of the quad. A texel of the coarser one is up to
// two pixels wide, and filtering reaches one and a half of those.
vec2 smear(Look look, Quad quad, Camera camera) {
    // A multisampled pixel is shaded at its centre, and would lose its samples beyond the cut. The
    // margin of mipmaps covers those, and without it nothing is cut.
    if (!ANY_MIPMAPS || look.max_mip == 0.0) return vec2(TARGET_MULTISAMPLED ? 1.0 : 0.0);
    vec2 scale = screen.to_pixels.xy / (camera.projection * vec4(quad.particle, 1.0)).w;
    mat2 to_pixels = mat2((camera.projection * vec4(quad.across, 0.0)).xy * scale, (camera.projection * vec4(quad.down, 0.0)).xy * scale);
    vec2 texels_per_pixel = look.frame_texels * vec2(length(to_pixels[1]), length(to_pixels[0])) / max(abs(determinant(to_pixels)), 1e-9);
    return 3.0 * length(texels_per_pixel) / look.frame_texels;
}

// Clockwise from the left end of the top edge.
vec2 octagon_corner(uint number, Look look, vec2 margin) {
    vec4 margins = vec4(margin, vec2(margin.x + margin.y));
    vec4 low = look.trim_low - margins;
    vec4 high = look.trim_high + margins;
    low.xy = max(low.xy, 0.0);
    high.xy = min(high.xy, 1.0);
    switch (number) {
    case 0u: return vec2(max(low.x, low.z - low.y), low.y);
    case 1u: return vec2(min(high.x, high.w + low.y), low.y);
    case 2u: return vec2(high.x, max(low.y, high.x - high.w));
    case 3u: return vec2(high.x, min(high.y, high.z - high.x));
    case 4u: return vec2(min(high.x, high.z - high.y), high.y);
    case 5u: return vec2(max(low.x, low.w + high.y), high.y);
    case 6u: return vec2(low.x, min(high.y, low.x - low.w));
    default: return vec2(low.x, max(low.y, low.z - low.x));
    }
}

vec2 outline_corner(uint vertex, Look look, Quad quad, Camera camera) {
    if (vertex >= FIRST_OCTAGON_VERTEX) return octagon_corner(vertex - FIRST_OCTAGON_VERTEX, look, smear(look, quad, camera));
    if (is_triangle(vertex)) return 2.0 * quad_corner(vertex);
    vec2 margin = smear(look, quad, camera);
    return mix(max(look.trim_low.xy - margin, 0.0), min(look.trim_high.xy + margin, 1.0), quad_corner(vertex));
}
