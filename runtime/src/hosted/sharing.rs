//! Passes strings and lists of numbers between the app and the host. Long ones are not copied.
//!
//! The app sees the host's memory through a foreign header, which owns one reference to the host's allocation. The
//! host sees the app's buffer as a slice: a buffer's first word is a reference count, as that of Roc's bytes is.

use core::ptr::null_mut;
use core::slice;
use core::sync::atomic::{AtomicU64, Ordering};

use super::heap::{ALIGNMENT, free_scratch, reallocate_scratch, terrace_buffer_inc};
use super::roc_values::{
    RocList, RocStr, SLICE_BIT, WORD_SIZE, retain, terrace_host_free, terrace_host_list_allocate, terrace_host_release,
};
use crate::abi::{FOREIGN, Header, List, Str, THREAD_SHARED};

/// Copying fewer bytes is about as fast as sharing them, and leaves the receiver a unique value.
const MIN_SHARED_BYTES: usize = 256;

/// The reference count of every static or global buffer, as the host sees it.
static STATIC_REFCOUNT: usize = 0;

type ReleaseOwner = unsafe extern "C" fn(data: *mut u8);

/// Its reference count has the bits [`THREAD_SHARED`] and [`FOREIGN`], so the app never writes to its elements.
#[repr(C)]
struct ForeignHeader {
    header: Header,
    /// The host's value. For a box, only `elements` is set.
    original: RocList,
    release: ReleaseOwner,
}

/// A list that views the elements of `original`, and owns another reference to its allocation.
unsafe fn create_foreign_list(original: RocList, stride: usize, release: ReleaseOwner) -> List {
    unsafe {
        retain(original.get_allocation());
        let (start, end) = (original.elements, original.elements.add(original.length * stride));
        let foreign = reallocate_scratch(null_mut(), size_of::<ForeignHeader>()).cast::<ForeignHeader>();
        foreign.write(ForeignHeader {
            header: Header::new(THREAD_SHARED | FOREIGN | 1, end, start, end),
            original,
            release,
        });
        List::new(start, foreign.cast(), original.length)
    }
}

/// Called when the last reference to a foreign header has been released.
pub unsafe fn free_foreign_header(header: *mut Header) {
    unsafe {
        let ForeignHeader { original, release, .. } = *header.cast();
        free_scratch(header.cast());
        release(original.get_allocation());
    }
}

unsafe fn load_refcount(header: *mut Header) -> u64 {
    unsafe { AtomicU64::from_ptr(&raw mut (*header).refcount) }.load(Ordering::Relaxed)
}

/// The host's value behind `header`, retained, if that is foreign.
unsafe fn retain_original(header: *mut Header) -> Option<RocList> {
    unsafe {
        let original = (load_refcount(header) & FOREIGN != 0).then(|| (*header.cast::<ForeignHeader>()).original)?;
        retain(original.get_allocation());
        Some(original)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_handle_create(handle: *mut List, data: *mut u8, release: ReleaseOwner) {
    unsafe { handle.write(create_foreign_list(RocList { elements: data, length: 0, capacity_word: 0 }, 0, release)) }
}

/// Another reference to the box behind a handle, or null if the handle is the empty list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_handle_export(header: *mut Header) -> *mut u8 {
    unsafe { retain_original(header) }.map_or(null_mut(), |original| original.elements)
}

unsafe extern "C" fn release_numbers(data: *mut u8) {
    unsafe {
        if terrace_host_release(data) {
            terrace_host_free(data, WORD_SIZE, WORD_SIZE);
        }
    }
}

unsafe fn import_list(list: RocList, stride: usize) -> List {
    unsafe {
        match list.length * stride {
            0 => List::empty(),
            MIN_SHARED_BYTES.. if stride <= WORD_SIZE => create_foreign_list(list, stride, release_numbers),
            size => {
                let copy = List::allocate(list.length, list.length, stride);
                copy.data.copy_from_nonoverlapping(list.elements, size);
                copy
            }
        }
    }
}

/// A view of the same memory as `list`, if the host can release that.
unsafe fn share_list(list: List, stride: usize) -> Option<RocList> {
    let slice_of =
        |data: *const u8| RocList { elements: list.data, length: list.len, capacity_word: data as usize | SLICE_BIT };
    unsafe {
        if let Some(original) = retain_original(list.header) {
            return Some(if original.length == list.len { original } else { slice_of(original.get_allocation()) });
        }
        if load_refcount(list.header) >= THREAD_SHARED {
            return (stride <= WORD_SIZE).then(|| slice_of((&raw const STATIC_REFCOUNT).add(1).cast()));
        }
        // Only the reference counts of byte buffers are sure to be changed atomically, and the statistics cannot see the host's frees.
        (stride == 1 && WORD_SIZE == ALIGNMENT && !crate::statistics::IS_ENABLED).then(|| {
            terrace_buffer_inc(list.header);
            slice_of(list.header.cast::<u8>().add(WORD_SIZE))
        })
    }
}

unsafe fn export_list(list: List, stride: usize) -> RocList {
    let (size, alignment) = (list.len * stride, stride.max(WORD_SIZE));
    unsafe {
        (size >= MIN_SHARED_BYTES).then(|| share_list(list, stride)).flatten().unwrap_or_else(|| {
            let mut copy = RocList { elements: null_mut(), length: 0, capacity_word: 0 };
            if size != 0 {
                terrace_host_list_allocate(&mut copy, list.len, 0, stride, alignment, alignment)
                    .copy_from_nonoverlapping(list.data, size);
            }
            copy
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_import(out: *mut List, list: &RocList, stride: usize) {
    unsafe { out.write(import_list(*list, stride)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_export(out: *mut RocList, list: &List, stride: usize) {
    unsafe { out.write(export_list(*list, stride)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_import(out: *mut Str, text: &RocStr) {
    unsafe {
        out.write(match text.to_list() {
            Ok(list @ RocList { length: MIN_SHARED_BYTES.., .. }) => Str { list: import_list(list, 1) },
            Ok(RocList { length: 0, .. }) => Str::copy_of(&[]),
            Ok(list) => Str::copy_of(slice::from_raw_parts(list.elements, list.length)),
            Err(bytes) => Str::copy_of(bytes),
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_export(out: *mut RocStr, text: &Str) {
    unsafe {
        let bytes = text.bytes();
        out.write(match bytes.len() {
            ..=RocStr::MAX_SMALL_LENGTH => RocStr::from_small(bytes),
            // With narrow pointers, a string can be small for the app and not for the host. It is then copied.
            length if text.small_len().is_some() => {
                RocStr::from_list(export_list(List::new(bytes.as_ptr().cast_mut(), null_mut(), length), 1))
            }
            _ => RocStr::from_list(export_list(text.list, 1)),
        })
    }
}
