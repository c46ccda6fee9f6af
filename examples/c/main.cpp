// A small C++ engine on VulkanMemoryAllocator, with Motes in its frame. Start at particles.cpp.

#include <cstdio>
#include <cstring>
#include <exception>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "particles.h"

namespace {

Camera make_camera() {
    float aspect = float(Renderer::WIDTH) / Renderer::HEIGHT;
    // Far before near reverses the depth.
    glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(45.0f), aspect, 100.0f, 0.1f);
    projection[1][1] *= -1;
    return {glm::lookAtRH<double, glm::defaultp>({0, 2, 7}, {0, 1.1, 0}, {0, 1, 0}), projection};
}

void run(const char *effect, const char *picture, bool validate) {
    // They are destroyed in the opposite order: Motes first, and the allocator and device last.
    Gpu gpu(validate);
    Renderer renderer(gpu);
    Particles particles(gpu, renderer);

    particles.play(effect, {0, 0, 0}, 3);
    Camera camera = make_camera();
    for (uint64_t frame = 0; frame < 8; frame++) {
        VkCommandBuffer commands = renderer.begin_frame(frame);
        particles.update(commands, frame, 1.0 / 64, camera);
        renderer.draw_opaque(commands, camera);
        renderer.begin_transparent(commands);
        particles.draw(commands);
        renderer.end_frame(frame);
    }
    renderer.save(picture);
}

} // namespace

int main(int count, char **arguments) {
    bool validate = count == 4 && std::strcmp(arguments[3], "--validate") == 0;
    if (count != 3 && !validate) {
        std::fprintf(stderr, "usage: engine EFFECT PICTURE.png [--validate]\n");
        return 2;
    }
    try {
        run(arguments[1], arguments[2], validate);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return Gpu::complaints == 0 ? 0 : 1;
}
