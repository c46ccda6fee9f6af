//! A device with a graphics queue and, where there is one, a queue that only computes.

use std::cell::RefCell;
use std::rc::Rc;

use ash::{khr, vk};
use motes::standalone::{Gpu, GpuOptions};
use motes::{DeviceDesc, Enabled};

#[derive(Clone, Copy)]
pub(crate) struct Queue {
    pub(crate) family: u32,
    pub(super) handle: vk::Queue,
    pool: vk::CommandPool,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);
type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// Dropping it fails the test if the validation layer has said anything, as it does of a leak.
pub(crate) struct Host {
    pub(super) device: ash::Device,
    pub(super) rendering: khr::dynamic_rendering::Device,
    pub(super) memory_types: Vec<vk::MemoryType>,
    pub(crate) graphics: Queue,
    /// The graphics queue again, on a device with one family.
    pub(crate) compute: Queue,
    instance: ash::Instance,
    cleanup: RefCell<Vec<Cleanup>>,
    gpu: Rc<Gpu>,
}

impl Host {
    pub(crate) fn new() -> Rc<Self> {
        let gpu = Gpu::new(GpuOptions { validate: true, ..Default::default() }).unwrap();
        let DeviceDesc { get_instance_proc_addr, instance, physical_device, .. } = gpu.desc();
        // SAFETY: the handles are `gpu`'s, which is kept.
        let (instance, families, memory) = unsafe {
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, instance);
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let memory = instance.get_physical_device_memory_properties(physical_device);
            (instance, families, memory)
        };
        let only_computes = families.iter().position(|family| {
            family.queue_flags & (vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                == vk::QueueFlags::COMPUTE
        });
        let mut families = vec![gpu.queue_family()];
        families.extend(only_computes.map(|family| family as u32));
        let device = open(&instance, physical_device, &families, gpu.desc().enabled.int64_atomics);
        let queue = |family| {
            let pool = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
                .queue_family_index(family);
            // SAFETY: the device has a queue of this family.
            unsafe {
                let pool = device.create_command_pool(&pool, None).unwrap();
                Queue { family, handle: device.get_device_queue(family, 0), pool }
            }
        };
        let host = Self {
            rendering: khr::dynamic_rendering::Device::new(&instance, &device),
            memory_types: memory.memory_types_as_slice().to_vec(),
            graphics: queue(families[0]),
            compute: queue(families[families.len() - 1]),
            cleanup: RefCell::default(),
            device,
            instance,
            gpu,
        };
        for queue in [host.graphics, host.compute] {
            host.keep(Ok(queue.pool), ash::Device::destroy_command_pool);
        }
        Rc::new(host)
    }

    pub(crate) fn desc(&self) -> DeviceDesc {
        let enabled = Enabled {
            int64_atomics: false,
            debug_utils: true,
            dynamic_rendering: true,
            independent_blend: true,
            multiview: true,
        };
        DeviceDesc { device: self.device.handle(), enabled, ..self.gpu.desc() }
    }

    /// The same with 64-bit atomics, if the device has them.
    pub(crate) fn desc_with_int64_atomics(&self) -> DeviceDesc {
        let mut desc = self.desc();
        desc.enabled.int64_atomics = self.gpu.desc().enabled.int64_atomics;
        if !desc.enabled.int64_atomics {
            crate::note("this device has no 64-bit atomics, so their tests ran without");
        }
        desc
    }

    pub(crate) fn can_test_depth_in(&self, format: vk::Format) -> bool {
        let device = self.gpu.desc().physical_device;
        // SAFETY: the device is the instance's.
        let found = unsafe { self.instance.get_physical_device_format_properties(device, format) };
        found.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    pub(crate) fn pipeline_cache(&self) -> vk::PipelineCache {
        // SAFETY: an empty cache needs nothing.
        let cache = unsafe { self.device.create_pipeline_cache(&Default::default(), None) };
        self.keep(cache, ash::Device::destroy_pipeline_cache)
    }

    /// Keeps a new object for as long as the device.
    pub(super) fn keep<T: Copy + 'static>(
        &self,
        made: ash::prelude::VkResult<T>,
        destroy: Destroy<T>,
    ) -> T {
        let object = made.unwrap();
        // SAFETY: it runs once, when the device is idle.
        let cleanup = move |device: &ash::Device| unsafe { destroy(device, object, None) };
        self.cleanup.borrow_mut().push(Box::new(cleanup));
        object
    }

    pub(super) fn command_buffer(&self, queue: Queue) -> vk::CommandBuffer {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(queue.pool)
            .command_buffer_count(1);
        // SAFETY: a host keeps to one thread.
        unsafe { self.device.allocate_command_buffers(&info) }.unwrap()[0]
    }

    /// Submits what `record` records to the graphics queue, and waits.
    pub(super) fn run(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let commands = [self.command_buffer(self.graphics)];
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the buffer is new, and a host keeps to one thread.
        unsafe {
            self.device.begin_command_buffer(commands[0], &Default::default()).unwrap();
            record(commands[0]);
            self.device.end_command_buffer(commands[0]).unwrap();
            self.device.queue_submit(self.graphics.handle, &[submit], vk::Fence::null()).unwrap();
        }
        self.wait();
    }

    pub(super) fn wait(&self) {
        // SAFETY: a host keeps to one thread.
        unsafe { self.device.device_wait_idle() }.unwrap();
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.wait();
        self.cleanup.take().into_iter().rev().for_each(|destroy| destroy(&self.device));
        // SAFETY: all that was made on the device holds the host, and so has gone.
        unsafe { self.device.destroy_device(None) };
        match self.gpu.check() {
            Err(messages) if std::thread::panicking() => eprintln!("{messages}"),
            Err(messages) => panic!("{messages}"),
            Ok(()) => {}
        }
    }
}

fn open(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    families: &[u32],
    int64_atomics: bool,
) -> ash::Device {
    let queue = vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0]);
    let queues: Vec<_> = families.iter().map(|&family| queue.queue_family_index(family)).collect();
    let extensions = [khr::dynamic_rendering::NAME.as_ptr()];
    let features =
        vk::PhysicalDeviceFeatures::default().independent_blend(true).shader_int64(int64_atomics);
    let mut atomics = vk::PhysicalDeviceShaderAtomicInt64Features::default()
        .shader_buffer_int64_atomics(int64_atomics);
    let mut layers = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
    let mut passes = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let info = vk::DeviceCreateInfo::default()
        .push_next(&mut atomics)
        .push_next(&mut layers)
        .push_next(&mut passes)
        .enabled_features(&features)
        .enabled_extension_names(&extensions)
        .queue_create_infos(&queues);
    // SAFETY: the device is the instance's, and refuses what it lacks.
    unsafe { instance.create_device(physical, &info, None) }
        .expect("these tests need dynamic rendering and independent blending")
}

/// Memory of the first type that `requirements` allows and that has `flags`, with that type's flags.
pub(super) fn allocate(
    device: &ash::Device,
    types: &[vk::MemoryType],
    requirements: vk::MemoryRequirements,
    flags: vk::MemoryPropertyFlags,
) -> (vk::DeviceMemory, vk::MemoryPropertyFlags) {
    let allowed =
        (0..).zip(types).filter(|(index, _)| requirements.memory_type_bits >> index & 1 == 1);
    let (index, found) =
        { allowed }.find(|(_, found)| found.property_flags.contains(flags)).unwrap();
    let info = vk::MemoryAllocateInfo::default()
        .allocation_size(requirements.size)
        .memory_type_index(index);
    // SAFETY: the type is the device's.
    (unsafe { device.allocate_memory(&info, None) }.unwrap(), found.property_flags)
}

/// Memory that the host can map, and need not flush.
pub(super) const MAPPABLE: vk::MemoryPropertyFlags = vk::MemoryPropertyFlags::from_raw(
    vk::MemoryPropertyFlags::HOST_VISIBLE.as_raw()
        | vk::MemoryPropertyFlags::HOST_COHERENT.as_raw(),
);
