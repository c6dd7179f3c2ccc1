//! Lists and strings on the [`Heap`]. They are allocated, copied and grown exactly when the runtime would do so.

use super::value::{Buffer, Items, Life, RuntimeValue, State, View};
use super::{Heap, Outcome, Stop};
use crate::Type;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use terrace_runtime::abi::SMALL_STR_MAX;
use terrace_runtime::growth::{
    Extent, Plan, buffer_bytes, compute_prepend_offset, compute_prepend_reserve, compute_text_capacity,
};
use terrace_runtime::{Event, HeapObserver, Trap};

const UNIQUE: State = State::Live { count: 1 };

/// Evaluates `$body` with the vector inside either kind of [`Items`].
macro_rules! either {
    ($items:expr, $vector:ident => $body:expr) => {
        match $items {
            Items::Bytes($vector) => $body,
            Items::Data($vector) => $body,
        }
    };
}

impl Items {
    fn of(item: Type, items: impl IntoIterator<Item = RuntimeValue>) -> Self {
        match item {
            _ if item == Type::I8 => Self::Bytes(items.into_iter().map(|item| byte(&item)).collect()),
            _ => Self::Data(items.into_iter().collect()),
        }
    }

    fn len(&self) -> usize {
        either!(self, items => items.len())
    }

    fn try_reserve(&mut self, extra: usize) -> Outcome {
        either!(self, items => items.try_reserve(extra)).map_err(|_| Box::new(Stop::OutOfMemory))
    }
}

fn byte(item: &RuntimeValue) -> u8 {
    item.bits().unwrap_or_default() as u8
}

impl View {
    fn from_items(life: Life, items: Items, capacity: usize, stride: usize) -> Self {
        let len = items.len() as u32;
        let buffer = Buffer { life, capacity, stride, first: Cell::new(0), items: RefCell::new(items) };
        super::heap_size::add(buffer.get_heap_size());
        Self { buffer: Rc::new(buffer), start: 0, len }
    }

    fn fixed(items: Items, stride: usize) -> Self {
        let capacity = items.len();
        Self::from_items(Life::new(State::Static), items, capacity, stride)
    }

    /// A string that is not on the heap: a literal, or a short one.
    pub fn static_str(bytes: &[u8]) -> Self {
        Self::fixed(Items::Bytes(bytes.to_vec()), 1)
    }

    /// Overwrites the item at `index`, which is in bounds, and returns the old one.
    pub(super) fn replace_item(&self, index: usize, item: RuntimeValue) -> RuntimeValue {
        let position = self.range().start + index;
        match &mut *self.buffer.items.borrow_mut() {
            Items::Bytes(bytes) => u128::from(std::mem::replace(&mut bytes[position], byte(&item))).into(),
            Items::Data(items) => std::mem::replace(&mut items[position], item),
        }
    }

    fn is_short(&self) -> bool {
        self.len() <= SMALL_STR_MAX
    }
}

/// The size of a buffer. A view's bounds are 32 bits, which is more items than the interpreter could hold.
fn size_for(capacity: usize, stride: usize) -> Outcome<usize> {
    buffer_bytes(capacity, stride).filter(|_| capacity <= u32::MAX as usize).ok_or_else(|| Box::new(Stop::OutOfMemory))
}

impl Heap<'_> {
    fn new_buffer(&mut self, items: Items, capacity: usize, stride: usize) -> Outcome<View> {
        self.spend(items.len())?;
        Ok(View::from_items(self.allocate(size_for(capacity, stride)?, UNIQUE), items, capacity, stride))
    }

    pub fn static_list(&self, item: Type, items: impl IntoIterator<Item = RuntimeValue>) -> View {
        View::fixed(Items::of(item, items), (self.stride)(item))
    }

    pub fn list_with_capacity(&mut self, item: Type, capacity: usize) -> Outcome<View> {
        self.new_buffer(Items::of(item, []), capacity, (self.stride)(item))
    }

    /// A list that takes over the references of `items`. An empty one allocates nothing.
    pub fn new_list(&mut self, item: Type, items: Vec<RuntimeValue>) -> Outcome<View> {
        match items.len() {
            0 => Ok(self.static_list(item, [])),
            len => self.new_buffer(Items::of(item, items), len, (self.stride)(item)),
        }
    }

    pub fn new_bytes(&mut self, bytes: &[u8]) -> Outcome<View> {
        match bytes.len() {
            0 => Ok(View::static_str(bytes)),
            len => self.new_buffer(Items::Bytes(bytes.to_vec()), len, 1),
        }
    }

    pub fn new_str(&mut self, bytes: &[u8]) -> Outcome<View> {
        if bytes.len() <= SMALL_STR_MAX { Ok(View::static_str(bytes)) } else { self.new_bytes(bytes) }
    }

    #[inline]
    pub fn view<'d>(&self, runtime_value: &'d RuntimeValue) -> Outcome<&'d View> {
        match runtime_value {
            RuntimeValue::View(view) => Ok(view),
            _ => Err(self.unusable(runtime_value)),
        }
    }

    /// The items of a buffer that still owns all of `view`.
    #[inline]
    fn items<'v>(&self, view: &'v View) -> Outcome<Ref<'v, Items>> {
        self.check_alive(&view.buffer.life)?;
        if view.buffer.life.storage.is_on_device != self.device.is_running {
            let [user, owner] = if self.device.is_running { ["device", "host"] } else { ["host", "device"] };
            return Err(self.invalid(format!("the {user} accesses a list in the {owner}'s memory")));
        }
        let items = view.buffer.items.borrow();
        if view.range().start < view.buffer.first.get() || view.range().end > items.len() {
            return Err(self.misuse("use of a list after another view of its buffer was updated", &view.buffer.life));
        }
        Ok(items)
    }

    /// The length of a list or string that is still alive.
    #[inline]
    pub fn len(&self, view: &View) -> Outcome<usize> {
        self.check_alive(&view.buffer.life).map(|()| view.len())
    }

    pub fn capacity(&self, view: &View) -> Outcome<usize> {
        self.len(view).map(|len| if view.start == 0 { view.buffer.capacity } else { len })
    }

    /// The contents of a string or a `list<i8>`.
    pub fn bytes<'v>(&self, view: &'v View) -> Outcome<Ref<'v, [u8]>> {
        Ref::filter_map(self.items(view)?, |items| match items {
            Items::Bytes(bytes) => Some(&bytes[view.range()]),
            Items::Data(_) => None,
        })
        .map_err(|_| self.invalid("expected bytes"))
    }

    /// Where item `index` is in the buffer. Crashes if it is out of bounds.
    #[inline]
    fn position(&self, view: &View, index: usize) -> Outcome<usize> {
        if index < view.len() { Ok(view.range().start + index) } else { Err(self.crash(Trap::OutOfBounds)) }
    }

    /// An item, without a reference of its own.
    #[inline]
    pub fn item(&self, view: &View, index: usize) -> Outcome<RuntimeValue> {
        let position = self.position(view, index)?;
        Ok(match &*self.items(view)? {
            Items::Bytes(bytes) => u128::from(bytes[position]).into(),
            Items::Data(items) => items[position].clone(),
        })
    }

    #[inline]
    pub fn is_unique(&self, view: &View) -> bool {
        view.buffer.life.state.get() == UNIQUE && (self.counted || Rc::strong_count(&view.buffer) == 1)
    }

    /// If the view is unique, releases the items outside it.
    pub(crate) fn trim(&mut self, view: &View) -> Outcome {
        let (owned, range) = (view.buffer.first.get()..self.items(view)?.len(), view.range());
        // In a region without reference counting the list is only borrowed, whatever its reference count.
        if owned == range || !self.is_unique(view) || self.in_place.uncounted_depth > 0 {
            return Ok(());
        }
        view.buffer.first.set(range.start);
        let cut: Vec<_> = match &mut *view.buffer.items.borrow_mut() {
            Items::Bytes(bytes) => {
                bytes.truncate(range.end);
                Vec::new()
            }
            Items::Data(items) => {
                let after = items.split_off(range.end);
                items[owned.start..range.start].iter_mut().map(std::mem::take).chain(after).collect()
            }
        };
        cut.into_iter().try_for_each(|item| self.release(item))
    }

    /// The view's items, each with a reference of its own.
    fn copy_items(&mut self, view: &View) -> Outcome<Items> {
        self.spend(view.len())?;
        match &*self.items(view)? {
            Items::Bytes(bytes) => Ok(Items::Bytes(bytes[view.range()].to_vec())),
            Items::Data(items) => {
                items[view.range()].iter().try_for_each(|item| self.retain(item))?;
                Ok(Items::Data(items[view.range()].to_vec()))
            }
        }
    }

    /// The list in a unique buffer that owns no other items and has room for `extra` more.
    pub fn reserve(&mut self, view: View, extra: usize) -> Outcome<View> {
        self.trim(&view)?;
        let Buffer { ref life, capacity, stride, .. } = *view.buffer;
        let offset = view.range().start;
        let capacity = match (Extent { unique: self.is_unique(&view), offset, len: view.len(), capacity, stride })
            .plan(extra)
        {
            Plan::Keep => return Ok(view),
            Plan::Slide => capacity,
            Plan::Grow(capacity) => capacity,
            Plan::Copy(capacity) => {
                if !view.is_empty() {
                    let refcount =
                        if let State::Live { count } = life.state.get() { Some(count as usize) } else { None };
                    self.attribute(|attribution, _| attribution.begin_copy(Rc::as_ptr(&view.buffer).addr(), refcount));
                    self.count(Event::Copy);
                }
                if life.state.get() != State::Static {
                    self.sites[self.site as usize].items_copied += u64::from(view.len);
                }
                let items = self.copy_items(&view)?;
                let copy = self.new_buffer(items, capacity, stride)?;
                self.release(view.into())?;
                self.attribute(|attribution, _| attribution.end_copy());
                return Ok(copy);
            }
        };
        let mut items = view.buffer.items.replace(Items::Bytes(Vec::new()));
        either!(&mut items, items => drop(items.drain(..offset)));
        Ok(View::from_items(self.carry_over(life, size_for(capacity, stride)?, UNIQUE), items, capacity, stride))
    }

    /// [`reserve`](Self::reserve), unless the list is already fit to push to. It may then own items before the view.
    pub fn make_room(&mut self, view: View, extra: usize) -> Outcome<View> {
        let end = view.range().end;
        let is_ready = self.is_unique(&view) && end == self.items(&view)?.len() && extra <= view.buffer.capacity - end;
        if is_ready { Ok(view) } else { self.reserve(view, extra) }
    }

    /// The list in a buffer that nothing else refers to.
    #[inline]
    pub fn unshare(&mut self, view: View) -> Outcome<View> {
        if self.is_unique(&view) { Ok(view) } else { self.reserve(view, 0) }
    }

    /// A list that may be written to. In `rc` the program must have seen to that.
    fn writable(&mut self, view: View) -> Outcome<View> {
        self.items(&view)?;
        if self.counted && !self.is_unique(&view) {
            return Err(self.misuse("write to a list that is not unique", &view.buffer.life));
        }
        self.unshare(view)
    }

    pub fn store(&mut self, view: View, index: usize, item: RuntimeValue) -> Outcome<View> {
        let (old, view) = self.exchange(view, index, item)?;
        self.release(old).map(|()| view)
    }

    /// Overwrites an item, and returns the old one with its reference.
    pub fn exchange(&mut self, view: View, index: usize, item: RuntimeValue) -> Outcome<(RuntimeValue, View)> {
        self.position(&view, index)?;
        let view = self.writable(view)?;
        Ok((view.replace_item(index, item), view))
    }

    pub fn shift(&mut self, view: View, from: usize, to: usize) -> Outcome<View> {
        self.position(&view, from.max(to))?;
        self.spend(from.abs_diff(to))?;
        let view = self.unshare(view)?;
        either!(&mut *view.buffer.items.borrow_mut(), items => match &mut items[view.range()] {
            items if from < to => items[from..=to].rotate_left(1),
            items => items[to..=from].rotate_right(1),
        });
        Ok(view)
    }

    pub fn prepend(&mut self, mut view: View, item: RuntimeValue) -> Outcome<View> {
        if !self.is_unique(&view) || view.start == 0 || view.buffer.first.get() != view.range().start {
            let extra = compute_prepend_reserve(self.is_unique(&view), view.range().start, view.len());
            view = self.reserve(view, extra)?;
        }
        if view.start == 0 {
            let offset = compute_prepend_offset(view.len(), view.buffer.capacity);
            let padding = || std::iter::repeat_with(Default::default).take(offset);
            match &mut *view.buffer.items.borrow_mut() {
                Items::Bytes(bytes) => drop(bytes.splice(..0, std::iter::repeat_n(0, offset))),
                Items::Data(items) => drop(items.splice(..0, padding())),
            }
            view.start = offset as u32;
        }
        (view.start, view.len) = (view.start - 1, view.len + 1);
        view.buffer.first.set(view.range().start);
        view.replace_item(0, item);
        Ok(view)
    }

    pub fn swap(&mut self, view: View, first: usize, second: usize) -> Outcome<View> {
        self.position(&view, first.max(second))?;
        let view = self.writable(view)?;
        either!(&mut *view.buffer.items.borrow_mut(), items => items[view.range()].swap(first, second));
        Ok(view)
    }

    /// Adds an item. In `rc` the program must have reserved room for it.
    pub fn push(&mut self, view: View, item: RuntimeValue) -> Outcome<View> {
        let mut view = if self.counted { self.writable(view)? } else { self.make_room(view, 1)? };
        let end = view.range().end;
        if end >= view.buffer.capacity || end != self.items(&view)?.len() {
            return Err(self.misuse("push to a list that has no room reserved", &view.buffer.life));
        }
        view.len += 1;
        view.buffer.items.borrow_mut().try_reserve(1)?;
        match &mut *view.buffer.items.borrow_mut() {
            Items::Bytes(bytes) => bytes.push(byte(&item)),
            Items::Data(items) => items.push(item),
        }
        Ok(view)
    }

    /// Consumes `view` and borrows `other`.
    pub fn concat(&mut self, view: View, other: &View) -> Outcome<View> {
        if other.is_empty() {
            return Ok(view);
        }
        let alias = Rc::ptr_eq(&view.buffer, &other.buffer).then(|| RuntimeValue::from(other.clone()));
        alias.iter().try_for_each(|alias| self.retain(alias))?;
        let mut view = self.reserve(view, other.len())?;
        let added = self.copy_items(other)?;
        view.len += other.len;
        view.buffer.items.borrow_mut().try_reserve(other.len())?;
        match (&mut *view.buffer.items.borrow_mut(), added) {
            (Items::Bytes(bytes), Items::Bytes(added)) => bytes.extend(added),
            (Items::Data(items), Items::Data(added)) => items.extend(added),
            _ => return Err(self.invalid("the lists have different types")),
        }
        alias.into_iter().try_for_each(|alias| self.release(alias))?;
        Ok(view)
    }

    pub fn slice(&mut self, view: View, start: usize, len: usize) -> Outcome<View> {
        if start.checked_add(len).is_none_or(|end| end > view.len()) {
            return Err(self.crash(Trap::OutOfBounds));
        }
        let view = view.slice(start, len);
        self.trim(&view).map(|()| view)
    }

    pub fn clear(&mut self, view: View, item: Type) -> Outcome<View> {
        let (capacity, is_static) = (view.buffer.capacity, view.buffer.life.state.get() == State::Static);
        if view.start == 0 && self.is_unique(&view) {
            return self.slice(view, 0, 0);
        }
        let keeps_capacity = is_static && view.start == 0 && capacity > 0;
        self.release(view.into())?;
        if keeps_capacity { self.list_with_capacity(item, capacity) } else { Ok(self.static_list(item, [])) }
    }

    pub fn concat_str(&mut self, text: View, other: &View) -> Outcome<View> {
        if !text.is_short() {
            return self.concat(text, other);
        }
        let joined = [&*self.bytes(&text)?, &*self.bytes(other)?].concat();
        match joined.len() {
            ..=SMALL_STR_MAX => self.new_str(&joined),
            length => self.new_buffer(Items::Bytes(joined), compute_text_capacity(length), 1),
        }
    }

    pub fn reserve_str(&mut self, text: View, extra: usize) -> Outcome<View> {
        if text.is_short() { Ok(text) } else { self.reserve(text, extra) }
    }

    pub fn str_to_list(&mut self, text: View) -> Outcome<View> {
        if text.is_short() { self.new_bytes(&self.bytes(&text)?) } else { Ok(text) }
    }

    /// Consumes a list of bytes. A short string does not keep the buffer.
    pub fn str_from_list(&mut self, bytes: View) -> Outcome<View> {
        if !bytes.is_short() {
            return Ok(bytes);
        }
        let text = View::static_str(&self.bytes(&bytes)?);
        self.release(bytes.into()).map(|()| text)
    }
}
