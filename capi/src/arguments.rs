//! What C passes, in types that must be checked before they are used.
//!
//! Only C can supply them, so each carries the header's promise: a pointer is null, or valid for the
//! call. The header spells them as plain pointers and values; `tests/c/header.rs` says how.

use std::ffi::{CStr, CString, c_char, c_void};
use std::{ptr, slice};

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use motes::ash::vk::{self, Handle};

use crate::result::{Fault, Result};

/// No struct will ever be this large, so such a size was never set.
const LARGEST_STRUCT: usize = 4096;

/// `PFN_vkGetInstanceProcAddr`, which C may leave null.
pub(crate) type GetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Fault::null(name))
}

pub(crate) fn not_null<T: Handle + Copy>(handle: T, name: &str) -> Result<T> {
    required((!handle.is_null()).then_some(handle), name)
}

/// A driver must not even be asked about a number that is no format. ash prints those as numbers.
pub(crate) fn known_format(format: vk::Format) -> Result<vk::Format> {
    match format!("{format:?}").parse::<i32>() {
        Ok(number) => Err(Fault::argument(format!("{number} is no `VkFormat` that Motes knows"))),
        Err(_) => Ok(format),
    }
}

/// `None` for the value that means "the default".
pub(crate) fn unless_zero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// Files can put a NUL in a name or a message.
pub(crate) fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

/// A callback's first argument.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub(crate) struct User(pub(crate) *mut c_void);

// SAFETY: it is only ever handed back, on the threads that the header names.
unsafe impl Send for User {}
// SAFETY: as above.
unsafe impl Sync for User {}

/// An enum or a `bool`, which C may have filled with anything.
#[repr(transparent)]
pub(crate) struct Unchecked<T: CheckedBitPattern>(T::Bits);

impl<T: CheckedBitPattern<Bits: NoUninit + ToString>> Unchecked<T> {
    /// The first of an enum's values.
    pub(crate) fn zero() -> Self {
        Self(Zeroable::zeroed())
    }

    pub(crate) fn get(&self, name: &str) -> Result<T> {
        bytemuck::checked::try_cast(self.0).map_err(|_| {
            let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
            Fault::argument(format!("`{name}` is {}, which is no `{kind}`", self.0.to_string()))
        })
    }
}

impl Unchecked<bool> {
    pub(crate) fn is_set(&self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Unchecked<bool> {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

/// Items in a row, or a string.
#[repr(transparent)]
pub(crate) struct Array<T>(*const T);

impl<T> Array<T> {
    /// # Safety
    ///
    /// The header asks for `count` items here.
    pub(crate) unsafe fn items(&self, count: usize, name: &str) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the caller's promise, and the header's.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }

    /// # Safety
    ///
    /// The header asks for `N` items here.
    pub(crate) unsafe fn numbers<const N: usize>(&self, name: &str) -> Result<[T; N]> {
        check_array(self.0, N, name)?;
        // SAFETY: the caller's promise, and the header's.
        Ok(unsafe { self.0.cast::<[T; N]>().read() })
    }

    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }
}

fn check_array<T>(first: *const T, count: usize, name: &str) -> Result<()> {
    if first.is_null() {
        Err(Fault::null(name))
    } else if !first.is_aligned() {
        Err(Fault::argument(format!("`{name}` is not aligned for its type")))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(Fault::argument(format!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

impl Array<c_void> {
    /// # Safety
    ///
    /// The header asks for `size` bytes here.
    pub(crate) unsafe fn bytes(&self, size: usize, name: &str) -> Result<&[u8]> {
        // SAFETY: the caller's promise; the two arrays are the same pointer.
        unsafe { (*ptr::from_ref(self).cast::<Array<u8>>()).items(size, name) }
    }

    /// Copies items that are `stride` bytes apart, or packed if that is 0.
    ///
    /// # Safety
    ///
    /// The header asks for `count` of them here.
    pub(crate) unsafe fn spaced<T: Pod>(
        &self,
        count: usize,
        stride: usize,
        name: &str,
    ) -> Result<Vec<T>> {
        let stride = unless_zero(stride).unwrap_or(size_of::<T>());
        if !(size_of::<T>()..=LARGEST_STRUCT).contains(&stride) {
            return Err(Fault::argument(format!("`{name}` cannot be {stride} bytes apart")));
        }
        let first = self.0.cast::<u8>();
        if count > 0 {
            check_array(first, count.saturating_mul(stride), name)?;
        }
        // SAFETY: the caller's promise. What lies between them may be unset, and is not touched.
        let item = |index| unsafe { first.add(index * stride).cast::<T>().read_unaligned() };
        Ok((0..count).map(item).collect())
    }
}

impl Array<c_char> {
    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        required(self.optional_text(name)?, name)
    }

    pub(crate) fn optional_text(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: the header's promise that strings end in a NUL.
        let text = (!self.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| Fault::argument(format!("`{name}` is not UTF-8")))
    }
}

/// Strings that C reads as an array.
pub(crate) struct Strings {
    pub(crate) pointers: Vec<*const c_char>,
    _texts: Vec<CString>,
}

impl<T: ToString> FromIterator<T> for Strings {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let texts: Vec<_> = texts.into_iter().map(c_string).collect();
        Self { pointers: texts.iter().map(|text| text.as_ptr()).collect(), _texts: texts }
    }
}

/// A struct to read, which begins with its `struct_size`.
#[repr(transparent)]
pub(crate) struct Desc<T>(*const T);

impl<T> Desc<T> {
    pub(crate) fn get(&self, name: &str) -> Result<&T> {
        required(self.optional(name)?, name)
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&T>> {
        // SAFETY: the header's promise.
        (!self.0.is_null()).then(|| unsafe { known_part(self.0, name) }).transpose()
    }

    /// The structs of an array, which are as far apart as the first says.
    ///
    /// # Safety
    ///
    /// The header asks for `count` of them here.
    pub(crate) unsafe fn each(&self, count: usize, name: &str) -> Result<Vec<&T>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        check_array(self.0, count, name)?;
        // SAFETY: the caller's promise.
        unsafe {
            let stride = struct_size(self.0, name)?;
            (0..count).map(|index| known_part(self.0.byte_add(index * stride), name)).collect()
        }
    }
}

/// A later header's struct will do, if all that this library does not know is left at zero.
///
/// # Safety
///
/// `tagged` points to a struct that begins with its size, and lives for `'a`.
unsafe fn known_part<'a, T>(tagged: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: the caller's promise, and the struct has at least the bytes of a `T`.
    let (known, unknown) = unsafe {
        let more = struct_size(tagged, name)? - size_of::<T>();
        (&*tagged, slice::from_raw_parts(tagged.add(1).cast::<u8>(), more))
    };
    if unknown.iter().any(|&byte| byte != 0) {
        return Err(Fault::argument(format!(
            "`{name}` sets a field that is newer than this library"
        )));
    }
    Ok(known)
}

/// No struct has grown yet. When one does, its older sizes must be taken here and filled with zeros.
///
/// # Safety
///
/// `tagged` points to a struct that begins with its size.
unsafe fn struct_size<T>(tagged: *const T, name: &str) -> Result<usize> {
    // SAFETY: the caller's promise.
    let size = unsafe { tagged.cast::<usize>().read() };
    if (size_of::<T>()..=LARGEST_STRUCT).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        return Ok(size);
    }
    Err(Fault::argument(format!(
        "the `struct_size` of `{name}` is {size}; set it to the struct's `sizeof`, which is {}",
        size_of::<T>()
    )))
}

/// Where a result goes. It is checked before the work, so that nothing is made and then lost.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) fn put(self, name: &str, work: impl FnOnce() -> Result<T>) -> Result<()> {
        check_array(self.0, 1, name)?;
        self.put_if_wanted(work()?);
        Ok(())
    }

    pub(crate) fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    pub(crate) fn put_if_wanted(self, value: T) {
        if self.is_wanted() {
            // SAFETY: the header's promise.
            unsafe { self.0.write(value) }
        }
    }
}

impl<T> Out<*mut T> {
    /// Gives C an object to own.
    pub(crate) fn put_boxed(self, name: &str, work: impl FnOnce() -> Result<T>) -> Result<()> {
        if self.is_wanted() {
            // SAFETY: the header's promise.
            unsafe { self.0.write(ptr::null_mut()) }
        }
        self.put(name, || Ok(Box::into_raw(Box::new(work()?))))
    }

    /// # Safety
    ///
    /// The header asks for room for `count` pointers here.
    pub(crate) unsafe fn put_all_boxed(
        self,
        count: usize,
        name: &str,
        work: impl FnOnce() -> Result<Vec<T>>,
    ) -> Result<()> {
        if count == 0 {
            return work().map(drop);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the caller's promise; zeros are null pointers.
        let pointers = unsafe {
            self.0.write_bytes(0, count);
            slice::from_raw_parts_mut(self.0, count)
        };
        for (pointer, made) in pointers.iter_mut().zip(work()?) {
            *pointer = Box::into_raw(Box::new(made));
        }
        Ok(())
    }
}

/// A struct to fill, which begins with its `struct_size`.
#[repr(transparent)]
pub(crate) struct Filled<T>(*mut T);

impl<T> Filled<T> {
    /// `work` is given the size, to leave as it was.
    pub(crate) fn put(self, name: &str, work: impl FnOnce(usize) -> Result<T>) -> Result<()> {
        // SAFETY: `put` has found it not to be null, and the rest is the header's promise.
        Out(self.0).put(name, || work(unsafe { struct_size(self.0, name) }?))
    }
}
