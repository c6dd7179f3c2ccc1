//! Growable bytes and text in which routines build their results.
//!
//! They never touch the program's heap, so the interpreter can use them on any thread.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::{fmt, ptr, slice};

use crate::heap::{free_scratch, reallocate_scratch};

const INLINE_CAPACITY: usize = 64;

pub struct Bytes {
    inline: MaybeUninit<[u8; INLINE_CAPACITY]>,
    /// From [`reallocate_scratch`]; null while the bytes fit inline.
    heap_block: *mut u8,
    len: usize,
    capacity: usize,
}

impl Bytes {
    #[inline]
    pub const fn new() -> Self {
        Bytes { inline: MaybeUninit::uninit(), heap_block: ptr::null_mut(), len: 0, capacity: INLINE_CAPACITY }
    }

    #[inline]
    pub fn push(&mut self, byte: u8) {
        self.extend_from_slice(&[byte]);
    }

    #[inline]
    pub fn extend_from_slice(&mut self, bytes: &[u8]) {
        if bytes.len() > self.capacity - self.len {
            self.grow(self.len + bytes.len());
        }
        unsafe { self.start().add(self.len).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.len += bytes.len();
    }

    /// Appends the bytes of `value`.
    ///
    /// # Safety
    /// `T` must have no padding.
    pub(crate) unsafe fn push_value<T: Copy>(&mut self, value: T) {
        self.extend_from_slice(unsafe { slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) });
    }

    /// Removes the value that [`push_value`](Self::push_value) appended last.
    ///
    /// # Safety
    /// Only values of type `T` may have been appended.
    pub(crate) unsafe fn pop_value<T: Copy>(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(size_of::<T>())?;
        Some(unsafe { self.start().add(self.len).cast::<T>().read_unaligned() })
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        let start = if self.heap_block.is_null() { self.inline.as_ptr().cast() } else { self.heap_block.cast_const() };
        unsafe { slice::from_raw_parts(start, self.len) }
    }

    #[inline]
    fn start(&mut self) -> *mut u8 {
        if self.heap_block.is_null() { self.inline.as_mut_ptr().cast() } else { self.heap_block }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.capacity = needed.max(self.capacity * 2);
        let grown = unsafe { reallocate_scratch(self.heap_block, self.capacity) };
        if self.heap_block.is_null() {
            unsafe { grown.copy_from_nonoverlapping(self.inline.as_ptr().cast(), self.len) };
        }
        self.heap_block = grown;
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Bytes {
    #[inline]
    fn drop(&mut self) {
        if !self.heap_block.is_null() {
            unsafe { free_scratch(self.heap_block) }
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        unsafe { slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl From<&[u8]> for Bytes {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        let mut copy = Bytes::new();
        copy.extend_from_slice(bytes);
        copy
    }
}

/// Growable UTF-8, which `write!` can fill.
#[derive(Default)]
pub struct Text(Bytes);

impl Text {
    #[inline]
    pub const fn new() -> Self {
        Text(Bytes::new())
    }

    pub fn format(arguments: fmt::Arguments) -> Self {
        let mut text = Text::new();
        // Writing to a `Text` cannot fail.
        let _ = fmt::Write::write_fmt(&mut text, arguments);
        text
    }

    /// Replaces each invalid sequence with U+FFFD.
    pub fn from_utf8_lossy(bytes: &[u8]) -> Self {
        let mut text = Text::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        text
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub fn push(&mut self, character: char) {
        self.push_str(character.encode_utf8(&mut [0; 4]));
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

impl DerefMut for Text {
    #[inline]
    fn deref_mut(&mut self) -> &mut str {
        unsafe { str::from_utf8_unchecked_mut(&mut self.0) }
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        Text(text.as_bytes().into())
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
