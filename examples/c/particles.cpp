#include "particles.h"

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

void check(MotesResult result) {
    if (result != MOTES_OK) throw std::runtime_error(motes_last_error());
}

// Errors are thrown by `check`, so only warnings are wanted here.
void write_log(void *, MotesSeverity severity, const char *message) {
    if (severity == MOTES_SEVERITY_WARNING) std::fprintf(stderr, "%s\n", message);
}

VkResult allocate(void *user, const MotesAllocationRequest *request, MotesAllocation *allocation) {
    // VMA's automatic usages need the buffer or image, so the memory's properties are asked for instead.
    VmaAllocationCreateInfo wanted{.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (request->usage != MOTES_MEMORY_USE_DEVICE) {
        wanted.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
        wanted.requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        wanted.preferredFlags = request->usage == MOTES_MEMORY_USE_READBACK ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    }
    auto allocator = static_cast<VmaAllocator>(user);
    VmaAllocation made;
    VmaAllocationInfo info;
    VkResult result = vmaAllocateMemory(allocator, &request->requirements, &wanted, &made, &info);
    if (result != VK_SUCCESS) return result;
    vmaSetAllocationName(allocator, made, request->name);
    *allocation = {info.deviceMemory, info.offset, info.pMappedData, reinterpret_cast<uintptr_t>(made)};
    return VK_SUCCESS;
}

void release(void *user, const MotesAllocation *allocation) {
    vmaFreeMemory(static_cast<VmaAllocator>(user), reinterpret_cast<VmaAllocation>(allocation->token));
}

} // namespace

Particles::Particles(const Gpu &gpu, const Renderer &renderer) : gpu(gpu), renderer(renderer) {
    MotesDeviceDesc device{
        .struct_size = sizeof device,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = gpu.instance,
        .physical_device = gpu.physical_device,
        .device = gpu.device,
        .allocator = {allocate, release, gpu.allocator},
        .log = {write_log},
        .api_version = Gpu::API_VERSION,
        .debug_utils = true,
        .dynamic_rendering = true,
    };
    MotesContext *made;
    check(motes_create(&device, &made));
    motes.reset(made);

    MotesTargetDesc pass{
        .struct_size = sizeof pass,
        .colour_format = Renderer::COLOUR_FORMAT,
        .depth_format = Renderer::DEPTH_FORMAT,
        .scene_depth = MOTES_DEPTH_SAMPLING_SINGLE,
        .reversed_depth = true,
    };
    check(motes_add_target(motes.get(), &pass, &target));
}

// Motes never waits, so the engine does, before `motes` goes.
Particles::~Particles() {
    vkDeviceWaitIdle(gpu.device);
}

MotesInstance Particles::play(const char *path, glm::dvec3 position, double seconds) {
    MotesEffect effect;
    check(motes_open_effect(motes.get(), path, &effect));
    MotesPlacement placement = motes_placement_at(position.x, position.y, position.z);
    MotesInstance instance;
    check(motes_spawn(motes.get(), effect, &placement, 0, &instance));
    check(motes_seek(motes.get(), instance, seconds));
    return instance;
}

void Particles::update(VkCommandBuffer commands, uint64_t frame, double seconds, const Camera &camera) {
    if (frame >= Renderer::FRAMES_IN_FLIGHT) check(motes_finish_frame(motes.get(), frame - Renderer::FRAMES_IN_FLIGHT));

    MotesCamera eye{};
    std::memcpy(eye.view, &camera.view, sizeof eye.view);
    std::memcpy(eye.projection, &camera.projection, sizeof eye.projection);
    check(motes_observe(motes.get(), &eye, 1));
    check(motes_advance(motes.get(), seconds));
    check(motes_simulate(motes.get(), commands, frame));

    MotesViewDesc desc{
        .struct_size = sizeof desc,
        .target = target,
        .cameras = &eye,
        .viewport = Renderer::VIEWPORT,
        .depth = renderer.depth_view(),
        .depth_layout = Renderer::DEPTH_LAYOUT,
    };
    check(motes_prepare(motes.get(), commands, &desc, &view));
}

void Particles::draw(VkCommandBuffer commands) const {
    check(motes_draw(motes.get(), commands, view));
}
