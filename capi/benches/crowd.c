// The frame of frame.rs, through the C API.
#include <stdlib.h>

#include "../tests/c/host.h"

static MotesContext *motes;
static MotesInstance *crowd;
static uint32_t count;
static MotesCamera camera;
static MotesViewDesc seen;
static MotesView view;

static void put(MotesPlacement *placement, uint32_t index, uint64_t frame) {
    placement->transform[12] = index % 100 - 50.0 + frame / 256.0;
    placement->transform[13] = index / 100 - 50.0;
}

void game_start(const Host *host, const char *toml, uint32_t instances) {
    MotesDeviceDesc device = device_of(host);
    OK(motes_create(&device, &motes));
    MotesTargetDesc target = {
        .struct_size = sizeof target,
        .render_pass = host->render_pass,
        .colour_format = host->format,
        .occlusion = MOTES_OCCLUSION_NOTHING,
        .raster = MOTES_RASTER_QUADS,
    };
    camera = camera_of(host);
    seen = (MotesViewDesc){.struct_size = sizeof seen, .cameras = &camera, .viewport = host->viewport};
    OK(motes_add_target(motes, &target, &seen.target));
    MotesEffect effect = add_toml(motes, toml);
    MotesPlacement placement = motes_placement_at(0, 0, 0);
    count = instances;
    crowd = calloc(count, sizeof *crowd);
    for (uint32_t index = 0; index < count; index++) {
        put(&placement, index, 0);
        OK(motes_spawn(motes, effect, &placement, index, &crowd[index]));
    }
}

void game_record(VkCommandBuffer commands, uint64_t frame) {
    MotesPlacement placement = motes_placement_at(0, 0, 0);
    for (uint32_t index = 0; index < count; index++) {
        put(&placement, index, frame);
        OK(motes_place(motes, crowd[index], &placement));
    }
    OK(motes_advance(motes, 1.0 / 64));
    OK(motes_simulate(motes, commands, frame));
    OK(motes_prepare(motes, commands, &seen, &view));
}

void game_draw(VkCommandBuffer commands) {
    OK(motes_draw(motes, commands, view));
}

void game_finish(uint64_t frame) {
    OK(motes_finish_frame(motes, frame));
}

int game_end(void) {
    motes_destroy(motes);
    free(crowd);
    return failures;
}
