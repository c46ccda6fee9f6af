// An image of the host's own, in one colour.
#include "host.h"

typedef struct {
    VkDevice device;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} Tint;

static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static Tint create_tint(VkDevice device) {
    Tint tint = {.device = device};
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {4, 2, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    CHECK(vkCreateImage(device, &image, NULL, &tint.image) == VK_SUCCESS);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, tint.image, &needs);
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1)) memory.memoryTypeIndex++;
    CHECK(vkAllocateMemory(device, &memory, NULL, &tint.memory) == VK_SUCCESS);
    CHECK(vkBindImageMemory(device, tint.image, tint.memory, 0) == VK_SUCCESS);
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = tint.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image.format,
        .subresourceRange = WHOLE,
    };
    CHECK(vkCreateImageView(device, &view, NULL, &tint.view) == VK_SUCCESS);
    return tint;
}

// Its bytes become 255, 102, 51 and 255.
static void fill_tint(Tint tint, VkCommandBuffer commands) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = tint.image,
        .subresourceRange = WHOLE,
    };
    VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    // Write after the change of layout.
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, transfer, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdClearColorImage(commands, tint.image, barrier.newLayout, &(VkClearColorValue){{1, 0.4f, 0.2f, 1}}, 1, &WHOLE);
    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    // Read after write: Motes copies it in a compute shader.
    vkCmdPipelineBarrier(commands, transfer, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void destroy_tint(Tint tint) {
    vkDestroyImageView(tint.device, tint.view, NULL);
    vkDestroyImage(tint.device, tint.image, NULL);
    vkFreeMemory(tint.device, tint.memory, NULL);
}
