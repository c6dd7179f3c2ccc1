//! The host of the platform in `main.roc`.
//!
//! ```sh
//! rustc --edition 2024 --crate-type staticlib -O host.rs
//! terrace build append.roc --link libhost.a
//! ```

use std::ffi::{c_int, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::atomic::{AtomicIsize, Ordering};
use std::{fs, io, ptr, slice};

const WORD_SIZE: usize = size_of::<usize>();

unsafe extern "C" {
    fn files_main(arguments: RocList) -> i32;

    // `malloc` aligns every block to 16 bytes, the most that Roc asks for.
    safe fn malloc(size: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

fn check_allocation(block: *mut c_void) -> *mut c_void {
    assert!(!block.is_null(), "out of memory");
    block
}

#[unsafe(no_mangle)]
extern "C" fn roc_alloc(size: usize, _alignment: usize) -> *mut c_void {
    check_allocation(malloc(size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn roc_realloc(block: *mut c_void, size: usize, _alignment: usize) -> *mut c_void {
    check_allocation(unsafe { realloc(block, size) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn roc_dealloc(block: *mut c_void, _alignment: usize) {
    unsafe { free(block) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn roc_dbg(bytes: *const u8, length: usize) {
    eprintln!("{}", String::from_utf8_lossy(unsafe { slice::from_raw_parts(bytes, length) }));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn roc_expect_failed(bytes: *const u8, length: usize) {
    unsafe { roc_dbg(bytes, length) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn roc_crashed(bytes: *const u8, length: usize) -> ! {
    unsafe { roc_dbg(bytes, length) };
    std::process::exit(1)
}

/// Returns the data pointer of an allocation whose header ends with a reference count of 1.
fn allocate(header_size: usize, size: usize) -> *mut u8 {
    // SAFETY: the block has room for the header.
    unsafe {
        let data = roc_alloc(header_size + size, WORD_SIZE).cast::<u8>().add(header_size);
        data.cast::<isize>().sub(1).write(1);
        data
    }
}

#[repr(C)]
struct RocList {
    elements: *mut RocStr,
    length: usize,
    capacity_word: usize,
}

/// Owns one reference to its bytes, unless it is small and holds them itself.
#[repr(C)]
struct RocStr {
    bytes: *mut u8,
    capacity_word: usize,
    length: usize,
}

impl RocStr {
    fn new(text: &str) -> Self {
        let bytes = allocate(WORD_SIZE, text.len());
        // SAFETY: the allocation has room for the text.
        unsafe { bytes.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
        Self { bytes, capacity_word: text.len() << 1, length: text.len() }
    }

    fn get_small_length(&self) -> Option<usize> {
        self.length.to_le_bytes()[WORD_SIZE - 1].checked_sub(0x80).map(usize::from)
    }

    fn as_str(&self) -> &str {
        let (bytes, length) = self
            .get_small_length()
            .map_or((self.bytes.cast_const(), self.length), |length| (ptr::from_ref(self).cast(), length));
        // SAFETY: Roc's strings are UTF-8.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(bytes, length)) }
    }
}

impl Drop for RocStr {
    fn drop(&mut self) {
        if self.get_small_length().is_some() {
            return;
        }
        let is_slice = self.capacity_word & 1 == 1;
        let data = if is_slice { (self.capacity_word - 1) as *mut u8 } else { self.bytes };
        // SAFETY: the header is the reference count, which is 0 for static data.
        unsafe {
            let refcount = data.cast::<AtomicIsize>().sub(1);
            if (*refcount).load(Ordering::Relaxed) != 0 && (*refcount).fetch_sub(1, Ordering::AcqRel) == 1 {
                roc_dealloc(refcount.cast(), WORD_SIZE);
            }
        }
    }
}

/// A `Try` whose payloads are each a string or nothing. `Err` is 0 and `Ok` is 1.
#[repr(C)]
struct RocTry {
    payload: MaybeUninit<ManuallyDrop<RocStr>>,
    is_ok: bool,
}

impl RocTry {
    fn new(is_ok: bool, payload: Option<String>) -> Self {
        let payload = payload.map(|text| ManuallyDrop::new(RocStr::new(&text)));
        Self { payload: payload.map_or(MaybeUninit::uninit(), MaybeUninit::new), is_ok }
    }

    fn from_result(result: io::Result<Option<String>>) -> Self {
        Self::new(result.is_ok(), result.unwrap_or_else(|error| Some(error.to_string())))
    }
}

#[unsafe(no_mangle)]
extern "C" fn files_read_file(path: RocStr) -> RocTry {
    RocTry::from_result(fs::read_to_string(path.as_str()).map(Some))
}

#[unsafe(no_mangle)]
extern "C" fn files_write_file(path: RocStr, text: RocStr) -> RocTry {
    RocTry::from_result(fs::write(path.as_str(), text.as_str()).map(|()| None))
}

#[unsafe(no_mangle)]
extern "C" fn files_read_line() -> RocTry {
    let line = io::stdin().lines().next().map(|line| line.expect("standard input is readable UTF-8"));
    RocTry::new(line.is_some(), line)
}

#[unsafe(no_mangle)]
extern "C" fn files_print_line(text: RocStr) {
    println!("{}", text.as_str());
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let length = arguments.len();
    // A list of reference-counted elements has a header of two words.
    let elements = allocate(2 * WORD_SIZE, length * size_of::<RocStr>()).cast::<RocStr>();
    // SAFETY: the allocation has room for each argument, and the app takes ownership of it.
    unsafe {
        arguments.iter().enumerate().for_each(|(index, text)| elements.add(index).write(RocStr::new(text)));
        files_main(RocList { elements, length, capacity_word: length << 1 })
    }
}
