//! The arguments of one library call, and the helpers in which the [models](super::library) are written.

use super::evaluation::{Exit, Outcome, Value};
use super::types::IntegerType;

pub struct Call {
    pub arguments: Vec<Value>,
    /// The types bound to the variables `n` and `m`.
    pub n: IntegerType,
    pub m: IntegerType,
}

impl Call {
    pub fn value(&self, index: usize) -> Value {
        self.arguments[index].clone()
    }

    pub fn integer(&self, index: usize) -> i128 {
        self.arguments[index].as_integer()
    }

    pub fn index(&self, index: usize) -> usize {
        self.integer(index) as usize
    }

    /// The argument at `index`, but at most the length of the first argument.
    pub fn count(&self, index: usize) -> usize {
        self.index(index).min(self.items(0).len())
    }

    pub fn items(&self, index: usize) -> &[Value] {
        self.arguments[index].get_children()
    }

    pub fn text(&self, index: usize) -> &str {
        self.arguments[index].as_str()
    }

    /// Calls the last argument.
    pub fn apply<const N: usize>(&self, arguments: [&Value; N]) -> Outcome {
        self.arguments[self.arguments.len() - 1].call(arguments.map(Value::clone).into())
    }

    /// `operator` on the first two arguments, if the result fits in `n`.
    pub fn try_compute(&self, operator: fn(i128, i128) -> Option<i128>) -> Option<i128> {
        self.n.keep_in_range(operator(self.integer(0), self.integer(1)))
    }

    pub fn compute_or_crash(&self, operator: fn(i128, i128) -> Option<i128>) -> Outcome<i128> {
        self.try_compute(operator).ok_or(Exit::Crash)
    }

    pub fn compute_wrapping(&self, operator: fn(i128, i128) -> i128) -> i128 {
        self.n.wrap(operator(self.integer(0), self.integer(1)))
    }

    pub fn compute_saturating(&self, operator: fn(i128, i128) -> i128) -> i128 {
        operator(self.integer(0), self.integer(1)).clamp(self.n.get_lowest(), self.n.get_highest())
    }

    pub fn get_shift_count(&self) -> u32 {
        self.integer(1) as u32 % self.n.width
    }

    pub fn sum_items(&self) -> Outcome<i128> {
        let add = |sum: i128, item: &Value| self.n.keep_in_range(sum.checked_add(item.as_integer()));
        self.items(0).iter().try_fold(0, add).ok_or(Exit::Crash)
    }

    /// The items of the first argument, after `edit`.
    pub fn edit_items<T>(&self, edit: impl FnOnce(&mut Vec<Value>) -> T) -> Vec<Value> {
        let mut items = self.items(0).to_vec();
        edit(&mut items);
        items
    }

    /// Like [`edit_items`](Self::edit_items), if the second argument is a valid index.
    pub fn edit_at_index<T>(&self, edit: impl FnOnce(&mut Vec<Value>, usize) -> T) -> Option<Vec<Value>> {
        (self.index(1) < self.items(0).len()).then(|| self.edit_items(|items| edit(items, self.index(1))))
    }

    pub fn map_items(&self) -> Outcome<Vec<Value>> {
        self.items(0).iter().map(|item| self.apply([item])).collect()
    }

    pub fn fold_items(&self) -> Outcome {
        self.items(0).iter().try_fold(self.value(1), |state, item| self.apply([&state, item]))
    }

    /// The items for which the predicate returns `expected`.
    pub fn filter_items(&self, expected: bool) -> Outcome<Vec<Value>> {
        let results = self.items(0).iter().zip(self.map_items()?);
        Ok(results.filter(|(_, result)| result.is_true() == expected).map(|(item, _)| item.clone()).collect())
    }

    /// The index of the first item for which the predicate returns `expected`.
    pub fn find_item(&self, expected: bool) -> Outcome<Option<usize>> {
        for (index, item) in self.items(0).iter().enumerate() {
            if self.apply([item])?.is_true() == expected {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The items of the first argument that the second contains, or those that it lacks.
    pub fn filter_by_membership(&self, is_member: bool) -> Vec<Value> {
        self.edit_items(|items| items.retain(|item| self.items(1).contains(item) == is_member))
    }

    /// Whether the first two arguments, which have no duplicates, have the same items in any order.
    pub fn has_same_items(&self) -> bool {
        self.items(0).len() == self.items(1).len() && self.filter_by_membership(false).is_empty()
    }

    /// The index of the entry whose key is the second argument.
    pub fn find_key(&self) -> Option<usize> {
        self.items(0).iter().position(|entry| entry.get_children()[0] == self.arguments[1])
    }

    pub fn look_up_key(&self) -> Option<Value> {
        self.find_key().map(|index| self.items(0)[index].get_children()[1].clone())
    }

    /// The dictionary in which the second argument has `value`, or is absent.
    pub fn update_key(&self, value: Option<Value>) -> Vec<Value> {
        match value {
            Some(value) => build_dict(&[self.items(0), &[(self.value(1), value).into()]].concat()),
            None => self.edit_items(|entries| self.find_key().map(|index| entries.swap_remove(index))),
        }
    }
}

/// Keeps the first position and the last item of each key.
fn deduplicate(items: &[Value], get_key: fn(&Value) -> &Value) -> Vec<Value> {
    let mut distinct = Vec::<Value>::new();
    for item in items {
        match distinct.iter_mut().find(|earlier| get_key(earlier) == get_key(item)) {
            Some(earlier) => *earlier = item.clone(),
            None => distinct.push(item.clone()),
        }
    }
    distinct
}

pub fn build_dict(entries: &[Value]) -> Vec<Value> {
    deduplicate(entries, |entry| &entry.get_children()[0])
}

pub fn build_set(items: &[Value]) -> Vec<Value> {
    deduplicate(items, |item| item)
}

/// As `get_checksum` in the prelude.
pub fn get_checksum(text: &str) -> i128 {
    text.bytes().fold(0, |sum, byte| (sum * 31 + i128::from(byte)) % 1_000_003)
}

pub fn compute_remainder(left: i128, right: i128) -> Option<i128> {
    (right != 0).then(|| left.wrapping_rem(right))
}

/// The remainder with the sign of `right`.
pub fn compute_modulus(left: i128, right: i128) -> Option<i128> {
    let remainder = compute_remainder(left, right)?;
    Some(if remainder != 0 && (remainder < 0) != (right < 0) { remainder + right } else { remainder })
}

pub fn divide_rounding_down(left: i128, right: i128) -> Option<i128> {
    Some(left.checked_div(right)? - i128::from(compute_modulus(left, right) != compute_remainder(left, right)))
}

pub fn divide_rounding_up(left: i128, right: i128) -> Option<i128> {
    Some(divide_rounding_down(left, right)? + i128::from(compute_remainder(left, right)? != 0))
}
