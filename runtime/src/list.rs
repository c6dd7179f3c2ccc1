//! The slow paths of lists: allocating, unsharing, growing and freeing buffers.

use core::slice;

use crate::abi::{HEADER_SIZE, Header, List, Release, Retain, STATIC_COUNT, THREAD_SHARED};
use crate::growth::{
    Extent, Plan, buffer_bytes, compute_copy_capacity, compute_prepend_offset, compute_prepend_reserve,
};
use crate::heap::{self, terrace_allocate, terrace_buffer_dec, terrace_buffer_inc, terrace_free};
use crate::statistics::{begin_copy, end_copy, terrace_count_retain};
use crate::trap::crash;

/// The buffer of every empty list made from nothing.
#[unsafe(export_name = "terrace_empty")]
pub static mut EMPTY: Header = {
    let data = get_data(&raw mut EMPTY);
    Header::new(THREAD_SHARED | STATIC_COUNT, data, data, data)
};

#[inline]
const fn get_data(header: *mut Header) -> *mut u8 {
    header.wrapping_add(1).cast()
}

#[inline]
unsafe fn get_buffer_size(header: *mut Header) -> usize {
    unsafe { ((*header).limit as usize - header as usize).next_multiple_of(8) }
}

#[inline]
fn compute_buffer_size(capacity: usize, stride: usize) -> usize {
    buffer_bytes(capacity, stride).unwrap_or_else(|| crash(b"The requested capacity is too large"))
}

impl List {
    /// Reads one field at a time. The caller has just stored them so, and a wider load would stall on those stores.
    #[inline]
    pub(crate) unsafe fn load(list: *const List) -> List {
        unsafe {
            let (data, header) =
                ((&raw const (*list).data).read_volatile(), (&raw const (*list).header).read_volatile());
            List::new(data, header, (*list).len)
        }
    }

    /// A unique view of the first `len` elements of a block, which becomes a buffer that owns them.
    #[inline]
    unsafe fn over(block: *mut u8, len: usize, capacity: usize, stride: usize) -> List {
        unsafe {
            let header = block.cast::<Header>();
            let data = get_data(header);
            let (limit, last) = (data.add(capacity * stride), data.add(len * stride));
            header.write(Header::new(1, limit, data, last));
            List::new(data, header, len)
        }
    }

    /// A list whose `len` elements the caller must write.
    #[inline(always)]
    pub(crate) unsafe fn allocate(len: usize, capacity: usize, stride: usize) -> List {
        unsafe { List::over(terrace_allocate(compute_buffer_size(capacity, stride)), len, capacity, stride) }
    }

    #[inline]
    pub(crate) fn empty() -> List {
        let header = &raw mut EMPTY;
        List::new(get_data(header), header, 0)
    }

    pub(crate) unsafe fn copy_of(bytes: &[u8]) -> List {
        if bytes.is_empty() {
            return List::empty();
        }
        unsafe {
            let list = List::allocate(bytes.len(), bytes.len(), 1);
            list.data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            list
        }
    }

    #[inline]
    pub(crate) unsafe fn bytes<'a>(self) -> &'a [u8] {
        unsafe { slice::from_raw_parts(self.data, self.len) }
    }

    #[inline]
    pub(crate) unsafe fn release(self, stride: usize, release: Release) {
        unsafe {
            if terrace_buffer_dec(self.header) {
                terrace_buffer_free(self.header, stride, release, 0);
            }
        }
    }

    #[inline]
    unsafe fn is_unique(self) -> bool {
        unsafe { (*self.header).refcount == 1 }
    }

    #[inline]
    unsafe fn end(self, stride: usize) -> *mut u8 {
        unsafe { self.data.add(self.len * stride) }
    }

    #[inline]
    unsafe fn trim(self, stride: usize, release: Release) {
        unsafe {
            if let Some(release) = release
                && self.is_unique()
            {
                let end = self.end(stride);
                let first = (&raw mut (*self.header).first).replace(self.data);
                let last = (&raw mut (*self.header).last).replace(end);
                for (from, to) in [(first, self.data), (end, last)] {
                    if from != to {
                        release(from, (to.offset_from_unsigned(from) / stride) as u64, 0);
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn reserve(self, extra: usize, stride: usize, retain: Retain, release: Release) -> List {
        unsafe {
            self.trim(stride, release);
            let room = (*self.header).limit.offset_from_unsigned(self.end(stride));
            if self.is_unique() && extra.checked_mul(stride).is_some_and(|bytes| bytes <= room) {
                self
            } else {
                let (data, header) =
                    List::make_room((self.data, self.header), self.len, extra, stride, (retain, release));
                List { data, header, ..self }
            }
        }
    }

    /// Takes and returns the pointers of a list as pairs, which stay in registers.
    #[inline(never)]
    unsafe fn make_room(
        (data, header): (*mut u8, *mut Header),
        len: usize,
        extra: usize,
        stride: usize,
        (retain, release): (Retain, Release),
    ) -> (*mut u8, *mut Header) {
        let list = unsafe { List::new(data, header, len).follow_plan(extra, stride, retain, release) };
        (list.data, list.header)
    }

    #[inline(always)]
    unsafe fn follow_plan(self, extra: usize, stride: usize, retain: Retain, release: Release) -> List {
        unsafe {
            let List { data, header, len, .. } = self;
            let start = get_data(header);
            // A shared buffer's size makes no difference to the plan, and dividing is slow.
            let capacity = if self.is_unique() { (*header).limit.offset_from_unsigned(start) / stride } else { 0 };
            let offset = if data == start { 0 } else { data.offset_from_unsigned(start) / stride };
            let slide = || {
                if offset != 0 {
                    start.copy_from(data, len * stride);
                }
            };
            match (Extent { unique: self.is_unique(), offset, len, capacity, stride }).plan(extra) {
                Plan::Keep => self,
                Plan::Slide => {
                    slide();
                    List::over(header.cast(), len, capacity, stride)
                }
                Plan::Grow(capacity) => {
                    let (old, new) = (get_buffer_size(header), compute_buffer_size(capacity, stride));
                    slide();
                    List::over(heap::resize(header.cast(), old, new, HEADER_SIZE + len * stride), len, capacity, stride)
                }
                Plan::Copy(capacity) => self.copy(capacity, stride, retain, release),
            }
        }
    }

    /// Moves a view of a shared buffer to a new one.
    #[inline(always)]
    unsafe fn copy(self, capacity: usize, stride: usize, retain: Retain, release: Release) -> List {
        unsafe {
            if self.len == 0 {
                let empty = List::allocate(0, capacity, stride);
                self.release(stride, release);
                return empty;
            }
            begin_copy(self.header);
            let copy = List::allocate(self.len, capacity, stride);
            copy_elements(self, copy.data, stride, retain);
            self.release(stride, release);
            end_copy();
            copy
        }
    }

    /// Appends the elements of `other`, which stay valid while `self` makes room.
    #[inline(always)]
    pub(crate) unsafe fn extend(self, other: List, stride: usize, retain: Retain, release: Release) -> List {
        unsafe {
            let mut list = self.reserve(other.len, stride, retain, release);
            copy_elements(other, list.end(stride), stride, retain);
            list.len += other.len;
            (*list.header).last = list.end(stride);
            list
        }
    }
}

#[inline]
unsafe fn copy_elements(from: List, to: *mut u8, stride: usize, retain: Retain) {
    unsafe {
        heap::copy_bytes(from.data, to, from.len * stride);
        if let Some(retain) = retain {
            retain(to, from.len as u64);
        }
    }
}

/// Makes an empty unique list with room for exactly `capacity` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_allocate(out: *mut List, capacity: usize, stride: usize) {
    unsafe { out.write(List::allocate(0, capacity, stride)) }
}

/// Afterwards `list` is unique, owns exactly its view, and has room for `extra` more elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_reserve(
    list: *mut List,
    extra: usize,
    stride: usize,
    retain: Retain,
    release: Release,
) {
    unsafe { *list = List::load(list).reserve(extra, stride, retain, release) }
}

/// [`terrace_list_reserve`] for a shared buffer, with the view in registers. Returns the header of the copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_unshare(
    data: *mut u8,
    header: *mut Header,
    len: usize,
    extra: usize,
    stride: usize,
    retain: Retain,
    release: Release,
) -> *mut Header {
    let capacity = compute_copy_capacity(len, extra, stride);
    unsafe { List::new(data, header, len).copy(capacity, stride, retain, release).header }
}

/// Afterwards `list` is unique, owns exactly its view, and has room for an element before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_reserve_front(list: *mut List, stride: usize, retain: Retain, release: Release) {
    unsafe {
        let old = List::load(list);
        let offset = old.data.offset_from_unsigned(get_data(old.header)) / stride;
        let mut new = old.reserve(compute_prepend_reserve(old.is_unique(), offset, old.len), stride, retain, release);
        if new.data == get_data(new.header) {
            let capacity = (*new.header).limit.offset_from_unsigned(new.data) / stride;
            let moved = new.data.add(compute_prepend_offset(new.len, capacity) * stride);
            moved.copy_from(new.data, new.len * stride);
            new.data = moved;
            ((*new.header).first, (*new.header).last) = (moved, new.end(stride));
        }
        *list = new;
    }
}

/// Whether the `length` bytes at `left` and at `right` are equal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_bytes_eq(left: *const u8, right: *const u8, length: usize) -> bool {
    unsafe { slice::from_raw_parts(left, length) == slice::from_raw_parts(right, length) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_bytes_hash(bytes: *const u8, length: usize) -> u64 {
    crate::hash(unsafe { slice::from_raw_parts(bytes, length) })
}

/// Appends `other`, which is borrowed and may view the same buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_concat(
    list: *mut List,
    other: *const List,
    stride: usize,
    retain: Retain,
    release: Release,
) {
    unsafe {
        let (first, other) = (List::load(list), List::load(other));
        if other.len == 0 {
            return;
        }
        let aliased = first.header == other.header;
        if aliased {
            terrace_count_retain(other.header);
            terrace_buffer_inc(other.header);
        }
        *list = first.extend(other, stride, retain, release);
        if aliased {
            other.release(stride, release);
        }
    }
}

/// If `list` is unique, releases the elements that its buffer owns outside the view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_trim(list: *const List, stride: usize, _: Retain, release: Release) {
    unsafe { (*list).trim(stride, release) }
}

/// Empties `list`. If it starts where its buffer does, and that is unique or static, it keeps its capacity.
///
/// # Safety
/// `list` must point to an owned list whose elements `stride` and `release` describe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_list_clear(list: *mut List, stride: usize, _: Retain, release: Release) {
    unsafe {
        let old = List::load(list);
        let is_whole = old.data == get_data(old.header);
        if is_whole && old.is_unique() {
            (*list).len = 0;
            return (*list).trim(stride, release);
        }
        let capacity = (*old.header).limit.offset_from_unsigned(old.data) / stride;
        let keeps_capacity = is_whole && capacity > 0 && (*old.header).refcount & !THREAD_SHARED > STATIC_COUNT / 2;
        old.release(stride, release);
        *list = if keeps_capacity { List::allocate(0, capacity, stride) } else { List::empty() };
    }
}

/// Frees a buffer whose last reference has been released, and releases the elements that it owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_buffer_free(header: *mut Header, stride: usize, release: Release, depth: usize) {
    unsafe {
        let Header { first, last, .. } = *header;
        if let Some(release) = release
            && first != last
        {
            release(first, (last.offset_from_unsigned(first) / stride) as u64, depth as u64);
        }
        terrace_free(header.cast(), get_buffer_size(header));
    }
}
