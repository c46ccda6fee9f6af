//! The host's allocator, as callbacks.

use std::ffi::{c_char, c_void};
use std::ptr::{self, NonNull};

use motes::ash::vk::{self, Handle};
use motes::{Allocation, AllocationRequest, Allocator, MemoryUse};

use crate::arguments::{User, c_string, required};
use crate::result::Result;

/// Who reads and writes a piece of memory.
#[repr(C)]
pub(crate) enum MotesMemoryUse {
    /// Only the device.
    Device,
    /// The host writes it once a frame. Mapped and host-coherent.
    Upload,
    /// The host reads it. Mapped and host-coherent, and best cached.
    Readback,
}

/// Memory for one buffer or image.
#[repr(C)]
pub(crate) struct MotesAllocationRequest {
    /// What it is for.
    name: *const c_char,
    requirements: vk::MemoryRequirements,
    usage: MotesMemoryUse,
    /// True for a buffer, and false for an optimally tiled image.
    linear: bool,
}

/// A piece of memory that Motes binds one resource to.
#[repr(C)]
pub(crate) struct MotesAllocation {
    memory: vk::DeviceMemory,
    offset: vk::DeviceSize,
    /// The piece's first byte, unless only the device uses it.
    mapped: *mut c_void,
    /// The allocator's own name for it, such as a `VmaAllocation`.
    token: u64,
}

/// The host's allocator. It is called only within calls to Motes, `motes_destroy` included.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesAllocator {
    /// Fills in memory that meets the request and overlaps no other, and returns `VK_SUCCESS`.
    allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: *const MotesAllocationRequest,
            allocation: *mut MotesAllocation,
        ) -> vk::Result,
    >,
    /// Takes back an allocation that the device has finished with.
    release: Option<unsafe extern "C" fn(user: *mut c_void, allocation: *const MotesAllocation)>,
    user: User,
}

impl MotesAllocator {
    pub(crate) fn to_rust(self) -> Result<Option<Box<dyn Allocator>>> {
        if self.allocate.is_none() && self.release.is_none() {
            return Ok(None);
        }
        required(self.allocate, "allocator.allocate")?;
        required(self.release, "allocator.release")?;
        Ok(Some(Box::new(self)))
    }

    fn give_back(&self, allocation: &MotesAllocation) {
        if let Some(release) = self.release {
            // SAFETY: the host gave the two together, and the allocation is one of its own.
            unsafe { release(self.user.0, allocation) }
        }
    }
}

// SAFETY: the header asks the same of the callbacks.
unsafe impl Allocator for MotesAllocator {
    fn allocate(&mut self, request: &AllocationRequest) -> std::result::Result<Allocation, String> {
        let name = c_string(request.name);
        let request = MotesAllocationRequest {
            name: name.as_ptr(),
            requirements: request.requirements,
            usage: match request.usage {
                MemoryUse::Device => MotesMemoryUse::Device,
                MemoryUse::Upload => MotesMemoryUse::Upload,
                MemoryUse::Readback => MotesMemoryUse::Readback,
            },
            linear: request.linear,
        };
        let memory = vk::DeviceMemory::null();
        let mut found = MotesAllocation { memory, offset: 0, mapped: ptr::null_mut(), token: 0 };
        let allocate = self.allocate.ok_or("there is no allocator")?;
        // SAFETY: the host gave the callback and `user` together, and the rest outlives the call.
        let result = unsafe { allocate(self.user.0, &request, &mut found) };
        result.result().map_err(|error| format!("`allocator.allocate` returned VK_{error:?}"))?;
        if found.memory.is_null() {
            self.give_back(&found);
            return Err("`allocator.allocate` left `memory` null".into());
        }
        let MotesAllocation { memory, offset, mapped, token } = found;
        Ok(Allocation { memory, offset, mapped: NonNull::new(mapped.cast()), token })
    }

    fn free(&mut self, Allocation { memory, offset, mapped, token }: Allocation) {
        let mapped = mapped.map_or(ptr::null_mut(), |first| first.as_ptr().cast());
        self.give_back(&MotesAllocation { memory, offset, mapped, token });
    }
}
