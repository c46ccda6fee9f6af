#version 460
// Evaluates additive particles and splats them at once, so that they need no sprites in memory.

#define DOSSIERS
#define SPRITE_ACCESS
#define STEPS
#include "common/compute.glsl"
#include "particle/evaluate.glsl"
#include "particle/sprite.glsl"
#include "sprite/inputs.glsl"
#include "raster/stamp.glsl"
#include "raster/surface.glsl"
#include "raster/splat.glsl"

// Pixels. A larger sprite would hold its neighbours up, and is left to the tiles while there is room.
const uint LARGEST_SPLAT = 1024u;

void main() {
    uint thread = thread_index();
    if (thread >= dispatch.thread_count) return;
    Particle particle;
    if (!evaluate(take_job(thread), false, particle)) return;

    Sprite sprite = sprite_of(particle);
    Detail detail = detail_of(particle);
    Look look = look_at(emitter_index);
    Quad quad = make_quad(sprite, detail, dossiers[job_index].group, look, cameras[0]);
    Coverage coverage = coverage_of(quad, cameras[0], 0.0);
    uint area = area_of(coverage);
    if (area == 0u) return;
    if (area > LARGEST_SPLAT) {
        uint spill = atomicAdd(counts.spilled, 1u);
        if (spill < screen.spill_capacity) {
            sprites[screen.first_spill + spill] = sprite;
            details[screen.first_spill_detail + spill] = detail;
            return;
        }
    }
    splat(make_stamp(sprite, detail, look, emitter_index, quad, coverage.low), coverage);
}
