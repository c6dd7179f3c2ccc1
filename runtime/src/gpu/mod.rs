//! The `gpu` dialect's functions. Only the main thread calls them.
//!
//! A device list's data is a device address, or null if its upload has failed. Its header is the host's side of a mirror of
//! its own, or null if it is in its original's mirror.
//! Whatever fails before a kernel starts has `terrace_gpu_wait` return false, so that the loop runs on the processor.

mod driver;
pub mod memory;
mod mirror;
pub mod statistics;

use core::ffi::{c_char, c_uint};
use core::fmt::Write;
use core::ptr::{null, null_mut};
use core::slice;

use crate::Text;
use crate::abi::List;
use driver::{Driver, Handle};

/// The most words that a kernel can take, after the address of its flag.
const MAX_ARGUMENT_COUNT: usize = 511;
const THREADS_PER_BLOCK: usize = 256;
const MAX_GRID_HEIGHT: usize = 65535;

/// It is `Some` once there has been an attempt to connect.
static mut DRIVER: Option<Option<Driver>> = None;
static mut MODULE: Handle = null_mut();
/// Whether the driver has rejected the module or a launch, as it would again.
static mut IS_DISABLED: bool = false;
/// The device's word that a failing iteration sets.
static mut FLAG: *mut u8 = null_mut();
/// Whether an upload has failed since the last wait.
static mut HAS_FAILED_UPLOAD: bool = false;
static mut IS_RUNNING: bool = false;

unsafe fn get_driver() -> Option<Driver> {
    unsafe {
        let known = DRIVER;
        DRIVER = Some(known.unwrap_or_else(|| statistics::exclude_time(|| driver::connect())));
        DRIVER.flatten()
    }
}

/// Ends the program if the device has failed, since the buffers that it held are then lost.
fn check_status(status: driver::Status) {
    if status != 0 {
        let mut message = Text::default();
        _ = write!(message, "The GPU failed with CUDA error {status}");
        crate::trap::crash(message.as_bytes());
    }
}

/// Either address may be the device's. The copy follows earlier launches, and the host's memory is free when it returns.
unsafe fn copy_bytes(target: *mut u8, source: *const u8, byte_count: usize) {
    if let Some(driver) = unsafe { get_driver() }.filter(|_| byte_count > 0) {
        // This may be a worker thread.
        check_status(unsafe { (driver.set_context)(driver.context) });
        check_status(unsafe { (driver.copy)(target, source, byte_count) });
        unsafe { statistics::COPIED_BYTES += byte_count };
    }
}

unsafe fn get_rows<'a>(table: List) -> &'a [List] {
    unsafe { slice::from_raw_parts(table.data.cast(), table.len) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_is_available() -> bool {
    unsafe { !IS_DISABLED && get_driver().is_some() }
}

/// The offset of each row in a table's copy, after its views, and then the copy's size.
fn get_row_offsets(rows: &[List], row_stride: usize) -> impl Iterator<Item = usize> {
    let sizes = rows.iter().map(move |row| (row.len * row_stride).next_multiple_of(8));
    [size_of_val(rows)].into_iter().chain(sizes).scan(0, |offset: &mut usize, size| {
        *offset = offset.saturating_add(size);
        Some(*offset)
    })
}

/// A device list in a mirror of its own, whose host's side is scratch memory.
unsafe fn allocate_list(length: usize, byte_count: usize) -> Option<List> {
    unsafe {
        let mirror = memory::allocate_mirror(byte_count)?;
        let scratch = mirror.host;
        let Some(data) = mirror.get_device_address(scratch) else {
            memory::free_mirror(scratch);
            return None;
        };
        Some(List::new(data, scratch.cast(), length))
    }
}

unsafe fn upload_table(rows: &[List], row_stride: usize) -> Option<List> {
    unsafe {
        let byte_count = get_row_offsets(rows, row_stride).last()?;
        let table = allocate_list(rows.len(), byte_count)?;
        let scratch = table.header.cast::<u8>();
        memory::find_mirror(scratch)?.invalidate_device(scratch, byte_count);
        for (index, (row, offset)) in rows.iter().zip(get_row_offsets(rows, row_stride)).enumerate() {
            scratch.add(offset).copy_from_nonoverlapping(row.data, row.len * row_stride);
            scratch.cast::<List>().add(index).write(List::new(table.data.wrapping_add(offset), null_mut(), row.len));
        }
        copy_bytes(table.data, scratch, byte_count);
        Some(table)
    }
}

unsafe fn upload_list(list: List, stride: usize, is_private: bool) -> Option<List> {
    unsafe {
        let (byte_count, mut source) = (list.len * stride, list.data);
        if let Some(mirror) = memory::find_mirror(list.data) {
            source = mirror.upload(list.data, byte_count)?;
            if !is_private {
                return Some(List::new(source, null_mut(), list.len));
            }
        }
        allocate_list(list.len, byte_count).inspect(|copy| copy_bytes(copy.data, source, byte_count))
    }
}

/// Replaces `list` with a device list. `row_stride` is that of its items' items, or 0 if they are not lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_upload(list: *mut List, stride: usize, row_stride: usize, is_private: usize) {
    unsafe {
        let host = List::load(list);
        let uploaded = match row_stride {
            0 => upload_list(host, stride, is_private != 0),
            _ => upload_table(get_rows(host), row_stride),
        };
        HAS_FAILED_UPLOAD |= uploaded.is_none();
        list.write(uploaded.unwrap_or(List::new(null_mut(), null_mut(), host.len)));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_download(
    list: *const List,
    uploaded: *const List,
    stride: usize,
    row_stride: usize,
) {
    unsafe {
        let (host, device) = (List::load(list), List::load(uploaded));
        if device.data.is_null() {
            return;
        }
        let byte_count = host.len * stride;
        if row_stride != 0 {
            let (rows, scratch) = (get_rows(host), device.header.cast::<u8>());
            copy_bytes(scratch, device.data, get_row_offsets(rows, row_stride).last().unwrap_or(0));
            for (row, offset) in rows.iter().zip(get_row_offsets(rows, row_stride)) {
                row.data.copy_from_nonoverlapping(scratch.add(offset), row.len * row_stride);
            }
        } else if let Some(mirror) = memory::find_mirror(host.data) {
            if let Some(original) = mirror.get_device_address(host.data).filter(|&original| original != device.data) {
                copy_bytes(original, device.data, byte_count);
            }
            mirror.invalidate_host(host.data, byte_count);
        } else {
            copy_bytes(host.data, device.data, byte_count);
        }
        terrace_gpu_free(uploaded);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_free(uploaded: *const List) {
    unsafe { memory::free_mirror((*uploaded).header.cast()) };
}

unsafe fn clear_flag() {
    unsafe { copy_bytes(FLAG, [0; size_of::<u64>()].as_ptr(), size_of::<u64>()) }
}

/// Starts the kernel `name` of `ptx`. Its first two `arguments` are the numbers of rows and of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_launch(
    ptx: *const c_char,
    name: *const c_char,
    arguments: *const u64,
    count: usize,
) {
    unsafe {
        let Some(driver) = get_driver().filter(|_| !HAS_FAILED_UPLOAD && count <= MAX_ARGUMENT_COUNT) else { return };
        let [row_count, column_count] = arguments.cast::<[usize; 2]>().read();
        let block_width = column_count.min(THREADS_PER_BLOCK).next_power_of_two();
        let block_height = THREADS_PER_BLOCK / block_width;
        let grid_height = row_count.div_ceil(block_height).clamp(1, MAX_GRID_HEIGHT);
        let Ok(grid_width) = i32::try_from(column_count.div_ceil(block_width).max(1)) else { return };
        if FLAG.is_null() {
            let Some(word) = allocate_list(1, size_of::<u64>()) else { return };
            FLAG = word.data;
            clear_flag();
        }
        let mut pointers = [null(); MAX_ARGUMENT_COUNT + 1];
        pointers[0] = (&raw const FLAG).cast();
        (0..count).for_each(|index| pointers[index + 1] = arguments.add(index));
        let ([grid_height, width, height], mut function) =
            ([grid_height, block_width, block_height].map(|size| size as c_uint), null_mut());
        let (grid_width, stream) = (grid_width as c_uint, null_mut());
        IS_RUNNING = (!MODULE.is_null()
            || statistics::exclude_time(|| (driver.load_module)(&raw mut MODULE, ptx)) == 0)
            && (driver.get_function)(&mut function, MODULE, name) == 0
            && (driver.launch)(
                function,
                grid_width,
                grid_height,
                1,
                width,
                height,
                1,
                0,
                stream,
                pointers.as_ptr(),
                null_mut(),
            ) == 0;
        IS_DISABLED = !IS_RUNNING;
        statistics::LAUNCH_COUNT += usize::from(IS_RUNNING);
    }
}

/// Returns whether the last launch started, and all its iterations have succeeded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_wait() -> bool {
    unsafe {
        HAS_FAILED_UPLOAD = false;
        if !(&raw mut IS_RUNNING).replace(false) {
            return false;
        }
        let mut flag = 0u64;
        copy_bytes((&raw mut flag).cast(), FLAG, size_of::<u64>());
        if flag != 0 {
            clear_flag();
        }
        flag == 0
    }
}
