//! A mapping in the host's memory, and a plain allocation of the same size on the device. Each chunk is copied when the
//! other side needs it. Page protection shows when the host does, since generated code accesses lists directly.

use core::ops::Range;
use core::ptr::null_mut;

use super::{copy_bytes, get_driver};
use crate::heap::{HUGE_PAGE_BYTES, commit_pages, reserve_pages};
use crate::trap::out_of_memory;

const CHUNK_BYTES: usize = HUGE_PAGE_BYTES;

/// Which side has a chunk's current contents.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum State {
    /// It has not been written, so nothing needs copying.
    Neither = 0,
    Host,
    Both,
    Device,
}

impl State {
    fn get_protection(self) -> libc::c_int {
        match self {
            State::Host => libc::PROT_READ | libc::PROT_WRITE,
            State::Both => libc::PROT_READ,
            State::Neither | State::Device => libc::PROT_NONE,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Mirror {
    /// The chunk before it is always accessible, and is not mirrored. It has the states, and ends with a buffer's header.
    pub host: *mut u8,
    /// Null until it is first needed.
    device: *mut u8,
    pub size: usize,
}

impl Mirror {
    pub const EMPTY: Mirror = Mirror { host: null_mut(), device: null_mut(), size: 0 };
    /// Its states take half of a chunk.
    const MAX_SIZE: usize = CHUNK_BYTES / 2 * CHUNK_BYTES;

    fn get_mapped_size(size: usize) -> usize {
        CHUNK_BYTES + size.next_multiple_of(CHUNK_BYTES)
    }

    pub unsafe fn new(size: usize) -> Option<Mirror> {
        unsafe {
            let mapped_size = (size <= Self::MAX_SIZE).then(|| Self::get_mapped_size(size))?;
            let start = reserve_pages(mapped_size, 0)?;
            let mirror = Mirror { host: start.add(CHUNK_BYTES), device: null_mut(), size };
            // Committing it all reports a lack of memory here, rather than at an access.
            if !commit_pages(start, mapped_size) {
                mirror.destroy();
                return None;
            }
            libc::mprotect(mirror.host.cast(), mapped_size - CHUNK_BYTES, State::Neither.get_protection());
            Some(mirror)
        }
    }

    pub unsafe fn destroy(self) {
        unsafe {
            if let Some(driver) = get_driver().filter(|_| !self.device.is_null()) {
                (driver.free)(self.device);
            }
            libc::munmap(self.host.sub(CHUNK_BYTES).cast(), Self::get_mapped_size(self.size));
        }
    }

    /// The device's address for the host's `address`, if the device has room for the mirror.
    pub unsafe fn get_device_address(&mut self, address: *const u8) -> Option<*mut u8> {
        unsafe {
            let mut device = self.device;
            (!device.is_null() || (get_driver()?.allocate)(&mut device, self.size) == 0).then_some(())?;
            self.device = device;
            Some(device.wrapping_add(address.addr() - self.host.addr()))
        }
    }

    fn find_chunks(&self, address: *const u8, byte_count: usize) -> Range<usize> {
        let offset = address.addr() - self.host.addr();
        offset / CHUNK_BYTES..if byte_count == 0 { 0 } else { (offset + byte_count).div_ceil(CHUNK_BYTES) }
    }

    unsafe fn get_state(&self, chunk: usize) -> *mut State {
        unsafe { self.host.sub(CHUNK_BYTES).add(chunk).cast() }
    }

    unsafe fn set_state(&self, chunk: usize, state: State) {
        unsafe {
            let protection = state.get_protection();
            if self.get_state(chunk).replace(state).get_protection() != protection
                && libc::mprotect(self.host.add(chunk * CHUNK_BYTES).cast(), CHUNK_BYTES, protection) != 0
            {
                out_of_memory();
            }
        }
    }

    fn get_chunk_size(&self, chunk: usize) -> usize {
        CHUNK_BYTES.min(self.size - chunk * CHUNK_BYTES)
    }

    /// Makes these bytes current on the device, and returns their address there.
    pub unsafe fn upload(&mut self, address: *const u8, byte_count: usize) -> Option<*mut u8> {
        unsafe {
            let uploaded = self.get_device_address(address)?;
            for chunk in self.find_chunks(address, byte_count).filter(|&chunk| *self.get_state(chunk) == State::Host) {
                let offset = chunk * CHUNK_BYTES;
                copy_bytes(self.device.add(offset), self.host.add(offset), self.get_chunk_size(chunk));
                self.set_state(chunk, State::Both);
            }
            Some(uploaded)
        }
    }

    /// Records that the device has written these bytes, which must have been uploaded.
    pub unsafe fn invalidate_host(&self, address: *const u8, byte_count: usize) {
        self.find_chunks(address, byte_count).for_each(|chunk| unsafe { self.set_state(chunk, State::Device) });
    }

    /// Lets the host write these bytes without a fault. The rest of their chunks must not be current on the device alone.
    pub unsafe fn invalidate_device(&self, address: *const u8, byte_count: usize) {
        self.find_chunks(address, byte_count).for_each(|chunk| unsafe { self.set_state(chunk, State::Host) });
    }

    pub unsafe fn discard_contents(&self) {
        self.find_chunks(self.host, self.size).for_each(|chunk| unsafe { self.set_state(chunk, State::Neither) });
    }

    /// Gives the host more access to `address`. A write to a chunk that is on the device faults twice.
    pub unsafe fn resolve_fault(&self, address: *const u8) {
        unsafe {
            let chunk = self.find_chunks(address, 1).start;
            if *self.get_state(chunk) != State::Device {
                return self.set_state(chunk, State::Host);
            }
            // Other threads must not see the chunk before it is complete, so it is filled elsewhere and then moved.
            let pages = reserve_pages(CHUNK_BYTES, 0).filter(|&pages| commit_pages(pages, CHUNK_BYTES));
            let (pages, offset) = (pages.unwrap_or_else(|| out_of_memory()), chunk * CHUNK_BYTES);
            libc::madvise(pages.cast(), CHUNK_BYTES, libc::MADV_HUGEPAGE);
            copy_bytes(pages, self.device.add(offset), self.get_chunk_size(chunk));
            libc::mprotect(pages.cast(), CHUNK_BYTES, State::Both.get_protection());
            let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
            if libc::mremap(pages.cast(), CHUNK_BYTES, CHUNK_BYTES, flags, self.host.add(offset)) == libc::MAP_FAILED {
                out_of_memory();
            }
            self.get_state(chunk).write(State::Both);
        }
    }
}
