//! Where GPU memory comes from.

use std::collections::HashMap;
use std::ptr::NonNull;

use ash::vk;
use gpu_allocator::vulkan::{AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation, vulkan};

use crate::error::{Error, Result};

/// Who reads and writes a piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryUse {
    /// Only the device.
    Device,
    /// The host writes it once a frame. Mapped and host-coherent.
    Upload,
    /// The host reads it. Mapped and host-coherent, and best cached.
    Readback,
}

/// Memory for one buffer or image.
#[derive(Clone, Copy, Debug)]
pub struct AllocationRequest<'a> {
    /// What it is for.
    pub name: &'a str,
    /// Size, alignment and memory types.
    pub requirements: vk::MemoryRequirements,
    /// Who touches it.
    pub usage: MemoryUse,
    /// True for a buffer, and false for an optimally tiled image.
    pub linear: bool,
}

/// A piece of memory that Motes binds one resource to.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    /// The memory object.
    pub memory: vk::DeviceMemory,
    /// Where the piece starts in it.
    pub offset: vk::DeviceSize,
    /// The piece's first byte, for [`MemoryUse::Upload`] and [`MemoryUse::Readback`].
    pub mapped: Option<NonNull<u8>>,
    /// The allocator's own name for it.
    pub token: u64,
}

// SAFETY: the pointer is to mapped memory, which belongs to no thread.
unsafe impl Send for Allocation {}
// SAFETY: a shared reference gives only a copy of the pointer.
unsafe impl Sync for Allocation {}

/// The host's allocator. Motes calls it only from within the host's own calls to Motes, its drop
/// included.
///
/// # Safety
///
/// An allocation must meet its request, overlap no other, and stay valid until it is freed.
pub unsafe trait Allocator: Send {
    /// Finds memory, or says why there is none.
    fn allocate(&mut self, request: &AllocationRequest) -> std::result::Result<Allocation, String>;

    /// Takes back an allocation that the device has finished with.
    fn free(&mut self, allocation: Allocation);
}

pub(super) struct DefaultAllocator {
    allocator: vulkan::Allocator,
    live: HashMap<u64, vulkan::Allocation>,
    next_token: u64,
}

impl DefaultAllocator {
    /// gpu-allocator's smallest. Larger resources get memory of their own.
    const BLOCK_BYTES: u64 = 4 << 20;

    pub(super) fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Result<Self> {
        let allocator = vulkan::Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(Self::BLOCK_BYTES, Self::BLOCK_BYTES),
        });
        let allocator = allocator.map_err(|error| Error::Allocation(error.to_string()))?;
        Ok(Self { allocator, live: HashMap::new(), next_token: 0 })
    }
}

// SAFETY: gpu-allocator meets the requirements it is given, and its host-visible memory is coherent
// and stays mapped.
unsafe impl Allocator for DefaultAllocator {
    fn allocate(&mut self, request: &AllocationRequest) -> std::result::Result<Allocation, String> {
        let found = self.allocator.allocate(&AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: match request.usage {
                MemoryUse::Device => MemoryLocation::GpuOnly,
                MemoryUse::Upload => MemoryLocation::CpuToGpu,
                MemoryUse::Readback => MemoryLocation::GpuToCpu,
            },
            linear: request.linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        });
        let found = found.map_err(|error| error.to_string())?;
        self.next_token += 1;
        let allocation = Allocation {
            // SAFETY: the memory is only bound to, within the piece, and is never freed or mapped.
            memory: unsafe { found.memory() },
            offset: found.offset(),
            mapped: found.mapped_ptr().map(NonNull::cast),
            token: self.next_token,
        };
        self.live.insert(allocation.token, found);
        Ok(allocation)
    }

    fn free(&mut self, allocation: Allocation) {
        if let Some(found) = self.live.remove(&allocation.token) {
            // It fails only for memory that is not its own.
            let _ = self.allocator.free(found);
        }
    }
}
