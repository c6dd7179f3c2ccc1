//! The memory that pointers point at, the lists on a GPU, and kernel launches.

use super::value::{State, View};
use super::{Heap, Interpreter, Outcome, RuntimeValue};
use crate::{Symbol, Type};
use std::rc::Rc;

/// Where a kernel's thread is, on each axis.
#[derive(Clone, Copy, Debug)]
pub struct Thread {
    pub index: [u64; 3],
    pub block: [u64; 3],
    pub block_size: [u64; 3],
}

/// What is not on the program's heap.
#[derive(Default)]
pub struct DeviceState {
    /// Little-endian bytes. A pointer is an index into this list.
    pub buffers: Vec<Vec<u8>>,
    pub thread: Option<Thread>,
    /// Whether an iteration of the last `gpu.launch` has failed.
    pub has_failed: bool,
    /// Whether the region of a `gpu.launch` is running.
    pub(super) is_running: bool,
    /// The device lists that have not been freed.
    pub(super) lists: Vec<DeviceList>,
}

pub(super) struct DeviceList {
    view: View,
    /// Whether native code may keep it in its original's memory.
    is_shared: bool,
    is_written: bool,
}

impl Heap<'_> {
    /// A copy of a list, whose items have type `item`, on the device. It is in no statistic.
    pub fn upload(&mut self, list: &View, item: Type, is_shared: bool) -> Outcome<View> {
        let view = self.copy_to_device(list, item)?;
        self.device.lists.push(DeviceList { view: view.clone(), is_shared, is_written: false });
        Ok(view)
    }

    fn copy_to_device(&mut self, list: &View, item: Type) -> Outcome<View> {
        self.spend(list.len())?;
        let mut items = self.collect_items(list)?;
        for (row, row_item) in items.iter_mut().zip(item.item().into_iter().cycle()) {
            *row = self.copy_to_device(&self.view(row)?.clone(), row_item)?.into();
        }
        let mut copy = self.static_list(item, items);
        Rc::get_mut(&mut copy.buffer).expect("the buffer is new").life.storage.is_on_device = true;
        Ok(copy)
    }

    fn collect_items(&self, list: &View) -> Outcome<Vec<RuntimeValue>> {
        (0..list.len()).map(|index| self.item(list, index)).collect()
    }

    pub fn download(&mut self, list: &View, device_list: &View) -> Outcome {
        self.copy_to_host(list, device_list)?;
        self.remove_device_list(device_list).map(drop)
    }

    fn copy_to_host(&mut self, list: &View, device_list: &View) -> Outcome {
        self.spend(list.len())?;
        self.device.is_running = true;
        let items = self.collect_items(device_list);
        self.device.is_running = false;
        if list.len() != device_list.len() {
            return Err(self.invalid("a list and its device list have different lengths"));
        }
        items?.into_iter().enumerate().try_for_each(|(index, item)| match &item {
            RuntimeValue::View(row) => self.copy_to_host(&self.view(&self.item(list, index)?)?.clone(), row),
            _ => self.write_item(list, index, item),
        })
    }

    pub fn free_device_list(&mut self, view: &View) -> Outcome {
        match self.remove_device_list(view)? {
            DeviceList { is_shared: true, is_written: true, .. } => {
                Err(self.invalid("a shared device list that has been written is freed, and not downloaded"))
            }
            _ => Ok(()),
        }
    }

    fn find_device_list(&self, view: &View) -> Outcome<usize> {
        let index = self.device.lists.iter().position(|list| Rc::ptr_eq(&list.view.buffer, &view.buffer));
        index.ok_or_else(|| self.invalid("this list is not a live device list"))
    }

    fn remove_device_list(&mut self, view: &View) -> Outcome<DeviceList> {
        let index = self.find_device_list(view)?;
        view.buffer.life.state.set(State::Freed { at: self.site });
        Ok(self.device.lists.remove(index))
    }

    pub fn begin_launch(&mut self, output: &View) -> Outcome {
        let index = self.find_device_list(output)?;
        (self.device.lists[index].is_written, self.device.is_running) = (true, true);
        self.enter_uncounted_region();
        Ok(())
    }

    pub fn end_launch(&mut self) {
        self.device.is_running = false;
        self.exit_uncounted_region();
    }
}

fn positions([x, y, z]: [u64; 3]) -> impl Iterator<Item = [u64; 3]> {
    (0..z).flat_map(move |z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])))
}

impl Interpreter<'_> {
    /// Runs a kernel for each thread of a grid of blocks, one after another.
    pub fn launch(
        &mut self,
        kernel: Symbol,
        grid: [u64; 3],
        block_size: [u64; 3],
        arguments: &[RuntimeValue],
    ) -> Outcome {
        let threads = |block| positions(block_size).map(move |index| Thread { index, block, block_size });
        let outcome = positions(grid).flat_map(threads).try_for_each(|thread| {
            self.heap().device.thread = Some(thread);
            self.call(kernel, arguments.to_vec()).map(drop)
        });
        self.heap().device.thread = None;
        outcome
    }
}
