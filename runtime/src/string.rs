//! Strings. One of at most 23 bytes, or 15 with 4-byte pointers, is always inline, so equal strings have the same form.

use core::ptr;

use crate::abi::{HASH_K0, HASH_K1, HASH_K2, List, SMALL_STR_MAX, SMALL_STR_TAG, Str};
use crate::growth::compute_text_capacity;
use crate::list::{terrace_list_concat, terrace_list_reserve};
use crate::trap::{Trap, terrace_fault};

/// Where the last byte starts in the last word.
const TAG_SHIFT: u32 = 56;
const WORD_COUNT: usize = size_of::<Str>() / 8;

/// Up to eight bytes as a little-endian word. Overlapping loads avoid a call of `memcpy` and a stalled reload.
#[inline(always)]
fn load_word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let Some(word) = bytes.first_chunk() {
        u64::from_le_bytes(*word)
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << (8 * (len - 4))
    } else if len > 0 {
        [0, len / 2, len - 1].into_iter().fold(0, |word, at| word | u64::from(bytes[at]) << (8 * at))
    } else {
        0
    }
}

#[inline(always)]
fn pack_small_string<const N: usize>(bytes: &[u8]) -> [u64; N] {
    let mut words = [0; N];
    for (word, start) in words.iter_mut().zip([0, 8, 16]) {
        *word = load_word(bytes.get(start..).unwrap_or_default());
    }
    add_tag(words, bytes.len())
}

#[inline]
fn add_tag<const N: usize>(mut words: [u64; N], len: usize) -> [u64; N] {
    words[N - 1] |= (u64::from(SMALL_STR_TAG) | len as u64) << TAG_SHIFT;
    words
}

/// The small string of `len` bytes that start `start` bytes into `words`. It has no branch to mispredict.
#[inline]
fn extract_small_string(words: [u64; WORD_COUNT], start: usize, len: usize) -> [u64; WORD_COUNT] {
    static MASK_BYTES: [[u8; 24]; 2] = [[0xFF; 24], [0; 24]];
    let (padded, word_index) =
        (core::array::from_fn::<_, 7, _>(|index| *words.get(index).unwrap_or(&0)), start / 8 % 4);
    let masks = &MASK_BYTES.as_flattened()[24 - len.min(SMALL_STR_MAX)..];
    let extracted = core::array::from_fn(|index| {
        let pair = u128::from(padded[word_index + index]) | u128::from(padded[word_index + index + 1]) << 64;
        (pair >> (start % 8 * 8)) as u64 & load_word(&masks[8 * index..])
    });
    add_tag(extracted, len)
}

/// Reads one word at a time, for the reason of [`List::load`].
#[inline]
unsafe fn load_words(string: *const Str) -> [u64; size_of::<Str>() / 8] {
    core::array::from_fn(|index| unsafe { string.cast::<u64>().add(index).read_volatile() })
}

impl Str {
    #[inline]
    pub(crate) unsafe fn copy_of(bytes: &[u8]) -> Str {
        if bytes.len() <= SMALL_STR_MAX {
            Str { words: pack_small_string(bytes) }
        } else {
            Str { list: unsafe { List::copy_of(bytes) } }
        }
    }

    /// The small string of the first `len` bytes of `words`, whose other bytes are zero, if it can be small.
    #[inline]
    pub(crate) fn from_words(words: [u64; 3], len: usize) -> Option<Str> {
        (len <= SMALL_STR_MAX).then(|| Str { words: add_tag(core::array::from_fn(|index| words[index]), len) })
    }

    #[inline]
    pub(crate) unsafe fn small_len(&self) -> Option<usize> {
        let tag = unsafe { (self.words[WORD_COUNT - 1] >> TAG_SHIFT) as u8 };
        (tag & SMALL_STR_TAG != 0).then_some(usize::from(tag & !SMALL_STR_TAG))
    }

    #[inline]
    pub(crate) unsafe fn bytes(&self) -> &[u8] {
        unsafe {
            match self.small_len() {
                Some(len) => self.inline.get_unchecked(..len),
                None => self.list.bytes(),
            }
        }
    }

    /// Consumes a list of bytes.
    #[inline]
    unsafe fn from_list(list: List) -> Str {
        if list.len > SMALL_STR_MAX {
            return Str { list };
        }
        unsafe {
            let words = pack_small_string(list.bytes());
            list.release(1, None);
            Str { words }
        }
    }
}

/// Appends `b`, which is borrowed. With 8-byte pointers, generated code joins small strings itself, and the result
/// here must be too long to be small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_concat(a: *mut Str, b: *const Str) {
    unsafe {
        match ((*a).small_len(), (*b).small_len()) {
            (Some(a_len), Some(b_len)) if WORD_COUNT < 3 && a_len + b_len <= SMALL_STR_MAX => {
                a.cast::<u8>().add(a_len).copy_from(b.cast(), b_len);
                (*a).inline[SMALL_STR_MAX] += b_len as u8;
            }
            (Some(a_len), _) => {
                let tail = (*b).bytes();
                let list = List::allocate(a_len + tail.len(), compute_text_capacity(a_len + tail.len()), 1);
                // The result is longer than any small string, so all of `a`'s words fit.
                list.data.cast::<Str>().write(Str { words: load_words(a) });
                list.data.add(a_len).copy_from_nonoverlapping(tail.as_ptr(), tail.len());
                (*a).list = list;
            }
            (None, Some(0)) => {}
            (None, Some(len)) => {
                let tail = List::new(b.cast_mut().cast(), ptr::null_mut(), len);
                (*a).list = List::load(a.cast()).extend(tail, 1, None, None);
            }
            (None, None) => terrace_list_concat(a.cast(), b.cast(), 1, None, None),
        }
    }
}

/// Narrows `string` to `len` bytes from `start`, or crashes if it has no such range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_slice(string: *mut Str, start: usize, len: usize) {
    unsafe {
        if (*string).bytes().get(start..).is_none_or(|rest| rest.len() < len) {
            terrace_fault(Trap::OutOfBounds)
        }
        if (*string).small_len().is_some() {
            (*string).words = extract_small_string(load_words(string), start, len);
            return;
        }
        let list = List::load(string.cast());
        if len > SMALL_STR_MAX {
            (*string).list = List { data: list.data.add(start), len, ..list };
        } else {
            // A long string has at least as many bytes as its words.
            let window_start = start.min(list.len - size_of::<Str>());
            let window = list.data.add(window_start).cast::<[u64; WORD_COUNT]>().read_unaligned();
            (*string).words = extract_small_string(window, start - window_start, len);
            list.release(1, None);
        }
    }
}

/// Makes room for `extra` more bytes, unless the string is small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_reserve(string: *mut Str, extra: usize) {
    unsafe {
        if (*string).small_len().is_none() {
            terrace_list_reserve(string.cast(), extra, 1, None, None);
        }
    }
}

/// Turns a string into a list of bytes in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_to_list(string: *mut Str) {
    unsafe {
        match (*string).small_len() {
            Some(0) => (*string).list = List::empty(),
            Some(len) => {
                // A buffer's size is a multiple of eight, so whole words fit.
                let list = List::allocate(len, len, 1);
                for (index, word) in load_words(string).into_iter().enumerate().take(len.div_ceil(8)) {
                    list.data.cast::<u64>().add(index).write_volatile(word);
                }
                (*string).list = list;
            }
            None => {}
        }
    }
}

/// Turns a list of bytes, which must be UTF-8, into a string in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_from_list(list: *mut List) {
    unsafe { *list.cast() = Str::from_list(List::load(list)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_hash(string: *const Str) -> u64 {
    unsafe {
        match ((*string).small_len(), (&(*string).words)[..].try_into()) {
            (Some(_), Ok(words)) => hash_words(words),
            _ => hash((*string).bytes()),
        }
    }
}

#[inline]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn hash_words([w0, w1, w2]: [u64; 3]) -> u64 {
    fold(fold(w0 ^ HASH_K0, w1 ^ HASH_K1) ^ w2, HASH_K2)
}

/// The hash of the string with these bytes. It is not built to withstand chosen keys.
pub fn hash(bytes: &[u8]) -> u64 {
    let Some(last) = bytes.last_chunk::<24>() else { return hash_words(pack_small_string(bytes)) };
    // The last block overlaps the one before it.
    let (blocks, _) = bytes[..bytes.len() - 1].as_chunks();
    blocks.iter().chain([last]).fold(bytes.len() as u64, |state, block| {
        let word = |index: usize| load_word(&block[8 * index..]);
        hash_words([word(0), word(1), word(2) ^ fold(state, HASH_K2)])
    })
}
