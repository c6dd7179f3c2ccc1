//! The values of a running program.
//!
//! `Rc` keeps the interpreter's own memory safe whatever the program does. What the program has
//! done to an object, such as freeing it, is recorded in the object's [`Life`].

use super::heap_size;
use crate::Loc;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Default)]
pub enum RuntimeValue {
    /// What is left where a value has been moved out or released.
    #[default]
    Gone,
    /// The result of an op that was undefined for its operands.
    Undefined(Loc),
    Hole,
    /// The halves of the bits, low first: a `u128` would make every value larger.
    Number([u64; 2]),
    /// A variant, record or closure with nothing in it, which is not a cell.
    Bare(u32),
    Node(Rc<Node>),
    /// A list or string.
    View(View),
}

impl From<u128> for RuntimeValue {
    fn from(bits: u128) -> Self {
        Self::Number([bits as u64, (bits >> 64) as u64])
    }
}

impl RuntimeValue {
    pub fn bool(value: bool) -> Self {
        u128::from(value).into()
    }

    pub fn index(value: usize) -> Self {
        (value as u128).into()
    }

    /// A variant, record or closure that is not a reference-counted cell.
    pub fn inline(variant: u32, field_values: impl IntoIterator<Item = Self>) -> Self {
        Self::node(Life::new(State::Inline), variant, field_values.into_iter().collect())
    }

    pub(super) fn node(life: Life, variant: u32, field_values: Fields) -> Self {
        if field_values.is_empty() && life.state.get() == State::Inline {
            return Self::Bare(variant);
        }
        heap_size::add(1);
        Self::Node(Rc::new(Node { life, variant, field_values: RefCell::new(field_values) }))
    }

    /// The bits of a number, zero-extended.
    #[inline]
    pub fn bits(&self) -> Option<u128> {
        match self {
            Self::Number([low, high]) => Some(u128::from(*high) << 64 | u128::from(*low)),
            _ => None,
        }
    }

    fn is_reference(&self) -> bool {
        matches!(self, Self::Node(_) | Self::View(_))
    }
}

/// A slice of a buffer.
#[derive(Clone)]
pub struct View {
    pub(super) buffer: Rc<Buffer>,
    pub(super) start: u32,
    pub(super) len: u32,
}

impl From<View> for RuntimeValue {
    fn from(view: View) -> Self {
        Self::View(view)
    }
}

impl View {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    /// A slice of this view, which the caller has checked is inside it.
    pub(super) fn slice(self, start: usize, len: usize) -> Self {
        Self { start: self.start + start as u32, len: len as u32, ..self }
    }
}

/// An index into the heap's table of source locations.
pub(super) type SiteId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// Not on the program's heap: a reference to it is a reference to each of its fields.
    Inline,
    /// Never freed and never unique.
    Static,
    Live {
        count: u32,
    },
    /// Storage held for reuse. It is fresh if it was allocated because the opened cell was shared.
    Token {
        fresh: bool,
    },
    Freed {
        at: SiteId,
    },
}

pub(super) struct Life {
    pub state: Cell<State>,
    pub born: SiteId,
    pub bytes: usize,
    pub storage: Storage,
}

/// What native code assumes about an allocation, and the heap therefore checks.
#[derive(Clone, Copy, Default)]
pub struct Storage {
    /// It has no reference count, so it must never have a second reference.
    pub is_unshared: bool,
    /// It is freed when its region ends, and in no other way.
    pub is_in_region: bool,
    /// It is in a GPU's memory, which only a kernel can access.
    pub is_on_device: bool,
}

impl Life {
    /// The life of something that was not allocated.
    pub fn new(state: State) -> Self {
        Self { state: Cell::new(state), born: 0, bytes: 0, storage: Storage::default() }
    }
}

pub(super) type Fields = SmallVec<RuntimeValue, 2>;

/// A variant and its payload, a record, or a closure, whose variant names its code.
pub struct Node {
    pub(super) life: Life,
    pub(super) variant: u32,
    pub(super) field_values: RefCell<Fields>,
}

pub(super) struct Buffer {
    pub life: Life,
    pub capacity: usize,
    pub stride: usize,
    /// The buffer owns its items from this one on.
    pub first: Cell<usize>,
    pub items: RefCell<Items>,
}

pub(super) enum Items {
    /// Those of a string or a `list<i8>`.
    Bytes(Vec<u8>),
    Data(Vec<RuntimeValue>),
}

impl Drop for Node {
    fn drop(&mut self) {
        heap_size::subtract(1);
        drop_iteratively(self.field_values.get_mut());
    }
}

impl Buffer {
    /// What the buffer adds to the [heap size](heap_size).
    pub fn get_heap_size(&self) -> usize {
        if self.life.state.get() == State::Static { 0 } else { self.capacity }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        heap_size::subtract(self.get_heap_size());
        if let Items::Data(items) = self.items.get_mut() {
            drop_iteratively(items);
        }
    }
}

/// Drops the references among `field_values` without recursion, by emptying each object before it goes.
fn drop_iteratively(field_values: &mut [RuntimeValue]) {
    let mut pending = SmallVec::<RuntimeValue, 8>::new();
    let take = |field_values: &mut [RuntimeValue], pending: &mut SmallVec<_, _>| {
        field_values
            .iter_mut()
            .filter(|field_value| field_value.is_reference())
            .for_each(|field_value| pending.push(std::mem::take(field_value)));
    };
    take(field_values, &mut pending);
    while let Some(mut runtime_value) = pending.pop() {
        if let RuntimeValue::Node(node) = &mut runtime_value
            && let Some(node) = Rc::get_mut(node)
        {
            take(node.field_values.get_mut(), &mut pending);
        } else if let RuntimeValue::View(view) = &mut runtime_value
            && let Some(buffer) = Rc::get_mut(&mut view.buffer)
            && let Items::Data(items) = buffer.items.get_mut()
        {
            take(items, &mut pending);
        }
    }
}
