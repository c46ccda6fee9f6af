#include "renderer.h"

#include <glm/ext/matrix_transform.hpp>
#include <png.h>
#include <stdexcept>
#include <string>

namespace {

constexpr VkRect2D AREA{{0, 0}, {Renderer::WIDTH, Renderer::HEIGHT}};
constexpr VkDeviceSize PICTURE_BYTES = 4 * Renderer::WIDTH * Renderer::HEIGHT;

constexpr uint32_t VERTEX_SHADER[] = {
#include "box.vert.inc"
};
constexpr uint32_t FRAGMENT_SHADER[] = {
#include "box.frag.inc"
};

struct Box {
    glm::vec3 centre, half_size, colour;
};

const Box BOXES[] = {
    {{0, -0.25, 0}, {3, 0.25, 3}, {0.03, 0.035, 0.05}},
    {{-1.2, 0.9, 2.6}, {0.2, 0.9, 0.2}, {0.3, 0.2, 0.12}},
    {{1.2, 0.9, -2.6}, {0.2, 0.9, 0.2}, {0.3, 0.2, 0.12}},
};

struct PushConstants {
    glm::mat4 to_clip;
    glm::vec4 colour;
};

// One way of using an image.
struct Use {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
};

constexpr VkPipelineStageFlags DEPTH_TESTS =
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
constexpr Use COLOUR_DRAWN{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                           VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
constexpr Use COLOUR_COPIED{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                            VK_ACCESS_TRANSFER_READ_BIT};
constexpr Use DEPTH_DRAWN{VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, DEPTH_TESTS,
                          VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
constexpr Use DEPTH_READ{Renderer::DEPTH_LAYOUT, DEPTH_TESTS | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                         VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT};

constexpr Use discarding(Use use) {
    return {VK_IMAGE_LAYOUT_UNDEFINED, use.stages, 0};
}

void transition(VkCommandBuffer commands, const auto &image, Use from, Use to) {
    VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = from.access,
        .dstAccessMask = to.access,
        .oldLayout = from.layout,
        .newLayout = to.layout,
        .image = image.image,
        .subresourceRange = {image.aspect, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

VkPipelineShaderStageCreateInfo create_stage(VkDevice device, VkShaderStageFlagBits stage, const auto &code) {
    VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = sizeof code,
        .pCode = code,
    };
    VkShaderModule shader;
    check(vkCreateShaderModule(device, &info, nullptr, &shader));
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, shader, "main"};
}

} // namespace

Renderer::Renderer(const Gpu &gpu) : gpu(gpu) {
    colour = create_image(COLOUR_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                          VK_IMAGE_ASPECT_COLOR_BIT);
    depth = create_image(DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                         VK_IMAGE_ASPECT_DEPTH_BIT);
    VkBufferCreateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = PICTURE_BYTES,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VmaAllocationCreateInfo readable{
        .flags = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT,
        .usage = VMA_MEMORY_USAGE_AUTO,
    };
    check(vmaCreateBuffer(gpu.allocator, &buffer, &readable, &picture, &picture_memory, nullptr));
    create_pipeline();

    VkCommandPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = gpu.queue_family,
    };
    check(vkCreateCommandPool(gpu.device, &pool_info, nullptr, &pool));
    VkCommandBufferAllocateInfo buffers_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = FRAMES_IN_FLIGHT,
    };
    check(vkAllocateCommandBuffers(gpu.device, &buffers_info, buffers));
    VkFenceCreateInfo signalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (VkFence &fence : fences) check(vkCreateFence(gpu.device, &signalled, nullptr, &fence));
}

Renderer::~Renderer() {
    for (VkFence fence : fences) vkDestroyFence(gpu.device, fence, nullptr);
    vkDestroyCommandPool(gpu.device, pool, nullptr);
    vkDestroyPipeline(gpu.device, pipeline, nullptr);
    vkDestroyPipelineLayout(gpu.device, layout, nullptr);
    vmaDestroyBuffer(gpu.allocator, picture, picture_memory);
    for (const Image &image : {colour, depth}) {
        vkDestroyImageView(gpu.device, image.view, nullptr);
        vmaDestroyImage(gpu.allocator, image.image, image.memory);
    }
}

Renderer::Image Renderer::create_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    Image made{.aspect = aspect};
    VkImageCreateInfo image{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
    };
    VmaAllocationCreateInfo memory{.usage = VMA_MEMORY_USAGE_AUTO};
    check(vmaCreateImage(gpu.allocator, &image, &memory, &made.image, &made.memory, nullptr));
    VkImageViewCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {aspect, 0, 1, 0, 1},
    };
    check(vkCreateImageView(gpu.device, &view, nullptr, &made.view));
    return made;
}

void Renderer::create_pipeline() {
    VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(PushConstants)};
    VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &constants,
    };
    check(vkCreatePipelineLayout(gpu.device, &layout_info, nullptr, &layout));

    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(gpu.device, VK_SHADER_STAGE_VERTEX_BIT, VERTEX_SHADER),
        create_stage(gpu.device, VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT_SHADER),
    };
    VkPipelineRenderingCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &COLOUR_FORMAT,
        .depthAttachmentFormat = DEPTH_FORMAT,
    };
    VkPipelineVertexInputStateCreateInfo vertices{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    VkPipelineDepthStencilStateCreateInfo depth_test{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER,
    };
    VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque,
    };
    VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = states,
    };
    VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth_test,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
    };
    check(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    for (auto &stage : stages) vkDestroyShaderModule(gpu.device, stage.module, nullptr);
}

VkCommandBuffer Renderer::begin_frame(uint64_t frame) {
    uint64_t slot = frame % FRAMES_IN_FLIGHT;
    check(vkWaitForFences(gpu.device, 1, &fences[slot], VK_TRUE, UINT64_MAX));
    check(vkResetFences(gpu.device, 1, &fences[slot]));
    VkCommandBufferBeginInfo once{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    check(vkBeginCommandBuffer(buffers[slot], &once));
    return buffers[slot];
}

void Renderer::begin_pass(VkCommandBuffer commands, bool is_opaque) {
    VkAttachmentLoadOp load = is_opaque ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    VkRenderingAttachmentInfo colour_attachment{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = colour.view,
        .imageLayout = COLOUR_DRAWN.layout,
        .loadOp = load,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = {.color = {{0, 0, 0, 1}}},
    };
    VkRenderingAttachmentInfo depth_attachment{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = depth.view,
        .imageLayout = is_opaque ? DEPTH_DRAWN.layout : DEPTH_READ.layout,
        .loadOp = load,
        // Any other store would count as a write to an image that the same pass samples.
        .storeOp = is_opaque ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_NONE,
    };
    VkRenderingInfo pass{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = AREA,
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour_attachment,
        .pDepthAttachment = &depth_attachment,
    };
    vkCmdBeginRendering(commands, &pass);
    vkCmdSetViewport(commands, 0, 1, &VIEWPORT);
    vkCmdSetScissor(commands, 0, 1, &AREA);
}

void Renderer::draw_opaque(VkCommandBuffer commands, const Camera &camera) {
    // Write after read: the last frame may still be using both.
    transition(commands, colour, discarding(COLOUR_COPIED), COLOUR_DRAWN);
    transition(commands, depth, discarding(DEPTH_READ), DEPTH_DRAWN);
    begin_pass(commands, true);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (const Box &box : BOXES) {
        glm::mat4 to_view = glm::scale(glm::translate(glm::mat4(camera.view), box.centre), box.half_size);
        PushConstants constants{camera.projection * to_view, {box.colour, 1}};
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof constants, &constants);
        vkCmdDraw(commands, 36, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
    // Read after write: the next pass blends with the one, and tests and samples the other.
    transition(commands, colour, COLOUR_DRAWN, COLOUR_DRAWN);
    transition(commands, depth, DEPTH_DRAWN, DEPTH_READ);
}

void Renderer::begin_transparent(VkCommandBuffer commands) {
    begin_pass(commands, false);
}

void Renderer::end_frame(uint64_t frame) {
    uint64_t slot = frame % FRAMES_IN_FLIGHT;
    VkCommandBuffer commands = buffers[slot];
    vkCmdEndRendering(commands);
    // Read after write.
    transition(commands, colour, COLOUR_DRAWN, COLOUR_COPIED);
    VkBufferImageCopy all{.imageSubresource = {colour.aspect, 0, 0, 1}, .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(commands, colour.image, COLOUR_COPIED.layout, picture, 1, &all);
    // The host reads the copy after this write, or else the next frame writes it again.
    VkMemoryBarrier copied{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, COLOUR_COPIED.stages, COLOUR_COPIED.stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &copied, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(gpu.queue, 1, &submit, fences[slot]));
}

void Renderer::save(const char *path) {
    check(vkDeviceWaitIdle(gpu.device));
    check(vmaInvalidateAllocation(gpu.allocator, picture_memory, 0, VK_WHOLE_SIZE));
    VmaAllocationInfo memory;
    vmaGetAllocationInfo(gpu.allocator, picture_memory, &memory);
    png_image png{.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, memory.pMappedData, 0, nullptr)) {
        throw std::runtime_error(std::string("cannot write ") + path + ": " + png.message);
    }
}
