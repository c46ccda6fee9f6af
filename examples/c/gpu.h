// The engine's device, which knows nothing of Motes.
#pragma once

#include <vk_mem_alloc.h>

void check(VkResult result);

struct Gpu {
    static constexpr uint32_t API_VERSION = VK_API_VERSION_1_3;

    explicit Gpu(bool validate);
    Gpu(const Gpu &) = delete;
    ~Gpu();

    // What the validation layer has reported, teardown included.
    static inline int complaints = 0;

    VkInstance instance{};
    VkDebugUtilsMessengerEXT messenger{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    uint32_t queue_family = 0;
    VkQueue queue{};
    VmaAllocator allocator{};
};
