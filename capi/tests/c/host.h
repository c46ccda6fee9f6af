// What host.rs lends to a game that is written in C, and what it calls there.
#include "check.h"

typedef struct {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkRenderPass render_pass;
    VkImageView depth;
    VkImageLayout depth_layout;
    VkFormat format;
    VkViewport viewport;
    double view[16];
    float projection[16];
} Host;

void game_start(const Host *host, const char *effect, uint32_t instances);
// Outside the render pass, and then inside it.
void game_record(VkCommandBuffer commands, uint64_t frame);
void game_draw(VkCommandBuffer commands);
// The frame has finished.
void game_finish(uint64_t frame);
// Returns the number of failures.
int game_end(void);

static inline MotesDeviceDesc device_of(const Host *host) {
    return (MotesDeviceDesc){
        .struct_size = sizeof(MotesDeviceDesc),
        .get_instance_proc_addr = host->get_instance_proc_addr,
        .instance = host->instance,
        .physical_device = host->physical_device,
        .device = host->device,
    };
}

static inline MotesCamera camera_of(const Host *host) {
    MotesCamera camera = {.axes = MOTES_AXES_RIGHT_HANDED};
    memcpy(camera.view, host->view, sizeof camera.view);
    memcpy(camera.projection, host->projection, sizeof camera.projection);
    return camera;
}
