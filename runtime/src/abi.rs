//! The layouts and constants that generated code and the runtime agree on.

use core::mem::offset_of;

/// The `terrace_start` flag that chooses the pool over `malloc`.
pub const FLAG_POOL: u64 = 1;
/// The `terrace_start` flag that enables heap statistics.
pub const FLAG_COUNTING: u64 = 2;
/// The `terrace_start` flag that makes any memory still allocated at exit an error.
pub const FLAG_CHECK_LEAKS: u64 = 4;

/// `terrace_library_lock` returns larger numbers only, so smaller ones can encode other states.
pub const FIRST_EPOCH: u64 = 2;

/// The largest size that has a class of its own in the pool. Sizes are positive multiples of 8.
pub const POOL_MAX_SIZE: usize = 512;
/// The largest size that the pool serves. Above [`POOL_MAX_SIZE`], the runtime rounds a size up to a class.
pub const POOL_MAX_ROUNDED_SIZE: usize = 8192;
/// How many entries of `terrace_classes`, which is indexed by size / 8, generated code can use.
pub const CLASS_COUNT: usize = POOL_MAX_SIZE / 8 + 1;
pub const PAGE_SHIFT: u32 = 16;
pub const PAGE_BYTES: usize = 1 << PAGE_SHIFT;
/// Chunks are aligned to their size and begin with one [`Page`] record per page.
pub const CHUNK_BYTES: usize = 32 << 20;
pub const PAGES_PER_CHUNK: usize = CHUNK_BYTES / PAGE_BYTES;

/// The allocation state of one size.
#[repr(C, align(64))]
pub struct Class {
    /// Free blocks of the current page, linked through their first word.
    pub free: *mut u8,
    /// `at..end` is the part of the current page that has not been allocated.
    pub at: *mut u8,
    pub end: *mut u8,
    /// The current page's number: its address >> [`PAGE_SHIFT`].
    pub current: usize,
    /// The number of the first other page that has free blocks, or 0.
    pub first_partial_page: u32,
}

pub const CLASS_SIZE: usize = size_of::<Class>();
pub const CLASS_FREE: usize = offset_of!(Class, free);
pub const CLASS_AT: usize = offset_of!(Class, at);
pub const CLASS_END: usize = offset_of!(Class, end);
pub const CLASS_CURRENT: usize = offset_of!(Class, current);

/// The record of a page that is not current.
#[repr(C)]
pub struct Page {
    pub free: *mut u8,
    /// How many blocks are not on `free`.
    pub used_count: u32,
    /// The number of the next page on the same list, or 0.
    pub next: u32,
}

pub const PAGE_RECORD_SIZE: usize = size_of::<Page>();
pub const PAGE_FREE: usize = offset_of!(Page, free);
pub const PAGE_OUT: usize = offset_of!(Page, used_count);

/// The unused part of the arena's last page. Both are null before it has one.
#[repr(C)]
pub struct Region {
    pub at: *mut u8,
    pub end: *mut u8,
}

pub const REGION_AT: usize = offset_of!(Region, at);
pub const REGION_END: usize = offset_of!(Region, end);

/// What precedes a buffer's elements.
#[repr(C)]
pub struct Header {
    pub refcount: u64,
    /// The end of the capacity.
    pub limit: *mut u8,
    limit_high: HighHalf,
    /// `first..last` are the elements that the buffer owns. Kept only when elements are reference-counted.
    pub first: *mut u8,
    first_high: HighHalf,
    pub last: *mut u8,
}

/// Zeros that fill a 64-bit word after a narrower pointer or length, so that offsets are the same on every target.
type HighHalf = [u8; 8 - size_of::<usize>()];

impl Header {
    pub const fn new(refcount: u64, limit: *mut u8, first: *mut u8, last: *mut u8) -> Self {
        Self { refcount, limit, limit_high: [0; _], first, first_high: [0; _], last }
    }
}

pub const HEADER_SIZE: usize = size_of::<Header>();
pub const HEADER_COUNT: usize = offset_of!(Header, refcount);
pub const HEADER_LIMIT: usize = offset_of!(Header, limit);
pub const HEADER_FIRST: usize = offset_of!(Header, first);
pub const HEADER_LAST: usize = offset_of!(Header, last);

/// The initial reference count of a static buffer: too far from 1 and from wrapping for any run to reach either.
pub const STATIC_COUNT: u64 = 1 << 62;
/// Marks the reference count of a buffer that several threads can reach. A cell's count has the same top bit.
pub const THREAD_SHARED: u64 = 1 << 63;
/// With [`THREAD_SHARED`], marks the reference count of a header whose elements belong to a platform's host.
pub const FOREIGN: u64 = 1 << 60;

/// A view of some of a buffer's elements.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct List {
    pub data: *mut u8,
    pub header: *mut Header,
    pub len: usize,
    pub(crate) len_high: HighHalf,
}

impl List {
    #[inline]
    pub const fn new(data: *mut u8, header: *mut Header, len: usize) -> Self {
        Self { data, header, len, len_high: [0; _] }
    }
}

pub const LIST_SIZE: usize = size_of::<List>();
pub const LIST_DATA: usize = offset_of!(List, data);
pub const LIST_HEADER: usize = offset_of!(List, header);
pub const LIST_LEN: usize = offset_of!(List, len);

/// A string of more than [`SMALL_STR_MAX`] bytes is a list. Any other is inline: its bytes, zeros, and
/// [`SMALL_STR_TAG`] | length in the last byte.
#[repr(C)]
#[derive(Clone, Copy)]
pub union Str {
    pub list: List,
    pub words: [u64; LIST_SIZE / 8],
    pub inline: [u8; LIST_SIZE],
}

pub const SMALL_STR_MAX: usize = LIST_SIZE - 1;
pub const SMALL_STR_TAG: u8 = 0x80;

/// A small string hashes to `fold(fold(w0 ^ HASH_K0, w1 ^ HASH_K1) ^ w2, HASH_K2)`, where `fold` is the xor of the
/// halves of a 128-bit product.
///
/// The first two each hold a byte 0xFF, which UTF-8 never does, so no word of a string cancels them to zero.
pub const HASH_K0: u64 = 0x243F_6A88_85A3_FFD3;
pub const HASH_K1: u64 = 0x1319_8A2E_FF70_7345;
pub const HASH_K2: u64 = 0x9E37_79B9_7F4A_7C15;

/// The offset of a scratch buffer's items from its header, and the alignment of both: a cache line, and the widest vector.
pub const LOOP_BUFFER_DATA: usize = 64;

/// Retains what each of `n` elements holds.
pub type Retain = Option<unsafe extern "C" fn(first: *mut u8, n: u64)>;
/// Releases what each of `n` elements holds, `depth` calls into a release.
pub type Release = Option<unsafe extern "C" fn(first: *mut u8, n: u64, depth: u64)>;
/// Frees a value whose last reference has been released, `depth` calls into a release.
pub type Free = unsafe extern "C" fn(value: *mut u8, depth: u64);

/// The C library's symbols that the runtime or generated code refers to, and the rest of the `malloc` family, which
/// the C library itself calls. An export of the same name would replace one.
pub const C_LIBRARY_SYMBOLS: &str = "_exit abort aligned_alloc bcmp calloc ceil ceilf clock_gettime close dlopen \
    dlsym exit fflush floor floorf fma fmaf fmax fmaxf fmin fminf fmod fmodf free getauxval getcontext getenv \
    getrlimit isatty madvise makecontext malloc malloc_trim malloc_usable_size mallopt memalign memchr memcmp memcpy \
    memmove memset mmap mprotect mremap munmap nearbyint nearbyintf open poll posix_memalign pthread_atfork \
    pthread_attr_init pthread_attr_setstack pthread_cond_broadcast pthread_cond_wait pthread_create \
    pthread_getspecific pthread_join pthread_key_create pthread_key_delete pthread_mutex_lock pthread_mutex_unlock \
    pthread_self pthread_setspecific raise read realloc rint rintf round roundeven roundevenf roundf sbrk \
    sched_getaffinity sigaction sigaltstack signal sleep sqrt sqrtf stdout strerror strlen swapcontext sysconf trunc \
    truncf write";

const _: () = assert!(cfg!(target_endian = "little") && HEADER_SIZE == 32);
