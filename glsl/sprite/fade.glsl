// Fades by eye depth: into the scene, and near the camera.

#ifdef DEPTH

#if defined(MULTISAMPLED) && defined(LAYERED)
layout(binding = 26) uniform sampler2DMSArray scene_depth;
#elif defined(MULTISAMPLED)
layout(binding = 26) uniform sampler2DMS scene_depth;
#elif defined(LAYERED)
layout(binding = 26) uniform sampler2DArray scene_depth;
#else
layout(binding = 26) uniform sampler2D scene_depth;
#endif

// The first sample, since an average of depths lies on no surface. A viewport may start outside
// the image, and comparing as unsigned keeps those texels in it too.
float stored_depth(ivec2 texel, uint layer) {
#ifdef MULTISAMPLED
    texel = ivec2(min(uvec2(texel), uvec2(textureSize(scene_depth).xy - 1)));
#else
    texel = ivec2(min(uvec2(texel), uvec2(textureSize(scene_depth, 0).xy - 1)));
#endif
#ifdef LAYERED
    return texelFetch(scene_depth, ivec3(texel, layer), 0).r;
#else
    return texelFetch(scene_depth, texel, 0).r;
#endif
}

// The eye depth at which the line of sight through `point` has the depth value `stored`. Solving
// along that line needs no viewport, and holds for reversed, infinite and oblique projections.
float eye_depth(Camera camera, vec3 point, float stored) {
    mat4 rows = transpose(camera.projection);
    vec4 plane = rows[2] - stored * rows[3];
    if (camera.perspective == 0u) return (dot(plane.xy, point.xy) + plane.w) / plane.z;
    float slope = dot(plane.xyz, point);
    // A plane that the line never meets is the sky of an infinite projection.
    return slope * plane.w < 0.0 ? min(point.z * plane.w / slope, 1e30) : 1e30;
}

#endif

float fade_of(Look look, vec3 point, uint camera, vec2 pixel) {
    float depth = -point.z;
    float fade = clamp(look.near_fade.x * depth + look.near_fade.y, 0.0, 1.0);
#ifdef DEPTH
    if (look.soft > 0.0) {
        float scene = eye_depth(cameras[camera], point, stored_depth(ivec2(pixel * screen.depth_scale), camera));
        fade *= clamp(look.soft * (scene - depth), 0.0, 1.0);
    }
#endif
    return fade;
}
