//! Vulkan handles that destroy themselves, so that a failed creation leaks nothing.

use std::sync::Arc;

use ash::vk;

use super::Context;
use crate::error::{Result, failed};

/// A handle that a device creates from a description, and destroys.
pub(crate) trait DeviceObject: vk::Handle + Copy {
    /// # Safety
    ///
    /// The handle is the device's, and nothing uses it any more.
    unsafe fn destroy(self, device: &ash::Device);
}

/// Whoever drops one first makes sure that no pending command uses it; see `Frames::retire`.
pub(crate) struct Owned<T: DeviceObject> {
    context: Arc<Context>,
    handle: T,
}

impl<T: DeviceObject> Owned<T> {
    /// Takes over a handle that the context's device has just made.
    pub(crate) fn adopt(context: &Arc<Context>, name: &str, handle: T) -> Self {
        context.name(handle, name);
        Self { context: context.clone(), handle }
    }

    pub(crate) fn handle(&self) -> T {
        self.handle
    }
}

impl<T: DeviceObject> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is ours alone, and by the rule above it is idle.
        unsafe { self.handle.destroy(&self.context.device) }
    }
}

/// The description of an object.
pub(crate) trait CreateInfo {
    type Object: DeviceObject;

    fn create(&self, context: &Arc<Context>, name: &str) -> Result<Owned<Self::Object>>;
}

macro_rules! device_object {
    ($object:ident, $destroy:ident $(, $info:ident, $create:ident)?) => {
        impl DeviceObject for vk::$object {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise is the one that Vulkan asks for.
                unsafe { device.$destroy(self, None) }
            }
        }
        $(impl CreateInfo for vk::$info<'_> {
            type Object = vk::$object;

            fn create(&self, context: &Arc<Context>, name: &str) -> Result<Owned<vk::$object>> {
                // SAFETY: the crate builds each description from live handles of this device.
                let made = unsafe { context.device.$create(self, None) };
                Ok(Owned::adopt(context, name, made.map_err(failed(concat!("vkCreate", stringify!($object))))?))
            }
        })?
    };
}

device_object!(Buffer, destroy_buffer, BufferCreateInfo, create_buffer);
device_object!(
    DescriptorPool,
    destroy_descriptor_pool,
    DescriptorPoolCreateInfo,
    create_descriptor_pool
);
device_object!(
    DescriptorSetLayout,
    destroy_descriptor_set_layout,
    DescriptorSetLayoutCreateInfo,
    create_descriptor_set_layout
);
device_object!(Framebuffer, destroy_framebuffer, FramebufferCreateInfo, create_framebuffer);
device_object!(Image, destroy_image, ImageCreateInfo, create_image);
device_object!(ImageView, destroy_image_view, ImageViewCreateInfo, create_image_view);
device_object!(Pipeline, destroy_pipeline);
device_object!(
    PipelineLayout,
    destroy_pipeline_layout,
    PipelineLayoutCreateInfo,
    create_pipeline_layout
);
device_object!(QueryPool, destroy_query_pool, QueryPoolCreateInfo, create_query_pool);
device_object!(RenderPass, destroy_render_pass, RenderPassCreateInfo, create_render_pass);
device_object!(Sampler, destroy_sampler, SamplerCreateInfo, create_sampler);
device_object!(ShaderModule, destroy_shader_module, ShaderModuleCreateInfo, create_shader_module);

// Only a host needs these.
device_object!(CommandPool, destroy_command_pool, CommandPoolCreateInfo, create_command_pool);
device_object!(Fence, destroy_fence, FenceCreateInfo, create_fence);
device_object!(Semaphore, destroy_semaphore, SemaphoreCreateInfo, create_semaphore);
