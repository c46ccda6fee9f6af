//! The host's files, as callbacks.

use std::ffi::{CStr, c_char, c_void};
use std::io::{self, Read};
use std::sync::Arc;
use std::{ptr, slice};

use motes::formats::AssetReader;

use crate::arguments::{User, c_string};

/// A host's own files, such as an archive. Loading with one never touches the file system. Paths
/// have forward slashes, and `.` and `..` are worked out already.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesReader {
    /// Gives the bytes of a file, or returns false if there is none. Null is the file system.
    open: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            bytes: *mut *const c_void,
            size: *mut usize,
        ) -> bool,
    >,
    /// Takes back what `open` gave. It may be null.
    close: Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const c_void, size: usize)>,
    /// Names file or folder number `index` of `folder`, which is "" for the top, and returns null
    /// past the last. Without it letter case must match, and OGRE scripts find no `.material`.
    list: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            folder: *const c_char,
            index: usize,
        ) -> *const c_char,
    >,
    user: User,
}

impl MotesReader {
    pub(crate) fn to_rust(self) -> Option<Arc<dyn AssetReader>> {
        self.open.map(|_| Arc::new(self) as _)
    }
}

/// A file that the host has opened.
struct Lent<'a> {
    reader: &'a MotesReader,
    bytes: *const c_void,
    size: usize,
    unread: &'a [u8],
}

impl Read for Lent<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.unread.read(into)
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        if let Some(close) = self.reader.close {
            // SAFETY: these are what `open` gave, and they are not read again.
            unsafe { close(self.reader.user.0, self.bytes, self.size) }
        }
    }
}

impl AssetReader for MotesReader {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let (path, mut bytes, mut size) = (c_string(path), ptr::null(), 0);
        // SAFETY: the host gave the callback and `user` together, and the rest outlives the call.
        let opened = |open: unsafe extern "C" fn(_, _, _, _) -> bool| unsafe {
            open(self.user.0, path.as_ptr(), &raw mut bytes, &raw mut size)
        };
        if !self.open.is_some_and(opened) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut lent = Box::new(Lent { reader: self, bytes, size, unread: &[] });
        if size > 0 {
            if bytes.is_null() || isize::try_from(size).is_err() {
                return Err(io::Error::other("`reader.open` gave null bytes or a negative size"));
            }
            // SAFETY: the host keeps them until `close`.
            lent.unread = unsafe { slice::from_raw_parts(bytes.cast(), size) };
        }
        Ok(lent)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let Some(list) = self.list else { return Vec::new() };
        let folder = c_string(folder);
        // SAFETY: the host gave the callback and `user` together, and the string outlives the call.
        let names = (0..).map(|index| unsafe { list(self.user.0, folder.as_ptr(), index) });
        // SAFETY: each is a string, which is copied before the next call.
        let copy = |name| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
        names.take_while(|name| !name.is_null()).map(copy).collect()
    }
}
