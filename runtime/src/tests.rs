//! Tests of the entry points, called as generated code calls them.

use std::sync::{Mutex, MutexGuard};

use crate::abi::{CHUNK_BYTES, List, SMALL_STR_MAX, Str};
use crate::defer::terrace_defer;
use crate::heap::{terrace_allocate, terrace_free};
use crate::list::{terrace_list_concat, terrace_list_reserve, terrace_list_trim};
use crate::routine::{Kind, RuntimeValue};
use crate::string::*;
use crate::{Text, Totals, hash, heap, statistics};

/// The runtime's state is global, so its tests run one at a time. Each must end with nothing live.
struct HeapGuard(#[expect(dead_code)] MutexGuard<'static, ()>);

fn lock_heap() -> HeapGuard {
    static LOCK: Mutex<()> = Mutex::new(());
    let guard = LOCK.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    unsafe {
        heap::use_pool();
        statistics::IS_ENABLED = true;
    }
    HeapGuard(guard)
}

impl Drop for HeapGuard {
    fn drop(&mut self) {
        assert!(
            std::thread::panicking() || (get_totals().live(), get_totals().live_bytes) == (0, 0),
            "{:?}",
            get_totals()
        );
    }
}

fn get_totals() -> Totals {
    unsafe { statistics::get_totals() }
}

fn next_random(state: &mut u64) -> usize {
    *state = hash(&state.to_le_bytes());
    *state as usize
}

unsafe fn release_str(mut string: Str) {
    unsafe { terrace_str_slice(&mut string, 0, 0) }
}

routines! {
    fn test_describe(name: &str, wide: i128, narrow: i8, bytes: &[u8]) -> (Text, i16, bool) {
        (Text::format(format_args!("{name} {wide} {bytes:?}")), narrow.into(), narrow < 0)
    }
}

#[test]
fn a_routine_returns_the_same_results_natively_and_interpreted() {
    let _heap = lock_heap();
    let routine = &ROUTINES[0];
    assert_eq!(routine.parameters, [Kind::Str, Kind::Int(128), Kind::Int(8), Kind::Bytes]);
    assert_eq!(routine.results, [Kind::Str, Kind::Int(16), Kind::Bool]);
    let long = "n".repeat(100);
    let text = format!("{long} -5 [1, 2]");

    let mut expected =
        [RuntimeValue::Str(text.as_bytes()), RuntimeValue::Int(0xFFFE), RuntimeValue::Bool(true)].into_iter();
    let operands = [
        RuntimeValue::Str(long.as_bytes()),
        RuntimeValue::Int(-5i128 as u128),
        RuntimeValue::Int(0xFE),
        RuntimeValue::Bytes(&[1, 2]),
    ];
    (routine.call)(&operands, &mut |result| assert_eq!(Some(result), expected.next()));
    assert_eq!(expected.next(), None);

    unsafe {
        let native: extern "C" fn(&mut Str, &mut i16, &mut bool, &Str, &i128, u64, &List) =
            std::mem::transmute((routine.address)());
        let (name, bytes) = (Str::copy_of(long.as_bytes()), List::copy_of(&[1, 2]));
        let mut results = (Str::copy_of(b""), 0, false);
        native(&mut results.0, &mut results.1, &mut results.2, &name, &-5, 0xFE, &bytes);
        assert_eq!((results.0.bytes(), results.1, results.2), (text.as_bytes(), -2, true));
        release_str(results.0);
        release_str(name);
        bytes.release(1, None);
    }
}

#[test]
fn blocks_do_not_overlap() {
    let _heap = lock_heap();
    let (mut seed, mut live) = (1, Vec::new());
    let free = |(block, size, mark): (*mut u8, usize, u8)| unsafe {
        assert!(std::slice::from_raw_parts(block, size).iter().all(|&byte| byte == mark));
        terrace_free(block, size);
    };
    for step in 0..300_000 {
        let growing = step / 50_000 % 2 == 0;
        if live.is_empty() || next_random(&mut seed) % 4 < if growing { 3 } else { 1 } {
            let size = [8, 24, 40, 512, 520, 3000, 8192, 8200][next_random(&mut seed) % 8];
            let block = unsafe { terrace_allocate(size) };
            unsafe { block.write_bytes(step as u8, size) };
            live.push((block, size, step as u8));
        } else {
            free(live.swap_remove(next_random(&mut seed) % live.len()));
        }
    }
    live.into_iter().for_each(free);
}

#[test]
fn emptied_pages_serve_other_sizes() {
    let _heap = lock_heap();
    let mut chunks = std::collections::BTreeSet::new();
    for size in (400..=512).step_by(8) {
        let blocks: Vec<_> = (0..CHUNK_BYTES / 2 / size).map(|_| unsafe { terrace_allocate(size) }).collect();
        for block in blocks {
            chunks.insert(block as usize / CHUNK_BYTES);
            unsafe { terrace_free(block, size) };
        }
    }
    assert!(chunks.len() <= 2, "{} chunks", chunks.len());
}

#[test]
fn strings_agree_with_byte_slices_at_every_length() {
    let _heap = lock_heap();
    let text: Vec<u8> = (b'0'..=b'z').collect();
    let mut hashes = std::collections::BTreeSet::new();
    for total in 0..=text.len() {
        assert!(hashes.insert(hash(&text[..total])));
        for cut in 0..=total {
            unsafe {
                let whole = Str::copy_of(&text[..total]);
                let (mut joined, tail) = (Str::copy_of(&text[..cut]), Str::copy_of(&text[cut..total]));
                if total > SMALL_STR_MAX {
                    terrace_str_concat(&mut joined, &tail);
                } else {
                    joined = whole;
                }
                assert_eq!(joined.bytes(), &text[..total]);
                assert!(joined.small_len().is_none() || joined.words == whole.words);
                assert_eq!(terrace_str_hash(&joined), hash(&text[..total]));
                terrace_str_slice(&mut joined, cut, total - cut);
                terrace_str_reserve(&mut joined, cut);
                terrace_str_to_list(&mut joined);
                assert_eq!(joined.list.bytes(), &text[cut..total]);
                terrace_str_from_list(&mut joined.list);
                assert_eq!((joined.small_len(), joined.bytes()), (tail.small_len(), tail.bytes()));
                let same = &raw mut joined;
                if 2 * (total - cut) > SMALL_STR_MAX {
                    terrace_str_concat(same, same);
                    assert_eq!(joined.bytes(), text[cut..total].repeat(2));
                }
                for string in [whole, joined, tail] {
                    release_str(string);
                }
            }
        }
    }
}

/// Elements are pointers to counts.
unsafe extern "C" fn retain(first: *mut u8, n: u64) {
    (0..n).for_each(|index| unsafe { **first.cast::<*mut u64>().add(index as usize) += 1 });
}

unsafe extern "C" fn release(first: *mut u8, n: u64, _: u64) {
    (0..n).for_each(|index| unsafe { **first.cast::<*mut u64>().add(index as usize) -= 1 });
}

unsafe fn append(list: &mut List, element: *mut u64) {
    unsafe {
        terrace_list_reserve(list, 1, 8, Some(retain), Some(release));
        *element += 1;
        list.data.cast::<*mut u64>().add(list.len).write(element);
        list.len += 1;
        (*list.header).last = list.data.add(8 * list.len);
    }
}

unsafe fn slice(list: &mut List, start: usize, len: usize) {
    unsafe {
        *list = List { data: list.data.add(8 * start), len, ..*list };
        terrace_list_trim(list, 8, Some(retain), Some(release));
    }
}

#[test]
fn lists_agree_with_vectors_and_balance_their_elements() {
    let _heap = lock_heap();
    let (mut seed, mut counts) = (2, [0u64; 16]);
    let elements = counts.as_mut_ptr();
    let mut lists: [(List, Vec<*mut u64>); 3] = std::array::from_fn(|_| (List::empty(), Vec::new()));
    for _ in 0..50_000 {
        let (other, other_model) = lists[next_random(&mut seed) % 3].clone();
        let (list, model) = &mut lists[next_random(&mut seed) % 3];
        unsafe {
            match next_random(&mut seed) % 8 {
                0 => {
                    (*other.header).refcount += 1;
                    list.release(8, Some(release));
                    (*list, *model) = (other, other_model);
                }
                1 if model.len() < 200 => {
                    terrace_list_concat(list, &other, 8, Some(retain), Some(release));
                    model.extend(other_model);
                }
                2 => {
                    let start = next_random(&mut seed) % (model.len() / 2 + 1);
                    let len = model.len() - start - next_random(&mut seed) % (model.len() / 4 + 1);
                    slice(list, start, len);
                    *model = model[start..start + len].to_vec();
                }
                _ => {
                    let element = elements.add(next_random(&mut seed) % 16);
                    append(list, element);
                    model.push(element);
                }
            }
            assert_eq!(std::slice::from_raw_parts(list.data.cast::<*mut u64>(), list.len), &model[..]);
        }
    }
    lists.iter().for_each(|(list, _)| unsafe { list.release(8, Some(release)) });
    assert_eq!(counts, [0; 16]);
}

#[test]
fn a_queue_moves_each_element_a_bounded_number_of_times() {
    let _heap = lock_heap();
    let (mut count, mut list, mut moved) = (0, List::empty(), 0);
    for step in 0..100_000 {
        unsafe {
            let before = list.data;
            append(&mut list, &mut count);
            moved += if list.data == before { 0 } else { list.len };
            if step >= 1023 {
                slice(&mut list, 1, 1023);
            }
            assert!(get_totals().live_bytes < 8 * 1024 * 3);
        }
    }
    assert!(moved < 200_000, "{moved} moves");
    unsafe { list.release(8, Some(release)) };
    assert_eq!(count, 0);
}

#[test]
fn deferred_frees_all_run_without_nesting() {
    // A value is the height of a complete binary tree.
    static mut VISITED: usize = 0;
    static mut NESTING: usize = 0;
    unsafe extern "C" fn free(height: *mut u8, _: u64) {
        unsafe {
            assert!(NESTING == 0);
            (NESTING, VISITED) = (1, VISITED + 1);
            for _ in 0..(height as usize).min(1) * 2 {
                terrace_defer(free, height.wrapping_sub(1));
            }
            NESTING = 0;
        }
    }
    let _heap = lock_heap();
    unsafe { terrace_defer(free, std::ptr::without_provenance_mut(12)) };
    assert_eq!(unsafe { VISITED }, (1 << 13) - 1);
}
