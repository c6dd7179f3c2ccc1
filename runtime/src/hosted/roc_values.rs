//! Allocations in Roc's representation. Each is known by its data pointer, which its reference count precedes.

use core::ptr::null_mut;
use core::sync::atomic::{AtomicIsize, Ordering};

use super::{roc_alloc, roc_dealloc};
use crate::abi::SMALL_STR_TAG;

pub const WORD_SIZE: usize = size_of::<usize>();
/// In a capacity word, marks a slice of another allocation, whose data pointer is the rest of the word.
pub const SLICE_BIT: usize = 1;
/// Also the size of a boxed function's header.
const FUNCTION_ALIGNMENT: usize = 16;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RocList {
    pub elements: *mut u8,
    pub length: usize,
    pub capacity_word: usize,
}

#[repr(C)]
pub struct RocStr {
    bytes: *mut u8,
    capacity_word: usize,
    length: usize,
}

#[repr(C)]
struct RocFunction {
    call: *const u8,
    on_drop: Option<unsafe extern "C" fn(captures: *mut u8, ops: *mut u8)>,
    on_copy: *const u8,
    capture_size: usize,
}

impl RocList {
    pub fn is_slice(self) -> bool {
        self.capacity_word & SLICE_BIT != 0
    }

    /// The data pointer of its allocation, or null.
    pub fn get_allocation(self) -> *mut u8 {
        if self.is_slice() { (self.capacity_word & !SLICE_BIT) as *mut u8 } else { self.elements }
    }
}

impl RocStr {
    pub const MAX_SMALL_LENGTH: usize = size_of::<Self>() - 1;

    pub fn from_small(bytes: &[u8]) -> Self {
        let mut inline = [0; size_of::<Self>()];
        inline[..bytes.len()].copy_from_slice(bytes);
        inline[Self::MAX_SMALL_LENGTH] = SMALL_STR_TAG | bytes.len() as u8;
        // SAFETY: the fields are plain words.
        unsafe { core::mem::transmute(inline) }
    }

    pub fn from_list(RocList { elements, length, capacity_word }: RocList) -> Self {
        Self { bytes: elements, capacity_word, length }
    }

    /// Its list of bytes, or if it is small, those bytes.
    pub fn to_list(&self) -> Result<RocList, &[u8]> {
        // SAFETY: the fields are plain words.
        let inline = unsafe { &*(&raw const *self).cast::<[u8; size_of::<Self>()]>() };
        match inline[Self::MAX_SMALL_LENGTH].checked_sub(SMALL_STR_TAG) {
            Some(length) => Err(&inline[..length.into()]),
            None => Ok(RocList { elements: self.bytes, length: self.length, capacity_word: self.capacity_word }),
        }
    }
}

/// The reference count of `data`, unless that is null or static.
unsafe fn get_refcount<'a>(data: *mut u8) -> Option<&'a AtomicIsize> {
    let refcount = (!data.is_null()).then(|| unsafe { &*data.cast::<AtomicIsize>().sub(1) });
    refcount.filter(|refcount| refcount.load(Ordering::Relaxed) != 0)
}

pub unsafe fn retain(data: *mut u8) {
    unsafe { get_refcount(data) }.into_iter().for_each(|refcount| _ = refcount.fetch_add(1, Ordering::Relaxed));
}

/// Releases a reference, and returns whether it was the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_release(data: *mut u8) -> bool {
    unsafe { get_refcount(data) }.is_some_and(|refcount| refcount.fetch_sub(1, Ordering::AcqRel) == 1)
}

/// Returns the data pointer of a unique allocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_allocate(size: usize, header_size: usize, alignment: usize) -> *mut u8 {
    let Some(total_size) = size.checked_add(header_size).filter(|&total| total <= isize::MAX as usize) else {
        crate::trap::out_of_memory()
    };
    unsafe {
        let data = roc_alloc(total_size, alignment).add(header_size);
        data.cast::<isize>().sub(1).write(1);
        data
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_free(data: *mut u8, header_size: usize, alignment: usize) {
    unsafe { roc_dealloc(data.sub(header_size), alignment) }
}

/// Makes `list` hold `length` elements, which the caller must write, and returns the address of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_list_allocate(
    list: *mut RocList,
    length: usize,
    has_element_count: usize,
    stride: usize,
    header_size: usize,
    alignment: usize,
) -> *mut u8 {
    unsafe {
        let size = length.saturating_mul(stride);
        let elements = if size == 0 { null_mut() } else { terrace_host_allocate(size, header_size, alignment) };
        if size != 0 && has_element_count != 0 {
            elements.cast::<usize>().sub(2).write(length);
        }
        list.write(RocList { elements, length, capacity_word: if size == 0 { 0 } else { length << 1 } });
        elements
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_list_release(
    list: &RocList,
    release_element: Option<unsafe extern "C" fn(element: *mut u8, worklist: *mut u8)>,
    worklist: *mut u8,
    stride: usize,
    header_size: usize,
    alignment: usize,
) {
    let data = list.get_allocation();
    unsafe {
        if terrace_host_release(data) {
            if let Some(release_element) = release_element {
                let element_count = if list.is_slice() { data.cast::<usize>().sub(2).read() } else { list.length };
                (0..element_count).for_each(|index| release_element(data.add(index * stride), worklist));
            }
            terrace_host_free(data, header_size, alignment);
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_str_release(text: &RocStr) {
    text.to_list()
        .into_iter()
        .for_each(|list| unsafe { terrace_host_list_release(&list, None, null_mut(), 1, WORD_SIZE, WORD_SIZE) });
}

/// Returns the data pointer of a boxed function, whose captures the caller must write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_function_allocate(
    call: *const u8,
    on_drop: Option<unsafe extern "C" fn(*mut u8, *mut u8)>,
    on_copy: *const u8,
    capture_size: usize,
) -> *mut u8 {
    unsafe {
        let data =
            terrace_host_allocate(size_of::<RocFunction>() + capture_size, FUNCTION_ALIGNMENT, FUNCTION_ALIGNMENT);
        data.cast::<RocFunction>().write(RocFunction { call, on_drop, on_copy, capture_size });
        data
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_function_release(data: *mut u8) {
    unsafe {
        if terrace_host_release(data) {
            if let Some(on_drop) = (*data.cast::<RocFunction>()).on_drop {
                on_drop(data.add(size_of::<RocFunction>()), null_mut());
            }
            terrace_host_free(data, FUNCTION_ALIGNMENT, FUNCTION_ALIGNMENT);
        }
    }
}
