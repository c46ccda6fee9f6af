// The engine's renderer, which knows nothing of Motes: opaque boxes, and then a pass for what is transparent.
#pragma once

#include "camera.h"
#include "gpu.h"

class Renderer {
  public:
    static constexpr uint32_t WIDTH = 640, HEIGHT = 360, FRAMES_IN_FLIGHT = 2;
    static constexpr VkViewport VIEWPORT{0, 0, WIDTH, HEIGHT, 0, 1};
    static constexpr VkFormat COLOUR_FORMAT = VK_FORMAT_R8G8B8A8_SRGB, DEPTH_FORMAT = VK_FORMAT_D32_SFLOAT;
    // That of the depth once the opaque pass has ended: tested against, and sampled.
    static constexpr VkImageLayout DEPTH_LAYOUT = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;

    explicit Renderer(const Gpu &gpu);
    Renderer(const Renderer &) = delete;
    ~Renderer();

    VkImageView depth_view() const { return depth.view; }

    // Waits for the frame that is FRAMES_IN_FLIGHT before this one.
    VkCommandBuffer begin_frame(uint64_t frame);
    void draw_opaque(VkCommandBuffer commands, const Camera &camera);
    void begin_transparent(VkCommandBuffer commands);
    // Ends that pass and submits, with a copy to the host where a game would present.
    void end_frame(uint64_t frame);
    // Waits for the device, and writes the last frame as a PNG.
    void save(const char *path);

  private:
    struct Image {
        VkImage image;
        VmaAllocation memory;
        VkImageView view;
        VkImageAspectFlags aspect;
    };

    Image create_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect);
    void create_pipeline();
    void begin_pass(VkCommandBuffer commands, bool is_opaque);

    const Gpu &gpu;
    Image colour, depth;
    VkBuffer picture;
    VmaAllocation picture_memory;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkCommandPool pool;
    VkCommandBuffer buffers[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
};
