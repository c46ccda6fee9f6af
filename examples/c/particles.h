// All that the engine needs for Motes is in this class.
#pragma once

#include <memory>
#include <motes.h>

#include "renderer.h"

class Particles {
  public:
    Particles(const Gpu &gpu, const Renderer &renderer);
    Particles(const Particles &) = delete;
    ~Particles();

    // Starts an effect as if it had played for `seconds` already.
    MotesInstance play(const char *path, glm::dvec3 position, double seconds);

    // Outside a render pass, once the frame's fence has been waited for.
    void update(VkCommandBuffer commands, uint64_t frame, double seconds, const Camera &camera);
    // Inside the pass for what is transparent.
    void draw(VkCommandBuffer commands) const;

  private:
    const Gpu &gpu;
    const Renderer &renderer;
    std::unique_ptr<MotesContext, decltype(&motes_destroy)> motes{nullptr, motes_destroy};
    MotesTarget target{};
    MotesView view{};
};
