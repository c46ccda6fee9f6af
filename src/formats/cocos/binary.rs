//! Reads a binary property list with bounded work.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use plist::Value;

/// Bytes that may be read again. Objects can share others, so a small file can stand for an
/// enormous tree; an effect shares only a few numbers.
const REREAD_BYTES: usize = 1 << 16;

pub(super) fn parse(bytes: &[u8]) -> Result<Value, plist::Error> {
    Value::from_reader(Rationed { file: Cursor::new(bytes), left: bytes.len() + REREAD_BYTES })
}

struct Rationed<'a> {
    file: Cursor<&'a [u8]>,
    left: usize,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let spent = || io::Error::other("it repeats its parts too often");
        self.left = self.left.checked_sub(count).ok_or_else(spent)?;
        Ok(count)
    }
}

impl Seek for Rationed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
