//! A set of values that shares its unchanged parts with the sets it was made from.
//!
//! Neighbouring points of a function have nearly the same live values. With sharing, copying such a set takes constant
//! time, and combining two takes time in proportion to their difference.

use std::rc::Rc;
use terrace_dialects::Value;

#[derive(Clone, Default)]
pub struct ValueSet(Option<Rc<Node>>);

/// Word 0 of a bit vector. Its odd words are in the first child, and its other even words in the second.
#[derive(Clone, Default)]
struct Node {
    bits: u64,
    children: [ValueSet; 2],
}

fn locate_bit(value: Value) -> (usize, u64) {
    (value.index() / 64, 1 << (value.index() % 64))
}

impl ValueSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, value: &Value) -> bool {
        let ((mut word, bit), mut set) = (locate_bit(*value), self);
        while let Some(node) = &set.0 {
            let Some(rest) = word.checked_sub(1) else { return node.bits & bit != 0 };
            (set, word) = (&node.children[rest % 2], rest / 2);
        }
        false
    }

    /// Returns whether the value was absent.
    pub fn insert(&mut self, value: Value) -> bool {
        let is_absent = !self.contains(&value);
        if is_absent {
            self.flip(locate_bit(value));
        }
        is_absent
    }

    /// Returns whether the value was present.
    pub fn remove(&mut self, value: &Value) -> bool {
        let is_present = self.contains(value);
        if is_present {
            self.flip(locate_bit(*value));
        }
        is_present
    }

    fn flip(&mut self, (word, bit): (usize, u64)) {
        let node = Rc::make_mut(self.0.get_or_insert_default());
        match word.checked_sub(1) {
            None => node.bits ^= bit,
            Some(rest) => node.children[rest % 2].flip((rest / 2, bit)),
        }
        if node.is_empty() {
            self.0 = None;
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) if !Rc::ptr_eq(a, b) => self.combine(other, a, b, a.bits | b.bits, Self::union),
            (None, _) => other.clone(),
            _ => self.clone(),
        }
    }

    pub fn difference(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) if Rc::ptr_eq(a, b) => Self::default(),
            (Some(a), Some(b)) => self.combine(other, a, b, a.bits & !b.bits, Self::difference),
            _ => self.clone(),
        }
    }

    /// Shares with either operand, if the result is the same as that.
    fn combine(&self, other: &Self, a: &Node, b: &Node, bits: u64, operation: fn(&Self, &Self) -> Self) -> Self {
        let node = Node { bits, children: [0, 1].map(|side| operation(&a.children[side], &b.children[side])) };
        match [(self, a), (other, b)].into_iter().find(|(_, old)| node.is_copy_of(old)) {
            Some((set, _)) => set.clone(),
            None => Self((!node.is_empty()).then(|| Rc::new(node))),
        }
    }

    /// The values in rising order.
    pub fn iter(&self) -> std::vec::IntoIter<Value> {
        let (mut values, mut pending) = (Vec::new(), vec![(self, 0, 1)]);
        while let Some((set, word, step)) = pending.pop() {
            let Some(node) = &set.0 else { continue };
            let remaining = std::iter::successors(Some(node.bits), |bits| Some(bits & bits.wrapping_sub(1)));
            let indices =
                remaining.take_while(|&bits| bits != 0).map(|bits| 64 * word + bits.trailing_zeros() as usize);
            values.extend(indices.map(Value::from_index));
            pending
                .extend([(&node.children[0], word + step, 2 * step), (&node.children[1], word + 2 * step, 2 * step)]);
        }
        values.sort_unstable();
        values.into_iter()
    }
}

impl Node {
    fn is_empty(&self) -> bool {
        self.bits == 0 && self.children.iter().all(ValueSet::is_empty)
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let addresses = |node: &Self| node.children.each_ref().map(|child| child.0.as_ref().map(Rc::as_ptr));
        self.bits == other.bits && addresses(self) == addresses(other)
    }
}

impl<V: std::borrow::Borrow<Value>> Extend<V> for ValueSet {
    fn extend<I: IntoIterator<Item = V>>(&mut self, values: I) {
        for value in values {
            self.insert(*value.borrow());
        }
    }
}

impl FromIterator<Value> for ValueSet {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut set = Self::default();
        set.extend(values);
        set
    }
}
